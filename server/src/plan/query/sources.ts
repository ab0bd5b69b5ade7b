import { cached } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { str, toBoolean } from '../../jinja/python';
import type { Template } from '../../jinja/template';
import { FREE_FORM } from '../../model/task-action';
import { Evaluation, templateFault } from '../scope/evaluation';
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

/** The file that a `template` task renders, unless it has delimiters of its own. */
export function renderedTemplate(step: Step, run: Run): Template | undefined {
  const path = step.module === 'template' ? sourceOf(step, run)?.path : undefined;
  if (path === undefined || run.args?.keys().some((key) => str(key).endsWith('_string'))) return undefined;
  const template = readTemplate(run.scope, path);
  return template && !/^#jinja2:.*_string/.test(template.source) ? template : undefined;
}

const faults = new WeakMap<Run, Fault | false>();

/** Why the file of a `template` task cannot be rendered. */
export function renderingFault(step: Step, run: Run): Fault | undefined {
  if (step.module !== 'template') return undefined;
  return (
    cached(faults, run, () => {
      const template = renderedTemplate(step, run);
      const outcome = template && new Evaluation(run.scope).recall(template, (templar) => templar.render(template));
      return outcome instanceof TemplateError && templateFault(outcome, 'action');
    }) || undefined
  );
}
