import { messageOf } from '../base/errors';
import { nearest } from '../base/nearest';
import type { Location } from '../base/source';
import { semanticsFor } from '../catalog/semantics';
import { checkSchema, jsonOf } from '../model/schema-check';
import type { YamlDocument, YamlMap, YamlNode } from '../yaml/nodes';
import schema from './config-schema.json';

// Paths are kept as written, and are relative to the file's folder. A field that the file leaves out is absent.

export interface ConfigScenario {
  readonly hosts?: readonly string[];
  readonly groups?: readonly string[];
  readonly vars?: YamlMap;
  readonly assume?: ReadonlyMap<string, boolean>;
  /** By a task's name or `register`: the result to take for it. */
  readonly results?: YamlMap;
  readonly inventory?: readonly string[];
  readonly limit?: string;
  readonly tasksFrom?: string;
  readonly alone?: boolean;
  /** `FILE#NAME`, or `FILE:LINE`. */
  readonly callSite?: string;
  readonly varsFrom?: readonly string[];
  readonly tags?: readonly string[];
  readonly skipTags?: readonly string[];
  readonly selinux?: 'enforcing' | 'permissive' | 'disabled';
  readonly arch?: string;
  readonly ansible?: string;
}

/** Has `like` or `file`. */
export interface CustomHost {
  readonly like?: string;
  readonly file?: string;
  /** Its name in `file`, where that is not its id. */
  readonly machine?: string;
  readonly version?: string;
  readonly release?: string;
  readonly title?: string;
  readonly facts?: Record<string, unknown>;
  readonly node: YamlMap;
}

/** Texts that a file which the plan writes must have, and must not. */
export interface ExpectedFile {
  readonly dest: string;
  readonly contains: readonly string[];
  readonly lacks: readonly string[];
  readonly node: YamlMap;
}

export interface ConfigTest {
  /** The path, if the test has no name. */
  readonly name: string;
  readonly path: string;
  readonly scenario?: string | ConfigScenario;
  readonly hosts?: readonly string[];
  readonly installs: readonly string[];
  readonly neverInstalls: readonly string[];
  readonly runs: readonly string[];
  readonly skips: readonly string[];
  readonly nothingFails: boolean;
  readonly files: readonly ExpectedFile[];
  readonly node: YamlMap;
}

/** An entry of `fleet`. */
export interface FleetEntry {
  /** A group, a machine or a pattern of the inventory. */
  readonly pattern: string;
  /** Its machines run any of these. */
  readonly hosts: readonly string[];
  readonly location: Location;
}

export type RuleLevel = 'error' | 'warning' | 'hint' | 'off';

export interface Config {
  readonly ansible?: string;
  readonly hosts?: readonly string[];
  readonly fleet: readonly FleetEntry[];
  /** Files or folders with the facts of the inventory's machines. */
  readonly facts: readonly string[];
  readonly customHosts: ReadonlyMap<string, CustomHost>;
  readonly defaults: ConfigScenario;
  readonly scenarios: ReadonlyMap<string, ConfigScenario>;
  readonly rules: ReadonlyMap<string, RuleLevel>;
  readonly exclude: readonly string[];
  readonly baseline?: string;
  readonly rolesPath: readonly string[];
  readonly collectionsPath: readonly string[];
  readonly tests: readonly ConfigTest[];
}

export type ConfigProblem = Location & { readonly message: string };

export const EMPTY_CONFIG: Config = {
  fleet: [],
  facts: [],
  customHosts: new Map(),
  defaults: {},
  scenarios: new Map(),
  rules: new Map(),
  exclude: [],
  rolesPath: [],
  collectionsPath: [],
  tests: [],
};

const FORMAT_VERSION = 1;

/** Reads `.rolecast.yml`. What is valid applies, whatever is wrong beside it. */
export function readConfig({ file, root, problems: syntax }: YamlDocument): { config: Config; problems: ConfigProblem[] } {
  const problems: ConfigProblem[] = syntax.map(({ start, end, message }) => ({ file, start, end, message }));
  if (!root) return { config: EMPTY_CONFIG, problems };
  const version = root.kind === 'map' ? root.get('version') : undefined;
  if (version?.kind === 'scalar' && typeof version.value === 'number' && version.value > FORMAT_VERSION) {
    const message = `This file has format version ${version.value}, and this Rolecast reads only version ${FORMAT_VERSION}. Update Rolecast.`;
    return { config: EMPTY_CONFIG, problems: [...problems, { file, start: version.start, end: version.end, message }] };
  }
  const faults = checkSchema(root, schema);
  for (const { start, end, message } of faults) problems.push({ file, start, end, message });
  const config = root.kind === 'map' ? new ConfigReader(new Set(faults.map(({ node }) => node)), problems).config(root) : EMPTY_CONFIG;
  return { config, problems: problems.sort((a, b) => a.start - b.start) };
}

/** Drops the undefined fields, so that one scenario can be spread over another. */
function defined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

class ConfigReader {
  constructor(
    private readonly invalid: ReadonlySet<YamlNode>,
    private readonly problems: ConfigProblem[],
  ) {}

  config(root: YamlMap): Config {
    const scenarios = this.named(root.get('scenarios'), (node) => this.scenario(node));
    const tests = root.get('tests');
    return defined({
      ansible: this.ansible(root.get('ansible')),
      hosts: this.list(root.get('hosts')),
      fleet: this.fleet(root.get('fleet')),
      facts: this.list(root.get('facts')) ?? [],
      customHosts: this.named(root.get('custom_hosts'), (node) => this.customHost(node)),
      defaults: this.scenario(root.get('defaults')),
      scenarios,
      // YAML reads an unquoted `off` as false.
      rules: this.named(root.get('rules'), (node) => (this.flag(node) === false ? 'off' : (this.text(node) as RuleLevel | undefined))),
      exclude: this.list(root.get('exclude')) ?? [],
      baseline: this.text(root.get('baseline')),
      rolesPath: this.list(root.get('roles_path')) ?? [],
      collectionsPath: this.list(root.get('collections_path')) ?? [],
      tests: tests?.kind === 'seq' ? tests.items.flatMap((node) => this.test(node, scenarios) ?? []) : [],
    });
  }

  private fleet(node: YamlNode | undefined): FleetEntry[] {
    return (this.map(node)?.entries ?? []).flatMap(({ key, value }) => {
      const [pattern, hosts] = [this.text(key), this.list(value)];
      return pattern !== undefined && hosts?.length ? [{ pattern, hosts, location: key }] : [];
    });
  }

  private scenario(node: YamlNode | undefined): ConfigScenario {
    const map = this.map(node);
    if (!map) return {};
    return defined({
      hosts: this.list(map.get('hosts')),
      groups: this.list(map.get('groups')),
      vars: this.map(map.get('vars')),
      assume: map.get('assume') && this.named(map.get('assume'), (each) => this.flag(each)),
      results: this.map(map.get('results')),
      inventory: this.list(map.get('inventory')),
      limit: this.text(map.get('limit')),
      tasksFrom: this.text(map.get('tasks_from')),
      alone: this.flag(map.get('alone')),
      callSite: this.text(map.get('call_site')),
      varsFrom: this.list(map.get('vars_from')),
      tags: this.list(map.get('tags')),
      skipTags: this.list(map.get('skip_tags')),
      selinux: this.text(map.get('selinux')) as ConfigScenario['selinux'],
      arch: this.text(map.get('arch')),
      ansible: this.ansible(map.get('ansible')),
    });
  }

  private customHost(value: YamlNode): CustomHost | undefined {
    const node = this.map(value);
    if (!node) return undefined;
    const [like, file, version, release, title] = ['like', 'file', 'version', 'release', 'title'].map((key) => this.text(node.get(key)));
    if (like === undefined && file === undefined) return undefined;
    if (like !== undefined && file !== undefined) {
      return this.report(node.entry('file')?.key ?? node, 'A host has either `like` or `file`, not both.');
    }
    const facts = this.map(node.get('facts'));
    return defined({
      like,
      file,
      machine: this.text(node.get('machine')),
      version,
      release,
      title,
      facts: facts && (jsonOf(facts) as Record<string, unknown>),
      node,
    });
  }

  private test(value: YamlNode, scenarios: ReadonlyMap<string, ConfigScenario>): ConfigTest | undefined {
    const node = this.map(value);
    const path = this.text(node?.get('path'));
    if (!node || path === undefined) return undefined;
    const written = node.get('scenario');
    const scenario = written?.kind === 'map' ? this.scenario(written) : this.text(written);
    if (written && typeof scenario === 'string' && !scenarios.has(scenario)) {
      const similar = nearest(scenario, scenarios.keys());
      return this.report(written, `There is no scenario \`${scenario}\`.${similar === undefined ? '' : ` Did you mean \`${similar}\`?`}`);
    }
    return defined({
      name: this.text(node.get('name')) ?? path,
      path,
      scenario,
      hosts: this.list(node.get('hosts')),
      installs: this.list(node.get('installs')) ?? [],
      neverInstalls: this.list(node.get('never_installs')) ?? [],
      runs: this.list(node.get('runs')) ?? [],
      skips: this.list(node.get('skips')) ?? [],
      nothingFails: this.flag(node.get('nothing_fails')) ?? false,
      files: [...this.named(node.get('files'), (each) => this.map(each))].map(([dest, file]) => ({
        dest,
        contains: this.list(file.get('contains')) ?? [],
        lacks: this.list(file.get('lacks')) ?? [],
        node: file,
      })),
      node,
    });
  }

  private ansible(node: YamlNode | undefined): string | undefined {
    const version = this.text(node);
    if (!node || version === undefined) return undefined;
    try {
      return semanticsFor(version).version;
    } catch (error) {
      return this.report(node, messageOf(error));
    }
  }

  private report({ file, start, end }: Location, message: string): undefined {
    this.problems.push({ file, start, end, message });
    return undefined;
  }

  private map(node: YamlNode | undefined): YamlMap | undefined {
    return node?.kind === 'map' && !this.invalid.has(node) ? node : undefined;
  }

  private named<T>(node: YamlNode | undefined, read: (value: YamlNode) => T | undefined): Map<string, T> {
    const result = new Map<string, T>();
    for (const { key, value } of this.map(node)?.entries ?? []) {
      const [name, item] = [this.text(key), read(value)];
      if (name !== undefined && item !== undefined) result.set(name, item);
    }
    return result;
  }

  /** A number counts as it is written, so that `2.20` is not 2.2. */
  private text(node: YamlNode | undefined): string | undefined {
    if (node?.kind !== 'scalar' || node.value === null || this.invalid.has(node)) return undefined;
    return typeof node.value === 'string' ? node.value : node.file.slice(node);
  }

  private flag(node: YamlNode | undefined): boolean | undefined {
    return node?.kind === 'scalar' && typeof node.value === 'boolean' ? node.value : undefined;
  }

  private list(node: YamlNode | undefined): string[] | undefined {
    if (node?.kind === 'seq') return node.items.flatMap((item) => this.text(item) ?? []);
    const single = this.text(node);
    return single === undefined ? undefined : [single];
  }
}
