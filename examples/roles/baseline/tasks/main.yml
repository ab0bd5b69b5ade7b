---
- name: Learn what kind of system this is
  ansible.builtin.import_tasks: detect.yml

- name: Prepare the package manager
  ansible.builtin.include_tasks: "prepare-{{ ansible_facts.os_family }}.yml"
  when: not baseline_ostree.stat.exists

- name: Install the baseline packages
  ansible.builtin.package:
    name: "{{ baseline_packages }}"
    state: present
  register: baseline_install
  until: baseline_install is succeeded
  retries: 5
  delay: 15
  when: not baseline_ostree.stat.exists

- name: Keep the clock right
  ansible.builtin.import_tasks: time.yml
  tags: [time]
