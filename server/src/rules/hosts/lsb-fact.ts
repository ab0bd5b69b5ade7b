import type { Host } from '../../catalog/hosts';
import { TemplateError } from '../../jinja/errors';
import { Dict } from '../../jinja/values';
import { locate } from '../../model/values';
import { valuesTable } from '../../model/variables';
import { Evaluation } from '../../plan/query/scope';
import { renderedTemplate } from '../../plan/query/sources';
import { conditionsOf, isReached, type Step } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/context';
import { onClaimed } from './claims';
import { stepsBefore, textOfTask } from './reach';

// A plan leaves the `lsb` fact unknown. Where it is usually empty, the tasks that read it are evaluated again with that.

const INSTEAD = new Map([
  ['id', 'distribution'],
  ['release', 'distribution_version'],
  ['major_release', 'distribution_major_version'],
  ['codename', 'distribution_release'],
]);

/** Model-labelled: these come with neither `lsb_release` nor /etc/lsb-release. */
const lacksLsb = (host: Host): boolean => !host.real && /^(RedHat|Alpine)$/.test(String(host.facts.os_family));

function installsLsb(step: Step): boolean {
  return step.runs.some(({ packages }) => packages?.some(({ name }) => name.includes('lsb'))) || /install.*lsb/.test(textOfTask(step));
}

function errorWithoutLsb({ step, run }: Visit, empty: Dict): TemplateError | undefined {
  const facts = run.scope.find('ansible_facts');
  if (!(facts instanceof Dict)) return undefined;
  const evaluation = new Evaluation(
    run.scope.with(
      valuesTable([
        ['ansible_lsb', empty],
        ['ansible_facts', facts.copy().set('lsb', empty)],
      ]),
    ),
  );
  const { falseAt, doubt, error } = evaluation.all(conditionsOf(step));
  if (falseAt ?? doubt) return undefined;
  const template = renderedTemplate(step, run);
  const outcome = error?.error ?? evaluation.attempt((templar) => [templar.expand(step.task.args), template && templar.render(template)]);
  return outcome instanceof TemplateError ? outcome : undefined;
}

export function checkLsbFact(context: RuleContext): void {
  const texts = [...context.documents.map(({ file }) => file), ...context.templates];
  if (!texts.some(({ text }) => /ansible_lsb\b|ansible_facts\W+lsb\b/.test(text))) return;
  for (const visit of context.visits) {
    const { plan, step, run } = visit;
    if (!lacksLsb(plan.host) || run.skippedBy || run.fault || !isReached({ ...run, doubt: step.frame.doubt })) continue;
    const error = errorWithoutLsb(visit, new Dict());
    const [location, instead] = [locate(error?.template, error?.span), INSTEAD.get(error?.undefined?.name ?? '')];
    if (!location || instead === undefined || !location.file.slice(location).includes('lsb')) continue;
    if (stepsBefore(plan, step).some(installsLsb)) continue;
    context.reportOn(visit, {
      location,
      severity: onClaimed(context, plan.host, 'os_family', 'warning'),
      despite: () => true,
      message: (hosts) => `Fails on ${hosts}: the \`lsb\` fact is empty unless lsb_release is installed. Use the \`${instead}\` fact.`,
    });
  }
}
