import { cached, perObject } from '../../base/cache';
import { InputError } from '../../base/errors';
import { joinPath } from '../../base/paths';
import type { Location } from '../../base/source';
import { familyHosts, systemInName } from '../../catalog/host-mentions';
import { platformOfVariable } from '../../catalog/unsimulated';
import type { Definition, VarTable } from '../../model/variables';
import type { Inventory } from '../inventory';
import { inventoryVariables, loadInventory, type InventorySource } from '../inventory-source';
import { isInRole, isTestFile, type Project } from '../project';
import { clueFrom, type Clue } from './clue';

/** A machine of the inventory; or, without a name, any machine of some groups. */
export interface Machine {
  readonly name: string | undefined;
  /** With their ancestors, from `all` to the one whose variables win. */
  readonly groups: readonly string[];
  /** Where it is named. */
  readonly location: Location | undefined;
}

/** At the top of the project, or in a folder there that is meant for them. Those further down belong to some tool's own playbook. */
const INVENTORY_FILE =
  /^(\/(playbooks|ansible|provisioning))?\/((inventor(y|ies)|environments?|envs?|hosts)\/(.*\/)?[^/.]+|[^/.]*(hosts|inventory)[^/.]*|prod(uction)?|staging|[^/]+(?=\.ini$))(\.ini|\.ya?ml)?$/;
const NO_REAL_INVENTORY = /\/(roles|collections|contrib|docs?|tasks|vars|(group|host)_vars)\/|sample|example|template|[._-]dist\b/i;

const inventoryCandidates = perObject((project: Project) =>
  project.files.filter((path) => {
    const relative = project.fromRoot(path);
    if (!INVENTORY_FILE.test(relative) || NO_REAL_INVENTORY.test(relative) || isTestFile(project, path)) return false;
    // A role that is called `hosts` is no folder of inventories.
    return !project.mayBePlaybook(path) && !isInRole(project, path);
  }),
);

function tryLoading(project: Project, paths: readonly string[]): InventorySource | undefined {
  try {
    return paths.length === 0 ? undefined : loadInventory(project, paths);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The files that read as inventories, for a project that configures none. */
function foundInventories(project: Project): string[] {
  return inventoryCandidates(project).filter((path) => {
    const inventory = tryLoading(project, [path])?.inventory;
    // The settings of another tool, as `key=value`, read as machines too.
    const names = [...(inventory?.hosts.keys() ?? [])];
    return inventory?.dynamic === true || (names.length > 0 && names.every((name) => /^[\w.:-]+$/.test(name)));
  });
}

export function foundInventory(project: Project): InventorySource | undefined {
  return tryLoading(project, foundInventories(project));
}

export function isController(name: string): boolean {
  return /^(localhost|127\.0\.0\.1|::1)$/.test(name);
}

/** Whether an inventory has machines besides the one that Ansible runs on. */
export function hasMachines({ dynamic, hosts }: Inventory): boolean {
  return (
    dynamic ||
    [...hosts.values()].some(
      ({ name, vars }) => !isController(name) && !vars.some((each) => each.name === 'ansible_connection' && each.value === 'local'),
    )
  );
}

export const machinesOf = perObject((inventory: Inventory): ReadonlyMap<string, Machine> => {
  const ancestries = new Map<string, string[]>();
  return new Map(
    [...inventory.hosts].map(([name, { groups, location }]) => [
      name,
      { name, location, groups: cached(ancestries, groups.join(), () => inventory.ancestry(groups)) },
    ]),
  );
});

/** A value counts if it is a system's name, or an image's that has a release. A container's image, with its tag, does not. */
const clueOfVariable = perObject(({ name, value, location }: Definition): Clue | undefined => {
  if (typeof value !== 'string' || !location || value.length > 200) return undefined;
  const evidence = { location, text: `\`${name}: ${value}\`` };
  const platform = platformOfVariable(name, value);
  if (platform) return { hosts: [], exact: false, missing: platform, evidence };
  const image = value.slice(value.lastIndexOf('/') + 1);
  const mention = value.includes('://') || image.includes(':') ? undefined : systemInName(image);
  if (mention?.start !== 0 || !(mention.end === image.length || (/\d/.test(image) && (mention.exact || mention.missing)))) return undefined;
  return { ...mention, hosts: mention.exact ? mention.hosts : (familyNamed(image) ?? mention.hosts), evidence };
});

const cluesInTable = perObject((table: VarTable) => [...table.values()].flatMap((definition) => clueOfVariable(definition) ?? []));

/** `RedHat` by itself more often means the family. */
function familyNamed(name: string): Clue['hosts'] | undefined {
  return /^(red_?hat|rhel)$/i.test(name) ? familyHosts('RedHat') : undefined;
}

/** Elsewhere the word more often means an architecture. */
const OF_ARCH = /^arch(?=$|[_-]?(hosts?|servers?|nodes?|machines?|desktops?|workstations?|laptops?|vms?)(?![a-z]))/i;

function cluesInName(name: string, location: Location | undefined): Clue[] {
  const mention = systemInName(name.replace(OF_ARCH, 'archlinux-'));
  if (!mention || !location) return [];
  const hosts = familyNamed(name) ?? (name.toLowerCase() === 'debian' ? familyHosts('Debian') : mention.hosts);
  const span = { start: location.start, end: location.end };
  return [clueFrom({ ...mention, ...span, hosts }, location.file, 0, `the name \`${name}\``)];
}

/** What the inventory says of the systems of its machines. */
export class InventoryClues {
  private readonly ofGroups = new Map<string, Clue[][]>();
  private readonly ofOneGroup = new Map<string, Clue[]>();
  private readonly ofMachines = new Map<Machine, Clue[][]>();

  constructor(
    private readonly project: Project,
    private readonly source: InventorySource | undefined,
  ) {}

  /** In levels, from the machine's own to those of `all`. */
  of(machine: Machine): Clue[][] {
    return cached(this.ofMachines, machine, () => {
      const { name, groups, location } = machine;
      const shared = cached(this.ofGroups, groups.join(), () =>
        groups.toReversed().map((group) => cached(this.ofOneGroup, group, () => this.ofGroup(group, location))),
      );
      if (name === undefined) return shared;
      // A domain, as in `mail.archlinux.org`, names the owner.
      const named = cluesInName(name.replace(/\.[a-z].*/i, ''), location);
      return [[...named, ...this.variables([], name).hostTables.flatMap(cluesInTable)], ...shared];
    });
  }

  private ofGroup(group: string, fallback: Location | undefined): Clue[] {
    const ofAll = new Set(
      this.variables([], '')
        .groupTables.flatMap(cluesInTable)
        .map(({ evidence }) => evidence.location),
    );
    const clues = this.variables(group === 'all' ? [] : [group], '').groupTables.flatMap(cluesInTable);
    const named = cluesInName(group, this.source?.inventory.groups.get(group)?.location ?? fallback);
    return [...named, ...clues.filter(({ evidence }) => group === 'all' || !ofAll.has(evidence.location))];
  }

  private variables(groups: readonly string[], name: string): ReturnType<typeof inventoryVariables> {
    const { project, source } = this;
    const playbooks = joinPath(project.root, 'playbooks');
    return inventoryVariables(
      project,
      source,
      project.workspace.isDirectory(`${playbooks}/group_vars`) ? playbooks : project.root,
      groups,
      name,
    );
  }
}
