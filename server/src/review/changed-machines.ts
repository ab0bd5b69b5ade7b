import { dirName } from '../base/paths';
import { repr } from '../jinja/python';
import { ownInventory, type Scenario, type Setup } from '../plan/query/setup';
import type { Inventory, InventoryVariable } from '../project/inventory';
import { inventoryIn, MAX_SINGLE_MACHINES } from './counterpart';

// A host stands for many machines, and has only the variables that they share. Where those of some change, these are compared by name.

/** The choices that plan some machines, and the groups that these are in. */
export interface Limit {
  readonly choices: Scenario;
  readonly groups: readonly string[];
}

const textOf = (vars: readonly InventoryVariable[]): string =>
  [...new Map(vars.map(({ name, value }) => [name, `${name} ${repr(value)}`])).values()].sort().join('\n');

/** Those that both versions have, and whose variables or groups the inventory itself gives otherwise. */
function editedNames(old: Inventory, current: Inventory): { hosts: string[]; groups: string[] } {
  const hosts = [...current.hosts.values()].filter(({ name, vars, groups }) => {
    const was = old.hosts.get(name);
    return was && (textOf(was.vars) !== textOf(vars) || old.ancestry(was.groups).join() !== current.ancestry(groups).join());
  });
  const groups = [...current.groups.values()].filter(({ name, vars }) => textOf(old.groups.get(name)?.vars ?? vars) !== textOf(vars));
  return { hosts: hosts.map(({ name }) => name), groups: groups.map(({ name }) => name) };
}

/** Whose variables some files hold: `web` for `group_vars/web.yml` and `group_vars/web/main.yml`. */
function ownersOf(files: readonly string[], kind: 'host' | 'group', isOwnFolder: (folder: string) => boolean): string[] {
  return files.flatMap((path) => {
    const [, folder, name] = new RegExp(`^(.*)/${kind}_vars/([^/]+)`).exec(path) ?? [];
    return folder !== undefined && name !== undefined && isOwnFolder(folder) ? [name, name.replace(/\.\w+$/, '')] : [];
  });
}

/** For each inventory, the machines whose own variables have changed; and the groups, whose machines share plans where they are alike. */
export function changedMachines(old: Setup, { project, inventory }: Setup, unread: readonly string[]): Limit[] {
  const all = inventory ? [inventory.paths] : (ownInventory(project)?.paths.map((path) => [path]) ?? []);
  const sources = all.flatMap((paths) => inventoryIn(project, paths) ?? []);
  return sources.flatMap(({ paths, folders, inventory: current }) => {
    const was = inventoryIn(old.project, paths)?.inventory;
    if (!was) return [];
    // The files beside a playbook go with every inventory.
    const isOwnFolder = (folder: string): boolean =>
      folders.includes(folder) ||
      project.playbooks.some((path) => dirName(path) === folder) ||
      !sources.some((other) => other.folders.includes(folder));
    const edited = editedNames(was, current);
    const isInBoth = (name: string): boolean => was.hosts.has(name) && current.hosts.has(name);
    const hosts = [...new Set([...edited.hosts, ...ownersOf(unread, 'host', isOwnFolder)])].filter(isInBoth);
    const groups = [...new Set([...edited.groups, ...ownersOf(unread, 'group', isOwnFolder)])];
    const ofGroups = [...new Set(groups.flatMap((group) => current.hostsOf(group)))].filter(
      (name) => isInBoth(name) && !hosts.includes(name),
    );
    const limitOf = (names: readonly string[], eachMachine: boolean): Limit[] => {
      const ancestry = current.ancestry(names.flatMap((name) => current.hosts.get(name)?.groups ?? []));
      return names.length > 0 ? [{ choices: { inventory: paths, limit: names.join(), eachMachine }, groups: ancestry }] : [];
    };
    return [...limitOf(hosts, hosts.length <= MAX_SINGLE_MACHINES), ...limitOf(ofGroups, false)];
  });
}
