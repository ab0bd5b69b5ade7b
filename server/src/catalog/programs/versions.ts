/** Which version of a program each release ships in its own repositories, by default. */
import { perObject } from '../../base/cache';
import type { Host } from '../hosts';
import { isOfKnownRelease } from '../host-variants';
import { select, SYSTEMS } from '../names/systems';

const COLUMNS = [
  'openssh',
  'sudo',
  'systemd',
  'chrony',
  'nginx',
  'apache',
  'postgresql',
  'mariadb',
  'mysql',
  'php',
  'postfix',
  'dovecot',
  'bind',
  'haproxy',
  'openvpn',
] as const;

export type Program = (typeof COLUMNS)[number] | 'sudo-rs' | 'selinux-policy' | 'container-selinux';

/**
 * The first row whose selector names the host counts. `+` is that version or any later one, and `-` none that we know.
 * Debian 11 to 13 are from their package indexes. EL 7, Fedora 40 and SUSE 15 are from openmainframeproject/software-discovery-tool-data@dfd5518,
 * but for the last three columns. The rest is model-labelled.
 */
const ROWS = `
                  openssh sudo    systemd chrony nginx   apache  postgresql mariadb mysql php  postfix dovecot bind  haproxy openvpn
  debian=10       7.9     1.8.27  241     3.4    1.14.2  2.4.59  11         10.3    -     7.3  3.4     2.3.4   9.11  1.8     2.4
  debian=11       8.4     1.9.5   247     4.0    1.18.0  2.4.62+ 13         10.5    -     7.4  3.5     2.3.13  9.16  2.2     2.5
  debian=12       9.2     1.9.13  252     4.3    1.22.1  2.4.68+ 15         10.11   -     8.2  3.7     2.3.19  9.18  2.6     2.6
  debian=13       10.0    1.9.16  257     4.6.1  1.26.3  2.4.71+ 17         11.8    -     8.4  3.10    2.4.1   9.20  3.0     2.6
  debian-sid      10.0+   1.9.16+ 257+    4.6.1+ 1.26.3+ 2.4.71+ 17+        11.8+   -     8.4+ 3.10+   2.4.1+  9.20+ 3.0+    2.6+
  raspbian=12     9.2     1.9.13  252     4.3    1.22.1  2.4.62+ 15         10.11   -     8.2  3.7     2.3.19  9.18  2.6     2.6
  ubuntu=20.04    8.2     1.8.31  245     3.5    1.18.0  2.4.41  12         10.3    8.0   7.4  3.4     2.3.7   9.16+ 2.0     2.4
  ubuntu=22.04    8.9     1.9.9   249     4.2    1.18.0  2.4.52  14         10.6    8.0   8.1  3.6     2.3.16  9.18  2.4     2.5
  ubuntu=24.04    9.6     1.9.15  255     4.5    1.24.0  2.4.58  16         10.11   8.0   8.3  3.8     2.3.21  9.18  2.8     2.6
  ubuntu=26.04    10.2    1.9.17  259     4.8    1.28.3  2.4.66  18         11.8    8.4   8.5  3.10    2.4.2   9.20  3.2     2.6+
  centos-stream-9 8.7+    1.9.5+  252     4.6.1+ 1.20.1  2.4.62  13         10.5    8.0   8.0  3.5     2.3.16  9.16  2.4+    2.5
  el=7            7.4     1.8.23  219     3.4    1.20.1  2.4.6   9.2        5.5     -     5.4  2.10    2.2.36  9.11  1.5     2.4
  el=8            8.0     1.9.5   239     4.5    1.14.1  2.4.37  10         10.3    8.0   7.2  3.5     2.3.16  9.11  1.8     2.4
  el=9            8.7     1.9.5   252     4.6.1  1.20.1  2.4.62  13         10.5    8.0   8.0  3.5     2.3.16  9.16  2.4+    2.5
  el=10           9.9     1.9.15+ 257     4.6.1+ 1.26.3  2.4.63  16         10.11   8.4   8.3  3.8     2.3.21  9.18  3.0     2.6+
  amazon=2        7.4     1.8.23  219     4.2    -       2.4.62+ -          -       -     -    2.10    2.2.36  9.11  1.5     -
  amazon=2023     8.7     1.9.15+ 252     4.3+   1.24.0+ 2.4.62+ -          -       -     -    3.7     2.3.20  9.18  2.8+    2.6
  fedora=40       9.6     1.9.15  255     4.5+   1.24.0+ 2.4.58+ 16         10.11   8.0   8.3  3.8     2.3.21  9.18  2.9     2.6
  fedora=41       9.9     1.9.15+ 256     4.6+   1.26.2+ 2.4.62+ 16         10.11   8.0   8.3  3.9     2.3.21  9.18  3.0     2.6
  fedora=42       9.9     1.9.15+ 257     4.6.1+ 1.26.3+ 2.4.63+ 16         10.11   8.0   8.4  3.9     2.3.21  9.18  3.0     2.6
  fedora=43       10.0    1.9.17+ 258     4.8+   1.28.0+ 2.4.65+ 18         10.11+  8.4   8.4  3.10    2.4.1+  9.18+ 3.0+    2.6+
  fedora>=44      10.2+   1.9.17+ 259+    4.8+   1.28.0+ 2.4.66+ 18+        11.8+   8.4+  8.5+ 3.10+   2.4.2+  9.18+ 3.0+    2.6+
  openeuler=22.03 8.8     1.9.8   249     4.1    1.21.5  2.4.51  13         10.5    8.0   8.0  3.7     2.3.15  9.16  -       -
  openeuler=24.03 9.3+    1.9.15  255     4.3+   1.24.0  2.4.58  15         10.5    8.0   8.3  3.8     2.3.21  9.18  -       -
  kylin           8.2     -       243     -      -       -       -          -       -     -    -       -       -     -       -
  suse=15.6       9.6     1.9.15  254     4.1    1.21.5  2.4.58+ 16+        10.11   -     8.2  3.8     2.3.15  9.18  2.8     2.6
  suse=16         10.0    1.9.17  257     4.6.1+ 1.27.2+ 2.4.63+ 17+        11.8    -     8.4  3.10    2.4.1+  9.20  3.0+    2.6+
  suse            9.6+    1.9.15+ 256+    4.5+   1.27.0+ 2.4.62+ 16+        11.4+   -     8.3+ 3.9+    2.3.21+ 9.20+ 3.0+    2.6+
  alpine=3.21     9.9     1.9.16+ -       4.6.1  1.26.3  2.4.62+ -          11.4    -     -    3.9     2.3.21  9.18  3.0     2.6
  alpine=3.22     10.0    1.9.16+ -       4.6.1  1.28.0+ 2.4.63+ -          11.4    -     -    3.10    2.3.21  9.20  3.0+    2.6
  alpine>=3.23    10.2+   1.9.17+ -       4.8+   1.28.0+ 2.4.65+ -          11.4+   -     -    3.10+   2.4.1+  9.20+ 3.0+    2.6+
  arch            10.0+   1.9.17+ 257+    4.7+   1.28.0+ 2.4.65+ 17+        11.8+   -     8.4+ 3.10+   2.4.1+  9.20+ 3.0+    2.6+
  flatcar         9.9+    1.9.16+ 255+    -      -       -       -          -       -     -    -       -       -     -       -
  freebsd         9.9+    1.9.17+ -       4.6.1+ 1.28.0+ 2.4.65+ -          -       -     -    3.10+   -       -     3.0+    2.6+
  macos           9.8+    1.9.13  -       -      -       -       -          -       -     -    -       -       -     -       -`;

/** Model-labelled, but for sudo-rs, which public transcripts show. */
const OTHERS: readonly (readonly [Program, selector: string, version: string])[] = [
  ['sudo-rs', 'ubuntu=26.04', '0.2.13'],
  ['selinux-policy', 'el=9', '38'],
  ['container-selinux', 'el=7', '2.119'],
  ['container-selinux', 'el=8', '2.229'],
];

export interface Shipped {
  readonly version: string;
  /** Updates may bring any later one. */
  readonly orLater: boolean;
  /** The version is from the release's index, and the settings were tried on its own build. */
  readonly isMeasured: boolean;
}

/** Whether a selector of `names/systems.ts` names the host. */
export function isOn(host: Host, selector: string): boolean {
  const system = SYSTEMS.get(host.like);
  return system !== undefined && select(selector).has(system);
}

const shippedOn = perObject((host: Host): ReadonlyMap<Program, Shipped> => {
  // A release that the catalog lacks borrows `like` from its base, and has other versions.
  if (!isOfKnownRelease(host)) return new Map();
  const rows = ROWS.split('\n')
    .slice(2)
    .map((row) => row.trim().split(/ +/));
  const [, ...cells] = rows.find(([selector = '']) => isOn(host, selector)) ?? [];
  const all = [
    ...COLUMNS.map((program, index) => [program, cells[index] ?? '-'] as const),
    ...OTHERS.filter(([, selector]) => isOn(host, selector)).map(([program, , version]) => [program, version] as const),
  ];
  const isMeasured = isOn(host, 'debian=11..13');
  return new Map(
    all
      .filter(([, cell]) => cell !== '-')
      .map(([program, cell]) => [program, { version: cell.replace('+', ''), orLater: cell.endsWith('+'), isMeasured }]),
  );
});

export function shippedVersion(program: Program, host: Host): Shipped | undefined {
  return shippedOn(host).get(program);
}
