import { InputError } from '../base/errors';
import { isInside } from '../base/paths';
import { lineOf } from '../base/source';
import { Analysis, finish } from '../plan/query/analysis';
import { prepareCallSites } from '../plan/query/steps';
import { setUp, type Scenario, type Setup } from '../plan/query/setup';
import { projectFor } from '../project/project';
import type { Workspace } from '../project/workspace';
import { checkAnalysis, checkFile, type CheckOptions } from '../rules/engine/check';
import { identityOf, inFileOrder, isAtLeast } from '../rules/engine/findings';
import type { Finding } from '../rules/engine/rule';
import { unmanageableHost } from '../rules/syntax/unmanageable-host';
import type { Job } from './check-targets';

/** The call sites that are prepared together. More would push each other out of their cache. */
const BATCH = 300;

export interface Outcome {
  readonly job: Job;
  readonly findings: readonly Finding[];
  /** Absent for a file that is checked without a plan. */
  readonly setup: Pick<Setup, 'hosts' | 'hostSource' | 'semantics' | 'ansibleSource'> | undefined;
}

function analysisOf(workspace: Workspace, { kind, path, tasksFrom, callSite }: Job, scenario: Scenario): Analysis | undefined {
  if (kind === 'file') return undefined;
  const project = projectFor(workspace, path);
  try {
    const role = kind === 'role' ? project.role(path) : undefined;
    const choices = role ? { tasksFrom, callSite: callSite ?? scenario.callSite } : { ownTasksOnly: true };
    return new Analysis(setUp({ project, path, role }, { ...scenario, ...choices }), { ownOnly: true });
  } catch (error) {
    // If the cause is in `.rolecast.yml`, its finding has the line.
    const name = error instanceof InputError ? /"([^"]+)"/.exec(error.message)?.[1] : undefined;
    const findings = name === undefined || project.configPath === undefined ? [] : checkFile(workspace, project.configPath);
    const cause = findings.find(({ location }) => location.file.slice(location).includes(name ?? ''));
    throw cause ? new InputError(`${cause.location.file.path}:${lineOf(cause.location)}: ${cause.message}`) : error;
  }
}

/** With its fixes built, a finding no longer keeps its analysis in memory. */
function detached(finding: Finding, { onError }: CheckOptions): Finding {
  const { rule, severity, location, hosts, message, related } = finding;
  const plain = { rule, severity, location, hosts, message, related };
  try {
    return { ...plain, fixes: finding.fixes.map(({ title, safe, edits }) => ({ title, safe, edits })) };
  } catch (error) {
    onError?.(rule, error);
    return { ...plain, fixes: [] };
  }
}

export function runJobs(workspace: Workspace, jobs: readonly Job[], scenario: Scenario, given: CheckOptions): Outcome[] {
  const options = { ...given, withoutBaseline: true, ansible: scenario.ansible };
  const outcomes: Outcome[] = [];
  for (let first = 0; first < jobs.length; first += BATCH) {
    const batch = jobs.slice(first, first + BATCH);
    const analyses = batch.map((job) => analysisOf(workspace, job, scenario));
    finish(prepareCallSites(analyses.flatMap((analysis) => analysis?.context ?? [])));
    for (const job of batch) {
      const analysis = analyses.shift();
      const found = analysis ? checkAnalysis(analysis, options) : checkFile(workspace, job.path, options);
      const findings = found.filter(({ location }) => job.within?.some((path) => isInside(path, location.file.path)) ?? true);
      outcomes.push({ job, findings: findings.map((finding) => detached(finding, options)), setup: analysis?.setup });
    }
  }
  return outcomes;
}

/** Two entry points or playbooks often meet the same fault. Of what they say about one place, what the other covers is dropped. */
export function distinctFindings(outcomes: readonly Outcome[]): Finding[] {
  const byPlace = new Map<string, { finding: Finding; job: Job }[]>();
  const covers = (a: Finding, b: Finding): boolean =>
    isAtLeast(a.severity, b.severity) && (identityOf(a) === identityOf(b) || b.hosts.every((id) => a.hosts.includes(id)));
  for (const { job, findings } of outcomes) {
    for (const finding of findings) {
      const { rule, location, message } = finding;
      const key = rule === unmanageableHost.id ? message : `${rule}\0${location.file.path}\0${location.start}`;
      const known = byPlace.get(key) ?? [];
      if (known.some((each) => each.job !== job && covers(each.finding, finding))) continue;
      byPlace.set(key, [...known.filter((each) => each.job === job || !covers(finding, each.finding)), { finding, job }]);
    }
  }
  return inFileOrder([...byPlace.values()].flat().map(({ finding }) => finding));
}
