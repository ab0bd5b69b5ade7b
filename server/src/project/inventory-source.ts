import { KeyedCache, perObject } from '../base/cache';
import { InputError } from '../base/errors';
import { collect, sameItems } from '../base/lists';
import { baseName, dirName, isAbsolutePath, joinPath } from '../base/paths';
import { SourceFile } from '../base/source';
import { TextCache } from '../jinja/cache';
import { compileRegex } from '../jinja/regex';
import { tableOf, varsOf, type VarTable } from '../model/variables';
import type { Group, Inventory, InventoryHost } from './inventory';
import { readInventory } from './inventory-reader';
import type { Project } from './project';
import { filesBelow, findYamlFiles } from './yaml-files';

/** One or more inventories, read as one. */
export interface InventorySource {
  /** The files and folders that were named. */
  readonly paths: readonly string[];
  /** The paths as one text, to key a cache. */
  readonly path: string;
  /** Where their `group_vars` and `host_vars` are. A later one wins. */
  readonly folders: readonly string[];
  readonly files: readonly string[];
  readonly inventory: Inventory;
}

const NO_INVENTORY = /\.(orig|bak|cfg|retry|pyc|pyo|swp|rpm|md|txt|rst|creds|gpg)$/;

function isIgnored({ ansibleConfig }: Project, name: string): boolean {
  const { inventoryIgnoreExtensions: endings, inventoryIgnorePatterns: patterns = [] } = ansibleConfig ?? {};
  const matches = (pattern: string): boolean => {
    try {
      return compileRegex(pattern).find(name, 'search') !== undefined;
    } catch {
      return false;
    }
  };
  return (endings ? endings.some((ending) => name.endsWith(ending)) : NO_INVENTORY.test(name)) || patterns.some(matches);
}

/** `web1,web2,` in place of a path lists the machines themselves. */
export const isHostList = (path: string): boolean => path.includes(',') && !isAbsolutePath(path);

const hostLists = new TextCache((list) => new SourceFile('-i.ini', list.replaceAll(',', '\n')), 10_000);

function filesOf(project: Project, path: string): string[] {
  const { workspace } = project;
  if (isHostList(path)) return [path];
  if (!workspace.kind(path)) throw new InputError(`${path}: there is no such inventory.`);
  if (!project.mayRead(path)) throw new InputError(`${path}: the inventory is outside the workspace.`);
  const enter = (folder: string): boolean => !/^(group_vars|host_vars|vars_plugins)$/.test(baseName(folder));
  const files = workspace.isDirectory(path)
    ? filesBelow(workspace, path, enter).filter((file) => !isIgnored(project, baseName(file)))
    : [path];
  const large = files.find((file) => workspace.isTooLarge(file));
  if (large) throw new InputError(`${large}: ${workspace.document(large)?.problems[0]?.message ?? ''}`);
  return files;
}

const loaded = perObject<Project, Map<string, { settings: SourceFile | undefined; texts: readonly SourceFile[]; source: InventorySource }>>(
  () => new Map(),
);

/** Each path is a file or a folder of them. The result is the same object until one of the files changes. Throws an `InputError`. */
export function loadInventory(project: Project, paths: readonly string[]): InventorySource {
  const path = paths.join(',');
  const { file: settings, forceValidGroupNames } = project.ansibleConfig ?? {};
  const known = [loaded(project).get(path)].find((each) => each?.settings === settings);
  const files = known?.source.files ?? paths.flatMap((each) => filesOf(project, each));
  const texts = files.flatMap((file) => (isHostList(file) ? hostLists.get(file) : (project.read(file) ?? [])));
  if (known && sameItems(known.texts, texts)) return known.source;
  const folders = [
    ...new Set(paths.flatMap((each) => (isHostList(each) ? [] : project.workspace.isDirectory(each) ? each : dirName(each)))),
  ];
  const source = { paths, path, folders, files, inventory: readInventory(texts, forceValidGroupNames) };
  loaded(project).set(path, { settings, texts, source });
  return source;
}

export interface InventoryVariables {
  /** Lowest precedence first. */
  readonly groupTables: readonly VarTable[];
  readonly hostTables: readonly VarTable[];
  /** Files that are vaulted or broken, whose variables are therefore not known. */
  readonly unreadable: readonly string[];
}

/** Whether a host that the inventory does not list may yet have variables of its own. */
export function hasHostVariables({ workspace }: Project, source: InventorySource | undefined, playbookFolder: string | undefined): boolean {
  return [...(source?.folders ?? []), playbookFolder].some(
    (folder) => folder !== undefined && workspace.isDirectory(`${folder}/host_vars`),
  );
}

/** A loop of `group_by` asks for the files of all its groups again after each item. */
const varsFiles = (): KeyedCache<readonly string[]> => new KeyedCache();

/** A table for each file that gives a group or machine variables, in the order in which Ansible loads them. */
function tablesIn(
  project: Project,
  folders: readonly (string | undefined)[],
  kind: string,
  names: readonly string[],
  unreadable: string[],
): VarTable[] {
  const { workspace, ansibleConfig } = project;
  const load = (file: string): VarTable => {
    const document = project.load(file);
    if (document?.problems.length) unreadable.push(file);
    return varsOf(document?.root);
  };
  const existing =
    ansibleConfig?.readsVarsFolders === false
      ? []
      : folders.filter((folder) => folder !== undefined && workspace.isDirectory(`${folder}/${kind}`));
  const options = { folders: true, bareFirst: true, extensions: ansibleConfig?.yamlExtensions };
  const filesOf = (folder: string, name: string): readonly string[] =>
    project.derive(varsFiles).get([folder, kind, name], () => findYamlFiles(workspace, joinPath(folder, kind), name, options));
  return collect(existing, (folder = '') => collect(names, (name) => (name === '' ? [] : filesOf(folder, name)))).map(load);
}

const inlineTable = perObject((owner: Group | InventoryHost) => tableOf(owner.vars));

/** A machine's own variables, lowest precedence first. */
export function hostTablesOf(
  project: Project,
  source: InventorySource | undefined,
  playbookFolder: string | undefined,
  host: string,
  unreadable: string[] = [],
): VarTable[] {
  const listed = source?.inventory.hosts.get(host);
  const folders = [...new Set([...(source?.folders ?? []), playbookFolder])];
  return [...(listed ? [inlineTable(listed)] : []), ...tablesIn(project, folders, 'host_vars', [host], unreadable)];
}

/** The variables that a host gets from an inventory and from beside the playbook. `groups` are in order of precedence, without `all`. */
export function inventoryVariables(
  project: Project,
  source: InventorySource | undefined,
  playbookFolder: string | undefined,
  groups: readonly string[],
  host: string,
): InventoryVariables {
  const unreadable: string[] = [];
  const besideInventory = source?.folders ?? [];
  const inline = (names: readonly string[]): VarTable[] =>
    names.flatMap((name) => source?.inventory.groups.get(name) ?? []).map(inlineTable);
  const sources: Record<string, () => VarTable[]> = {
    all_inventory: () => inline(['all']),
    groups_inventory: () => inline(groups),
    all_plugins_inventory: () => tablesIn(project, besideInventory, 'group_vars', ['all'], unreadable),
    all_plugins_play: () => tablesIn(project, [playbookFolder], 'group_vars', ['all'], unreadable),
    groups_plugins_inventory: () => tablesIn(project, besideInventory, 'group_vars', groups, unreadable),
    groups_plugins_play: () => tablesIn(project, [playbookFolder], 'group_vars', groups, unreadable),
  };
  const order = project.ansibleConfig?.groupPrecedence ?? Object.keys(sources);
  const tables = order.flatMap((name) => (Object.hasOwn(sources, name) ? (sources[name]?.() ?? []) : []));
  return {
    // A folder that is beside both the inventory and the playbook is read twice, and counts where it is read last.
    groupTables: tables.filter((table, index) => tables.lastIndexOf(table) === index),
    hostTables: hostTablesOf(project, source, playbookFolder, host, unreadable),
    unreadable: [...new Set(unreadable)],
  };
}
