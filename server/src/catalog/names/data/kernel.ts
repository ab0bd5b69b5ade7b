// What the kernel that a release installs by default has. EL's takes much from later ones, so its rows do not follow from its version.

const SINCE_4_19 = 'deb el>=8 fedora amazon=2023 openeuler suse alpine arch flatcar';
const SINCE_5_4 = 'debian>=11 raspbian ubuntu el>=9 fedora amazon=2023 openeuler suse alpine arch flatcar';
const SINCE_5_14 = 'debian>=12 raspbian ubuntu>=22.04 el>=9 fedora amazon=2023 suse>=16 alpine arch flatcar';
const SINCE_6_1 = 'debian>=12 raspbian ubuntu>=24.04 el>=10 fedora amazon=2023 suse alpine arch flatcar';
const SINCE_6_8 = 'debian>=13 ubuntu>=24.04 el>=10 fedora suse>=16 alpine arch flatcar';

export const SYSCTLS = `
# Gone
net.ipv4.tcp_tw_recycle  in el=7  no amazon=2 ${SINCE_4_19} (removed in Linux 4.12)  @kernels
vm.hugepages_treat_as_movable,vm.nr_pdflush_threads,net.ipv4.tcp_thin_dupack  in el=7  no ${SINCE_4_19}  @kernels
kernel.random.read_wakeup_threshold  in el=7 debian=10  no debian=11 ${SINCE_5_14}  @kernels
kernel.sched_min_granularity_ns,kernel.sched_wakeup_granularity_ns,kernel.sched_latency_ns,kernel.sched_migration_cost_ns,kernel.sched_nr_migrate
    in debian<=11 el<=8  no ${SINCE_5_14} (moved to /sys/kernel/debug/sched in Linux 5.13)  @kernels
kernel.sched_tunable_scaling,kernel.numa_balancing_scan_delay_ms,kernel.numa_balancing_scan_period_min_ms
    in debian<=11 el<=8  no ${SINCE_5_14} (moved to /sys/kernel/debug/sched in Linux 5.13)  @kernels
vm.block_dump,vm.percpu_pagelist_fraction  in debian<=11 el<=8  no ${SINCE_5_14} (removed in Linux 5.14)  @kernels
net.netfilter.nf_conntrack_helper  in debian<=11 el<=8  no ${SINCE_6_1} (removed in Linux 6.0)  @kernels
kernel.sched_child_runs_first  in debian<=12 el<=8  no ${SINCE_6_8}  @kernels
kernel.exec-shield,kernel.maps_protect,kernel.sched_compat_yield,net.ipv4.tcp_frto_response,net.ipv4.tcp_abc  no most  @kernels
tracked-connections:
  net.netfilter.nf_conntrack_max  in most  @kernels
  net.ipv4.ip_conntrack_max,net.ipv4.netfilter.ip_conntrack_max  no most  @kernels
net.ipv4.netfilter.ip_conntrack_*  no most {use the key under \`net.netfilter.nf_conntrack_\`}  @kernels
kernel.mm.*  no most {write to the file under \`/sys/kernel/mm\` instead}  @kernels

# One distribution's own
fs.may_detach_mounts  in el=7  no amazon=2 ${SINCE_4_19} (only the kernel of EL 7 has it)  @kernels
kernel.unprivileged_userns_clone  in debian ubuntu arch  no raspbian rpm alpine (it is a patch of Debian’s)  @kernels podman-systemd-16
kernel.apparmor_restrict_unprivileged_userns  in ubuntu>=24.04  no ubuntu=20.04 debian raspbian rpm alpine arch (it is a patch of Ubuntu’s)  @kernels

# New
fs.protected_fifos,fs.protected_regular,dev.tty.ldisc_autoload  in debian>=11 el>=9  no el=7  @kernels
vm.unprivileged_userfaultfd,vm.compaction_proactiveness  in debian>=11 el>=9  no el=7 debian=10  @kernels
net.mptcp.enabled,kernel.task_delayacct,kernel.split_lock_mitigate,net.ipv4.tcp_shrink_window  in debian>=12  no debian<=11 el=7  @kernels
kernel.io_uring_disabled,dev.tty.legacy_tiocsti,vm.memfd_noexec  in ${SINCE_6_8}  no debian<=12 ubuntu=20.04 el<=8 amazon=2  @kernels
`;

/** Spelt with `_`, which modprobe takes for `-`. */
export const KERNEL_MODULES = `
connection-tracking:
  nf_conntrack  in most  @kernels
  nf_conntrack_ipv4,nf_conntrack_ipv6  in el=7  no ${SINCE_4_19} (part of \`nf_conntrack\` since Linux 4.19)  @kernels
  nf_conntrack_proto_gre,nf_conntrack_proto_sctp  no ${SINCE_5_4} (part of \`nf_conntrack\` now)  @kernels
address-translation:
  nf_nat  in most  @kernels
  nf_nat_ipv4,nf_nat_ipv6,nf_nat_masquerade_ipv4,nf_nat_masquerade_ipv6,nf_nat_redirect,nf_nat_proto_gre
      in el=7  no ${SINCE_5_4} (part of \`nf_nat\` now)  @kernels
overlay:
  overlay  in most  @kernels
  overlayfs  no most  @kernels
vfio:
  vfio  in deb rh  @kernels
  vfio_virqfd  in debian<=12 el<=8  no ${SINCE_6_8} (part of \`vfio\` since Linux 6.2)  @kernels
aufs  no debian>=11 ubuntu>=22.04 rh arch  @kernels
ipt_ULOG,ip_queue  no ${SINCE_4_19}  @kernels
ipt_CLUSTERIP  in debian<=12 el<=8  no ${SINCE_6_8}  @kernels
br_netfilter,ip_tables,ip6_tables  in deb el<=9  no el>=10 from kernel-modules-extra (cloud and minimal images lack it)  @kernels k3s-419
iptable_*,ip6table_*,xt_*  no el>=10 from kernel-modules-extra (cloud and minimal images lack it)  @model
sctp,sch_netem  in deb  no el>=8 from kernel-modules-extra  @kernels
wireguard  in debian>=11 ubuntu el>=9 fedora  no debian=10 el<=8 from wireguard,wireguard-dkms,kmod-wireguard  @kernels
zfs  in ubuntu  no debian from zfs-dkms,zfsutils-linux,proxmox-ve  no el fedora from zfs,kmod-zfs,zfs-dkms  @model
`;

/** The keys that exist only once a module is loaded, by their start. From the same kernels as the source `kernels`. */
export const SYSCTL_OWNERS: readonly (readonly [start: string, module: string])[] = [
  ['net.bridge.bridge-nf-', 'br_netfilter'],
  ['net.netfilter.nf_conntrack_', 'nf_conntrack'],
  ['net.nf_conntrack_max', 'nf_conntrack'],
  ['net.ipv4.vs.', 'ip_vs'],
];
