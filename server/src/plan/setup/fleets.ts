import { cached, groupBy } from '../../base/cache';
import { playsOf, type Play } from '../../model/playbook';
import { textOf } from '../../model/values';
import { callSitesIn, playOf, type CallSite } from '../../project/call-sites';
import { familiesOf, overlap, type Clue } from '../../project/fleet/clue';
import { evidenceDigest, nameOfRole, needsOfPlay, needsOfRole, platformsOf } from '../../project/fleet/code-clues';
import type { Member } from '../../project/fleet/fleet';
import {
  ANY_HOST,
  anyOf,
  fromOwn,
  fromPool,
  narrow,
  NO_POOL,
  sharpest,
  type Allowed,
  type Pool,
  type Systems,
} from '../../project/fleet/infer';
import { foundInventory, hasMachines, InventoryClues, isController, type Machine } from '../../project/fleet/machines';
import { ProjectEvidence } from '../../project/fleet/project-evidence';
import type { InventorySource } from '../../project/inventory-source';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import { findPlaybook } from '../../project/role-lookup';
import { Declared, recordedMachines } from './declared';
import { groupsNamedIn, isControllerOnly, patternText } from './play-pattern';
import { Roster } from './roster';

/** The plays of a playbook and of those that it imports. */
export function playsIn(project: Project, playbook: string, seen = new Set<string>()): Play[] {
  if (seen.has(playbook)) return [];
  seen.add(playbook);
  return playsOf(project.load(playbook)?.root).flatMap((item) =>
    item.kind === 'play' ? item : playsIn(project, findPlaybook(project, textOf(item.target) ?? '', playbook), seen),
  );
}

export function isUnconditional({ hops }: CallSite): boolean {
  return hops.every(({ item }) => (item.kind === 'role' ? (item.keywords?.when ?? []) : item.when).length === 0);
}

export const isOnController = (play: Play): boolean => isControllerOnly(patternText(play.hosts));

export function asMember(systems: Systems, groups: readonly string[] = [], machines: readonly string[] = []): Member {
  return { ...systems, groups, machines };
}

/** A member for each system that the clues name: each is a claim by itself. */
export function eachOf(clues: readonly Clue[], allowed: Allowed = ANY_HOST, groups: readonly string[] = []): Member[] {
  return sharpest(clues).flatMap((clue) => {
    const systems = anyOf([clue], allowed);
    return systems ? [asMember(systems, groups)] : [];
  });
}

/** Which systems the machines of a project run. It outlives the edits that change no evidence. */
export class Fleets {
  /** The inventory that is configured, else those that lie in the project. */
  readonly source: InventorySource | undefined;
  readonly roster: Roster;
  readonly declared: Declared;
  readonly evidence: ProjectEvidence;
  readonly hasMachines: boolean;
  /** Whether it has machines, here or in an inventory that is kept elsewhere. Otherwise it is for others to run, and claims platforms. */
  readonly isDeployment: boolean;
  private readonly inventoryClues: InventoryClues;
  private readonly roleNeeds = new Map<string, readonly Clue[]>();
  private readonly playbookNeeds = new Map<string, Map<Play, readonly Clue[]>>();
  private readonly playMachines = new Map<Play, ReadonlySet<Machine> | undefined>();
  private readonly members = new Map<string, Map<Play, Member[]>>();
  /** For callers, to keep what they derive from this for as long as it holds. */
  readonly derived = new Map<string, unknown>();

  constructor(
    readonly project: Project,
    configured: InventorySource | undefined,
    facts: readonly string[] = project.config.facts,
  ) {
    const { fleet } = project.config;
    this.source = configured ?? foundInventory(project);
    const inventory = this.source?.inventory;
    const recorded = recordedMachines(project, facts);
    // Without a list of machines, those that gave facts are the ones that there are.
    const unlisted = inventory?.hosts.size && !inventory.dynamic ? [] : [...recorded.keys()];
    this.roster = new Roster(inventory, [...fleet.map(({ pattern }) => pattern), ...unlisted]);
    this.declared = new Declared(project, this.roster, recorded);
    this.inventoryClues = new InventoryClues(project, this.source);
    this.hasMachines = fleet.length > 0 || this.declared.recorded.size > 0 || (inventory !== undefined && hasMachines(inventory));
    this.evidence = new ProjectEvidence(project, this.hasMachines);
    this.isDeployment = this.hasMachines || !this.evidence.isForOthers;
  }

  /** What is declared for some machines is the best evidence for the rest. */
  get pool(): Pool {
    return cached(this.derived, 'pool', () => {
      const { pool } = this.evidence;
      const declared = this.declared.all.flatMap(({ hosts, evidence }) => evidence.map((each) => ({ hosts, exact: true, evidence: each })));
      return declared.length === 0 ? pool : { ...pool, named: [...declared, ...pool.named] };
    }) as Pool;
  }

  needsOfRole(role: Role, tasksFrom: string | undefined): readonly Clue[] {
    return cached(this.roleNeeds, `${role.path}#${tasksFrom ?? ''}`, () => [...needsOfRole(role, tasksFrom), ...nameOfRole(role)]);
  }

  /** For each play of a playbook, what its tasks and roles need of a host in order to work at all. */
  private needsIn(playbook: string): ReadonlyMap<Play, readonly Clue[]> {
    return cached(this.playbookNeeds, playbook, () => {
      const calls = groupBy([...callSitesIn(this.project, playbook)].filter(isUnconditional), playOf);
      const ofCall = ({ role, tasksFrom }: CallSite): readonly Clue[] => this.needsOfRole(role, tasksFrom);
      return new Map(
        playsIn(this.project, playbook).map((play) => [
          play,
          [...needsOfPlay(this.project, play), ...(calls.get(play) ?? []).flatMap(ofCall)],
        ]),
      );
    });
  }

  machinesOf(play: Play): ReadonlySet<Machine> | undefined {
    return cached(this.playMachines, play, () => ((machines) => machines && new Set(machines))(this.roster.ofPlay(play)));
  }

  /** The plays that need something of a machine, the narrowest first. */
  private playsOn(machine: Machine, needs: ReadonlyMap<Play, readonly Clue[]>): Play[] {
    const size = (play: Play): number => this.machinesOf(play)?.size ?? 0;
    const plays = [...needs].flatMap(([play, clues]) => (clues.length > 0 && this.machinesOf(play)?.has(machine) ? [play] : []));
    return plays.sort((a, b) => size(a) - size(b));
  }

  /** `needs` are those of the plays that run on it, the most telling first; `all` are those of every play around. */
  private infer(
    machine: Machine,
    needs: readonly (readonly Clue[])[],
    all: ReadonlyMap<Play, readonly Clue[]>,
    claimed: readonly Clue[],
  ): Systems {
    const isLocal = isController(machine.name ?? machine.groups.at(-1) ?? '');
    const pool = isLocal && this.hasMachines ? NO_POOL : this.pool;
    const levels = isLocal && machine.name === undefined ? [] : this.inventoryClues.of(machine);
    const allowed = needs.reduce(narrow, ANY_HOST);
    // `group_vars/all` says what most machines run, and a play's modules may show an exception.
    const common = levels.at(-1) ?? [];
    const isException = !common.some(({ hosts }) => hosts.length === 0 || overlap(hosts, allowed.hosts).length > 0);
    const own = fromOwn(isException ? levels.slice(0, -1) : levels, pool, needs.flat());
    if (own) return own;
    // Where some plays need a family that no image has, the images do not tell of every machine.
    const named = familiesOf(pool.named);
    const unnamed = [...all.values()].flat().filter((clue) => ![...familiesOf([clue])].some((family) => named.has(family)));
    const ofImages = anyOf(pool.named, allowed) && anyOf([...pool.named, ...unnamed], allowed);
    return ofImages ?? anyOf(claimed, allowed) ?? fromPool(pool, allowed);
  }

  /** The systems of a machine, by all that some playbooks run on it. */
  ofMachine(machine: Machine, playbooks: readonly string[]): Systems {
    const declared = this.declared.of(machine);
    if (declared) return declared;
    const needs = cached(
      this.derived,
      `needs ${playbooks.join()}`,
      () => new Map(playbooks.flatMap((path) => [...this.needsIn(path)])),
    ) as Map<Play, readonly Clue[]>;
    const plays = this.playsOn(machine, needs);
    const key = `machine ${this.kindOf(machine, plays)} ${playbooks.join()}`;
    return cached(this.derived, key, () =>
      this.infer(
        machine,
        plays.map((play) => needs.get(play) ?? []),
        needs,
        [],
      ),
    ) as Systems;
  }

  /** Equal for machines that have the same evidence. */
  private kindOf(machine: Machine, plays: readonly Play[]): string {
    const own = machine.name === undefined ? [] : (this.inventoryClues.of(machine)[0] ?? []);
    const said = own.map(({ hosts, missing }) => missing ?? hosts.map(({ id }) => id).join());
    return JSON.stringify([machine.groups, isController(machine.name ?? ''), said, plays.map(({ node }) => [node.file.path, node.start])]);
  }

  /** The systems that a play runs on, as a part of a playbook. */
  ofPlay(play: Play, playbook: string): readonly Member[] {
    const known = cached(this.members, playbook, () => new Map<Play, Member[]>());
    return cached(known, play, () => this.claimedFor(play, playbook) ?? this.ofMachinesIn(play, playbook));
  }

  /** What a project without machines says that it supports, else what it is tested on. */
  get claims(): readonly Clue[] {
    const { readme, images } = this.evidence;
    if (this.isDeployment) return [];
    return readme.supported.length > 0 ? readme.supported : this.evidence.isWrittenForMany ? images : [];
  }

  private claimedFor(play: Play, playbook: string): Member[] | undefined {
    if (this.claims.length === 0) return undefined;
    // A project that promises many systems is held to them. Test images may each be for some of its plays.
    const isPromised = this.evidence.isWrittenForMany && this.evidence.readme.supported.length > 0;
    const allowed = isPromised ? ANY_HOST : narrow(ANY_HOST, this.needsIn(playbook).get(play) ?? []);
    const members = eachOf(this.claims, allowed, groupsNamedIn(play.hosts));
    return members.length > 0 ? members : undefined;
  }

  private ofMachinesIn(play: Play, playbook: string): Member[] {
    const machines = [...(this.machinesOf(play) ?? [])];
    const anyMachine = this.roster.anyOf('all', undefined);
    // Where a variable chooses the machines, they may be any: only a fleet of one kind tells their system.
    const isUniform = this.declared.all.length === 1;
    const stated = (machine: Machine): Systems | undefined => (machines.length > 0 || isUniform ? this.declared.of(machine) : undefined);
    const all = (machines.length > 0 ? machines : [anyMachine]).map((machine) => ({ machine, systems: stated(machine) }));
    const member = (systems: Systems, some: readonly Machine[]): Member =>
      asMember(
        systems,
        [...new Set(some.flatMap(({ groups }) => groups.slice(-1)))],
        some.flatMap(({ name }) => name ?? []),
      );
    const declared = [...groupBy(all, ({ systems }) => systems?.hosts.map(({ id }) => id).join()).values()].flatMap((same) => {
      const [{ systems } = {}] = same;
      const evidence = [...new Set(same.flatMap((each) => each.systems?.evidence ?? []))];
      return systems
        ? [
            member(
              { ...systems, evidence },
              same.map(({ machine }) => machine),
            ),
          ]
        : [];
    });
    const others = all.flatMap(({ machine, systems }) => (systems ? [] : [machine]));
    if (others.length === 0) return declared;

    const needs = this.needsIn(playbook);
    const own = needs.get(play) ?? [];
    const roles = [...callSitesIn(this.project, playbook)].flatMap((site) => (playOf(site) === play ? [site.role] : []));
    const claimed = [...new Set(roles)].filter((role) => !this.evidence.isBorrowed(role)).flatMap(platformsOf);
    const kinds = groupBy(others, (machine) => this.kindOf(machine, this.playsOn(machine, needs)));
    const inferred = [...kinds.values()].map((kind) => {
      const machine = kind[0] ?? anyMachine;
      const ofOthers = this.playsOn(machine, needs).map((other) => needs.get(other) ?? []);
      return member(this.infer(machine, [...ofOthers, own], needs, claimed), kind);
    });
    // A play that could never have worked on some machines is run with a limit that leaves them out.
    const { hosts: working } = narrow(
      ANY_HOST,
      own.filter(({ exact }) => !exact),
    );
    const fitting = inferred.filter(({ hosts }) => own.length === 0 || overlap(hosts, working).length > 0);
    return [...declared, ...(fitting.length + declared.length > 0 ? fitting : inferred)];
  }
}

interface Kept {
  revision: number;
  readonly byInventory: Map<InventorySource | undefined, Fleets>;
  /** Of the files of roles that have been edited. */
  readonly digests: Map<string, string>;
}

const kept = new WeakMap<Project, Kept>();
const PART_OF_ROLE = /\/(tasks|handlers|vars|defaults)\/.*\.ya?ml$/;

function changesEvidence(project: Project, path: string, digests: Map<string, string>): boolean {
  if (path.endsWith('.j2')) return false;
  const document = PART_OF_ROLE.test(path.slice(project.root.length)) && project.roleOf(path) ? project.load(path) : undefined;
  if (!document) return true;
  const [before, now] = [digests.get(path), evidenceDigest(document)];
  digests.set(path, now);
  return before !== now;
}

export function fleetsOf(project: Project, inventory: InventorySource | undefined): Fleets {
  const { workspace } = project;
  const state = cached(kept, project, (): Kept => ({ revision: workspace.revision, byInventory: new Map(), digests: new Map() }));
  if (state.revision !== workspace.revision) {
    const changes = workspace.changedSince(state.revision).filter((path) => changesEvidence(project, path, state.digests));
    if (changes.length > 0) state.byInventory.clear();
    state.revision = workspace.revision;
  }
  return cached(state.byInventory, inventory, () => new Fleets(project, inventory));
}
