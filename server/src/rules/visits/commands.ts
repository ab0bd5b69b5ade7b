import { cached } from '../../base/cache';
import { baseName } from '../../base/paths';
import { TextCache } from '../../jinja/cache';
import { argumentTexts, commandsIn, scriptText } from '../../plan/query/effects';
import { COMMAND_MODULES, commandText, mayAct, type Run } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/rule';
import { byArguments, isRemoval, mayBeOn } from './arguments';
import { wantedVisits } from './peers';

const BRANCHES = /\|\||\b(if|case|test|which|exit)\s|command -v|\[ /;

const plainCommandsIn = new TextCache((script) => (BRANCHES.test(script) ? [] : commandsIn.get(script)));

/** Several rules ask, and finding the known parts of a script evaluates each of them. */
const partlyKnown = new WeakMap<Run, string>();

/** Empty for a task that is no `command`, `shell` or `raw`. */
export function scriptOf({ step, run }: Pick<Visit, 'step' | 'run'>): string {
  const known = COMMAND_MODULES.has(step.module) ? run.args && commandText(run.args) : '';
  return typeof known === 'string' ? known : cached(partlyKnown, run, () => scriptText(step, run));
}

/** The wanted visits that run a script with some text in it. Hosts share their scripts, so each is searched once. */
export function scriptVisits(context: RuleContext, text: RegExp): Visit[] {
  const holdsIt = byArguments((visit) => text.test(scriptOf(visit)));
  return wantedVisits(context, ...COMMAND_MODULES).filter((visit) => mayAct(visit.run) && holdsIt(visit));
}

/** The commands that a task's script certainly runs on the host, and whose failure it does not catch. Each starts with its program. */
export function plainCommands(visit: Pick<Visit, 'step' | 'run'>): readonly (readonly string[])[] {
  const { args, delegate } = visit.run;
  return !args || delegate !== undefined || args.has('removes') ? [] : plainCommandsIn.get(scriptOf(visit));
}

/** Those whose failure fails the task. A shell goes on after a failure, unless it is told not to. */
export function fatalCommands(visit: Visit): readonly (readonly string[])[] {
  return plainCommands(visit).slice(/&&|set -\w*e|pipefail/.test(scriptOf(visit)) ? 0 : -1);
}

/** Whether a task's script may not run all its commands, or may catch their failure. */
export function isGuardedScript(visit: Visit): boolean {
  return COMMAND_MODULES.has(visit.step.module) && plainCommands(visit).length === 0;
}

/** Whether a script may look for programs elsewhere than the host does: it sets `PATH`, or reads a file that may. */
export function mayChangePath(visit: Visit): boolean {
  const script = scriptOf(visit);
  const readsSettings = ([program = '', file = '']: readonly string[]): boolean =>
    /^(alias|function|workon)$/.test(program) || baseName(file) === 'activate';
  return /\bPATH\b/.test(script) || commandsIn.get(script).some(readsSettings);
}

/** The command that a `cron` task schedules. None if it removes a job, or sets a variable. */
export function cronJobsOf(visit: Visit): readonly string[] {
  return isRemoval(visit) || mayBeOn(visit.run, 'env') ? [] : argumentTexts(visit.step, visit.run, 'job');
}
