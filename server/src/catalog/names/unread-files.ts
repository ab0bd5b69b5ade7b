import { isInside } from '../../base/paths';
import { evidenceFor, type Evidence } from './evidence';
import type { NamedHost } from './lookup';
import { matches, SYSTEMS } from './systems';

/** A file, or a folder of files, that a task can write but that nothing on some systems reads. */
export interface UnreadFile {
  readonly path: string;
  /** Selectors, as in the tables. */
  readonly hosts: string;
  /** Reads after "HOSTS: ". */
  readonly why: string;
  readonly advice: string;
  /** Writing one of these files may have it read again. An edit does so only if it has `line` in it. */
  readonly revivedBy?: { readonly paths: readonly string[]; readonly line?: RegExp };
  /** The file is read, but has nothing in it for `replace` to change. */
  readonly isEmpty?: boolean;
  readonly sources: readonly string[];
}

const UNREAD_FILES: readonly UnreadFile[] = [
  {
    path: '/etc/sysctl.conf',
    hosts: 'debian>=13 arch',
    why: 'nothing reads `/etc/sysctl.conf` at boot, so the setting is lost at the next one',
    advice: 'Write to a file in `/etc/sysctl.d`',
    revivedBy: { paths: ['/etc/sysctl.d/99-sysctl.conf'] },
    sources: ['debs'],
  },
  {
    path: '/etc/ssh/sshd_config.d',
    hosts: 'debian=10 el<=8 amazon=2 freebsd',
    why: 'its sshd_config does not include `/etc/ssh/sshd_config.d`',
    advice: 'Edit `/etc/ssh/sshd_config` there',
    revivedBy: { paths: ['/etc/ssh/sshd_config'], line: /\binclude\b/i },
    sources: ['model'],
  },
  {
    path: '/etc/apt/trusted.gpg',
    hosts: 'debian>=13',
    why: 'apt no longer trusts the keys in `/etc/apt/trusted.gpg`',
    advice: 'Put the key in `/etc/apt/keyrings`, and name it in the source’s `signed-by`',
    sources: ['debs'],
  },
  {
    path: '/etc/apt/sources.list',
    hosts: 'ubuntu>=24.04',
    why: '`/etc/apt/sources.list` holds no sources',
    advice: 'Edit `/etc/apt/sources.list.d/ubuntu.sources` there',
    revivedBy: { paths: ['/etc/apt/sources.list.d/ubuntu.sources'], line: /^/ },
    isEmpty: true,
    sources: ['model'],
  },
  {
    path: '/etc/sysconfig/network-scripts',
    hosts: 'el>=10 fedora>=41',
    why: 'NetworkManager no longer reads `/etc/sysconfig/network-scripts`',
    advice: 'Use the `nmcli` module, or a file in `/etc/NetworkManager/system-connections`',
    sources: ['model'],
  },
];

export function unreadFileAt(path: string, host: NamedHost): (UnreadFile & Evidence) | undefined {
  const system = SYSTEMS.get(host.like);
  const row = system && UNREAD_FILES.find((each) => isInside(each.path, path) && matches(each.hosts.split(' '), system));
  return row && { ...row, ...evidenceFor(row.sources, 'missing', system) };
}

/** Ubuntu has started sshd from `ssh.socket` since 22.10 (geerlingguy/ansible-role-security#111, willshersystems/ansible-sshd#307). */
export function hasSshSocket(host: NamedHost): boolean {
  const system = SYSTEMS.get(host.like);
  return system !== undefined && matches(['ubuntu>=24.04'], system);
}
