/** Systems whose release files follow no pattern that another built-in host shares. */
import { DEB, lsbRelease, onOstree, redHatSupport, releaseFiles, RHEL, RPM, SUSE, type System } from './host-recipes';

export const ARCH: System = {
  product: 'Arch', distribution: 'Archlinux', family: 'Archlinux', version: 'NA', release: 'NA',
  recognisedBy: ['/etc/arch-release', 'Archlinux'], manager: 'pacman', selinux: 'missing',
  osRelease: 'NAME="Arch Linux"; PRETTY_NAME="Arch Linux"; ID=arch; BUILD_ID=rolling',
  files: { '/etc/arch-release': '' },
};

export const CLEAR_LINUX: System = {
  product: 'Clear Linux', distribution: 'Clear Linux OS', family: 'ClearLinux', version: '39150', release: 'clear-linux-os',
  recognisedBy: ['/usr/lib/os-release', 'ClearLinux'], manager: 'swupd', selinux: 'missing',
  osRelease: 'NAME="Clear Linux OS"; VERSION=1; ID=clear-linux-os; ID_LIKE=clear-linux-os; VERSION_ID=39150; PRETTY_NAME="Clear Linux OS"; '
    + 'BUILD_ID=39150',
};

export const DEBIAN_SID: System = {
  ...DEB, product: 'Debian', distribution: 'Debian', version: 'n/a', release: 'forky',
  osRelease: 'PRETTY_NAME="Debian GNU/Linux forky/sid"; NAME="Debian GNU/Linux"; VERSION_CODENAME=forky; ID=debian',
  files: { '/etc/debian_version': 'forky/sid\n' },
};

const KINVOLK = 'Flatcar Container Linux by Kinvolk';

export const FLATCAR: System = {
  product: 'Flatcar', distribution: 'Flatcar', family: 'Flatcar', version: '4459.0.0', release: 'NA',
  recognisedBy: ['/etc/os-release', 'Flatcar'], manager: 'unknown', selinux: 'permissive', selinuxPolicy: 'mcs',
  osRelease: `NAME="${KINVOLK}"; ID=flatcar; ID_LIKE=coreos; VERSION=4459.0.0; VERSION_ID=4459.0.0; BUILD_ID=2025-09-12-2110; `
    + `SYSEXT_LEVEL=1.0; PRETTY_NAME="${KINVOLK} 4459.0.0 (Oklo)"; FLATCAR_BOARD="amd64-usr"; `
    + 'CPE_NAME="cpe:2.3:o:flatcar-linux:flatcar_linux:4459.0.0:*:*:*:*:*:*:*"',
  files: { '/etc/lsb-release': lsbRelease(`"${KINVOLK}"`, '4459.0.0', '"Oklo"', `${KINVOLK} 4459.0.0 (Oklo)`) },
};

export const CENTOS_7: System = {
  ...RPM, product: 'CentOS', distribution: 'CentOS', version: '7.9', release: 'Core', manager: 'unknown', etcOnly: true,
  osRelease: 'NAME="CentOS Linux"; VERSION="7 (Core)"; ID="centos"; ID_LIKE="rhel fedora"; VERSION_ID="7"; '
    + `PRETTY_NAME="CentOS Linux 7 (Core)"; CPE_NAME="cpe:/o:centos:centos:7"; ${redHatSupport('centos', '"7"')}`,
  files: releaseFiles('CentOS Linux release 7.9.2009 (Core)', 'centos', 'redhat', 'system'),
};

export const RHEL_7: System = {
  ...RHEL, version: '7.7', release: 'Maipo', manager: 'unknown', etcOnly: true,
  osRelease: 'NAME="Red Hat Enterprise Linux Server"; VERSION="7.7 (Maipo)"; ID="rhel"; ID_LIKE="fedora"; VARIANT="Server"; '
    + 'VARIANT_ID="server"; VERSION_ID="7.7"; PRETTY_NAME="Red Hat Enterprise Linux Server 7.7 (Maipo)"; '
    + `CPE_NAME="cpe:/o:redhat:enterprise_linux:7.7:GA:server"; ${redHatSupport('Red Hat Enterprise Linux', '"7.7"')}`,
  files: releaseFiles('Red Hat Enterprise Linux Server release 7.7 (Maipo)', 'redhat', 'system'),
};

const RHCOS_NAME = 'Red Hat Enterprise Linux CoreOS';
const RHCOS_BUILD = '416.94.202407231922-0';

export const RHCOS: System = onOstree('RHCOS', {
  ...RHEL, version: '4.16', release: 'NA',
  osRelease: `NAME="${RHCOS_NAME}"; ID="rhcos"; ID_LIKE="rhel fedora"; VERSION="${RHCOS_BUILD}"; VERSION_ID="4.16"; VARIANT="CoreOS"; `
    + `VARIANT_ID=coreos; PLATFORM_ID="platform:el9"; PRETTY_NAME="${RHCOS_NAME} ${RHCOS_BUILD}"; `
    + `CPE_NAME="cpe:/o:redhat:enterprise_linux:9::baseos::coreos"; ${redHatSupport('OpenShift Container Platform', '"4.16"')}; `
    + `OPENSHIFT_VERSION="4.16"; RHEL_VERSION=9.4; OSTREE_VERSION="${RHCOS_BUILD}"`,
  files: releaseFiles(`${RHCOS_NAME} release 4.16`, 'redhat', 'system'),
});

const KYLIN_NAME = 'Kylin Linux Advanced Server';

export const KYLIN: System = {
  ...RPM, product: 'Kylin', distribution: KYLIN_NAME, version: 'V10', release: 'Sword', recognisedBy: ['/etc/os-release', 'NA'],
  selinux: 'disabled', etcOnly: true,
  osRelease: `NAME="${KYLIN_NAME}"; VERSION="V10 (Sword)"; ID="kylin"; VERSION_ID="V10"; PRETTY_NAME="${KYLIN_NAME} V10 (Sword)"`,
  files: {
    ...releaseFiles(`${KYLIN_NAME} release V10 (Sword)`, 'system'),
    '/etc/lsb-release': lsbRelease('Kylin', 'V10', 'juniper', 'Kylin V10'),
  },
};

export const UOS: System = {
  ...RPM, product: 'UnionTech', distribution: 'UnionTech', family: 'UnionTech', version: '20', release: 'kongzi',
  selinux: 'disabled', etcOnly: true,
  osRelease: 'PRETTY_NAME="UnionTech OS Server 20"; NAME="UnionTech OS Server 20"; VERSION_ID="20"; VERSION="20"; ID="uos"; '
    + 'VERSION_CODENAME="kongzi"; PLATFORM_ID="platform:uelc20"',
  files: releaseFiles('UnionTech OS Server release 20 (kongzi)', 'uos', 'redhat', 'system'),
};

export const SLES_15: System = {
  ...SUSE, product: 'SLES', distribution: 'SLES', version: '15.6', release: '6',
  osRelease: 'NAME="SLES"; VERSION="15-SP6"; VERSION_ID="15.6"; PRETTY_NAME="SUSE Linux Enterprise Server 15 SP6"; ID="sles"; '
    + 'ID_LIKE="suse"; CPE_NAME="cpe:/o:suse:sles:15:sp6"',
};

export const SLES_16: System = {
  ...SUSE, product: 'SLES', distribution: 'SLES', version: '16.0', release: '0', selinux: 'enforcing', apparmor: false,
  osRelease: 'NAME="SLES"; PRETTY_NAME="SUSE Linux Enterprise Server 16.0"; VARIANT="Enterprise Server"; VARIANT_ID="server"; VERSION="16.0"; '
    + 'VERSION_ID="16.0"; ID="sles"; ID_LIKE="suse opensuse"; CPE_NAME="cpe:/o:suse:sles:16:16.0"',
};

/** With Homebrew installed, and the Python of Apple's command line tools. */
export const MACOS_15: System = {
  product: 'macOS', kernelName: 'Darwin', distribution: 'MacOSX', family: 'Darwin', version: '15.7.2', release: '24.6.0',
  manager: 'homebrew', init: 'launchd', selinux: 'missing',
};

export const TUMBLEWEED: System = {
  ...SUSE, product: 'Tumbleweed', distribution: 'openSUSE Tumbleweed', version: '20240823', release: '',
  osRelease: 'NAME="openSUSE Tumbleweed"; ID="opensuse-tumbleweed"; ID_LIKE="opensuse suse"; VERSION_ID="20240823"; '
    + 'PRETTY_NAME="openSUSE Tumbleweed"; CPE_NAME="cpe:2.3:o:opensuse:tumbleweed:20240823:*:*:*:*:*:*:*"',
};
