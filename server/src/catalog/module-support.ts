import { hostTraits } from './host-traits';
import { hasOnlyYum, type Host, selinuxStatus, textFact } from './hosts';
import type { Semantics } from './semantics';

export interface Obstacle {
  readonly kind:
    | 'wrong-manager'
    | 'wrong-system'
    | 'ostree'
    | 'no-manager'
    | 'selinux'
    | 'no-systemd'
    | 'missing-program'
    | 'missing-library'
    | 'bad-option';
  /** Reads after "Fails on HOST: ", and has no full stop. */
  readonly message: string;
  /** What the module needs and another kind of host has, such as `apt`. */
  readonly tool?: string;
  /** The module cannot work on this kind of host, so the verdict is `fails`. Otherwise it is a finding beside the task. */
  readonly certain: boolean;
}

/** A task's argument as a plain value; undefined when it is absent or unknown. */
export type OptionReader = (name: string) => unknown;

export interface PackageNames {
  some(isMeant: (name: string) => boolean): boolean;
}

interface Call {
  readonly module: string;
  readonly option: OptionReader;
  readonly host: Host;
  readonly semantics: Semantics;
  /** The host's real package manager, whatever this version of Ansible calls it; `''` if not gathered. */
  readonly manager: string;
  /** Whether an earlier task installed one of these packages. */
  readonly hasInstalled: (...names: string[]) => boolean;
  readonly installed: PackageNames;
}

type Check = (call: Call) => Obstacle | undefined;

function isTrue(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === 'string' && /^(y|yes|on|1|true|t)$/i.test(value.trim()));
}

/** The module needs `tool`, which belongs to another kind of host. */
function foreignTool({ module, host, manager }: Call, tool: string, certain: boolean): Obstacle {
  const needs = `\`${module}\` needs ${tool}`;
  if (host.ostree) return { kind: 'ostree', tool, certain, message: `${needs}, and an ostree host gets its packages from rpm-ostree` };
  if (manager === 'unknown') return { kind: 'no-manager', tool, certain, message: `${needs}, and this host has no package manager` };
  return { kind: 'wrong-manager', tool, certain, message: `${needs}, and this host uses ${manager}` };
}

/** For a module that works only under these package managers, or once `tool` has been installed. */
function needsTool(tool: string, managers: readonly string[], certain: boolean): Check {
  return (call) => (managers.includes(call.manager) || call.hasInstalled(tool) ? undefined : foreignTool(call, tool, certain));
}

const needsApt = needsTool('apt', ['apt'], true);
const RPM_MANAGERS = ['dnf', 'dnf5', 'yum', 'atomic_container', 'zypper', 'apt_rpm', 'urpmi'];

const aptKey: Check = (call) => {
  if (call.manager !== 'apt') return needsApt(call);
  if (hostTraits(call.host).hasAptKey?.value !== false) return undefined;
  const message =
    '`apt_key` needs the apt-key program, which this release no longer has. Save the key as a file and name it in `signed-by`';
  return { kind: 'missing-program', certain: false, message };
};

/** It only writes a file, so it works wherever the folder exists. */
const yumRepository: Check = (call) => {
  if (['dnf', 'dnf5', 'yum', 'atomic_container'].includes(call.manager) || call.option('reposdir') !== undefined) return undefined;
  return call.hasInstalled('dnf', 'yum') ? undefined : foreignTool(call, 'the folder /etc/yum.repos.d', false);
};

const dnf: Check = (call) => {
  if (call.manager === 'dnf' || call.hasInstalled('dnf', 'python3-dnf', 'python2-dnf', 'nextgen-yum4')) return undefined;
  if (call.manager === 'dnf5') {
    return {
      kind: 'missing-library',
      certain: false,
      message: '`dnf` needs python3-dnf for its dnf 4 backend, and this host has only dnf 5',
    };
  }
  // 2.14 has no dispatcher to refuse such a host. From 2.15, only `use` or `use_backend` leads here.
  return foreignTool(call, 'dnf', !call.semantics.hasDnf5);
};

const dnf5: Check = (call) => {
  if (call.manager === 'dnf5' || call.hasInstalled('dnf5', 'python3-libdnf5')) return undefined;
  if (call.manager !== 'dnf') return foreignTool(call, 'dnf 5', true);
  // Fedora had dnf 5 in its repositories before it became the default, and the module installs its binding.
  return call.host.facts.distribution === 'Fedora' && call.semantics.minor >= 19 ? undefined : foreignTool(call, 'dnf 5', false);
};

const yum: Check = (call) => {
  if (call.manager === 'yum') return undefined;
  // On a dnf host, `yum` hands over to dnf unless told not to.
  const forced = (call.option('use_backend') ?? call.option('use')) === 'yum';
  return call.manager.startsWith('dnf') && !forced ? undefined : foreignTool(call, 'yum 3', false);
};

/** What `package` reaches on a host for which it has no backend. */
const noBackend: Check = ({ module, option, host, manager, semantics }) => {
  if (module === 'atomic_container' && option('image') !== undefined && option('backend') !== undefined) return undefined;
  if (module === 'package' && option('use') !== undefined && option('use') !== 'auto') return undefined;
  if (host.ostree) {
    return { kind: 'ostree', certain: true, message: '`package` has no working backend on an ostree host. Use `rpm_ostree_pkg` there' };
  }
  if (module === 'atomic_container')
    return { kind: 'bad-option', certain: true, message: '`atomic_container` needs `image` and `backend`' };
  if (manager === 'yum' && semantics.yumIsDnf) {
    return { kind: 'no-manager', certain: true, message: '`package` has no backend for yum from ansible-core 2.17' };
  }
  return manager === 'unknown'
    ? { kind: 'no-manager', certain: true, message: '`package` finds no package manager on this host' }
    : undefined;
};

/** The values of the `manager` option that read each kind of package database. */
function databaseReaders(manager: string): readonly string[] | undefined {
  if (RPM_MANAGERS.includes(manager)) return ['rpm', 'yum', 'dnf', 'dnf5', 'zypper'];
  if (manager === 'pkgng') return ['pkg', 'pkgng', 'pkg5'];
  return ['apt', 'pacman', 'apk'].includes(manager) ? [manager] : undefined;
}

const packageFacts: Check = (call) => {
  const { host, manager, option, semantics } = call;
  if (host.ostree && !call.hasInstalled('python3-rpm')) {
    // Only Fedora CoreOS is known to lack the binding: other images have a Python, and may have it.
    const message = '`package_facts` needs python3-rpm before ansible-core 2.21, and an ostree host lacks it until a task layers it';
    return { kind: 'ostree', certain: semantics.minor < 21 && !host.real && host.like === 'fedora-coreos', message };
  }
  if (['unknown', 'swupd', 'homebrew'].includes(manager)) {
    return { kind: 'no-manager', certain: !host.real, message: '`package_facts` finds no package database that it can read on this host' };
  }
  const asked = [option('manager') ?? 'auto'].flat().flatMap((name) => (typeof name === 'string' ? name.toLowerCase().split(',') : 'auto'));
  const readers = databaseReaders(manager);
  if (!readers || asked.some((name) => name.trim() === 'auto' || readers.includes(name.trim()))) return undefined;
  return foreignTool(call, `${asked.join(' or ')}, as its \`manager\` says`, false);
};

const needsOstree: Check = ({ module, host }) =>
  host.ostree ? undefined : { kind: 'wrong-manager', certain: false, message: `\`${module}\` works only on a host booted from ostree` };

function hasInstalledSelinux({ installed }: Call): boolean {
  return installed.some((name) => /selinux|policycoreutils/.test(name));
}

/** For the modules that change a running policy. */
function needsSelinux(certain: boolean): Check {
  return (call) => {
    const { module, host, option } = call;
    const status = selinuxStatus(host);
    if (status === 'enabled' || status === '') return undefined;
    const ignored = isTrue(option('ignore_selinux_state'));
    if (ignored && (status === 'disabled' || hasInstalledSelinux(call))) return undefined;
    const why = status === 'disabled' ? 'which is disabled on this host' : 'which this host does not have';
    return { kind: 'selinux', certain, message: `\`${module}\` needs SELinux, ${why}` };
  };
}

/** For the modules that work while SELinux is disabled, if it is installed, as it is on RPM hosts. */
const needsSelinuxInstalled: Check = (call) => {
  const status = selinuxStatus(call.host);
  if (status === 'enabled' || status === '' || hasInstalledSelinux(call) || call.option('configfile') !== undefined) return undefined;
  if (status === 'disabled' && call.manager !== 'zypper' && (RPM_MANAGERS.includes(call.manager) || call.host.real)) return undefined;
  return { kind: 'selinux', certain: false, message: `\`${call.module}\` needs an SELinux policy, which this host does not come with` };
};

const systemd: Check = ({ host, hasInstalled }) => {
  const init = textFact(host.facts, 'service_mgr');
  if (init === 'systemd' || init === '' || hasInstalled('systemd')) return undefined;
  // A container may have systemctl, and enable units with it, though systemd is not running.
  const certain = !host.real || host.facts.os_family === 'Alpine';
  return { kind: 'no-systemd', certain, message: `\`systemd\` needs systemd, and this host uses ${init}. \`service\` works with both` };
};

/** For a module that drives a part of one kind of kernel or system. */
function needsSystem(system: string, title = system): Check {
  return ({ module, host }) =>
    (host.facts.system ?? system) === system
      ? undefined
      : { kind: 'wrong-system', certain: false, message: `\`${module}\` works only on ${title}` };
}

const service: Check = ({ host, option }) =>
  host.facts.system === 'Darwin' && (option('use') ?? 'auto') === 'auto'
    ? {
        kind: 'wrong-system',
        certain: false,
        message: '`service` has no backend for launchd, which `launchd` and `homebrew_services` drive',
      }
    : undefined;

function each(modules: string, check: Check): [string, Check][] {
  return modules.split(' ').map((module) => [module, check]);
}

/** Checks that rest on the host's package manager. */
const MANAGER_CHECKS = new Map<string, Check>([
  ['apt', needsApt],
  ['apt_repository', needsApt],
  ['apt_key', aptKey],
  ['debconf', needsTool('debconf', ['apt'], true)],
  ['dpkg_selections', needsTool('dpkg', ['apt'], true)],
  ['deb822_repository', needsTool('apt', ['apt'], false)],
  ['yum', yum],
  ['dnf', dnf],
  ['dnf5', dnf5],
  ['yum_repository', yumRepository],
  // Other hosts may have rpm without being managed by it.
  [
    'rpm_key',
    (call) => needsTool('rpm', RPM_MANAGERS, ['apt', 'apk', 'pacman', 'pkgng', 'homebrew'].includes(call.manager) && !call.host.real)(call),
  ],
  ['zypper', needsTool('zypper', ['zypper'], true)],
  ['zypper_repository', needsTool('zypper', ['zypper'], true)],
  ['pacman', needsTool('pacman', ['pacman'], true)],
  ['apk', needsTool('apk', ['apk'], true)],
  ['swupd', needsTool('swupd', ['swupd'], true)],
  ['pacman_key', needsTool('pacman', ['pacman'], false)],
  ['portage', needsTool('portage', ['portage'], false)],
  ['pkgng', needsTool('FreeBSD’s pkg', ['pkgng'], false)],
  ['copr', needsTool('dnf', ['dnf', 'dnf5'], false)],
  ['dnf_config_manager', needsTool('dnf', ['dnf', 'dnf5'], false)],
  ['dnf_versionlock', needsTool('dnf', ['dnf', 'dnf5'], false)],
  ['yum_versionlock', needsTool('yum', ['yum', 'dnf', 'dnf5'], false)],
  ['rhsm_repository', needsTool('subscription-manager', RPM_MANAGERS, false)],
  ['redhat_subscription', needsTool('subscription-manager', RPM_MANAGERS, false)],
  ['package', noBackend],
  ['package_facts', packageFacts],
  ['rpm_ostree_pkg', needsOstree],
  ['rpm_ostree_upgrade', needsOstree],
  ['rhel_rpm_ostree', needsOstree],
]);

const OTHER_CHECKS = new Map<string, Check>([
  ['atomic_container', noBackend],
  ['seboolean', needsSelinux(true)],
  ['sefcontext', needsSelinux(true)],
  ['seport', needsSelinux(true)],
  ['selogin', needsSelinux(false)],
  ['selinux', needsSelinuxInstalled],
  ['selinux_permissive', needsSelinuxInstalled],
  ['systemd', systemd],
  ['service', service],
  ...each('alternatives firewalld flatpak iptables locale_gen modprobe snap ufw', needsSystem('Linux')),
  ...each('portinstall sysrc', needsSystem('FreeBSD')),
  ...each('launchd macports mas osx_defaults', needsSystem('Darwin', 'macOS')),
]);

/**
 * Why a module cannot work on this kind of host. `module` is the canonical name of the one that really acts, after `package` or `dnf`
 * has chosen. `installed` holds the packages that earlier tasks installed. Python libraries and PEP 668 are left to `host-traits`.
 */
export function moduleObstacle(
  module: string,
  option: OptionReader,
  host: Host,
  semantics: Semantics,
  installed: PackageNames,
): Obstacle | undefined {
  if (!OTHER_CHECKS.has(module) && !MANAGER_CHECKS.has(module)) return undefined;
  const manager = hasOnlyYum(host) ? 'yum' : textFact(host.facts, 'pkg_mgr');
  const check = OTHER_CHECKS.get(module) ?? (manager ? MANAGER_CHECKS.get(module) : undefined);
  const hasInstalled = (...names: string[]): boolean => installed.some((name) => names.includes(name));
  return check?.({ module, option, host, semantics, manager, installed, hasInstalled });
}
