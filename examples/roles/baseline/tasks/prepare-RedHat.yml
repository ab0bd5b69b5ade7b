---
- name: Install the bindings for dnf5
  ansible.builtin.command: dnf install --assumeyes python3-libdnf5
  register: baseline_bindings
  changed_when: "'Nothing to do' not in baseline_bindings.stdout"
  when:
    - ansible_facts.distribution == 'Fedora'
    - ansible_facts.distribution_major_version | int >= 41

- name: Leave weak dependencies out
  ansible.builtin.lineinfile:
    path: /etc/dnf/dnf.conf
    regexp: ^install_weak_deps=
    line: install_weak_deps=False
