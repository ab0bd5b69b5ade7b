import { perObject } from '../../base/cache';
import { InputError } from '../../base/errors';
import { nearest } from '../../base/nearest';
import { resolvePath } from '../../base/paths';
import type { SelinuxMode } from '../../catalog/host-variants';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Dict, type Value } from '../../jinja/values';
import { mergeTables, NO_VARS, varsOf, type VarTable } from '../../model/variables';
import type { CallSite } from '../../project/call-sites';
import type { ConfigScenario } from '../../project/config';
import type { Project } from '../../project/project';
import type { YamlMap } from '../../yaml/nodes';

/** The circumstances of a run. What is left out comes from `.rolecast.yml`, then from the project. Paths are absolute. */
export interface Scenario {
  /** A scenario of `.rolecast.yml` that the other fields amend. */
  readonly name?: string | undefined;
  /** Ids, globs, `all`, or files of facts. */
  readonly hosts?: readonly string[] | undefined;
  readonly groups?: readonly string[] | undefined;
  /** Extra vars. */
  readonly vars?: VarTable | undefined;
  /** By their text: the outcomes to take for conditions that only a real run could decide. */
  readonly assume?: ReadonlyMap<string, boolean> | undefined;
  /** By a task's name or its `register`: fields of the result to take for it. */
  readonly results?: ReadonlyMap<string, Dict> | undefined;
  readonly inventory?: string | readonly string[] | undefined;
  /** A pattern of the inventory's machines, each of which is planned as itself. */
  readonly limit?: string | undefined;
  /** With a limit: no two machines share a plan, for a caller that shows more of it than verdicts and packages. */
  readonly eachMachine?: boolean | undefined;
  /** The host of the inventory that each simulated host stands for. */
  readonly inventoryHost?: string | undefined;
  readonly tasksFrom?: string | undefined;
  readonly alone?: boolean | undefined;
  /** A call site's key or id. */
  readonly callSite?: string | undefined;
  /** The way to `callSite`, where several lead there. */
  readonly route?: CallSite | undefined;
  /** Names or folders of roles. */
  readonly varsFrom?: readonly string[] | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly skipTags?: readonly string[] | undefined;
  readonly selinux?: SelinuxMode | undefined;
  readonly arch?: string | undefined;
  readonly ansible?: string | undefined;
  /** For checking a playbook: a role is walked only if a task of the play itself follows it. */
  readonly ownTasksOnly?: boolean | undefined;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const all = [...candidates];
  // A name that shares little with the word is no help.
  const match =
    nearest(word, all, Math.ceil(word.length / 2)) ??
    nearest(
      word,
      all.filter((each) => each.toLowerCase().includes(word.toLowerCase())),
    );
  return match === undefined ? '' : ` Did you mean "${match}"?`;
}

/** Text stands for the output of a command that succeeded. */
export function resultFrom(value: Value): Dict {
  return value instanceof Dict
    ? value
    : new Dict([
        ['stdout', value instanceof Template ? value.source : str(value)],
        ['rc', 0],
      ]);
}

const resultsIn = perObject((node: YamlMap) => new Map([...varsOf(node)].map(([name, { value }]) => [name, resultFrom(value)])));

export function configuredScenario(project: Project, { vars, results, inventory, ...rest }: ConfigScenario): Scenario {
  return {
    ...rest,
    vars: varsOf(vars),
    results: results && resultsIn(results),
    inventory: inventory?.map((path) => resolvePath(project.configFolder, path)),
  };
}

/** Each field of `top` replaces that of `base`, except that extra vars, assumed conditions and results add up. */
export function amend(base: Scenario, top: Scenario): Scenario {
  const given = Object.fromEntries(Object.entries(top).filter(([, value]) => value !== undefined));
  const assume = base.assume && top.assume ? { assume: new Map([...base.assume, ...top.assume]) } : {};
  const results = base.results && top.results ? { results: new Map([...base.results, ...top.results]) } : {};
  return { ...base, ...given, ...assume, ...results, vars: mergeTables([base.vars ?? NO_VARS, top.vars ?? NO_VARS]) };
}

/** Fills in what `.rolecast.yml` says. */
export function withConfig(project: Project, scenario: Scenario): Scenario {
  const { config, ansibleConfig } = project;
  const named = scenario.name === undefined ? {} : config.scenarios.get(scenario.name);
  if (!named)
    throw new InputError(
      `There is no scenario "${scenario.name}" in .rolecast.yml.${didYouMean(scenario.name ?? '', config.scenarios.keys())}`,
    );
  const layers = [configuredScenario(project, config.defaults), configuredScenario(project, named), scenario];
  const amended = layers.reduce(amend, { hosts: config.hosts, ansible: config.ansible });
  // Ansible adds the tags of its flags to those of its settings.
  const added = (given: readonly string[] | undefined, configured: readonly string[] = []): readonly string[] | undefined =>
    configured.length === 0 ? given : [...new Set([...configured, ...(given ?? [])])];
  return { ...amended, tags: added(amended.tags, ansibleConfig?.runTags), skipTags: added(amended.skipTags, ansibleConfig?.skipTags) };
}
