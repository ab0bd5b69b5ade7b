import { relativePath, resolvePath } from '../base/paths';
import type { Location } from '../base/source';
import type { Condition } from '../model/keywords';
import { playsOf, type Play, type PlaybookImport } from '../model/playbook';
import type { RoleCall } from '../model/role-meta';
import type { Block, Task } from '../model/tasks';
import { hasTemplates, textOf } from '../model/values';
import { graphOf } from './call-graph';
import { isTestFile, type Project } from './project';
import type { Role } from './role';
import { findPlaybook } from './role-lookup';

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

export function conditionsAt({ item }: Hop): readonly Condition[] {
  return item.kind === 'role' ? (item.keywords?.when ?? []) : item.when;
}

export const isUnconditional = ({ hops }: CallSite): boolean => hops.every((hop) => conditionsAt(hop).length === 0);

/** The roles that are loaded with a play: its `roles`, their dependencies, and every `import_role`. */
export function staticCallsIn(project: Project, play: Play): readonly CallSite[] {
  return graphOf(project).staticSitesIn(play);
}

/** Every place that calls a role, the likeliest first and those of tests last. */
export function callSitesOf(role: Role, isSearched: (playbook: string) => boolean = () => true): CallSite[] {
  const byId = new Map<string, CallSite>();
  for (const site of graphOf(role.project).sitesOf(role, isSearched)) if (!byId.has(site.id)) byId.set(site.id, site);
  return [...byId.values()];
}

/** Without those of tests. */
export const realCallSitesOf = (role: Role): CallSite[] => callSitesOf(role, (playbook) => !isTestFile(role.project, playbook));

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
  const sites = callSitesOf(role);
  const exact = sites.find(({ id }) => id === name);
  if (exact) return exact;
  const path = resolvePath(role.project.root, name.replace(/#.*|:\d+$/s, ''));
  const inFile = sites.filter(({ location }) => location.file.path === path);
  return inFile.length === 1 ? inFile[0] : inFile.find((site) => callSiteKey(site) === name);
}

/** Every call of a role that a playbook may make, directly or not. They are found only as far as they are asked for. */
export function callSitesIn(project: Project, playbook: string): Iterable<CallSite> {
  return graphOf(project).sitesIn(playbook);
}

/** Whether a call happens only under some condition, or only if a templated name comes out as this one. */
function isConditional(site: CallSite): boolean {
  return !isUnconditional(site) || site.hops.some(({ item }) => item.kind === 'task' && hasTemplates(item.args));
}

const distanceOf = ({ hops }: CallSite): number => hops.filter(({ kind }) => kind !== 'block').length;

/** The first call site outside tests that `accepts` takes. If that one is conditional, then the most direct in its playbook. */
export function findCallSite(role: Role, accepts: (site: CallSite) => boolean): CallSite | undefined {
  let best: CallSite | undefined;
  for (const site of graphOf(role.project).sitesOf(role, (playbook) =>
    best ? playbook === best.playbook : !isTestFile(role.project, playbook),
  )) {
    if (!accepts(site)) continue;
    if (!isConditional(site)) return site;
    if (!best || distanceOf(site) < distanceOf(best)) best = site;
  }
  return best;
}
