import { groupBy, perObject } from '../../base/cache';
import { filesOf } from '../../plan/query/files';
import type { HostPlan, Step } from '../../plan/query/steps';

const filesByStep = perObject((plan: HostPlan) => groupBy(filesOf(plan), ({ step }) => step));

/** The text of each template that a step renders. */
export function renderedBy(plan: HostPlan, step: Step): string[] {
  return (filesByStep(plan).get(step) ?? []).flatMap((file) => (file.base === 'template' ? file.written.text : []));
}
