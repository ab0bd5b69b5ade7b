import { perObject } from '../../base/cache';
import { nearest } from '../../base/nearest';
import type { Location } from '../../base/source';
import { COMMON_KEYWORDS, TASK_KEYWORDS } from '../../model/keywords';
import { isPlaybook } from '../../model/playbook';
import { lowerItem } from '../../model/tasks';
import { itemsOf, textOf } from '../../model/values';
import type { YamlEntry, YamlMap, YamlNode } from '../../yaml/nodes';
import type { FileContext } from '../engine/file-context';
import { fixIn, type Report } from '../engine/findings';
import type { Rule } from '../engine/rule';

const BLOCK_PARTS = ['block', 'rescue', 'always'];
const PLAY_PARTS = ['pre_tasks', 'tasks', 'post_tasks', 'handlers'];
const BLOCK_KEYWORDS = new Set([...COMMON_KEYWORDS, ...BLOCK_PARTS, 'notify']);

const isEmpty = (node: YamlNode): boolean => node.kind === 'scalar' && node.value === null;
const nameOf = ({ key }: YamlEntry): string => textOf(key) ?? '';

function firstLine({ file, start, end }: Location): Location {
  return { file, start, end: Math.min(end, file.lineSpan(file.positionAt(start).line).end) };
}

function refusal(location: Location, message: string, fixes?: Report['fixes']): Report {
  return { location, severity: 'error', message: `Ansible refuses to load this: ${message}`, fixes };
}

function misspelling(map: YamlMap, entry: YamlEntry, keywords: Iterable<string>): Report | undefined {
  const name = nameOf(entry);
  const meant = nearest(
    name,
    [...keywords].filter((keyword) => !/^(su|sudo|static|always_run)(_user)?$/.test(keyword)),
    name.length > 3 ? 2 : 1,
  );
  if (meant === undefined || map.entry(meant)) return undefined;
  const { start, end } = entry.key;
  return refusal(entry.key, `\`${name}\` is no keyword. Did you mean \`${meant}\`?`, [
    fixIn(map, `Write \`${meant}\``, false, [{ start, end, text: meant }]),
  ]);
}

function checkTask(task: YamlMap): Report[] {
  const loops = task.entries.filter((entry) => (nameOf(entry) === 'loop' || nameOf(entry).startsWith('with_')) && !isEmpty(entry.value));
  const [firstLoop, secondLoop] = loops;
  if (firstLoop && secondLoop) return [refusal(secondLoop.key, `a task has one loop, and this has \`${nameOf(firstLoop)}\` too.`)];
  const actions = task.entries.filter(
    (entry) => /^(local_)?action$/.test(nameOf(entry)) || !(TASK_KEYWORDS.has(nameOf(entry)) || nameOf(entry).startsWith('with_')),
  );
  const [first, second] = actions;
  if (!first) return [refusal(firstLine(task), 'the task names no module.')];
  if (!second) return [];
  const isMisplaced = (entry: YamlEntry): boolean => entry !== first && (isEmpty(first.value) || first.value.kind === 'map');
  const misspelt = actions
    .toReversed()
    .flatMap((entry) =>
      entry.value.kind === 'map' && entry === first ? [] : (misspelling(task, entry, [...TASK_KEYWORDS, 'with_items']) ?? []),
    );
  const advice =
    isMisplaced(second) && second.value.kind !== 'map' ? 'If it is an option, indent it under the module.' : 'Give each its own task.';
  return [
    misspelt[0] ??
      refusal(second.key, `\`${nameOf(second)}\` is no keyword, so the task has two modules, with \`${nameOf(first)}\`. ${advice}`),
  ];
}

function checkList(node: YamlNode | undefined, what: string): Report[] {
  if (!node || isEmpty(node)) return [];
  if (node.kind !== 'seq') return [refusal(firstLine(node), `${what} must be a list of tasks, each starting with \`- \`.`)];
  return node.items.flatMap((item) => {
    if (item.kind !== 'map') return isEmpty(item) ? [] : [refusal(firstLine(item), 'a task must be a mapping, such as `- ping:`.')];
    if (lowerItem(item).kind === 'task') return checkTask(item);
    const strays = item.entries
      .filter((entry) => !BLOCK_KEYWORDS.has(nameOf(entry)) && !/^(su|sudo)(_user)?$/.test(nameOf(entry)))
      .map((entry) => {
        const advice = /^(loop|with_|until|retries)/.test(nameOf(entry))
          ? 'Move its tasks to a file, and repeat an `include_tasks`.'
          : 'Put it on a task.';
        const misspelt = TASK_KEYWORDS.has(nameOf(entry)) ? undefined : misspelling(item, entry, BLOCK_KEYWORDS);
        return misspelt ?? refusal(entry.key, `a block cannot have \`${nameOf(entry)}\`. ${advice}`);
      });
    return [...strays, ...BLOCK_PARTS.flatMap((part) => checkList(item.get(part), `\`${part}\``))];
  });
}

const checkTasks = perObject((root: YamlNode) =>
  isPlaybook(root)
    ? itemsOf(root).flatMap((play) => PLAY_PARTS.flatMap((part) => (play.kind === 'map' ? checkList(play.get(part), `\`${part}\``) : [])))
    : checkList(root, 'the file'),
);

function problemsOf({ role, file }: FileContext, root: YamlNode): Report[] {
  const isMain = (part: 'tasks' | 'handlers' | 'defaults' | 'vars'): boolean => role?.entryFiles(part).includes(file.path) ?? false;
  if (isMain('defaults') || isMain('vars') || /\/(group|host)_vars\//.test(file.path)) {
    return root.kind === 'map' || isEmpty(root) || (root.kind === 'seq' && root.items.length === 0)
      ? []
      : [refusal(firstLine(root), 'the file must be a mapping of variables.')];
  }
  // Another file in these folders may hold data.
  const holdsTasks = role && root.kind === 'seq' && [...role.files('tasks'), ...role.files('handlers')].includes(file.path);
  return isMain('tasks') || isMain('handlers') || holdsTasks || (!role && isPlaybook(root) && !/\/vars\//.test(file.path))
    ? checkTasks(root)
    : [];
}

export const invalidStructure: Rule = {
  id: 'invalid-structure',
  manual: {
    summary: 'Valid YAML that is no list of tasks, task, block or mapping of variables.',
    why: `
      Ansible refuses a task with no module or with two, which is what a misspelt keyword or an option with too little indentation looks like.
      A file that is included on one OS only is loaded only there, so \`--syntax-check\` does not see it.`,
    bad: `
      - name: Install curl
        package:
          name: curl
        state: present`,
    good: `
      - name: Install curl
        package:
          name: curl
          state: present`,
    scenario: { hosts: ['debian-12'] },
  },
  checkFile(context) {
    const { root, problems = [] } = context.document ?? {};
    if (root && problems.length === 0) problemsOf(context, root).forEach(context.report);
  },
};
