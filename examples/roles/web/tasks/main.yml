---
- name: Look for an image-based system
  ansible.builtin.stat:
    path: /run/ostree-booted
  register: web_ostree

- name: Set up nginx, which image-based systems run in a container instead
  when: not web_ostree.stat.exists
  block:
    - name: Install the web packages
      ansible.builtin.package:
        name: "{{ web_packages }}"
        state: present

    - name: Let nginx reach the application
      ansible.posix.seboolean:
        name: httpd_can_network_connect
        state: true
        persistent: true

    - name: Configure the site
      ansible.builtin.template:
        src: site.conf.j2
        dest: /etc/nginx/conf.d/site.conf
        mode: "0644"
      notify: Reload nginx

    - name: Start nginx
      ansible.builtin.service:
        name: nginx
        state: started
        enabled: true
