import { sameItems } from '../base/lists';
import { baseName } from '../base/paths';
import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';
import { moduleName } from '../catalog/module-names';
import { namesFilteredByAll, packageMapOf, type PackageMap } from '../model/package-map';
import type { Task } from '../model/tasks';
import { textOf } from '../model/values';
import { entriesTable } from '../model/variables';
import type { Viewpoint } from '../plan/query/scopes-at';
import type { Setup } from '../plan/query/setup';
import { CONFIG_FILE } from '../project/project-root';
import { hasJinjaExtension } from '../project/template-files';
import type { YamlEntry, YamlMap } from '../yaml/nodes';
import { isEntry } from '../yaml/query';
import { MapNode } from '../yaml/tree';
import { viewpointsIn, type Cursor } from './cursor';
import type { ReadyPlans } from './ready-plans';

export interface Manners {
  /** The file has the language id `ansible`, so Red Hat's extension already gives the docs of modules and their options. */
  readonly besideAnsibleExtension?: boolean;
  /** How the editor names a file, for links. */
  readonly uriOf: (path: string) => string;
}

let lastHosts: readonly Host[] = [];

/** The same array for the same hosts, since wordings and lists of names are cached on it. */
function intern(hosts: readonly Host[]): readonly Host[] {
  if (!sameItems(hosts, lastHosts)) lastHosts = hosts;
  return lastHosts;
}

/** A cursor, with what the plans know about its place. */
export class Surroundings {
  readonly setup: Setup;
  readonly hosts: readonly Host[];
  readonly views: readonly Viewpoint[];

  constructor(
    readonly cursor: Cursor,
    readonly ready: ReadyPlans,
    readonly manners: Manners,
  ) {
    this.setup = ready.setup;
    this.hosts = intern(ready.plans.map(({ host }) => host));
    this.views = viewpointsIn(ready.plans, ready.planned, cursor);
  }

  get task(): Task | undefined {
    return this.cursor.owner?.kind === 'task' ? this.cursor.owner : undefined;
  }

  /** The catalog's name for the module of the task at the cursor, or `''`. */
  get module(): string {
    return this.task ? moduleName(this.task.module, this.setup.semantics) : '';
  }

  /** The keys from the task or block down to the cursor. */
  get keysInOwner(): readonly string[] {
    const { owner, yamlPath, keys } = this.cursor;
    const at = owner ? yamlPath.indexOf(owner.node) : -1;
    return at < 0 ? [] : keys.slice(yamlPath.slice(0, at).filter(isEntry).length);
  }

  /** The hosts that get to the cursor; all, if none does. */
  get reached(): readonly Viewpoint[] {
    return preferring(this.views, ({ reached }) => reached);
  }

  /** `Debian 12+, Ubuntu`, `all but Flatcar`, `all hosts`. */
  describe(hosts: readonly Host[]): string {
    if (this.hosts.length === 1 && hosts[0]) return hosts[0].id;
    const wording = describeHosts(
      hosts.map(({ id }) => id),
      this.hosts,
    );
    return wording === 'all' ? 'all hosts' : wording === 'none' ? 'no host' : wording;
  }
}

/** The items that pass a test; all, if none does. */
export function preferring<T>(items: readonly T[], test: (item: T) => boolean): readonly T[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}

export function hostsOf(views: readonly Viewpoint[]): Host[] {
  return views.map(({ plan }) => plan.host);
}

export function isConfigFile(path: string): boolean {
  return baseName(path) === CONFIG_FILE;
}

/** Ansible only copies what is in a role's `files`, and outside a role a folder `templates` may as well be Helm's. */
export function isAnsibles({ setup: { role } }: ReadyPlans, path: string): boolean {
  return role ? !path.startsWith(`${role.path}/files/`) : !path.includes('/templates/') || hasJinjaExtension(path);
}

/** The entry of the variable whose value holds the cursor, in a vars file or under `vars`, and the entries below it. */
export function variablePath({ document, yamlPath, file }: Cursor): YamlEntry[] {
  const entries = yamlPath.filter(isEntry);
  if (document?.root?.kind === 'map') return /\/meta\/[^/]+$/.test(file.path) ? [] : entries;
  const at = entries.findIndex(({ key }) => /^(vars|(ansible\.builtin\.)?set_fact)$/.test(textOf(key) ?? ''));
  return at < 0 ? [] : entries.slice(at + 1);
}

/** The cursor's place in a package map. */
export interface MapPlace {
  readonly form: PackageMap['form'];
  /** As it is now. Undefined while it has no entry yet. */
  readonly map: PackageMap | undefined;
  /** From the package's entry down. */
  readonly entries: readonly YamlEntry[];
}

export function mapPlaceOf({ cursor, setup: { role, project } }: Surroundings): MapPlace | undefined {
  const [variable, ...entries] = variablePath(cursor);
  const [definition] = variable ? entriesTable([variable]).values() : [];
  if (!definition || (cursor.onKey && entries.length === 0)) return undefined;
  const files = project.readAll(role?.yamlFiles ?? [cursor.file.path]);
  const filtered = files.some((file) => namesFilteredByAll(file).includes(definition.name));
  const { node } = definition;
  if (node?.kind !== 'map') return filtered ? { form: 'conditions', map: undefined, entries } : undefined;
  // The entry that is being typed has no shape yet, and must not speak against the others.
  const others = (): YamlMap =>
    new MapNode(
      node.file,
      node.start,
      node.end,
      node.flow,
      node.written.filter((entry) => entry !== entries[0]),
    );
  const form = (packageMapOf(definition, filtered) ?? packageMapOf({ name: definition.name, value: null, node: others() }, false))?.form;
  return form && { form, map: { definition, node, form }, entries };
}
