/** System groups, as they are once their software is installed. */
export const GROUPS = `
superuser:
  root  in most  no bsd (group 0 is called wheel there)  @images freebsd-group
  wheel
users  in most  no bsd  @images freebsd-group
administrators:
  sudo  in deb  no rh suse=15.6 alpine arch bsd  @freebsd-group
  wheel  in rh suse>=16 alpine arch bsd  no deb  @images freebsd-group
nobody:
  nogroup  in deb alpine bsd  no rh arch  @freebsd-group
  nobody  in rpm alpine arch bsd  no deb  @images freebsd-group
  nfsnobody  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @model
adm  in deb rh alpine arch  no suse bsd  @images freebsd-group
syslog  in ubuntu  no debian rpm alpine arch bsd  @freebsd-group
shadow  in deb suse  no el fedora amazon arch bsd  @freebsd-group
staff  in deb bsd  no rpm alpine arch  @model
plugdev  in deb  no el amazon arch  @model
netdev  in deb alpine  no rh arch  @model
crontab  in deb  no rh arch  @model
ssl-cert  in deb  no rpm alpine arch  @model
ssh-agent:
  ssh  in debian<=11 ubuntu=20.04  no debian>=12 ubuntu>=22.04 rpm  @debs
  _ssh  in debian>=12 ubuntu>=22.04  no debian<=11 rpm  @debs
ntp:
  ntpsec  in debian>=12 ubuntu>=24.04  no rpm  @model
  ntp  in debian<=11 ubuntu<=22.04 yum suse arch  no debian>=12 ubuntu>=24.04  @model
tomcat:
  tomcat  in deb rpm  @debs
  tomcat8,tomcat9,tomcat10  no debian ubuntu el  @debs
ssh_keys  in el<=9 amazon  no deb el>=10 fedora suse alpine arch  @images
serial-ports:
  dialout  in deb rpm alpine  no arch bsd  @images freebsd-group
  dialer  in freebsd  @freebsd-group
  uucp  in arch deb  @model
web-server:
  www-data  in deb alpine  no rpm arch bsd  @freebsd-group
  apache  in rh alpine  no deb suse arch bsd  @model
  www  in suse freebsd  via macos  no deb rh arch  @freebsd-group
  _www  in macos  @model
  http  in arch  no deb rpm alpine  @model
  httpd,apache2  no most  @model
nginx:
  nginx  in rpm alpine  no deb arch (only the packages from nginx.org create it)  no bsd  @model
  www
  www-data
  http
bind:
  bind  in deb freebsd  no rpm alpine arch  @model
  named  in rpm alpine arch  no deb  @model
chrony:
  _chrony  in deb  no rpm alpine arch  @model
  chrony  in rpm alpine arch  no deb  @images
squid:
  proxy  in deb arch  no rpm alpine  @model
  squid  in rpm alpine  no deb arch  @model
memcached:
  memcache  in deb  no rpm alpine arch  @model
  memcached  in rpm alpine arch  no deb  @model
ldap:
  openldap  in deb  no rpm alpine arch  @model
  ldap  in rpm alpine arch  no deb  @model
libvirt:
  libvirt  in most  @model
  libvirtd  no debian rpm alpine arch  @model
radius:
  freerad  in deb  no rpm alpine arch  @model
  radiusd  in rpm arch  no deb  @model
redis:
  redis  in deb el<=9 amazon=2 fedora=40 openeuler suse alpine  no el>=10 from redis (Valkey replaces Redis)  @model
  valkey  in el>=10 fedora arch debian>=13 ubuntu>=24.04  @model
dnsmasq  in rpm alpine arch  no deb (its user is in \`nogroup\` there) {use \`nogroup\`}  @debs
docker,mysql,postgres,haproxy  in most  @model
`;
