import { cached, groupBy } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import type { Play } from '../../model/playbook';
import { callSitesIn, playOf } from '../../project/call-sites';
import { distinct, familiesOf, overlap, type Clue } from '../../project/fleet/clue';
import { evidenceDigest, platformsOf } from '../../project/fleet/code-clues';
import type { Member } from '../../project/fleet/fleet';
import { ANY_HOST, anyOf, asMember, eachOf, fromOwn, fromPool, narrow, NO_POOL, type Pool, type Systems } from '../../project/fleet/infer';
import { foundInventory, hasMachines, InventoryClues, isController, type Machine } from '../../project/fleet/machines';
import { ProjectEvidence } from '../../project/fleet/project-evidence';
import type { InventorySource } from '../../project/inventory-source';
import type { Project } from '../../project/project';
import { parseYaml } from '../../yaml/parse';
import { Declared, recordedMachines } from './declared';
import { PlayNeeds, type Needs } from './play-needs';
import { groupsNamedIn } from './play-pattern';
import { Roster } from './roster';

/** Each machine is listed under its most specific group. */
function memberFor(systems: Systems, machines: readonly Machine[]): Member {
  const groups = new Set(machines.flatMap((machine) => machine.groups.slice(-1)));
  return asMember(
    systems,
    [...groups],
    machines.flatMap(({ name }) => name ?? []),
  );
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
  readonly needs: PlayNeeds;
  private readonly inventoryClues: InventoryClues;
  private readonly members = new Map<string, Map<Play, Member[]>>();
  private readonly ofKinds = new Map<string, Systems>();
  private knownPool: Pool | undefined;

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
    this.needs = new PlayNeeds(project, this.roster);
    this.inventoryClues = new InventoryClues(project, this.source);
    this.hasMachines = fleet.length > 0 || this.declared.recorded.size > 0 || (inventory !== undefined && hasMachines(inventory));
    this.evidence = new ProjectEvidence(project, this.hasMachines);
    this.isDeployment = this.hasMachines || !this.evidence.isForOthers;
  }

  /** What is declared for some machines is the best evidence for the rest. */
  private get pool(): Pool {
    if (this.knownPool) return this.knownPool;
    const { pool } = this.evidence;
    const declared = this.declared.all.flatMap(({ hosts, evidence }) => evidence.map((each) => ({ hosts, exact: true, evidence: each })));
    return (this.knownPool = { ...pool, named: [...distinct(declared), ...pool.named] });
  }

  /** `needs` are those of the plays that run on it, the most telling first; `all` are those of every play around. */
  private infer(machine: Machine, needs: readonly (readonly Clue[])[], all: Needs, claimed: readonly Clue[]): Systems {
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
    const needs = this.needs.in(playbooks);
    const plays = this.needs.playsOn(machine, needs);
    const ofPlays = plays.map((play) => needs.get(play) ?? []);
    return cached(this.ofKinds, `${this.kindOf(machine, plays)} ${playbooks.join()}`, () => this.infer(machine, ofPlays, needs, []));
  }

  /** What most machines run says nothing of the controller, nor of a machine that is only delegated to. */
  ofDelegate(name: string, playbooks: readonly string[]): Systems | undefined {
    const listed = this.roster.machines.get(name);
    if (isController(name)) {
      const machine = listed ?? this.roster.machines.get('localhost') ?? this.roster.anyOf('localhost', undefined);
      return this.declared.of({ ...machine, groups: machine.groups.filter((group) => group !== 'all') });
    }
    if (!listed) return this.declared.of({ name, groups: [], location: undefined });
    const hasEvidence = (): boolean =>
      this.inventoryClues
        .of(listed)
        .slice(0, -1)
        .some((clues) => clues.length > 0) || this.needs.playsOn(listed, this.needs.in(playbooks)).length > 0;
    return this.declared.of(listed) ?? (hasEvidence() ? this.ofMachine(listed, playbooks) : undefined);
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
  private get claims(): readonly Clue[] {
    const { readme, images } = this.evidence;
    if (this.isDeployment) return [];
    return readme.supported.length > 0 ? readme.supported : this.evidence.isWrittenForMany ? images : [];
  }

  private claimedFor(play: Play, playbook: string): Member[] | undefined {
    if (this.claims.length === 0) return undefined;
    // A project that promises several families is held to them. Test images may each be for some of its plays.
    const isPromised = this.evidence.isWrittenForMany && familiesOf(this.evidence.readme.supported).size > 1;
    const allowed = isPromised ? ANY_HOST : narrow(ANY_HOST, this.needs.in([playbook]).get(play) ?? []);
    const members = eachOf(this.claims, allowed, groupsNamedIn(play.hosts));
    return members.length > 0 ? members : undefined;
  }

  private ofMachinesIn(play: Play, playbook: string): Member[] {
    const listed = this.roster.ofPlay(play);
    const machines = listed ? [...listed] : [this.roster.anyOf('all', undefined)];
    // Where a variable chooses the machines, they may be any: only a fleet of one kind tells their system.
    const isStated = listed !== undefined || this.declared.all.length === 1;
    const stated = machines.flatMap((machine) => {
      const systems = isStated ? this.declared.of(machine) : undefined;
      return systems ? [{ machine, systems }] : [];
    });
    const declared = [...groupBy(stated, ({ systems }) => systems.hosts.map(({ id }) => id).join()).values()].map((same) => {
      const evidence = [...new Set(same.flatMap(({ systems }) => systems.evidence))];
      return memberFor(
        { hosts: same[0]?.systems.hosts ?? [], basis: 'declared', evidence },
        same.map(({ machine }) => machine),
      );
    });
    const known = new Set(stated.map(({ machine }) => machine));
    const others = machines.filter((machine) => !known.has(machine));
    return others.length === 0 ? declared : [...declared, ...this.inferredIn(play, playbook, others, declared.length > 0)];
  }

  private inferredIn(play: Play, playbook: string, machines: readonly Machine[], hasOthers: boolean): Member[] {
    const needs = this.needs.in([playbook]);
    const own = needs.get(play) ?? [];
    const roles = [...callSitesIn(this.project, playbook)].flatMap((site) => (playOf(site) === play ? [site.role] : []));
    const claimed = [...new Set(roles)].filter((role) => !this.evidence.isBorrowed(role)).flatMap(platformsOf);
    const kinds = groupBy(machines, (machine) => this.kindOf(machine, this.needs.playsOn(machine, needs)));
    const inferred = [...kinds.values()].flatMap((kind) => {
      const [machine] = kind;
      if (!machine) return [];
      const ofOthers = this.needs.playsOn(machine, needs).map((other) => needs.get(other) ?? []);
      return memberFor(this.infer(machine, [...ofOthers, own], needs, claimed), kind);
    });
    // A play that could never have worked on some machines is run with a limit that leaves them out.
    const { hosts: working } = narrow(
      ANY_HOST,
      own.filter(({ exact }) => !exact),
    );
    const fitting = inferred.filter(({ hosts }) => own.length === 0 || overlap(hosts, working).length > 0);
    return fitting.length > 0 || hasOthers ? fitting : inferred;
  }
}

interface Kept {
  revision: number;
  readonly byInventory: Map<InventorySource | undefined, Fleets>;
  /** Of the files of roles that have been edited. Until the first edit, a file stands for its digest. */
  readonly digests: Map<string, string | SourceFile>;
}

const kept = new WeakMap<Project, Kept>();
const PART_OF_ROLE = /\/(tasks|handlers|vars|defaults)\/.*\.ya?ml$/;

function changesEvidence(project: Project, path: string, digests: Kept['digests']): boolean {
  if (path.endsWith('.j2')) return false;
  const document = PART_OF_ROLE.test(project.fromRoot(path)) && project.roleOf(path) ? project.load(path) : undefined;
  if (!document) return true;
  const [before, now] = [digests.get(path), evidenceDigest(document)];
  digests.set(path, now);
  return (typeof before === 'object' ? evidenceDigest(parseYaml(before)) : before) !== now;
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

/** Notes some files as they are, so that even the first edit to one is known to change no evidence. Call it after `fleetsOf`. */
export function expectEdits(project: Project, paths: readonly string[]): void {
  const digests = kept.get(project)?.digests;
  for (const path of paths) {
    const file = digests?.has(path) ? undefined : project.read(path);
    if (file) digests?.set(path, file);
  }
}
