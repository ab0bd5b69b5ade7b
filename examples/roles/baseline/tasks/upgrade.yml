---
- name: Learn what kind of system this is
  ansible.builtin.import_tasks: detect.yml

- name: Upgrade with apt
  ansible.builtin.apt:
    upgrade: safe
    update_cache: true
  when: ansible_facts.os_family == 'Debian'

- name: Upgrade with dnf
  ansible.builtin.dnf:
    name: "*"
    state: latest
  when:
    - ansible_facts.os_family == 'RedHat'
    - not baseline_ostree.stat.exists

- name: Upgrade with zypper
  community.general.zypper:
    name: "*"
    state: "{{ 'dist-upgrade' if ansible_facts.distribution == 'openSUSE Tumbleweed' else 'latest' }}"
  when: ansible_facts.os_family == 'Suse'

- name: Stage the next image
  ansible.posix.rpm_ostree_upgrade:
  when: baseline_ostree.stat.exists

- name: Restart the server
  ansible.builtin.reboot:
  when: baseline_allow_reboot | bool
