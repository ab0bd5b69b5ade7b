import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import { operandsOf } from '../../plan/query/effects';
import type { RuleContext, Visit } from '../engine/rule';
import { chosenPython, mayBeOn, maySetEnvironment } from './arguments';
import { mayChangePath, plainCommands, scriptOf, scriptVisits } from './commands';
import { wantedVisits } from './peers';

// Tasks that use the pip of the system's own Python.

export const SYSTEM_PIP = /^(\/usr\/bin\/|\/bin\/)?pip3?$/;
export const SYSTEM_PYTHON = /^((\/usr\/bin\/(env )?|\/bin\/)?python3?|auto\w*)$/;
const REDIRECTING_VARIABLES = /^PIP_(BREAK|TARGET|PREFIX|CONFIG)|^(VIRTUAL_ENV|PATH)$/;
const ELSEWHERE = /(^|\s)(--break-system|--target|--prefix|--root\b(?!-)|--python\b(?!-)|--dry-run|-t\s)/;

/** The project's name in a requirement such as `PyYAML>=6`. */
export const projectOf = (requirement: string): string => requirement.replace(/[\s<>=!~[;@].*/, '');

/** Whether Ansible's modules run under the system's own Python. */
export function usesSystemPython({ run }: Visit): boolean {
  const python = chosenPython(run.scope);
  return typeof python === 'string' && SYSTEM_PYTHON.test(python);
}

function isRedirectedByEnvironment({ step, run }: Visit): boolean {
  return [...step.frame.environment, step.task.environment].some((raw) => maySetEnvironment(run.scope, raw, REDIRECTING_VARIABLES));
}

/** Whether the `pip` module runs the system's own pip. */
export function runsSystemPip(visit: Visit): boolean {
  const [virtualenv, executable] = [visit.run.args?.get('virtualenv'), visit.run.args?.get('executable')];
  return !virtualenv && (executable ? typeof executable === 'string' && SYSTEM_PIP.test(executable) : usesSystemPython(visit));
}

function isSystemWideModule(visit: Visit): boolean {
  const { args } = visit.run;
  const extra = args?.get('extra_args') ?? '';
  if (!args || args.open || mayBeOn(visit.run, 'break_system_packages')) return false;
  return runsSystemPip(visit) && typeof extra === 'string' && !ELSEWHERE.test(extra);
}

/** Takes the words after `pip`. With `--help`, or with nothing to install, it changes nothing. */
function changesPackages(words: readonly string[]): boolean {
  const [verb = '', ...names] = operandsOf(words);
  const hasWork = names.length > 0 || words.some((word) => /^(--requirement=|--editable=|-[re].)/.test(word));
  return /^(un)?install$/.test(verb) && hasWork && !words.includes('--help') && !words.includes('-h');
}

function isSystemWideCommand(visit: Visit): boolean {
  const script = scriptOf(visit);
  if (ELSEWHERE.test(script) || script.includes('PIP_BREAK') || mayChangePath(visit)) return false;
  return plainCommands(visit).some(([program = '', ...rest]) => {
    if (SYSTEM_PIP.test(program)) return changesPackages(rest);
    if (!SYSTEM_PYTHON.test(program)) return false;
    return rest[0] === '-m' && rest[1] === 'pip' ? changesPackages(rest.slice(2)) : baseName(rest[0] ?? '') === 'get-pip.py';
  });
}

export const systemWideVisits = perObject((context: RuleContext): Visit[] => {
  const ofModule = wantedVisits(context, 'pip').filter((visit) => !visit.run.skippedBy && isSystemWideModule(visit));
  const all = [...ofModule, ...scriptVisits(context, /pip/).filter(isSystemWideCommand)];
  return all.filter((visit) => visit.run.delegate === undefined && !isRedirectedByEnvironment(visit));
});
