---
- name: Refresh the zypper repositories
  ansible.builtin.command: zypper --non-interactive refresh
  changed_when: false
