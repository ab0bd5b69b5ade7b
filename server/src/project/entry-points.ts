import { perObject } from '../base/cache';
import { joinPath, relativePath } from '../base/paths';
import { fitsParts, literalParts } from '../model/name-pattern';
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

function findIncluded(role: Role, { root, file: { path } }: YamlDocument): string[] {
  const names = flattenTasks(tasksOf(root))
    .flatMap(includedNames)
    .map((parts) => ({ parts, tail: parts.with(0, parts[0]?.replace(/^(\.\.?\/|tasks\/)+/, '') ?? '') }));
  const isIncluded = (file: string, ends: readonly string[]): boolean =>
    names.some(
      ({ parts, tail }) => ends.some((end) => fitsParts(tail, end)) || fitsParts(parts, file) || parts.at(-1)?.endsWith(`/${ends.at(-1)}`),
    );
  return namedTaskFiles(role).flatMap(({ file, ends }) => (file !== path && isIncluded(file, ends) ? file : []));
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

/** The values of `tasks_from` that make sense: task files that nothing else in the role includes. Undefined stands for `main`. */
export function entryPointsOf(role: Role): (string | undefined)[] {
  const included = new Set([...role.files('tasks'), ...role.files('handlers')].flatMap((file) => filesIncludedBy(role, file)));
  const main = role.entryFiles('tasks');
  const others = role.files('tasks').filter((file) => !included.has(file) && !main.includes(file));
  const names = others.map((file) => entryPointName(relativePath(joinPath(role.path, 'tasks'), file)));
  return main.length > 0 || names.length === 0 ? [undefined, ...names] : names;
}

/** `main`, and the other entry points that the project really calls. Of the rest, nobody knows on which hosts they are meant to run. */
export function calledEntryPointsOf(role: Role): (string | undefined)[] {
  const called = entryPointsOf(role).filter((name) => name === undefined || findCallSite(role, (site) => site.tasksFrom === name));
  return called.length > 0 ? called : [undefined];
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
