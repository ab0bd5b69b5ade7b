import { perObject } from '../base/cache';
import type { SourceFile } from '../base/source';
import { fitsParts, literalParts } from '../model/name-pattern';
import { itemsIn } from '../model/playbook';
import { builtinName } from '../model/task-action';
import { flattenTasks, type Task } from '../model/tasks';
import type { Project } from './project';

export const MAKES_GROUPS = /\b(add_host|group_by)\b/;
/** The arguments in which `add_host` and `group_by` name groups. */
const GROUP_ARGUMENTS = ['groups', 'group', 'groupname', 'key', 'parents'];

const mayMakeGroups = perObject(({ text }: SourceFile) => MAKES_GROUPS.test(text));

/** Each as the literal parts of its name, between which anything may stand. */
function groupsMadeBy(task: Task): (readonly string[])[] {
  if (!MAKES_GROUPS.test(builtinName(task.module))) return [];
  const names = GROUP_ARGUMENTS.flatMap((key) => task.args.get(key) ?? []);
  return names.flatMap((name) => (typeof name === 'string' ? name.split(',').map((each) => [each.trim()]) : [literalParts(name)]));
}

function madeGroups(project: Project): (readonly string[])[] {
  return project.files.flatMap((path) => {
    const file = /\.ya?ml$/.test(path) ? project.read(path) : undefined;
    const document = file && mayMakeGroups(file) ? project.load(path) : undefined;
    return document ? flattenTasks(itemsIn(document)).flatMap(groupsMadeBy) : [];
  });
}

export function makesGroups(project: Project): boolean {
  return project.derive(madeGroups).length > 0;
}

/** Whether some task of the project may put hosts in a group, so that the inventory is not the last word on it. */
export function mayGrowAtRunTime(project: Project, group: string): boolean {
  return project.derive(madeGroups).some((parts) => fitsParts(parts, group));
}
