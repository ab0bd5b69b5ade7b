import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { relativePath } from '../../base/paths';
import { findHost } from '../../catalog/hosts';
import { jsonOf } from '../../model/schema-check';
import type { Analysis } from '../../plan/query/analysis';
import { resolveHosts, type Setup } from '../../plan/query/setup';
import { addCustomHost, addExpectation, saveScenario, type NewScenario } from '../../project/config-edit';
import type { Project } from '../../project/project';
import type { YamlNode } from '../../yaml/nodes';
import { scalarsOf } from '../../yaml/query';
import { parseValue } from './choices';
import { expectationOf } from './expectation';
import type { Choices, Errands } from './messages';
import { tableOf } from './table';
import { lineIn, planOn } from './why';

// What the panel writes to `.rolecast.yml`. Each function throws an `InputError` if it cannot.

function plainJson(name: string, node: YamlNode | undefined): [string, unknown] {
  const isTagged = node && [...scalarsOf(node)].some(({ tag }) => tag === 'vault' || tag === 'unsafe');
  if (isTagged)
    throw new InputError(`The value of ${name} has a tag that would be lost, so nothing was saved. Add it to .rolecast.yml by hand.`);
  return [name, node ? jsonOf(node) : ''];
}

/** The choices, over the scenario that they amend, and with the entry point that the open file implies. */
function scenarioToSave({ project, tasksFrom }: Setup, { name, vars = [], assume = [], ...chosen }: Choices): NewScenario {
  const base = (name === undefined ? undefined : project.config.scenarios.get(name)) ?? {};
  return {
    ...base,
    ...(tasksFrom === undefined ? {} : { tasksFrom }),
    ...chosen,
    vars: Object.fromEntries([
      ...(base.vars?.entries ?? []).map(({ key, value }) => plainJson(String(key.value), value)),
      ...vars.map(([variable, text]) => plainJson(variable, parseValue(variable, text))),
    ]),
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
  const isJustNamed = Object.keys(choices).every((key) => key === 'name' || key === 'hosts') && setup.tasksFrom === undefined;
  return addExpectation(setup.project, {
    path: relativePath(setup.project.configFolder, setup.path) || '.',
    hosts,
    scenario: isJustNamed ? choices.name : { ...scenarioToSave(setup, choices), hosts: undefined },
    [expectation.field]: [expectation.name],
  });
}

/** The file is not copied, since facts include a machine's environment variables. */
export function hostEdits(project: Project, file: string): { id: string; edits: FileEdit[] } {
  if (!project.mayRead(file))
    throw new InputError(`${file} is outside the workspace. Copy it into the project, so that .rolecast.yml can name it.`);
  const [host] = resolveHosts(project, [file]);
  if (!host) throw new InputError(`${file} holds no facts.`);
  const id = findHost(host.id) || host.id === 'all' ? `my-${host.id}` : host.id;
  return { id, edits: addCustomHost(project, id, { file: relativePath(project.configFolder, file) }) };
}
