// What a role learns about a host by reading a fact, looking at a path or running a program. The rows are model-labelled.

/** Something in which operating systems differ. `software` is what happens to be installed or running. */
export type Trait = 'os' | 'ostree' | 'selinux' | 'init' | 'python' | 'architecture' | 'software';

function table(rows: Partial<Record<Trait, string>>): ReadonlyMap<string, Trait> {
  return new Map(Object.entries(rows).flatMap(([trait, names]) => names.split(' ').map((name) => [name, trait as Trait] as const)));
}

const FACTS = table({
  os:
    'distribution distribution_version distribution_major_version distribution_minor_version distribution_release distribution_cpe_name ' +
    'distribution_file_path distribution_file_variety os_family pkg_mgr system lsb kernel kernel_version apparmor',
  selinux: 'selinux selinux_python_present',
  init: 'service_mgr systemd',
  python: 'python python_version discovered_interpreter_python',
  architecture: 'architecture machine userspace_architecture userspace_bits',
  software: 'packages services getent_passwd getent_group',
});

/** A folder stands for all that is in it. */
const PATHS = table({
  os:
    '/etc/os-release /usr/lib/os-release /etc/lsb-release /etc/issue /etc/debian_version /etc/redhat-release /etc/centos-release ' +
    '/etc/fedora-release /etc/rocky-release /etc/almalinux-release /etc/oracle-release /etc/system-release /etc/system-release-cpe ' +
    '/etc/SuSE-release /etc/SUSE-brand /etc/arch-release /etc/alpine-release /etc/gentoo-release /etc/flatcar /etc/coreos /usr/share/flatcar ' +
    '/usr/share/coreos /usr/share/clear /proc/version /etc/apt /var/lib/apt /var/lib/dpkg /etc/yum.repos.d /etc/yum.conf /etc/yum /etc/dnf ' +
    '/var/lib/rpm /etc/pki/rpm-gpg /etc/zypp /etc/pacman.conf /etc/pacman.d /etc/apk',
  ostree: '/run/ostree-booted /ostree /sysroot/ostree /etc/rpm-ostreed.conf',
  selinux: '/sys/fs/selinux /selinux /etc/selinux /etc/sysconfig/selinux',
  init: '/run/systemd/system /proc/1/comm /proc/1/exe /sbin/init /run/openrc',
  software: '/snap /var/lib/snapd /etc/ufw /etc/firewalld',
});

const PROGRAMS = table({
  os:
    'uname lsb_release hostnamectl sw_vers freebsd-version apt apt-get apt-cache apt-key apt-mark aptitude dpkg dpkg-query yum dnf dnf5 ' +
    'microdnf tdnf rpm zypper SUSEConnect pacman apk swupd pkg brew subscription-manager amazon-linux-extras',
  ostree: 'rpm-ostree ostree bootc mount findmnt',
  selinux: 'getenforce selinuxenabled sestatus getsebool semanage semodule',
  init: 'systemctl service rc-service rc-status initctl',
  python: 'python python2 python3 pip pip2 pip3',
  architecture: 'arch',
  software: 'snap ufw firewall-cmd',
});

/** `fact` is without the prefix `ansible_`. */
export function traitOfFact(fact: string): Trait | undefined {
  return FACTS.get(fact);
}

/** Without its folder, and `python3` for `python3.12`. */
export function programName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/(?<=^(python|pip)\d)\.\d+$/, '');
}

/** `program` may have its folder. */
export function traitOfProgram(program: string): Trait | undefined {
  return PROGRAMS.get(programName(program));
}

export function traitOfPath(path: string): Trait | undefined {
  // Whether it can be written tells an immutable system.
  if (path === '/usr' || path === '/usr/') return 'ostree';
  if (path.endsWith('/EXTERNALLY-MANAGED')) return 'python';
  if (/^\/etc\/\*[-_]?release$/.test(path)) return 'os';
  if (/\/s?bin\/[^/]+$/.test(path) && !PATHS.has(path)) return traitOfProgram(path);
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const trait = PATHS.get(path.slice(0, end));
    if (trait) return trait;
  }
  return undefined;
}
