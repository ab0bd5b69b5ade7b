export const PACKAGES = `
pyyaml: pip PyYAML
  python3-yaml  in deb  via el>=8 fedora  no alpine arch  @model
  python3-pyyaml  in el>=8 fedora amazon=2023 openeuler  no deb suse alpine arch  @model
  python3-PyYAML  in suse  via el>=8 fedora  no deb alpine arch  @model
  py3-yaml  in alpine  no deb rpm arch  @model
  PyYAML  in el=7 amazon=2  no deb el>=8 fedora suse  @model
conntrack:
  conntrack-tools  in rpm alpine arch  no deb  @model
  conntrack  in deb  via el fedora  no openeuler  @model
device-mapper-libs:
  device-mapper-libs  in el fedora amazon  no deb openeuler  @model
  device-mapper  in rpm  no deb  @model
apache:
  apache2  in deb suse alpine  no rh arch  @model
  httpd  in rh  no deb  @model
software-properties-common  in debian<=12 ubuntu  no debian=13 rpm alpine arch  @model
epel-release  in centos rocky almalinux  no amazon fedora deb suse  @model
htop  in deb fedora  epel el  @model
`;

export const SERVICES = `
ntp:
  ntp  in debian<=11  no rpm  @model
  ntpd  in el=7 suse  no debian<=11  @model
cron:
  cron  in deb suse  no rh  @model
  crond  in rh  no deb  @model
`;

export const GROUPS = `
administrators:
  sudo  in deb  no rpm  @model
  wheel  in rh  no deb  @model
`;
