import { InputError } from '../../base/errors';
import { nearest } from '../../base/nearest';
import { resolvePath } from '../../base/paths';
import type { SelinuxMode } from '../../catalog/host-variants';
import { mergeTables, NO_VARS, varsOf, type VarTable } from '../../model/variables';
import type { ConfigScenario } from '../../project/config';
import type { Project } from '../../project/project';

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
  readonly inventory?: string | undefined;
  /** The host of the inventory that each simulated host stands for. */
  readonly inventoryHost?: string | undefined;
  readonly tasksFrom?: string | undefined;
  readonly alone?: boolean | undefined;
  /** A `CallSite`'s id. */
  readonly callSite?: string | undefined;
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
  const match = nearest(word, candidates);
  return match === undefined ? '' : ` Did you mean "${match}"?`;
}

export function configuredScenario(project: Project, { vars, inventory, ...rest }: ConfigScenario): Scenario {
  return { ...rest, vars: varsOf(vars), inventory: inventory && resolvePath(project.configFolder, inventory) };
}

/** Each field of `top` replaces that of `base`, except that extra vars and assumed conditions add up. */
export function amend(base: Scenario, top: Scenario): Scenario {
  const given = Object.fromEntries(Object.entries(top).filter(([, value]) => value !== undefined));
  const assume = base.assume && top.assume ? { assume: new Map([...base.assume, ...top.assume]) } : {};
  return { ...base, ...given, ...assume, vars: mergeTables([base.vars ?? NO_VARS, top.vars ?? NO_VARS]) };
}

/** Fills in what `.rolecast.yml` says. */
export function withConfig(project: Project, scenario: Scenario): Scenario {
  const { config } = project;
  const named = scenario.name === undefined ? {} : config.scenarios.get(scenario.name);
  if (!named)
    throw new InputError(
      `There is no scenario "${scenario.name}" in .rolecast.yml.${didYouMean(scenario.name ?? '', config.scenarios.keys())}`,
    );
  const layers = [configuredScenario(project, config.defaults), configuredScenario(project, named), scenario];
  return layers.reduce(amend, { hosts: config.hosts, ansible: config.ansible });
}
