import { LIMITS } from '../base/limits';
import { signed } from './arithmetic';
import type { Expr } from './ast';
import { pastLimit } from './budget';
import { keyOf } from './coerce';
import { TemplateError, valueError } from './errors';
import { parseJson } from './json';
import { parseExpression } from './parser';
import { OMIT_TEXT } from './python';
import { Dict, OMIT, tuple, type Value } from './values';

function literal(node: Expr, source: string): Value {
  const of = (part: Expr): Value => literal(part, source);
  if (node.kind === 'literal' && source.slice(node.start, node.end) !== 'none') return node.value === OMIT_TEXT ? OMIT : node.value;
  if (node.kind === 'name' && node.name === 'null') return null;
  if (node.kind === 'list') return node.items.map(of);
  if (node.kind === 'tuple') return tuple(node.items.map(of));
  if (node.kind === 'dict') return new Dict(node.entries.map(({ key, value }) => [keyOf(of(key)), of(value)]));
  if (node.kind === 'unary' && node.operator !== 'not') return signed(node.operator, of(node.operand));
  throw valueError('no literal');
}

function unlessInvalid(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

/** Up to 2.18, rendered text that reads as a list, a dict, `True` or `False` becomes one. */
export function parseBack(text: string): Value {
  if (text === 'True' || text === 'False') return text === 'True';
  if (text === OMIT_TEXT) return OMIT;
  if (!/^[[{]/.test(text) || !/[\]}),]$/.test(text.trimEnd())) return text;
  const json = /\\\/|NaN|Infinity|__omit/.test(text) ? undefined : unlessInvalid(() => parseJson(text));
  if (json !== undefined) return json;
  if (text.length > LIMITS.expressionLength) return pastLimit(`${LIMITS.expressionLength} characters in an expression`);
  const { expression, errors } = parseExpression(text);
  return (errors.length === 0 ? unlessInvalid(() => literal(expression, text)) : undefined) ?? text;
}
