---
galaxy_info:
  role_name: baseline
  author: The Rolecast project
  description: The packages and the time service that every server has.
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
