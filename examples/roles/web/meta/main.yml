---
galaxy_info:
  role_name: web
  author: The Rolecast project
  description: nginx in front of an application.
  license: MIT
  min_ansible_version: "2.16"
  platforms:
    - name: Debian
      versions: [bookworm, trixie]
    - name: Ubuntu
      versions: [jammy, noble]
    - name: EL
      versions: ["9", "10"]
    - name: Fedora
      versions: [all]
    - name: opensuse
      versions: [all]
dependencies: []
