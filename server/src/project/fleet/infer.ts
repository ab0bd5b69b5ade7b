import { groupBy } from '../../base/cache';
import { usualReleases } from '../../catalog/host-mentions';
import { HOSTS, isLinux, type Host } from '../../catalog/hosts';
import { distinct, overlap, type Clue } from './clue';
import type { Evidence, Member } from './fleet';

// How clues combine into the systems that a machine may run.

export type Systems = Pick<Member, 'hosts' | 'basis' | 'evidence' | 'standsInFor' | 'mayBeOlder'>;

/** The hosts that some clues leave possible. None, if they tell a system that is not simulated. */
export interface Allowed {
  readonly hosts: readonly Host[];
  /** Those that narrowed them. */
  readonly clues: readonly Clue[];
}

export const ANY_HOST: Allowed = { hosts: HOSTS, clues: [] };

/** What a whole project says, without telling which machine it is true of. */
export interface Pool {
  /** Images, and releases in the README. */
  readonly named: readonly Clue[];
  /** The systems that its code has branches or modules for. */
  readonly used: readonly Clue[];
  readonly repositories: readonly Clue[];
  /** The releases that its code names in passing, which some machine may still run. */
  readonly releases: readonly Clue[];
}

export const NO_POOL: Pool = { named: [], used: [], repositories: [], releases: [] };

const inCatalogOrder = (hosts: readonly Host[]): Host[] => [
  ...HOSTS.filter((host) => hosts.includes(host)),
  ...new Set(hosts.filter((host) => !HOSTS.includes(host))),
];
const familyOf = ({ facts }: Host): unknown => facts.os_family;

export function guessed(): Systems {
  return { hosts: HOSTS.filter((host) => host.mainstream), basis: 'guessed', evidence: [], mayBeOlder: true };
}

/** One host of each main family, so that what breaks on both does not depend on the OS. */
export function standIns(standsInFor: string, evidence: readonly Evidence[]): Systems {
  const hosts = ['Debian', 'RedHat'].flatMap((family) => HOSTS.findLast((host) => host.mainstream && familyOf(host) === family) ?? []);
  return { hosts, basis: 'inferred', evidence, standsInFor };
}

/** Applies each clue that leaves a host. Where clues contradict each other, the family with the most wins. */
export function narrow(allowed: Allowed, clues: readonly Clue[]): Allowed {
  const byFamily = [...groupBy(clues, ({ hosts: [host] }) => host && familyOf(host)).values()].sort((a, b) => b.length - a.length);
  // Repositories of several releases say that the release varies, or that a vendor's old one still serves.
  const agreeing = byFamily.flatMap((some) =>
    distinct(some.filter(({ exact }) => exact)).length > 1 ? some.filter(({ exact }) => !exact) : some,
  );
  return agreeing.reduce((sofar, clue) => {
    if (clue.hosts.length === 0 && sofar.clues.length === 0) return { hosts: [], clues: [clue] };
    const hosts = overlap(sofar.hosts, clue.hosts);
    return hosts.length === 0 || hosts.length === sofar.hosts.length ? sofar : { hosts, clues: [...sofar.clues, clue] };
  }, allowed);
}

/** The hosts to try for a clue that may name no release. */
export function releasesOf({ hosts, exact, missing }: Clue, allowed: readonly Host[] = hosts): Host[] {
  const possible = overlap(hosts, allowed);
  return exact ? possible : usualReleases(possible).slice(0, missing === undefined ? undefined : 1);
}

/** Of clues about one system, those that name a release say the most. */
function sharpest(clues: readonly Clue[]): Clue[] {
  const rank = ({ exact, missing }: Clue): number => (exact ? 2 : missing === undefined ? 0 : 1);
  const isAbout = (a: Clue, b: Clue): boolean => a.hosts.some((host) => b.hosts.some(({ product }) => product === host.product));
  return clues.filter((clue) => !clues.some((other) => rank(other) > rank(clue) && isAbout(clue, other)));
}

/** Any of the systems that the clues name, as far as they are allowed. Undefined if none is. */
export function anyOf(clues: readonly Clue[], allowed: Allowed = ANY_HOST): Systems | undefined {
  const isAllowed = (clue: Clue): boolean => allowed.clues.length === 0 || overlap(clue.hosts, allowed.hosts).length > 0;
  const chosen = sharpest(distinct(clues.filter(isAllowed)));
  if (chosen.length === 0) return undefined;
  const evidence = [...chosen, ...allowed.clues].map((clue) => clue.evidence);
  const hosts = inCatalogOrder(chosen.flatMap((clue) => releasesOf(clue, allowed.clues.length === 0 ? clue.hosts : allowed.hosts)));
  const isReleaseKnown = allowed.clues.some(({ exact }) => exact);
  const standsInFor = chosen.every(({ missing }) => missing !== undefined) && !isReleaseKnown ? chosen[0]?.missing : undefined;
  if (standsInFor !== undefined && hosts.length === 0) return standIns(standsInFor, evidence);
  return { hosts, basis: 'inferred', evidence, standsInFor, mayBeOlder: !isReleaseKnown && !chosen.some(({ exact }) => exact) };
}

/** Within a family, the project's repositories tell the distribution, unless its code has a branch for another one. */
function byRepositories(systems: Systems, { used, repositories }: Pool): Systems {
  const distributions = used.filter(({ hosts }) => new Set(hosts.map(({ facts }) => facts.distribution)).size === 1);
  const evidence = [...systems.evidence];
  const hosts = [...groupBy(systems.hosts, familyOf)].flatMap(([family, members]) => {
    const isOfFamily = ({ hosts: [host] }: Clue): boolean => host !== undefined && familyOf(host) === family;
    const clues = repositories.filter((clue) => !clue.exact && isOfFamily(clue));
    const allowed = [...clues, ...distributions.filter(isOfFamily)].flatMap((clue) => clue.hosts);
    const kept = clues.length > 0 ? overlap(members, allowed) : [];
    if (kept.length === 0 || kept.length === members.length) return members;
    evidence.push(...clues.slice(0, 1).map((clue) => clue.evidence));
    return kept;
  });
  return { ...systems, hosts, evidence };
}

/** Adds the releases that the code names. The oldest that is simulated stands for those before it. */
function withReleases(systems: Systems, { releases }: Pool, allowed: Allowed): Systems {
  const isPossible = (host: Host): boolean =>
    allowed.hosts.includes(host) && !systems.hosts.includes(host) && systems.hosts.some(({ product }) => product === host.product);
  const added = releases
    .map((clue) => ({ clue, hosts: (clue.exact ? clue.hosts : clue.hosts.slice(0, 1)).filter(isPossible) }))
    .filter(({ hosts }) => hosts.length > 0);
  return {
    ...systems,
    hosts: inCatalogOrder([...systems.hosts, ...added.flatMap(({ hosts }) => hosts)]),
    evidence: [...systems.evidence, ...added.map(({ clue }) => clue.evidence)],
  };
}

/** The systems of a machine that has no evidence of its own. */
export function fromPool(pool: Pool, allowed: Allowed): Systems {
  const named = allowed.hosts.length === 0 ? anyOf(allowed.clues) : anyOf(pool.named, allowed);
  if (named) return named;
  const needed = allowed.clues.slice(-1).map((clue) => ({ ...clue, hosts: allowed.hosts }));
  // A file for one release says that the system is in use, and not that its other releases are not.
  const current = pool.used.map((clue) =>
    clue.hosts.length > 0 && (clue.exact || clue.missing !== undefined)
      ? { hosts: HOSTS.filter(({ product }) => clue.hosts.some((host) => host.product === product)), exact: false, evidence: clue.evidence }
      : clue,
  );
  // A branch for macOS or FreeBSD is an exception, and no sign that a play runs there.
  const usual = current.filter(({ hosts }) => hosts.some(isLinux));
  const used = anyOf(needed.length > 0 ? needed : usual.length > 0 ? usual : current, allowed);
  return used ? withReleases(byRepositories({ ...used, evidence: [...new Set(used.evidence)] }, pool), pool, allowed) : guessed();
}

/** The systems of a machine by its own evidence, from the most specific level that has any. Other levels may add the release. */
export function fromOwn(levels: readonly (readonly Clue[])[], pool: Pool, needs: readonly Clue[]): Systems | undefined {
  const [own, ...others] = levels.filter((clues) => clues.length > 0);
  if (!own) return undefined;
  if (own.some(({ exact, missing }) => exact || missing !== undefined)) return anyOf(own);
  const allowed = narrow({ hosts: own.flatMap(({ hosts }) => hosts), clues: own }, needs);
  return [...others, pool.named].map((clues) => anyOf(clues, allowed)).find(Boolean) ?? fromPool({ ...pool, named: [] }, allowed);
}

export function asMember(systems: Systems, groups: readonly string[] = [], machines: readonly string[] = []): Member {
  // Unlike a spread, this gives all members one shape in V8.
  return Object.assign({}, systems, { groups, machines });
}

/** A member for each system that the clues name: each is a claim by itself. */
export function eachOf(clues: readonly Clue[], allowed: Allowed = ANY_HOST, groups: readonly string[] = []): Member[] {
  const sharp = sharpest(clues);
  // A release with no host is a claim too, which a check must say that it left out.
  return clues
    .filter((clue) => sharp.includes(clue) || clue.missing !== undefined)
    .flatMap((clue) => {
      const systems = anyOf([clue], allowed);
      return systems ? [asMember(systems, groups)] : [];
    });
}
