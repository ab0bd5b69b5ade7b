import type { Span } from '../base/source';
import type { Expr } from './ast';
import { stringIn } from './walk';

/** `object.key`, `object['key']` or `object.get('key')`. `key` is undefined where it is computed. */
export function accessOf(node: Expr): { object: Expr; key: string | undefined; keySpan: Span } | undefined {
  if (node.kind === 'attribute') return { object: node.object, key: node.name, keySpan: node.nameSpan };
  const getter = methodOf(node);
  const [object, index] = node.kind === 'item' ? [node.object, node.index] : getter?.name === 'get' ? [getter.object, getter.args[0]] : [];
  if (!object || !index) return undefined;
  const key = stringIn(index);
  return { object, key, keySpan: key === undefined ? index : { start: index.start + 1, end: index.end - 1 } };
}

export function methodOf(node: Expr): { object: Expr; name: string; args: readonly Expr[] } | undefined {
  return node.kind === 'call' && node.callee.kind === 'attribute'
    ? { object: node.callee.object, name: node.callee.name, args: node.args }
    : undefined;
}

/** `a.b[c]` gives `a`, `b` and `*`. Undefined for what does not start from a variable. */
export function accessPath(node: Expr): string[] | undefined {
  if (node.kind === 'name') return [node.name];
  const access = accessOf(node);
  const path = access && accessPath(access.object);
  return path && [...path, access.key ?? '*'];
}
