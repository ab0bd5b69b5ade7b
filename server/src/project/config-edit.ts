import { isDeepStrictEqual } from 'node:util';
import { InputError, inputErrorAt } from '../base/errors';
import type { FileEdit } from '../base/file-edits';
import { joinPath } from '../base/paths';
import { isRecord } from '../base/records';
import { applyEdits, SourceFile, type TextEdit } from '../base/source';
import { jsonOf } from '../model/schema-check';
import { addEntry, addItem, indentOf, removeEntry } from '../yaml/edit';
import type { YamlEntry, YamlMap, YamlNode } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { blockYaml, inlineYaml, yamlAfterKey } from '../yaml/write';
import { readConfig, type ConfigScenario, type ConfigTest, type CustomHost } from './config';
import type { Project } from './project';
import { CONFIG_FILE } from './project-root';

// Each function gives edits to `.rolecast.yml`, or throws an `InputError`. Paths are relative to `project.configFolder`.

type Optional<T> = { readonly [K in keyof T]?: T[K] | undefined };
type Json = Readonly<Record<string, unknown>>;

/** `vars` holds plain JSON values. */
export type NewScenario = Optional<Omit<ConfigScenario, 'vars' | 'assume'> & { vars: Json; assume: Readonly<Record<string, boolean>> }>;
export type NewExpectation = { readonly path: string } & Optional<
  Omit<ConfigTest, 'node' | 'scenario'> & { scenario: string | NewScenario }
>;
export type NewHost = Optional<Omit<CustomHost, 'node'>>;

const CLAIM_LISTS = ['installs', 'never_installs', 'runs', 'skips'];

/** With the keys of the file, and without what says nothing. */
function written(fields: object): Json {
  const isEmpty = (value: unknown): boolean => value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  const entries = Object.entries(fields).filter(([key, value]) => !isEmpty(value) || (key === 'groups' && value !== undefined));
  return Object.fromEntries(entries.map(([key, value]) => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]));
}

/** With no prototypes or undefined fields to tell equal values apart. */
const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(plain(a), plain(b));
const recordOf = (value: unknown): Json => (isRecord(value) ? value : {});
const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

function replaceValue(map: YamlMap, { key, span }: YamlEntry, value: unknown): TextEdit[] {
  const { file } = map;
  const text = map.flow ? ` ${inlineYaml(value, true)}` : yamlAfterKey(value).replaceAll('\n', file.eol + indentOf(map));
  const lineEnd = file.lineSpan(file.positionAt(span.end).line).end;
  // A comment beside the key stays there, above a new block.
  const comment = text.startsWith(file.eol) ? file.text.slice(span.end, lineEnd) : '';
  return [{ start: key.end, end: span.end + comment.length, text: `:${comment}${text}` }];
}

/** Edits that turn an entry's value into another, and touch only what differs. */
function changeEntry(map: YamlMap, key: string, value: unknown): TextEdit[] {
  const entry = map.entry(key);
  if (entry && isSame(jsonOf(entry.value), value)) return [];
  if (!entry || !map.written.includes(entry))
    return addEntry(map, key, map.flow ? inlineYaml(value, true) : yamlAfterKey(value).replace(/^ /, ''));
  const isAlias = entry.value.start < entry.span.start;
  const isEmptyMap = entry.value.kind === 'map' && entry.value.entries.length === 0;
  return (isAlias || isEmptyMap ? undefined : changeWithin(entry.value, value)) ?? replaceValue(map, entry, value);
}

/** One step towards `value`, since the edits of two steps could overlap. Undefined if the node must be written anew. */
function changeWithin(node: YamlNode, value: unknown): TextEdit[] | undefined {
  if (node.kind === 'map' && isRecord(value)) {
    const changed = Object.entries(value).find(([key, item]) => ((old) => !old || !isSame(jsonOf(old), item))(node.get(key)));
    if (changed) return changeEntry(node, ...changed);
    const spare = node.written.find(({ key }) => !Object.hasOwn(value, String(key.value)));
    return spare && removeEntry(node, spare);
  }
  if (node.kind !== 'seq' || !Array.isArray(value) || node.items.length === 0 || value.length < node.items.length) return undefined;
  const index = node.items.findIndex((item, at) => !isSame(jsonOf(item), value[at]));
  const item = node.items[index];
  if (item) return changeWithin(item, value[index]);
  const added: unknown = value[node.items.length];
  return addItem(node, (node.flow ? undefined : blockYaml(added)) ?? inlineYaml(added, node.flow));
}

/** The one edit that covers all that differs. */
function editBetween(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const splits = (text: string, at: number): boolean => /^(\r\n|[\ud800-\udbff][^])/.test(text.slice(Math.max(at - 1, 0), at + 1));
  let [start, tail] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  if (splits(before, start)) start--;
  while (start + tail < Math.min(before.length, after.length) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && splits(before, before.length - tail)) tail--;
  return [{ start, end: before.length - tail, text: after.slice(start, after.length - tail) }];
}

const MAX_STEPS = 500;

function editConfig(project: Project, change: (config: Json) => Json): FileEdit[] {
  const path = project.configPath ?? joinPath(project.root, CONFIG_FILE);
  const original = project.workspace.document(path);
  const [broken] = original ? readConfig(original).problems : [];
  if (broken) throw inputErrorAt(broken, `${broken.message} Mend this first: nothing was saved.`);
  const parse = (text: string): ReturnType<typeof parseYaml> => parseYaml(new SourceFile(path, text));
  let document = original ?? parse('');
  if (document.root?.kind !== 'map') {
    const { text, eol } = document.file;
    document = parse(`${text}${/[^\n\r\ufeff]$/.test(text) ? eol : ''}version: 1${eol}`);
  }
  const wanted = plain(change(recordOf(document.root && jsonOf(document.root))));
  for (let step = 0; !isSame(document.root && jsonOf(document.root), wanted); step++) {
    const edits = document.root && document.problems.length === 0 && step < MAX_STEPS ? changeWithin(document.root, wanted) : undefined;
    if (!edits?.length)
      throw new InputError(`${path}: this cannot be added to the file as it is written, so nothing was saved. Add it by hand.`);
    document = parse(applyEdits(document.file.text, edits));
  }
  const [problem] = readConfig(document).problems;
  if (problem) throw new InputError(`${problem.message} Nothing was saved.`);
  return [original ? { path, edits: editBetween(original.file.text, document.file.text) } : { path, create: document.file.text }];
}

function checkName(name: string, what: string): void {
  if (name.trim() === '') throw new InputError(`A ${what} needs a name.`);
}

/** A scenario of that name is replaced. */
export function saveScenario(project: Project, name: string, scenario: NewScenario): FileEdit[] {
  checkName(name, 'scenario');
  return editConfig(project, (config) => ({ ...config, scenarios: { ...recordOf(config.scenarios), [name]: written(scenario) } }));
}

/** It joins a test of the same path, hosts and scenario, unless it is given another name. */
export function addExpectation(project: Project, { name, path, hosts, scenario, nothingFails, ...claims }: NewExpectation): FileEdit[] {
  const inPlace = typeof scenario === 'object' ? written(scenario) : scenario;
  const test = written({ name, path, hosts, scenario: inPlace, ...claims, nothingFails: nothingFails || undefined });
  const isTwin = (other: Json): boolean =>
    other.path === path &&
    isSame(listOf(other.hosts), listOf(hosts)) &&
    isSame(other.scenario, test.scenario) &&
    (name ?? other.name) === other.name;
  return editConfig(project, (config) => {
    const tests = listOf(config.tests).map(recordOf);
    const twin = tests.find(isTwin);
    if (!twin) return { ...config, tests: [...tests, test] };
    const lists = CLAIM_LISTS.flatMap((key) => {
      const added = listOf(test[key]).filter((each) => !listOf(twin[key]).includes(each));
      return added.length > 0 ? [[key, [...listOf(twin[key]), ...added]]] : [];
    });
    const joined = { ...twin, ...Object.fromEntries(lists), ...(nothingFails && { nothing_fails: true }) };
    return { ...config, tests: tests.map((each) => (each === twin ? joined : each)) };
  });
}

/** A host of that id is replaced. Where the file lists the project's hosts, it is added to them. */
export function addCustomHost(project: Project, id: string, host: NewHost): FileEdit[] {
  checkName(id, 'host');
  return editConfig(project, (config) => {
    const listed = listOf(config.hosts);
    const hosts = listed.length === 0 || listed.includes(id) || listed.includes('all') ? config.hosts : [...listed, id];
    return { ...config, hosts, custom_hosts: { ...recordOf(config.custom_hosts), [id]: written(host) } };
  });
}
