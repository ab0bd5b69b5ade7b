---
- name: Load the settings of this OS family
  ansible.builtin.include_vars: "{{ ansible_facts.os_family }}.yml"
  tags: [always]

- name: Look for an image-based system
  ansible.builtin.stat:
    path: /run/ostree-booted
  register: baseline_ostree
  tags: [always]
