import { perObject } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { truthy } from '../../jinja/python';
import { rawValue, textOf } from '../../model/values';
import { Evaluation, type Scope } from '../../plan/query/scope';
import type { YamlEntry, YamlNode } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { isShared, replaceWithList } from '../fixes/entry-edits';
import { allOf, asItem, bracedOf } from './conditions';
import { roleWithMap } from './examples';
import { conditionItems, packageMapsOfTarget, readsMap, type CheckedMap } from './maps';

const outcomeKey = perObject<YamlNode, object>(() => ({}));

/** The error is caught inside the evaluation, which would otherwise take an undefined name for an input. */
function outcomeOf(scope: Scope, item: YamlNode): ReturnType<typeof truthy> | TemplateError {
  return new Evaluation(scope).recall(outcomeKey(item), (templar) => {
    try {
      return truthy(templar.expand(rawValue(item)));
    } catch (error) {
      if (error instanceof TemplateError) return error;
      throw error;
    }
  });
}

interface Failure extends Visit {
  /** The entry's first condition that is false on this host. */
  readonly guard: YamlNode;
}

function join(map: CheckedMap, entry: YamlEntry, item: YamlNode, failures: readonly Failure[]): Fix[] {
  const items = conditionItems(map, entry);
  const guards = items.filter((each) => failures.some(({ guard }) => guard === each));
  const parts = [...guards, item].flatMap((each) => bracedOf(each) ?? []);
  const written = (each: YamlNode): string => each.file.slice(each);
  const staysOnLines = (each: YamlNode): boolean => each !== item && !guards.includes(each) && written(each).includes('\n');
  if (parts.length <= guards.length || isShared(entry) || items.some(staysOnLines)) return [];
  const joined = items.flatMap((each) =>
    each === item ? [asItem(allOf(parts), parts[0]?.site.scalar)] : guards.includes(each) ? [] : [written(each)],
  );
  return [fixIn(item, 'Join the conditions with `and`', false, replaceWithList(map.node, entry, joined))];
}

function checkEntry(context: RuleContext, visit: Visit, map: CheckedMap, entry: YamlEntry): void {
  const { semantics } = context.setup;
  const items = conditionItems(map, entry);
  const outcomes = items.length < 2 ? [] : items.map((item) => outcomeOf(visit.step.scope, item));
  for (const [index, error] of outcomes.entries()) {
    const item = items[index];
    // From 2.19 on, nothing after a false condition is evaluated.
    if (!item || !(error instanceof TemplateError) || (semantics.dialect.native && outcomes.slice(0, index).includes(false))) continue;
    // A variable that nothing defines is the user's to give, unless the entry itself expects that it may be missing.
    const input = error.undefined && error.undefined.container === undefined ? error.undefined.name : undefined;
    const guard = items.find((each, at) => outcomes[at] === false && (input === undefined || textOf(each)?.match(/\w+/g)?.includes(input)));
    if (!guard) continue;
    const why = semantics.dialect.native
      ? 'It comes before the condition that rules the host out'
      : `ansible-core ${semantics.version} evaluates every condition of an entry, even after a false one`;
    context.claim(visit.run);
    context.claimPlace(item);
    const failure: Failure = { ...visit, guard };
    context.reportOn(failure, {
      location: item,
      severity: 'error',
      message: (hosts) =>
        `This condition of \`${textOf(entry.key) ?? ''}\` fails on ${hosts}, and with it all of \`${map.name}\`: ` +
        `${error.message.replace(/\.$/, '')}. ${why}. Join the two with \`and\`.`,
      related: [
        { location: guard, message: 'This is false there, but does not guard it.' },
        { location: visit.step.task.node, message: 'The task that fails.' },
      ],
      fixes: (failures) => join(map, entry, item, failures),
    });
  }
}

export const packageConditionUnguarded: Rule = {
  id: 'package-condition-unguarded',
  manual: {
    summary: 'A condition of a package map that fails on a host which another condition was meant to rule out.',
    why: `
      Up to ansible-core 2.18, reading a variable evaluates all the templates in it. So, unlike in \`when\`, an earlier condition does not guard
      a later one, and one failure takes the whole map with it. Later versions stop at the first false condition. \`and\` works in all.`,
    bad: roleWithMap(`
        python3-cryptography:
          - "{{ ansible_facts.os_family == 'Suse' }}"
          - "{{ ansible_facts.distribution_version is version('15.4', '>=') }}"`),
    good: roleWithMap(`
        python3-cryptography:
          - "{{ ansible_facts.os_family == 'Suse' and ansible_facts.distribution_version is version('15.4', '>=') }}"`),
    scenario: { hosts: ['opensuse-leap-15.6', 'kylin-10'], ansible: '2.16' },
  },
  check(context) {
    const maps = packageMapsOfTarget(context).filter(({ form }) => form === 'conditions');
    for (const visit of maps.length > 0 ? context.visits : []) {
      const { run } = visit;
      if (run.skippedBy || (run.fault?.kind !== 'template' && !run.input)) continue;
      for (const map of maps) if (readsMap(visit, map)) for (const entry of map.node.entries) checkEntry(context, visit, map, entry);
    }
  },
};
