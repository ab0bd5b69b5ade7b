import { perObject } from '../../base/cache';
import { accessPath } from '../../jinja/access-paths';
import { extentOf, type Expr } from '../../jinja/ast';
import { parseCondition } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import { operandsOf, stringIn } from '../../jinja/walk';
import { rawValue, textOf } from '../../model/values';
import { Evaluation } from '../../plan/query/scope';
import type { HostPlan } from '../../plan/query/steps';
import type { YamlEntry, YamlNode } from '../../yaml/nodes';
import type { HostReport } from '../engine/host-report';
import type { FileContext, Rule, RuleContext } from '../engine/rule';
import { asMembership } from '../expressions/comparisons';
import { valueAt } from '../expressions/expression-index';
import type { Subexpression } from '../expressions/subexpressions';
import { findingsAt } from '../findings-at';
import { FALSE_TEXT, mistakeIn, type Mistake } from './always-true-text';
import { bracedOf, isBoolean } from './conditions';
import { roleWithMap } from './examples';
import { conditionItems, packageMapsIn, packageMapsOfTarget, type CheckedMap } from './maps';

const conditionsOfMap = (map: CheckedMap): { entry: YamlEntry; item: YamlNode }[] =>
  map.node.entries.flatMap((entry) => conditionItems(map, entry).map((item) => ({ entry, item })));

/** The parts of an expression whose own truth counts. */
function operands(node: Expr): Expr[] {
  if (node.kind === 'logical') return [...operands(node.left), ...operands(node.right)];
  return node.kind === 'unary' && node.operator === 'not' ? operands(node.operand) : [node];
}

function mistakeInExpression({ semantics: { dialect, version } }: FileContext, expr: Subexpression): Mistake | undefined {
  const { node } = expr;
  if (node.kind === 'filter' && /^(length|count|int)$/.test(node.name) && !dialect.native && !dialect.nativeResults) {
    const why = `ansible-core ${version} turns the number into text, and the text \`0\` is true`;
    return { why, advice: 'Add `> 0`.', fixes: expr.append('> 0') };
  }
  const quoted = stringIn(node);
  if (quoted) {
    const fixes = parseCondition(quoted).errors.length > 0 ? [] : expr.replace('Remove the quotes', quoted, extentOf(node));
    return { why: 'the quotes inside `{{ }}` make it text', advice: 'Remove them.', fixes };
  }
  if (/^ansible_(facts\.)?(os_family|distribution|architecture|pkg_mgr)$/.test(accessPath(node)?.join('.') ?? ''))
    return { why: 'this fact is a name on every host', advice: 'Compare it with the name that you mean.', fixes: [] };
  const [first, ...others] = operandsOf(node, 'or');
  const text = others.find(stringIn);
  if (!first || !text || !isBoolean(first)) return undefined;
  const isEquality = first.kind === 'compare' && first.operator === '==' && others.every(stringIn);
  const fixes = isEquality
    ? asMembership(
        expr.at(first.left),
        false,
        [first.right, ...others].map((each) => expr.sourceOf(each)),
        node,
      )
    : [];
  return { why: `\`${expr.sourceOf(text)}\` stands alone after \`or\`, and any text is true`, advice: 'Test with `in [...]`.', fixes };
}

/** The role converts or evaluates its conditions' text itself. */
function takesText({ readers }: CheckedMap): boolean {
  return readers.some((text) =>
    /map\(\s*['"](ansible\.builtin\.)?bool['"]|\.(value|enabled)\s*(\|\s*default\([^)]*\)\s*)?\|\s*bool\b/.test(text),
  );
}

function looksLikeCondition(text: string): boolean {
  const { expression, errors } = parseCondition(text);
  return errors.length === 0 && expression.kind !== 'literal' && isBoolean(expression);
}

/** `part` is what is tested for truth. What is written with statements has none, and is taken whole. */
function checkValue(
  context: RuleContext,
  map: CheckedMap,
  entry: YamlEntry,
  item: YamlNode,
  part: Subexpression | undefined,
  plan: HostPlan,
): void {
  const value = part && part.node !== bracedOf(item)?.node ? valueAt(plan, part) : new Evaluation(plan.scope).expand(rawValue(item));
  if (typeof value !== 'string' || !(FALSE_TEXT.test(value) || looksLikeCondition(value))) return;
  const isFalse = FALSE_TEXT.test(value);
  const subject = part ? `\`${part.source}\`` : 'This condition';
  const definition = part?.node.kind === 'name' ? plan.scope.binding(part.node.name)?.definition.location : undefined;
  const advice = !isFalse ? 'Put the value in `{{ }}` where it is defined' : part ? 'Add `| bool`' : 'Write it as one `{{ }}`';
  const report: HostReport = {
    location: part?.location ?? item,
    severity: map.isTestedByAll ? 'error' : 'warning',
    message: (hosts) =>
      `${subject} is the text \`${JSON.stringify(value)}\` on ${hosts}, and any text counts as true, so \`${textOf(entry.key) ?? ''}\` is chosen wrongly. ${advice}.`,
    related: definition && [{ location: definition, message: `${subject} is defined here.` }],
    fixes: () => (part && isFalse ? part.append('| bool') : []),
  };
  context.reportOn({ plan }, report);
}

/** The parts of a condition whose values only a host can show to be text. */
const suspectsIn = perObject((item: YamlNode): (Subexpression | undefined)[] => {
  const braced = bracedOf(item);
  if (braced) return operands(braced.node).flatMap((node) => (isBoolean(node) ? [] : braced.at(node)));
  return rawValue(item) instanceof Template && !mistakeIn(item) ? [undefined] : [];
});

export const packageConditionAlwaysTrue: Rule = {
  id: 'package-condition-always-true',
  manual: {
    summary: 'A condition of a package map that is text, and so is true on every host.',
    why: `
      Unlike \`when\`, a package map is plain data: only \`{{ }}\` is evaluated, and any text that is left counts as true, even \`"False"\`. That
      happens without braces, with text or a space around them, with two of them, with a variable that holds \`"false"\`, and up to ansible-core
      2.18 with a number. The package then goes to hosts that may not have it.`,
    bad: roleWithMap(`
        apparmor:
          - ansible_facts.os_family == 'Debian'`),
    good: roleWithMap(`
        apparmor:
          - "{{ ansible_facts.os_family == 'Debian' }}"`),
    scenario: { hosts: ['debian-12'] },
  },
  checkFile(context) {
    for (const map of packageMapsIn(context)) {
      for (const { entry, item } of conditionsOfMap(map)) {
        const braced = bracedOf(item);
        const mistake = braced ? mistakeInExpression(context, braced) : mistakeIn(item);
        if (!mistake || ((braced ?? FALSE_TEXT.test(textOf(item) ?? '')) && takesText(map))) continue;
        const message = `This condition is always true, because ${mistake.why}. So it keeps \`${textOf(entry.key) ?? ''}\` from no host. ${mistake.advice}`;
        context.report({ location: item, severity: map.isTestedByAll ? 'error' : 'warning', message, fixes: mistake.fixes });
      }
    }
  },
  check(context) {
    for (const map of packageMapsOfTarget(context)) {
      if (!context.wants(map.node.file.path) || takesText(map)) continue;
      const plans = context.plans.filter(({ scope }) => scope.binding(map.name)?.definition.node === map.node);
      for (const { entry, item } of conditionsOfMap(map)) {
        if (suspectsIn(item).length === 0 || findingsAt(context, item).some(({ location }) => location.start === item.start)) continue;
        for (const part of suspectsIn(item)) for (const plan of plans) checkValue(context, map, entry, item, part, plan);
      }
    }
  },
};
