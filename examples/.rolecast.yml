---
hosts:
  - debian-12
  - debian-13
  - ubuntu-22.04
  - ubuntu-24.04
  - rhel-9
  - rocky-9
  - rocky-10
  - almalinux-9
  - fedora-42
  - fedora-coreos
  - opensuse-leap-15.6
  - opensuse-tumbleweed

# Run these with `rolecast test`, or in VS Code's Testing view.
tests:
  - name: Debian and Ubuntu update themselves
    path: roles/baseline
    hosts: [debian-12, debian-13, ubuntu-22.04, ubuntu-24.04]
    installs: [unattended-upgrades]
    never_installs: [dnf-automatic]
    runs: [Refresh the apt cache]
    skips: [Refresh the zypper repositories]
    nothing_fails: true

  - name: Storage servers on EL get NFS
    path: roles/baseline
    hosts: [rhel-9, rocky-9, rocky-10]
    scenario: { groups: [storage] }
    installs: [nfs-utils]
    never_installs: [nfs-kernel-server]

  - name: No compiler or debugger by default
    path: roles/baseline
    never_installs: [gcc, strace]
