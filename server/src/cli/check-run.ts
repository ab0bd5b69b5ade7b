import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import { isInside, joinPath, withoutFolder } from '../base/paths';
import { sweep } from '../base/sweep';
import type { Analysis } from '../plan/query/analysis';
import type { Scenario, Setup } from '../plan/query/setup';
import { shareWalks } from '../plan/query/steps';
import { projectFor } from '../project/project';
import type { Workspace } from '../project/workspace';
import { checkAnalysis, checkFile } from '../rules/engine/check';
import { Coverage, startOf, type CoverageReport } from '../rules/engine/coverage';
import { isExcluded } from '../rules/engine/filter';
import type { MaskedFinding } from '../rules/engine/masking';
import { mergeProjectChecks } from '../rules/engine/merging';
import type { Finding } from '../rules/engine/rule';
import { analysisOf, jobKey, jobsFor, jobsForPending, type Job } from './check-targets';

export interface Outcome {
  readonly job: Job;
  readonly findings: readonly MaskedFinding[];
  readonly coverage: Coverage;
  /** Absent for a file that is checked without a plan. */
  readonly setup: Setup | undefined;
}

/** All that a report shows. */
export interface CheckResult {
  readonly findings: readonly MaskedFinding[];
  /** How many more there are that the baseline accepts. */
  readonly inBaseline: number;
  /** Those that only `--all-hints` shows. */
  readonly hiddenHints: readonly Finding[];
  readonly outcomes: readonly Outcome[];
  readonly coverage: CoverageReport;
}

/** What the user asked `check` for. */
export interface Call {
  readonly paths: readonly string[];
  readonly cwd: string;
  readonly scenario: Scenario;
  /** A fix that edits any other file is not offered. */
  isWritable(path: string): boolean;
  /** Hears of a fault of Rolecast's own in a rule. */
  onCrash(rule: string, error: unknown): void;
}

function runJob(workspace: Workspace, job: Job, analysis: Analysis | undefined, call: Call): Outcome {
  const own = new Coverage();
  const onError = (rule: string, error: unknown): void => {
    if (!(error instanceof InputError)) call.onCrash(rule, error);
    const cause = error instanceof InputError ? withoutFolder(error.message, call.cwd) : `The rule \`${rule}\` failed.`;
    own.gaps.push({ kind: 'crash', location: startOf(job.path), cause });
  };
  // With its fixes built, a finding no longer keeps its analysis in memory.
  const detached = (finding: MaskedFinding): MaskedFinding => {
    const { rule, severity, location, hosts, message, related, secrets } = finding;
    const plain = { rule, severity, location, hosts, message, related, secrets };
    try {
      const fixes = finding.fixes.filter(({ edits, editorOnly }) => !editorOnly && edits.every(({ path }) => call.isWritable(path)));
      return { ...plain, fixes };
    } catch (error) {
      onError(rule, error);
      return { ...plain, fixes: [] };
    }
  };
  const { readAs, furtherEntry } = job;
  const options = { onError, withoutBaseline: true, ansible: call.scenario.ansible, readAs, furtherEntry, coverage: own };
  const found = analysis ? checkAnalysis(analysis, options) : checkFile(workspace, job.path, options);
  const isWanted = (file: string): boolean => job.within?.some((path) => isInside(path, file)) ?? true;
  const findings = found.filter(({ location }) => isWanted(location.file.path)).map(detached);
  const coverage = new Coverage();
  coverage.addAll(own, isWanted);
  return { job, findings, coverage, setup: analysis?.setup };
}

export function runJobs(workspace: Workspace, jobs: readonly Job[], call: Call): Outcome[] {
  const outcomes: Outcome[] = [];
  // A playbook's walk is kept until the last of its roles is done, so those go together.
  const byPlaybook = groupBy(
    jobs.map((job, at) => ({ job, at, analysis: analysisOf(workspace, job, call.scenario) })),
    ({ analysis }) => analysis?.setup.callSite?.playbook,
  );
  for (const waiting of byPlaybook.values()) {
    shareWalks(waiting.flatMap(({ analysis }) => analysis?.context ?? []));
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      outcomes[next.at] = runJob(workspace, next.job, next.analysis, call);
      if (waiting[0]?.job.path !== next.job.path) sweep();
    }
  }
  return outcomes;
}

/** Checks the paths of a call, and then what those checks have met, until nothing is left. `known` are outcomes that still hold. */
export function runCall(workspace: Workspace, call: Call, known: readonly Outcome[] = []): Outcome[] {
  const { paths, scenario, cwd } = call;
  const atHand = new Map(known.map((outcome) => [jobKey(outcome.job), outcome]));
  const outcomes = new Map<string, Outcome>();
  const coverage = new Coverage();
  for (let jobs = jobsFor(workspace, paths, scenario, cwd); jobs.length > 0;) {
    const fresh = jobs.filter((job) => !atHand.has(jobKey(job)));
    for (const outcome of runJobs(workspace, fresh, call)) atHand.set(jobKey(outcome.job), outcome);
    for (const outcome of jobs.flatMap((job) => atHand.get(jobKey(job)) ?? [])) {
      outcomes.set(jobKey(outcome.job), outcome);
      coverage.addAll(outcome.coverage);
    }
    jobs = jobsForPending(workspace, paths, scenario, coverage).filter((job) => !outcomes.has(jobKey(job)));
  }
  return [...outcomes.values()];
}

/** Of a whole call. A closed folder counts if it lies where Ansible's files do, and not if it is, say, a container's volume. */
export function coverageReport(workspace: Workspace, { paths }: Call, outcomes: readonly Outcome[]): CoverageReport {
  const coverage = new Coverage();
  for (const outcome of outcomes) coverage.addAll(outcome.coverage);
  for (const path of workspace.unreadable) {
    const named = workspace.isDirectory(path) ? paths.find((each) => isInside(each, path)) : undefined;
    if (named === undefined) continue;
    const project = projectFor(workspace, named);
    const isAnsibles =
      /\/(roles|playbooks|tasks|group_vars|host_vars)(\/|$)/.test(project.fromRoot(path)) || project.roleOf(joinPath(path, 'any'));
    if (isAnsibles && !/\/files(\/|$)/.test(project.fromRoot(path)) && !isExcluded(project, path))
      coverage.gaps.push({ kind: 'unreadable', location: startOf(path), cause: 'The folder cannot be read.' });
  }
  return coverage.report(workspace);
}

export const distinctFindings = (outcomes: readonly Outcome[]): MaskedFinding[] =>
  mergeProjectChecks(outcomes.map(({ findings }) => findings));
