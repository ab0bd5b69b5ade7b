import { perObject } from '../base/cache';
import { InputError } from '../base/errors';
import { baseName, joinPath } from '../base/paths';
import type { SourceFile } from '../base/source';
import { hostFromFacts } from '../catalog/host-variants';
import { HOSTS, type Facts, type Host } from '../catalog/hosts';
import type { Project } from './project';
import { readSetupOutput } from './setup-output';

/** A real machine, from the output of `ansible -m setup`. */
export interface RecordedMachine {
  readonly name: string;
  readonly host: Host;
  readonly file: SourceFile;
}

const CONTROLLER = /^(localhost|127\.0\.0\.1)$/;

const recordedIn = perObject((file: SourceFile): RecordedMachine[] =>
  readSetupOutput(file).map(({ name: given, facts, files, partial }) => {
    // Output that was gathered on the machine itself says `localhost`, whichever machine that was.
    const ownName = typeof facts.hostname === 'string' && !CONTROLLER.test(facts.hostname) ? facts.hostname : undefined;
    const fileName = baseName(file.path).replace(/\.(json|ya?ml|txt|log)$/, '');
    const name = given === undefined ? fileName : CONTROLLER.test(given) ? (ownName ?? fileName) : given;
    const host = hostFromFacts(name, facts, new Map(Object.entries(files ?? {})));
    return { name, file, host: partial ? { ...host, real: false } : host };
  }),
);

function machinesInFile(project: Project, path: string): RecordedMachine[] {
  if (project.workspace.isTooLarge(path)) throw new InputError(`${path}: ${project.workspace.document(path)?.problems[0]?.message ?? ''}`);
  const file = project.read(path);
  if (!file) throw new InputError(`${path}: there is no such file of facts in the workspace.`);
  return recordedIn(file);
}

/** The machines of a folder that `--tree` or a fact cache wrote. A file without facts, as of an unreachable machine, costs only that machine. */
export function machinesInFolder(project: Project, folder: string): { machines: RecordedMachine[]; errors: InputError[] } {
  const errors: InputError[] = [];
  const paths = project.workspace.list(folder).flatMap((name) => (name.startsWith('.') ? [] : joinPath(folder, name)));
  const machines = paths.flatMap((path) => {
    try {
      return project.workspace.isFile(path) ? machinesInFile(project, path) : [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
      return [];
    }
  });
  return { machines, errors };
}

/** Every machine of a file or folder of facts. Throws an `InputError` if there is none. */
export function machinesIn(project: Project, path: string): RecordedMachine[] {
  if (!project.workspace.isDirectory(path)) return machinesInFile(project, path);
  const { machines, errors } = machinesInFolder(project, path);
  if (machines.length > 0) return machines;
  throw errors[0] ?? new InputError(`${path}: the folder has no facts. Fill it with \`ansible all -m setup --tree DIR\`.`);
}

/** The machine of that name; or, unless `isExact`, the file's only one. Throws an `InputError`. */
export function machineNamed(project: Project, path: string, name: string, isExact: boolean): RecordedMachine {
  const machines = machinesIn(project, path);
  const found = machines.findLast((machine) => machine.name === name) ?? (machines.length === 1 && !isExact ? machines[0] : undefined);
  if (found) return found;
  const names = machines.slice(0, 5).map((machine) => machine.name);
  throw new InputError(
    `${path} has no machine "${name}". Set \`machine\` to one of ${names.join(', ')}${machines.length > 5 ? '...' : '.'}`,
  );
}

const MORE_SYSTEM_FACTS = ['lsb', 'fips', 'systemd', 'virtualization_type', 'virtualization_role'];

/** The facts that describe the system, without the machine's environment, keys, addresses and disks. */
export function systemFacts({ facts }: Host): Facts {
  const kept = new Set([...HOSTS.flatMap((host) => Object.keys(host.facts)), ...MORE_SYSTEM_FACTS]);
  return Object.fromEntries(Object.entries(facts).filter(([name]) => kept.has(name)));
}

/** The text of a copy that is fit to commit. It is marked as partial, so that a fact which it leaves out is unknown, not undefined. */
export function trimmedFacts({ name, host }: RecordedMachine): string {
  return `${JSON.stringify({ id: name, partial: true, facts: systemFacts(host) }, undefined, 2)}\n`;
}
