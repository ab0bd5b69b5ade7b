import { TextCache } from '../../jinja/cache';
import { TemplateError } from '../../jinja/errors';
import { described, firstUnknown, str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import type { Dict } from '../../jinja/values';
import { Evaluation, templateFault } from '../scope/evaluation';
import type { Attempt } from './attempt';

const expressionOf = new TextCache((text) => new Template(`{{ ${text} }}`));

/** What the `var` of a `debug` evaluates. */
export function expressionShown(args: Dict | undefined): Template | undefined {
  const text = args?.get('var');
  return typeof text === 'string' && text !== '' ? expressionOf.get(text) : undefined;
}

/** An expression that is undefined is shown as such, and any other error in it fails the task. */
function showVariable(attempt: Attempt, args: Dict): void {
  const { task, run, host } = attempt;
  const [given = null, expression] = [args.get('var'), expressionShown(args)];
  const { native } = host.context.setup.semantics.dialect;
  const location = task.arguments.get('var')?.location;
  if (native && given !== null && typeof given !== 'string' && !(given instanceof Unknown))
    run.fault = { kind: 'arguments', phase: 'action', message: `var takes an expression, not ${described(given)}`, location };
  if (!expression) return;
  const evaluation = new Evaluation(run.scope);
  const value = evaluation.expand(expression);
  if (!(value instanceof TemplateError)) {
    if (native && !evaluation.input && !firstUnknown(value)) attempt.returned = [[str(given), value]];
  } else if (value.kind !== 'undefined') {
    const fault = templateFault(value, 'action');
    run.fault = { ...fault, location: fault.location ?? location };
  }
}

export function debug(attempt: Attempt, args: Dict): void {
  const { run, host } = attempt;
  const verbosity = args.get('verbosity') ?? 0;
  if (args.has('var') && args.has('msg'))
    run.fault = { kind: 'arguments', phase: 'action', message: 'debug takes either msg or var, not both' };
  if (verbosity instanceof Unknown) run.outcomeDoubt = verbosity.cause;
  else if (Number(str(verbosity)) > (host.project.ansibleConfig?.verbosity ?? 0)) run.skippedBy = 'verbosity';
  if (!args.has('var')) attempt.returned = [['msg', args.has('msg') ? (args.get('msg') ?? null) : 'Hello world!']];
  else if (!run.fault && !run.skippedBy) showVariable(attempt, args);
}
