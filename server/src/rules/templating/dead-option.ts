import { groupBy } from '../../base/cache';
import type { Location } from '../../base/source';
import { operandsOf } from '../../jinja/walk';
import { optionsOf } from '../../model/role-meta';
import { meantBy } from '../../model/spelling';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { mapOf } from '../../model/values';
import type { Rule } from '../engine/rule';
import { comparisonsIn, constantsOf, type Comparison } from '../expressions/comparisons';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression } from '../expressions/flow';
import { literalsOf, placeOf, replaceLiteral, type Literal } from '../expressions/literals';
import { unwrap } from '../expressions/operands';
import { wholeOf } from '../expressions/subexpressions';
import { guess } from '../fixes/fix';
import { codeList } from '../wording';

/** The values that a role accepts for an option. */
interface Choices {
  readonly name: string;
  readonly values: readonly Literal[];
  readonly location: Location;
}

const MAX_LISTED = 6;

function optionOf({ subject }: Comparison): string | undefined {
  const { base, conversions } = unwrap(subject.node);
  const name = base.kind === 'name' && conversions.length === 0 ? base.name : undefined;
  return name === 'item' || name?.startsWith('ansible_') ? undefined : name;
}

function declaredChoices({ context: { role, project } }: ExpressionIndex): Choices[] {
  const file = role?.entryFiles('meta', 'argument_specs')[0] ?? role?.entryFiles('meta')[0];
  const specs = mapOf(mapOf(file === undefined ? undefined : project.load(file)?.root)?.get('argument_specs'))?.entries ?? [];
  return specs
    .flatMap(({ value }) => optionsOf(value))
    .filter(({ type }) => type !== 'list')
    .map(({ name, choices, key }) => ({ name, values: literalsOf(choices), location: key }));
}

const isOfGuard = ({ isCondition, owner }: ExpressionSite): boolean =>
  isCondition && owner?.kind === 'task' && /^(assert|fail)$/.test(builtinName(owner.module));
const guardsIn = (site: ExpressionSite): ExpressionSite[] => (isOfGuard(site) ? [site] : []);

/** `assert: that: x in [...]`, or `fail` when `x not in [...]`, under no condition but that `x` is set. */
function assertedChoices(expressions: ExpressionIndex): Choices[] {
  return expressions.sites.find(guardsIn).flatMap((site) => {
    const task = site.owner?.kind === 'task' ? site.owner : undefined;
    const isAssert = task?.that.some(({ node }) => node === site.scalar) ?? false;
    const whole = task && (isAssert || (builtinName(task.module) === 'fail' && site.keyword === 'when')) ? wholeOf(site) : undefined;
    if (!task || !whole) return [];
    const parts = isAssert ? operandsOf(whole.node, 'and') : [whole.node];
    return comparisonsIn(site)
      .filter(({ expr, relation, negated }) => relation === 'in' && negated !== isAssert && parts.includes(expr.node))
      .flatMap((comparison) => {
        const name = optionOf(comparison);
        const values = constantsOf(expressions.flow, comparison);
        const isAlways = task.when.every(({ node }) => node === site.scalar || node.file.slice(node) === `${name ?? ''} is defined`);
        const isComplete = values.length === expressions.flow.members(comparison.other).length && comparison.other.node.kind !== 'binary';
        const isMet = (): boolean =>
          expressions.context.plans.every(({ steps }) => steps.some((step) => step.task === task && step.frame.conditions.length === 0));
        return name !== undefined && isAlways && isComplete && isMet() ? [{ name, values, location: comparison.expr.location }] : [];
      });
  });
}

export const deadOption: Rule = {
  id: 'dead-option',
  manual: {
    summary: 'An option is compared with a value that the role does not accept.',
    why:
      "The accepted values come from `choices` in `argument_specs`, or from the role's own `assert`. A branch for any other value can never run. " +
      'It is a hint, unless the value looks like a typo for an accepted one.',
    bad: `
      - name: Check the backend
        assert:
          that: mesh_backend in ['bridge', 'overlay']
      - name: Prepare the hybrid backend
        debug:
          msg: Hybrid
        when: mesh_backend == 'hybrid'
      #- defaults/main.yml
      mesh_backend: bridge`,
    good: `
      - name: Check the backend
        assert:
          that: mesh_backend in ['bridge', 'overlay']
      #- defaults/main.yml
      mesh_backend: bridge`,
  },
  check(context) {
    const expressions = expressionsOf(context);
    const byName = groupBy([...declaredChoices(expressions), ...assertedChoices(expressions)], ({ name }) => name);
    for (const comparison of byName.size === 0 ? [] : context.sites.find(comparisonsIn)) {
      const name = optionOf(comparison) ?? '';
      const all = byName.get(name)?.filter(({ values }) => values.length > 0) ?? [];
      const [first] = all;
      const isSetByTasks = expressions.flow.assignments.get(name)?.some(({ task }) => task) ?? false;
      if (!first || isSetByTasks || (comparison.relation !== '==' && comparison.relation !== 'in')) continue;
      const accepted = [...new Set(all.flatMap(({ values }) => values.map(({ text }) => text)))];
      const defaults = literalsOf(expressions.flow.definitionsOf(name).flatMap(({ node }) => node ?? [])).map(({ text }) => text);
      for (const literal of constantsOf(expressions.flow, comparison)) {
        const { text, value, written } = literal;
        const isHere = isSubexpression(written) && written.site === comparison.expr.site;
        if (!isHere || typeof value !== 'string' || text === '' || accepted.includes(text) || defaults.includes(text)) continue;
        const right = constantsOf(expressions.flow, comparison).length === 1 ? meantBy(text, accepted) : undefined;
        const listed = accepted.length > MAX_LISTED ? '' : `: the role accepts only ${codeList(accepted)}`;
        context.report({
          location: placeOf(written),
          severity: right === undefined ? 'hint' : 'warning',
          message: `\`${name}\` is never \`${text}\`${listed}. ${right === undefined ? 'Remove this branch, or accept the value again.' : `Did you mean \`${right}\`?`}`,
          related: [{ location: first.location, message: 'The accepted values' }],
          fixes: () => (right === undefined ? [] : guess(`Change to \`${right}\``, replaceLiteral(literal, right))),
        });
      }
    }
  },
};
