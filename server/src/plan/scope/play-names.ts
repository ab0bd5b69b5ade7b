import { cached, perObject } from '../../base/cache';
import { PartialList, type Cause, type Member } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Play } from '../../model/playbook';
import { rawValue } from '../../model/values';
import { tableOf, type Definition, type VarTable } from '../../model/variables';
import type { Role } from '../../project/role';
import { installedCollection } from '../../project/role-lookup';
import type { RoleRun } from './role-run';
import type { Scope } from './scope';

const OTHER_ROLES: Cause = { kind: 'include', text: 'the roles of the play that are not in the project' };

const fullName = ({ name, path }: Role): string => [installedCollection(path) ?? [], name].flat().join('.');

const ROLE_NAME_LISTS = ['role_names', 'ansible_play_role_names', 'ansible_dependent_role_names', 'ansible_role_names'] as const;

function listsOf(own: readonly Value[], dependencies: readonly Value[], isWhole: boolean): Definition[] {
  const others = [...new Set(dependencies)];
  const lists = [[...own], [...own], others, [...new Set([...others, ...own])]];
  return lists.map((names, at) => {
    const members = (): Member[] => names.map((value) => ({ value, doubt: undefined }));
    return { name: ROLE_NAME_LISTS[at] ?? '', value: isWhole ? names : new PartialList(OTHER_ROLES, members(), true) };
  });
}

/** `ansible_play_name`, and the variables that list a play's roles. `roles` are those that are loaded with it. */
export function playNames(play: Play, roles: readonly RoleRun[]): VarTable {
  const name = play.node.get('name');
  const isWhole = play.roles.every((call) => roles.some((run) => run.call === call));
  const lists = listsOf(
    roles.map((run) => run.fullName),
    roles.flatMap((run) => run.dependencies().map(fullName)),
    isWhole,
  );
  return tableOf([{ name: 'ansible_play_name', value: name ? rawValue(name) : play.name }, ...lists]);
}

const listsAfter = perObject<RoleRun, WeakMap<Value[], Definition[]>>(() => new WeakMap());

/** The lists once a further role has been included. None if they are not known. */
export function roleNamesWith(scope: Scope, run: RoleRun): readonly Definition[] {
  const [own, dependencies] = [scope.find('role_names'), scope.find('ansible_dependent_role_names')];
  if (!Array.isArray(own) || !Array.isArray(dependencies) || own.length > MAX_LISTED) return unknownLists(own);
  return cached(listsAfter(run), own, () => listsOf([...own, run.fullName], [...dependencies, ...run.dependencies().map(fullName)], true));
}

const MAX_LISTED = 200;
const NOT_LISTED = listsOf([], [], false);
const unknownLists = (own: Value | undefined): readonly Definition[] => (Array.isArray(own) ? NOT_LISTED : []);
