import { InputError, inputErrorAt } from '../base/errors';
import { dirName, resolvePath } from '../base/paths';
import { SourceFile } from '../base/source';
import { SELINUX_MODES } from '../catalog/host-variants';
import { asTemplates } from '../jinja/template';
import { Dict } from '../jinja/values';
import { combineTables } from '../model/hash-merge';
import { parseKeyValues } from '../model/key-values';
import { valuesTable, varsOf, type VarTable } from '../model/variables';
import { resultFrom, type Scenario } from '../plan/query/setup';
import { isHostList } from '../project/inventory-source';
import { projectFor } from '../project/project';
import { Workspace } from '../project/workspace';
import type { YamlDocument } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { oneOf, type parseFlags, type Terminal } from './command';

export const SCENARIO_FLAGS = {
  host: { type: 'string', multiple: true },
  group: { type: 'string', multiple: true },
  'extra-vars': { type: 'string', short: 'e', multiple: true },
  inventory: { type: 'string', short: 'i', multiple: true },
  limit: { type: 'string', short: 'l', multiple: true },
  as: { type: 'string', multiple: true },
  assume: { type: 'string', multiple: true },
  result: { type: 'string', multiple: true },
  'tasks-from': { type: 'string' },
  alone: { type: 'boolean' },
  'call-site': { type: 'string' },
  'vars-from': { type: 'string', multiple: true },
  tags: { type: 'string', multiple: true },
  'skip-tags': { type: 'string', multiple: true },
  selinux: { type: 'string' },
  arch: { type: 'string' },
  ansible: { type: 'string' },
  scenario: { type: 'string' },
} as const;

export type ScenarioFlags = ReturnType<typeof parseFlags<typeof SCENARIO_FLAGS>>['values'];

function variablesIn({ file, root, problems }: YamlDocument): VarTable {
  const [problem] = problems;
  if (problem) throw inputErrorAt({ file, ...problem }, problem.message);
  if (root && root.kind !== 'map') throw inputErrorAt(root, 'Extra vars must be a mapping of names to values.');
  return varsOf(root);
}

/** As `ansible-playbook -e` reads it: `@FILE`, JSON or YAML, or `k=v` pairs, whose values are all strings. */
function extraVars(text: string, workspace: Workspace, cwd: string): VarTable {
  if (text.startsWith('@')) {
    const document = workspace.document(resolvePath(cwd, text.slice(1)));
    if (!document) throw new InputError(`-e ${text}: there is no such file.`);
    return variablesIn(document);
  }
  if (/^[[{]/.test(text)) return variablesIn(parseYaml(new SourceFile('-e', text)));
  const { pairs, rest, error } = parseKeyValues(text, false);
  if (error ?? rest.trim())
    throw new InputError(`-e ${text}: ${error ?? `"${rest.trim()}" is not KEY=VALUE. For a file, write -e @FILE.`}`);
  return valuesTable(pairs.map(({ key, value }) => [key, asTemplates(value)]));
}

/** `CONDITION` is taken as true; `CONDITION=false` and `CONDITION=true` say which. */
function assumption(text: string): [string, boolean] {
  const [, condition = text, outcome] = /^(.*[^=!<>])=(true|false)$/is.exec(text) ?? [];
  return [condition.trim(), outcome?.toLowerCase() !== 'false'];
}

/** `NAME=TEXT` for a command's output, or `NAME={...}` for the fields of a result. */
function taskResult(text: string): [string, Dict] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined)
    throw new InputError(`--result ${text}: write NAME=OUTPUT or NAME={rc: 1}, with a task's name or its \`register\`.`);
  if (!value.startsWith('{')) return [name, resultFrom(value)];
  const fields = variablesIn(parseYaml(new SourceFile('--result', value)));
  return [name, new Dict([...fields].map(([key, field]) => [key, field.value]))];
}

/** `@FILE` lists machines, one on each line, as a retry file does. */
function limitPattern(text: string, workspace: Workspace, cwd: string): string {
  if (!text.startsWith('@')) return text;
  const file = workspace.source(resolvePath(cwd, text.slice(1)));
  if (!file) throw new InputError(`--limit ${text}: there is no such file.`);
  return file.text.trim().split(/\s+/).join(',');
}

const commaSeparated = (values: readonly string[] | undefined): string[] | undefined =>
  values
    ?.flatMap((value) => value.split(','))
    .map((value) => value.trim())
    .filter(Boolean);

/** A workspace for the paths of a call, and the scenario that its flags ask for. What the user names may be read, wherever it is. */
export function openWorkspace(
  flags: ScenarioFlags,
  paths: readonly string[],
  { cwd, fileSystem }: Terminal,
): { workspace: Workspace; scenario: Scenario } {
  const workspace = new Workspace(fileSystem);
  const named: string[] = [...paths];
  workspace.folders = named;
  const pathIfAny = (text: string, kind: 'file' | 'directory'): string => {
    const path = resolvePath(cwd, text);
    if (workspace.kind(path) !== kind && !/\.json$/.test(text)) return text;
    named.push(path);
    return path;
  };
  const inventory = flags.inventory?.map((text) =>
    isHostList(text) && !workspace.kind(resolvePath(cwd, text)) ? text : resolvePath(cwd, text),
  );
  const ofEnvironment = (workspace.env.ANSIBLE_INVENTORY?.split(',') ?? []).filter(Boolean).map((text) => resolvePath(cwd, text));
  for (const path of inventory?.filter((each) => !isHostList(each)) ?? ofEnvironment)
    named.push(workspace.isDirectory(path) ? path : dirName(path));
  if (flags.as && flags.as.length > 1) throw new InputError(`--as takes one machine. For several, write --limit ${flags.as.join(',')}.`);
  const extra = (flags['extra-vars'] ?? []).map((text) => extraVars(text, workspace, cwd));
  const scenario: Scenario = {
    name: flags.scenario,
    hosts: flags.host
      ?.flatMap((spec) => (workspace.isFile(resolvePath(cwd, spec)) ? spec : spec.split(',')))
      .map((spec) => pathIfAny(spec, spec.includes('/') && workspace.isDirectory(resolvePath(cwd, spec)) ? 'directory' : 'file')),
    groups: commaSeparated(flags.group),
    vars: combineTables(extra, extra.length > 1 && projectFor(workspace, paths[0] ?? cwd).ansibleConfig?.hashMerge === true),
    inventory,
    limit: flags.limit?.map((text) => limitPattern(text, workspace, cwd)).join(','),
    inventoryHost: flags.as?.[0],
    assume: flags.assume && new Map(flags.assume.map(assumption)),
    results: flags.result && new Map(flags.result.map(taskResult)),
    tasksFrom: flags['tasks-from'],
    alone: flags.alone,
    callSite: flags['call-site'],
    varsFrom: flags['vars-from']?.map((role) => pathIfAny(role, 'directory')),
    tags: commaSeparated(flags.tags),
    skipTags: commaSeparated(flags['skip-tags']),
    selinux: flags.selinux === undefined ? undefined : oneOf('selinux', flags.selinux, SELINUX_MODES),
    arch: flags.arch,
    ansible: flags.ansible,
  };
  return { workspace, scenario };
}
