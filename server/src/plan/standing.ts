import { cached, perObject } from '../base/cache';
import type { Host } from '../catalog/hosts';
import type { Cause } from '../jinja/unknown';
import type { Play } from '../model/playbook';
import { mergeTables, NO_VARS, valuesTable, type VarTable } from '../model/variables';
import type { InventoryVariables } from '../project/inventory-source';
import type { Assumption } from './assumptions';
import type { PlanContext } from './context';
import { factVariables, type FactVariables } from './fact-variables';
import type { Frame } from './frame';
import type { History } from './history';
import type { HostState } from './host-state';
import { layersOf, type Layer } from './layers';
import { membershipMagic, runMagic, UNKNOWN_PLAYBOOK_DIR } from './magic-variables';
import { lentBy } from './role-run';

/** What the evaluation of a host's tasks has looked at. */
export interface Reads {
  readonly names: Set<string>;
  readonly files: Set<string>;
  /** The tables whose names were listed, as `varnames` does. */
  readonly listed: Set<VarTable>;
}

/** The variables of a host that change seldom: with its play, its groups or its facts. Many scopes share one. */
export interface Standing {
  readonly context: PlanContext;
  readonly host: Host;
  readonly setFacts: History;
  readonly includedVars: History;
  /** Above all that a role can set. */
  readonly top: readonly Layer[];
  /** Below a role's own vars and above facts. */
  readonly play: readonly Layer[];
  readonly facts: FactVariables;
  readonly inventory: readonly Layer[];
  readonly playDefaults: readonly Layer[];
  /** The tables above that are not the same for every host and moment of a play. */
  readonly changing: readonly VarTable[];
  readonly groups: ReadonlyMap<string, Cause | undefined>;
  readonly uncertain: Cause | undefined;
  readonly mergesHashes: boolean;
  readonly reads: Reads | undefined;
}

/** The host's name in the inventory, if it stands for one of its hosts. */
export function inventoryName({ setup }: PlanContext, host: Host): string | undefined {
  return setup.scenario.inventoryHost ?? (setup.inventory?.inventory.hosts.has(host.id) ? host.id : undefined);
}

/** The groups with all their ancestors, in order of precedence. */
export function withAncestors({ setup }: PlanContext, groups: Iterable<string>): string[] {
  return (setup.inventory?.inventory.ancestry(groups) ?? [...groups].sort()).filter((group) => group !== 'all' && group !== 'ungrouped');
}

export interface StandingParts {
  readonly context: PlanContext;
  readonly host: Host;
  readonly state: HostState;
  readonly playFrame: Frame;
  /** The play's `vars`, `vars_prompt` and `vars_files`. */
  readonly playVars: readonly Layer[];
  readonly reads: Reads | undefined;
}

function runVariables({ context, playFrame }: StandingParts): VarTable {
  const { tags, skipTags } = context.setup.scenario;
  return valuesTable([
    ['playbook_dir', playFrame.play ? playFrame.playbookFolder : UNKNOWN_PLAYBOOK_DIR],
    ['ansible_run_tags', tags?.length ? [...tags] : ['all']],
    ['ansible_skip_tags', [...(skipTags ?? [])]],
  ]);
}

export const assumedVariables = perObject((assumptions: readonly Assumption[]) =>
  valuesTable(assumptions.flatMap((each) => (each.kind === 'variable' ? [[each.name, each.value] as const] : []))),
);

const magicOf = perObject<PlanContext, (membership: VarTable) => Map<Play | undefined, VarTable>>(() => perObject(() => new Map()));

/** What follows from the groups that a host is in. */
interface Belonging {
  readonly groups: Standing['groups'];
  readonly certainGroups: readonly string[];
  readonly membership: VarTable;
}

const lastBelongings = new WeakMap<Standing['groups'], { readonly key: readonly unknown[]; readonly belonging: Belonging }>();

/** A plan asks again at each play and each change of its state, and seldom gets another answer. */
function belongingOf({ context, host, state }: StandingParts): Belonging {
  const inventory = context.setup.inventory?.inventory;
  const name = inventoryName(context, host);
  const assumedGroups = state.assumptions.filter(({ kind }) => kind === 'group').map((each) => each.name);
  const key = [inventory, name, state.unknownGroup, assumedGroups.join()];
  const last = lastBelongings.get(state.groups);
  if (last?.key.every((part, at) => part === key[at])) return last.belonging;
  const groups = new Map(state.groups);
  for (const group of withAncestors(context, assumedGroups)) groups.set(group, undefined);
  const certainGroups = withAncestors(
    context,
    [...groups.keys()].filter((group) => !groups.get(group)),
  );
  const belonging = { groups, certainGroups, membership: membershipMagic({ groups, unknownGroup: state.unknownGroup, inventory, name }) };
  lastBelongings.set(state.groups, { key, belonging });
  return belonging;
}

const inventoryLayers = perObject(({ hostTables, groupTables }: InventoryVariables) => [
  ...layersOf('host var', ...hostTables.toReversed()),
  ...layersOf('group var', ...groupTables.toReversed()),
]);

export function standingOf(parts: StandingParts): Standing {
  const { context, host, state, playFrame, playVars, reads } = parts;
  const { semantics, scenario, project } = context.setup;
  const { ansibleConfig } = project;
  const { groups, certainGroups, membership } = belongingOf(parts);
  const name = inventoryName(context, host) ?? host.id;
  const ofInventory = context.inventoryVariables(playFrame.play && playFrame.playbookFolder, certainGroups, name);
  const assumed = assumedVariables(state.assumptions);
  const [lent, exposed] = [
    context.lentTo(playFrame),
    lentBy(state.exposed.map((each) => context.roleRun(each.role, undefined, each.parts, playFrame))),
  ];
  const changing: VarTable[] = [];
  const standing: Standing = {
    context,
    host,
    groups,
    reads,
    changing,
    mergesHashes: ansibleConfig?.hashMerge === true,
    setFacts: state.facts,
    includedVars: state.includedVars,
    top: [
      ...layersOf(
        'magic',
        cached(magicOf(context)(membership), playFrame.play, () => mergeTables([runMagic(semantics), runVariables(parts), membership])),
      ),
      ...layersOf('assumed', assumed),
      ...layersOf('extra var', scenario.vars ?? NO_VARS),
    ],
    play: [...exposed.vars, ...lent.vars, ...playVars],
    facts: factVariables(host, semantics, state.gathered, ansibleConfig?.injectFacts !== false).with(state.addedFacts),
    inventory: inventoryLayers(ofInventory),
    playDefaults: [...exposed.defaults, ...lent.defaults],
    uncertain:
      state.uncertain ??
      (ofInventory.unreadable[0] === undefined ? undefined : { kind: 'vault', text: 'a vaulted or unreadable file of the inventory' }),
  };
  const layers = [...standing.top, ...exposed.vars, ...exposed.defaults, ...playVars, ...standing.inventory];
  changing.push(standing.facts.table, ...layers.map(({ table }) => table));
  return standing;
}
