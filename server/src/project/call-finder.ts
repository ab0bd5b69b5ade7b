import { perObject } from '../base/cache';
import { LIMITS } from '../base/limits';
import { dirName, fileAndLine } from '../base/paths';
import type { SourceFile } from '../base/source';
import { fitsParts, literalParts, variablePart } from '../model/name-pattern';
import { playsOf, type Play } from '../model/playbook';
import type { RoleCall } from '../model/role-meta';
import { childrenOf, literalArgument, tasksOf, type Task, type TaskItem } from '../model/tasks';
import { textOf } from '../model/values';
import { scalarsOf } from '../yaml/query';
import { settersBefore } from './call-setters';
import type { CallSite, Hop } from './call-sites';
import { firstExisting, pathOf, taskFileCandidates, type FileSearch } from './file-lookup';
import type { Project } from './project';
import type { Role } from './role';
import { findPlaybook, findRole } from './role-lookup';

interface Place extends FileSearch {
  readonly collections: readonly string[];
  readonly hops: readonly Hop[];
}

/** `upgrade` for `upgrade.yml`, and undefined for `main`. */
export function entryPointName(tasksFrom: string | undefined): string | undefined {
  const name = tasksFrom?.replace(/\.(ya?ml|json)$/, '');
  return name === 'main' ? undefined : name;
}

function givesVariables({ item }: Hop): boolean {
  return item.kind === 'role' ? item.params.size > 0 || !!item.keywords?.vars.size : item.kind === 'play' || item.vars.size > 0;
}

/** The places that give a route its variables. One that meets a place again has gone round in a circle. */
function giversOn(project: Project, hops: readonly Hop[]): Set<string> {
  const lastSetters = settersBefore(project, hops).flatMap((tasks) => tasks.slice(-1));
  const givers = [...hops.filter(givesVariables).map(({ item }) => item), ...lastSetters];
  return new Set(givers.map(({ node }) => `${node.file.path}:${node.start}`));
}

/** Walks a playbook as written, on no host. */
export class CallFinder {
  private readonly entered = new Set<string>();

  /**
   * `consulted` is given the files on the way to a call, and those that a role or play takes from outside its `tasks`.
   * Each role and file is entered `once`; or so, and only if Ansible loads it before the play starts (`static`); or once for each of the
   * `routes` that give it other variables.
   */
  constructor(
    private readonly project: Project,
    private readonly playbook: string,
    private readonly consulted: Set<string>,
    private readonly mode: 'once' | 'static' | 'routes' = 'once',
  ) {}

  /** From then on, each role and file is entered only once. */
  get isPastLimit(): boolean {
    return this.entered.size >= LIMITS.routes;
  }

  private enter(name: string, hops: readonly Hop[]): boolean {
    const isByRoute = this.mode === 'routes' && !this.isPastLimit;
    const key = [name, ...(isByRoute ? giversOn(this.project, hops) : [])].join('\0');
    return !this.entered.has(key) && Boolean(this.entered.add(key));
  }

  *inPlaybook(path: string, hops: readonly Hop[]): Generator<CallSite> {
    if (!this.enter(path, hops)) return;
    for (const item of playsOf(this.project.load(path)?.root)) {
      if (item.kind === 'play') yield* this.inPlay(item, hops);
      else yield* this.inPlaybook(findPlaybook(this.project, textOf(item.target) ?? '', path), [...hops, { kind: 'playbook', item }]);
    }
  }

  *inPlay(play: Play, outer: readonly Hop[]): Generator<CallSite> {
    const hops: Hop[] = [...outer, { kind: 'play', item: play }];
    const place = {
      playbookFolder: dirName(play.node.file.path),
      roles: [],
      includes: [],
      inHandlers: false,
      collections: play.collections,
      hops,
    };
    yield* this.inItems(play.preTasks, place);
    for (const call of play.roles) yield* this.inCall(call, place);
    yield* this.inItems([...play.tasks, ...play.postTasks], place);
  }

  private *inCall(call: RoleCall, place: Place): Generator<CallSite> {
    const role = findRole(this.project, textOf(call.nameNode) ?? '', { ...place, from: place.roles[0] });
    if (role) yield* this.inRole(role, call, undefined, place);
  }

  private *inRole(role: Role, item: RoleCall | Task, tasksFrom: string | undefined, outer: Place): Generator<CallSite> {
    const hops: Hop[] = [...outer.hops, { kind: 'role', item, role }];
    for (const hop of hops) this.consulted.add(hop.item.node.file.path);
    const id = fileAndLine(this.project.root, item.node);
    yield { id, location: item.node, playbook: this.playbook, role, tasksFrom: entryPointName(tasksFrom), hops };
    if (!this.enter(`${role.path}#${tasksFrom ?? ''}`, hops)) return;
    const place = { ...outer, roles: [role, ...outer.roles], includes: [], hops };
    for (const dependency of role.meta.dependencies) yield* this.inCall(dependency, place);
    for (const file of role.entryFiles('tasks', tasksFrom)) yield* this.inFile(file, place);
  }

  private *inFile(path: string, place: Place): Generator<CallSite> {
    yield* this.inItems(itemsThatMayCall(this.project, path), place);
  }

  private *inItems(items: readonly TaskItem[], place: Place): Generator<CallSite> {
    for (const item of items) {
      if (item.kind === 'block') {
        yield* this.inItems(childrenOf(item), { ...place, hops: [...place.hops, { kind: 'block', item }] });
      } else if (item.inclusion && !(this.mode === 'static' && item.inclusion.dynamic)) {
        const { of, argument, dynamic } = item.inclusion;
        if (of === 'tasks') yield* this.inIncludedFile(item, literalArgument(item, argument), dynamic, place);
        else
          for (const role of this.rolesNamed(item, argument, place))
            yield* this.inRole(role, item, literalArgument(item, 'tasks_from'), place);
      }
    }
  }

  private *inIncludedFile(item: Task, name: string | undefined, dynamic: boolean, place: Place): Generator<CallSite> {
    const path = name && pathOf(firstExisting(this.project, taskFileCandidates(this.project, name, place, dynamic, item.node.file.path)));
    if (!name || !path) return;
    const hops: Hop[] = [...place.hops, { kind: 'tasks', item, name, path }];
    if (!this.enter(path, hops)) return;
    if (!place.roles[0]?.files('tasks').includes(path)) this.consulted.add(path);
    yield* this.inFile(path, { ...place, includes: [name, ...place.includes], hops });
  }

  /** A name such as `engines/{{ engine }}` may call any role that fits it. */
  private rolesNamed(task: Task, argument: string, place: Place): Role[] {
    const parts = literalParts(task.arguments.get(argument)?.value);
    if (parts.length > 1) return this.mode === 'static' || parts.join('') === '' ? [] : this.rolesFitting(parts, task);
    const role = findRole(this.project, parts[0] ?? '', { ...place, from: place.roles[0] });
    return role ? [role] : [];
  }

  /** If the task itself spells out some of the names, in its loop or its `vars`, then only those. */
  private rolesFitting(parts: readonly string[], task: Task): Role[] {
    const depth = parts.join('').split('/').length;
    const fitting = this.project.roles.filter(({ name }) => fitsParts(parts, name) && name.split('/').length === depth);
    const words = new Set([task.loop?.node, task.node.get('vars')].flatMap(scalarsOf).map(textOf));
    const spelled = fitting.filter(({ name }) => words.has(variablePart(parts, name)));
    return spelled.length > 0 ? spelled : fitting;
  }
}

const mayIncludeAnything = perObject((file: SourceFile) => /\b(include|import)(_tasks|_role)?["']?\s*:/.test(file.text));

/** Most task files call nothing, and need not be parsed. */
export function itemsThatMayCall(project: Project, path: string): readonly TaskItem[] {
  const source = project.read(path);
  return source && mayIncludeAnything(source) ? tasksOf(project.load(path)?.root) : [];
}
