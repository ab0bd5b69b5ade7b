import type { TypeName } from '../jinja/unknown';
import { type Host, textFact } from './hosts';

export { MAGIC_VARIABLES } from './magic-variables';

export interface FactDoc {
  readonly doc: string;
  readonly type: TypeName;
}

type Row = readonly [name: string, type: TypeName, doc: string];

/** The keys of a simulated host's facts that every real one has too, with values that differ from machine to machine. */
export function unrecordedKeys(fact: string, value: unknown): readonly (readonly [key: string, type: TypeName])[] {
  if (fact === 'python') return [['executable', 'str'], ['type', 'str'], ['has_sslcontext', 'bool']];
  return fact === 'selinux' && (value as { status?: unknown }).status === 'enabled' ? [['policyvers', 'int']] : [];
}

/** What a full `setup` returns on every Linux host. */
const ALWAYS: readonly Row[] = [
  ['distribution', 'str', 'The name of the operating system: `Debian`, `Ubuntu`, `RedHat`, `Rocky`.'],
  ['distribution_version', 'str', 'The whole version, as text: `24.04`, `9.6`. Compare it with the `version` test.'],
  ['distribution_major_version', 'str', 'The version up to its first dot, as text, and not always a number (`n/a`, `V10`). Use `| int` to compare.'],
  ['distribution_release', 'str', 'The code name: `bookworm`, `noble`. On SUSE it is the minor version, and on Fedora empty.'],
  ['os_family', 'str', 'The family of related distributions: `Debian`, `RedHat`, `Suse`. Its members do not share version numbers.'],
  ['pkg_mgr', 'str', 'The module to which `package` hands its work: `apt`, `dnf`, `zypper`. `unknown` if there is none.'],
  ['service_mgr', 'str', 'The init system, by which `service` chooses its backend: `systemd`, `openrc`.'],
  ['system', 'str', 'The kind of kernel: `Linux`, `Darwin`, `FreeBSD`.'],
  ['architecture', 'str', 'The processor architecture in the kernel’s words: `x86_64` and `aarch64`, not `amd64` and `arm64`.'],
  ['machine', 'str', 'What `uname -m` prints.'],
  ['userspace_bits', 'str', 'The word size of the host’s programs, as text: `64` or `32`.'],
  ['kernel', 'str', 'The release of the running kernel, as `uname -r` prints it.'],
  ['kernel_version', 'str', 'The build of the running kernel, as `uname -v` prints it.'],
  ['selinux', 'dict', 'The state of SELinux. `status` always exists; `mode`, `config_mode` and `type` only when it is `enabled`.'],
  ['selinux_python_present', 'bool', 'Whether Ansible could load libselinux.'],
  ['apparmor', 'dict', 'The state of AppArmor: `status` is `enabled` or `disabled`.'],
  ['fips', 'bool', 'Whether the kernel runs in FIPS mode.'],
  ['python', 'dict', 'The interpreter that runs modules: `version`, `version_info`, `executable`.'],
  ['python_version', 'str', 'The version of the interpreter that runs modules: `3.12.3`.'],
  ['hostname', 'str', 'The host’s own name, up to the first dot.'],
  ['nodename', 'str', 'The host’s own name, as `uname -n` prints it.'],
  ['fqdn', 'str', 'The fully qualified name that the host resolves for itself.'],
  ['domain', 'str', 'What follows the first dot of `fqdn`. May be empty.'],
  ['dns', 'dict', 'What /etc/resolv.conf sets: `nameservers`, `search`, `options`.'],
  ['env', 'dict', 'The environment of the user who gathered the facts.'],
  ['date_time', 'dict', 'When the facts were gathered: `date`, `time`, `epoch`, `iso8601`, `tz`. It does not advance.'],
  ['cmdline', 'dict', 'The kernel’s boot parameters. Of a repeated one, the last value.'],
  ['proc_cmdline', 'dict', 'The kernel’s boot parameters. Of a repeated one, a list.'],
  ['user_id', 'str', 'The login name of the user who gathered the facts.'],
  ['user_uid', 'int', 'The number of the user who gathered the facts.'],
  ['user_gid', 'int', 'The primary group number of the user who gathered the facts.'],
  ['user_gecos', 'str', 'The full name of the user who gathered the facts.'],
  ['user_dir', 'str', 'The home folder of the user who gathered the facts.'],
  ['user_shell', 'str', 'The login shell of the user who gathered the facts.'],
  ['real_user_id', 'int', 'The real user number of the gathering process.'],
  ['real_group_id', 'int', 'The real group number of the gathering process.'],
  ['effective_user_id', 'int', 'The effective user number of the gathering process.'],
  ['effective_group_id', 'int', 'The effective group number of the gathering process.'],
  ['is_chroot', 'bool', 'Whether the modules run in a chroot.'],
  ['processor', 'list', 'For each logical processor in turn, its number, vendor and model.'],
  ['processor_count', 'int', 'The number of processor sockets.'],
  ['processor_cores', 'int', 'The number of cores in a socket.'],
  ['processor_threads_per_core', 'int', 'The number of hardware threads in a core.'],
  ['processor_vcpus', 'int', 'The number of logical processors in all.'],
  ['processor_nproc', 'int', 'The number of processors that this process may use.'],
  ['memtotal_mb', 'int', 'All memory, in MiB.'],
  ['memfree_mb', 'int', 'Unused memory, in MiB. Caches count as used.'],
  ['swaptotal_mb', 'int', 'All swap space, in MiB.'],
  ['swapfree_mb', 'int', 'Unused swap space, in MiB.'],
  ['memory_mb', 'dict', 'Memory in MiB, under `real`, `nocache` and `swap`.'],
  ['mounts', 'list', 'The mounted file systems, each with `mount`, `device`, `fstype`, `options`, `size_total` and `size_available`.'],
  ['devices', 'dict', 'The block devices by name, with their sizes and partitions.'],
  ['device_links', 'dict', 'The other names of each block device: `ids`, `labels`, `masters`, `uuids`.'],
  ['uptime_seconds', 'int', 'The seconds since boot.'],
  ['interfaces', 'list', 'The names of the network interfaces. Each is a fact too, with `-` written as `_`.'],
  ['default_ipv4', 'dict', 'The interface of the default IPv4 route: `address`, `interface`, `gateway`. Empty without such a route.'],
  ['default_ipv6', 'dict', 'The interface of the default IPv6 route: `address`, `interface`, `gateway`. Empty without such a route.'],
  ['all_ipv4_addresses', 'list', 'Every IPv4 address but the loopback ones.'],
  ['all_ipv6_addresses', 'list', 'Every IPv6 address but the loopback one.'],
  ['virtualization_type', 'str', 'The hypervisor or container runtime: `kvm`, `VMware`, `docker`, `lxc`, or `NA`.'],
  ['virtualization_role', 'str', '`guest`, `host` or `NA`.'],
  ['virtualization_tech_guest', 'list', 'Every technology under which the host is a guest.'],
  ['virtualization_tech_host', 'list', 'Every technology with which the host can run guests.'],
  ['fibre_channel_wwn', 'list', 'The world-wide names of the Fibre Channel ports.'],
  ['iscsi_iqn', 'str', 'The iSCSI initiator name. May be empty.'],
  ['hostnqn', 'str', 'The NVMe host name. May be empty.'],
  ['gather_subset', 'list', 'The subsets of facts that were asked for.'],
  ['module_setup', 'bool', 'True once facts have been gathered.'],
  ['form_factor', 'str', 'The kind of case, from the firmware: `Desktop`, `Rack Mount Chassis`, or `NA`.'],
  ['system_vendor', 'str', 'The maker of the machine, from the firmware, or `NA`.'],
  ...Object.entries({
    bios: ['date', 'vendor', 'version'],
    board: ['asset_tag', 'name', 'serial', 'vendor', 'version'],
    chassis: ['asset_tag', 'serial', 'vendor', 'version'],
    product: ['name', 'serial', 'uuid', 'version'],
  }).flatMap(([part, fields]) =>
    fields.map((field): Row => [`${part}_${field}`, 'str', `The ${part} ${field.replace('_', ' ')}, from the firmware, or \`NA\`.`])),
];

/** What only some hosts, or some versions of Ansible, report. */
const SOMETIMES: readonly Row[] = [
  ['distribution_minor_version', 'str', 'The minor version. Only Debian and Amazon Linux report it.'],
  ['distribution_cpe_name', 'str', 'The `CPE_NAME` of os-release, where it has one. From ansible-core 2.22.'],
  ['distribution_file_path', 'str', 'The file by which Ansible recognised the distribution.'],
  ['distribution_file_variety', 'str', 'The format of that release file: `RedHat`, `Debian`, `SUSE`, or `NA`.'],
  ['distribution_file_parsed', 'bool', 'Whether Ansible could read that release file.'],
  ['distribution_file_search_string', 'str', 'The text that Ansible found in that release file.'],
  ['userspace_architecture', 'str', '`x86_64` or `i386`. Undefined on other processors.'],
  ['lsb', 'dict', 'What `lsb_release` reports: `id`, `release`, `major_release`, `codename`, `description`. Empty where it is not installed.'],
  ['ansible_local', 'dict', 'The host’s own facts, from /etc/ansible/facts.d.'],
  ['machine_id', 'str', 'The contents of /etc/machine-id.'],
  ['loadavg', 'dict', 'The load averages, under `1m`, `5m` and `15m`.'],
  ['lvm', 'dict', 'Logical volumes, under `lvs`, `vgs` and `pvs`. The text `N/A` without root or the LVM tools.'],
  ['flags', 'list', 'The processor’s feature flags.'],
  ['systemd', 'dict', 'The `version` and `features` of systemd. From ansible-core 2.18.'],
  ['locally_reachable_ips', 'dict', 'The addresses and ranges that are local to the host, under `ipv4` and `ipv6`. From ansible-core 2.15.'],
  ['lo', 'dict', 'The loopback interface.'],
  ['system_capabilities', 'list', 'The Linux capabilities of the gathering process. Needs `capsh`.'],
  ['system_capabilities_enforced', 'str', 'Whether capabilities are limited, as text: `True`, `False` or `N/A`.'],
  ['discovered_interpreter_python', 'str', 'The Python that Ansible found on the host, when none was set.'],
  ['packages', 'dict', 'The installed packages by name, each a list of versions. Set by `package_facts`.'],
  ['services', 'dict', 'The services by name, each with `state` and `status`. Set by `service_facts`.'],
  ...['dsa', 'rsa', 'ecdsa', 'ed25519'].flatMap((kind): Row[] => [
    [`ssh_host_key_${kind}_public`, 'str', `The host’s public ${kind} key for SSH.`],
    [`ssh_host_key_${kind}_public_keytype`, 'str', `The type name of the host’s ${kind} key for SSH.`],
  ]),
];

/** By the key in `ansible_facts`. */
export const FACT_DOCS: ReadonlyMap<string, FactDoc> = new Map([...ALWAYS, ...SOMETIMES].map(([name, type, doc]) => [name, { doc, type }]));

const ALWAYS_GATHERED = new Set(ALWAYS.map(([name]) => name));

const NEEDS_PROC = 'cmdline proc_cmdline processor_nproc memory_mb device_links';
const OF_FIRMWARE = [...ALWAYS_GATHERED].filter((name) => /^(bios|board|chassis|product)_/.test(name) && name !== 'product_name').join(' ');

/** By the fact `system`: what its collectors in ansible-core 2.20 do not report. `?` marks what they report on some machines. */
const NOT_GATHERED_ON = new Map(Object.entries({
  FreeBSD: `${NEEDS_PROC} processor_vcpus? processor_threads_per_core?`,
  Darwin: `${NEEDS_PROC} ${OF_FIRMWARE} processor_count processor_threads_per_core swaptotal_mb swapfree_mb mounts devices form_factor system_vendor`,
}).map(([system, names]) => [system, new Set(names.split(' '))]));

/**
 * What to make of a name that the host's facts lack. `present`: always gathered, but only a real machine knows the value.
 * `maybe`: it could be a fact, as any interface's name is.
 */
export function factPresence(host: Host, name: string): 'absent' | 'present' | 'maybe' {
  if (host.real) return 'absent';
  const lacking = NOT_GATHERED_ON.get(textFact(host.facts, 'system'));
  if (lacking?.has(name)) return 'absent';
  if (lacking?.has(`${name}?`)) return 'maybe';
  if (ALWAYS_GATHERED.has(name)) return 'present';
  // A Debian derived without a point release has a minor version all the same.
  if (name === 'distribution_minor_version' && host.facts.distribution === 'Debian' && host.like !== host.id) return 'maybe';
  return /^(distribution_|ansible_(?!local$)|userspace_architecture$)/.test(name) ? 'absent' : 'maybe';
}
