import { cached, perObject } from '../base/cache';
import type { Semantics } from '../catalog/semantics';
import { Memo } from '../jinja/memo';
import type { Play } from '../model/playbook';
import type { RoleCall } from '../model/role-meta';
import type { Task } from '../model/tasks';
import { staticCallsIn, type CallSite } from '../project/call-sites';
import { firstExisting, taskFileCandidates, type Found } from '../project/file-lookup';
import { inventoryVariables, type InventoryVariables } from '../project/inventory-source';
import type { Project } from '../project/project';
import type { Role } from '../project/role';
import { findRole } from '../project/role-lookup';
import type { Frame } from './frame';
import { Outcomes } from './outcomes';
import { lentBy, RoleRun, runKey, writtenParts, type Lent, type RoleParts } from './role-run';
import type { Setup } from './setup';
import type { Reads } from './standing';

const memosOf = perObject<Project, Map<Semantics, Memo>>(() => new Map());

const staticCalls = (): Map<Play, CallSite[]> => new Map();
const inventories = (): Map<string, InventoryVariables> => new Map();

export interface PlanOptions {
  /** False is the mode against which the caches are tested. */
  readonly cached?: boolean;
  /** For a check: the tasks of the roles that the target calls are followed only for what they leave behind, and most are not listed. */
  readonly ownOnly?: boolean;
}

/** What does not depend on the host, worked out once for all the plans of a setup. */
export class PlanContext {
  readonly memo: Memo | undefined;
  readonly outcomes: Outcomes | undefined;
  /** Set once a host has had more steps than the limit. */
  hasOverflowed = false;
  /** For each `assert` and `fail` that was asked about: whether it may be about the host. */
  readonly guards = new Map<Task, boolean>();
  /** What the ways to the role have read. All hosts share it, as they share outcomes. */
  readonly approachReads: Reads = { names: new Set(), files: new Set(), listed: new Set() };
  private readonly topRuns = new Map<object | undefined, Map<string, RoleRun>>();
  private readonly taskFiles = new Map<Task, Map<string, Found>>();
  private readonly playRoles = new Map<Play | undefined, RoleRun[]>();
  private readonly lent = new Map<Play | undefined, Lent>();

  constructor(
    readonly setup: Setup,
    readonly options: PlanOptions = {},
  ) {
    this.memo = options.cached === false ? undefined : memoFor(setup);
    this.outcomes = this.memo && new Outcomes();
  }

  findRole(name: string, frame: Frame): Role | undefined {
    const search = { playbookFolder: frame.playbookFolder, from: frame.roles[0], collections: frame.play?.collections ?? [] };
    return findRole(this.setup.project, name, search);
  }

  findTaskFile(name: string, task: Task, frame: Frame): Found {
    const key = `${name}\0${frame.playbookFolder}\0${frame.roles[0]?.path}\0${frame.inHandlers}\0${frame.includes.join('\0')}`;
    return cached(
      cached(this.taskFiles, task, () => new Map<string, Found>()),
      key,
      () => firstExisting(this.setup.project, taskFileCandidates(name, frame, task.inclusion?.dynamic === true, task.node.file.path)),
    );
  }

  roleRun(role: Role, call: RoleCall | Task | undefined, parts: RoleParts, frame: Frame): RoleRun {
    if (frame.role && call) return frame.role.child(role, call, parts);
    const context = { semantics: this.setup.semantics, playbookFolder: frame.playbookFolder, collections: frame.play?.collections ?? [] };
    const byTarget = cached(this.topRuns, call, () => new Map<string, RoleRun>());
    return cached(byTarget, runKey(role, parts), () => new RoleRun(role, call, parts, undefined, context));
  }

  callsLoadedWith(play: Play): readonly CallSite[] {
    return cached(this.setup.project.derive(staticCalls), play, () => staticCallsIn(this.setup.project, play));
  }

  /** The roles that are loaded with a play, without their dependencies: those under `roles`, then those imported. */
  rolesOfPlay(playFrame: Frame): readonly RoleRun[] {
    return cached(this.playRoles, playFrame.play, () => this.findRolesOfPlay(playFrame));
  }

  private findRolesOfPlay(playFrame: Frame): RoleRun[] {
    const { play } = playFrame;
    const lenders = this.setup.varsFrom.map((role) => this.roleRun(role, undefined, {}, playFrame));
    if (!play)
      return this.setup.role ? [...lenders, this.roleRun(this.setup.role, undefined, { tasks: this.setup.tasksFrom }, playFrame)] : lenders;
    const calls = this.callsLoadedWith(play).flatMap(({ hops }) => {
      const hop = hops.at(-1);
      return hop?.kind === 'role' && (hop.item.kind === 'task' || hops.at(-2)?.kind === 'play') ? [hop] : [];
    });
    const ordered = [...calls.filter(({ item }) => item.kind === 'role'), ...calls.filter(({ item }) => item.kind === 'task')];
    return [...lenders, ...ordered.map(({ role, item }) => this.roleRun(role, item, writtenParts(item), playFrame))];
  }

  lentTo(playFrame: Frame): Lent {
    return cached(this.lent, playFrame.play, () => lentBy(this.rolesOfPlay(playFrame)));
  }

  inventoryVariables(playbookFolder: string | undefined, groups: readonly string[], host: string): InventoryVariables {
    const { project, inventory } = this.setup;
    return cached(project.derive(inventories), [inventory?.path, playbookFolder, host, ...groups].join('\0'), () =>
      inventoryVariables(project, inventory, playbookFolder, groups, host),
    );
  }
}

function memoFor({ project, semantics }: Setup): Memo {
  return cached(memosOf(project), semantics, () => new Memo());
}
