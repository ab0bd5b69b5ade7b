import type { Host } from '../../catalog/hosts';
import type { Cause } from '../../jinja/unknown';
import type { Play } from '../../model/playbook';
import type { VarTable } from '../../model/variables';
import type { PlanContext } from '../walk/context';
import { factVariables, type Facts } from './fact-variables';
import type { Frame } from './frame';
import type { History } from './history';
import type { HostState } from '../walk/host-state';
import type { Hostvars } from './hostvars';
import type { Layer } from './layers';
import { machineOf } from '../setup/machine-hosts';
import type { Outcomes } from './outcomes';

/** What the evaluation of a host's tasks has looked at. */
export interface Reads {
  /** With `EVERY_NAME` if they were listed, as `varnames` does. */
  readonly names: Set<string>;
  /** Without those that only gave variables. */
  readonly files: Set<string>;
}

/** The variables of a host that change seldom: with its play, its groups or its facts. Many scopes share one. */
export interface HostScope {
  readonly context: PlanContext;
  readonly outcomes: Outcomes | undefined;
  readonly playDefinition: Play | undefined;
  readonly host: Host;
  readonly setFacts: History;
  readonly includedVars: History;
  /** Above all that a role can set. */
  readonly top: readonly Layer[];
  /** Below a role's own vars and above facts. */
  readonly play: readonly Layer[];
  readonly facts: Facts;
  readonly inventory: readonly Layer[];
  readonly playDefaults: readonly Layer[];
  /** The tables above that are not the same for every host and moment of a play. Gathered facts are known by their prefix. */
  readonly changing: readonly VarTable[];
  readonly groups: ReadonlyMap<string, Cause | undefined>;
  readonly uncertain: Cause | undefined;
  /** The files of its `group_vars` and `host_vars` that are encrypted or broken. */
  readonly unreadVariables: readonly string[];
  /** Its name in the inventory, if it stands for one of its machines. */
  readonly machine: string | undefined;
  /** Set where the inventory is static. */
  readonly hostvars: Hostvars | undefined;
  readonly mergesHashes: boolean;
  readonly reads: Reads | undefined;
}

/** The host's name in the inventory, if it stands for one of its hosts. */
export function inventoryName({ setup }: PlanContext, host: Host): string | undefined {
  return machineOf(host) ?? setup.scenario.inventoryHost ?? (setup.inventory?.inventory.hosts.has(host.id) ? host.id : undefined);
}

export interface HostScopeParts {
  readonly context: PlanContext;
  readonly host: Host;
  readonly state: HostState;
  readonly playFrame: Frame;
  /** The play's `vars`, `vars_prompt` and `vars_files`. */
  readonly playVars: readonly Layer[];
  readonly reads: Reads | undefined;
}

export function hostScopeOf(parts: HostScopeParts): HostScope {
  const { context, host, state, playFrame, reads } = parts;
  const { semantics, project } = context.setup;
  const { ansibleConfig } = project;
  const machine = inventoryName(context, host);
  const playScope = context.playScopes.of(parts, machine);
  const facts = factVariables(host, semantics, state, ansibleConfig?.injectFacts !== false).with(state.addedFacts);
  return {
    context,
    outcomes: reads ? context.approachOutcomes : context.outcomes,
    playDefinition: playFrame.play,
    host,
    setFacts: state.facts,
    includedVars: state.includedVars,
    top: playScope.top,
    play: playScope.play,
    facts,
    inventory: playScope.inventory,
    playDefaults: playScope.playDefaults,
    changing: state.addedFacts.size === 0 ? playScope.changing : [facts.table, ...playScope.changing],
    groups: playScope.groups,
    uncertain: state.uncertain ?? playScope.uncertain,
    unreadVariables: playScope.unreadVariables,
    machine,
    hostvars: playScope.hostvars,
    mergesHashes: ansibleConfig?.hashMerge === true,
    reads,
  };
}
