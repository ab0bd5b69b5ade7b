import { resolvePath } from '../base/paths';
import { isRecord } from '../base/records';
import { SELINUX_MODES } from '../catalog/host-variants';
import { fromJs } from '../jinja/json';
import { asTemplates } from '../jinja/template';
import { valuesTable } from '../model/variables';
import { didYouMean, type Scenario } from '../plan/query/setup';
import type { Workspace } from '../project/workspace';

/** The settings under `rolecast.`, which are also the keys of `initializationOptions`. What is empty is undefined. */
export interface Settings {
  readonly hosts: readonly string[] | undefined;
  readonly groups: readonly string[] | undefined;
  readonly extraVars: Readonly<Record<string, unknown>> | undefined;
  readonly inventory: string | undefined;
  readonly ansible: string | undefined;
  readonly selinux: Scenario['selinux'];
  readonly arch: string | undefined;
  readonly scenario: string | undefined;
  readonly alone: boolean;
  readonly diagnostics: boolean;
  readonly inlayHints: boolean;
  readonly codeLens: boolean;
  readonly dimSkipped: boolean;
  /** Everything as the client sent it, unchecked. */
  readonly given: ReadonlyMap<string, unknown>;
  /** A message for each value that was left out because it has the wrong type. */
  readonly problems: readonly string[];
}

const isText = (value: unknown): value is string => typeof value === 'string';
const isFlag = (value: unknown): value is boolean => typeof value === 'boolean';
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);

/** The part of a `didChangeConfiguration` that is ours. */
export function sectionOf(settings: unknown): unknown {
  return isRecord(settings) ? settings.rolecast : undefined;
}

/** Settings may come from the repository, so nothing in them is trusted. Later sources win. */
export function readSettings(...sources: unknown[]): Settings {
  const given = new Map(sources.filter(isRecord).flatMap((source) => Object.entries(source)));
  const problems: string[] = [];
  const read = <T>(key: string, fits: (value: unknown) => value is T, expected: string): T | undefined => {
    const value = given.get(key);
    // Lua cannot tell an empty list from an empty table.
    if (value === undefined || value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0))
      return undefined;
    if (fits(value)) return value;
    problems.push(`The setting rolecast.${key} must be ${expected}, and is ignored.`);
    return undefined;
  };
  const text = (key: string): string | undefined => read(key, isText, 'a string');
  const flag = (key: string): boolean | undefined => read(key, isFlag, 'true or false');
  const mode = text('selinux');
  const selinux = SELINUX_MODES.find((each) => each === mode);
  if (mode !== undefined && !selinux) problems.push(`The setting rolecast.selinux cannot be "${mode}".${didYouMean(mode, SELINUX_MODES)}`);
  return {
    given,
    problems,
    selinux,
    hosts: read('hosts', isTexts, 'a list of host ids'),
    groups: read('groups', isTexts, 'a list of names'),
    extraVars: read('extraVars', isRecord, 'an object of names and values'),
    inventory: text('inventory'),
    ansible: text('ansible'),
    arch: text('arch'),
    scenario: text('scenario'),
    alone: flag('alone') ?? false,
    diagnostics: flag('diagnostics') ?? true,
    inlayHints: flag('inlayHints') ?? true,
    codeLens: flag('codeLens') ?? false,
    dimSkipped: flag('dimSkipped') ?? true,
  };
}

/** A relative inventory is taken from the first of `folders` that has it. */
export function scenarioOf(settings: Settings, workspace: Workspace, folders: readonly string[]): Scenario {
  const { hosts, groups, extraVars, inventory, ansible, selinux, arch } = settings;
  const places = inventory === undefined ? [] : (folders.length > 0 ? folders : ['/']).map((folder) => resolvePath(folder, inventory));
  return {
    hosts,
    groups,
    ansible,
    selinux,
    arch,
    name: settings.scenario,
    alone: settings.alone || undefined,
    vars: valuesTable(Object.entries(extraVars ?? {}).map(([name, value]) => [name, asTemplates(fromJs(value))])),
    inventory: places.find((path) => workspace.kind(path)) ?? places[0],
  };
}
