import { cached, groupBy } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Cause } from '../../jinja/unknown';
import type { Analysis } from '../../plan/query/analysis';
import { hostInfo, isChecked, machineOf, systemIdOf } from '../../plan/query/setup';
import type { HostPlan, Run, Step } from '../../plan/query/steps';
import { assumptionsBehind, wordAssumptions, wordHosts } from './host-wording';
import { isAtLeast, makeFinding } from './findings';
import type { Finding, Fix, Related, Severity } from './rule';
import { severityOf, Spread } from './severity';

export { severityOf };

// Merges what a rule reports on each host into findings.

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
  /** It is wrong as it is written, whatever the OS. The hosts only show what comes of it. */
  readonly onAnySystem?: boolean | undefined;
  /** A later release of the host's system would not have the fault. Images and READMEs lag behind machines, which get upgraded. */
  readonly needsNewerRelease?: boolean | undefined;
  /** An earlier release of the host's system did not have the fault. Where nothing names the release, a machine may still run that one. */
  readonly workedOnOlderRelease?: boolean | undefined;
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

/** The findings for all that one rule has reported, in sets of equal reports. */
export function findingsOf(rule: string, analysis: Analysis, sets: readonly (readonly Reported[])[]): Finding[] {
  const placeOf = ({ report: { location } }: Reported): string => `${location.file.path}\0${location.start}`;
  const byPlace = groupBy(sets.flat(), placeOf);
  const spreads = new Map<string, Spread>();
  const judged = (each: Reported): Reported[] => {
    const place = placeOf(each);
    const spread = cached(spreads, place, () => new Spread(analysis, byPlace.get(place)?.map(({ occurrence }) => occurrence) ?? []));
    const severity = spread.severityOf(each.occurrence, each.report, each.severity);
    return severity ? [{ ...each, severity }] : [];
  };
  return sets.flatMap((reported) => merged(rule, analysis, reported.flatMap(judged)) ?? []);
}

const MACHINES_NAMED = 3;

/** Reads after "on". */
function wordSystems({ setup }: Analysis, some: readonly Occurrence[], allowExceptions: boolean): string {
  const hosts = some.map(({ plan }) => plan.host);
  if (hosts.every((host) => hostInfo(setup, host).standsInFor !== undefined)) return 'every host';
  if (!hosts.some(machineOf))
    return wordHosts(
      hosts.map(({ id }) => id),
      setup.hosts.filter((host) => isChecked(setup, host)),
      allowExceptions,
    );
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
  const byOptions = [...groupBy(all, (occurrence) => wordAssumptions(assumptionsBehind(analysis, occurrence)))].sort(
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
      fixes: fixes && (() => fixes(all)),
    },
    [...new Set(all.map(({ plan }) => systemIdOf(plan.host)))],
  );
}
