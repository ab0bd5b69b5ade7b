import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { relativePath } from '../../base/paths';
import { describeHosts } from '../../catalog/host-groups';
import { textOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import { machineOf, type Setup } from '../../plan/query/setup';
import { callSiteKey, callSiteNamed } from '../../project/call-sites';
import { addExpectation, saveScenario, type NewScenario } from '../../project/config-edit';
import type { YamlMap } from '../../yaml/nodes';
import { Typed } from '../../yaml/write';
import { listChoices } from './choice-list';
import { parseValue } from './choices';
import { expectationOf } from './expectation';
import type { Choices, Errands } from './messages';
import { tableOf } from './table';
import { lineIn, planOn } from './why';

// What the panel writes to `.rolecast.yml`. Each function throws an `InputError` if it cannot.

const typedFields = (map: YamlMap | undefined): [string, Typed][] =>
  (map?.entries ?? []).map(({ key, value }) => [textOf(key) ?? '', new Typed(value)]);

/** The choices, over the scenario that they amend. */
function scenarioToSave({ project, role }: Setup, { name, vars = [], assume = [], ...chosen }: Choices): NewScenario {
  const base = (name === undefined ? undefined : project.config.scenarios.get(name)) ?? {};
  const site = role && chosen.callSite !== undefined ? callSiteNamed(role, chosen.callSite) : undefined;
  const typed = vars.map(([variable, text]) => [variable, ((node) => (node ? new Typed(node) : ''))(parseValue(variable, text))]);
  return {
    ...base,
    ...chosen,
    ...(site && { callSite: callSiteKey(site) }),
    vars: Object.fromEntries([...typedFields(base.vars), ...typed]),
    results: Object.fromEntries(typedFields(base.results)),
    assume: Object.fromEntries([...(base.assume ?? []), ...assume]),
  };
}

export function scenarioEdits({ setup }: Analysis, choices: Choices, name: string): FileEdit[] {
  return saveScenario(setup.project, name, scenarioToSave(setup, choices));
}

export function expectationEdits(analysis: Analysis, choices: Choices, { matrix, row, hosts }: Errands['expect']['params']): FileEdit[] {
  const { setup } = analysis;
  const table = tableOf(analysis);
  const expectation = expectationOf(
    table,
    lineIn(table, matrix, row),
    hosts.map((id) => planOn(table, id)),
  );
  if (!expectation) throw new InputError('A test cannot say this of all the hosts in this column.');
  const machines = [...new Set(hosts.flatMap((id) => machineOf(planOn(table, id).host) ?? []))];
  const isJustNamed = Object.keys(choices).every((key) => key === 'name' || key === 'hosts') && setup.tasksFrom === undefined;
  const path = relativePath(setup.project.configFolder, setup.path) || '.';
  const title = `${setup.role?.name ?? path}${setup.tasksFrom === undefined ? '' : ` (${setup.tasksFrom})`}`;
  const where = describeHosts(hosts, setup.hosts).replace(/^all$/, 'all its hosts');
  const circumstances = listChoices({ ...choices, hosts: undefined, limit: undefined, tasksFrom: undefined, vars: undefined }).map(
    ({ label }) => label,
  );
  return addExpectation(setup.project, {
    name: [
      `${title} on ${hosts.length === 1 ? hosts[0] : where}`,
      ...circumstances,
      ...(choices.vars ?? []).map(([name]) => `${name} set`),
    ].join(', '),
    path,
    // A machine is named by the limit, and has its own system.
    hosts: machines.length > 0 ? undefined : hosts,
    // A test has no open file to imply its entry point.
    scenario:
      isJustNamed && machines.length === 0
        ? choices.name
        : {
            ...scenarioToSave(setup, { ...choices, tasksFrom: setup.tasksFrom }),
            hosts: undefined,
            ...(machines.length > 0 && { limit: machines.join(',') }),
          },
    [expectation.field]: [expectation.name],
  });
}
