import { cached, perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { toBoolean } from '../../jinja/python';
import type { Trials } from '../../jinja/skipper';
import type { Cause } from '../../jinja/unknown';
import { FREE_FORM } from '../../model/task-action';
import { locate, originOf } from '../../model/values';
import { hasKnownDelimiters, templateCall, type TemplateCall } from '../files/templates';
import { Evaluation, inputBehind, templateFault } from '../scope/evaluation';
import { findDataFile, readTemplate } from '../scope/lookups';
import type { Fault } from '../scope/fault';
import { mayAct, type Run, type Step } from '../walk/steps';

// The files that tasks take from the controller. A plan does not open them, since that is slow and the user may supply them.

const SOURCE_MODULES: readonly string[] = ['template', 'copy', 'unarchive', 'script'];

const FOLDERS = new Map([
  ['include_vars', 'vars'],
  ['include_tasks', 'tasks'],
  ['template', 'templates'],
]);

/** The folder of a role in which a module looks for the file that it is given. */
export const searchFolderOf = (module: string): string => FOLDERS.get(module) ?? 'files';

export interface Source {
  /** As the task names it, without the slash after a folder. */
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
  const name = module === 'script' ? (given.trim().split(/\s/)[0] ?? given) : given.replace(/(?<=.)\/+$/, '');
  const found = findDataFile(run.scope, name, searchFolderOf(module));
  return found === 'outside' ? undefined : { name, path: found === 'missing' ? undefined : found.path };
}

/** The folder that has a task's missing file, and in which its module does not look. */
export function otherFolderOf({ module }: Step, { scope }: Run, name: string): string | undefined {
  const folder = module === 'template' ? 'files' : 'templates';
  return SOURCE_MODULES.includes(module) && typeof findDataFile(scope, name, folder) === 'object' ? folder : undefined;
}

const renderings = new WeakMap<Run, TemplateCall | undefined>();

/** Of the file that a `template` task renders. */
export function renderingOf(step: Step, run: Run): TemplateCall | undefined {
  if (step.module !== 'template') return undefined;
  return cached(renderings, run, () => {
    const path = sourceOf(step, run)?.path;
    const file = path === undefined ? undefined : originOf(readTemplate(run.scope, path))?.file;
    return file && run.args && hasKnownDelimiters(run.args) ? templateCall(run.scope, file, run.args) : undefined;
  });
}

interface Outcome {
  /** The text, or why it cannot be rendered to its end. */
  readonly result: string | Fault | Cause;
  readonly trials?: Trials;
}

const outcomeOfCall = perObject(({ scope, template, render }: TemplateCall): Outcome => {
  const rendered = new Evaluation(scope).recall(template, render);
  if (rendered instanceof TemplateError) return { result: templateFault(rendered, 'action') };
  const { text, trials } = rendered;
  if (typeof text === 'string') return { result: text };
  const inDoubt = text.cause.absent ? undefined : trials.doubted.find(({ error }) => inputBehind(error, scope) === undefined);
  return { result: inDoubt ? { ...templateFault(inDoubt.error, 'action'), doubt: inDoubt.doubt } : text.cause, trials };
});

function outcomeOf(step: Step, run: Run): Outcome['result'] | undefined {
  const rendering = renderingOf(step, run);
  return rendering && outcomeOfCall(rendering).result;
}

/** The statements at which the rendering of a `template` task's file leaves code out. */
export function untriedInTemplate(step: Step, run: Run): Location[] {
  const rendering = renderingOf(step, run);
  const untried = rendering && outcomeOfCall(rendering).trials?.untried;
  return untried?.size ? [...untried].flatMap(([node, template]) => locate(template, node) ?? []) : [];
}

/** What a `template` task writes, if all of it is known. */
export function renderedText(step: Step, run: Run): string | undefined {
  const outcome = outcomeOf(step, run);
  return typeof outcome === 'string' ? outcome : undefined;
}

export function renderingFault(step: Step, run: Run): Fault | undefined {
  const outcome = outcomeOf(step, run);
  return typeof outcome === 'object' && 'phase' in outcome ? outcome : undefined;
}

/** The names of a file that the project lacks, and that a run's arguments look up or its template includes. */
export function absentFileOf(step: Step, run: Run): readonly string[] | undefined {
  const cause = run.outcomeDoubt?.absent ? run.outcomeDoubt : outcomeOf(step, run);
  return typeof cause === 'object' && 'absent' in cause ? cause.absent : undefined;
}
