import { cached } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { toBoolean } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import { FREE_FORM } from '../../model/task-action';
import { originOf } from '../../model/values';
import { hasKnownDelimiters, templateCall, type TemplateCall } from '../files/templates';
import { Evaluation, inputBehind, templateFault } from '../scope/evaluation';
import { findDataFile, readTemplate } from '../scope/lookups';
import type { Fault } from '../scope/fault';
import { mayAct, type Run, type Step } from '../walk/steps';

// The files that tasks take from the controller. A plan does not open them, since that is slow and the user may supply them.

const SOURCE_MODULES: readonly string[] = ['template', 'copy', 'unarchive', 'script'];

export interface Source {
  /** As the task names it. */
  readonly name: string;
  /** Undefined if the project has no such file. */
  readonly path: string | undefined;
}

export function sourceOf({ module }: Step, run: Run): Source | undefined {
  const { args } = run;
  if (!args || !mayAct(run) || !SOURCE_MODULES.includes(module)) return undefined;
  if (toBoolean(args.get('remote_src') ?? false) !== false || toBoolean(args.get('copy') ?? true) !== true) return undefined;
  const given = module === 'script' ? (args.get(FREE_FORM) ?? args.get('cmd')) : args.get('src');
  if (typeof given !== 'string' || given === '' || given.includes('://')) return undefined;
  const name = module === 'script' ? (given.trim().split(/\s/)[0] ?? given) : given;
  const found = findDataFile(run.scope, name, module === 'template' ? 'templates' : 'files');
  return found === 'outside' ? undefined : { name, path: found === 'missing' ? undefined : found.path };
}

/** Of the file that a `template` task renders. */
export function renderingOf(step: Step, run: Run): TemplateCall | undefined {
  const path = step.module === 'template' ? sourceOf(step, run)?.path : undefined;
  const file = path === undefined ? undefined : originOf(readTemplate(run.scope, path))?.file;
  return file && run.args && hasKnownDelimiters(run.args) ? templateCall(run.scope, file, run.args) : undefined;
}

const outcomes = new WeakMap<Run, Fault | Cause | undefined>();

/** Why the file of a `template` task cannot be rendered, or not to its end. */
function obstacleToRendering(step: Step, run: Run): Fault | Cause | undefined {
  if (step.module !== 'template') return undefined;
  return cached(outcomes, run, () => {
    const rendering = renderingOf(step, run);
    if (!rendering) return undefined;
    const outcome = new Evaluation(rendering.scope).recall(rendering.template, rendering.render);
    if (outcome instanceof TemplateError) return templateFault(outcome, 'action');
    const cause = outcome.text instanceof Unknown ? outcome.text.cause : undefined;
    const inLoop = cause?.absent ? undefined : outcome.loopFaults.find(({ error }) => inputBehind(error, rendering.scope) === undefined);
    return inLoop ? { ...templateFault(inLoop.error, 'action'), doubt: inLoop.doubt } : cause;
  });
}

export function renderingFault(step: Step, run: Run): Fault | undefined {
  const obstacle = obstacleToRendering(step, run);
  return obstacle && 'phase' in obstacle ? obstacle : undefined;
}

/** The names of a file that the project lacks, and that a run's arguments look up or its template includes. */
export function absentFileOf(step: Step, run: Run): readonly string[] | undefined {
  const cause = run.outcomeDoubt?.absent ? run.outcomeDoubt : obstacleToRendering(step, run);
  return cause && 'absent' in cause ? cause.absent : undefined;
}
