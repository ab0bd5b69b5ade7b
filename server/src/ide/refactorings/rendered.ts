import { renderedTemplate } from '../../plan/query/sources';
import type { Step } from '../../plan/query/steps';

/** The text of each template that a step renders. */
export function renderedBy(step: Step): string[] {
  return step.runs.flatMap((run) => {
    const template = renderedTemplate(step, run);
    return template ? run.scope.templar().renderPartly(template) : [];
  });
}
