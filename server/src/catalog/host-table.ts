import {
  ARCH, CENTOS_7, CLEAR_LINUX, DEBIAN_SID, FLATCAR, KYLIN, MACOS_15, RHCOS, RHEL_7, SLES_15, SLES_16, TUMBLEWEED, UOS,
} from './host-oddities';
import {
  alma, alpine, amazon, centosStream, debian, fedora, freeBsd, leap, onOstree, openEuler, oracle, raspbian, rhel, rocky, type System, ubuntu,
} from './host-recipes';

/** The day on which support is judged. It moves with a release of Rolecast, never with the clock, so that a check is repeatable. */
export const SUPPORT_AS_OF = '2026-12-29';

/** Commonly targeted: checked, while in support, when a project claims no hosts. */
export const MAINSTREAM: ReadonlySet<string> = new Set([
  'debian-12', 'debian-13', 'ubuntu-22.04', 'ubuntu-24.04', 'ubuntu-26.04', 'almalinux-9', 'amazon-2023', 'fedora-44', 'rhel-9', 'rhel-10',
  'rocky-9', 'opensuse-leap-16.0',
]);

/** Never a release, so never in support. */
export const UNSTABLE: ReadonlySet<string> = new Set(['debian-sid']);

/** A rolling release, or one whose makers have named no end. */
const OPEN = undefined;

/**
 * `endOfSupport` is the last day of free security updates (Debian LTS included; for RHCOS, OpenShift's extended updates), from
 * endoflife-date/endoflife.date@a70eca337600. Those of Fedora 45 and openEuler are model-labelled.
 * `source` is that of the os-release file. The kernel and Python are model-labelled.
 */
export type HostRow = readonly [
  id: string, title: string, endOfSupport: string | undefined, system: System, kernel: string, python: string, source: string,
  machine?: string,
];

const collection = (path: string): string => `which-distro/os-release@b92bccaf2aed ${path}`;
const fixture = (name: string): string => `ansible/ansible@c9ac477e53a9 distribution fixture ${name}`;
const TRANSCRIPT = 'a public transcript of the file';
const TRANSCRIPTS = 'several matching public transcripts of the file';

/** By family, then distribution, then version. */
export const HOST_ROWS: readonly HostRow[] = [
  ['alpine-3.21', 'Alpine Linux 3.21', '2026-11-01', alpine('3.21.4'),
    '6.12.38-0-lts', '3.12.11', collection('alpine/3.21.4')],
  ['alpine-3.22', 'Alpine Linux 3.22', '2027-05-01', alpine('3.22.1'),
    '6.12.41-0-lts', '3.12.11', collection('alpine/3.22.1')],
  ['alpine-3.23', 'Alpine Linux 3.23', '2027-11-01', alpine('3.23.2'),
    '6.18.2-0-lts', '3.12.12', collection('alpine/3.23.2')],
  ['alpine-3.24', 'Alpine Linux 3.24', '2028-06-01', alpine('3.24.2'),
    '6.18.35-0-lts', '3.14.5', TRANSCRIPTS],
  ['arch', 'Arch Linux', OPEN, ARCH,
    '6.16.8-arch1-1', '3.13.7', collection('arch/arch, less the container image’s VERSION_ID')],
  ['clearlinux', 'Clear Linux OS', '2025-07-21', CLEAR_LINUX,
    '6.3.1-1311.native', '3.11.3', collection('clear-linux-os/clear-linux-os')],
  ['macos-15', 'macOS 15', OPEN, MACOS_15,
    '24.6.0', '3.9.6', 'no os-release; the version is from a public transcript of its facts', 'arm64'],
  ['debian-10', 'Debian 10', '2024-06-30', debian('10.13', 'buster'),
    '4.19.0-27-amd64', '3.7.3', collection('debian/10')],
  ['debian-11', 'Debian 11', '2026-08-31', debian('11.11', 'bullseye'),
    '5.10.0-32-amd64', '3.9.2', collection('debian/11')],
  ['debian-12', 'Debian 12', '2028-06-30', debian('12.11', 'bookworm'),
    '6.1.0-37-amd64', '3.11.2', collection('debian/12')],
  ['debian-13', 'Debian 13', '2030-06-30', debian('13.1', 'trixie'),
    '6.12.43+deb13-amd64', '3.13.5', collection('debian/13')],
  ['debian-sid', 'Debian unstable (forky/sid)', OPEN, DEBIAN_SID,
    '6.16.12+deb14-amd64', '3.13.7', collection('debian/debian, with the code name from public transcripts')],
  ['raspbian-12', 'Raspberry Pi OS 12 (32-bit)', '2028-06-30', raspbian('12.11', 'bookworm'),
    '6.12.25+rpt-rpi-v7', '3.11.2', collection('raspbian/12'), 'armv7l'],
  ['ubuntu-20.04', 'Ubuntu 20.04 LTS', '2025-05-31', ubuntu('20.04.1', 'Focal Fossa', 'bullseye'),
    '5.4.0-216-generic', '3.8.10', collection('ubuntu/20.04')],
  ['ubuntu-22.04', 'Ubuntu 22.04 LTS', '2027-04-01', ubuntu('22.04', 'Jammy Jellyfish', 'bookworm'),
    '5.15.0-142-generic', '3.10.12', collection('ubuntu/22.04')],
  ['ubuntu-24.04', 'Ubuntu 24.04 LTS', '2029-05-31', ubuntu('24.04', 'Noble Numbat', 'trixie'),
    '6.8.0-62-generic', '3.12.3', collection('ubuntu/24.04')],
  ['ubuntu-26.04', 'Ubuntu 26.04 LTS', '2031-04-30', ubuntu('26.04.1', 'Resolute Raccoon', 'forky'),
    '7.0.0-38-generic', '3.14.4', TRANSCRIPTS],
  ['flatcar', 'Flatcar Container Linux', OPEN, FLATCAR,
    '6.12.47-flatcar', '3.9.18', collection('flatcar/4459.0.0')],
  ['freebsd-14', 'FreeBSD 14', '2028-11-30', freeBsd('14.4'),
    '14.4-RELEASE', '3.11.14', collection('freebsd/13.2, with this version'), 'amd64'],
  ['freebsd-15', 'FreeBSD 15', '2029-12-31', freeBsd('15.1'),
    '15.1-RELEASE', '3.11.14', collection('freebsd/13.2, with this version'), 'amd64'],
  ['almalinux-8', 'AlmaLinux 8', '2029-05-31', alma('8.10', 'Cerulean Leopard'),
    '4.18.0-553.el8_10.x86_64', '3.6.8', collection('almalinux/8.10')],
  ['almalinux-9', 'AlmaLinux 9', '2032-05-31', alma('9.6', 'Sage Margay'),
    '5.14.0-570.12.1.el9_6.x86_64', '3.9.21', collection('almalinux/9.6')],
  ['almalinux-10', 'AlmaLinux 10', '2035-05-31', alma('10.0', 'Purple Lion'),
    '6.12.0-55.9.1.el10_0.x86_64', '3.12.9', collection('almalinux/10.0')],
  ['amazon-2', 'Amazon Linux 2', '2026-06-30', amazon('2'),
    '5.10.238-231.953.amzn2.x86_64', '2.7.18', collection('amzn/2')],
  ['amazon-2023', 'Amazon Linux 2023', '2029-06-30', amazon('2023'),
    '6.1.141-155.222.amzn2023.x86_64', '3.9.22', collection('amzn/2023')],
  ['centos-7', 'CentOS Linux 7', '2024-06-30', CENTOS_7,
    '3.10.0-1160.el7.x86_64', '2.7.5', collection('centos/7')],
  ['centos-stream-9', 'CentOS Stream 9', '2027-05-31', centosStream('9'),
    '5.14.0-590.el9.x86_64', '3.9.21', collection('centos/9')],
  ['centos-stream-10', 'CentOS Stream 10', '2030-05-31', centosStream('10', 'Coughlan'),
    '6.12.0-228.el10.x86_64', '3.12.11', TRANSCRIPTS],
  ['fedora-40', 'Fedora 40', '2025-05-13', fedora('40', 'Forty', 'Server Edition'),
    '6.8.5-301.fc40.x86_64', '3.12.2', collection('fedora/server/40')],
  ['fedora-41', 'Fedora 41', '2025-12-15', fedora('41', 'Forty One', 'Container Image'),
    '6.11.4-301.fc41.x86_64', '3.13.0', collection('fedora/container/41')],
  ['fedora-42', 'Fedora 42', '2026-05-27', fedora('42', 'Adams', 'Container Image'),
    '6.14.0-63.fc42.x86_64', '3.13.2', collection('fedora/container/42')],
  ['fedora-43', 'Fedora 43', '2026-12-09', fedora('43', 'Forty Three', 'Server Edition'),
    '6.17.1-300.fc43.x86_64', '3.14.0', TRANSCRIPTS],
  ['fedora-44', 'Fedora 44', '2027-06-02', fedora('44', 'Forty Four', 'Server Edition'),
    '6.19.10-300.fc44.x86_64', '3.14.3', TRANSCRIPTS],
  ['fedora-45', 'Fedora 45', '2027-11-24', fedora('45', 'Forty Five', 'Server Edition'),
    '7.3.3-300.fc45.x86_64', '3.15.0', 'that of Fedora 44, with the name, kernel and Python of public transcripts'],
  ['fedora-coreos', 'Fedora CoreOS 40', '2025-05-13', onOstree('Fedora CoreOS', fedora('40', 'Forty', 'CoreOS')),
    '6.10.10-200.fc40.x86_64', '3.12.6', collection('fedora/coreos/40')],
  ['kylin-10', 'Kylin Linux Advanced Server V10', OPEN, KYLIN,
    '4.19.90-24.4.v2101.ky10.x86_64', '3.7.9', fixture('kylin_linux_advanced_server_v10')],
  ['openeuler-22.03', 'openEuler 22.03 LTS SP4', '2026-06-30', openEuler('22.03', 'LTS-SP4'),
    '5.10.0-216.0.0.115.oe2203sp4.x86_64', '3.9.9', TRANSCRIPTS],
  ['openeuler-24.03', 'openEuler 24.03 LTS SP2', '2027-03-31', openEuler('24.03', 'LTS-SP2'),
    '6.6.0-98.0.0.103.oe2403sp2.x86_64', '3.11.6', collection('openEuler/24.03')],
  ['oracle-8', 'Oracle Linux 8', '2029-07-31', oracle('8.9', 'Ootpa'),
    '5.15.0-200.131.27.el8uek.x86_64', '3.6.8', collection('ol/server/8.9')],
  ['oracle-9', 'Oracle Linux 9', '2032-06-30', oracle('9.5', 'Plow'),
    '5.15.0-302.167.6.el9uek.x86_64', '3.9.19', collection('ol/server/9.5')],
  ['oracle-10', 'Oracle Linux 10', OPEN, oracle('10.0', 'Coughlan'),
    '6.12.0-100.28.2.el10uek.x86_64', '3.12.9', TRANSCRIPT],
  ['rhcos-4', 'Red Hat Enterprise Linux CoreOS 4.16', '2026-06-27', RHCOS,
    '5.14.0-427.26.1.el9_4.x86_64', '3.9.18', TRANSCRIPT],
  ['rhel-7', 'Red Hat Enterprise Linux 7', '2024-06-30', RHEL_7,
    '3.10.0-1062.el7.x86_64', '2.7.5', fixture('redhat_7.7')],
  ['rhel-8', 'Red Hat Enterprise Linux 8', '2029-05-31', rhel('8.10', 'Ootpa'),
    '4.18.0-553.el8_10.x86_64', '3.6.8', collection('rhel/8.10')],
  ['rhel-9', 'Red Hat Enterprise Linux 9', '2032-05-31', rhel('9.6', 'Plow'),
    '5.14.0-570.12.1.el9_6.x86_64', '3.9.21', collection('rhel/9.6')],
  ['rhel-10', 'Red Hat Enterprise Linux 10', '2035-05-31', rhel('10.0', 'Coughlan'),
    '6.12.0-55.9.1.el10_0.x86_64', '3.12.9', collection('rhel/10.0')],
  ['rocky-8', 'Rocky Linux 8', '2029-05-31', rocky('8.10', 'Green Obsidian'),
    '4.18.0-553.el8_10.x86_64', '3.6.8', collection('rocky/8.10')],
  ['rocky-9', 'Rocky Linux 9', '2032-05-31', rocky('9.5', 'Blue Onyx'),
    '5.14.0-503.14.1.el9_5.x86_64', '3.9.19', collection('rocky/9.5')],
  ['rocky-10', 'Rocky Linux 10', '2035-05-31', rocky('10.0', 'Red Quartz'),
    '6.12.0-55.9.1.el10_0.x86_64', '3.12.9', collection('rocky/10.0')],
  ['opensuse-leap-15.6', 'openSUSE Leap 15.6', '2026-04-30', leap('15.6'),
    '6.4.0-150600.21-default', '3.6.15', collection('opensuse-leap/15.6')],
  ['opensuse-leap-16.0', 'openSUSE Leap 16.0', '2027-10-31', { ...leap('16.0'), selinux: 'enforcing', apparmor: false },
    '6.12.0-160000.5-default', '3.13.5', collection('opensuse-leap/16.0')],
  ['opensuse-tumbleweed', 'openSUSE Tumbleweed (20240823)', OPEN, TUMBLEWEED,
    '6.10.5-1-default', '3.11.9', collection('opensuse-tumbleweed/20240823')],
  ['sles-15', 'SUSE Linux Enterprise Server 15 SP6', '2025-12-31', SLES_15,
    '6.4.0-150600.21-default', '3.6.15', collection('sles/15.6')],
  ['sles-16', 'SUSE Linux Enterprise Server 16.0', '2027-11-30', SLES_16,
    '6.12.0-160000.5-default', '3.13.5', 'a public transcript of the Micro edition’s file; the server’s VARIANT and ID_LIKE are model-labelled'],
  ['uos-20', 'UnionTech OS Server 20 (RPM edition, kongzi)', OPEN, UOS,
    '4.19.0-91.77.97.uelc20.x86_64', '3.6.8', TRANSCRIPT],
];
