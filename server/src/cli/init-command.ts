import { writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../base/errors';
import { fileAndLine, joinPath, relativePath, resolvePath } from '../base/paths';
import { firstFew, oneLine, wordList } from '../base/words';
import { findHost, type Host } from '../catalog/hosts';
import { surveyFleet, type Survey, type SurveyEntry } from '../plan/query/setup';
import { projectFor, type Project } from '../project/project';
import { CONFIG_FILE } from '../project/project-root';
import { inlineYaml } from '../yaml/write';
import { parseFlags, type Command } from './command';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable } from './terminal-text';

const EVIDENCE_SHOWN = 3;
const MOST_ALTERNATIVES = 5;
const MIXED = 'The roles and playbooks are for different systems, and each is checked on its own. `hosts` would hold for them all.';

/** A real machine's system is written as the built-in host of the same release, so that the file does not need the facts. */
const idsOf = (hosts: readonly Host[]): string[] => [
  ...new Set(hosts.flatMap(({ id, like, source }) => (findHost(id) || !source.startsWith('derived') ? id : like || []))),
];

function reasonFor({ systems }: SurveyEntry, folder: string): string {
  const pieces = systems.evidence.map(({ text, location }) => `${text} (${fileAndLine(folder, location)})`);
  const why = pieces.length === 0 ? 'Nothing in the project says.' : `From ${firstFew(pieces, EVIDENCE_SHOWN)}.`;
  return oneLine(systems.standsInFor === undefined ? why : `${systems.standsInFor} is not simulated. ${why}`);
}

/** What is a guess, little better than one, or not simulated, is left as a comment: an entry would make it declared. */
function isWritten({ name, systems }: SurveyEntry): boolean {
  const isVague = name !== '' && systems.basis === 'inferred' && systems.hosts.length > MOST_ALTERNATIVES;
  return !isVague && systems.basis !== 'guessed' && systems.standsInFor === undefined && idsOf(systems.hosts).length > 0;
}

function configText(project: Project, { entries, isDeployment, isMixed, inventories }: Survey, isInventoryGiven: boolean): string {
  const isInForce = (entry: SurveyEntry): boolean => !isMixed && isWritten(entry);
  const folder = project.configFolder;
  const value = (ids: readonly string[]): string => inlineYaml(ids.length === 1 ? ids[0] : ids, false);
  const listed = new Set<string>();
  const line = (entry: SurveyEntry): string => {
    const ids = entry.systems.basis === 'guessed' || entry.systems.standsInFor !== undefined ? ['ID'] : idsOf(entry.systems.hosts);
    const lines = isDeployment
      ? [`${inlineYaml(entry.name, false)}: ${value(ids)}`]
      : ids.filter((id) => !listed.has(id) && listed.add(id)).map((id) => `- ${id}`);
    if (lines.length === 0) return '';
    return `  # ${reasonFor(entry, folder)}\n${lines.map((each) => `  ${isInForce(entry) ? '' : '# '}${each}\n`).join('')}`;
  };
  const paths = inventories.map((path) => relativePath(folder, path));
  const inventory =
    isInventoryGiven || (paths.length === 1 && !project.ansibleConfig?.inventory.length) ? `defaults:\n  inventory: ${value(paths)}\n` : '';
  const heading = isDeployment
    ? '# What each group or machine runs. A list means any of them, and the most specific entry wins.'
    : `# ${isMixed ? MIXED : 'The systems that the project supports.'}`;
  const key = `${entries.some(isInForce) ? '' : '# '}${isDeployment ? 'fleet' : 'hosts'}:`;
  return `version: 1\n${inventory}\n${heading}\n# \`rolecast hosts\` lists the ids.\n${key}\n${entries.map(line).join('')}`;
}

/** Shows which systems the project's files point to, and writes that down for the user to correct. */
export const init: Command = (args, terminal) => {
  const { cwd } = terminal;
  const { values, positionals } = parseFlags(args, { inventory: SCENARIO_FLAGS.inventory, facts: { type: 'string', multiple: true } });
  if (positionals.length > 1) throw new InputError("Give one PATH at most: the project's folder.");
  const folder = resolvePath(cwd, positionals[0] ?? '.');
  const facts = (values.facts ?? []).map((path) => resolvePath(cwd, path));
  const { workspace, scenario } = openWorkspace({ inventory: values.inventory }, [folder, ...facts], terminal);
  if (!workspace.isDirectory(folder)) throw new InputError(`${folder} is not a folder.`);
  const holdsAnsible = (each: Project): boolean =>
    each.roles.some(({ path }) => projectFor(workspace, path) === each) ||
    each.playbooks.some((path) => projectFor(workspace, path) === each);
  // A repository often keeps its Ansible in a folder of its own.
  const around = projectFor(workspace, folder);
  const project = [around, ...around.playbooks.map((path) => projectFor(workspace, path))].find(holdsAnsible);
  if (!project) throw new InputError(`${relativePath(cwd, folder) || '.'} holds no role or playbook.`);

  const survey = surveyFleet(project, scenario, facts);
  for (const entry of survey.entries) {
    const { hosts, basis, standsInFor } = entry.systems;
    const systems =
      standsInFor ??
      (basis === 'guessed'
        ? 'not known'
        : wordList(
            hosts.map(({ id }) => id),
            survey.isDeployment ? 'or' : 'and',
          ));
    terminal.out(`${printable(survey.isDeployment ? `${entry.name}: ${systems}` : systems)}\n    ${printable(reasonFor(entry, cwd))}\n`);
  }
  const path = project.configPath ?? joinPath(project.root, CONFIG_FILE);
  const text = configText(project, survey, values.inventory !== undefined);
  if (project.configPath !== undefined) {
    terminal.out(`\n${relativePath(cwd, path)} exists, and is left as it is. A new one would say:\n\n${text}`);
    return 0;
  }
  try {
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    throw new InputError(`${path} cannot be written: ${messageOf(error)}`);
  }
  const better =
    survey.isDeployment && facts.length === 0
      ? ' Or let the machines say: `ansible all -m setup --tree facts`, then `rolecast init --facts facts`.'
      : '';
  const advice = survey.isMixed ? MIXED : 'Correct it: a fault on a system that it names is an error.';
  terminal.out(`\nWrote ${relativePath(cwd, path)}. ${advice}${better}\n`);
  return 0;
};
