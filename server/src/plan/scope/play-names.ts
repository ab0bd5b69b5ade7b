import { PartialList, type Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Play } from '../../model/playbook';
import { flattenTasks, tasksOf } from '../../model/tasks';
import { hasTemplates, rawValue } from '../../model/values';
import { tableOf, type Definition, type VarTable } from '../../model/variables';
import type { Role } from '../../project/role';
import { installedCollection } from '../../project/role-lookup';
import type { RoleRun } from './role-run';

const LATER_ROLES: Cause = { kind: 'include', text: 'which roles the play has included by then' };

/** Few plays read these, so each is worked out when it is first asked for. */
function lazily(name: string, compute: () => Value): Definition {
  let value: Value | undefined;
  return {
    name,
    get value() {
      return (value ??= compute());
    },
  };
}

const fullName = ({ name, path }: Role): string => [installedCollection(path) ?? [], name].flat().join('.');

/** Whether the play may have roles besides those that are known before it starts. */
function mayHaveMoreRoles(play: Play, roles: readonly RoleRun[]): boolean {
  const ofRoles = roles
    .flatMap((run) => [run.role, ...run.dependencies()])
    .flatMap((role) => role.files('tasks').flatMap((file) => flattenTasks(tasksOf(role.project.load(file)?.root))))
    .filter(({ inclusion }) => inclusion?.of === 'role');
  const own = flattenTasks([...play.preTasks, ...play.tasks, ...play.postTasks]);
  return (
    [...own, ...ofRoles].some(({ inclusion, args }) => inclusion && (inclusion.dynamic || hasTemplates(args))) ||
    play.roles.some((call) => hasTemplates(rawValue(call.nameNode)) || !roles.some((run) => run.call === call))
  );
}

/** `ansible_play_name`, and the variables that list a play's roles. `roles` are those that are loaded with it. */
export function playNames(play: Play, roles: readonly RoleRun[]): VarTable {
  const listOf = (names: string[]): Value =>
    mayHaveMoreRoles(play, roles)
      ? new PartialList(
          LATER_ROLES,
          names.map((value) => ({ value, doubt: undefined })),
          true,
        )
      : names;
  const own = (): string[] => roles.map((run) => run.fullName);
  const dependencies = (): string[] => [...new Set(roles.flatMap((run) => run.dependencies().map(fullName)))];
  const name = play.node.get('name');
  return tableOf([
    { name: 'ansible_play_name', value: name ? rawValue(name) : play.name },
    lazily('role_names', () => listOf(own())),
    lazily('ansible_play_role_names', () => listOf(own())),
    lazily('ansible_dependent_role_names', () => listOf(dependencies())),
    lazily('ansible_role_names', () => listOf([...new Set([...dependencies(), ...own()])])),
  ]);
}
