import { perObject } from '../base/cache';
import { InputError } from '../base/errors';
import type { Location, SourceFile } from '../base/source';
import { wordPattern } from '../base/words';
import { templateFileSite, type ExpressionSite } from '../model/expressions';
import { isPlaybook, itemsIn, playsOf } from '../model/playbook';
import { metaOf, optionsOf, type RoleCall } from '../model/role-meta';
import { builtinName, FREE_FORM } from '../model/task-action';
import { childrenOf, flattenTasks, tasksOf, type Task, type TaskItem } from '../model/tasks';
import { itemsOf, locate, mapOf } from '../model/values';
import { readInventory } from '../project/inventory-reader';
import type { Project } from '../project/project';
import type { YamlDocument, YamlMap, YamlNode } from '../yaml/nodes';
import { everySiteOf, scenariosIn } from './sites';
import { filesMentioning, isYamlInventory, kindOf } from './files';
import { usesIn } from './jinja-uses';

/** A variable's name where it is written, without quotes. `declare` is an option of `argument_specs`. */
export interface Occurrence extends Location {
  readonly name: string;
  readonly access: 'read' | 'write' | 'declare';
  /** The value, where a definition has one. */
  readonly value?: YamlNode | undefined;
}

function readsIn(site: ExpressionSite): Occurrence[] {
  return usesIn(site).names.flatMap((use) => {
    const location = locate(site.template, use);
    return location ? [{ file: location.file, start: location.start, end: location.end, name: use.name, access: 'read' as const }] : [];
  });
}

const HOST_OPTIONS = new Set(['name', 'host', 'hostname', 'group', 'groups', 'groupname']);

class Collector {
  readonly found: Occurrence[] = [];

  private at({ file, start, end }: Location, access: Occurrence['access'], value?: YamlNode): void {
    const [, quote = '', name] = /^(["']?)(\w+)\1$/.exec(file.text.slice(start, end)) ?? [];
    if (name) this.found.push({ file, start: start + quote.length, end: end - quote.length, name, access, value });
  }

  private named(node: Location | undefined, access: Occurrence['access'] = 'write'): void {
    if (node) this.at(node, access);
  }

  /** Of equal keys Ansible takes the last, but a rename must change them all. */
  variables(node: YamlNode | undefined): void {
    for (const map of itemsOf(node)) {
      if (map.kind === 'map') for (const { key, value } of new Set([...map.written, ...map.entries])) this.at(key, 'write', value);
    }
  }

  items(items: readonly TaskItem[]): void {
    for (const item of items) {
      this.variables(item.node.get('vars'));
      if (item.kind === 'block') this.items(childrenOf(item));
      else this.task(item);
    }
  }

  private task(task: Task): void {
    const module = builtinName(task.module);
    const control = mapOf(task.node.get('loop_control'));
    for (const node of [task.node.get('register'), control?.get('loop_var'), control?.get('index_var')]) this.named(node);
    this.variables(task.node.get('register'));
    this.variables(task.inclusion?.apply?.node.get('vars'));
    if (task.loop?.lookup === 'vars') for (const name of itemsOf(task.loop.node)) this.named(name, 'read');
    if (module === 'include_vars') this.named(task.arguments.get('name')?.location);
    for (const [name, { key, node }] of task.arguments) {
      const isSet =
        module === 'set_fact'
          ? name !== 'cacheable'
          : module === 'add_host'
            ? !HOST_OPTIONS.has(name)
            : module === 'include' && name !== FREE_FORM;
      if (key && isSet) this.at(key, 'write', node);
    }
  }

  roleCalls(calls: readonly RoleCall[]): void {
    for (const { params, keywords } of calls) {
      for (const { location, node } of params.values()) if (location) this.at(location, 'write', node);
      this.variables(keywords?.node.get('vars'));
    }
  }

  playbook(document: YamlDocument): void {
    for (const play of playsOf(document.root)) {
      this.variables(play.node.get('vars'));
      for (const prompt of itemsOf(play.node.get('vars_prompt'))) this.named(mapOf(prompt)?.get('name'));
      if (play.kind === 'play') this.roleCalls(play.roles);
    }
    this.items(itemsIn(document));
  }

  meta(root: YamlMap): void {
    this.roleCalls(metaOf(root).dependencies);
    for (const { value } of mapOf(root.get('argument_specs'))?.entries ?? [])
      for (const { key, node } of optionsOf(value)) this.at(key, 'declare', node);
  }

  groups(node: YamlNode | undefined, seen = new Set<YamlNode>()): void {
    for (const { value: group } of mapOf(node)?.entries ?? []) {
      if (group.kind !== 'map' || seen.has(group)) continue;
      seen.add(group);
      this.variables(group.get('vars'));
      this.eachOwner(group.get('hosts'));
      this.groups(group.get('children'), seen);
    }
  }

  /** Variables by host or group. */
  eachOwner(node: YamlNode | undefined): void {
    for (const { value } of mapOf(node)?.entries ?? []) this.variables(value);
  }

  map(root: YamlMap): void {
    const { path } = root.file;
    const inventory = mapOf(mapOf(root.get('provisioner'))?.get('inventory'));
    if (/\/meta\/[^/]+$/.test(path)) this.meta(root);
    else if (path.endsWith('/molecule.yml')) {
      for (const key of ['group_vars', 'host_vars']) this.eachOwner(inventory?.get(key));
      this.groups(inventory?.get('hosts'));
    } else if (path.endsWith('/.rolecast.yml')) {
      for (const scenario of scenariosIn(root)) this.variables(scenario.get('vars'));
    } else if (isYamlInventory(root)) this.groups(root);
    else this.variables(root);
  }
}

/** Anchors bring the same place more than once. */
export function distinct<T extends Location>(locations: readonly T[]): T[] {
  const seen = new Set<string>();
  return locations.filter(({ file, start }) => seen.size < seen.add(`${start} ${file.path}`).size);
}

export const occurrencesInDocument = perObject((document: YamlDocument): readonly Occurrence[] => {
  const { root } = document;
  const collector = new Collector();
  if (root?.kind === 'map') collector.map(root);
  else if (isPlaybook(root)) collector.playbook(document);
  else collector.items(tasksOf(root));
  return distinct([...collector.found, ...everySiteOf(document).flatMap(readsIn)]).sort((a, b) => a.start - b.start);
});

const occurrencesInTemplate = perObject((file: SourceFile) => readsIn(templateFileSite(file)).sort((a, b) => a.start - b.start));

/** Undefined if the file is no valid inventory. */
export const occurrencesInIni = perObject((file: SourceFile): Occurrence[] | undefined => {
  try {
    const { groups, hosts } = readInventory([file]);
    const variables = [...groups.values(), ...hosts.values()]
      .flatMap(({ vars }) => vars)
      .filter(({ name, location }) => file.slice(location) === name);
    const writes = variables.map(({ name, location: { start, end } }): Occurrence => ({ file, start, end, name, access: 'write' }));
    const reads = occurrencesInTemplate(file).filter(
      ({ start }) => !/^\s*[#;]/.test(file.slice(file.lineSpan(file.positionAt(start).line))),
    );
    return distinct([...writes, ...reads]);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
});

export function occurrencesIn(project: Project, file: SourceFile): readonly Occurrence[] {
  const kind = kindOf(project, file.path);
  if (kind === 'template') return occurrencesInTemplate(file);
  if (kind === 'inventory') return occurrencesInIni(file) ?? [];
  const document = kind === 'yaml' ? project.workspace.document(file.path) : undefined;
  return document ? occurrencesInDocument(document) : [];
}

export function sitesIn(project: Project, file: SourceFile): readonly ExpressionSite[] {
  const kind = kindOf(project, file.path);
  if (kind !== 'yaml') return kind === 'template' || kind === 'inventory' ? [templateFileSite(file)] : [];
  const document = project.workspace.document(file.path);
  return document ? everySiteOf(document) : [];
}

export function tasksIn(project: Project, file: SourceFile): Task[] {
  const document = kindOf(project, file.path) === 'yaml' ? project.workspace.document(file.path) : undefined;
  return document ? flattenTasks(itemsIn(document)) : [];
}

export function filesWithWord(project: Project, name: string): SourceFile[] {
  const word = wordPattern(name);
  return filesMentioning(project, name).filter(({ text }) => text.search(word) >= 0);
}

/** A variable is the same throughout a run, whichever role sets it, so this is every occurrence of its name. */
export function occurrencesOf(project: Project, name: string): Occurrence[] {
  return filesWithWord(project, name).flatMap((file) => occurrencesIn(project, file).filter((each) => each.name === name));
}
