import { accessPath, methodOf } from '../../jinja/access-paths';
import { extentOf, type Expr, type TestExpr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { truthy } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { isDefaultFilter } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { showValue } from '../../plan/query/clauses';
import type { YamlNode } from '../../yaml/nodes';
import { stringOf } from '../../yaml/query';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, valueAt, type ExpressionIndex } from '../expressions/expression-index';
import type { SiteVisit } from '../expressions/reach';
import { parentOf, wholeOf, type Subexpression } from '../expressions/subexpressions';
import { findingsAt } from '../findings-at';
import { reportFailure } from '../visits/report';
import { resultsOf, typeOfValue, writtenType, type ResultType } from './result-types';

const WORDS: Record<ResultType, string> = {
  bool: 'a boolean',
  str: 'text',
  int: 'a number',
  float: 'a number',
  list: 'a list',
  dict: 'a mapping',
  none: 'null',
};

/** The truths with which a part ends the evaluation and is the result: `x and y` gives `x` only if that is false. */
function resultTruths({ site, node }: Subexpression): Set<boolean> {
  const truths = new Set([true, false]);
  for (let child = node, parent = parentOf(site, child); parent?.kind === 'logical'; child = parent, parent = parentOf(site, child)) {
    if (parent.left === child) truths.delete(parent.operator === 'and');
  }
  return truths;
}

const readsAsFlag = (value: Value | undefined): boolean =>
  typeof value === 'string' && /^(true|false|yes|no|on|off|0|1)$/i.test(value.trim());
const readsAsFalse = (value: Value | undefined): boolean => typeof value === 'string' && /^(false|no|off|0)$/i.test(value.trim());

/** In `folder ~ name is file` the test binds to `name` alone, and its answer is joined to the text. */
const misboundTest = (node: Expr): TestExpr | undefined =>
  node.kind === 'binary' && node.operator === '~' && node.right.kind === 'test' && !node.right.outer ? node.right : undefined;

function fixesOf(expr: Subexpression, isFlag: boolean, mayBeMisread: boolean): Fix[] {
  const { site, node } = expr;
  const test = misboundTest(node);
  if (test) {
    const joined = { start: node.start, end: extentOf(test.input).end };
    return expr.replace('Put the joined text in parentheses', `(${site.template.source.slice(joined.start, joined.end)})`, joined);
  }
  if (node.kind === 'literal') {
    const isQuotedCondition = typeof node.value === 'string' && /[=<>]|\s(is|in)\s/.test(node.value);
    const text = site.nodes[0] === node || node.outer ? String(node.value) : `(${String(node.value)})`;
    return isQuotedCondition ? expr.replace('Remove the inner quotes', text) : [];
  }
  const isCount = node.kind === 'filter' && /^(length|count)$/.test(builtinName(node.name));
  const ending = isFlag ? '| bool' : isCount ? '> 0' : 'is truthy';
  // `find` gives -1 for "not found", which counts as true.
  if (methodOf(node)?.name === 'find') return [];
  // What braces give is evaluated once more, as an expression.
  return expr.append(ending, !isFlag && !mayBeMisread && site.mode === 'condition');
}

/** A value that a task may have replaced with a boolean is judged as if that task had not run. */
function withoutDoubt(value: Value | TemplateError): Value | TemplateError {
  return (value instanceof Unknown && value.traits.candidates?.find(readsAsFlag)) || value;
}

/** In `x | default(y)`, a registered result shows the type by itself, and the default shows that of an item's key. */
function typeAroundDefault(expressions: ExpressionIndex, expr: Subexpression): ResultType | undefined {
  const { node } = expr;
  if (node.kind !== 'filter' || !isDefaultFilter(node.name)) return undefined;
  const own = writtenType(expressions, expr.at(node.input));
  const fallback = node.args[0] ? writtenType(expressions, expr.at(node.args[0])) : 'str';
  const isResult = expressions.flow.registrarsOf(accessPath(node.input)?.[0] ?? '').length > 0;
  const isOfItem = accessPath(node.input)?.[0] === (expr.site.owner?.kind === 'task' ? expr.site.owner.loop?.variable : '');
  const type = isResult ? own : isOfItem ? fallback : undefined;
  return type === 'bool' ? undefined : type;
}

/** `that: "{{ checks }}"` may give the whole list of conditions. */
function mayGiveConditions({ owner, scalar, mode }: Subexpression['site']): boolean {
  return mode === 'text' && owner?.kind === 'task' && owner.that.length > 0 && owner.arguments.get('that')?.node === scalar;
}

function checkResult(expressions: ExpressionIndex, expr: Subexpression): void {
  const { context } = expressions;
  const { site, node } = expr;
  const promised = writtenType(expressions, expr);
  const written = promised ?? typeAroundDefault(expressions, expr);
  const truths = resultTruths(expr);
  if (written === 'bool' || truths.size === 0) return;
  // Text in braces is evaluated once more, as an expression.
  const isAccepted = (type: ResultType | undefined): boolean =>
    (type === 'str' && site.mode === 'text') || (type === 'list' && mayGiveConditions(site));
  const values = new Map<SiteVisit, Value>();
  const types = new Set<ResultType | undefined>();
  const isHit = (visit: SiteVisit): boolean => {
    const value = withoutDoubt(valueAt(visit, expr));
    if (value instanceof TemplateError) return false;
    const type = typeOfValue(value) ?? (value instanceof Unknown ? written : undefined);
    types.add(type);
    if (type === undefined || type === 'bool' || isAccepted(type)) return false;
    values.set(visit, value);
    const truth = truthy(value);
    // A fact that is a mapping is never empty.
    return typeof truth === 'boolean' ? truths.has(truth) : truths.has(true) || type !== 'dict';
  };
  const hits = expressions.hits(expr, 'evaluated', undefined, isHit);
  const misread = hits.filter((hit) => readsAsFalse(values.get(hit)));
  const first = misread[0] ?? hits[0];
  const value = first && values.get(first);
  const type = (value === undefined ? undefined : typeOfValue(value)) ?? written;
  // An empty list or mapping keeps a loop's condition from being evaluated, until someone fills it.
  const isInLoop = ({ site: other }: Subexpression): boolean => site.owner?.kind === 'task' && other.scalar === site.owner.loop?.node;
  const isOwnLoop = (type === 'list' || type === 'dict') && node.kind === 'name' && expressions.reach.usesOf(node.name).some(isInLoop);
  const mayBeResult = (truths.has(true) || type !== 'dict') && !isAccepted(type);
  const isResult = node.kind === 'name' && expressions.flow.registrarsOf(node.name).some((task) => task === site.owner);
  const isComputed = (node.kind !== 'name' || isOwnLoop || isResult) && values.size === 0 && !types.has('bool') && mayBeResult;
  if (type === undefined || (!first && !isComputed)) return;

  const { dialect, version } = context.setup.semantics;
  const isStrict = dialect.native && !context.project.ansibleConfig?.allowBrokenConditionals;
  const isNeverEmpty = misboundTest(node) !== undefined || (node.kind === 'literal' && type === 'str' && node.value !== '');
  const isSure =
    value instanceof Unknown ? truths.size === 2 && written === promised : !first || !(valueAt(first, expr) instanceof Unknown);
  const isShown = node.kind !== 'literal' && (readsAsFlag(value) || value === '');
  const what = `\`${expr.source}\` is ${WORDS[type]}${isShown ? ` (\`${showValue(value ?? null)}\`)` : ''}`;
  const isFlag = readsAsFlag(value) || (type === 'str' && node.kind === 'name' && expressions.flow.texts(expr).some(readsAsFlag));
  // On another machine the text may be `false`: Ansible now stops there, and `is truthy` would run the task.
  const fixes = fixesOf(expr, isFlag, isStrict && (type === 'str' || type === 'none'));
  const advice = fixes[0] ? ` ${fixes[0].title}.` : ' Compare it with something.';
  const report = { location: expr.location, fixes: () => fixes };
  if (isStrict) {
    const message = (hosts: string, all: readonly SiteVisit[]): string =>
      `${hosts && `${all.some(({ certain }) => certain) ? 'Fails' : 'Can fail'} on ${hosts}: `}${what}, and ansible-core ${version} takes only a boolean as a condition.${advice}`;
    expressions.report(hits, {
      ...report,
      fails: true,
      severity: isSure ? 'error' : 'warning',
      otherwise: first && (promised === undefined || truths.size < 2 || isAccepted(promised)) ? undefined : 'warning',
      message,
    });
    expressions.explainTask(site, 'conditional');
  } else if (misread.length > 0 || isNeverEmpty) {
    const message = (): string => `${what}, which counts as true whatever it says.${advice}`;
    expressions.report(isNeverEmpty ? hits : misread, { ...report, severity: 'warning', otherwise: 'warning', message });
  } else
    context.report({
      ...report,
      severity: 'hint',
      message: `${what}. From ansible-core 2.19 on, a condition that gives no boolean fails.${advice}`,
    });
}

const ADVICE: Record<YamlNode['kind'], string> = {
  map: 'YAML reads this as a mapping: put it in quotes',
  seq: 'Lists of conditions do not nest: put its items into the outer list',
  scalar: 'Write `true` or `false`',
};

/** `when: 1` and `when: ''` hold no expression. */
function checkConstants(expressions: ExpressionIndex): void {
  for (const visit of expressions.faults) {
    const { error, condition } = visit.run.fault ?? {};
    const location = condition?.node;
    if (error?.kind !== 'conditional' || !location || stringOf(location)?.trim()) continue;
    reportFailure(expressions.context, visit, 'error', () => `${error.message}. ${ADVICE[location.kind]}`, { location });
  }
}

export const nonBooleanCondition: Rule = {
  id: 'non-boolean-condition',
  manual: {
    summary: 'A condition gives text, a number, a list or a mapping.',
    why:
      "From ansible-core 2.19 on that fails the task. Older versions take any text that is not empty as true, `'false'` too. " +
      'Under those it is a hint, unless the text says the opposite of what it counts as. `is truthy` keeps the old meaning in every version.',
    bad: `
      - name: Say that SELinux is on
        debug:
          msg: Enabled
        when:
          - ansible_selinux
          - ansible_selinux.status == 'enabled'`,
    good: `
      - name: Say that SELinux is on
        debug:
          msg: Enabled
        when:
          - ansible_selinux is truthy
          - ansible_selinux.status == 'enabled'`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    checkConstants(expressions);
    for (const site of context.sites.all) {
      const whole = site.isCondition ? wholeOf(site) : undefined;
      // That rule explains the stray text in `x == 'a' or 'b'`.
      if (!whole || findingsAt(context, site.location).some(({ rule }) => rule === 'miswritten-comparison')) continue;
      for (const node of resultsOf(whole.node)) checkResult(expressions, whole.at(node));
    }
  },
};
