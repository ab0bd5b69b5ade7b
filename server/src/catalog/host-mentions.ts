/** The systems that a text names: a README's line, an image, a machine's name or a repository's address. */
import { galaxyPlatformHosts, productHosts } from './host-claims';
import { type Host, HOSTS, textFact } from './hosts';
import { CODE_NAMES } from './os-names';

export interface Mention {
  readonly start: number;
  readonly end: number;
  /** Every built-in host that it may mean. */
  readonly hosts: readonly Host[];
  /** Whether it names a release that has a built-in host. */
  readonly exact: boolean;
  /** Set if it names a release that has none, such as `Ubuntu 18.04`. */
  readonly missing?: string | undefined;
}

const NAMES = `fedora_coreos|fcos|rhcos|red_hat(?:_enterprise_linux)?|rhel|ubi(?=\\d)|el(?= ?\\d)|enterprise_linux|centos(?:_stream)?|rocky(?:_linux)?
|alma(?:_linux)?|oracle_linux|amazon_linux|amzn|al(?=2023)|fedora|debian|ubuntu|raspbian|raspios|raspberry_pi_os|(?:opensuse_)?tumbleweed
|opensuse(?:_leap)?|sles|alpine(?:_linux)?|arch_linux|clear_linux|flatcar|openeuler|kylin|uos|freebsd|mac_osx?`;
const NAME = new RegExp(`(?<![a-z])(?:${NAMES.replaceAll('\n', '').replaceAll('_', '[ _/*-]{0,3}')})(?![a-z])`, 'gi');

/** Those of releases with long support. The others are everyday words too often. */
const RELEASES = CODE_NAMES.filter(
  ({ distribution, version }) => (distribution === 'Debian' && Number(version) >= 8) || /^(1[468]|2[02468])\.04$/.test(version),
);
const CODE_NAME = RELEASES.map(({ release }) => release).join('|');
const BARE_CODE_NAME = new RegExp(`(?<![a-z])(?:${CODE_NAME})(?![a-z])`, 'gi');
const FILLER = ' +\\| |[ \\t*_:/,()|&-]|and\\b|or\\b|lts\\b|linux|server|stream|versions?\\b|releases?\\b';
const RELEASE = new RegExp(
  `(?:${FILLER}){0,8}v?(\\d+(?:\\.\\d+)*|${CODE_NAME})(?:\\.x)?(\\+| (?:lts )?(?:or|and) (?:later|newer|above|higher|up))?`,
  'iy',
);

const majorOf = (host: Host): number => parseInt(textFact(host.facts, 'distribution_major_version').replace(/^V/, ''));

/** Whether a number could be a release of the system, and not the count in `debian-02`. */
function isPlausible(release: string, hosts: readonly Host[]): boolean {
  const majors = hosts.map(majorOf).filter(Number.isFinite);
  const major = parseInt(/^[12]\d(04|10)$/.test(release) ? release.slice(0, 2) : release);
  return Number.isNaN(major) || (!release.startsWith('0') && major >= Math.min(...majors) / 2 && major <= Math.max(...majors) + 2);
}

function releaseMentions(name: string, release: string, orLater: boolean, span: Pick<Mention, 'start' | 'end'>): Mention[] {
  const all = productHosts(name);
  const hosts = /^0/.test(release) ? [] : galaxyPlatformHosts(name, [release]);
  const major = Math.min(...hosts.map(majorOf), parseInt(release) || Infinity);
  if (orLater) return [{ ...span, hosts: all.filter((host) => majorOf(host) >= major), exact: false }];
  if (hosts.length > 0) return [{ ...span, hosts, exact: true }];
  const product = all.every((host) => host.product === all[0]?.product) ? all[0]?.product : name;
  const title = `${product ?? name} ${release.replace(/^([12]\d)(04|10)$/, '$1.$2')}`;
  return isPlausible(release, all) ? [{ ...span, hosts: all, exact: false, missing: title }] : [];
}

function mentionsAt(text: string, name: string, start: number, isProse: boolean): Mention[] {
  const mentions: Mention[] = [];
  const spelt = name.replace(/[_/*-]+/g, ' ');
  RELEASE.lastIndex = start + name.length;
  for (let match = RELEASE.exec(text); match; match = isProse ? RELEASE.exec(text) : null) {
    const found = releaseMentions(spelt, match[1]?.toLowerCase() ?? '', match[2] !== undefined, { start, end: RELEASE.lastIndex });
    if (found.length === 0) break;
    mentions.push(...found);
  }
  const hosts = productHosts(spelt);
  return mentions.length > 0 || hosts.length === 0 ? mentions : [{ start, end: start + name.length, hosts, exact: hosts.length === 1 }];
}

/** Releases that are named by their code name alone. */
export function codeNamesIn(text: string): Mention[] {
  return [...text.matchAll(BARE_CODE_NAME)].flatMap(({ 0: word, index: start }) => {
    const { distribution = '', release = '' } = RELEASES.find((each) => each.release === word.toLowerCase()) ?? {};
    return releaseMentions(distribution, release, false, { start, end: start + word.length });
  });
}

/** In running text, where a list of releases may follow a name: `Debian 11, 12 and 13`. */
export function systemsInProse(text: string): Mention[] {
  return [...text.matchAll(NAME)].flatMap((match) => mentionsAt(text, match[0], match.index, true));
}

/** In one name, such as `build-ubuntu2204-x64-1` or `generic/bookworm64`. */
export function systemInName(name: string): Mention | undefined {
  const named = [...name.matchAll(NAME)].flatMap((match) => mentionsAt(name, match[0], match.index, false));
  const mentions = [...named, ...codeNamesIn(name)];
  return mentions.find(({ exact, missing }) => exact || missing) ?? mentions[0];
}

/** The hosts of a family, by the name that `os_family` has for it. */
export function familyHosts(family: string): Host[] {
  return HOSTS.filter(({ facts }) => facts.os_family === family);
}

/** The releases that people mean when they name none: of a family the mainstream ones, else those in support, else the newest. */
export function usualReleases(hosts: readonly Host[]): Host[] {
  const isOneSystem = hosts.every(({ product }) => product === hosts[0]?.product) && hosts.some((host) => host.mainstream);
  const choices = [
    hosts.filter((host) => (isOneSystem ? host.supported : host.mainstream)),
    hosts.filter((host) => host.supported).slice(-2),
    hosts.slice(-1),
  ];
  return choices.find((some) => some.length > 0) ?? [];
}
