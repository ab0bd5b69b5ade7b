import { cached, perObject } from '../base/cache';
import { baseName, dirName, fileAndLine, relativePath, resolvePath } from '../base/paths';
import type { Location, SourceFile } from '../base/source';
import { fitsParts, literalParts, variablePart } from '../model/name-pattern';
import { playsOf, type Play, type PlaybookImport } from '../model/playbook';
import type { RoleCall } from '../model/role-meta';
import { literalArgument, tasksOf, type Block, type Task, type TaskItem } from '../model/tasks';
import { hasTemplates, textOf } from '../model/values';
import { scalarsOf } from '../yaml/query';
import { firstExisting, pathOf, taskFileCandidates, type FileSearch } from './file-lookup';
import { isTestFile, type Project } from './project';
import type { Role } from './role';
import { findPlaybook, findRole } from './role-lookup';

/** One step on the way from a playbook to a role. */
export type Hop =
  | { readonly kind: 'playbook'; readonly item: PlaybookImport }
  | { readonly kind: 'play'; readonly item: Play }
  | { readonly kind: 'block'; readonly item: Block }
  | { readonly kind: 'tasks'; readonly item: Task; readonly name: string; readonly path: string }
  | { readonly kind: 'role'; readonly item: RoleCall | Task; readonly role: Role };

/** A place where a playbook, directly or not, runs a role. */
export interface CallSite {
  /** `FILE:LINE` of the call, from the project's root. */
  readonly id: string;
  readonly location: Location;
  readonly playbook: string;
  readonly role: Role;
  readonly tasksFrom: string | undefined;
  /** The last one is the call itself. */
  readonly hops: readonly Hop[];
}

export function playOf({ hops }: CallSite): Play | undefined {
  return hops.find((hop) => hop.kind === 'play')?.item;
}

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

interface Place extends FileSearch {
  readonly collections: readonly string[];
  readonly hops: readonly Hop[];
}

/** `upgrade` for `upgrade.yml`, and undefined for `main`. */
export function entryPointName(tasksFrom: string | undefined): string | undefined {
  const name = tasksFrom?.replace(/\.(ya?ml|json)$/, '');
  return name === 'main' ? undefined : name;
}

/** Walks a playbook as written, on no host. Each role and file is entered once. */
class CallFinder {
  private readonly entered = new Set<string>();

  /** `onlyStatic`: leave out includes, which leaves what Ansible loads before the play starts. */
  constructor(
    private readonly project: Project,
    private readonly playbook: string,
    private readonly onlyStatic = false,
  ) {}

  private enter(key: string): boolean {
    return !this.entered.has(key) && Boolean(this.entered.add(key));
  }

  *inPlaybook(path: string, hops: readonly Hop[]): Generator<CallSite> {
    if (!this.enter(path)) return;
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
    const id = fileAndLine(this.project.root, item.node);
    yield { id, location: item.node, playbook: this.playbook, role, tasksFrom: entryPointName(tasksFrom), hops };
    if (!this.enter(`${role.path}#${tasksFrom ?? ''}`)) return;
    const place = { ...outer, roles: [role, ...outer.roles], includes: [], hops };
    for (const dependency of role.meta.dependencies) yield* this.inCall(dependency, place);
    for (const file of role.entryFiles('tasks', tasksFrom)) yield* this.inFile(file, place);
  }

  private *inFile(path: string, place: Place): Generator<CallSite> {
    // Most task files call nothing, and need not be parsed.
    const source = this.project.read(path);
    if (source && mayIncludeAnything(source)) yield* this.inItems(tasksOf(this.project.load(path)?.root), place);
  }

  private *inItems(items: readonly TaskItem[], place: Place): Generator<CallSite> {
    for (const item of items) {
      if (item.kind === 'block') {
        yield* this.inItems([...item.body, ...item.rescue, ...item.always], { ...place, hops: [...place.hops, { kind: 'block', item }] });
      } else if (item.inclusion && !(this.onlyStatic && item.inclusion.dynamic)) {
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
    if (!name || !path || !this.enter(path)) return;
    yield* this.inFile(path, { ...place, includes: [name, ...place.includes], hops: [...place.hops, { kind: 'tasks', item, name, path }] });
  }

  /** A name such as `engines/{{ engine }}` may call any role that fits it. */
  private rolesNamed(task: Task, argument: string, place: Place): Role[] {
    const parts = literalParts(task.arguments.get(argument)?.value);
    if (parts.length > 1) return this.onlyStatic || parts.join('') === '' ? [] : this.rolesFitting(parts, task);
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

/** The roles that are loaded with a play: its `roles`, their dependencies, and every `import_role`. */
export function staticCallsIn(project: Project, play: Play): CallSite[] {
  return [...new CallFinder(project, play.node.file.path, true).inPlay(play, [])];
}

const UNDOES_OR_AMENDS = /reset|remove|uninstall|teardown|destroy|delete|clean|upgrade|update|scale|recover|restore|backup|restart/;

/** The likeliest way to run the project first: a playbook that no other imports, near the root, and not one that undoes or amends. */
function rankedPlaybooks(project: Project): string[] {
  const paths = project.files.filter((path) => project.mayBePlaybook(path));
  const imported = new Set(
    paths
      .filter((path) => !isTestFile(project, path))
      .flatMap((path) =>
        [...(project.read(path)?.text ?? '').matchAll(/import_playbook:\s*["']?([^\s"']+)/g)].map((match) =>
          findPlaybook(project, match[1] ?? '', path),
        ),
      ),
  );
  const rank = (path: string): number =>
    (isTestFile(project, path) ? 10_000 : 0) +
    (imported.has(path) && !/^site\./.test(baseName(path)) && dirName(path) !== project.root ? 1000 : 0) +
    (UNDOES_OR_AMENDS.test(baseName(path)) ? 100 : 0) +
    2 * path.split('/').length -
    (/^(site|main)\./.test(baseName(path)) ? 1 : 0);
  return paths
    .map((path) => ({ path, rank: rank(path) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ path }) => path);
}

/** Call sites, found only as far as they are asked for: the first is often known after a few files. */
class CallGraph {
  private readonly searches = new Map<string, { found: CallSite[]; rest: Iterator<CallSite> }>();

  constructor(
    private readonly project: Project,
    readonly playbooks: readonly string[] = rankedPlaybooks(project),
  ) {}

  *sitesIn(playbook: string): Generator<CallSite> {
    const search = cached(this.searches, playbook, () => ({
      found: [] as CallSite[],
      rest: new CallFinder(this.project, playbook).inPlaybook(playbook, []),
    }));
    for (let index = 0; ; index++) {
      const next = index < search.found.length ? undefined : search.rest.next();
      if (next && !next.done) search.found.push(next.value);
      const site = search.found[index];
      if (!site) return;
      yield site;
    }
  }

  *sitesOf(role: Role, isSearched: (playbook: string) => boolean): Generator<CallSite> {
    for (const playbook of this.playbooks) {
      if (isSearched(playbook)) for (const site of this.sitesIn(playbook)) if (site.role === role) yield site;
    }
  }
}

const graphs = new WeakMap<Project, { revision: number; graph: CallGraph }>();
const CALLS_NOTHING = /\/(vars|defaults|templates|group_vars|host_vars)\//;

const HOLDS_NO_PLAYS = /\/(tasks|handlers|meta|vars|defaults|group_vars|host_vars)\//;

function graphOf(project: Project): CallGraph {
  const { workspace } = project;
  const known = graphs.get(project);
  const changed = known ? workspace.changedSince(known.revision).map((path) => path.slice(project.root.length)) : [];
  const playbooks = changed.every((path) => HOLDS_NO_PLAYS.test(path)) ? known?.graph.playbooks : undefined;
  const graph = known && changed.every((path) => CALLS_NOTHING.test(path)) ? known.graph : new CallGraph(project, playbooks);
  graphs.set(project, { revision: workspace.revision, graph });
  return graph;
}

/** Every place that calls a role, the likeliest first and those of tests last. */
export function callSitesOf(role: Role, isSearched: (playbook: string) => boolean = () => true): CallSite[] {
  const byId = new Map<string, CallSite>();
  for (const site of graphOf(role.project).sitesOf(role, isSearched)) if (!byId.has(site.id)) byId.set(site.id, site);
  return [...byId.values()];
}

/** Without those of tests. */
export const realCallSitesOf = (role: Role): CallSite[] => callSitesOf(role, (playbook) => !isTestFile(role.project, playbook));

/** The parameters and `vars` of the call itself, as they are written. */
export function variablesGivenAt({ hops }: CallSite): string[] {
  const call = hops.at(-1)?.item;
  const tables = call?.kind === 'role' ? [call.params, call.keywords?.vars] : call?.kind === 'task' ? [call.vars] : [];
  return tables.flatMap((table) => [...(table?.values() ?? [])].map(({ name, node }) => `${name}: ${node?.file.slice(node)}`)).sort();
}

function labelOf({ hops }: CallSite): string {
  const [call, around] = [hops.at(-1)?.item, hops.at(-2)?.item];
  return call?.kind === 'task' ? call.name : around?.kind === 'play' ? around.name : '';
}

/** `FILE#NAME`, with the name of the task or play. Unlike the id, it outlives edits above the call, so it is what gets stored. */
export function callSiteKey(site: CallSite): string {
  const { file, start } = site.location;
  const isEarlierTwin = (other: CallSite): boolean =>
    other.location.file.path === file.path && other.location.start < start && labelOf(other) === labelOf(site);
  const earlier = callSitesOf(site.role).filter(isEarlierTwin).length;
  return `${relativePath(site.role.project.root, file.path)}#${labelOf(site)}${earlier > 0 ? `#${earlier + 1}` : ''}`;
}

/** By its key or id. A name or line that has changed since it was stored still finds the file's only call of the role. */
export function callSiteNamed(role: Role, name: string): CallSite | undefined {
  for (const site of graphOf(role.project).sitesOf(role, () => true)) if (site.id === name) return site;
  const path = resolvePath(role.project.root, name.replace(/#.*|:\d+$/s, ''));
  const inFile = callSitesOf(role).filter(({ location }) => location.file.path === path);
  return inFile.length === 1 ? inFile[0] : inFile.find((site) => callSiteKey(site) === name);
}

/** Every call of a role that a playbook may make, directly or not. They are found only as far as they are asked for. */
export function callSitesIn(project: Project, playbook: string): Iterable<CallSite> {
  return graphOf(project).sitesIn(playbook);
}

/** Whether a call happens only under some condition, or only if a templated name comes out as this one. */
function isConditional({ hops }: CallSite): boolean {
  return hops.some(({ item }) =>
    item.kind === 'role' ? item.keywords?.when.length : item.when.length > 0 || (item.kind === 'task' && hasTemplates(item.args)),
  );
}

/** The first call site outside tests that `accepts` takes. If that one is conditional, then the most direct in its playbook. */
export function findCallSite(role: Role, accepts: (site: CallSite) => boolean): CallSite | undefined {
  let best: CallSite | undefined;
  for (const site of graphOf(role.project).sitesOf(role, (playbook) =>
    best ? playbook === best.playbook : !isTestFile(role.project, playbook),
  )) {
    if (!accepts(site)) continue;
    if (!isConditional(site)) return site;
    if (!best || site.hops.length < best.hops.length) best = site;
  }
  return best;
}
