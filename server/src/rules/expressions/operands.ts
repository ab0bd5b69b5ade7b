import { FACT_DOCS } from '../../catalog/facts';
import { accessPath, methodOf } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { stringIn } from '../../jinja/walk';
import { builtinName } from '../../model/task-action';
import { isSubexpression, type Flow } from './flow';
import type { Subexpression } from './subexpressions';

/** `variable`: the value passes through one, which up to ansible-core 2.18 turns a number into text. */
export type Conversion = 'lower' | 'upper' | 'capitalize' | 'int' | 'float' | 'string' | 'variable';

/** A fact as an expression reads it: perhaps through filters and variables. */
export interface FactUse {
  /** Without `ansible_`: `os_family`, `selinux.status`. `ansible_version.full` is here too. */
  readonly fact: string;
  /** In the order in which they apply. */
  readonly conversions: readonly Conversion[];
  /** Where the fact itself is read. */
  readonly origin: Subexpression;
  /** Read through `hostvars`, so the simulated host says nothing about it. */
  readonly foreign: boolean;
}

const CONVERSIONS = new Set(['lower', 'upper', 'capitalize', 'int', 'float', 'string']);
const TRANSPARENT = new Set(['default', 'd', 'trim', 'strip', 'mandatory']);
const MAX_ALIASES = 4;

/** An expression without the filters that only convert it. */
export function unwrap(node: Expr): { base: Expr; conversions: Conversion[] } {
  const method = methodOf(node);
  const [name, input] = node.kind === 'filter' ? [builtinName(node.name), node.input] : [method?.name ?? '', method?.object];
  if (!input || !(CONVERSIONS.has(name) || TRANSPARENT.has(name))) return { base: node, conversions: [] };
  const inner = unwrap(input);
  return CONVERSIONS.has(name) ? { base: inner.base, conversions: [...inner.conversions, name as Conversion] } : inner;
}

function factAt(path: readonly string[]): string | undefined {
  const [root = '', ...rest] = path;
  if (root === 'ansible_version') return path.join('.');
  const keys = root === 'ansible_facts' ? rest : root.startsWith('ansible_') ? [root.slice('ansible_'.length), ...rest] : [];
  return FACT_DOCS.has(keys[0] ?? '') ? keys.join('.') : undefined;
}

/** The `x` of `x.split('.')[0]` and `x | split('.') | first`. */
function beforeFirstDot(node: Expr): Expr | undefined {
  const isFirst = node.kind === 'item' && node.index.kind === 'literal' && node.index.value === 0;
  const parts = isFirst ? node.object : node.kind === 'filter' && node.name === 'first' ? node.input : undefined;
  const split =
    parts?.kind === 'filter' ? { object: parts.input, name: builtinName(parts.name), args: parts.args } : parts && methodOf(parts);
  return split?.name === 'split' && stringIn(split.args[0]) === '.' ? split.object : undefined;
}

export function factUseOf(flow: Flow, expr: Subexpression, depth = 0): FactUse | undefined {
  const { base, conversions } = unwrap(expr.node);
  const origin = expr.at(base);
  const whole = beforeFirstDot(base);
  if (whole) {
    const inner = factUseOf(flow, expr.at(whole), depth);
    return inner?.fact === 'distribution_version' ? { ...inner, fact: 'distribution_major_version', conversions, origin } : undefined;
  }
  const path = accessPath(base);
  if (!path) return undefined;
  const foreign = path[0] === 'hostvars';
  const fact = factAt(foreign ? path.slice(2) : path);
  if (fact !== undefined) return { fact, conversions, origin, foreign };
  if (base.kind !== 'name' || depth >= MAX_ALIASES) return undefined;
  const behind = flow.behind(expr.at(base));
  const [first, ...others] = behind.every(isSubexpression) ? behind.map((each) => factUseOf(flow, each, depth + 1)) : [];
  if (!first || !others.every((other) => other?.fact === first.fact && other.conversions.join() === first.conversions.join()))
    return undefined;
  const isLocal = behind.every((each) => isSubexpression(each) && each.site === expr.site);
  return { ...first, conversions: [...first.conversions, ...(isLocal ? [] : ['variable' as const]), ...conversions] };
}

export const makesNumber = (conversions: readonly Conversion[]): boolean => conversions.includes('int') || conversions.includes('float');

/** What a name becomes on its way to the comparison. */
export function converted(text: string, conversions: readonly Conversion[]): string {
  const last = conversions.findLast((each) => each === 'lower' || each === 'upper' || each === 'capitalize');
  if (last === 'capitalize') return text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
  return last === 'lower' ? text.toLowerCase() : last === 'upper' ? text.toUpperCase() : text;
}
