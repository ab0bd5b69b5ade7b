import { perObject } from '../base/cache';
import { joinPath, relativePath } from '../base/paths';
import { parseTemplate } from '../jinja/parser';
import { Template } from '../jinja/template';
import { freeNames } from '../jinja/walk';
import { fitsParts, literalParts, wordsBetween } from '../model/name-pattern';
import { flattenTasks, tasksOf, type Task } from '../model/tasks';
import { rawValue } from '../model/values';
import type { YamlDocument } from '../yaml/nodes';
import { scalarsOf } from '../yaml/query';
import { entryPointName } from './call-finder';
import { findCallSite } from './call-sites';
import type { Role } from './role';

/** The names that an include could come out as. One that is all template takes them from its loop or its `vars`. */
function includedNames(task: Task): string[][] {
  if (task.inclusion?.of !== 'tasks') return [];
  const parts = literalParts(task.arguments.get(task.inclusion.argument)?.value);
  if (parts.join('') !== '') return [parts];
  const listed = [task.loop?.node, task.node.get('vars')].flatMap((node) => (node ? [...scalarsOf(node)] : []));
  const names = listed.map((scalar) => literalParts(rawValue(scalar))).filter((each) => /\.ya?ml$/.test(each.join('')));
  return names.length > 0 ? names : [parts];
}

/** Each task file, with the ends of its path: `tasks/a/b.yml`, `a/b.yml` and `b.yml`. */
const namedTaskFiles = perObject((role: Role) =>
  role.files('tasks').map((file) => {
    const folders = relativePath(role.path, file).split('/');
    return { file, ends: folders.map((_, index) => folders.slice(index).join('/')) };
  }),
);

const withoutWayThere = (parts: readonly string[]): string[] => parts.with(0, parts[0]?.replace(/^(\.\.?\/|tasks\/)+/, '') ?? '');

function filesNamedBy(role: Role, tasks: readonly Task[]): string[] {
  const names = tasks.flatMap(includedNames).map((parts) => ({ parts, tail: withoutWayThere(parts) }));
  const isIncluded = (file: string, ends: readonly string[]): boolean =>
    names.some(
      ({ parts, tail }) => ends.some((end) => fitsParts(tail, end)) || fitsParts(parts, file) || parts.at(-1)?.endsWith(`/${ends.at(-1)}`),
    );
  return namedTaskFiles(role).flatMap(({ file, ends }) => (isIncluded(file, ends) ? file : []));
}

function findIncluded(role: Role, { root, file }: YamlDocument): string[] {
  return filesNamedBy(role, flattenTasks(tasksOf(root))).filter((path) => path !== file.path);
}

const includedIn = perObject((role: Role) => perObject((document: YamlDocument) => findIncluded(role, document)));

/** The role's task files that a file of it includes or imports, or may. */
export function filesIncludedBy(role: Role, path: string): readonly string[] {
  const document = role.project.load(path);
  return document ? includedIn(role)(document) : [];
}

/** The task files that an entry point may run, itself first. */
export function filesReachedFrom(role: Role, tasksFrom: string | undefined): string[] {
  const reached = new Set(role.entryFiles('tasks', tasksFrom));
  for (const file of reached) for (const included of filesIncludedBy(role, file)) reached.add(included);
  return [...reached];
}

const tasksFromFor = (role: Role, file: string): string | undefined => entryPointName(relativePath(joinPath(role.path, 'tasks'), file));

/** The values of `tasks_from` that make sense: task files that nothing else in the role includes. Undefined stands for `main`. */
export function entryPointsOf(role: Role): (string | undefined)[] {
  const included = new Set([...role.files('tasks'), ...role.files('handlers')].flatMap((file) => filesIncludedBy(role, file)));
  const main = role.entryFiles('tasks');
  const others = role.files('tasks').filter((file) => !included.has(file) && !main.includes(file));
  const names = others.map((file) => tasksFromFor(role, file));
  return main.length > 0 || names.length === 0 ? [undefined, ...names] : names;
}

/**
 * `main`, and the other entry points that the project really calls. Of the rest, nobody knows on which hosts they are meant to run.
 * But a role with neither has nothing else to be planned from.
 */
export function calledEntryPointsOf(role: Role): (string | undefined)[] {
  const all = entryPointsOf(role);
  const called = all.filter((name) => name === undefined || findCallSite(role, (site) => site.tasksFrom === name));
  return called.length > 0 ? called : all;
}

/** Equal for includes whose names have the same text around the same variables. */
function shapeOf(task: Task): string {
  const written = task.arguments.get(task.inclusion?.argument ?? '')?.value;
  const variables = written instanceof Template ? [...freeNames(parseTemplate(written.source))].map(({ name }) => name) : [];
  return JSON.stringify([includedNames(task), variables]);
}

const namedOtherwise = perObject((role: Role) =>
  perObject((task: Task) => {
    const shape = shapeOf(task);
    const others = role.tasks.filter((other) => other.inclusion?.of === 'tasks' && shapeOf(other) !== shape);
    return new Set(filesNamedBy(role, others));
  }),
);

export interface FittingFile {
  readonly path: string;
  /** What must stand between the parts of the name. */
  readonly values: readonly string[];
  /** Another include or a `tasks_from` brings it in too, so it may fit by chance. */
  readonly isShared: boolean;
}

/** The task files that an include could take, with a name of these literal `parts`. */
export function filesFitting(role: Role, task: Task, parts: readonly string[]): FittingFile[] {
  const [tail, own] = [withoutWayThere(parts), [task.node.file.path, ...role.entryFiles('tasks')]];
  return namedTaskFiles(role).flatMap(({ file: path, ends }) => {
    const values = own.includes(path) ? undefined : ends.map((each) => wordsBetween(tail, each)).find(Boolean);
    const isCalled = (): boolean => findCallSite(role, ({ tasksFrom }) => tasksFrom === tasksFromFor(role, path)) !== undefined;
    return values ? { path, values, isShared: namedOtherwise(role)(task).has(path) || isCalled() } : [];
  });
}

/** The entry point to show for a file of the role. */
export function entryPointFor(role: Role, path: string): string | undefined {
  const isTaskFile = role.files('tasks').includes(path);
  if (role.entryFiles('tasks').length > 0 && (!isTaskFile || filesReachedFrom(role, undefined).includes(path))) return undefined;
  const names = entryPointsOf(role);
  return isTaskFile
    ? names.find((name) => filesReachedFrom(role, name).includes(path))
    : (findCallSite(role, () => true)?.tasksFrom ?? names[0]);
}
