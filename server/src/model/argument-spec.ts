import { Float } from '../base/scalars';
import { isNumeric, parseReal, toNumber } from '../jinja/numbers';
import { brief, equals, firstUnknown, holdsMarker, str, toBoolean } from '../jinja/python';
import { Template } from '../jinja/template';
import { Unknown } from '../jinja/unknown';
import { Dict, listOf, type Value } from '../jinja/values';

/** What an argument spec has against the values that it is given. */
export interface Violation {
  /** `missing`: a required option is not given. `spec`: the spec itself is wrong, whatever the values. */
  readonly kind: 'missing' | 'value' | 'unsupported' | 'spec';
  /** The option, after those that it lies in. */
  readonly path: readonly string[];
  /** Reads after "fails: ". */
  readonly message: string;
}

const UNKNOWN = new Unknown({ kind: 'unmodelled', text: 'a converted argument' });

const numberOf = (value: Value): number | undefined =>
  isNumeric(value) ? toNumber(value) : typeof value === 'string' ? parseReal(value) : undefined;

/** Each gives the value as Ansible converts it, or undefined if it cannot. */
const CONVERSIONS: Readonly<Record<string, (value: Value) => Value | undefined>> = {
  str: (value) => (value === null ? '' : str(value)),
  path: (value) => (value === null ? '' : str(value)),
  raw: (value) => value,
  bool: toBoolean,
  int: (value) => (Number.isInteger(numberOf(value)) ? numberOf(value) : undefined),
  float: (value) => ((number) => (number === undefined ? undefined : new Float(number)))(numberOf(value)),
  list: (value) =>
    Array.isArray(value) ? value : typeof value === 'string' ? value.split(',') : isNumeric(value) ? [str(value)] : undefined,
  dict: (value) => (value instanceof Dict ? value : typeof value === 'string' && /^\{|=/.test(value) ? UNKNOWN : undefined),
  json: (value) => (typeof value === 'string' || Array.isArray(value) || value instanceof Dict ? UNKNOWN : undefined),
  jsonarg: (value) => CONVERSIONS['json']?.(value),
  bytes: (value) => (isNumeric(value) || (typeof value === 'string' && /^\s*[\d.]/.test(value)) ? UNKNOWN : undefined),
  bits: (value) => CONVERSIONS['bytes']?.(value),
};

const isUndecided = (value: Value): boolean => value instanceof Unknown || value instanceof Template;
const namesIn = (value: Value | undefined): string[] => listOf(value).map(str);

class Validator {
  readonly violations: Violation[] = [];

  private refuse(kind: Violation['kind'], path: readonly string[], message: string): undefined {
    this.violations.push({ kind, path, message });
    return undefined;
  }

  private convert(path: readonly string[], type: Value, value: Value, subject = path.join('.')): Value | undefined {
    if (isUndecided(type) || isUndecided(value)) return UNKNOWN;
    const name = str(type);
    const conversion = Object.hasOwn(CONVERSIONS, name) ? CONVERSIONS[name] : undefined;
    if (!conversion) return this.refuse('spec', path, `${path.join('.')} has the type ${name}, which Ansible does not know`);
    if (/^(str|path)$/.test(name) && firstUnknown(value)) return UNKNOWN;
    const converted = conversion(value);
    return converted === undefined ? this.refuse('value', path, `${subject} is ${brief(value)}, which is no ${name}`) : converted;
  }

  private typed(path: readonly string[], spec: Dict, value: Value): Value | undefined {
    if (value === null && toBoolean(spec.get('required') ?? false) !== true && (spec.get('default') ?? null) === null) return value;
    const converted = this.convert(path, spec.get('type') ?? 'str', value);
    const elements = spec.get('elements') ?? null;
    if (converted === undefined || elements === null || isUndecided(converted)) return converted;
    if (!Array.isArray(converted)) return this.refuse('spec', path, `${path.join('.')} has elements, and so must have the type list`);
    return converted.map((item) => this.convert(path, elements, item, `an item of ${path.join('.')}`) ?? UNKNOWN);
  }

  private chosen(path: readonly string[], choices: Value, value: Value): void {
    if (!Array.isArray(choices) || choices.some(isUndecided)) return;
    // Text that YAML made of a boolean stands for the one choice that means the same.
    const meaning = value === 'True' || value === 'False' ? toBoolean(value) : undefined;
    if (meaning !== undefined && choices.filter((choice) => toBoolean(choice) === meaning).length === 1) return;
    const stray = (Array.isArray(value) ? value : [value]).find((item) => choices.every((choice) => equals(choice, item) === false));
    if (stray === undefined) return;
    const subject = Array.isArray(value) ? `an item of ${path.join('.')}` : path.join('.');
    this.refuse('value', path, `${subject} is ${brief(stray)}, and must be one of ${choices.map(brief).join(', ')}`);
  }

  private option(path: readonly string[], spec: Dict, given: Value | undefined): void {
    const fallback = spec.get('default') ?? null;
    const isRequired = toBoolean(spec.get('required') ?? false) === true;
    if (isRequired && fallback !== null) return this.refuse('spec', path, `${path.join('.')} is required, and so cannot have a default`);
    const value = given !== undefined ? given : fallback !== null ? fallback : undefined;
    if (value === undefined && isRequired) return this.refuse('missing', path, `${path.join('.')} is required, and is not given`);
    const converted = value === undefined || holdsMarker(value) ? undefined : this.typed(path, spec, value);
    if (converted !== undefined) this.chosen(path, spec.get('choices') ?? null, converted);
    const options = spec.get('options');
    const holdsDicts = spec.get('type') === 'dict' || (spec.get('type') === 'list' && spec.get('elements') === 'dict');
    if (!(options instanceof Dict) || !holdsDicts) return;
    const isImplied = (value ?? null) === null && toBoolean(spec.get('apply_defaults') ?? false) === true;
    for (const inner of isImplied ? [new Dict()] : listOf(converted)) {
      if (!(inner instanceof Dict) || inner.open) continue;
      this.options(path, options, inner);
      this.relations(path, spec, options, inner);
    }
  }

  /** `mutually_exclusive`, `required_if` and their like, among the options inside one. */
  private relations(path: readonly string[], spec: Dict, options: Dict, given: Dict): void {
    const fieldOf = (name: string, key: string): Value | undefined =>
      ((each) => (each instanceof Dict ? each.get(key) : undefined))(options.get(name));
    const isGiven = (name: string): boolean => [name, ...namesIn(fieldOf(name, 'aliases'))].some((each) => given.has(each));
    const has = (name: string): boolean => isGiven(name) || (fieldOf(name, 'default') ?? null) !== null;
    const refuse = (message: string): void => this.refuse('value', path, `in ${path.join('.')}, ${message}`);
    const groups = (key: string): string[][] => listOf(spec.get(key)).filter(Array.isArray).map(namesIn);
    for (const names of groups('mutually_exclusive'))
      if (names.filter(isGiven).length > 1) refuse(`only one of ${names.join(', ')} may be given`);
    for (const names of groups('required_together')) if (names.some(has) && !names.every(has)) refuse(`${names.join(', ')} go together`);
    for (const names of groups('required_one_of')) if (!names.some(has)) refuse(`one of ${names.join(', ')} is required`);
    for (const [key = null, wanted = null, needed, isAny] of listOf(spec.get('required_if')).map(listOf)) {
      const [value, names] = [given.get(key) ?? fieldOf(str(key), 'default'), namesIn(needed)];
      if (value !== undefined && equals(value, wanted) === true && !(isAny === true ? names.some(has) : names.every(has)))
        refuse(`${str(key)} is ${brief(wanted)}, which needs ${names.join(isAny === true ? ' or ' : ' and ')}`);
    }
    const by = spec.get('required_by');
    for (const [key, needed] of by instanceof Dict ? by.entries() : [])
      if ((given.get(key) ?? null) !== null && !namesIn(needed).every(has)) refuse(`${str(key)} needs ${namesIn(needed).join(' and ')}`);
  }

  options(path: readonly string[], options: Dict, given: Dict): void {
    const known = new Set<string>();
    for (const [key, spec] of options.entries()) {
      const names = [...(spec instanceof Dict ? namesIn(spec.get('aliases')) : []), str(key)];
      for (const name of names) known.add(name);
      const inner = [...path, str(key)];
      if (spec instanceof Dict) this.option(inner, spec, given.get(names.find((name) => given.has(name)) ?? key));
      else if (!isUndecided(spec)) this.refuse('spec', inner, `the spec of ${inner.join('.')} must be a mapping`);
    }
    for (const name of given.keys().map(str))
      if (!known.has(name)) this.refuse('unsupported', [...path, name], `${[...path, name].join('.')} is no option of the argument spec`);
  }
}

/** Checks values against the `options` of an argument spec. What is unknown is taken to be right. */
export function violationsOf(options: Dict, given: Dict): Violation[] {
  const validator = new Validator();
  validator.options([], options, given);
  return validator.violations;
}
