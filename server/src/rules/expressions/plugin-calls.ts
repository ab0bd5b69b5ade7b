import type { Span } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import { isLookupFunction } from '../../jinja/globals';
import type { PluginKind } from '../../jinja/options';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { finderOf, type Subexpression } from './subexpressions';

export interface PluginCall {
  readonly expr: Subexpression;
  readonly kind: PluginKind;
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
}

/** The filters that take another plugin's name, and where. */
export const NAMING = new Map<string, readonly [PluginKind, number]>([
  ['map', ['filter', 0]],
  ['select', ['test', 0]],
  ['reject', ['test', 0]],
  ['selectattr', ['test', 1]],
  ['rejectattr', ['test', 1]],
]);

const candidatesIn = finderOf(['filter', 'test', 'call']);

/** The filters, tests and lookups that a site names. */
export const pluginCallsIn = untilSwept((site: ExpressionSite) =>
  candidatesIn(site).flatMap((expr): PluginCall[] => {
    const { node } = expr;
    const named = (kind: PluginKind, index: number): PluginCall[] => {
      const argument = node.args[index];
      const name = stringIn(argument);
      return argument && name && !name.includes('{')
        ? [{ expr, kind, name, span: { start: argument.start + 1, end: argument.end - 1 } }]
        : [];
    };
    if (node.kind === 'call') return node.callee.kind === 'name' && isLookupFunction(node.callee.name) ? named('lookup', 0) : [];
    const naming = node.kind === 'filter' ? NAMING.get(builtinName(node.name)) : undefined;
    return [{ expr, kind: node.kind, name: node.name, span: node.nameSpan }, ...(naming ? named(...naming) : [])];
  }),
);
