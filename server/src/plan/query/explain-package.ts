import { cached, perObject } from '../../base/cache';
import type { Cause } from '../../jinja/unknown';
import type { PackageMap } from '../../model/package-map';
import { taskTitle } from '../../model/tasks';
import { textOf } from '../../model/values';
import { describeClause, shortCircuit, showValue, stoppingClause } from './clauses';
import { entryClauses } from './entry-clauses';
import { explainStep, explainTask, notReached, type Explanation } from './explain';
import { namesBehindArguments, originsOfText } from '../scope/reads';
import { secretsOfStep } from './secrets';
import { isNoLog } from '../scope/secrets';
import { strongest, type HostPlan, type Run, type Step, type Verdict } from '../walk/steps';

/** The package maps of the roles in a plan. */
export const packageMapsOf = perObject((plan: HostPlan): readonly PackageMap[] => {
  const roles = new Set([...plan.scope.frame.roles.slice(0, 1), ...plan.steps.flatMap(({ frame }) => frame.roles.slice(0, 1))]);
  return [...roles].flatMap((role) => role.packageMaps);
});

const consumersOf = perObject<HostPlan, Map<PackageMap, Step | undefined>>(() => new Map());

/** The step that installs or removes what a map lists, or would if it ran. */
export function consumerOf(plan: HostPlan, map: PackageMap): Step | undefined {
  return cached(consumersOf(plan), map, () => findConsumer(plan, map));
}

function findConsumer(plan: HostPlan, map: PackageMap): Step | undefined {
  const { name } = map.definition;
  const mention = new RegExp(`\\b${name.replace(/\W/g, '.')}\\b`);
  const mentions = ({ task }: Step): boolean => mention.test(task.node.file.slice(task.node));
  const candidates = plan.steps.filter(
    (step) => /package|apt|yum|dnf|zypper|pacman|apk|pkg|pip|swupd/.test(step.module) && !step.module.endsWith('_facts'),
  );
  return strongest(candidates.filter((step) => mentions(step) || namesBehindArguments(step, step.deciding).has(name)));
}

export interface PackageKey {
  readonly name: string;
  /** Whether it is the removal that is asked about. */
  readonly absent: boolean;
}

function actionOn(
  plan: HostPlan,
  { name, absent }: PackageKey,
): { step: Step; run: Run; verdict: Verdict; doubt: Cause | undefined } | undefined {
  return strongest(
    plan.steps.flatMap((step) =>
      step.runs.flatMap((run) =>
        (run.packages ?? [])
          .filter((each) => each.name === name && (each.state === 'absent') === absent)
          .map(({ verdict, doubt }) => ({ step, run, verdict, doubt })),
      ),
    ),
  );
}

/** By its name, since a host that skips the task never shows what the task would do with it. */
export function isRemovalMap(map: PackageMap): boolean {
  return /remov|absent|purge|uninstall|unwanted/.test(map.definition.name);
}

function explainEntry(plan: HostPlan, key: PackageKey, action: ReturnType<typeof actionOn>): Explanation | undefined {
  const matches = packageMapsOf(plan).flatMap((map) =>
    map.node.entries.filter((entry) => textOf(entry.key) === key.name).map((entry) => ({ map, entry })),
  );
  const inForce = matches.filter(
    ({ map }) =>
      map.definition.location?.file.path.endsWith('/main.yml') || plan.scope.binding(map.definition.name)?.definition.node === map.node,
  );
  const { map, entry } = inForce.find((each) => isRemovalMap(each.map) === key.absent) ?? {};
  if (!map || !entry || (action && !originsOfText(action.step, action.run, key.name).includes(entry.key))) return undefined;
  const step = action?.step ?? consumerOf(plan, map);
  const clauses = shortCircuit(entryClauses(step?.scope ?? plan.scope, map, entry), 'and');
  const deciding = stoppingClause(clauses) ?? clauses.find(({ outcome }) => outcome === 'unknown');
  const common = { clauses, step, cause: undefined, location: deciding?.location ?? entry.key };
  if (!action && deciding?.outcome === 'false') return { ...common, verdict: 'skipped', summary: describeClause(deciding) };
  if (action?.verdict === 'runs')
    return { ...common, verdict: 'runs', summary: clauses.map(describeClause).join('; ') || 'it has no condition' };
  if (action?.doubt && action.run.verdict === 'runs')
    return { ...common, verdict: 'depends', cause: action.doubt, summary: `depends on ${action.doubt.text}` };
  if (!step) return { ...common, verdict: 'skipped', summary: `no task that this host reaches takes \`${map.definition.name}\`` };
  const why = explainStep(step, action?.run);
  const verdict = action?.verdict ?? (why.verdict === 'runs' ? 'skipped' : why.verdict);
  const summary =
    why.verdict === 'runs' ? `"${taskTitle(step.task)}" leaves it out` : `"${taskTitle(step.task)}" ${VERBS[why.verdict]}${why.summary}`;
  return { ...why, verdict, summary, clauses: [...why.clauses, ...clauses] };
}

const VERBS = { skipped: 'is skipped: ', fails: 'fails: ', depends: '', runs: 'runs: ' };

/** Why a host gets a package, or does not. */
export function explainPackage(plan: HostPlan, key: PackageKey, others: readonly HostPlan[]): Explanation {
  const action = actionOn(plan, key);
  const fromMap = explainEntry(plan, key, action);
  if (fromMap) return fromMap;
  const elsewhere = action ?? others.map((other) => actionOn(other, key)).find(Boolean);
  if (!elsewhere) return notReached('no task names it');
  const { task } = elsewhere.step;
  const why = action ? explainStep(action.step, action.run) : explainTask(plan, task, others);
  const title = `"${taskTitle(task)}"`;
  if (action?.doubt && why.verdict === 'runs')
    return { ...why, verdict: 'depends', cause: action.doubt, summary: `depends on ${action.doubt.text}` };
  if (action)
    return {
      ...why,
      summary: `${title} ${VERBS[why.verdict]}${why.summary}`,
      location: originsOfText(action.step, action.run, key.name)[0] ?? why.location,
    };
  if (!why.step || why.step.task !== task) return why;
  const sameItem = why.step.runs.find(
    (run) => run.skippedBy && run.item !== undefined && showValue(run.item) === showValue(elsewhere.run.item ?? null),
  );
  const skipped = sameItem ? explainStep(why.step, sameItem) : why;
  const unknown = why.step.runs.find((run) => run.unknownPackages)?.unknownPackages;
  if (skipped.verdict === 'skipped' || skipped.verdict === 'fails')
    return { ...skipped, verdict: 'skipped', summary: `${title} ${VERBS[skipped.verdict]}${skipped.summary}` };
  if (unknown) return { ...why, verdict: 'depends', cause: unknown, summary: `the packages of ${title} depend on ${unknown.text}` };
  const secrets = secretsOfStep(why.step);
  const names = why.step.runs.flatMap((run) => (isNoLog(run.scope) ? [] : (run.packages ?? []))).map(({ name }) => secrets.mask(name));
  return {
    ...why,
    verdict: 'skipped',
    cause: undefined,
    summary: `${title} names ${names.length > 0 ? `others here: ${names.slice(0, 8).join(', ')}${names.length > 8 ? ', …' : ''}` : 'no packages here'}`,
  };
}
