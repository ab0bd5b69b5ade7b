/** The built-in hosts that a project means by a Galaxy platform or a test image. A release that the catalog lacks gives none. */
import { majorOf } from './host-recipes';
import { type Host, HOSTS, nearestAlpine, textFact } from './hosts';
import { CODE_NAMES } from './os-names';

/** Spellings, in lower case and without separators. The first match wins. */
const SPELLINGS: readonly (readonly [spelling: RegExp, products: readonly string[]])[] = [
  [/^(fedoracoreos|fcos)/, ['Fedora CoreOS']],
  [/^rhcos/, ['RHCOS']],
  [/^(el|enterpriselinux)(?![a-z])/, ['RHEL', 'CentOS', 'Rocky', 'AlmaLinux']],
  [/^(rhel|ubi|redhat(enterpriselinux)?)/, ['RHEL']],
  [/^centos(stream)?/, ['CentOS']],
  [/^rocky(linux)?/, ['Rocky']],
  [/^alma(linux)?/, ['AlmaLinux']],
  [/^(oracle(linux)?|o[e]?l(?=\d))/, ['Oracle Linux']],
  [/^(amazon(linux)?|amzn|al(?=2))/, ['Amazon Linux']],
  [/^fedora/, ['Fedora']],
  [/^debian/, ['Debian']],
  [/^ubuntu/, ['Ubuntu']],
  [/^(raspbian|raspios|raspberrypios)/, ['Raspberry Pi OS']],
  [/^(opensuse)?tumbleweed/, ['Tumbleweed']],
  [/^(opensuse)?leap/, ['openSUSE Leap']],
  [/^opensuse/, ['openSUSE Leap', 'Tumbleweed']],
  [/^(sles|sle(?=\d)|suse)/, ['SLES']],
  [/^alpine(linux)?/, ['Alpine']],
  [/^arch(linux)?/, ['Arch']],
  [/^clearlinux/, ['Clear Linux']],
  [/^flatcar/, ['Flatcar']],
  [/^openeuler/, ['openEuler']],
  [/^kylin/, ['Kylin']],
  [/^(uos|uniontech)/, ['UnionTech']],
  [/^freebsd/, ['FreeBSD']],
  [/^(macosx?|osx|darwin)/, ['macOS']],
];

/** One host stands for every release of these. */
const ANY_RELEASE = new Set(['Arch', 'Clear Linux', 'Fedora CoreOS', 'Flatcar', 'RHCOS']);

interface Named {
  readonly hosts: readonly Host[];
  /** The version that follows the name, as in `rockylinux9`, or `''`. */
  readonly version: string;
}

function readName(text: string): Named | undefined {
  const squeezed = text.toLowerCase().replace(/[\s_-]+/g, (gap, at: number) => (/\d/.test(text.charAt(at - 1)) ? gap : ''));
  const words = text.toLowerCase().split(/[^a-z]+/);
  for (const [spelling, products] of SPELLINGS) {
    const name = spelling.exec(squeezed)?.[0];
    // The name must end where a word does: `archive` is not Arch.
    if (name === undefined || !words.some((_, last) => words.slice(0, last + 1).join('') === name)) continue;
    return {
      hosts: HOSTS.filter((host) => products.includes(host.product)),
      version: /^v?(\d[\d.]*)/.exec(squeezed.slice(name.length))?.[1] ?? '',
    };
  }
  return undefined;
}

/** Every release of the system that a name stands for. */
export function productHosts(name: string): readonly Host[] {
  return readName(name.trim())?.hosts ?? [];
}

function isRelease(host: Host, written: string): boolean {
  if (ANY_RELEASE.has(host.product)) return true;
  if (host.product === 'Alpine') return /^(v?\d|edge$)/.test(written) && host === nearestAlpine(written);
  if (host.product === 'macOS' && written === 'sequoia') return true;
  if (/^[a-z]{3}/.test(written)) {
    if (host.id === 'debian-sid') return ['sid', 'unstable', 'testing', 'forky'].includes(written);
    return written === textFact(host.facts, 'distribution_release') || (written === 'tumbleweed' && host.product === 'Tumbleweed');
  }
  const version = textFact(host.facts, 'distribution_version').replace(/^V/, '');
  const number = /\d[\d.]*/.exec(written)?.[0] ?? '';
  if (!/^\d\d\.\d\d$/.test(version) || host.product === 'Debian') return majorOf(number) === majorOf(version);
  // Versions that are dates: 22.04, 22.04.3, 2204 or just 22.
  return number === majorOf(version) || number.replaceAll('.', '').startsWith(version.replace('.', ''));
}

function inSupport(hosts: readonly Host[]): Host[] {
  const supported = hosts.filter((host) => host.supported);
  return supported.length > 0 ? supported : hosts.slice(-1);
}

/** Galaxy's word for a role whose author has named no system. */
export const isGenericPlatform = (name: string): boolean => /^generic\s*linux$/i.test(name);

/** An entry of `galaxy_info.platforms`. `all`, `any` or no versions mean the releases in support. */
export function galaxyPlatformHosts(name: string, versions: readonly string[]): Host[] {
  if (isGenericPlatform(name)) return HOSTS.filter((host) => host.mainstream);
  const named = readName(name.trim());
  if (!named) return [];
  const wanted = named.version ? [named.version] : versions.map((version) => version.trim().toLowerCase());
  const current = wanted.length === 0 || wanted.includes('all') || wanted.includes('any') ? inSupport(named.hosts) : [];
  return named.hosts.filter((host) => current.includes(host) || wanted.some((version) => isRelease(host, version)));
}

function codeNameHosts(words: readonly string[]): Host[] | undefined {
  const name = CODE_NAMES.find(({ release }) => words.includes(release));
  return name && HOSTS.filter((host) => host.product === name.distribution && isRelease(host, name.release));
}

/** A container image or Vagrant box: `geerlingguy/docker-rockylinux9-ansible`, `debian:bookworm`, `ubuntu/jammy64`. */
export function imageHosts(image: string): Host[] {
  const resolved = image
    .replace(/\$\{\w+:?-([^}]*)\}/g, '$1')
    .replace(/@.*/, '')
    .trim()
    .toLowerCase();
  const [, path = '', tag = ''] = /^(.*?)(?::([^:/]*))?$/.exec(resolved) ?? [];
  const segments = path.split('/').filter((segment, index, all) => index > 0 || all.length === 1 || !/[.:]/.test(segment));
  const tails = (text: string): string[] => text.split(/[-_]/).map((_, first, words) => words.slice(first).join('-'));
  const find = (texts: string[]): Named[] => texts.flatMap(tails).flatMap((text) => readName(text) ?? []);
  const [inPath, inTag] = [find(segments.toReversed()), find([tag])];
  const words = resolved.split(/[^a-z]+/);
  const named = inPath[0] ?? inTag[0];
  if (!named) return codeNameHosts(tag.split(/[^a-z]+/)) ?? [];

  const byCodeName = named.hosts.filter((host) => words.some((word) => word.length > 2 && isRelease(host, word)));
  if (byCodeName.length > 0) return byCodeName;
  if (codeNameHosts(words)) return [];
  const numberIn = (text: string | undefined): string | undefined => /^(?:stream|v)?(\d[\d.]*)/.exec(text ?? '')?.[1];
  // In `python:3.13-alpine` the number is Python's.
  const ownNumber = inPath.length > 0 ? (numberIn(segments.at(-1)) ?? numberIn(tag)) : undefined;
  const version = [...inPath, ...inTag].find((each) => each.version)?.version ?? ownNumber;
  if (version) return named.hosts.filter((host) => isRelease(host, version));
  if (/[${]|oldstable|rolling|devel|rawhide/.test(resolved)) return [];
  const newest = inSupport(named.hosts.filter((host) => host.product === named.hosts[0]?.product));
  return newest.slice(-1);
}
