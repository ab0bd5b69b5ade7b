---
# A package is installed where it is enabled, the host is in one of its groups, and one of its families or distributions matches.
# What is left out does not restrict it.
web_pkgs:
  apache2-utils:
    enabled: "{{ web_basic_auth }}"
    os:
      families: [Debian, Suse]
  httpd-tools:
    enabled: "{{ web_basic_auth }}"
    os: &redhat
      families: [RedHat]
  libnginx-mod-http-brotli-filter:
    os:
      distributions:
        Debian: {}
        Ubuntu:
          major_versions: ["24"]
  logrotate: {}
  nginx: {}
  python3-libsemanage:
    os: *redhat
  rsync:
    groups: [storage]

web_packages: >-
  {%- set names = [] -%}
  {%- for name, rule in web_pkgs.items() -%}
    {%- set os = rule.os | default({}) -%}
    {%- set distribution = (os.distributions | default({})).get(ansible_facts.distribution) -%}
    {%- set major = ansible_facts.distribution_major_version -%}
    {%- set os_matches = os == {}
          or ansible_facts.os_family in os.families | default([])
          or (distribution is mapping and major in distribution.major_versions | default([major])) -%}
    {%- set group_matches = 'groups' not in rule or rule.groups | intersect(group_names) | length > 0 -%}
    {%- if rule.enabled | default(true) | bool and os_matches and group_matches -%}
      {%- set _ = names.append(name) -%}
    {%- endif -%}
  {%- endfor -%}
  {{ names }}
