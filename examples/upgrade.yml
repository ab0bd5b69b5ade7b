---
- name: Upgrade the servers one at a time
  hosts: all
  become: true
  serial: 1
  tasks:
    - name: Upgrade the operating system
      ansible.builtin.import_role:
        name: baseline
        tasks_from: upgrade
