import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import { normalizePath, resolvePath } from '../base/paths';
import type { Location } from '../base/source';
import { firstFew } from '../base/words';
import type { Task } from '../model/tasks';
import { itemsOf, textOf } from '../model/values';
import { describePlaysLeftOut } from '../plan/query/plays';
import type { ConfigTest } from '../project/config';
import type { Project } from '../project/project';
import { analyse, Analysis } from '../plan/query/analysis';
import { checkInstalls, checkNeverInstalls, checkNothingFails, checkRuns, checkSkips, tasksByName, type Objection } from './claims';
import { checkFileText } from './file-claims';
import { availableHosts, configuredScenario, didYouMean, hostVariant, targetAt } from '../plan/query/setup';
import { problemsOf } from '../plan/query/plan-json';
import type { HostPlan } from '../plan/query/steps';

/** One thing that a test expects. */
export interface Claim {
  /** `installs chrony` */
  readonly text: string;
  /** Where `.rolecast.yml` says so. */
  readonly location: Location;
}

export interface Remark extends Omit<Objection, 'kind'> {
  /** `error`: the test could not be run. */
  readonly kind: Objection['kind'] | 'error';
  readonly claim: Claim;
  /** Empty where it is the same on any host. */
  readonly hosts: readonly string[];
}

export interface TestResult {
  readonly test: ConfigTest;
  readonly status: 'passed' | 'failed' | 'undecided' | 'error';
  readonly hosts: readonly string[];
  readonly remarks: readonly Remark[];
}

const WORST_FIRST = ['error', 'failed', 'undecided'] as const;
const MAX_LISTED_HOSTS = 6;

export function testPath(project: Project, test: ConfigTest): string {
  return resolvePath(project.configFolder, test.path);
}

/** `installs chrony, on debian-12: it is not installed: ...` */
export function remarkText({ kind, claim, hosts, message }: Remark, result: TestResult): string {
  const where = hosts.length > 1 && hosts.length === result.hosts.length ? 'every host' : firstFew(hosts, MAX_LISTED_HOSTS);
  const prefix = kind === 'undecided' ? 'cannot tell: ' : kind === 'note' ? 'note: ' : '';
  return kind === 'error' ? message : `${claim.text}${where && `, on ${where}`}: ${prefix}${message}`;
}

function analysisOf(project: Project, test: ConfigTest): Analysis {
  const path = testPath(project, test);
  if (!project.mayRead(path)) throw new InputError(`${test.path} is outside the project.`);
  const written = typeof test.scenario === 'string' ? project.config.scenarios.get(test.scenario) : test.scenario;
  const scenario = configuredScenario(project, written ?? {});
  return analyse(targetAt(project.workspace, path, project.configFolder), { ...scenario, hosts: test.hosts ?? scenario.hosts });
}

function remarksOn(test: ConfigTest, analysis: Analysis): Remark[] {
  const { plans, setup } = analysis;
  let everyPlan: readonly HostPlan[] | undefined;
  const others = (): readonly HostPlan[] => {
    const hosts = availableHosts(undefined)
      .filter(({ mainstream }) => mainstream)
      .map((host) => hostVariant(host, setup.scenario));
    return (everyPlan ??= [...plans, ...new Analysis({ ...setup, hosts }).plans]);
  };
  const judge = (claim: Claim, check: (plan: HostPlan) => Objection[]): Remark[] => {
    const all = plans.flatMap((plan) => check(plan).map((each) => ({ ...each, host: plan.host.id })));
    return [
      ...groupBy(all, ({ kind, message, location }) => `${kind} ${message} ${location?.file.path} ${location?.start}`).values(),
    ].flatMap((same) =>
      same
        .slice(0, 1)
        .map(({ kind, message, location }) => ({ kind, message, location, claim, hosts: [...new Set(same.map(({ host }) => host))] })),
    );
  };
  const claim = (key: string, name: string | undefined, text: string, node = test.node): Claim => ({
    text,
    location: itemsOf(node.get(key)).find((item) => textOf(item) === name) ?? node.entry(key)?.key ?? node,
  });
  const byName = test.runs.length + test.skips.length > 0 ? tasksByName(analysis) : new Map<string, Set<Task>>();
  const judgeTask = (key: 'runs' | 'skips', name: string, check: (plan: HostPlan, tasks: ReadonlySet<Task>) => Objection[]): Remark[] => {
    const [tasks, claimed] = [byName.get(name), claim(key, name, `${key} "${name}"`)];
    if (tasks) return judge(claimed, (plan) => check(plan, tasks));
    return [
      {
        kind: 'failed',
        claim: claimed,
        hosts: [],
        location: undefined,
        message: `there is no such task.${didYouMean(name, byName.keys())}`,
      },
    ];
  };
  const leftOut = describePlaysLeftOut(setup, plans);
  const whole: Claim = { text: test.path, location: test.node.get('path') ?? test.node };
  return [
    ...(leftOut ? [{ kind: 'note', claim: whole, hosts: [], location: undefined, message: `${leftOut} are left out.` } as const] : []),
    ...test.installs.flatMap((name) => judge(claim('installs', name, `installs ${name}`), (plan) => checkInstalls(plan, name, others))),
    ...test.neverInstalls.flatMap((name) =>
      judge(claim('never_installs', name, `never installs ${name}`), (plan) => checkNeverInstalls(plan, name)),
    ),
    ...test.runs.flatMap((name) => judgeTask('runs', name, (plan, tasks) => checkRuns(plan, tasks, others))),
    ...test.skips.flatMap((name) => judgeTask('skips', name, checkSkips)),
    ...test.files.flatMap(({ dest, node, ...texts }) =>
      (['contains', 'lacks'] as const).flatMap((key) =>
        texts[key].flatMap((text) =>
          judge(claim(key, text, `${dest} ${key} ${JSON.stringify(text)}`, node), (plan) =>
            checkFileText(plan, normalizePath(dest), text, key === 'contains'),
          ),
        ),
      ),
    ),
    ...(test.nothingFails ? judge(claim('nothing_fails', undefined, 'nothing fails'), checkNothingFails) : []),
  ];
}

/** Plans a host at a time, so that a caller can answer other requests in between. */
export function* testWork(project: Project, test: ConfigTest): Generator<void, TestResult> {
  const error = (message: string, at: Location, location?: Location): Remark => ({
    kind: 'error',
    message,
    location,
    hosts: [],
    claim: { text: test.name, location: at },
  });
  const result = (remarks: readonly Remark[], hosts: readonly string[] = []): TestResult => ({
    test,
    hosts,
    remarks,
    status: WORST_FIRST.find((kind) => remarks.some((remark) => remark.kind === kind)) ?? 'passed',
  });
  const { node } = test;
  // A misspelt key would otherwise leave a test that passes without checking it.
  const mistakes = project.configResult.problems.filter(({ start }) => start >= node.start && start <= node.end);
  if (mistakes.length > 0) return result(mistakes.map((mistake) => error(mistake.message, mistake)));
  if (!test.nothingFails && [test.installs, test.neverInstalls, test.runs, test.skips, test.files].every((names) => names.length === 0)) {
    return result([
      error('The test expects nothing. Give it `installs`, `never_installs`, `runs`, `skips`, `files` or `nothing_fails`.', node),
    ]);
  }
  try {
    const analysis = analysisOf(project, test);
    yield* analysis.work(false);
    const refusals = problemsOf(analysis.plans)
      .filter(({ kind }) => kind !== 'unresolved')
      .map(({ message, location }) => error(message, node, location));
    return result(
      refusals.length > 0 ? refusals : remarksOn(test, analysis),
      analysis.setup.hosts.map(({ id }) => id),
    );
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    return result([error(thrown.message, node)]);
  }
}

export function runTest(project: Project, test: ConfigTest): TestResult {
  const work = testWork(project, test);
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}
