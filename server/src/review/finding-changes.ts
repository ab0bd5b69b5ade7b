import { groupBy } from '../base/cache';
import { isInside, relativePath } from '../base/paths';
import { lineOf } from '../base/source';
import { Analysis } from '../plan/query/analysis';
import { setUp, type Setup } from '../plan/query/setup';
import { shareWalks } from '../plan/query/steps';
import { callSitesIn, callSitesOf } from '../project/call-sites';
import { checking } from '../rules/engine/check';
import type { Finding } from '../rules/engine/rule';
import { unmanageableHost } from '../rules/syntax/unmanageable-host';
import { align } from './align';
import type { Delta, FindingDelta } from './changes';

/** A playbook's own tasks, and each entry point of the project's roles as the playbook first calls it. */
function partsOf(setup: Setup, wantsRole: (path: string) => boolean): Analysis[] {
  const { project, path, scenario, hosts, hostSource, fleet, kinds, semantics } = setup;
  // Hosts that the user names get every role. Otherwise a role has those of its own plays.
  const isListed = !fleet.ofPlay;
  const named = isListed && !kinds ? ['all'] : hostSource === 'chosen' ? scenario.hosts : undefined;
  const calls = [...callSitesIn(project, path)].filter(({ role }) => isInside(project.root, role.path) && wantsRole(role.path));
  const first = [...groupBy(calls, ({ role, tasksFrom }) => `${role.path}#${tasksFrom ?? ''}`).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const setups = first
    .filter(
      ({ role, id, tasksFrom }) =>
        (tasksFrom === undefined || role.entryFiles('tasks', tasksFrom).length > 0) && callSitesOf(role).some((site) => site.id === id),
    )
    .map(({ role, id, tasksFrom }) =>
      setUp(
        { project, path: role.path, role },
        { ...scenario, name: undefined, hosts: named, tasksFrom, callSite: id, ansible: semantics.version },
      ),
    )
    .map((each) => (kinds || !isListed ? each : { ...each, hosts, hostSource, fleet, otherCallSites: undefined }));
  return [setup, ...setups].map((each) => new Analysis(each, { ownOnly: true }));
}

/** As `check` finds them. Of a playbook's roles, only those that are wanted. */
export function* findingsOf(analysis: Analysis, wantsRole: (path: string) => boolean): Generator<void, Finding[]> {
  const parts = analysis.setup.role || analysis.context.options.ownOnly ? [analysis] : partsOf(analysis.setup, wantsRole);
  shareWalks(parts.map(({ context }) => context));
  const findings: Finding[] = [];
  for (const part of parts) findings.push(...(yield* checking(part)));
  return findings;
}

export interface FindingsOnHost {
  readonly setup: Setup;
  readonly findings: readonly Finding[];
  readonly host: string;
}

/** A filter. Every role and playbook meets a host whose Python is too old, and that stands once. */
export function isNoRepeat(delta: Delta, at: number, all: readonly Delta[]): boolean {
  if (delta.kind !== 'finding' || delta.name !== unmanageableHost.id) return true;
  return all.findIndex((each) => each.kind === 'finding' && each.message === delta.message && each.isGone === delta.isGone) === at;
}

/** Those that come or go. One that only moves, or is worded for other hosts, does neither. */
export function findingDeltas(before: FindingsOnHost | undefined, after: FindingsOnHost | undefined): FindingDelta[] {
  const itemsOf = (side: FindingsOnHost | undefined): { finding: Finding; place: string }[] => {
    const own = (side?.findings ?? []).filter(({ hosts }) => hosts.length === 0 || hosts.includes(side?.host ?? ''));
    const distinct = new Map(own.map((finding) => [`${finding.rule} ${finding.location.file.path} ${finding.location.start}`, finding]));
    const top = side?.setup.role?.path ?? side?.setup.project.root ?? '';
    return [...distinct.values()].map((finding) => ({
      finding,
      place: `${finding.rule} ${finding.severity === 'hint'} ${relativePath(top, finding.location.file.path)}`,
    }));
  };
  const pairs = align(itemsOf(before), itemsOf(after), [
    ({ place, finding: { location } }) => `${place} ${location.file.slice(location).replace(/[\s"']/g, '')}`,
    ({ finding }) => `${finding.rule} ${finding.severity} ${finding.message}`,
    ({ place, finding }) => `${place} ${lineOf(finding.location)}`,
  ]);
  return pairs.flatMap((pair): FindingDelta[] => {
    const { finding } = (pair.before && pair.after ? undefined : (pair.after ?? pair.before)) ?? {};
    if (!finding) return [];
    const { rule, severity, message, location } = finding;
    return [{ kind: 'finding', name: rule, severity, message, location, isGone: !pair.after }];
  });
}
