import { rmSync } from 'node:fs';
import { InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { baseName, isInside, relativePath, resolvePath } from '../base/paths';
import { describeEdition, indexFor } from '../package-index/host-index';
import { indexPath, readList, storedLists, writeIndex } from '../package-index/name-list';
import { readPackageIndex } from '../package-index/readers';
import { availableHosts, didYouMean } from '../plan/query/setup';
import { projectFor, type Project } from '../project/project';
import { Workspace } from '../project/workspace';
import { replaceFile } from '../project/write-file';
import { parseFlags, type Command, type Terminal } from './command';
import { columns, printable } from './terminal-text';

const USAGE =
  'Write "rolecast index add --host ID [--extra] FILE...", "rolecast index update [--host ID]", "rolecast index list" or "rolecast index remove --host ID".';

/** Runs a change to a host's stored index, and returns the file's path. */
function changeStored(project: Project, hostId: string, change: (path: string) => void): string {
  if (/[/\\:]/.test(hostId)) throw new InputError(`The host id "${hostId}" cannot be the name of a file.`);
  const path = indexPath(project.configFolder, hostId);
  const { workspace, configFolder } = project;
  if (!isInside(workspace.realPath(configFolder), workspace.realPath(path)))
    throw new InputError(`${path}: a link leads out of the project.`);
  try {
    change(path);
  } catch (error) {
    throw new InputError(`${path}: it cannot be changed (${messageOf(error)}).`);
  }
  return path;
}

async function namesIn(path: string, { fileSystem }: Terminal): Promise<string[]> {
  const stat = fileSystem.stat(path);
  if (stat?.kind !== 'file') throw new InputError(`${path}: ${stat ? 'this is a folder, not an index file' : 'there is no such file'}.`);
  if (stat.size > LIMITS.indexBytes) throw new InputError(`${path}: it is larger than the limit of ${LIMITS.indexBytes / 2 ** 20} MiB.`);
  const bytes = fileSystem.read(path);
  if (!bytes) throw new InputError(`${path}: the file cannot be read.`);
  return readPackageIndex(bytes, path);
}

async function add(project: Project, hostId: string, isExtra: boolean, files: readonly string[], terminal: Terminal): Promise<string> {
  const ids = availableHosts(project).map((host) => host.id);
  if (!ids.includes(hostId)) throw new InputError(`There is no host "${hostId}".${didYouMean(hostId, ids)}`);
  const paths = files.map((file) => resolvePath(terminal.cwd, file));
  const stem = isExtra ? `${hostId}.extra` : hostId;
  const stored = readList(project, stem);
  const names = new Set(stored?.names);
  for (const path of paths) for (const name of await namesIn(path, terminal)) names.add(name);
  const text = writeIndex(names, [...(stored?.origins ?? []), ...paths.map(baseName)]);
  const path = changeStored(project, stem, (target) => replaceFile(target, text));
  return `${relativePath(terminal.cwd, path)}: ${names.size} names, ${names.size - (stored?.names.size ?? 0)} of them new.`;
}

function remove(project: Project, hostId: string, terminal: Terminal): string {
  const stems = storedLists(project);
  const own = stems.filter((stem) => stem === hostId || stem === `${hostId}.extra`);
  if (own.length === 0) throw new InputError(`There is no index for "${hostId}" in the project.${didYouMean(hostId, stems)}`);
  return `Removed ${own.map((stem) => relativePath(terminal.cwd, changeStored(project, stem, rmSync))).join(' and ')}.`;
}

function list(project: Project, terminal: Terminal): void {
  const rows = storedLists(project).flatMap((stem) => {
    const stored = readList(project, stem);
    return stored ? [[stem, String(stored.names.size), stored.origins.join(', ')]] : [];
  });
  for (const host of availableHosts(project)) {
    const index = indexFor(project, host);
    if (index && index.edition.origin !== 'project')
      rows.push([host.id, String(new Set(index.namesFrom('')).size), `${describeEdition(index.edition)}, ${index.edition.origin}`]);
  }
  terminal.out(columns([['host', 'names', 'from'], ...rows]));
}

export const index: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, {
    host: { type: 'string', multiple: true },
    extra: { type: 'boolean' },
    mirror: { type: 'string' },
    'epel-mirror': { type: 'string' },
    'project-repositories': { type: 'boolean' },
  });
  const [action, ...files] = positionals;
  const allowed =
    action === 'update' ? ['host', 'mirror', 'epel-mirror', 'project-repositories'] : action === 'add' ? ['host', 'extra'] : ['host'];
  if (Object.keys(values).some((flag) => !allowed.includes(flag))) throw new InputError(USAGE);
  const hostIds = values.host ?? [];
  const project = projectFor(new Workspace(terminal.fileSystem), terminal.cwd);
  const say = (message: string): void => terminal.out(`${printable(message)}\n`);
  if (action === 'update' && files.length === 0) {
    const request = {
      hostIds,
      mirror: values.mirror,
      epelMirror: values['epel-mirror'],
      withRepositories: values['project-repositories'] === true,
    };
    return (await import('./index-update')).update(project, request, terminal);
  } else if (action === 'list' && files.length + hostIds.length === 0) {
    list(project, terminal);
  } else if (action === 'add' && hostIds.length > 0 && files.length > 0) {
    for (const hostId of new Set(hostIds)) say(await add(project, hostId, values.extra === true, files, terminal));
  } else if (action === 'remove' && hostIds.length > 0 && files.length === 0) {
    for (const hostId of new Set(hostIds)) say(remove(project, hostId, terminal));
  } else {
    throw new InputError(USAGE);
  }
  return 0;
};
