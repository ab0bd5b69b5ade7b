/** What a stock installation has or lacks, beyond its facts. */
import { perObject } from '../base/cache';
import { findHost, type Host, textFact } from './hosts';

export interface Trait<T> {
  readonly value: T;
  readonly source: string;
}

export interface HostTraits {
  /** pip refuses to install into the system's Python (PEP 668). */
  readonly externallyManagedPython: Trait<boolean> | undefined;
  readonly hasAptKey: Trait<boolean> | undefined;
  readonly readOnlyUsr: Trait<boolean>;
}

const MODEL_LABELLED = 'model-labelled';

function trait<T>(value: T, source: string = MODEL_LABELLED): Trait<T> {
  return { value, source };
}

/** The major version (`24.04` for Ubuntu) as a number. Debian unstable is newer than any. */
function releaseNumber({ facts }: Host): number {
  const version = textFact(facts, 'distribution_version');
  return /^(n\/a|NA)$|\/sid$/.test(version) ? Infinity : Number.parseFloat(version);
}

function externallyManaged(host: Host): Trait<boolean> | undefined {
  const release = releaseNumber(host);
  switch (host.facts.distribution) {
    case 'Debian':
      return trait(release >= 12, 'Debian’s libpython3.11-stdlib ships EXTERNALLY-MANAGED; other releases are model-labelled');
    case 'Ubuntu':
      return trait(release >= 23);
    case 'Alpine':
      return trait(Number(textFact(host.facts, 'distribution_version').split('.')[1]) >= 19);
    case 'Archlinux':
    case 'openSUSE Tumbleweed':
      return trait(true);
    case 'openSUSE Leap':
    case 'SLES':
      return trait(release >= 16);
    default:
      return host.facts.os_family === 'RedHat' ? trait(false) : undefined;
  }
}

function aptKey(host: Host): Trait<boolean> | undefined {
  const { distribution, os_family: family } = host.facts;
  if (distribution === 'Debian') return trait(releaseNumber(host) < 13, 'https://github.com/nginx/ansible-role-nginx/issues/923');
  if (distribution === 'Ubuntu') return trait(releaseNumber(host) < 25, 'model-labelled: Ubuntu 25.04 has the same apt as Debian 13');
  return family === 'Debian' ? undefined : trait(false, 'apt-key is part of apt');
}

/** A trait is undefined where we do not know. */
export const hostTraits = perObject((host: Host): HostTraits => ({
  externallyManagedPython: externallyManaged(host),
  hasAptKey: aptKey(host),
  readOnlyUsr: trait(host.ostree || ['Flatcar', 'Coreos', 'SL-Micro', 'openSUSE MicroOS'].includes(textFact(host.facts, 'distribution'))),
}));

/** Libraries that no server, cloud or container image comes with. */
const NEVER_STOCK = new Set(['kubernetes', 'docker', 'pymysql', 'psycopg2', 'pymongo', 'libvirt']);

/**
 * Whether there are no programs for the shell's `command`, `type` and `cd`, as Red Hat's systems and the BSDs have. Seen on Debian 12,
 * and model-labelled for the others.
 */
export const lacksBuiltinPrograms = ({ facts }: Host): boolean => ['Debian', 'Alpine', 'Archlinux'].includes(textFact(facts, 'os_family'));

/**
 * Whether the system's Python can import a library on a stock installation. Undefined where images differ: cloud-init brings
 * PyYAML, requests and cryptography, which a minimal installation lacks.
 */
export function hasPythonLibrary(host: Host, library: string): Trait<boolean> | undefined {
  if (host.real) return undefined;
  if (NEVER_STOCK.has(library)) return trait(false);
  const product = findHost(host.like)?.product;
  // These images have no Python: whoever adds one gets its standard library alone.
  if (product === 'Fedora CoreOS' || product === 'Flatcar') return trait(false);
  if (product === 'Ubuntu' && library === 'yaml') return trait(true, 'model-labelled: netplan depends on it');
  if (host.facts.pkg_mgr === 'dnf' && (library === 'dnf' || library === 'rpm'))
    return trait(true, 'dnf 4 is written in Python, on the rpm binding');
  if (host.facts.selinux_python_present === false && ['selinux', 'semanage', 'seobject'].includes(library)) return trait(false);
  return undefined;
}
