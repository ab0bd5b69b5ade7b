import { cached, perObject } from '../../base/cache';
import { sameItems } from '../../base/lists';
import { dirName } from '../../base/paths';
import type { Cause } from '../../jinja/unknown';
import { tuple, type Value } from '../../jinja/values';
import type { Play } from '../../model/playbook';
import { mergeTables, NO_VARS, valuesTable, type VarTable } from '../../model/variables';
import { hasHostVariables, inventoryVariables, type InventoryVariables } from '../../project/inventory-source';
import { machinesOfPlay } from '../setup/machine-hosts';
import { placementOf, type Placement } from '../setup/placement';
import { certainGroupsIn } from '../setup/play-pattern';
import type { Setup } from '../setup/setup';
import { isTag, type Assumption } from '../variants/assumptions';
import type { PlanContext } from '../walk/context';
import type { Frame } from './frame';
import { Hostvars } from './hostvars';
import { layersOf } from './layers';
import { membershipMagic, runMagic, UNKNOWN_PLAYBOOK_DIR } from './magic-variables';
import { lentBy } from './role-run';
import type { HostScope, HostScopeParts } from './host-scope';

/** The part of a host scope that follows from the play, the groups and the options. Most hosts share it. */
export type PlayScope = Pick<
  HostScope,
  'top' | 'play' | 'inventory' | 'playDefaults' | 'changing' | 'groups' | 'uncertain' | 'unreadVariables' | 'hostvars'
>;

const SETTINGS_KEPT = 8;
const UNREADABLE: Cause = { kind: 'vault', text: 'a vaulted or unreadable file of the inventory' };

/** The groups with all their ancestors, in order of precedence. */
export function withAncestors({ setup }: PlanContext, groups: Iterable<string>): string[] {
  return (setup.inventory?.inventory.ancestry(groups) ?? [...groups].sort()).filter((group) => group !== 'all' && group !== 'ungrouped');
}

/** A host that gets a role from a play is in the groups that the play asks for. */
function groupsOfCaller({ role, scenario }: Setup, play: Play | undefined, name: string | undefined): string[] {
  return role && play && name === undefined && !scenario.groups ? certainGroupsIn(play.hosts) : [];
}

function tagVariables({ scenario: { tags, skipTags }, semantics }: Setup, assumptions: readonly Assumption[]): VarTable {
  const listed = (items: readonly string[]): Value => (semantics.dialect.native ? tuple(items) : [...items]);
  return valuesTable([
    ['ansible_run_tags', listed(tags?.length ? tags : ['all', ...assumptions.map(({ name }) => name)])],
    ['ansible_skip_tags', listed(skipTags ?? [])],
  ]);
}

function runVariables({ setup }: PlanContext, playFrame: Frame): VarTable {
  const config = setup.project.ansibleConfig;
  return valuesTable([
    ['playbook_dir', playFrame.play ? playFrame.playbookFolder : UNKNOWN_PLAYBOOK_DIR],
    ['ansible_diff_mode', config?.diff ?? false],
    ['ansible_verbosity', config?.verbosity ?? 0],
    ...(config?.forks === undefined ? [] : [['ansible_forks', config.forks] as const]),
    ...(config?.file ? [['ansible_config_file', config.file.path] as const] : []),
  ]);
}

const hostvarsTable = perObject(({ all }: Hostvars) => valuesTable([['hostvars', all]]));

const playHostsOf = perObject<Setup, Map<Play, Value | undefined>>(() => new Map());

/** What is known once the host is a machine of a static inventory. No machine is taken to have failed. */
function machineVariables(setup: Setup, play: Play | undefined, name: string): VarTable {
  const hosts = play && cached(playHostsOf(setup), play, () => machinesOfPlay(setup, play)?.map((machine) => machine.name ?? ''));
  const lists = ['ansible_play_hosts_all', 'ansible_play_hosts', ...(play?.node.get('serial') ? [] : ['ansible_play_batch', 'play_hosts'])];
  const file = setup.inventory?.inventory.hosts.get(name)?.location.file.path;
  const { limit } = setup.scenario;
  const values: (readonly [string, Value | undefined])[] = [
    ...lists.map((list) => [list, hosts] as const),
    ['inventory_file', file],
    ['inventory_dir', file && dirName(file)],
    ['ansible_limit', limit],
  ];
  return valuesTable(values.flatMap(([variable, value]) => (value === undefined ? [] : [[variable, value] as const])));
}

export const assumedVariables = perObject((assumptions: readonly Assumption[]) =>
  valuesTable(assumptions.flatMap((each) => (each.kind === 'variable' ? [[each.name, each.value] as const] : []))),
);

const inventories = (): Map<string, InventoryVariables> => new Map();

export class PlayScopes {
  /** For each play, the latest first. */
  private readonly kept = new Map<Play | undefined, { readonly key: readonly unknown[]; readonly setting: PlayScope }[]>();
  private readonly runTables = new Map<Play | undefined, VarTable>();
  private readonly hostvars = new Map<string | undefined, Hostvars>();
  private readonly withHostVariables = new Map<Play | undefined, boolean>();

  constructor(private readonly context: PlanContext) {}

  /** `name` is the host's in the inventory, if it stands for one of its hosts. */
  of(parts: HostScopeParts, name: string | undefined): PlayScope {
    const { state, playFrame, playVars, host } = parts;
    const placement = name === undefined && playFrame.play ? placementOf(this.context.setup, playFrame.play, host) : undefined;
    const key: unknown[] = [
      name,
      this.mayDifferByHost(playFrame) && host.id,
      state.unknownGroup,
      placement?.machine,
      placement?.groups.join(),
    ];
    state.groups.forEach((doubt, group) => key.push(group, doubt));
    for (const each of state.assumptions) key.push(each);
    for (const { table } of playVars) key.push(table);
    for (const each of state.exposed) key.push(this.context.roleRun(each.role, undefined, each.parts, playFrame));
    const kept = cached(this.kept, playFrame.play, () => []);
    for (const each of kept) if (sameItems(each.key, key)) return each.setting;
    const setting = this.make(parts, name, placement);
    if (kept.unshift({ key, setting }) > SETTINGS_KEPT) kept.pop();
    return setting;
  }

  private mayDifferByHost({ play, playbookFolder }: Frame): boolean {
    const { project, inventory } = this.context.setup;
    return cached(this.withHostVariables, play, () => hasHostVariables(project, inventory, play && playbookFolder));
  }

  private make(
    { host, state, playFrame, playVars }: HostScopeParts,
    name: string | undefined,
    placement: Placement | undefined,
  ): PlayScope {
    const { context } = this;
    const { semantics, scenario, project, inventory: source } = context.setup;
    const groups = new Map(state.groups);
    const assumedGroups = state.assumptions.filter(({ kind }) => kind === 'group').map((each) => each.name);
    const ofPlay = groupsOfCaller(context.setup, playFrame.play, name);
    for (const group of withAncestors(context, [...assumedGroups, ...ofPlay, ...(placement?.groups ?? [])])) groups.set(group, undefined);
    const certainGroups = withAncestors(
      context,
      [...groups.keys()].filter((group) => !groups.get(group)),
    );
    // An inventory that was found, and not named, still tells which group is below which.
    if (placement && !source) certainGroups.sort((a, b) => placement.groups.indexOf(a) - placement.groups.indexOf(b));
    if (name !== undefined && certainGroups.length === 0) certainGroups.push('ungrouped');
    const folder = playFrame.play && playFrame.playbookFolder;
    const known = name ?? placement?.machine ?? host.id;
    const ofInventory = cached(project.derive(inventories), [source?.path, folder, known, ...certainGroups].join('\0'), () =>
      inventoryVariables(project, source, folder, certainGroups, known),
    );
    const isStatic = source?.inventory.dynamic === false && source.inventory.hosts.size > 0;
    const hostvars = isStatic ? cached(this.hostvars, folder, () => new Hostvars(context.setup, folder)) : undefined;
    const magic = mergeTables([
      cached(this.runTables, playFrame.play, () =>
        mergeTables([runMagic(semantics), runVariables(context, playFrame), tagVariables(context.setup, [])]),
      ),
      state.assumptions.some(isTag) ? tagVariables(context.setup, state.assumptions.filter(isTag)) : NO_VARS,
      membershipMagic({ groups, unknownGroup: state.unknownGroup, inventory: source?.inventory, name, project }),
      hostvars ? hostvarsTable(hostvars) : NO_VARS,
      name === undefined ? NO_VARS : machineVariables(context.setup, playFrame.play, name),
    ]);
    const lent = context.lentTo(playFrame);
    const exposed = lentBy(state.exposed.map((each) => context.roleRun(each.role, undefined, each.parts, playFrame)));
    const top = [
      ...layersOf('magic', magic),
      ...layersOf('assumed', assumedVariables(state.assumptions)),
      ...layersOf('extra var', scenario.vars ?? NO_VARS),
    ];
    const inventory = [
      ...layersOf('host var', ...ofInventory.hostTables.toReversed()),
      ...layersOf('group var', ...ofInventory.groupTables.toReversed()),
    ];
    return {
      top,
      play: [...exposed.vars, ...lent.vars, ...playVars],
      inventory,
      playDefaults: [...exposed.defaults, ...lent.defaults],
      changing: [...top, ...exposed.vars, ...exposed.defaults, ...playVars, ...inventory].map(({ table }) => table),
      groups,
      hostvars,
      unreadVariables: ofInventory.unreadable,
      uncertain: ofInventory.unreadable.length > 0 ? UNREADABLE : undefined,
    };
  }
}
