import { cached, groupBy, perObject } from '../base/cache';
import { findHost, type Host, HOSTS, textFact } from './hosts';

export const ENTERPRISE_LINUX = new Set(['RHEL', 'CentOS', 'Rocky', 'AlmaLinux', 'Oracle Linux']);

function productCount(hosts: readonly Host[]): number {
  return new Set(hosts.map((host) => host.product)).size;
}

function shortest(wordings: readonly string[][]): string[] {
  return wordings.reduce((best, parts) => (parts.join(', ').length < best.join(', ').length ? parts : best));
}

/** `12` of debian-12, `sid` of debian-sid. */
function versionLabel(host: Host): string {
  return host.id.slice(host.id.lastIndexOf('-') + 1);
}

/** `Debian 12+`, `Debian up to 11`, `Debian 10/12`. Undefined where versions do not tell the chosen hosts from the rest. */
function byVersions(name: string, hosts: readonly Host[], chosen: ReadonlySet<Host>): string | undefined {
  if (hosts.every((host) => chosen.has(host))) return name;
  if (hosts.some((host) => !findHost(host.id))) return undefined;
  const versions = [...groupBy(hosts, versionLabel)].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  if (versions.some(([, same]) => new Set(same.map((host) => chosen.has(host))).size > 1)) return undefined;
  const all = versions.map(([label]) => label);
  const labels = versions.filter(([, same]) => same.some((host) => chosen.has(host))).map(([label]) => label);
  if (labels.length > 1 && all.slice(-labels.length).join() === labels.join()) return `${name} ${labels[0]}+`;
  if (labels.length > 2 && all.slice(0, labels.length).join() === labels.join()) return `${name} up to ${labels.at(-1)}`;
  return `${name} ${labels.join('/')}`;
}

function byProducts(hosts: readonly Host[], chosen: ReadonlySet<Host>): string[] {
  return [...groupBy(hosts, (host) => host.product)].flatMap(([product, same]) => {
    const picked = same.filter((host) => chosen.has(host));
    const own = picked.every((host) => !findHost(host.id));
    return (own ? undefined : byVersions(product, same, chosen)) ?? picked.map((host) => host.id);
  });
}

/** By product, or with RHEL and its rebuilds as `EL`. */
function withinFamily(hosts: readonly Host[], chosen: ReadonlySet<Host>): string[] {
  const plain = byProducts(hosts, chosen);
  const enterprise = hosts.filter((host) => ENTERPRISE_LINUX.has(host.product));
  const together = productCount(enterprise.filter((host) => chosen.has(host))) > 1 ? byVersions('EL', enterprise, chosen) : undefined;
  return together
    ? shortest([
        plain,
        [
          together,
          ...byProducts(
            hosts.filter((host) => !enterprise.includes(host)),
            chosen,
          ),
        ],
      ])
    : plain;
}

function others(hosts: readonly Host[], chosen: ReadonlySet<Host>): Set<Host> {
  return new Set(hosts.filter((host) => !chosen.has(host)));
}

/** The wording, or one that names the ostree hosts as a kind. */
function orByOstree(hosts: readonly Host[], chosen: ReadonlySet<Host>, word: (chosen: ReadonlySet<Host>) => string[]): string[] {
  const ostree = hosts.filter((host) => host.ostree);
  if (ostree.length < 2 || !ostree.every((host) => chosen.has(host))) return word(chosen);
  return shortest([word(chosen), [...word(new Set([...chosen].filter((host) => !host.ostree))), 'ostree hosts']]);
}

function byFamilies(among: readonly Host[], chosen: ReadonlySet<Host>, allowExceptions: boolean): string[] {
  const parts = [...groupBy(among, (host) => textFact(host.facts, 'os_family'))].flatMap(([family, hosts]) => {
    const listed = withinFamily(hosts, chosen);
    if (productCount(hosts.filter((host) => chosen.has(host))) < 3 && listed.join(', ').length <= 20) return listed;
    const left = others(hosts, chosen);
    if (left.size === 0) return [`${family} family`];
    if (!allowExceptions) return listed;
    const exceptions = orByOstree(hosts, left, (rest) => withinFamily(hosts, rest));
    return shortest([listed, [`${family} family but ${exceptions.join(' and ')}`]]);
  });
  // An exception reads clearly only at the end.
  return [...parts.filter((part) => !part.includes(' family but ')), ...parts.filter((part) => part.includes(' family but '))];
}

function wordHosts(ids: readonly string[], among: readonly Host[], allowExceptions: boolean): string {
  const wanted = new Set(ids);
  if (wanted.size === 0) return 'none';
  const rank = (host: Host): number => HOSTS.findIndex(({ id }) => id === host.id) + 1 || Infinity;
  const hosts = among.toSorted((a, b) => rank(a) - rank(b) || 0);
  const chosen = new Set(hosts.filter((host) => wanted.has(host.id)));
  const strangers = [...wanted].filter((id) => !among.some((host) => host.id === id));
  const listed = [...orByOstree(hosts, chosen, (some) => byFamilies(hosts, some, allowExceptions)), ...strangers];
  if (strangers.length > 0 || !allowExceptions) return listed.join(', ');
  if (chosen.size === hosts.length) return 'all';
  const excepted = orByOstree(hosts, others(hosts, chosen), (some) => byFamilies(hosts, some, false));
  return shortest([listed, [`all but ${excepted.join(', ')}`]]).join(', ');
}

/** A file's hints and findings ask for the same few subsets again and again. */
const wordingsAmong = perObject<readonly Host[], Map<string, string>>(() => new Map());

/** The shortest natural wording of some of the hosts: `Debian, Ubuntu`, `RedHat family`, `all but Flatcar`, `Debian 12+`, `all`, `none`. */
export function describeHosts(ids: readonly string[], among: readonly Host[], allowExceptions = true): string {
  return cached(wordingsAmong(among), [allowExceptions, ...ids].join('\n'), () => wordHosts(ids, among, allowExceptions));
}
