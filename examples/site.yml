---
- name: Bring every server to the baseline
  hosts: all
  become: true
  roles:
    - baseline

- name: Serve the shop
  hosts: webservers
  become: true
  roles:
    - web
