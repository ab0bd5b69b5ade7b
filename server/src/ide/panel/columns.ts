import { groupBy } from '../../base/cache';
import { ENTERPRISE_LINUX } from '../../catalog/host-groups';
import { findHost, HOSTS, textFact, type Host } from '../../catalog/hosts';
import type { Column, HostView, Row } from './messages';
import { hostInfo, machineOf, systemIdOf, type Setup } from '../../plan/query/setup';
import { whoOf } from '../who';

/** The families that most roles are written for come first, and the rest by name. */
const LEADING_FAMILIES = ['Debian', 'RedHat', 'Suse'];
const SHORT_NAMES = new Map([
  ['AlmaLinux', 'Alma'],
  ['Oracle Linux', 'Oracle'],
  ['Amazon Linux', 'Amazon'],
  ['Raspberry Pi OS', 'Raspbian'],
  ['openSUSE Leap', 'Leap'],
]);

export const familyOf = (host: Host): string => textFact(host.facts, 'os_family') || 'Other';

export function hostView(host: Host): HostView {
  return { id: host.id, system: systemIdOf(host), title: host.title, family: familyOf(host) };
}

export function byFamily(a: Host, b: Host): number {
  const lead = (host: Host): number => LEADING_FAMILIES.indexOf(familyOf(host)) + 1 || LEADING_FAMILIES.length + 1;
  const rank = (host: Host): number => HOSTS.findIndex(({ id }) => id === systemIdOf(host)) + 1 || HOSTS.length + 1;
  const isOther = (host: Host): number => Number(!ENTERPRISE_LINUX.has(host.product));
  return lead(a) - lead(b) || familyOf(a).localeCompare(familyOf(b)) || isOther(a) - isOther(b) || rank(a) - rank(b);
}

/** A host of the user's own goes by its id. */
function nameOf(host: Host): { product: string; version: string } {
  const id = systemIdOf(host);
  if (!findHost(id)) return { product: id, version: '' };
  if (host.product === 'Fedora CoreOS') return { product: 'CoreOS', version: '' };
  return { product: SHORT_NAMES.get(host.product) ?? host.product, version: /-(\d[\d.]*|sid)$/.exec(id)?.[1] ?? '' };
}

function versionsOf(hosts: readonly Host[]): string[] {
  return [...new Set(hosts.map((host) => nameOf(host).version))].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** A range, where it leaves out no release that the plan has. */
function versionText(hosts: readonly Host[], among: readonly Host[]): string {
  const [own, all] = [versionsOf(hosts), versionsOf(among)];
  const start = all.indexOf(own[0] ?? '');
  return own.length > 2 && own.every((version, index) => all[start + index] === version) ? `${own[0]}–${own.at(-1)}` : own.join(', ');
}

function namesOf(hosts: readonly Host[], all: readonly Host[]): Column['names'] {
  const isEnterprise = (host: Host): boolean => ENTERPRISE_LINUX.has(host.product) && findHost(systemIdOf(host)) !== undefined;
  const rebuilds = all.filter(isEnterprise);
  const wholeReleases = [...groupBy(rebuilds, (host) => nameOf(host).version).values()]
    .filter((release) => release.every((host) => hosts.includes(host)))
    .flat();
  const asOne = new Set(wholeReleases.map((host) => host.product)).size > 1 ? wholeReleases : [];
  const others = groupBy(
    hosts.filter((host) => !asOne.includes(host)),
    (host) => nameOf(host).product,
  );
  const parts = [
    ...(asOne.length > 0 ? [{ product: 'EL', own: asOne, among: rebuilds }] : []),
    ...[...others].map(([product, own]) => ({ product, own, among: all.filter((host) => nameOf(host).product === product) })),
  ];
  // Where several systems share a head, versions are there only to tell columns apart.
  return parts.map(({ product, own, among }) => ({
    product,
    versions: parts.length > 1 && own.length === among.length ? '' : versionText(own, among),
  }));
}

/** The groups and machines that run some hosts. */
function whoRuns(setup: Setup, hosts: readonly Host[]): string | undefined {
  const infos = setup.fleet.isDeployment ? hosts.map((host) => hostInfo(setup, host)) : [];
  const all = (field: 'groups' | 'machines'): string[] => [...new Set(infos.flatMap((info) => info[field]))];
  return whoOf({ groups: all('groups'), machines: all('machines') }, true) || undefined;
}

function columnOf(setup: Setup, indexes: readonly number[], all: readonly Host[]): Column {
  const hosts = indexes.flatMap((index) => all[index] ?? []);
  return { hosts: indexes, family: hosts[0] ? familyOf(hosts[0]) : '', names: namesOf(hosts, all), who: whoRuns(setup, hosts) };
}

export function singleColumns(setup: Setup, hosts: readonly Host[]): Column[] {
  return hosts.map((_, index) => columnOf(setup, [index], hosts));
}

/** Hosts of one family share a column if no row tells them apart. A kind of machine, and a host of the user's own, keeps a column to itself. */
export function mergedColumns(setup: Setup, hosts: readonly Host[], rows: readonly Row[]): Column[] {
  const telling = rows.filter(({ cells, marks, stopped }) => marks !== undefined || stopped !== undefined || !/^(.)\1*$/.test(cells));
  const signature = ([index, host]: [number, Host]): string =>
    `${machineOf(host) ?? ''} ${findHost(systemIdOf(host)) ? familyOf(host) : host.id} ` +
    telling.map(({ cells, marks = '', stopped = '' }) => cells.charAt(index) + marks.charAt(index) + stopped.charAt(index)).join('');
  return [...groupBy(hosts.entries(), signature).values()].map((same) =>
    columnOf(
      setup,
      same.map(([index]) => index),
      hosts,
    ),
  );
}
