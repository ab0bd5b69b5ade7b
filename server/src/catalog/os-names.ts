/** The values that ansible-core can report for the facts that name a system, on any system and not only the simulated ones. */

const OS_NAME_SOURCES = {
  collectors: 'ansible-core 2.14 to 2.20, module_utils/facts/system',
  osRelease: 'ansible-core 2.20.3 collectors over which-distro/os-release@b92bccaf2aed',
  windows: 'ansible.windows, modules/setup.ps1',
  model: 'model-labelled',
} as const;

const { collectors, osRelease, windows, model } = OS_NAME_SOURCES;

export interface OsName {
  readonly value: string;
  readonly source: string;
}

export interface Distribution extends OsName {
  readonly family: string;
}

/** Lists are parted by `|`, since names hold spaces. */
const FAMILY_MEMBERS: readonly (readonly [family: string, distributions: string])[] = [
  ['RedHat', 'RedHat|CentOS|Fedora|Rocky|AlmaLinux|OracleLinux|Amazon|openEuler|EulerOS|EuroLinux|Kylin Linux Advanced Server|Alibaba|TencentOS|'
    + 'CloudLinux|MIRACLE|Scientific|SLC|Ascendos|Virtuozzo|PSBM|XenServer|OVS|OEL|RHEL|Amzn'],
  ['Debian', 'Debian|Ubuntu|Linux Mint|Linux Mint Debian Edition|Pop!_OS|Kali|Parrot|Devuan|Deepin|Uos|Cumulus Linux|KDE neon|Neon|OSMC|'
    + 'Pardus GNU/Linux|SteamOS|Univention Corporate Server|Raspbian'],
  ['Suse', 'SLES|SLES_SAP|SLED|SL-Micro|openSUSE Leap|openSUSE Tumbleweed|openSUSE MicroOS|openSUSE|ALP-Dolomite|SuSE|SUSE_LINUX'],
  ['Archlinux', 'Archlinux|Manjaro|Antergos'],
  ['Gentoo', 'Gentoo|Funtoo'],
  ['ClearLinux', 'Clear Linux OS|Clear Linux Mix'],
  ['Mandrake', 'Mandrake|Mandriva'],
  ['Solaris', 'Solaris|OmniOS|OpenIndiana|SmartOS|Nexenta'],
  ['Darwin', 'MacOSX'],
  ['FreeBSD', 'FreeBSD|TrueOS'],
  ['DragonFly', 'DragonFly|DragonFlyBSD|DragonflyBSD|Gentoo/DragonFlyBSD|Gentoo/DragonflyBSD'],
  ['HP-UX', 'HP-UX|HPUX'],
];

/** A distribution that Ansible puts in no family is a family of its own. */
const OWN_FAMILY = 'Alpine|Flatcar|Coreos|Altlinux|Slackware|SMGL|OpenWrt|VMwareESX|VMkernel|OpenBSD|NetBSD|AIX|OtherLinux';
const OWN_FAMILY_BY_OS_RELEASE = 'Microsoft Azure Linux|Common Base Linux Mariner|VMware Photon OS|Container-Optimized OS|NixOS|Void|Solus|Wolfi|'
  + 'Artix Linux|Manjaro Linux|Manjaro-ARM|elementary OS|Zorin OS|Trisquel GNU/Linux|SLE Micro|XCP-ng|Mageia|Chimera|postmarketOS|RancherOS';

function split(names: string): string[] {
  return names.split('|');
}

function ownFamilies(names: string, source: string): Distribution[] {
  return split(names).map((value) => ({ value, family: value, source }));
}

/** Not closed: an unknown Linux reports the NAME in its os-release, and Windows its product name. */
export const DISTRIBUTIONS: ReadonlyMap<string, Distribution> = new Map([
  ...FAMILY_MEMBERS.flatMap(([family, members]) => split(members).map((value) => ({ value, family, source: collectors }))),
  ...ownFamilies(OWN_FAMILY, collectors),
  ...ownFamilies(OWN_FAMILY_BY_OS_RELEASE, osRelease),
  ...ownFamilies('UnionTech', 'ansible-core 2.20.3 collectors over the files of uos-20'),
].map((distribution) => [distribution.value, distribution]));

export function familyOf(distribution: string): string | undefined {
  return DISTRIBUTIONS.get(distribution)?.family ?? (distribution.startsWith('Microsoft Windows') ? 'Windows' : undefined);
}

function named(names: string, source: string): OsName[] {
  return split(names).map((value) => ({ value, source }));
}

function families(): OsName[] {
  const byName = new Map([...DISTRIBUTIONS.values()].map(({ family, source }) => [family, { value: family, source }]));
  return [...byName.values(), ...named('Windows', windows)];
}

/** By fact: `distribution`, `os_family`, `pkg_mgr`, `service_mgr`, `system`, `architecture`, `selinux.status`, `selinux.mode`... */
export const FACT_VALUES: ReadonlyMap<string, readonly OsName[]> = new Map([
  ['distribution', [...DISTRIBUTIONS.values()]],
  ['os_family', families()],
  ['pkg_mgr', named('apt|dnf|dnf5|yum|zypper|pacman|apk|atomic_container|swupd|portage|xbps|opkg|apt_rpm|urpmi|sorcery|pkgng|openbsd_pkg|pkgin|'
    + 'homebrew|macports|pkg5|svr4pkg|swdepot|installp|unknown', collectors)],
  ['service_mgr', named('systemd|openrc|sysvinit|upstart|runit|dinit|svc|openwrt_init|simpleinit_msb|bsdinit|launchd|systemstarter|smf|src|service',
    collectors)],
  ['system', [...named('Linux|Darwin|FreeBSD|OpenBSD|NetBSD|DragonFly|SunOS|AIX|HP-UX|GNU', collectors), ...named('Win32NT', windows),
    ...named('VMkernel', model)]],
  ['architecture', [...named('x86_64|i386', collectors), ...named('64-bit|32-bit', windows),
    ...named('aarch64|armv7l|armv6l|armv8l|armv5tel|ppc64le|ppc64|ppc|s390x|riscv64|loongarch64|mips64|mips|sparc64|sun4v|amd64|arm64', model)]],
  ['userspace_architecture', named('x86_64|i386', collectors)],
  ['userspace_bits', named('64|32', collectors)],
  ['selinux.status', named('enabled|disabled|Missing selinux Python library', collectors)],
  ['selinux.mode', named('enforcing|permissive|disabled|unknown', collectors)],
  ['selinux.config_mode', named('enforcing|permissive|disabled|unknown', collectors)],
  ['apparmor.status', named('enabled|disabled', collectors)],
  ['virtualization_role', named('guest|host|NA', collectors)],
  ['virtualization_type', named('kvm|VMware|virtualbox|xen|VirtualPC|docker|podman|lxc|container|containerd|openstack|oVirt|RHEV|RHV|KubeVirt|'
    + 'parallels|openvz|bhyve|uml|linux_vserver|powervm_lx86|ibm_systemz|PR/SM|NA', collectors)],
]);

/** Facts that can have no value outside `FACT_VALUES`. The others pass on text from the host, such as the name of process 1. */
export const CLOSED_FACTS: ReadonlySet<string> = new Set([
  'pkg_mgr', 'userspace_architecture', 'selinux.status', 'selinux.mode', 'selinux.config_mode', 'apparmor.status',
]);

export interface CodeName {
  readonly distribution: string;
  /** The major version; for Ubuntu, the whole one. */
  readonly version: string;
  /** The value of `distribution_release`. */
  readonly release: string;
  readonly source: string;
}

function codeNames(distribution: string, pairs: string, source: string): CodeName[] {
  return split(pairs).map((pair) => ({ distribution, version: pair.replace(/ .*/, ''), release: pair.replace(/^\S+ /, ''), source }));
}

export const CODE_NAMES: readonly CodeName[] = [
  ...codeNames('Debian', '6 squeeze|7 wheezy|8 jessie|9 stretch|10 buster|11 bullseye|12 bookworm|13 trixie|14 forky|15 duke', 'distro-info-data'),
  ...codeNames('Ubuntu', '10.04 lucid|12.04 precise|12.10 quantal|13.04 raring|13.10 saucy|14.04 trusty|14.10 utopic|15.04 vivid|15.10 wily|'
    + '16.04 xenial|16.10 yakkety|17.04 zesty|17.10 artful|18.04 bionic|18.10 cosmic|19.04 disco|19.10 eoan|20.04 focal|20.10 groovy|'
    + '21.04 hirsute|21.10 impish|22.04 jammy|22.10 kinetic|23.04 lunar|23.10 mantic|24.04 noble|24.10 oracular|25.04 plucky|25.10 questing|'
    + '26.04 resolute', 'distro-info-data'),
  ...codeNames('RedHat', '7 Maipo|8 Ootpa|9 Plow|10 Coughlan', osRelease),
  ...codeNames('Rocky', '8 Green Obsidian|9 Blue Onyx|10 Red Quartz', osRelease),
];

export interface Misnomer {
  /** A key of `FACT_VALUES`. */
  readonly fact: string;
  readonly wrong: string;
  readonly right: string;
  /** `former`: an older Ansible reported it. `elsewhere`: right on systems other than Linux. `mistake`: a name that people expect. */
  readonly kind: 'former' | 'elsewhere' | 'mistake';
  /** That of the right value. Which mistakes are common is model-labelled. */
  readonly source: string;
}

function misnomers(fact: string, kind: Misnomer['kind'], wrongByRight: Record<string, string>, source: string = collectors): Misnomer[] {
  return Object.entries(wrongByRight).flatMap(([right, wrongs]) => split(wrongs).map((wrong) => ({ fact, wrong, right, kind, source })));
}

/** A few of these (`RHEL`, `Raspbian`) are also in `DISTRIBUTIONS`: Ansible knows their family, but reports another name. */
export const MISNOMERS: readonly Misnomer[] = [
  ...misnomers('distribution', 'former', {
    Flatcar: 'Flatcar Container Linux by Kinvolk', Coreos: 'Container Linux by CoreOS|CoreOS', 'Clear Linux OS': 'ClearLinux',
    RedHat: 'Red Hat Enterprise Linux', 'openSUSE Leap': 'openSUSE',
  }),
  ...misnomers('distribution', 'mistake', {
    RedHat: 'RHEL|Red Hat|Red Hat Enterprise Linux Server|RedHatEnterprise|RedHatEnterpriseServer|RHCOS',
    CentOS: 'CentOS Linux|CentOS Stream|CentOSStream', Rocky: 'Rocky Linux|RockyLinux', AlmaLinux: 'Alma|Alma Linux',
    OracleLinux: 'Oracle|Oracle Linux|Oracle Linux Server|OL', Amazon: 'Amazon Linux|AmazonLinux|Amazon Linux 2|Amzn',
    Fedora: 'Fedora Linux|Fedora CoreOS|FedoraCoreOS|FCOS', Debian: 'Debian GNU/Linux|Raspbian|Raspberry Pi OS',
    Archlinux: 'Arch|Arch Linux', Alpine: 'Alpine Linux', 'Linux Mint': 'Mint|LinuxMint', 'Pop!_OS': 'Pop|PopOS', Kali: 'Kali Linux|Kali GNU/Linux',
    'openSUSE Leap': 'Leap|opensuse-leap', 'openSUSE Tumbleweed': 'Tumbleweed|opensuse-tumbleweed', SLES: 'SUSE Linux Enterprise Server',
    Flatcar: 'Flatcar Container Linux|Flatcar Linux', 'Clear Linux OS': 'Clear Linux', 'Kylin Linux Advanced Server': 'Kylin',
    MacOSX: 'macOS|OSX|Mac OS X',
  }),
  ...misnomers('os_family', 'former', {
    Flatcar: 'Flatcar Container Linux by Kinvolk', Coreos: 'Container Linux by CoreOS|CoreOS',
    RedHat: 'Rocky|AlmaLinux|openEuler|Kylin Linux Advanced Server',
  }),
  ...misnomers('os_family', 'mistake', {
    RedHat: 'RHEL|Red Hat|EL|Red Hat Enterprise Linux', Archlinux: 'Arch|Arch Linux', Alpine: 'Alpine Linux', Darwin: 'macOS|OSX|Mac OS X',
    Flatcar: 'Flatcar Container Linux|Flatcar Linux', ClearLinux: 'Clear Linux',
  }),
  ...misnomers('pkg_mgr', 'mistake', {
    apt: 'apt-get|aptitude|dpkg|deb', dnf: 'rpm|dnf4|microdnf', atomic_container: 'rpm-ostree|rpm_ostree|ostree|rpm_ostree_pkg',
    homebrew: 'brew', portage: 'emerge', pkgng: 'pkg',
  }),
  ...misnomers('service_mgr', 'mistake', { systemd: 'systemctl', sysvinit: 'sysv|init.d|initd', openwrt_init: 'procd' }),
  ...misnomers('system', 'mistake', { Darwin: 'macOS|MacOSX', SunOS: 'Solaris' }),
  ...misnomers('system', 'mistake', { Win32NT: 'Windows' }, windows),
  ...misnomers('architecture', 'elsewhere', { aarch64: 'arm64', x86_64: 'amd64' }, model),
  ...misnomers('architecture', 'mistake', { x86_64: 'x64|x86-64', i386: 'i686|i586|x86' }),
  ...misnomers('architecture', 'mistake', { armv7l: 'armhf|armv7', armv6l: 'armv6', ppc64le: 'ppc64el' }, model),
  ...misnomers('selinux.status', 'mistake', { enabled: 'enforcing|permissive' }),
  ...misnomers('selinux.mode', 'mistake', { enforcing: 'enabled|enforced' }),
];

/** The former name or common mistake that `value` is, in any case. Undefined for a value that is just the right one. */
export function findMisnomer(fact: string, value: string): Misnomer | undefined {
  const lowered = value.toLowerCase();
  return MISNOMERS.find((entry) => entry.fact === fact && entry.right !== value && entry.wrong.toLowerCase() === lowered);
}

export function codeNameOf(distribution: string, version: string): string | undefined {
  return CODE_NAMES.find((name) => name.distribution === distribution && `${version}.`.startsWith(`${name.version}.`))?.release;
}
