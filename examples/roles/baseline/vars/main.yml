---
# A package is installed where all of its conditions hold. An empty list means everywhere.
pkgs:
  apparmor:
    - "{{ ansible_facts.os_family == 'Debian' }}"
  audit:
    - "{{ ansible_facts.os_family in ['RedHat', 'Suse'] }}"
  auditd:
    - "{{ ansible_facts.os_family == 'Debian' }}"
  bash-completion: []
  bind-utils:
    - "{{ ansible_facts.os_family in ['RedHat', 'Suse'] }}"
  bind9-dnsutils:
    - "{{ ansible_facts.os_family == 'Debian' }}"
  ca-certificates: []
  dnf-automatic:
    - "{{ ansible_facts.pkg_mgr == 'dnf' }}"
    - "{{ baseline_auto_updates }}"
  gcc:
    - "{{ 'builders' in group_names }}"
  iproute:
    - "{{ ansible_facts.os_family == 'RedHat' }}"
  iproute2:
    - "{{ ansible_facts.os_family != 'RedHat' }}"
  iptables-nft:
    - "{{ ansible_facts.os_family == 'RedHat' }}"
    - "{{ ansible_facts.distribution_major_version >= '9' }}"
  nfs-kernel-server:
    - "{{ ansible_facts.os_family != 'RedHat' }}"
    - "{{ 'storage' in group_names }}"
  nfs-utils:
    - "{{ ansible_facts.os_family == 'RedHat' }}"
    - "{{ 'storage' in group_names }}"
  python3-libselinux:
    - "{{ ansible_facts.os_family == 'Redhat' }}"
  rsync: []
  software-properties-common:
    - "{{ ansible_facts.os_family == 'Debian' }}"
  strace:
    - "{{ baseline_debug_tools }}"
  tcpdump:
    - "{{ baseline_debug_tools }}"
  unattended-upgrades:
    - "{{ ansible_facts.os_family == 'Debian' }}"
    - "{{ baseline_auto_updates }}"

baseline_packages: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
