// "Only on" and "not on": one more condition on a task, a block or an entry of a package map.
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { encloses } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import type { PackageMap } from '../../model/package-map';
import { flattenTasks, type TaskItem } from '../../model/tasks';
import { textOf, textsOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import { consumerOf } from '../../plan/query/explain-package';
import { packagesOf } from '../../plan/query/matrix';
import type { HostPlan } from '../../plan/query/steps';
import { hasFacts } from '../../rules/fixes/host-condition';
import { addGuard, isWrittenIn } from '../../rules/fixes/task-edits';
import { addEntry, addItem, indentOf, replaceInScalar } from '../../yaml/edit';
import type { YamlEntry } from '../../yaml/nodes';
import { chosenHosts, conditionFor, hostChoices } from './host-choices';
import { asOperand, conditionItem, conditionsValue, listIndentOf, mapAt } from './map-text';
import type { Proposal, Refactoring } from './refactoring';
import { comesFrom } from './task-text';

const SHARED = 'is shared with others through a YAML anchor. Write it out first.';

function entryEdit({ node, form }: PackageMap, entry: YamlEntry, condition: string): FileEdit {
  const { key, value } = entry;
  const { file } = node;
  if (!isWrittenIn(node, entry) || /^\s*:\s*[&!]/.test(file.text.slice(key.end, value.start))) {
    throw new InputError(`The value of \`${textOf(key)}\` ${SHARED}`);
  }
  const edit = (edits: ReturnType<typeof addItem>): FileEdit => ({ path: file.path, edits });
  /** A comment on the key's line stays there. */
  const block = (text: string): FileEdit => {
    const { end } = file.lineSpan(file.positionAt(value.end).line);
    return edit([{ start: key.end, end, text: `:${file.text.slice(value.end, end)}${text.replaceAll('\n', file.eol + indentOf(key))}` }]);
  };
  const isEmpty = value.kind === 'scalar' ? value.value === null : (value.kind === 'seq' ? value.items : value.entries).length === 0;
  if (isEmpty && !node.flow)
    return block(form === 'conditions' ? conditionsValue([condition], listIndentOf(node)) : `\n  enabled: ${conditionItem(condition)}`);
  if (value.kind === 'seq') return edit(addItem(value, conditionItem(condition), 0));
  if (value.kind === 'scalar') throw new InputError(`The conditions of \`${textOf(key)}\` are no list.`);
  const enabled = value.entry('enabled');
  if (!enabled) return edit(addEntry(value, 'enabled', conditionItem(condition), 0));
  const old = /^\{\{((?:(?!\}\}).)*)\}\}$/s.exec(textOf(enabled.value) ?? '');
  if (!old?.[1] || enabled.value.kind !== 'scalar' || !isWrittenIn(value, enabled))
    throw new InputError(`\`enabled\` of \`${textOf(key)}\` is not one expression of its own.`);
  return edit(
    replaceInScalar(enabled.value, { start: 0, end: old[0].length }, `{{ ${asOperand(condition)} and ${asOperand(old[1].trim())} }}`),
  );
}

function limitEntry(analysis: Analysis, map: PackageMap, entry: YamlEntry, condition: string, isOut: (host: Host) => boolean): Proposal {
  const name = textOf(entry.key);
  const consumers = new Set(analysis.plans.map((plan) => consumerOf(plan, map)?.task.name));
  const count = (plan: HostPlan): number =>
    packagesOf(plan).filter((each) => each.name === name && consumers.has(each.step.task.name)).length;
  return {
    edits: [entryEdit(map, entry, condition)],
    changesMap: true,
    conditions: textsOf(entry.value).map((text) => text.replace(/^\{\{|\}\}$/g, '')),
    allowsPackage: (change, host) => isOut(host) && change.name === name && !change.after,
    // A task that is left with no packages may be skipped, or run for nothing.
    allowsTask: ({ before, after }, host) => isOut(host) && consumers.has(before?.task.name ?? '\0') && after?.verdict !== 'fails',
    objection: (before, after) =>
      isOut(after.host) && count(after) > 0 && count(after) >= count(before) ? `\`${name}\` would still be there` : undefined,
  };
}

function limitTask(item: TaskItem, condition: string, isOut: (host: Host) => boolean): Proposal {
  const edit = addGuard(item.node, condition);
  if (!edit) throw new InputError(`Its \`when\` ${SHARED}`);
  const results = flattenTasks([item]).flatMap(({ register }) => register ?? []);
  return {
    edits: [edit],
    conditions: textsOf(item.node.get('when')),
    allowsPackage: ({ before, after }, host) => isOut(host) && !after && comesFrom(before?.step, item.node),
    allowsTask({ before, after }, host) {
      if (!isOut(host) || !before || after) return false;
      // Its handlers go with it, and so do the tasks that run only on its result.
      const waitsForIt = before.task.when.some(({ node }) => results.some((name) => textOf(node)?.includes(name)));
      return comesFrom(before, item.node) || before.frame.inHandlers || waitsForIt;
    },
  };
}

function limiting(id: string, words: string, keepsChosen: boolean): Refactoring {
  return {
    id,
    kind: 'rewrite',
    offer(place) {
      const { owner, file, offset, keys } = place.cursor;
      const { map, entry } = mapAt(place) ?? {};
      // Not on every line of every task, or the editor's light bulb would never go out.
      const isAtHead =
        owner &&
        (file.positionAt(owner.node.start).line === file.positionAt(offset).line ||
          keys.at(-1) === 'when' ||
          place.cursor.scalar?.value === 'when');
      const item = isAtHead ? owner : undefined;
      const what = item ? `this ${item.kind}` : map && entry ? textOf(entry.key) : undefined;
      if (what === undefined) return undefined;
      return {
        title: `${words} chosen hosts…`,
        questions: () => [{ key: 'hosts', prompt: `${words} which hosts should ${what} apply?`, choices: hostChoices(), optional: false }],
        propose({ answers, analysis }) {
          const { hosts } = analysis.setup;
          const steps = analysis.plans[0]?.steps.filter(({ task }) => item && encloses(item.node, task.node)) ?? [];
          if (!steps.every(hasFacts)) throw new InputError('Its play gathers no facts, so a condition on them could fail on every host.');
          const chosen = chosenHosts(analysis, answers.hosts);
          const kept = hosts.filter((host) => chosen.includes(host) === keepsChosen);
          const condition = kept.length > 0 ? conditionFor(analysis, kept, hosts, file) : undefined;
          if (condition === undefined) throw new InputError('Every host was chosen, so there is nothing to tell apart.');
          const isOut = (host: Host): boolean => !kept.some((each) => each.id === host.id);
          if (item) return limitTask(item, condition, isOut);
          if (map && entry) return limitEntry(analysis, map, entry, condition, isOut);
          throw new InputError('There is no task or package here.');
        },
      };
    },
  };
}

export const onlyOn = limiting('only-on', 'Only on', true);
export const notOn = limiting('not-on', 'Not on', false);
