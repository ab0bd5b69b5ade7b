import type { Span } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import { methodOf } from '../../jinja/access-paths';
import { extentOf, type CompareOperator, type Expr, type TestExpr } from '../../jinja/ast';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import type { Fix } from '../engine/rule';
import type { Flow } from './flow';
import { literalsOf, type Literal } from './literals';
import { finderOf, type Subexpression } from './subexpressions';

export type Order = '<' | '<=' | '>' | '>=';

/**
 * How a subject is held against something else. `in`: it is among the other's members. `key`: it indexes the other.
 * `has`: the other is a part of its text. `matches`: the other is a regular expression.
 */
export type Relation = '==' | Order | 'in' | 'key' | 'has' | 'matches';

export interface Comparison {
  /** The whole. */
  readonly expr: Subexpression;
  readonly subject: Subexpression;
  readonly other: Subexpression;
  readonly relation: Relation;
  /** `!=`, `not in`, `is not` */
  readonly negated: boolean;
  /** Made by the `version` test. */
  readonly byVersion: boolean;
}

const OPERATORS = new Map(
  Object.entries<CompareOperator>({
    '==': '==',
    '=': '==',
    eq: '==',
    equalto: '==',
    '!=': '!=',
    '<>': '!=',
    ne: '!=',
    in: 'in',
    '<': '<',
    lt: '<',
    lessthan: '<',
    '<=': '<=',
    le: '<=',
    '>': '>',
    gt: '>',
    greaterthan: '>',
    '>=': '>=',
    ge: '>=',
  }),
);
const MIRRORED = { '==': '==', '<': '>', '<=': '>=', '>': '<', '>=': '<=', in: 'has' } as const;

type Parts = readonly [subject: Expr, other: Expr, relation: Relation, negated: boolean, byVersion?: boolean];

function bothWays(left: Expr, operator: CompareOperator, right: Expr, negated = false): Parts[] {
  if (operator === '!=' || operator === 'not in') return bothWays(left, operator === '!=' ? '==' : 'in', right, !negated);
  return [
    [left, right, operator, negated],
    [right, left, MIRRORED[operator], negated],
  ];
}

function partsOfTest(node: TestExpr): Parts[] {
  const name = builtinName(node.name);
  const argument = (index: number, keyword: string): Expr | undefined =>
    node.args[index] ?? node.keywords.find((each) => each.name === keyword)?.value;
  const other = argument(0, 'version');
  if (!other) return [];
  if (/^(match|search|regex)$/.test(name))
    return node.args.length + node.keywords.length === 1 ? [[node.input, other, 'matches', node.negated]] : [];
  const byVersion = name === 'version' || name === 'version_compare';
  const given = argument(1, 'operator');
  const operator = OPERATORS.get(byVersion ? (given ? (stringIn(given) ?? '') : '==') : name);
  const parts = operator ? bothWays(node.input, operator, other, node.negated) : [];
  return parts.map(([subject, against, relation, negated]) => [subject, against, relation, negated, byVersion]);
}

function partsOf(node: Expr): Parts[] {
  if (node.kind === 'test') return partsOfTest(node);
  if (node.kind === 'item') return [[node.index, node.object, 'key', false]];
  if (node.kind === 'compare')
    return [node, ...node.more].flatMap(({ operator, right }, index, all) => bothWays(all[index - 1]?.right ?? node.left, operator, right));
  const { object, name, args: [first] = [] } = methodOf(node) ?? {};
  if (!object || !first) return [];
  if (name === 'get') return [[first, object, 'key', false]];
  return /^(startswith|endswith|find)$/.test(name ?? '') ? [[object, first, 'has', false]] : [];
}

const candidatesIn = finderOf(['compare', 'test', 'item', 'call']);

/** Each comparison is listed once for each side that is no constant. */
export const comparisonsIn = untilSwept((site: ExpressionSite): Comparison[] =>
  candidatesIn(site).flatMap((expr) =>
    partsOf(expr.node)
      .filter(([subject]) => !['literal', 'list', 'tuple', 'dict'].includes(subject.kind))
      .map(([subject, other, relation, negated, byVersion = false]) => ({
        expr,
        subject: expr.at(subject),
        other: expr.at(other),
        relation,
        negated,
        byVersion,
      })),
  ),
);

/** The constants that the subject is held against, wherever they are written. */
export function constantsOf(flow: Flow, { other, relation }: Pick<Comparison, 'other' | 'relation'>): Literal[] {
  if (relation === 'key') return literalsOf(flow.values(other).flatMap((value) => flow.entries(value).map(({ key }) => key)));
  return literalsOf(relation === 'in' ? flow.members(other).flatMap((member) => flow.values(member)) : flow.values(other));
}

/** A fix that writes `subject in [items]` over a span. */
export function asMembership(subject: Subexpression, negated: boolean, items: readonly string[], span: Span): Fix[] {
  return subject.changeTo(`${subject.sourceOf(extentOf(subject.node))} ${negated ? 'not in' : 'in'} [${items.join(', ')}]`, span);
}
