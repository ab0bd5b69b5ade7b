import { baseName } from '../../base/paths';
import { toBoolean } from '../../jinja/python';
import { operandsOf, scriptText } from '../../plan/query/effects';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/context';
import { chosenPython, maySetEnvironment } from './arguments';
import { plainCommands } from './commands';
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

function isSystemWideModule(visit: Visit): boolean {
  const { args } = visit.run;
  if (!args || args.open || args.get('virtualenv') || toBoolean(args.get('break_system_packages') ?? false) !== false) return false;
  const [executable, extra] = [args.get('executable'), args.get('extra_args') ?? ''];
  const isSystem = executable ? typeof executable === 'string' && SYSTEM_PIP.test(executable) : usesSystemPython(visit);
  return isSystem && typeof extra === 'string' && !ELSEWHERE.test(extra);
}

/** Takes the words after `pip`. With `--help`, or with nothing to install, it changes nothing. */
function changesPackages(words: readonly string[]): boolean {
  const [verb = '', ...names] = operandsOf(words);
  const hasWork = names.length > 0 || words.some((word) => /^(--requirement=|--editable=|-[re].)/.test(word));
  return /^(un)?install$/.test(verb) && hasWork && !words.includes('--help') && !words.includes('-h');
}

function isSystemWideCommand(visit: Visit): boolean {
  const script = scriptText(visit.step, visit.run);
  if (!script.includes('pip') || ELSEWHERE.test(script) || /PIP_BREAK|activate|PATH=|workon/.test(script)) return false;
  return plainCommands(visit).some(([program = '', ...rest]) => {
    if (SYSTEM_PIP.test(program)) return changesPackages(rest);
    if (!SYSTEM_PYTHON.test(program)) return false;
    return rest[0] === '-m' && rest[1] === 'pip' ? changesPackages(rest.slice(2)) : baseName(rest[0] ?? '') === 'get-pip.py';
  });
}

export function systemWideVisits(context: RuleContext): Visit[] {
  return wantedVisits(context, 'pip', ...COMMAND_MODULES).filter(
    (visit) =>
      !visit.run.skippedBy &&
      visit.run.delegate === undefined &&
      (visit.step.module === 'pip' ? isSystemWideModule(visit) : isSystemWideCommand(visit)) &&
      !isRedirectedByEnvironment(visit),
  );
}
