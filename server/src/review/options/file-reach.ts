import { cached, perObject } from '../../base/cache';
import { baseName, isInside, joinPath, relativePath } from '../../base/paths';
import { fitsParts, literalParts } from '../../model/name-pattern';
import { itemsIn } from '../../model/playbook';
import { FREE_FORM } from '../../model/task-action';
import { flattenTasks, type Task } from '../../model/tasks';
import { textOf } from '../../model/values';
import { argumentTexts, UNKNOWN_PART } from '../../plan/query/effects';
import { findDataFile } from '../../plan/query/scope';
import type { Step } from '../../plan/query/steps';
import { pathOf } from '../../project/file-lookup';
import type { Role } from '../../project/role';
import { findRole } from '../../project/role-lookup';
import { sourcesBelow } from '../../project/source-files';

// Which files a task could bring in, judged by the names that are written in it and in the files that it includes.

const FOLDERS = new Map([
  ['template', 'templates'],
  ['include_vars', 'vars'],
  ['copy', 'files'],
  ['script', 'files'],
  ['unarchive', 'files'],
]);

const folderOf = (task: Task): string | undefined => (task.inclusion ? 'tasks' : FOLDERS.get(task.module.replace(/.*\./, '')));

/** Whether it is a module such as `synchronize` or `k8s`, which may take a file of the project that no plan looks into. */
export function takesUnseenFile(task: Task): boolean {
  const isOnHost = /^(file|slurp|fetch|mount)$/.test(task.module.replace(/.*\./, ''));
  return folderOf(task) === undefined && !isOnHost && ['src', 'template'].some((name) => task.args.has(name));
}

/** The argument that names a file or a role. */
export function nameArgumentOf(task: Task): string | undefined {
  const names = folderOf(task) ? ['src', 'file', 'dir', FREE_FORM] : takesUnseenFile(task) ? ['src', 'template'] : [];
  return task.inclusion?.argument ?? names.find((name) => task.args.has(name));
}

/** Whether a task, whose file or role has a name with these literal parts, could lead to `path`. */
function leadsTo(step: Step, task: Task, parts: readonly string[], path: string, seen: Set<Task>): boolean {
  // The `src` of a module such as `ufw` is no file, so only a name that is partly written counts.
  if (seen.has(task) || (takesUnseenFile(task) && parts.join('') === '')) return false;
  seen.add(task);
  const { project } = step.scope.hostScope.context.setup;
  const { playbookFolder, roles } = step.frame;
  const leadsOn = (file: string): boolean => {
    const document = project.load(file);
    return flattenTasks(document ? itemsIn(document) : []).some((inner) => {
      const argument = nameArgumentOf(inner);
      return argument !== undefined && leadsTo(step, inner, literalParts(inner.args.get(argument)), path, seen);
    });
  };
  const owner = project.roleOf(task.node.file.path) ?? roles[0];
  if (task.inclusion?.of === 'role') {
    const roleNamed = (name: string, from: Role | undefined): Role | undefined =>
      findRole(project, name, { playbookFolder, from, collections: [] });
    const named = parts.length === 1 ? roleNamed(parts[0] ?? '', owner) : undefined;
    const called = named ? [named] : project.roles.filter((role) => fitsParts(parts, role.name));
    const all = new Set(called);
    for (const role of all) for (const { nameNode } of role.meta.dependencies) all.add(roleNamed(textOf(nameNode) ?? '', role) ?? role);
    return [...all].some((role) => isInside(role.path, path) || role.files('tasks').some(leadsOn));
  }
  const folder = joinPath(owner?.path ?? playbookFolder, owner ? (folderOf(task) ?? '') : '');
  const last = parts.findLastIndex((part) => part.includes('/'));
  const pattern = last < 0 ? parts : [baseName(parts[last]?.replace(/\/$/, '') ?? ''), ...parts.slice(last + 1)];
  const fits = (file: string): boolean =>
    isInside(folder, file) &&
    file
      .slice(folder.length)
      .split('/')
      .some((name) => fitsParts(pattern, name.split(' ')[0] ?? name));
  const taskFiles = task.inclusion ? (owner?.files('tasks') ?? project.files.filter((file) => /\.ya?ml$/.test(file))) : [];
  return fits(path) || taskFiles.some((file) => fits(file) && leadsOn(file));
}

const knownBelow = (): Map<string, readonly string[]> => new Map();

/** Where a module takes files unseen, or its name is partly open: those that fit below the folder that the name starts with. */
export const filesSpeltBy = perObject((step: Step): readonly string[] => {
  const { task, runs, deciding } = step;
  const argument = task.inclusion ? undefined : nameArgumentOf(task);
  if (argument === undefined) return [];
  const { project } = step.scope.hostScope.context.setup;
  return (runs.length > 0 ? runs : [deciding]).flatMap((run) =>
    argumentTexts(step, run, argument).flatMap((name) => {
      const [start = '', ...rest] = name.replaceAll('*', UNKNOWN_PART).split(UNKNOWN_PART);
      if (rest.length === 0 && !takesUnseenFile(task) && step.verdict !== 'skipped') return [];
      const spelt = rest.length === 0 ? start : start.replace(/[^/]*$/, '');
      const top = spelt === '' ? undefined : pathOf(findDataFile(run.scope, spelt, folderOf(task) ?? 'files'));
      if (top === undefined) return [];
      const below = cached(project.derive(knownBelow), top, () => (project.workspace.isFile(top) ? [top] : sourcesBelow(project, top)));
      const parts = [start.slice(spelt.length), ...rest, ''];
      return rest.length === 0 ? below : below.filter((path) => fitsParts(parts, relativePath(top, path)));
    }),
  );
});

const answersOf = perObject<Task, Map<string, boolean>>(() => new Map());

/** `parts` are the literal parts of the name that the step gives on its host. */
export function mayBringIn(step: Step, parts: readonly string[], path: string): boolean {
  const { task, scope, frame } = step;
  const key = [scope.hostScope.context.setup.project.workspace.revision, frame.playbookFolder, path, ...parts].join('\0');
  return filesSpeltBy(step).includes(path) || cached(answersOf(task), key, () => leadsTo(step, task, parts, path, new Set()));
}
