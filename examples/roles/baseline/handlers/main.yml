---
- name: Restart chrony
  ansible.builtin.service:
    name: "{{ baseline_chrony_service }}"
    state: restarted
