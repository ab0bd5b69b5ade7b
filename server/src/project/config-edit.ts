import { InputError, inputErrorAt } from '../base/errors';
import type { FileEdit } from '../base/file-edits';
import { joinPath } from '../base/paths';
import { isRecord } from '../base/records';
import { applyEdits, SourceFile, type TextEdit } from '../base/source';
import { jsonOf } from '../model/schema-check';
import { itemsOf, mapOf, textsOf } from '../model/values';
import type { YamlMap } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { holdsValue, stepTowards } from '../yaml/reconcile';
import { readConfig, type ConfigScenario, type ConfigTest, type CustomHost } from './config';
import type { Project } from './project';
import { CONFIG_FILE } from './project-root';

// Each function gives edits to `.rolecast.yml`, or throws an `InputError`. Paths are relative to `project.configFolder`.

type Optional<T> = { readonly [K in keyof T]?: T[K] | undefined };
type Json = Readonly<Record<string, unknown>>;

/** The values of `vars` and `results` are JSON, or `Typed`. */
export type NewScenario = Optional<
  Omit<ConfigScenario, 'vars' | 'assume' | 'results'> & { vars: Json; results: Json; assume: Readonly<Record<string, boolean>> }
>;
export type NewExpectation = { readonly path: string } & Optional<
  Omit<ConfigTest, 'node' | 'scenario'> & { scenario: string | NewScenario }
>;
export type NewHost = Optional<Omit<CustomHost, 'node'>>;

/** Lists whose order means nothing. */
const SETS = ['hosts', 'groups', 'tags', 'skip_tags'];
const CLAIM_LISTS = ['installs', 'never_installs', 'runs', 'skips'];

/** With the keys of the file, and without what says nothing. */
function written(fields: object): Json {
  const isEmpty = (value: unknown): boolean => value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  const entries = Object.entries(fields).filter(([key, value]) => !isEmpty(value) || (key === 'groups' && value !== undefined));
  return Object.fromEntries(entries.map(([key, value]) => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]));
}

const recordOf = (value: unknown): Json => (isRecord(value) ? value : {});
const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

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

const MAX_STEPS = 2000;

function editConfig(project: Project, change: (config: Json, root: YamlMap | undefined) => Json): FileEdit[] {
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
  const wanted = change(recordOf(document.root && jsonOf(document.root)), mapOf(document.root));
  for (let step = 0; !holdsValue(document.root, wanted); step++) {
    const edits = document.root && document.problems.length === 0 && step < MAX_STEPS ? stepTowards(document.root, wanted) : undefined;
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

/** The items that were there keep their order, and so their comments. One item that stood alone still does. */
function inOrderOf(old: unknown, value: unknown): unknown {
  const items = [...new Set([...listOf(old).filter((each) => listOf(value).includes(each)), ...listOf(value)])];
  return items.length === 1 && items[0] === old ? old : items;
}

/** A scenario of that name is replaced. */
export function saveScenario(project: Project, name: string, scenario: NewScenario): FileEdit[] {
  checkName(name, 'scenario');
  return editConfig(project, (config) => {
    const scenarios = recordOf(config.scenarios);
    const old = recordOf(Object.hasOwn(scenarios, name) ? scenarios[name] : undefined);
    const fields = Object.entries(written(scenario)).map(([key, value]) => [key, SETS.includes(key) ? inOrderOf(old[key], value) : value]);
    return { ...config, scenarios: { ...scenarios, [name]: Object.fromEntries(fields) } };
  });
}

/** It joins a test of the same path, hosts and scenario. `name` is for a new test, and gets a number if another has it. */
export function addExpectation(project: Project, { name, path, hosts, scenario, nothingFails, ...claims }: NewExpectation): FileEdit[] {
  const inPlace = typeof scenario === 'object' ? written(scenario) : scenario;
  const isTwin = (other: YamlMap | undefined): boolean =>
    holdsValue(other?.get('path'), path) &&
    textsOf(other?.get('hosts')).join() === (hosts ?? []).join() &&
    holdsValue(other?.get('scenario'), inPlace);
  return editConfig(project, (config, root) => {
    const tests = listOf(config.tests).map(recordOf);
    const twin = tests[itemsOf(root?.get('tests')).map(mapOf).findIndex(isTwin)];
    const free = name && freeName(name, ' ', (each) => tests.some((other) => other.name === each));
    const test = written({ name: free, path, hosts, scenario: inPlace, ...claims, nothingFails: nothingFails || undefined });
    if (!twin) return { ...config, tests: [...tests, test] };
    const lists = CLAIM_LISTS.flatMap((key) => {
      const added = listOf(test[key]).filter((each) => !listOf(twin[key]).includes(each));
      return added.length > 0 ? [[key, [...listOf(twin[key]), ...added]]] : [];
    });
    const joined = { ...twin, ...Object.fromEntries(lists), ...(nothingFails && { nothing_fails: true }) };
    return { ...config, tests: tests.map((each) => (each === twin ? joined : each)) };
  });
}

/** `name`, or that with the first number that is not taken. */
export function freeName(name: string, separator: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}${separator}${number}`;
  return free;
}

/** Hosts of these ids are replaced. Where the file lists the project's hosts, they are added to them. */
export function addCustomHosts(project: Project, added: ReadonlyMap<string, NewHost>): FileEdit[] {
  for (const id of added.keys()) checkName(id, 'host');
  return editConfig(project, (config) => {
    const listed = listOf(config.hosts);
    const missing = listed.length === 0 || listed.includes('all') ? [] : [...added.keys()].filter((id) => !listed.includes(id));
    const entries = [...added].map(([id, host]) => [id, written(host)]);
    return {
      ...config,
      hosts: missing.length > 0 ? [...listed, ...missing] : config.hosts,
      custom_hosts: { ...recordOf(config.custom_hosts), ...Object.fromEntries(entries) },
    };
  });
}

/** Says under `fleet` which hosts each group or machine runs. */
export function declareSystems(project: Project, systems: ReadonlyMap<string, readonly string[]>): FileEdit[] {
  return editConfig(project, (config) => {
    const old = recordOf(config.fleet);
    const entries = [...systems].map(([name, hosts]) => [
      name,
      hosts.length === 1 && !Array.isArray(old[name]) ? hosts[0] : inOrderOf(old[name], hosts),
    ]);
    return { ...config, fleet: { ...old, ...Object.fromEntries(entries) } };
  });
}
