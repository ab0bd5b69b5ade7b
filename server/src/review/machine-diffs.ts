import { dirName, resolvePath } from '../base/paths';
import { repr } from '../jinja/python';
import { machineOf, ownInventory, type Scenario, type Setup } from '../plan/query/setup';
import type { Analysis } from '../plan/query/analysis';
import type { Inventory, InventoryVariable } from '../project/inventory';
import { identityOf } from './changes';
import { analyseForReview, analyseVersion, inventoryIn, isOutsideLimit, MAX_SINGLE_MACHINES } from './counterpart';
import { diffAtCall, hasChanges, type VersionDiff } from './diff';
import { choosesPlays } from './other-plays';
import { unreadFiles } from './unseen';

// A host stands for many machines, and has only the variables that they share. Where those of some change, these are compared by name.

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
function limitsFor(old: Setup, { project, inventory }: Setup, unread: readonly string[]): Scenario[] {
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
    return [
      { inventory: paths, limit: hosts.join(), eachMachine: hosts.length <= MAX_SINGLE_MACHINES },
      { inventory: paths, limit: ofGroups.join() },
    ].filter(({ limit }) => limit !== '');
  });
}

/** The machines that have a change which `known` do not show. `current` was made with `scenario`. */
export function* diffMachines(
  old: Analysis,
  current: Analysis,
  scenario: Scenario,
  known: readonly VersionDiff[],
): Generator<void, VersionDiff[]> {
  const { project } = current.setup;
  if (choosesPlays(project, current.setup.scenario)) return [];
  const unread = unreadFiles(known.map(({ unseen }) => unseen)).map((name) => resolvePath(project.root, name));
  const shown = new Set(known.flatMap(({ hosts }) => hosts.flatMap(({ deltas }) => deltas.map((delta) => identityOf(delta, false)))));
  const diffs: VersionDiff[] = [];
  for (const choices of limitsFor(old.setup, current.setup, unread)) {
    const after = analyseForReview(current.setup, { ...scenario, ...choices });
    if (isOutsideLimit(after)) continue;
    const diff = yield* diffAtCall(analyseVersion(old.setup.project.workspace, after.setup), after);
    const hosts = diff.hosts.map((host) => ({ ...host, deltas: host.deltas.filter((delta) => !shown.has(identityOf(delta, false))) }));
    const changed = new Set(hosts.filter(hasChanges).map(({ host }) => machineOf(host)));
    diffs.push({ ...diff, hosts: hosts.filter(({ host }) => changed.has(machineOf(host))), notes: [] });
  }
  return diffs;
}
