import { groupBy } from '../../base/cache';
import { overlaps } from '../../base/source';
import { RULES } from '../registry';
import { identityOf, inFileOrder, isAtLeast, type Finding } from './findings';

// One list of findings from several checks.

const FALLBACKS = new Set(RULES.flatMap(({ id, isFallback }) => (isFallback ? id : [])));
const OF_PROJECT = new Set(RULES.flatMap(({ id, isOfProject }) => (isOfProject ? id : [])));

const covers = (a: Finding, b: Finding): boolean =>
  isAtLeast(a.severity, b.severity) && (identityOf(a) === identityOf(b) || b.hosts.every((id) => a.hosts.includes(id)));

/** Two checks often meet the same fault. Of what they say about one place, what the other covers is dropped. */
export function mergeChecks<F extends Finding>(checks: readonly (readonly F[])[]): F[] {
  const byPlace = new Map<string, { finding: F; check: number }[]>();
  for (const [check, findings] of checks.entries()) {
    for (const finding of findings) {
      const key = `${finding.rule}\0${finding.location.file.path}\0${finding.location.start}`;
      const known = byPlace.get(key) ?? [];
      if (known.some((each) => each.check !== check && covers(each.finding, finding))) continue;
      byPlace.set(key, [...known.filter((each) => each.check === check || !covers(finding, each.finding)), { finding, check }]);
    }
  }
  return inFileOrder([...byPlace.values()].flat().map(({ finding }) => finding));
}

/** Of one rule's findings about the whole project, the one where hosts are declared, with the most hosts. */
function onceForAll<F extends Finding>(findings: readonly F[]): F | undefined {
  const isAtClaim = ({ location }: F): number => Number(/\/(meta\/main[^/]*|\.rolecast\.yml)$/.test(location.file.path));
  return findings.toSorted((a, b) => isAtClaim(b) - isAtClaim(a) || b.hosts.length - a.hosts.length)[0];
}

/** A role's task may fail on a value that the playbook gives it, which the playbook's own check has explained. */
function withoutExplained<F extends Finding>(findings: readonly F[]): F[] {
  const exact = findings.filter(({ rule, severity }) => !FALLBACKS.has(rule) && severity !== 'hint');
  const byFile = groupBy(exact, ({ location }) => location.file.path);
  const explains = (other: F, { location, hosts }: F): boolean =>
    overlaps(other.location, location) && (other.hosts.length === 0 || hosts.every((id) => other.hosts.includes(id)));
  return findings.filter(
    (finding) => !FALLBACKS.has(finding.rule) || !byFile.get(finding.location.file.path)?.some((other) => explains(other, finding)),
  );
}

/** As `mergeChecks`, for the checks of different roles and playbooks. */
export function mergeProjectChecks<F extends Finding>(checks: readonly (readonly F[])[]): F[] {
  const kept = new Set([...OF_PROJECT].map((id) => onceForAll(checks.flat().filter(({ rule }) => rule === id))));
  return withoutExplained(mergeChecks(checks.map((findings) => findings.filter((each) => !OF_PROJECT.has(each.rule) || kept.has(each)))));
}
