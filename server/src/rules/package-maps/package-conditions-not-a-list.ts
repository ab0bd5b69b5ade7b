import { Template } from '../../jinja/template';
import { isEmpty, rawValue, textOf } from '../../model/values';
import { Evaluation } from '../../plan/query/scope';
import type { YamlEntry } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { isShared, replaceWithList } from '../fixes/entry-edits';
import { mistakeIn } from './always-true-text';
import { asItem, bracedOf, isBoolean } from './conditions';
import { roleWithMap } from './examples';
import { packageMapsOfTarget, readsMap, type CheckedMap } from './maps';

/** What becomes of an entry's value under the test `all`. Undefined if it is a list, or may be. */
function effectOf(context: RuleContext, { value }: YamlEntry): 'fails' | 'always' | undefined {
  if (value.kind !== 'scalar') return value.kind === 'map' && value.entries.length > 0 ? 'always' : undefined;
  const raw = rawValue(value);
  if (!(raw instanceof Template)) return value.tag === 'vault' || raw === '' ? undefined : typeof raw === 'string' ? 'always' : 'fails';
  const braced = bracedOf(value);
  if (braced && isBoolean(braced.node)) return 'fails';
  const [plan] = context.plans;
  const result = plan && new Evaluation(plan.scope).expand(raw);
  if (typeof result === 'boolean') return 'fails';
  return typeof result === 'string' && result !== '' ? 'always' : undefined;
}

function fixesFor({ node }: CheckedMap, entry: YamlEntry): Fix[] {
  const { value } = entry;
  if (value.kind !== 'scalar' || isShared(entry)) return [];
  if (value.value === null || value.value === true)
    return [fixIn(node, 'Write `[]`, for every host', false, replaceWithList(node, entry, []))];
  const braced = bracedOf(value);
  const [mended] = mistakeIn(value)?.fixes ?? [];
  const [edit] = mended?.edits.flatMap((each) => ('edits' in each ? each.edits : [])) ?? [];
  const written = value.file.slice(value);
  const onOneLine = braced && written.includes('\n') ? asItem(braced.source) : written;
  const item = braced ? onOneLine : value.value === false ? 'false' : edit?.text;
  return item === undefined ? [] : [fixIn(node, 'Make it a list of one condition', false, replaceWithList(node, entry, [item]))];
}

export const packageConditionsNotAList: Rule = {
  id: 'package-conditions-not-a-list',
  manual: {
    summary: 'An entry of a package map that is no list of conditions.',
    why: `
      The test \`all\` needs a list. On a boolean or an empty value it fails, and no package of the map is installed. Text and mappings pass it
      whatever they say. Write \`[]\` for a package that every host gets.`,
    bad: roleWithMap(`
        apparmor: "{{ ansible_facts.os_family == 'Debian' }}"
        tar: []`),
    good: roleWithMap(`
        apparmor:
          - "{{ ansible_facts.os_family == 'Debian' }}"
        tar: []`),
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const map of packageMapsOfTarget(context).filter(({ isTestedByAll }) => isTestedByAll)) {
      let fails = false;
      for (const entry of map.node.entries) {
        const effect = effectOf(context, entry);
        if (!effect) continue;
        fails ||= effect === 'fails';
        const { key, value } = entry;
        const what = isEmpty(value) ? 'has no value' : value.kind === 'map' ? 'is a mapping' : 'is a single value';
        const consequence =
          effect === 'fails'
            ? `The test \`all\` fails on it, and with it all of \`${map.name}\``
            : 'It passes the test `all` on every host, whatever it says';
        const advice = isEmpty(value)
          ? 'Write `[]` for a package that every host gets'
          : 'Write each condition as an item, `- "{{ ... }}"`';
        context.report({
          location: isEmpty(value) || value.kind === 'map' || value.start < key.start ? key : value,
          severity: 'error',
          message: `\`${textOf(key) ?? ''}\` ${what}, and must be a list of conditions. ${consequence}. ${advice}.`,
          fixes: () => fixesFor(map, entry),
        });
      }
      if (fails)
        for (const visit of context.visits) if (visit.run.fault?.kind === 'template' && readsMap(visit, map)) context.claim(visit.run);
    }
  },
};
