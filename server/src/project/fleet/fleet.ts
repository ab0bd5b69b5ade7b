import { cached, perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import type { Play } from '../../model/playbook';

/** How Rolecast knows a system: somebody said so, the project's files show it, or nothing does. */
export type Basis = 'declared' | 'inferred' | 'guessed';

/** Weakest first. */
export const BASES: readonly Basis[] = ['guessed', 'inferred', 'declared'];

/** A place in the project that tells a system. */
export interface Evidence {
  readonly location: Location;
  /** Such as "the image `debian/bookworm64`". */
  readonly text: string;
}

/** Machines that are known alike, or one platform that a role claims. */
export interface Member {
  /** Each machine runs one of these. */
  readonly hosts: readonly Host[];
  readonly basis: Basis;
  readonly evidence: readonly Evidence[];
  readonly groups: readonly string[];
  /** Empty without a static inventory. */
  readonly machines: readonly string[];
  /** The evidence names no release, so the machines may also run one that is older than `hosts`. */
  readonly mayBeOlder?: boolean;
  /** It is those of another member's hosts, or further ones, that the code has a branch for. */
  readonly isBranch?: boolean;
  /** The real system, where it has no simulated host and `hosts` only stand in for it. */
  readonly standsInFor?: string | undefined;
}

/** A system that the project claims or runs, and that has no simulated host. */
export interface Unsimulated {
  /** Such as `Solaris 11.4`. */
  readonly name: string;
  readonly location: Location;
}

/** The systems that a role or playbook runs on. */
export interface Fleet {
  readonly members: readonly Member[];
  /** For a playbook, the members that each play runs on. A play that is not listed runs on all. */
  readonly ofPlay?: ReadonlyMap<Play, readonly Member[]> | undefined;
  readonly unsimulated: readonly Unsimulated[];
  /** The members are machines that exist, so their SELinux mode and architecture are not in question. */
  readonly isDeployment: boolean;
  /** It is that of a role which no play calls, and for whose systems the project does not answer. */
  readonly isUnused?: boolean;
  /** It is that of a role which only uses a family's modules. One with a branch for a system claims its present releases. */
  readonly namesNoSystem?: boolean;
}

/** Where a setup's hosts come from, in words for the user. */
export type HostSource =
  | 'chosen'
  | '.rolecast.yml'
  | 'gathered facts'
  | 'the machines of the limit'
  | 'galaxy_info.platforms'
  | 'Molecule images'
  | 'the systems that the project names'
  | 'mainstream releases';

/** What is known of one simulated host, from all the members that may run it. */
export type HostInfo = Omit<Member, 'hosts' | 'isBranch' | 'mayBeOlder'>;

/** Each host as a member of its own. */
export function membersFor(hosts: readonly Host[], basis: Basis, evidence: readonly Evidence[] = []): Member[] {
  return hosts.map((host) => ({ hosts: [host], basis, evidence, groups: [], machines: [] }));
}

/** Hosts are matched by id, since a scenario's SELinux mode or architecture makes a copy. */
export function mayRun({ hosts }: Member, host: Host): boolean {
  return hosts.some(({ id }) => id === host.id);
}

const infosOf = perObject<Fleet, Map<string, HostInfo>>(() => new Map());

/** A host that no member runs was put there by a caller, and so is declared. */
export function hostInfo({ fleet }: { readonly fleet: Fleet }, host: Host): HostInfo {
  return cached(infosOf(fleet), host.id, () => gatherInfo(fleet, host));
}

function gatherInfo(fleet: Fleet, host: Host): HostInfo {
  const running = fleet.members.filter((member) => mayRun(member, host));
  const real = running.filter(({ standsInFor }) => standsInFor === undefined);
  const members = real.length > 0 ? real : running;
  const basis = BASES.findLast((each) => members.some((member) => member.basis === each)) ?? 'declared';
  return {
    basis,
    evidence: [...new Set(members.flatMap((member) => (member.basis === basis ? member.evidence : [])))],
    groups: [...new Set(members.flatMap(({ groups }) => groups))],
    machines: [...new Set(members.flatMap(({ machines }) => machines))],
    standsInFor: members[0]?.standsInFor,
  };
}

/** The weakest basis of any member. */
export function basisOf({ fleet }: { readonly fleet: Fleet }): Basis {
  return BASES.find((basis) => fleet.members.some((member) => member.basis === basis)) ?? 'declared';
}
