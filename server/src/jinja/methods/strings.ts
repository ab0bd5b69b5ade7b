import { checkItems, checkText } from '../budget';
import { charactersOf, flagOf, intOf, itemsOf, known, optionalInt, stringOf } from '../coerce';
import { valueError } from '../errors';
import { pad } from '../format';
import { brief } from '../python';
import { isTuple, tuple, type Value } from '../values';

// Python's string methods, which the filters use too.

export function strip(text: string, characters: Value, left: boolean, right: boolean): string {
  if (characters === null) return left && right ? text.trim() : left ? text.trimStart() : text.trimEnd();
  const unwanted = stringOf(characters);
  let [start, end] = [0, text.length];
  while (left && start < end && unwanted.includes(text.charAt(start))) start++;
  while (right && end > start && unwanted.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function separatorOf(value: Value): string {
  const separator = stringOf(value);
  if (separator === '') throw valueError('the separator cannot be empty');
  return separator;
}

export function split(text: string, separator: Value, most: number): string[] {
  if (separator === null) {
    const words = [...text.matchAll(/\S+/g)];
    const rest = most < 0 ? undefined : words[most];
    return rest ? [...words.slice(0, most).map(([word]) => word), text.slice(rest.index)] : words.map(([word]) => word);
  }
  const between = separatorOf(separator);
  const parts = text.split(between);
  checkItems(parts.length);
  return most < 0 || parts.length <= most + 1 ? parts : [...parts.slice(0, most), parts.slice(most).join(between)];
}

export function reversed(text: string): string {
  return [...text].reverse().join('');
}

export function rsplit(text: string, separator: Value, most: number): string[] {
  return split(reversed(text), separator === null ? null : reversed(stringOf(separator)), most)
    .map(reversed)
    .reverse();
}

export function splitLines(text: string, keepEnds: Value = false): string[] {
  // eslint-disable-next-line no-control-regex -- Python ends a line at each of these.
  const parts = text.split(/(\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])/);
  const keep = flagOf(keepEnds);
  const lines = parts.flatMap((part, at) => (at % 2 === 1 ? [] : [keep ? part + (parts[at + 1] ?? '') : part]));
  return parts.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function replace(text: string, old: string, replacement: string, most: number): string {
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  const count = most < 0 ? parts.length - 1 : Math.min(most, parts.length - 1);
  checkText(text.length + count * replacement.length);
  return [parts.slice(0, count + 1).join(replacement), ...parts.slice(count + 1)].join(old);
}

export function partition(text: string, separator: Value, fromRight: boolean): Value {
  const between = separatorOf(separator);
  const at = fromRight ? text.lastIndexOf(between) : text.indexOf(between);
  if (at < 0) return tuple(fromRight ? ['', '', text] : [text, '', '']);
  return tuple([text.slice(0, at), between, text.slice(at + between.length)]);
}

export function within(text: string, start: Value, end: Value): string {
  const part = charactersOf(text).slice(optionalInt(start), optionalInt(end));
  return typeof part === 'string' ? part : part.join('');
}

export function find(text: string, wanted: Value, start: Value, end: Value, fromRight: boolean): number {
  const part = within(text, start, end);
  const at = fromRight ? part.lastIndexOf(stringOf(wanted)) : part.indexOf(stringOf(wanted));
  return at < 0 ? -1 : charactersOf(within(text, 0, start ?? 0) + part.slice(0, at)).length;
}

export function index(text: string, wanted: Value, start: Value, end: Value, fromRight: boolean): number {
  const at = find(text, wanted, start, end, fromRight);
  if (at < 0) throw valueError(`${brief(wanted)} is not in ${brief(text)}`);
  return at;
}

/** One string, or a tuple of them. */
export function affixes(value: Value): string[] {
  return (isTuple(known(value)) ? itemsOf(value) : [value]).map(stringOf);
}

export function capitalize(text: string): string {
  const [first = ''] = text;
  return first.toUpperCase() + text.slice(first.length).toLowerCase();
}

export function title(text: string): string {
  return text.replace(/\p{Cased}+/gu, capitalize);
}

export function center(text: string, width: number, fill = ' '): string {
  const room = width - charactersOf(text).length;
  // With an odd width, Python puts the odd space on the left.
  return pad(room > 0 && room % 2 === 1 && width % 2 === 1 ? fill + text : text, width, '^', fill);
}

export function expandTabs(text: string, size: Value): string {
  const width = intOf(size);
  checkText(text.length * width);
  return text.replace(/([^\t\n\r]*)\t/g, (_, before: string) => before + ' '.repeat(width > 0 ? width - (before.length % width) : 0));
}

export function isLower(text: string): boolean {
  return text === text.toLowerCase() && text !== text.toUpperCase();
}

export function isUpper(text: string): boolean {
  return text === text.toUpperCase() && text !== text.toLowerCase();
}
