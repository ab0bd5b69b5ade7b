import { checkItems, checkText, spend } from './budget';
import { typeError, valueError } from './errors';
import { isInt, isNumeric, toNumber } from './numbers';
import { described, findDeep, OMIT_TEXT, str, touch, truthy, type Truth } from './python';
import { Unknown } from './unknown';
import { BLANK, Dict, isTuple, OMIT, type Value } from './values';

// Each function here gives a plain value, or throws: a TemplateError where Python would fail, or the Unknown that stands in the way.

export function known(value: Value): Value {
  if (value instanceof Unknown) throw value;
  return touch(value);
}

function closed(dict: Dict): Dict {
  if (dict.open) throw new Unknown(dict.open.cause);
  return dict;
}

/** Known at every depth. */
export function whollyKnown(value: Value): Value {
  findDeep(value, (part) => void (part instanceof Dict ? closed(part) : known(part)));
  return value;
}

export function decided(truth: Truth): boolean {
  if (truth instanceof Unknown) throw truth;
  return truth;
}

export function flagOf(value: Value): boolean {
  return decided(truthy(value));
}

/** Python's `str()`. */
export function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === OMIT) return OMIT_TEXT;
  const text = str(whollyKnown(value));
  checkText(text.length);
  return text;
}

/** For what takes nothing but a string. */
export function stringOf(value: Value): string {
  if (typeof known(value) !== 'string' && value !== OMIT) throw typeError(`expected a string, not ${described(value)}`);
  return textOf(value);
}

export function intOf(value: Value): number {
  if (!isInt(known(value))) throw typeError(`expected an int, not ${described(value)}`);
  return Number(value);
}

export function optionalInt(value: Value): number | undefined {
  return value === null ? undefined : intOf(value);
}

export function realOf(value: Value): number {
  known(value);
  if (!isNumeric(value)) throw typeError(`expected a number, not ${described(value)}`);
  return toNumber(value);
}

/** A dict that may be only partly known. */
export function mappingOf(value: Value): Dict {
  known(value);
  if (!(value instanceof Dict)) throw typeError(`expected a dict, not ${described(value)}`);
  return value;
}

export function dictOf(value: Value): Dict {
  return closed(mappingOf(value));
}

export function listOf(value: Value): Value[] {
  known(value);
  if (!Array.isArray(value)) throw typeError(`expected a list, not ${described(value)}`);
  return itemsOf(value);
}

/** Python counts code points, where JS counts UTF-16 units. */
export function charactersOf(text: string): string | string[] {
  return /[\ud800-\udbff]/.test(text) ? [...text] : text;
}

/** What iterating over a value gives. The result may be the value itself, so it must not be changed. */
export function itemsOf(value: Value): Value[] {
  known(value);
  if (typeof value === 'string') checkItems(value.length);
  const items = Array.isArray(value)
    ? value
    : typeof value === 'string'
      ? [...value]
      : value instanceof Dict
        ? closed(value).keys()
        : undefined;
  if (value === BLANK) return [];
  if (!items) throw typeError(`cannot iterate over ${described(value)}`);
  spend(items.length / 10);
  return items;
}

export function isHashable(value: Value): boolean {
  return Array.isArray(value) ? isTuple(value) && value.every(isHashable) : !(value instanceof Dict);
}

export function keyOf(value: Value): Value {
  if (!isHashable(value)) throw typeError(`${described(value)} cannot be a key`);
  return whollyKnown(value);
}

/** Python's `dict(pairs)`. */
export function dictFrom(source: Value): Dict {
  if (source instanceof Dict) return source.copy();
  return new Dict(
    itemsOf(source).map((pair) => {
      const [key, value, extra] = itemsOf(pair);
      if (key === undefined || value === undefined || extra !== undefined) {
        throw valueError(`expected a key and a value, not ${described(pair)}`);
      }
      return [keyOf(key), value];
    }),
  );
}
