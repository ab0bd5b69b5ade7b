import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { dirName, joinPath, relativePath } from '../../base/paths';
import { findHost } from '../../catalog/hosts';
import { addCustomHosts, freeName, type NewHost } from '../../project/config-edit';
import { machinesIn, systemFacts, trimmedFacts, type RecordedMachine } from '../../project/machine-facts';
import { Project } from '../../project/project';
import type { Errands } from './messages';

const COPIES = '.rolecast/hosts';

/** The user picked the file, so it may lie anywhere. Of two machines with one name the later counts, as it does in a plan. */
function read(project: Project, file: string): RecordedMachine[] {
  const machines = machinesIn(project.mayRead(file) ? project : new Project(project.workspace, dirName(file)), file);
  return machines.filter((machine) => machines.findLast(({ name }) => name === machine.name) === machine);
}

function idOf({ name }: RecordedMachine): string {
  const id = name.replace(/[^\w.-]+/g, '-').replace(/^[.-]+/, '') || 'machine';
  return findHost(id) || id === 'all' ? `my-${id}` : id;
}

/** What importing a file would do, for the questions that come first. */
export function importView(project: Project, file: string): Errands['machines']['answer'] {
  const machines = read(project, file);
  return {
    names: machines.map(({ name }) => name),
    taken: machines.map(idOf).filter((id) => project.config.customHosts.has(id)),
    hasPrivateFacts: machines.some(({ host }) => Object.keys(systemFacts(host)).length < Object.keys(host.facts).length),
    isInWorkspace: project.mayRead(file),
  };
}

/** The edit of `.rolecast.yml` comes first. Throws an `InputError` if an id is taken and the user has not said what to do then. */
export function importEdits(
  project: Project,
  { file, copy, ifTaken }: Errands['importHosts']['params'],
): { ids: string[]; edits: FileEdit[] } {
  if (!copy && !project.mayRead(file))
    throw new InputError(
      `${file} is outside the workspace. Import a copy, or move it into the project, so that .rolecast.yml can name it.`,
    );
  const { config, configFolder, workspace } = project;
  const hosts = new Map<string, NewHost>();
  const copies: FileEdit[] = [];
  for (const machine of read(project, file)) {
    const wanted = idOf(machine);
    if (config.customHosts.has(wanted) && !ifTaken)
      throw new InputError(`.rolecast.yml has a host ${wanted} already, so nothing was imported.`);
    const id = freeName(
      wanted,
      '-',
      (each) => hosts.has(each) || (config.customHosts.has(each) && (ifTaken !== 'replace' || each !== wanted)),
    );
    const pathOf = (name: string): string => joinPath(configFolder, COPIES, `${name}.json`);
    const isItsOwn = (name: string): boolean => config.customHosts.get(id)?.file === `${COPIES}/${name}.json`;
    const isTaken = (name: string): boolean =>
      copies.some((each) => each.path === pathOf(name)) || (workspace.isFile(pathOf(name)) && !isItsOwn(name));
    const path = copy ? pathOf(freeName(id, '-', isTaken)) : file;
    const old = workspace.source(path);
    const text = copy ? trimmedFacts(machine) : undefined;
    if (text !== undefined) copies.push(old ? { path, edits: [{ start: 0, end: old.text.length, text }] } : { path, create: text });
    hosts.set(id, { file: relativePath(configFolder, path), machine: copy || id === machine.name ? undefined : machine.name });
  }
  return { ids: [...hosts.keys()], edits: [...addCustomHosts(project, hosts), ...copies] };
}
