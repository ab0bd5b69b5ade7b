import { untilSwept } from '../../base/sweep';
import { accessPath } from '../../jinja/access-paths';
import type { AnyNode, Expr } from '../../jinja/ast';
import type { TemplateError } from '../../jinja/errors';
import type { Value } from '../../jinja/values';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import type { Rule } from '../engine/rule';
import { comparisonsIn, type Comparison } from '../expressions/comparisons';
import { expressionsOf, valueAt, type ExpressionIndex } from '../expressions/expression-index';
import { finderOf, namesIn, parentOf, type Subexpression } from '../expressions/subexpressions';

const readsIn = untilSwept(finderOf(['name', 'attribute', 'item'], (node) => accessPath(node) !== undefined));
const testedIn = (site: ExpressionSite): Subexpression[] => readsIn(site).filter(({ node }) => isTested(site, node));
const truthTestsIn = finderOf(['test'], ({ name, args }) => /^(true|false)$/.test(name) && args.length === 0);

/** What `true` or `false` says, as a boolean or as text. `no` and `off` are left out: they are often meant as text. */
function meaningOf(value: Value | TemplateError): boolean | undefined {
  if (typeof value === 'boolean') return value;
  return typeof value === 'string' && /^\s*(true|false)\s*$/i.test(value) ? /true/i.test(value) : undefined;
}

/** Whether only the truth of a part is used. A part that is a condition's result is left to `non-boolean-condition`. */
function isTested(site: ExpressionSite, node: AnyNode): boolean {
  const parent = parentOf(site, node);
  switch (parent?.kind) {
    case 'unary':
      return parent.operator === 'not';
    case 'conditional':
      return parent.test === node;
    case 'if':
      return parent.branches.some(({ test }) => test === node);
    case 'filter':
      return parent.input === node && builtinName(parent.name) === 'ternary';
    case 'logical':
      return (parent.operator === 'and' && parent.left === node) || isTested(site, parent);
    default:
      return false;
  }
}

/** Spares the evaluation of all that is nowhere written as text. */
const mayBeText = ({ flow }: ExpressionIndex, expr: Subexpression): boolean =>
  flow.texts(expr).some((text) => meaningOf(text) !== undefined);

/** A site that also prints the value, or tests it in a second way, knows what it holds. */
function isOnlyUse(expr: Subexpression, isAlike: (node: Expr) => boolean = () => false): boolean {
  const source = expr.source;
  const candidates = expr.node.kind === 'name' ? namesIn(expr.site) : readsIn(expr.site);
  return candidates.every((other) => other.node === expr.node || other.source !== source || isAlike(other.node));
}

function checkTruth(expressions: ExpressionIndex, expr: Subexpression): void {
  if (!mayBeText(expressions, expr) || !isOnlyUse(expr, (other) => isTested(expr.site, other))) return;
  const isMisread = (value: Value | TemplateError): boolean => typeof value === 'string' && meaningOf(value) === false;
  const hits = expressions.hits(expr, 'decides', undefined, (visit) => isMisread(valueAt(visit, expr)));
  expressions.report(hits, {
    location: expr.location,
    severity: 'warning',
    message: (hosts) => `\`${expr.source}\` is the text \`'false'\` on ${hosts}, and any text counts as true. Add \`| bool\`.`,
    fixes: () => expr.append('| bool'),
  });
}

type Equality = Pick<Comparison, 'expr' | 'subject' | 'negated'>;

function checkComparison(expressions: ExpressionIndex, { expr, subject, negated }: Equality, constant: Value): void {
  const meaning = meaningOf(constant);
  const isText = typeof constant === 'boolean';
  if (meaning === undefined || !accessPath(subject.node) || (isText && !mayBeText(expressions, subject)) || !isOnlyUse(subject)) return;
  const isMissed = (value: Value | TemplateError): boolean => typeof value !== typeof constant && meaningOf(value) === meaning;
  const hits = expressions.hits(expr, 'decides', undefined, (visit) => isMissed(valueAt(visit, subject)));
  const test = `${meaning === negated ? 'not ' : ''}${subject.source} | bool`;
  const [has, wanted] = isText ? [`the text \`'${meaning}'\``, 'a boolean'] : [`the boolean \`${meaning}\``, 'text'];
  expressions.report(hits, {
    location: expr.location,
    severity: 'warning',
    message: (hosts) => `\`${subject.source}\` is ${has} on ${hosts}, which never equals ${wanted}. Write \`${test}\`.`,
    fixes: () => expr.changeTo(test),
  });
}

export const textAsBoolean: Rule = {
  id: 'text-as-boolean',
  manual: {
    summary: 'The text `false` is taken for a boolean, or a boolean is compared with the text `true`.',
    why:
      '`{% if %}true{% else %}false{% endif %}` and a quoted `"false"` are text, and any text that is not empty counts as true: under ' +
      '`not`, in an `if` and in `ternary`. Up to ansible-core 2.18 `set_fact` turned such text into a boolean, which hid the mistake.',
    bad: `
      - name: Use the plain repository
        debug:
        when: not is_enterprise
      #- vars/main.yml
      is_enterprise: "{% if ansible_facts.os_family == 'RedHat' %}true{% else %}false{% endif %}"`,
    good: `
      - name: Use the plain repository
        debug:
        when: not is_enterprise
      #- vars/main.yml
      is_enterprise: "{{ ansible_facts.os_family == 'RedHat' }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const { sites } = context;
    for (const expr of sites.find(testedIn)) checkTruth(expressions, expr);
    for (const expr of sites.find(truthTestsIn))
      checkComparison(expressions, { expr, subject: expr.at(expr.node.input), negated: expr.node.negated }, expr.node.name === 'true');
    for (const each of sites.find(comparisonsIn))
      if (each.relation === '==' && !each.byVersion && each.other.node.kind === 'literal')
        checkComparison(expressions, each, each.other.node.value);
  },
};
