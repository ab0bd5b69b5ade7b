import { cached, groupBy } from '../../base/cache';
import type { Analysis } from '../../plan/query/analysis';
import { hostInfo, isChecked, machineOf, systemIdOf } from '../../plan/query/setup';
import type { HostPlan } from '../../plan/query/steps';
import { inDoubt, isAtLeast, makeFinding, type Finding, type Severity } from './findings';
import type { HostReport, Occurrence } from './host-report';
import { assumptionsBehind, wordAssumptions, wordHosts } from './host-wording';
import { severityOf, Spread } from './severity';

export { severityOf };

// Merges what a rule reports on each host into findings.

export interface Reported {
  readonly occurrence: Occurrence;
  readonly report: HostReport;
  readonly severity: Severity;
}

function spreadOf(analysis: Analysis, reported: readonly Reported[]): Spread {
  const onceRight = reported.flatMap(({ occurrence, report }) => (report.workedOnOlderRelease ? occurrence.plan.host.id : []));
  const occurrences = reported.map(({ occurrence }) => occurrence);
  return new Spread(analysis, occurrences, new Set(onceRight));
}

/** A variant is planned on few hosts, so what it only repeats of a host's default plan would seem to spare no other. */
function withoutRepeats(defaults: ReadonlySet<HostPlan>, reported: readonly Reported[]): Reported[] {
  const usual = groupBy(reported, ({ occurrence: { plan } }) => defaults.has(plan) && plan.host.id);
  return reported.filter(
    ({ occurrence: { plan }, severity }) =>
      defaults.has(plan) || !usual.get(plan.host.id)?.some((each) => isAtLeast(each.severity, severity)),
  );
}

/** The findings for all that one rule has reported, in sets of equal reports. */
export function findingsOf(rule: string, analysis: Analysis, sets: readonly (readonly Reported[])[]): Finding[] {
  if (sets.length === 0) return [];
  const placeOf = ({ report: { location } }: Reported): string => `${location.file.path}\0${location.start}`;
  const byPlace = groupBy(sets.flat(), placeOf);
  const spreads = new Map<string, Spread>();
  const judged = (each: Reported): Reported[] => {
    const place = placeOf(each);
    const spread = cached(spreads, place, () => spreadOf(analysis, byPlace.get(place) ?? []));
    const severity = spread.severityOf(each.occurrence, each.report, each.severity);
    return severity ? [{ ...each, severity }] : [];
  };
  const defaults = new Set(analysis.plans);
  return sets.flatMap((reported) => merged(rule, analysis, withoutRepeats(defaults, reported).flatMap(judged)) ?? []);
}

const MACHINES_NAMED = 3;

/** Reads after "on". */
export function wordSystems({ setup }: Analysis, some: readonly Occurrence[], allowExceptions: boolean): string {
  const hosts = some.map(({ plan }) => plan.host);
  if (hosts.every((host) => hostInfo(setup, host).standsInFor !== undefined)) return 'every host';
  if (!hosts.some(machineOf)) {
    const [ids, checked] = [hosts.map(({ id }) => id), setup.hosts.filter((host) => isChecked(setup, host))];
    // The systems that are left out may be the very ones that the task is for.
    const isWhole = checked.length === setup.hosts.length && setup.fleet.unsimulated.length === 0;
    return wordHosts(ids, checked, allowExceptions, isWhole ? 'every host' : 'every checked host');
  }
  const machines = [...new Set(hosts.flatMap((host) => hostInfo(setup, host).machines))];
  const more = machines.length > MACHINES_NAMED ? ` and ${machines.length - MACHINES_NAMED} more` : '';
  return `${machines.slice(0, MACHINES_NAMED).join(', ')}${more} (${[...new Set(hosts.map(systemIdOf))].join(', ')})`;
}

/** One finding for equal reports. Each host counts once, with its loudest occurrence that needs the fewest changes. */
function merged(rule: string, analysis: Analysis, reported: readonly Reported[]): Finding | undefined {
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
  const byOptions = [...groupBy(all, (occurrence) => wordAssumptions(assumptionsBehind(analysis, occurrence, report.location)))].sort(
    ([a], [b]) => a.length - b.length,
  );
  // "Every host but EL, and on EL with..." reads like a contradiction.
  const wording = byOptions.map(([options, some]) => wordSystems(analysis, some, byOptions.length === 1) + options).join(', and on ');
  const { location, related, fixes } = report;
  return makeFinding(
    rule,
    {
      location,
      severity,
      message: report.message(wording, all),
      related: typeof related === 'function' ? related(all) : related,
      fixes: fixes && (() => (severity === 'hint' && report.severity !== 'hint' ? inDoubt(fixes(all)) : fixes(all))),
    },
    [...new Set(all.map(({ plan }) => systemIdOf(plan.host)))],
  );
}
