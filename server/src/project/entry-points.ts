import { baseName, joinPath, relativePath } from '../base/paths';
import { fitsParts, literalParts } from '../model/name-pattern';
import { flattenTasks, tasksOf, type Task } from '../model/tasks';
import { rawValue } from '../model/values';
import { scalarsOf } from '../yaml/query';
import { entryPointName, findCallSite } from './call-sites';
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

/** The role's task files that a file of it includes or imports, or may. */
export function filesIncludedBy(role: Role, path: string): string[] {
  const names = flattenTasks(tasksOf(role.project.load(path)?.root)).flatMap(includedNames);
  const fits = (file: string, parts: readonly string[]): boolean => {
    const [first = '', ...rest] = parts;
    const tail = [first.replace(/^(\.\.?\/|tasks\/)+/, ''), ...rest];
    const folders = relativePath(role.path, file).split('/');
    return (
      folders.some((_, index) => fitsParts(tail, folders.slice(index).join('/'))) ||
      fitsParts(parts, file) ||
      parts.at(-1)?.endsWith(`/${baseName(file)}`) === true
    );
  };
  return role.files('tasks').filter((file) => file !== path && names.some((parts) => fits(file, parts)));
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
