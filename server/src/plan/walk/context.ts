import { cached, KeyedCache, perObject } from '../../base/cache';
import type { Semantics } from '../../catalog/semantics';
import { Memo } from '../../jinja/memo';
import { toBoolean } from '../../jinja/python';
import type { Value } from '../../jinja/values';
import type { Play } from '../../model/playbook';
import type { RoleCall } from '../../model/role-meta';
import type { Task } from '../../model/tasks';
import { hasTemplates, mapOf, textsOf } from '../../model/values';
import { NO_VARS, type VarTable } from '../../model/variables';
import { staticCallsIn } from '../../project/call-sites';
import { firstExisting, taskFileCandidates, type Found } from '../../project/file-lookup';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import { findRole } from '../../project/role-lookup';
import { Changing } from '../scope/changing';
import { rootFrame, trailOf, type Frame } from '../scope/frame';
import { over } from '../scope/layers';
import { playNames } from '../scope/play-names';
import { Outcomes } from '../scope/outcomes';
import { lentBy, RoleRun, runKey, writtenParts, type Lent, type RoleParts } from '../scope/role-run';
import { PlayScopes } from '../scope/play-scope';
import type { Setup } from '../setup/setup';
import type { Reads } from '../scope/host-scope';

const memosOf = perObject<Project, Map<Semantics, Memo>>(() => new Map());

const assignedIn = perObject<Project, Set<string>>(() => new Set());

const topRuns = (): KeyedCache<RoleRun> => new KeyedCache();

export interface PlanOptions {
  /** False is the mode against which the caches are tested. */
  readonly cached?: boolean;
  /** For a check: the tasks of the roles that the target calls are followed only for what they leave behind, and most are not listed. */
  readonly ownOnly?: boolean;
  /** No edit will follow, so the hosts' states at the call site are dropped with the plans. They hold much memory. */
  readonly once?: boolean;
  /** The role has been checked at another call, so no variants are made, and only what breaks this one is wanted. */
  readonly furtherCall?: boolean | undefined;
}

/** What does not depend on the host, worked out once for all the plans of a setup. */
export class PlanContext {
  readonly memo: Memo | undefined;
  readonly outcomes: Outcomes | undefined;
  /** Those on the way to the role are kept apart, so that all that they rest on is in `approachReads`. */
  readonly approachOutcomes: Outcomes | undefined;
  /** Every name that a task has set, in any plan of the project: a host's state at a call site outlives its context. */
  readonly assigned: Set<string>;
  readonly rootFrame: Frame;
  readonly playScopes = new PlayScopes(this);
  /** Set once a host has had more steps than the limit. */
  hasOverflowed = false;
  /** The catalog's name for each task's module, where no template gives it. */
  readonly modules = new Map<Task, string>();
  /** For each `assert` and `fail` that was asked about: whether it may be about the host. */
  readonly guards = new Map<Task, boolean>();
  /** What the ways to the role have read. All hosts share it, as they share outcomes. */
  readonly approachReads: Reads = { names: new Set(), files: new Set() };
  /** The contexts of a project share them, since each role of a play is planned in its own. */
  private readonly topRuns: KeyedCache<RoleRun>;
  private readonly foundRoles = new KeyedCache<Role | undefined>();
  private readonly taskFiles = new KeyedCache<Found>();
  private readonly playRoles = new Map<Play | undefined, RoleRun[]>();
  private readonly names = new Map<Play, VarTable>();
  private readonly lent = new Map<Play | undefined, Lent>();

  constructor(
    readonly setup: Setup,
    readonly options: PlanOptions = {},
  ) {
    this.memo = options.cached === false ? undefined : memoFor(setup);
    this.rootFrame = rootFrame(setup.project.root);
    this.topRuns = setup.project.derive(topRuns);
    this.assigned = assignedIn(setup.project);
    const changing = new Changing(this.assigned);
    this.outcomes = this.memo && new Outcomes(changing);
    this.approachOutcomes = this.memo && new Outcomes(changing);
  }

  /** `task` is the include or import that names it. */
  findRole(name: string, frame: Frame, task?: Task): Role | undefined {
    return this.foundRoles.get([frame.play, frame.roles[0], task, name], () => {
      const around = [task?.node, ...trailOf(frame).map(({ kind, node }) => (kind === 'block' ? node : undefined))];
      const listed = around.flatMap((node) => textsOf(mapOf(node)?.get('collections')));
      const collections = [...listed, ...(frame.play?.collections ?? [])];
      return findRole(this.setup.project, name, { playbookFolder: frame.playbookFolder, from: frame.roles[0], collections });
    });
  }

  /** Whether a role's defaults and vars are visible to the rest of its play. `given` is the `public` of its include or import. */
  isPublic(call: RoleCall | Task | undefined, given: Value | undefined): boolean {
    const { semantics, project } = this.setup;
    const isPrivate = project.ansibleConfig?.privateRoleVars;
    const isStatic = call?.kind !== 'task' || call.inclusion?.dynamic !== true;
    if (!call) return true;
    if (!semantics.importsMayBePrivate && isStatic) return isPrivate !== true;
    return toBoolean(given ?? null) ?? (isPrivate === undefined || !semantics.includesFollowPrivacy ? isStatic : !isPrivate);
  }

  findTaskFile(name: string, task: Task, frame: Frame): Found {
    return this.taskFiles.get([task, name, frame.playbookFolder, frame.roles[0], frame.inHandlers, ...frame.includes], () =>
      firstExisting(
        this.setup.project,
        taskFileCandidates(this.setup.project, name, frame, task.inclusion?.dynamic === true, task.node.file.path),
      ),
    );
  }

  roleRun(role: Role, call: RoleCall | Task | undefined, parts: RoleParts, frame: Frame): RoleRun {
    if (frame.role && call) return frame.role.child(role, call, parts);
    const context = { semantics: this.setup.semantics, playbookFolder: frame.playbookFolder, collections: frame.play?.collections ?? [] };
    const key = [context.semantics, call, runKey(role, parts), frame.play, frame.playbookFolder];
    return this.topRuns.get(key, () => new RoleRun(role, call, parts, undefined, context));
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
    const calls = staticCallsIn(this.setup.project, play).flatMap(({ hops }) => {
      const hop = hops.at(-1);
      return hop?.kind === 'role' && (hop.item.kind === 'task' || hops.at(-2)?.kind === 'play') ? [hop] : [];
    });
    const ordered = [...calls.filter(({ item }) => item.kind === 'role'), ...calls.filter(({ item }) => item.kind === 'task')];
    return [...lenders, ...ordered.map(({ role, item }) => this.roleRun(role, item, writtenParts(item), playFrame))];
  }

  /** The names of a play, and of the roles that are loaded with it. */
  namesOf(playFrame: Frame): VarTable {
    const { play } = playFrame;
    return play
      ? cached(this.names, play, () =>
          playNames(
            play,
            this.rolesOfPlay(playFrame).filter(({ call }) => call),
          ),
        )
      : NO_VARS;
  }

  lentTo(playFrame: Frame): Lent {
    return cached(this.lent, playFrame.play, () => {
      const roles = this.rolesOfPlay(playFrame);
      // A `public` that is a template is decided when the import is reached.
      const given = (call: RoleRun['call']): Value | undefined => (call?.kind === 'task' ? call.args.get('public') : undefined);
      const { vars, defaults } = lentBy(roles.filter(({ call }) => !hasTemplates(given(call) ?? null) && this.isPublic(call, given(call))));
      const { hidesPrivateDefaults } = this.setup.semantics;
      return { vars: over('magic', this.namesOf(playFrame), vars), defaults: hidesPrivateDefaults ? defaults : lentBy(roles).defaults };
    });
  }
}

function memoFor({ project, semantics }: Setup): Memo {
  return cached(memosOf(project), semantics, () => new Memo());
}
