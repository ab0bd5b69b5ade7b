import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import type { Host } from '../../catalog/hosts';
import { conceptOf, nameStatus } from '../../catalog/names/lookup';
import { traitOfPath, traitOfProgram, type Trait } from '../../catalog/probes';
import { commandsIn, operandsOf } from '../effects/command-changes';
import { argumentTexts, scriptText } from '../effects/known-text';
import { COMMAND_MODULES } from '../walk/packages';
import type { Run, Step } from '../walk/steps';

/** Something on the host that a task's result tells of. A program has no folder, and a unit no `.service`. */
export interface Subject {
  readonly kind: 'path' | 'program' | 'package' | 'service' | 'user' | 'group';
  readonly name: string;
}

/** A task whose result was read. */
export interface Probe {
  readonly step: Step;
  readonly subjects: readonly Subject[];
  /** What its result says of the kind of system. */
  readonly traits: readonly Trait[];
}

const named = (kind: Subject['kind'], names: readonly string[]): Subject[] =>
  names.map((name) => ({ kind, name: kind === 'program' ? baseName(name) : kind === 'service' ? name.replace(/\.service$/, '') : name }));

/** By program, what its operands are. */
const OPERANDS = new Map<string, Subject['kind']>([
  ...['which', 'command', 'type', 'hash', 'whereis'].map((program) => [program, 'program'] as const),
  ...['dpkg', 'dpkg-query', 'rpm', 'apt-cache', 'apt', 'yum', 'dnf', 'pacman', 'apk', 'zypper'].map(
    (program) => [program, 'package'] as const,
  ),
  ...['systemctl', 'service', 'rc-service'].map((program) => [program, 'service'] as const),
  ['id', 'user'],
]);

function inCommand([path = '', ...words]: readonly string[]): Subject[] {
  const [program, operands] = [baseName(path), operandsOf(words)];
  const kind = program === 'getent' ? (operands[0] === 'group' ? 'group' : 'user') : OPERANDS.get(program);
  const paths = words.filter((word) => word.startsWith('/'));
  const asksForProgram = kind === 'program';
  return [...(asksForProgram ? [] : named('program', [path])), ...(kind ? named(kind, operands) : []), ...named('path', paths)];
}

function subjectsOf(step: Step, run: Run): Subject[] {
  const { module } = step;
  const texts = (...keys: string[]): string[] => argumentTexts(step, run, ...keys);
  if (COMMAND_MODULES.has(module)) return commandsIn.get(scriptText(step, run)).flatMap(inCommand);
  if (module === 'stat' || module === 'slurp' || module === 'find') return named('path', texts('path', 'paths', 'src', 'dest', 'name'));
  if (module === 'getent') return named(texts('database')[0] === 'group' ? 'group' : 'user', texts('key'));
  if (module === 'service' || module === 'systemd') return named('service', texts('name', 'service', 'unit'));
  return named('package', run.packages?.map(({ name }) => name) ?? []);
}

const isOfSomeSystems = (unit: string): boolean => conceptOf('service', unit) !== undefined;

const LOOKS = new Set(['stat', 'slurp', 'find', 'getent', ...COMMAND_MODULES]);

function traitOf({ kind, name }: Subject, host: Host, isAllowedToFail: boolean): Trait | undefined {
  const exact = kind === 'path' ? traitOfPath(name) : kind === 'program' ? traitOfProgram(name) : undefined;
  // The catalog lists only the names that some system lacks. A program that must succeed says nothing by being there.
  const tells = kind === 'path' ? nameStatus(kind, name, host).status !== 'unknown' : isAllowedToFail;
  return exact ?? (tells && conceptOf(kind, name) !== undefined ? 'software' : undefined);
}

export const probeOf = perObject((step: Step): Probe => {
  const { task, frame, module } = step;
  const subjects = step.runs.flatMap((run) => (run.skippedBy || run.delegate !== undefined ? [] : subjectsOf(step, run)));
  const isAllowedToFail = frame.rescued || task.failedWhen.length > 0 || (task.ignoreErrors ?? frame.ignoreErrors ?? false) !== false;
  const asksForUnit =
    subjects.some(({ kind, name }) => kind === 'service' && isOfSomeSystems(name)) &&
    !LOOKS.has(module) &&
    !task.args.has('state') &&
    !task.args.has('enabled');
  if (asksForUnit || module === 'package_facts' || module === 'service_facts') return { step, subjects, traits: ['software'] };
  // Any other module that is allowed to fail may be a trial of whether something works here.
  if (!LOOKS.has(module)) return { step, subjects, traits: isAllowedToFail ? ['software'] : [] };
  return { step, subjects, traits: [...new Set(subjects.flatMap((each) => traitOf(each, step.scope.host, isAllowedToFail) ?? []))] };
});
