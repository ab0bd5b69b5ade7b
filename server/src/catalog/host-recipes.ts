/** What the releases of one distribution share: the layout of its release files, and the facts that Ansible reads from them. */

export type SelinuxMode = 'enforcing' | 'permissive' | 'disabled';

export interface System {
  /** What people call it, without a version. */
  readonly product: string;
  /** What `uname -s` prints, if not `Linux`. */
  readonly kernelName?: string;
  readonly distribution: string;
  readonly family: string;
  readonly version: string;
  readonly release: string;
  readonly minor?: string;
  /** The file that Ansible recognises a Linux by: its path, its variety, and the text searched for. */
  readonly recognisedBy?: readonly [path: string, variety: string, searchString?: string];
  readonly manager: string;
  readonly init?: string;
  /** `missing`: there is no libselinux. */
  readonly selinux: SelinuxMode | 'missing';
  readonly selinuxPolicy?: string;
  readonly apparmor?: boolean;
  /** `KEY=value` fields in the real order and quoting, parted by `; `. Links, colours and bug-tracker fields are left out. */
  readonly osRelease?: string;
  /** There is no copy in /usr/lib. */
  readonly etcOnly?: boolean;
  readonly files?: Readonly<Record<string, string>>;
}

export function majorOf(version: string): string {
  return version.split('.')[0] ?? version;
}

/** The same line in several /etc/NAME-release files. */
export function releaseFiles(line: string, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [`/etc/${name}-release`, `${line}\n`]));
}

export function lsbRelease(id: string, version: string, codename: string, description: string): string {
  return `DISTRIB_ID=${id}\nDISTRIB_RELEASE=${version}\nDISTRIB_CODENAME=${codename}\nDISTRIB_DESCRIPTION="${description}"\n`;
}

export const DEB = {
  family: 'Debian',
  manager: 'apt',
  selinux: 'disabled',
  apparmor: true,
  recognisedBy: ['/etc/os-release', 'Debian'],
} as const;
export const RPM = { family: 'RedHat', manager: 'dnf', selinux: 'enforcing', recognisedBy: ['/etc/redhat-release', 'RedHat'] } as const;
export const SUSE = {
  family: 'Suse',
  manager: 'zypper',
  selinux: 'disabled',
  apparmor: true,
  recognisedBy: ['/etc/os-release', 'SUSE'],
} as const;
export const RHEL = {
  ...RPM,
  product: 'RHEL',
  distribution: 'RedHat',
  recognisedBy: ['/etc/redhat-release', 'RedHat', 'Red Hat'],
} as const;

export function redHatSupport(product: string, version: string): string {
  return `REDHAT_SUPPORT_PRODUCT="${product}"; REDHAT_SUPPORT_PRODUCT_VERSION=${version}`;
}

export function debian(version: string, release: string, name = 'Debian'): System {
  const [major, minor] = version.split('.');
  const full = Number(major) >= 13 ? `DEBIAN_VERSION_FULL=${version}; ` : '';
  return {
    ...DEB,
    product: 'Debian',
    distribution: 'Debian',
    version,
    minor,
    release,
    osRelease:
      `PRETTY_NAME="${name} GNU/Linux ${major} (${release})"; NAME="${name} GNU/Linux"; VERSION_ID="${major}"; ` +
      `VERSION="${major} (${release})"; VERSION_CODENAME=${release}; ${full}ID=${name.toLowerCase()}`,
    files: { '/etc/debian_version': `${version}\n` },
  };
}

export function raspbian(version: string, release: string): System {
  const system = debian(version, release, 'Raspbian');
  return {
    ...system,
    product: 'Raspberry Pi OS',
    version: majorOf(version),
    apparmor: false,
    osRelease: `${system.osRelease ?? ''}; ID_LIKE=debian`,
  };
}

export function ubuntu(pointRelease: string, animal: string, debianBase: string): System {
  const version = pointRelease.slice(0, 5);
  const release = animal.toLowerCase().replace(/ .*/, '');
  const pretty = `Ubuntu ${pointRelease} LTS`;
  const long = `VERSION="${pointRelease} LTS (${animal})"`;
  const fields =
    version < '22'
      ? `NAME="Ubuntu"; ${long}; ID=ubuntu; ID_LIKE=debian; PRETTY_NAME="${pretty}"; VERSION_ID="${version}"; VERSION_CODENAME=${release}`
      : `PRETTY_NAME="${pretty}"; NAME="Ubuntu"; VERSION_ID="${version}"; ${long}; VERSION_CODENAME=${release}; ID=ubuntu; ID_LIKE=debian`;
  return {
    ...DEB,
    product: 'Ubuntu',
    distribution: 'Ubuntu',
    version,
    release,
    osRelease: `${fields}; UBUNTU_CODENAME=${release}`,
    files: { '/etc/debian_version': `${debianBase}/sid\n`, '/etc/lsb-release': lsbRelease('Ubuntu', version, release, pretty) },
  };
}

interface EnterpriseNames {
  readonly name: string;
  readonly id: string;
  readonly like: string;
  readonly cpe: string;
  /** Its own /etc/NAME-release files. */
  readonly own: readonly string[];
}

function enterpriseFiles(
  version: string,
  release: string,
  { name, id, like, cpe, own }: EnterpriseNames,
): Pick<System, 'osRelease' | 'files'> {
  return {
    osRelease:
      `NAME="${name}"; VERSION="${version} (${release})"; ID="${id}"; ID_LIKE="${like}"; VERSION_ID="${version}"; ` +
      `PLATFORM_ID="platform:el${majorOf(version)}"; PRETTY_NAME="${name} ${version} (${release})"; CPE_NAME="cpe:/o:${cpe}"; ` +
      redHatSupport(name, `"${version}"`),
    files: releaseFiles(`${name} release ${version} (${release})`, ...own, 'redhat', 'system'),
  };
}

export function rhel(version: string, release: string): System {
  const major = majorOf(version);
  const [like, edition] = Number(major) >= 10 ? ['centos fedora', version] : ['fedora', `${major}::baseos`];
  const names = { name: 'Red Hat Enterprise Linux', id: 'rhel', like, cpe: `redhat:enterprise_linux:${edition}`, own: [] };
  return { ...RHEL, version, release, ...enterpriseFiles(version, release, names) };
}

export function rocky(version: string, release: string): System {
  const major = majorOf(version);
  const [edition, own] = major === '8' ? [':GA', ['rocky', 'centos']] : ['::baseos', ['rocky']];
  const names = { name: 'Rocky Linux', id: 'rocky', like: 'rhel centos fedora', cpe: `rocky:rocky:${major}${edition}`, own };
  return { ...RPM, product: 'Rocky', distribution: 'Rocky', version, release, ...enterpriseFiles(version, release, names) };
}

export function alma(version: string, release: string): System {
  const cpe = `almalinux:almalinux:${majorOf(version)}::baseos`;
  const names = { name: 'AlmaLinux', id: 'almalinux', like: 'rhel centos fedora', cpe, own: ['almalinux'] };
  return { ...RPM, product: 'AlmaLinux', distribution: 'AlmaLinux', version, release, ...enterpriseFiles(version, release, names) };
}

export function oracle(version: string, rhelRelease: string): System {
  return {
    ...RPM,
    product: 'Oracle Linux',
    distribution: 'OracleLinux',
    version,
    release: 'NA',
    recognisedBy: ['/etc/oracle-release', 'OracleLinux', 'Oracle Linux'],
    osRelease:
      `NAME="Oracle Linux Server"; VERSION="${version}"; ID="ol"; ID_LIKE="fedora"; VARIANT="Server"; VARIANT_ID="server"; ` +
      `VERSION_ID="${version}"; PLATFORM_ID="platform:el${majorOf(version)}"; PRETTY_NAME="Oracle Linux Server ${version}"; ` +
      `CPE_NAME="cpe:/o:oracle:linux:${version.replace('.', ':')}:server"`,
    files: {
      ...releaseFiles(`Oracle Linux Server release ${version}`, 'oracle', 'system'),
      ...releaseFiles(`Red Hat Enterprise Linux release ${version} (${rhelRelease})`, 'redhat'),
    },
  };
}

export function centosStream(version: string, codename?: string): System {
  const long = codename ? `${version} (${codename})` : version;
  return {
    ...RPM,
    product: 'CentOS',
    distribution: 'CentOS',
    version,
    release: 'Stream',
    recognisedBy: ['/etc/centos-release', 'CentOS'],
    osRelease:
      `NAME="CentOS Stream"; VERSION="${long}"; ID="centos"; ID_LIKE="rhel fedora"; VERSION_ID="${version}"; ` +
      `PLATFORM_ID="platform:el${version}"; PRETTY_NAME="CentOS Stream ${long}"; CPE_NAME="cpe:/o:centos:centos:${version}"; ` +
      redHatSupport(`Red Hat Enterprise Linux ${version}`, '"CentOS Stream"'),
    files: releaseFiles(`CentOS Stream release ${long}`, 'centos', 'redhat', 'system'),
  };
}

export function fedora(version: string, nickname: string, variant: 'Server Edition' | 'Container Image' | 'CoreOS'): System {
  const platform = Number(version) < 43 ? `PLATFORM_ID="platform:f${version}"; ` : '';
  const pretty = variant === 'CoreOS' ? `Fedora CoreOS ${version}` : `Fedora Linux ${version} (${variant})`;
  return {
    ...RPM,
    product: 'Fedora',
    distribution: 'Fedora',
    version,
    release: '',
    manager: Number(version) >= 41 ? 'dnf5' : 'dnf',
    osRelease:
      `NAME="Fedora Linux"; VERSION="${version} (${variant})"; ID=fedora; VERSION_ID=${version}; VERSION_CODENAME=""; ${platform}` +
      `PRETTY_NAME="${pretty}"; CPE_NAME="cpe:/o:fedoraproject:fedora:${version}"; ${redHatSupport('Fedora', version)}; ` +
      `VARIANT="${variant}"; VARIANT_ID=${variant.toLowerCase().replace(/ .*/, '')}`,
    files: releaseFiles(`Fedora release ${version} (${nickname})`, 'fedora', 'redhat', 'system'),
  };
}

export function amazon(version: '2' | '2023'): System {
  const old = version === '2';
  return {
    ...RPM,
    product: 'Amazon Linux',
    distribution: 'Amazon',
    version,
    minor: 'NA',
    release: 'NA',
    recognisedBy: ['/etc/os-release', 'Amazon'],
    manager: old ? 'unknown' : 'dnf',
    selinux: old ? 'disabled' : 'permissive',
    etcOnly: old,
    osRelease:
      `NAME="Amazon Linux"; VERSION="${version}"; ID="amzn"; ID_LIKE="${old ? 'centos rhel fedora' : 'fedora'}"; ` +
      `VERSION_ID="${version}"; ${old ? '' : `PLATFORM_ID="platform:al${version}"; `}PRETTY_NAME="Amazon Linux ${version}"; ` +
      `CPE_NAME="cpe:2.3:o:amazon:amazon_linux:${version}"`,
    files: old
      ? releaseFiles('Amazon Linux release 2 (Karoo)', 'system')
      : releaseFiles(`Amazon Linux release ${version} (Amazon Linux)`, 'system', 'amazon-linux'),
  };
}

export function openEuler(version: string, release: string): System {
  return {
    ...RPM,
    product: 'openEuler',
    distribution: 'openEuler',
    version,
    release,
    recognisedBy: ['/etc/os-release', 'NA'],
    etcOnly: true,
    osRelease:
      `NAME="openEuler"; VERSION="${version} (${release})"; ID="openEuler"; VERSION_ID="${version}"; ` +
      `PRETTY_NAME="openEuler ${version} (${release})"`,
    files: releaseFiles(`openEuler release ${version} (${release})`, 'system', 'openEuler'),
  };
}

export function leap(version: string): System {
  return {
    ...SUSE,
    product: 'openSUSE Leap',
    distribution: 'openSUSE Leap',
    version,
    release: version.replace(/.*\./, ''),
    osRelease:
      `NAME="openSUSE Leap"; VERSION="${version}"; ID="opensuse-leap"; ID_LIKE="suse opensuse"; VERSION_ID="${version}"; ` +
      `PRETTY_NAME="openSUSE Leap ${version}"; CPE_NAME="cpe:/o:opensuse:leap:${version}"`,
  };
}

export function alpine(version: string): System {
  return {
    product: 'Alpine',
    distribution: 'Alpine',
    family: 'Alpine',
    version,
    release: 'NA',
    recognisedBy: ['/etc/alpine-release', 'Alpine'],
    manager: 'apk',
    init: 'openrc',
    selinux: 'missing',
    osRelease: `NAME="Alpine Linux"; ID=alpine; VERSION_ID=${version}; PRETTY_NAME="Alpine Linux v${version.replace(/\.\d+$/, '')}"`,
    files: releaseFiles(version, 'alpine'),
  };
}

export function freeBsd(version: string): System {
  const release = `${version}-RELEASE`;
  return {
    product: 'FreeBSD',
    kernelName: 'FreeBSD',
    distribution: 'FreeBSD',
    family: 'FreeBSD',
    version,
    release,
    manager: 'pkgng',
    init: 'bsdinit',
    selinux: 'missing',
    etcOnly: true,
    osRelease:
      `NAME=FreeBSD; VERSION="${release}"; VERSION_ID="${version}"; ID=freebsd; PRETTY_NAME="FreeBSD ${release}"; ` +
      `CPE_NAME="cpe:/o:freebsd:freebsd:${version}"`,
  };
}

export function onOstree(product: string, system: System): System {
  return { ...system, product, manager: 'atomic_container', files: { ...system.files, '/run/ostree-booted': '' } };
}
