// Install tasks that follow each other, each under its own `when`, become one `package` task over a map.
import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { packageModule } from '../../catalog/modules';
import { parseCondition } from '../../jinja/parser';
import { isTemplated } from '../../jinja/template';
import { freeNames } from '../../jinja/walk';
import { taskTitle, tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { itemsOf, textOf, textsOf } from '../../model/values';
import { entryText, together } from '../../rules/fixes/task-edits';
import { blockSpan, formatScalar, indentOf } from '../../yaml/edit';
import type { YamlSeq } from '../../yaml/nodes';
import { commentsIn, itemSpan } from '../../yaml/query';
import { addRoleVariables, asOperand, freeMapName, mapValue, selectionOf, type NewEntry } from './map-text';
import type { Place, Proposal, Refactoring } from './refactoring';
import { comesFrom, taskListsAt } from './task-text';

const NAME_KEYS = ['name', 'pkg', 'package'];
/** These do not change what is installed, so they can be set for just the hosts that had them. */
const CACHE_OPTIONS = new Set(['update_cache', 'cache_valid_time']);
const PLAIN_FACT = /^(ansible_(os_family|distribution\w*|architecture|pkg_mgr|system)|ansible_facts|group_names)$/;
const TITLE = 'Install packages';

const shortName = (task: Task): string => task.module.replace(/^.*\./, '');

function argumentText(task: Task, name: string): string | undefined {
  const argument = task.arguments.get(name);
  return (
    argument && (argument.node ? textOf(argument.node) : argument.location.file.slice(argument.location).replace(/^(["'])(.*)\1$/s, '$2'))
  );
}

const stateOf = (task: Task): string =>
  (argumentText(task, 'state') ?? 'present').replace(/^installed$/, 'present').replace(/^removed$/, 'absent');

/** Undefined unless they are all written out. */
function namesOf(task: Task): string[] | undefined {
  const key = NAME_KEYS.find((each) => task.arguments.has(each)) ?? '';
  const { node } = task.arguments.get(key) ?? {};
  const isLooped =
    task.loop !== undefined &&
    /^(items|list|loop)$/.test(task.loop.lookup ?? 'loop') &&
    argumentText(task, key)?.replace(/\s/g, '') === `{{${task.loop.variable}}}`;
  const list = isLooped ? task.loop?.node : node;
  const names =
    list?.kind === 'seq' ? itemsOf(list).map(textOf) : isLooped ? [undefined] : (argumentText(task, key)?.split(/\s*,\s*/) ?? [undefined]);
  const plain = names.flatMap((name) => (name === undefined || isTemplated(name) ? [] : [name]));
  return plain.length === names.length && (isLooped || !task.loop) ? plain : undefined;
}

function isInstall(item: TaskItem | undefined): item is Task {
  return (
    item?.kind === 'task' &&
    /^(package|apt|yum|dnf5?|zypper|pacman|apk)$/.test(shortName(item)) &&
    packageModule(shortName(item)) !== undefined &&
    item.computedArgs.length === 0 &&
    namesOf(item) !== undefined
  );
}

/** Only tests of facts can stand apart: before 2.19 every condition of a map is evaluated, whatever the earlier ones say. */
function conditionsOf(task: Task): string[] {
  const all = textsOf(task.node.get('when')).map((text) => text.trim().replace(/\s*\n\s*/g, ' '));
  const isSafe = (text: string): boolean => freeNames(parseCondition(text)).every(({ name }) => PLAIN_FACT.test(name));
  return all.slice(1).every(isSafe) && !all.some((text) => /\bdefined\b/.test(text)) ? all : [all.map(asOperand).join(' and ')];
}

function eitherOf(tasks: readonly Task[]): string[] {
  const alternatives = tasks.map(conditionsOf);
  if (alternatives.some((each) => each.length === 0)) return [];
  const texts = [...new Set(alternatives.map((each) => each.map(asOperand).join(' and ')))];
  return texts.length === 1
    ? (alternatives[0] ?? [])
    : [texts.map((text) => (/\s(and|if)\s/.test(text) ? `(${text})` : text)).join(' or ')];
}

/** The lines of the keywords that all the tasks share. Any other cannot be kept. */
function sharedKeywords(tasks: readonly Task[]): string[] {
  const isOwn = (task: Task, key: string): boolean =>
    ['name', 'when', 'args', 'loop', 'loop_control', task.module].includes(key) || key.startsWith('with_');
  const entries = tasks.flatMap((task) => task.node.entries.filter(({ key }) => !isOwn(task, String(key.value))));
  return [...groupBy(entries, ({ key }) => key.value)].map(([key, all]) => {
    const [text = '', ...others] = new Set(all.map(entryText));
    if (all.length < tasks.length || others.length > 0)
      throw new InputError(`The tasks differ in \`${String(key)}\`, which one task cannot keep.`);
    return text;
  });
}

function optionLines(tasks: readonly Task[]): string[] {
  const names = new Set(
    tasks.flatMap((task) => [...task.arguments.keys()]).filter((name) => name !== 'state' && !NAME_KEYS.includes(name)),
  );
  return [...names].map((name) => {
    const having = tasks.filter((task) => task.arguments.has(name));
    const [value, ...others] = new Set(having.map((task) => argumentText(task, name)));
    const isLiteral = /^(\d+|yes|no|true|false)$/i.test(value ?? '');
    if (value !== undefined && others.length === 0 && having.length === tasks.length)
      return `  ${name}: ${isLiteral ? value : formatScalar(value)}`;
    if (!CACHE_OPTIONS.has(name) || others.length > 0 || !isLiteral)
      throw new InputError(`The tasks differ in the option \`${name}\`, which one task cannot keep.`);
    const literal = (value ?? '').toLowerCase().replace('yes', 'true').replace('no', 'false');
    const condition = eitherOf(having).map(asOperand).join(' and ');
    return `  ${name}: ${condition ? formatScalar(`{{ ${literal} if ${condition} else omit }}`, 'double') : literal}`;
  });
}

function propose({ project, role, cursor: { file } }: Place, list: YamlSeq, tasks: readonly [Task, ...Task[]]): Proposal {
  const first = itemSpan(list, list.items.indexOf(tasks[0].node));
  const span = { start: first.start, end: file.lineSpan(file.positionAt(tasks.at(-1)?.node.end ?? 0).line).end };
  const comments = commentsIn(
    file,
    span,
    tasks.map(({ node }) => node),
  );
  const commentsOf = (task: Task): string[] => {
    const from = blockSpan(file, tasks[tasks.indexOf(task) - 1]?.node ?? { start: 0, end: 0 }).end;
    return comments
      .filter(({ start }) => (task === tasks[0] || start >= from) && start < blockSpan(file, task.node).end)
      .map(({ text }) => text);
  };
  const uses = tasks.flatMap((task) =>
    (namesOf(task) ?? []).map((name, index) => ({ name, task, comments: index === 0 ? commentsOf(task) : [] })),
  );
  const entries = [...groupBy(uses, ({ name }) => name)].map(([name, all]): NewEntry => ({
    name,
    conditions: eitherOf(all.map(({ task }) => task)),
    comments: all.flatMap((each) => each.comments),
  }));
  const mapName = freeMapName(project, [role?.name ?? 'play']);
  const [state, shared] = [stateOf(tasks[0]), sharedKeywords(tasks)];
  const title = state === 'absent' ? 'Remove packages' : TITLE;
  if (shared.some((text) => text.startsWith('vars:')))
    throw new InputError('The tasks have `vars` of their own, which the map would not see.');
  const lines = [
    `name: ${title}`,
    `${tasks.some(({ module }) => module.includes('.')) ? 'ansible.builtin.' : ''}package:`,
    `  name: ${formatScalar(`{{ ${selectionOf(mapName)} }}`, 'double')}`,
    `  state: ${formatScalar(state)}`,
    ...optionLines(tasks),
    // A host that had none of the tasks may have no package manager either.
    ...(entries.some(({ conditions }) => conditions.length === 0) ? [] : [`when: ${mapName}.values() | select('all') | list | length > 0`]),
    ...shared,
    ...(role ? [] : [`vars:\n  ${mapName}:${mapValue(entries).replaceAll('\n', '\n  ')}`]),
  ];
  const text = `- ${lines.join('\n').replaceAll('\n', `${file.eol}${indentOf({ file, ...first })}  `)}`;
  const inFile: FileEdit = { path: file.path, edits: [{ ...span, text }] };
  const old = { file, ...span };
  const isNew = (step: { task: Task } | undefined): boolean => step?.task.name === title && step.task.node.file.path === file.path;
  return {
    edits: together(inFile, ...(role ? [addRoleVariables(role, [[mapName, mapValue(entries)]])] : [])) ?? [],
    conditions: tasks.flatMap(conditionsOf),
    changesMap: true,
    // Where the module cannot work, it is all one which package is the first to fail.
    allowsPackage: ({ before, after }) => [before, after].every((each) => each?.step.deciding.fault?.kind === 'module'),
    allowsTask: ({ before, after }) =>
      (!before || comesFrom(before, old)) &&
      (!after || isNew(after)) &&
      (after?.verdict !== 'fails' || after.deciding.fault?.kind === 'module'),
    objection(before, after) {
      // A variable that nothing defines stops one task before the edit, and the whole map after it.
      const needed = after.steps.filter(isNew).find(({ deciding }) => deciding.input)?.deciding.input;
      const free = before.steps.find((step) => comesFrom(step, old) && step.verdict === 'runs')?.deciding.packages?.[0];
      if (needed && free) return `whether \`${free.name}\` is installed would depend on ${needed.text}`;
      const managers = (steps: typeof before.steps): string =>
        [...new Set(steps.flatMap(({ runs }) => runs.flatMap(({ packages = [] }) => packages.map(({ manager }) => manager))))].join(', ');
      const [was, is] = [managers(before.steps.filter((step) => comesFrom(step, old))), managers(after.steps.filter(isNew))];
      return was === is || !was || !is ? undefined : `${is} would install them, and not ${was}`;
    },
    note: tasks.some(({ register }) => register) ? `The result of "${taskTitle(tasks[0])}" is now that of the one task.` : undefined,
  };
}

export const installTasksToMap: Refactoring = {
  id: 'install-tasks-to-map',
  kind: 'rewrite',
  offer(place) {
    const { owner, file } = place.cursor;
    const list = isInstall(owner) ? taskListsAt(place.cursor).find(({ items }) => items.includes(owner.node)) : undefined;
    if (!list || !isInstall(owner) || file.path.includes('/handlers/')) return undefined;
    const items = tasksOf(list);
    const { span } = place;
    const isSelected = ({ node }: Task): boolean => span.end <= owner.node.end || (node.start < span.end && span.start < node.end);
    const joins = (item: TaskItem | undefined): item is Task => isInstall(item) && stateOf(item) === stateOf(owner) && isSelected(item);
    let [from, to] = [items.indexOf(owner), items.indexOf(owner)];
    while (joins(items[from - 1])) from--;
    while (joins(items[to + 1])) to++;
    const [first, ...rest] = items.slice(from, to + 1).filter(isInstall);
    if (!first || rest.length === 0 || [first, ...rest].every(({ when }) => when.length === 0)) return undefined;
    return {
      title: `Turn these ${rest.length + 1} install tasks into a package map`,
      propose: () => propose(place, list, [first, ...rest]),
    };
  },
};
