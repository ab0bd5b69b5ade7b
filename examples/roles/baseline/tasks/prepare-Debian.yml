---
- name: Refresh the apt cache
  ansible.builtin.apt:
    update_cache: true
    cache_valid_time: 3600

- name: Turn off the news in the login message
  ansible.builtin.copy:
    content: "ENABLED=0\n"
    dest: /etc/default/motd-news
    mode: "0644"
  when: ansible_facts.distribution == 'Ubuntu'
