import { groupBy } from '../../base/cache';
import { baseName } from '../../base/paths';
import type { Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import type { Cause } from '../../jinja/unknown';
import type { Analysis } from '../../plan/query/analysis';
import { isChecked, type Setup } from '../../plan/query/setup';
import { isReached, type HostPlan, type Run, type Step } from '../../plan/query/steps';
import { hostsCalled, isGuess } from '../../project/claimed-hosts';
import { assumptionsBehind, wordAssumptions, wordHosts } from './host-wording';
import { atMost, isAtLeast, makeFinding } from './findings';
import type { Finding, Fix, Related, Severity } from './rule';

// The one place that decides how loud a fault on a host may be, and that merges the hosts.

/**
 * Where a fault shows. With `run`, the task must be reached and not skipped. Leave `run` out for a fault that is there although the task
 * is skipped, such as a condition that is wrongly false.
 */
export interface Occurrence {
  readonly plan: HostPlan;
  readonly step?: Step | undefined;
  readonly run?: Run | undefined;
}

/** What a rule says of a fault on one host. Reports with the same location and key become one finding, worded by the first. */
export interface HostReport<S extends Occurrence = Occurrence> {
  /** Whatever, besides the hosts, makes one message differ from another. */
  readonly key?: string;
  readonly location: Location;
  /** The most that it may be. */
  readonly severity: Severity;
  /** `hosts` reads after "on", options included: "Fedora CoreOS with `helm_enabled: true`". `all` has one occurrence for each host. */
  message(hosts: string, all: readonly S[]): string;
  readonly related?: readonly Related[] | ((all: readonly S[]) => readonly Related[]) | undefined;
  /** Called only when someone asks for the fixes. */
  readonly fixes?: ((all: readonly S[]) => readonly Fix[]) | undefined;
  /** It rests on model-labelled knowledge, and so is a warning at most. */
  readonly modelLabelled?: boolean | undefined;
  /** Accepts a doubt that cannot be about the OS. The finding is then a warning at most. */
  readonly despite?: ((doubt: Cause) => boolean) | undefined;
  /** For a fault that is no failure, which `ignore_errors`, `failed_when` and `rescue` therefore do not cure. */
  readonly evenIfHandled?: boolean | undefined;
}

export interface Reported {
  readonly occurrence: Occurrence;
  readonly report: HostReport;
  readonly severity: Severity;
}

function isHandled(step: Step, run: Run | undefined): boolean {
  return step.onFailure !== 'stops' || (step.task.failedWhen.length > 0 && !run?.fault);
}

/** Where the hosts are a guess, a role that is called `ubuntu` or `install/redhat` is for that family alone. */
function isForOtherSystem({ role, hostSource }: Setup, { facts }: Host): boolean {
  if (!role || !isGuess(hostSource)) return false;
  const named = hostsCalled(baseName(role.path));
  return named.length > 0 && !named.some((host) => host.facts.os_family === facts.os_family);
}

/** Undefined if nothing is to be said. */
export function severityOf(setup: Setup, { plan, step, run }: Occurrence, report: HostReport): Severity | undefined {
  if (!isChecked(setup, plan.host) || step?.unsupported || run?.skippedBy) return undefined;
  if (report.severity === 'hint' || isForOtherSystem(setup, plan.host)) return 'hint';
  if (step && !report.evenIfHandled && isHandled(step, run)) return undefined;
  const doubt = run && !isReached(run) ? run.doubt : undefined;
  if (doubt && !report.despite?.(doubt)) return undefined;
  return doubt || report.modelLabelled || plan.assumptions.length > 0 ? atMost(report.severity, 'warning') : report.severity;
}

/** One finding for equal reports. Each host counts once, with its loudest occurrence that needs the fewest changes. */
export function mergeOccurrences(rule: string, analysis: Analysis, reported: readonly Reported[]): Finding | undefined {
  const isBetter = (a: Reported, b: Reported): boolean =>
    a.severity === b.severity
      ? a.occurrence.plan.assumptions.length < b.occurrence.plan.assumptions.length
      : isAtLeast(a.severity, b.severity);
  const best = (some: readonly Reported[]): Reported => some.reduce((a, b) => (isBetter(b, a) ? b : a));
  const byHost = groupBy(reported, ({ occurrence }) => occurrence.plan.host.id);
  const { hosts } = analysis.setup;
  const chosen = hosts.flatMap(({ id }) => (byHost.has(id) ? [best(byHost.get(id) ?? [])] : []));
  if (chosen.length === 0) return undefined;
  const { report, severity } = best(chosen);
  const all = chosen.map(({ occurrence }) => occurrence);
  const idsOf = (some: readonly Occurrence[]): string[] => some.map(({ plan }) => plan.host.id);
  const byOptions = [...groupBy(all, (occurrence) => wordAssumptions(assumptionsBehind(analysis, occurrence)))].sort(
    ([a], [b]) => a.length - b.length,
  );
  // "Every host but EL, and on EL with..." reads like a contradiction.
  const wording = byOptions.map(([options, some]) => wordHosts(idsOf(some), hosts, byOptions.length === 1) + options).join(', and on ');
  const { location, related, fixes } = report;
  return makeFinding(
    rule,
    {
      location,
      severity,
      message: report.message(wording, all),
      related: typeof related === 'function' ? related(all) : related,
      fixes: fixes && (() => fixes(all)),
    },
    idsOf(all),
  );
}
