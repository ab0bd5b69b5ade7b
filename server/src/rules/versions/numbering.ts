import { majorVersionOf, textFact, type Host } from '../../catalog/hosts';
import { partsOf, type VersionTest } from './version-tests';

// The members of a family number their releases each in its own way. Which releases are of an age is model-labelled.

export type Scale = 'EL' | 'Fedora' | 'Debian' | 'Ubuntu';

const NEWEST_EL = 11;
const FIRST_UBUNTU = 16;
const NEWEST_FEDORA = 60;
const OWN_NUMBERS = /^(Amazon|Fedora|openEuler|Kylin|Alibaba|TencentOS)/;

/** The numbering that a host's version belongs to. Undefined for one that nobody compares with another's. */
export function scaleOn({ facts, ostree }: Host): Scale | undefined {
  const [distribution, family] = [textFact(facts, 'distribution'), textFact(facts, 'os_family')];
  if (distribution === 'Fedora' || distribution === 'Ubuntu' || distribution === 'Debian') return distribution;
  return family === 'RedHat' && !ostree && !OWN_NUMBERS.test(distribution) ? 'EL' : undefined;
}

/** The numbering that a test's constants are in, judged by their size and by the family of the hosts that get there. */
export function scaleOf({ constants }: VersionTest, hosts: readonly Host[]): Scale | undefined {
  const largest = Math.max(...constants.map(({ text }) => partsOf(text)[0] ?? 0));
  const family = textFact(hosts[0]?.facts ?? {}, 'os_family');
  if (largest > NEWEST_FEDORA) return undefined;
  if (family === 'RedHat') return largest > NEWEST_EL ? 'Fedora' : largest > 4 ? 'EL' : undefined;
  return family === 'Debian' ? (largest < FIRST_UBUNTU ? 'Debian' : 'Ubuntu') : undefined;
}

/** The major versions, in another numbering of its family, that a host is like. Two where it falls between them. */
export function counterpartsOf(host: Host, scale: Scale | undefined): number[] | undefined {
  const distribution = textFact(host.facts, 'distribution');
  const major = majorVersionOf(host);
  if (scale === 'EL') {
    if (distribution === 'Amazon') return major === 2 ? [7] : [9];
    if (distribution === 'openEuler') return major < 24 ? [8] : [8, 9];
    return distribution === 'Fedora' ? [NEWEST_EL] : distribution.startsWith('Kylin') ? [8] : undefined;
  }
  if (Number.isNaN(major)) return undefined;
  // A Debian comes out in odd years, between two long-term releases of Ubuntu.
  if (scale === 'Debian' && distribution === 'Ubuntu') return [Math.floor(major / 2), Math.floor(major / 2) + 1];
  return scale === 'Ubuntu' && distribution === 'Debian' ? [major * 2 - 2, major * 2] : undefined;
}
