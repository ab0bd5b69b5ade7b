import { LIMITS } from '../base/limits';
import { Float } from '../base/scalars';
import { TemplateError, valueError } from './errors';
import { floatText, integer, isNumeric } from './numbers';
import { hex, str } from './python';
import { Dict, OMIT, type Value } from './values';

/** A whole number becomes an int. */
export function fromJs(json: unknown): Value {
  if (typeof json === 'string' || typeof json === 'boolean') return json;
  if (typeof json === 'number') return Number.isSafeInteger(json) ? json + 0 : new Float(json);
  if (typeof json === 'bigint') return integer(json);
  if (Array.isArray(json)) return json.map(fromJs);
  if (typeof json !== 'object' || json === null) return null;
  return new Dict(Object.entries(json).flatMap(([key, member]) => (member === undefined ? [] : [[key, fromJs(member)] as const])));
}

function keyText(key: Value): string {
  return key === null || typeof key === 'boolean' ? String(key) : str(key);
}

/** What JSON cannot hold becomes its text; `omit` becomes `{"$omit": true}`. */
export function toJs(value: Value): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Float) return value.value;
  if (Array.isArray(value)) return value.map(toJs);
  if (value instanceof Dict) return Object.fromEntries(value.entries().map(([key, member]) => [keyText(key), toJs(member)]));
  return value === OMIT ? { $omit: true } : str(value);
}

export interface JsonStyle {
  /** Puts each member on a line of its own. */
  readonly indent?: string;
  readonly comma?: string;
  readonly colon?: string;
  readonly ascii?: boolean;
  /** Writes NaN and Infinity as Python does, which is not JSON. */
  readonly nonFinite?: boolean;
  readonly entries?: (dict: Dict) => [Value, Value][];
}

/** Like `toJs`, but keeps the order of keys, `2.0` and big ints. */
export function writeJson(root: Value, style: JsonStyle = {}): string {
  const { indent, comma = ',', colon = ':' } = style;
  const quote = (text: string): string => {
    const json = JSON.stringify(text);
    return style.ascii ? json.replace(/[^ -\x7f]/g, (char) => `\\u${hex(char.charCodeAt(0), 4)}`) : json;
  };
  const write = (value: Value, margin: string): string => {
    if (value instanceof Float && Number.isFinite(value.value)) return floatText(value.value);
    if (value instanceof Float) return style.nonFinite ? String(value.value) : quote(String(value.value));
    if (value === null || isNumeric(value)) return String(value);
    if (value === OMIT) return '{"$omit":true}';
    if (!Array.isArray(value) && !(value instanceof Dict)) return quote(str(value));
    const inner = indent === undefined ? '' : margin + indent;
    const parts = Array.isArray(value)
      ? value.map((item) => write(item, inner))
      : (style.entries?.(value) ?? value.entries()).map(([key, member]) => quote(keyText(key)) + colon + write(member, inner));
    const body = parts.length === 0 ? '' : inner + parts.join(comma + inner) + margin;
    return Array.isArray(value) ? `[${body}]` : `{${body}}`;
  };
  return write(root, indent === undefined ? '' : '\n');
}

const ATOM = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;

export interface JsonProblem {
  readonly offset: number;
  readonly expected: 'value' | 'quoted key' | 'well-formed string' | 'colon' | 'comma' | 'end';
}

class JsonReader {
  private at = 0;

  problem: JsonProblem | undefined;

  constructor(private readonly text: string) {}

  private fail(expected: string, kind?: JsonProblem['expected']): never {
    this.problem = kind && { offset: this.at, expected: kind };
    throw valueError(`not JSON: expected ${expected} at character ${this.at + 1}`);
  }

  private peek(): string {
    while (this.at < this.text.length && ' \t\r\n'.includes(this.text.charAt(this.at))) this.at++;
    return this.text.charAt(this.at);
  }

  private accept(char: string): boolean {
    if (this.peek() !== char) return false;
    this.at++;
    return true;
  }

  document(): Value {
    const value = this.value(0);
    return this.peek() === '' ? value : this.fail('the end', 'end');
  }

  private value(depth: number): Value {
    if (depth > LIMITS.yamlDepth) this.fail(`at most ${LIMITS.yamlDepth} levels`);
    if (this.peek() === '"') return this.string();
    if (this.accept('[')) return this.members(']', () => this.value(depth + 1));
    if (this.accept('{')) {
      return new Dict(this.members('}', () => [this.string(), this.accept(':') ? this.value(depth + 1) : this.fail("':'", 'colon')]));
    }
    ATOM.lastIndex = this.at;
    const [atom, fraction, exponent] = ATOM.exec(this.text) ?? this.fail('a value', 'value');
    this.at += atom.length;
    if (/^[tfn]/.test(atom)) return atom === 'null' ? null : atom === 'true';
    return fraction || exponent || /[NI]/.test(atom) ? new Float(Number(atom)) : integer(BigInt(atom));
  }

  private members<T>(closer: string, member: () => T): T[] {
    const members: T[] = [];
    if (this.accept(closer)) return members;
    do members.push(member());
    while (this.accept(','));
    return this.accept(closer) ? members : this.fail(`',' or '${closer}'`, 'comma');
  }

  private string(): string {
    if (this.peek() !== '"') this.fail('a string', 'quoted key');
    const { text, at } = this;
    let end = at + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    try {
      const value = JSON.parse(text.slice(at, end + 1)) as string;
      this.at = end + 1;
      return value;
    } catch {
      return this.fail('a well-formed string', 'well-formed string');
    }
  }
}

/** Keeps the order of keys, `2.0` and big ints. Throws a TemplateError if the text is not JSON. */
export function parseJson(text: string): Value {
  return new JsonReader(text).document();
}

/** Where a text stops being JSON. */
export function jsonProblem(text: string): JsonProblem | undefined {
  const reader = new JsonReader(text);
  try {
    reader.document();
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
  }
  return reader.problem;
}
