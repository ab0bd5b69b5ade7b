import { LIMITS } from '../base/limits';
import { decodePythonEscapes } from '../base/python-escapes';
import { Float } from '../base/scalars';
import { Dict, type Value } from '../jinja/values';

const TOKEN = /#.*|[rRuUbB]?(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[\w.]+(?:(?<=[\d.][eE])[-+]\d+)?|\S/g;
const INT = /^(?:0(?:_?0)*|[1-9](?:_?\d)*|0[xX](?:_?[\da-fA-F])+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+)$/;
const FLOAT = /^(?=.*[.eE])(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:[eE][-+]?\d+)?$/;
const STRING = /^[rRuUbB]?["']./;
const CONSTANTS = new Map<string, Value>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

/** What Python's `ast.literal_eval` makes of a value in an INI inventory, or undefined if it is no literal. Tuples and sets become lists. */
export function pythonLiteral(text: string): Value | undefined {
  const reader = new LiteralReader((text.match(TOKEN) ?? []).filter((token) => !token.startsWith('#')));
  return reader.sequence(undefined, 0);
}

class LiteralReader {
  private index = 0;

  constructor(private readonly tokens: readonly string[]) {}

  private accept(token: string | undefined): boolean {
    if (this.tokens[this.index] !== token) return false;
    this.index++;
    return true;
  }

  /** Values up to `closer`, or to the end of the text. Without brackets or a comma, one value stands for itself. */
  sequence(closer: string | undefined, depth: number): Value | undefined {
    const items: Value[] = [];
    const pairs: [Value, Value][] = [];
    let comma = true;
    while (!this.accept(closer)) {
      const item = comma ? this.value(depth) : undefined;
      if (item === undefined) return undefined;
      if (closer === '}' && (Array.isArray(item) || item instanceof Dict)) return undefined;
      if (closer === '}' && this.accept(':')) {
        const value = this.value(depth);
        if (value === undefined) return undefined;
        pairs.push([item, value]);
      } else items.push(item);
      comma = this.accept(',');
    }
    if (closer === '}') return items.length === 0 ? new Dict(pairs) : pairs.length === 0 ? items : undefined;
    if (closer === undefined && items.length === 0) return undefined;
    return closer !== ']' && items.length === 1 && !comma ? items[0] : items;
  }

  private value(depth: number): Value | undefined {
    if (STRING.test(this.tokens[this.index] ?? '')) return this.string();
    const negative = this.accept('-');
    const signed = negative || this.accept('+');
    const token = this.tokens[this.index++] ?? '';
    if (FLOAT.test(token)) return new Float((negative ? -1 : 1) * Number(token.replaceAll('_', '')));
    if (INT.test(token)) {
      const value = (negative ? -1n : 1n) * BigInt(token.replaceAll('_', ''));
      return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    }
    if (signed || depth > LIMITS.expressionDepth) return undefined;
    const bracket = ['(', '[', '{'].indexOf(token);
    return bracket < 0 ? CONSTANTS.get(token) : this.sequence(')]}'[bracket], depth + 1);
  }

  /** Strings side by side are one. */
  private string(): string {
    let text = '';
    for (let token = this.tokens[this.index]; token && STRING.test(token); token = this.tokens[++this.index]) {
      const inner = token.slice(token.search(/["']/) + 1, -1);
      text += /^r/i.test(token) ? inner : decodePythonEscapes(inner);
    }
    return text;
  }
}
