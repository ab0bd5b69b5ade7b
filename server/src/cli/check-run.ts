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
import type { MaskedFinding } from '../rules/engine/masking';
import type { Finding } from '../rules/engine/rule';
import { unmanageableHost } from '../rules/syntax/unmanageable-host';
import type { Job } from './check-targets';

/** The call sites that are prepared together. More would push each other out of their cache. */
const BATCH = 300;

export interface Outcome {
  readonly job: Job;
  readonly findings: readonly MaskedFinding[];
  /** The files that the rules read whole. */
  readonly checked: readonly string[];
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

export interface RunOptions extends Pick<CheckOptions, 'onError'> {
  /** A fix that edits any other file is not offered. */
  readonly isWritable: (path: string) => boolean;
}

/** With its fixes built, a finding no longer keeps its analysis in memory. */
function detached(finding: MaskedFinding, { onError, isWritable }: RunOptions): MaskedFinding {
  const { rule, severity, location, hosts, message, related, secrets } = finding;
  const plain = { rule, severity, location, hosts, message, related, secrets };
  try {
    const fixes = finding.fixes.filter(({ edits }) => edits.every(({ path }) => isWritable(path)));
    return { ...plain, fixes: fixes.map(({ title, safe, edits }) => ({ title, safe, edits })) };
  } catch (error) {
    onError?.(rule, error);
    return { ...plain, fixes: [] };
  }
}

export function runJobs(workspace: Workspace, jobs: readonly Job[], scenario: Scenario, given: RunOptions): Outcome[] {
  const outcomes: Outcome[] = [];
  for (let first = 0; first < jobs.length; first += BATCH) {
    const batch = jobs.slice(first, first + BATCH);
    const analyses = batch.map((job) => analysisOf(workspace, job, scenario));
    finish(prepareCallSites(analyses.flatMap((analysis) => analysis?.context ?? [])));
    for (const job of batch) {
      const analysis = analyses.shift();
      const options = { onError: given.onError, withoutBaseline: true, ansible: scenario.ansible, checked: new Set<string>() };
      const found = analysis ? checkAnalysis(analysis, options) : checkFile(workspace, job.path, options);
      const isWanted = (file: string): boolean => job.within?.some((path) => isInside(path, file)) ?? true;
      const findings = found.filter(({ location }) => isWanted(location.file.path)).map((finding) => detached(finding, given));
      outcomes.push({ job, findings, checked: [...options.checked].filter(isWanted), setup: analysis?.setup });
    }
  }
  return outcomes;
}

/** Two entry points or playbooks often meet the same fault. Of what they say about one place, what the other covers is dropped. */
export function distinctFindings(outcomes: readonly Outcome[]): MaskedFinding[] {
  const byPlace = new Map<string, { finding: MaskedFinding; job: Job }[]>();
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
  return inFileOrder([...byPlace.values()].flat().map(({ finding }) => finding)) as MaskedFinding[];
}
