import { cached, groupBy } from '../base/cache';
import { baseName, dirName, joinPath } from '../base/paths';
import { playsOf, type Play } from '../model/playbook';
import { flattenTasks, literalArgument, type Task } from '../model/tasks';
import { textOf } from '../model/values';
import { CallFinder, itemsThatMayCall } from './call-finder';
import type { CallSite } from './call-sites';
import { isTestFile, projectFor, type Project } from './project';
import type { Role } from './role';
import { findPlaybook } from './role-lookup';
import type { Workspace } from './workspace';

const CALLS_NOTHING = /\/(vars|defaults|templates|group_vars|host_vars)\//;
const HOLDS_NO_PLAYS = /\/(tasks|handlers|meta|vars|defaults|group_vars|host_vars)\//;
const UNDOES_OR_AMENDS = /reset|remove|uninstall|teardown|destroy|delete|clean|upgrade|update|scale|recover|restore|backup|restart/;

const playbookPaths = (project: Project): string[] => project.files.filter((path) => project.mayBePlaybook(path));

export function playbooksImportedBy(project: Project, path: string): string[] {
  // Most playbooks import none, and need not be parsed.
  const items = project.read(path)?.text.includes('import_playbook') ? playsOf(project.load(path)?.root) : [];
  return items.flatMap((item) => (item.kind === 'import' ? [findPlaybook(project, textOf(item.target) ?? '', path)] : []));
}

/** A playbook that another one imports is planned as a part of that. */
export function outermostPlaybooks(workspace: Workspace, playbooks: readonly string[]): string[] {
  const importsOf = (path: string): string[] => playbooksImportedBy(projectFor(workspace, path), path);
  const imported = new Set(playbooks.flatMap(importsOf));
  const reached = new Set(playbooks.filter((path) => !imported.has(path)));
  for (const path of reached) for (const each of importsOf(path)) reached.add(each);
  // What is left imports itself in a circle.
  return playbooks.filter((path) => !imported.has(path) || !reached.has(path));
}

/** The outermost playbooks that are no tests. */
export function mainPlaybooks(project: Project): string[] {
  return outermostPlaybooks(
    project.workspace,
    project.playbooks.filter((path) => !isTestFile(project, path)),
  );
}

/** By others than tests. */
export function importedPlaybooks(project: Project): Set<string> {
  return new Set(project.derive(playbookPaths).flatMap((path) => (isTestFile(project, path) ? [] : playbooksImportedBy(project, path))));
}

/** The likeliest way to run the project first: a playbook that no other imports, near the root, and not one that undoes or amends. */
function rankedPlaybooks(project: Project): string[] {
  const [paths, imported] = [project.derive(playbookPaths), project.derive(importedPlaybooks)];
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

/** Whether a role calls no other, and includes only task files of its own. */
function isLeaf(role: Role): boolean {
  const files = role.files('tasks');
  const staysInRole = (task: Task): boolean => {
    if (task.inclusion?.of !== 'tasks') return !task.inclusion;
    const name = literalArgument(task, task.inclusion.argument);
    const isIn = (folder: string): boolean => files.includes(`${folder}/${name}`);
    return name === undefined || isIn(joinPath(role.path, 'tasks')) || isIn(dirName(task.node.file.path));
  };
  return files.every((path) => flattenTasks(itemsThatMayCall(role.project, path)).every(staysInRole));
}

/** A playbook's calls, once for each route that gives them other variables. */
export interface Routes {
  readonly byRole: ReadonlyMap<Role, readonly CallSite[]>;
  readonly isPastLimit: boolean;
}

/** Call sites, found only as far as they are asked for: the first is often known after a few files. */
class CallGraph {
  private readonly searches = new Map<string, { found: CallSite[]; rest: Iterator<CallSite> }>();
  private readonly staticSites = new WeakMap<Play, CallSite[]>();
  private readonly routes = new Map<string, Routes>();
  private readonly consulted = new Set<string>();

  constructor(
    private readonly project: Project,
    readonly playbooks: readonly string[] = rankedPlaybooks(project),
  ) {}

  /** Most edits are to files that lead to no call, neither before nor after. */
  outlives(edited: string): boolean {
    const { project } = this;
    if (CALLS_NOTHING.test(project.fromRoot(edited))) return true;
    const role = this.consulted.has(edited) ? undefined : project.roleOf(edited);
    return role !== undefined && (role.files('handlers').includes(edited) || (role.files('tasks').includes(edited) && isLeaf(role)));
  }

  staticSitesIn(play: Play): readonly CallSite[] {
    return cached(this.staticSites, play, () => [
      ...new CallFinder(this.project, play.node.file.path, this.consulted, 'static').inPlay(play, []),
    ]);
  }

  routesIn(playbook: string): Routes {
    return cached(this.routes, playbook, () => {
      const finder = new CallFinder(this.project, playbook, this.consulted, 'routes');
      return { byRole: groupBy(finder.inPlaybook(playbook, []), ({ role }) => role), isPastLimit: finder.isPastLimit };
    });
  }

  *sitesIn(playbook: string): Generator<CallSite> {
    const search = cached(this.searches, playbook, () => ({
      found: [] as CallSite[],
      rest: new CallFinder(this.project, playbook, this.consulted).inPlaybook(playbook, []),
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

export function graphOf(project: Project): CallGraph {
  const { workspace } = project;
  const known = graphs.get(project);
  if (known?.revision === workspace.revision) return known.graph;
  const changed = known ? workspace.changedSince(known.revision) : [];
  const playbooks = changed.every((path) => HOLDS_NO_PLAYS.test(project.fromRoot(path))) ? known?.graph.playbooks : undefined;
  const graph = known && changed.every((path) => known.graph.outlives(path)) ? known.graph : new CallGraph(project, playbooks);
  graphs.set(project, { revision: workspace.revision, graph });
  return graph;
}
