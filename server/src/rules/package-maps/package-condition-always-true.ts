import { extentOf, type Expr } from '../../jinja/ast';
import { parseCondition } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import { operandsOf } from '../../jinja/walk';
import { locate, rawValue, textOf } from '../../model/values';
import { Evaluation, valueOf } from '../../plan/query/scope';
import type { HostPlan } from '../../plan/query/steps';
import { replaceInScalar } from '../../yaml/edit';
import type { YamlEntry, YamlNode } from '../../yaml/nodes';
import type { RuleContext } from '../engine/context';
import type { FileContext } from '../engine/file-context';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { findingsAt } from '../findings-at';
import { FALSE_TEXT, mistakeIn, type Mistake } from './always-true-text';
import { bracedOf, isBoolean, sourceOf, type Braced } from './conditions';
import { roleWithMap } from './examples';
import { conditionItems, packageMapsIn, packageMapsOfTarget, type CheckedMap } from './maps';

/** The parts of an expression whose own truth counts. */
function operands(node: Expr): Expr[] {
  if (node.kind === 'logical') return [...operands(node.left), ...operands(node.right)];
  return node.kind === 'unary' && node.operator === 'not' ? operands(node.operand) : [node];
}

function replace(braced: Braced, node: Expr, title: string, text: string): Fix[] {
  return [fixIn(braced.scalar, title, false, replaceInScalar(braced.scalar, extentOf(node), text))];
}

function append(braced: Braced, node: Expr, suffix: string): Fix[] {
  const source = sourceOf(braced, node);
  const isTight = node.outer !== undefined || !['conditional', 'binary', 'logical'].includes(node.kind);
  return replace(braced, node, `Add \`${suffix}\``, `${isTight ? source : `(${source})`} ${suffix}`);
}

const isText = (node: Expr): boolean => node.kind === 'literal' && typeof node.value === 'string' && node.value !== '';

function mistakeInExpression({ semantics }: FileContext, braced: Braced): Mistake | undefined {
  const { expression: node } = braced;
  const isNative = (): boolean => semantics.dialect.native || semantics.dialect.nativeResults === true;
  if (node.kind === 'filter' && /^(length|count|int)$/.test(node.name) && !isNative()) {
    return {
      why: `ansible-core ${semantics.version} turns the number into text, and the text \`0\` is true`,
      advice: 'Add `> 0`.',
      fixes: append(braced, node, '> 0'),
    };
  }
  if (node.kind === 'literal' && isText(node)) {
    const fixes =
      parseCondition(String(node.value)).errors.length > 0 ? [] : replace(braced, node, 'Remove the quotes', String(node.value));
    return { why: 'the quotes inside `{{ }}` make it text', advice: 'Remove them.', fixes };
  }
  if (/^ansible_(facts\W+)?(os_family|distribution|architecture|pkg_mgr)\W*$/.test(sourceOf(braced, node))) {
    return { why: 'this fact is a name on every host', advice: 'Compare it with the name that you mean.', fixes: [] };
  }
  if (node.kind !== 'logical' || node.operator !== 'or') return undefined;
  const [first, ...others] = operandsOf(node, 'or');
  const text = others.find(isText);
  if (!first || !text || !isBoolean(first)) return undefined;
  const fixes =
    first.kind === 'compare' && first.operator === '==' && others.every(isText)
      ? replace(
          braced,
          node,
          'Test with `in`',
          `${sourceOf(braced, first.left)} in [${[first.right, ...others].map((each) => sourceOf(braced, each)).join(', ')}]`,
        )
      : [];
  return { why: `\`${sourceOf(braced, text)}\` stands alone after \`or\`, and any text is true`, advice: 'Test with `in [...]`.', fixes };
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

function checkValues(context: RuleContext, map: CheckedMap, entry: YamlEntry, item: YamlNode, plans: readonly HostPlan[]): void {
  const template = rawValue(item);
  const braced = bracedOf(item);
  if (!(template instanceof Template) || mistakeIn(item)) return;
  // What is written with statements is taken whole.
  for (const node of braced ? operands(braced.expression).filter((each) => !isBoolean(each)) : [undefined]) {
    const isWhole = node === braced?.expression;
    for (const plan of plans) {
      const value = node && !isWhole ? valueOf(plan.scope, node, template) : new Evaluation(plan.scope).expand(template);
      if (typeof value !== 'string' || !(FALSE_TEXT.test(value) || looksLikeCondition(value))) continue;
      const variable = node?.kind === 'name' ? node.name : undefined;
      const definition = variable === undefined ? undefined : plan.scope.bindings(variable)[0]?.definition.location;
      const isFalse = FALSE_TEXT.test(value);
      const subject = braced && node ? `\`${sourceOf(braced, node)}\`` : 'This condition';
      const advice = !isFalse ? 'Put the value in `{{ }}` where it is defined' : braced ? 'Add `| bool`' : 'Write it as one `{{ }}`';
      context.reportOn(
        { plan },
        {
          location: (node && locate(template, node)) ?? item,
          severity: map.isTestedByAll ? 'error' : 'warning',
          message: (hosts) =>
            `${subject} is the text \`${JSON.stringify(value)}\` on ${hosts}, and any text counts as true, so \`${textOf(entry.key) ?? ''}\` is chosen wrongly. ${advice}.`,
          related: definition ? [{ location: definition, message: `\`${variable ?? ''}\` is defined here.` }] : [],
          fixes: () => (braced && node && isFalse ? append(braced, node, '| bool') : []),
        },
      );
    }
  }
}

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
      for (const entry of map.node.entries) {
        for (const item of conditionItems(map, entry)) {
          const braced = bracedOf(item);
          const mistake = braced ? mistakeInExpression(context, braced) : mistakeIn(item);
          if (!mistake || (item.kind === 'scalar' && takesText(map) && (braced !== undefined || FALSE_TEXT.test(String(item.value)))))
            continue;
          const message = `This condition is always true, because ${mistake.why}. So it keeps \`${textOf(entry.key) ?? ''}\` from no host. ${mistake.advice}`;
          context.report({ location: item, severity: map.isTestedByAll ? 'error' : 'warning', message, fixes: mistake.fixes });
        }
      }
    }
  },
  check(context) {
    for (const map of packageMapsOfTarget(context)) {
      if (!context.wants(map.node.file.path) || takesText(map)) continue;
      const plans = context.plans.filter(({ scope }) => scope.bindings(map.name)[0]?.definition.node === map.node);
      const isReported = (item: YamlNode): boolean => findingsAt(context, item).some(({ location }) => location.start === item.start);
      for (const entry of map.node.entries)
        for (const item of conditionItems(map, entry)) if (!isReported(item)) checkValues(context, map, entry, item, plans);
    }
  },
};
