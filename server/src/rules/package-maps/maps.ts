import { perObject } from '../../base/cache';
import { installsFrom, namesFilteredByAll, packageMapOf, type PackageMap } from '../../model/package-map';
import { itemsIn, playsOf } from '../../model/playbook';
import { flattenTasks, type Task } from '../../model/tasks';
import { itemsOf, mapOf } from '../../model/values';
import { varsOf, type Definition } from '../../model/variables';
import { namesBehindArguments } from '../../plan/query/scope';
import { filesWithWord, tasksIn } from '../../semantic/occurrences';
import type { YamlDocument, YamlEntry, YamlNode } from '../../yaml/nodes';
import type { FileContext, RuleContext, Visit } from '../engine/rule';

export interface CheckedMap extends PackageMap {
  readonly name: string;
  /** A task is seen to apply the test `all` to its entries. Otherwise it is a map by its shape alone, and may be read in another way. */
  readonly isTestedByAll: boolean;
  /** The text of the files that hold the tasks which may read it. */
  readonly readers: readonly string[];
}

/** The variables that a file defines: as a vars file, or in `vars` of its plays and tasks. */
const definitionsIn = perObject((document: YamlDocument): Definition[] => {
  const { root } = document;
  const tables = root?.kind === 'map' ? [varsOf(root)] : [...playsOf(root), ...flattenTasks(itemsIn(document))].map(({ vars }) => vars);
  return tables.flatMap((table) => [...table.values()]).filter(({ node }) => node?.kind === 'map');
});

const TESTS_ALL = /\bis\s+(ansible\.builtin\.)?all\b|['"](ansible\.builtin\.)?all['"]\s*\)/;

/** `openssl >= 3` is a package with its version, and no condition. */
function hasConditions(map: YamlNode | undefined): boolean {
  const isCondition = (item: YamlNode): boolean =>
    item.kind === 'scalar' && /^\s*\{\{.*\}\}\s*$|\bansible_\w+|\bgroup_names\b/s.test(String(item.value));
  return mapOf(map)?.entries.some(({ value }) => itemsOf(value).some(isCondition)) ?? false;
}

export function packageMapsIn({ project, role, document }: Pick<FileContext, 'project' | 'role' | 'document'>): CheckedMap[] {
  const definitions = document && document.file.path !== project.configPath ? definitionsIn(document) : [];
  if (!document || definitions.length === 0) return [];
  const files = [document.file, ...project.readAll(role?.yamlFiles.filter((path) => path !== document.file.path) ?? [])];
  const filtered = new Set(files.flatMap(namesFilteredByAll));
  const readers = files.map(({ text }) => text);
  const meetsAll = (name: string): boolean => filtered.has(name) || readers.some((text) => text.includes(name) && TESTS_ALL.test(text));
  const isInstalled = (name: string): boolean =>
    (role?.tasks ?? filesWithWord(project, name).flatMap((file) => tasksIn(project, file))).some((task) => installsFrom(task, name));
  return definitions.flatMap((definition) => {
    const { name, node } = definition;
    const map = packageMapOf(definition, filtered.has(name), () => hasConditions(node) && (isInstalled(name) || meetsAll(name)));
    return map ? [{ ...map, name, isTestedByAll: map.form === 'conditions' && meetsAll(name), readers }] : [];
  });
}

/** Those of all the target's files, wanted or not: a fault in one explains the failure of a task in another. */
export const packageMapsOfTarget = perObject(({ project, role, documents }: RuleContext) =>
  documents.flatMap((document) => packageMapsIn({ project, role, document })),
);

/** The values of an entry that are tested for truth. */
export function conditionItems({ form }: PackageMap, { value }: YamlEntry): readonly YamlNode[] {
  if (form === 'conditions') return value.kind === 'seq' ? value.items : [];
  const enabled = mapOf(value)?.get('enabled');
  return enabled ? [enabled] : [];
}

const wordsOfTask = perObject(({ node }: Task) => new Set(node.file.slice(node).split(/\W+/)));

/** Whether a task reads this version of a map, and not one that overrides it. */
export function readsMap({ step, run }: Visit, { name, node }: CheckedMap): boolean {
  if (step.scope.binding(name)?.definition.node !== node) return false;
  return wordsOfTask(step.task).has(name) || namesBehindArguments(step, run).has(name);
}
