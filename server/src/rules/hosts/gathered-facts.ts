import { allConditions, isFactName, isReached, type Step } from '../../plan/query/steps';
import { namesInCondition } from '../../plan/query/scope';
import type { RuleContext } from '../engine/context';
import { onClaimed } from './claims';
import { textOfTask } from './reach';

// A plan leaves `packages` and `services` unknown, since the play may have gathered them. A role that gathers them itself does not count on that.

const GATHERERS = new Map([
  ['package_facts', 'packages'],
  ['service_facts', 'services'],
]);

function isSkippedForItsSystem({ deciding: { skippedBy, scope } }: Step): boolean {
  return typeof skippedBy === 'object' && namesInCondition(scope, skippedBy).some(isFactName);
}

export function checkGatheredFacts(context: RuleContext): void {
  for (const [module, fact] of GATHERERS) {
    const use = new RegExp(`ansible_facts(\\.${fact}\\b|\\[\\\\?["']${fact}\\\\?["']\\])`);
    for (const plan of new Set(context.visitsTo(module).map((visit) => visit.plan))) {
      const gatherers = plan.steps.filter((step) => step.module === module);
      if (context.setup.callSite || !gatherers.every(isSkippedForItsSystem)) continue;
      const visit = context.visits.find(({ plan: other, step, run }) => {
        if (other !== plan || run.skippedBy || !isReached({ ...run, doubt: step.frame.doubt }) || !use.test(textOfTask(step))) return false;
        const conditions = allConditions(step).map(({ node }) => node.file.slice(node));
        const isGuarded = /\bd(efault)?\(|defined|\b(if|or|and)\b|\bin ansible_facts\b(?![.[])/.test(
          [textOfTask(step).replace(/^name:.*/, ''), ...conditions].join('\n'),
        );
        return !isGuarded && (!run.doubtedBy || use.test(run.doubtedBy.node.file.slice(run.doubtedBy.node)));
      });
      if (!visit) continue;
      context.reportOn(visit, {
        location: visit.run.doubtedBy?.node ?? visit.step.task.moduleLocation,
        despite: () => true,
        severity: onClaimed(context, plan.host, 'os_family', 'warning'),
        message: (hosts) =>
          `Fails on ${hosts}: \`${module}\` is skipped there, so there is no \`ansible_facts.${fact}\`. Gather it there too, or add a \`default\`.`,
        related: gatherers.map(({ task }) => ({ location: task.node, message: 'Other hosts gather it here.' })),
      });
    }
  }
}
