import { TemplateError } from '../../jinja/errors';
import { weightier } from '../../jinja/unknown';
import { Evaluation, templateFault } from '../scope/evaluation';
import { allConditions, type Run, type Step } from '../walk/steps';
import { renderingOf } from './sources';

/** A run as it fails on its loop, arguments or template if what could not be followed has defined nothing. Undefined if it does not. */
export function failingIfCertain(step: Step, run: Run): Run | undefined {
  const evaluation = new Evaluation(run.scope.withUncertainty(undefined));
  const { falseAt, error: inCondition, doubt } = evaluation.all(allConditions(step));
  if (falseAt ?? inCondition) return undefined;
  const { loop, args } = step.task;
  const rendering = renderingOf(step, run);
  const outcomes = [
    evaluation.expand(loop && !loop.lookup ? loop.value : null),
    evaluation.expand(args),
    rendering && new Evaluation(rendering.scope.withUncertainty(undefined)).attempt(rendering.render),
  ];
  const error = outcomes.find((each) => each instanceof TemplateError);
  return error && { ...run, fault: templateFault(error, 'action'), doubt: weightier(step.frame.doubt, doubt) };
}
