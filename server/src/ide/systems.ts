import { groupBy } from '../base/cache';
import type { FileEdit } from '../base/file-edits';
import { counted } from '../base/words';
import { describeHosts } from '../catalog/host-groups';
import { HOSTS, type Host } from '../catalog/hosts';
import { availableHosts, basisOf, hostInfo, mayRun, systemIdOf, type Member, type Setup } from '../plan/query/setup';
import { declareSystems } from '../project/config-edit';
import type { Finding } from '../rules/engine/rule';
import { byFamily, hostView } from './panel/columns';
import type { MemberView, SystemsView } from './panel/messages';
import { placeOf } from './panel/places';
import { whoOf } from './who';

const MAX_SUMMARY = 36;
const MAX_ALIKE = 3;

const systemsOf = (hosts: readonly Host[]): string[] => [...new Set(hosts.map(systemIdOf))];

/** Against the whole catalog, so that `Debian` means every release of it. */
function systemsText(ids: readonly string[]): string {
  return describeHosts(ids, HOSTS, false);
}

/** A machine that is in no group of its own goes by its name. */
function namesOf({ groups, machines }: Member): readonly string[] {
  return groups.length > 0 && !groups.includes('ungrouped') ? groups : machines.length > 0 ? machines : ['all'];
}

/** Platforms that are claimed one by one stand together, and so do the views that several plays have of the same machines. */
function memberViews({ fleet }: Setup): MemberView[] {
  const keyOf = (member: Member): string => [member.basis, member.standsInFor, ...member.groups, '', ...member.machines].join();
  return [...groupBy(fleet.members, keyOf).values()].flatMap((same) => {
    const [first] = same;
    if (!first) return [];
    const hosts = systemsOf(same.flatMap((member) => member.hosts));
    const evidence = same.flatMap((member) => member.evidence).map(({ text, location }) => ({ text, place: placeOf(location) }));
    return {
      who: whoOf(first),
      names: namesOf(first),
      asksWhich: whoOf(first) === '',
      systems: first.standsInFor === undefined ? systemsText(hosts) : `${first.standsInFor}, for which ${systemsText(hosts)} stands in`,
      hosts,
      basis: first.basis,
      evidence: [...new Map(evidence.map((each) => [JSON.stringify(each), each])).values()].filter(({ place }) => place),
    };
  });
}

/** Many groups of which the same is known share a row. */
function folded(members: readonly MemberView[]): MemberView[] {
  const alike = groupBy(members, ({ systems, hosts, basis, evidence }) => JSON.stringify([systems, hosts, basis, evidence]));
  return [...alike.values()].flatMap((same) => {
    const first = same.find(({ who }) => who);
    if (!first || same.length <= MAX_ALIKE) return same;
    return { ...first, who: `${first.who} and ${same.length - 1} more`, names: same.flatMap(({ names }) => names), asksWhich: true };
  });
}

export function systemsView(setup: Setup): SystemsView {
  const ids = systemsOf(setup.hosts);
  const text = systemsText(ids);
  const members = folded(memberViews(setup));
  const groups = [...members.flatMap(({ names }) => names), ...(setup.inventory?.inventory.groups.keys() ?? [])];
  return {
    summary: text.length > MAX_SUMMARY ? counted(ids.length, 'system') : text,
    basis: basisOf(setup),
    source: setup.hostSource,
    isChosen: setup.hostSource === 'chosen',
    members,
    groups: [...new Set([...groups, 'all'])].filter((name) => name !== 'ungrouped'),
    available: availableHosts(setup.project).toSorted(byFamily).map(hostView),
  };
}

export function systemEdits({ project }: Setup, names: readonly string[], hosts: readonly string[]): FileEdit[] {
  return declareSystems(project, new Map(names.map((name) => [name, hosts])));
}

/** Groups whose inferred systems a finding is about. `rest` are the systems that the evidence still allows them without those. */
export function doubtedGroups(setup: Setup, finding: Finding): { names: readonly string[]; systems: string; rest: readonly string[] }[] {
  const affected = setup.hosts.filter(
    (host) => (finding.hosts.includes(host.id) || finding.hosts.includes(systemIdOf(host))) && hostInfo(setup, host).basis === 'inferred',
  );
  const ids = systemsOf(affected);
  const inferred = setup.fleet.members.filter(({ basis }) => basis === 'inferred');
  return [...groupBy(inferred, (member) => namesOf(member).join()).values()].flatMap((same) => {
    const own = systemsOf(affected.filter((host) => same.some((member) => mayRun(member, host))));
    const rest = systemsOf(same.flatMap(({ hosts }) => hosts)).filter((id) => !ids.includes(id));
    return same[0] && own.length > 0 ? [{ names: namesOf(same[0]), systems: systemsText(own), rest }] : [];
  });
}
