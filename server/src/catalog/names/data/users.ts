/** System users, as they are once their software is installed. */
export const USERS = `
root,nobody,daemon  in most bsd  @images
bin  in most freebsd  @images
web-server:
  www-data  in deb  no rh suse arch bsd  @model
  apache  in rh alpine  no deb suse arch bsd  @model
  wwwrun  in suse  no deb rh alpine arch  @model
  http  in arch  no deb rpm alpine  @model
  www  in freebsd  via macos  @model
  _www  in macos  @model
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
ntp:
  ntpsec  in debian>=12 ubuntu>=24.04  no rpm  @model
  ntp  in debian<=11 ubuntu<=22.04 yum suse arch  no debian>=12 ubuntu>=24.04  @model
syslog  in ubuntu  no debian rpm alpine arch (rsyslog runs as root there)  @model
squid:
  proxy  in deb arch  no rpm alpine  @model
  squid  in rpm alpine  no deb arch  @model
memcached:
  memcache  in deb  no rpm alpine arch  @model
  memcached  in rpm alpine arch  no deb  @model
ldap:
  openldap  in deb  no rpm alpine arch  @model
  ldap  in rpm alpine arch  no deb  @model
snmp:
  Debian-snmp  in deb  no rpm alpine arch  @model
exim:
  Debian-exim  in deb  no rpm alpine arch  @model
  exim  in rh alpine arch  no deb  @model
tor:
  debian-tor  in deb  no rpm alpine arch  @model
  toranon  in rh  no deb  @model
  tor  in suse alpine arch  no deb rh  @model
radius:
  freerad  in deb  no rpm alpine arch  @model
  radiusd  in rpm arch  no deb  @model
qemu:
  libvirt-qemu  in deb arch  no rpm  @model
  qemu  in rpm  no deb  @model
dhcp:
  dhcpd  in el<=9 fedora ubuntu  no debian  @model
nfs-nobody:
  nfsnobody  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @model
  nobody
antivirus:
  clamav  in deb alpine arch  no rh  @model
  clamscan  in rh  no deb  @model
  vscan  in suse  @model
tomcat:
  tomcat  in deb rpm  @debs
  tomcat8,tomcat9,tomcat10  no debian ubuntu el  @debs
nrpe:
  nrpe  in rh  no deb  @model
  nagios  in deb  @model
_apt  in deb  no rpm alpine arch  @model
redis:
  redis  in deb el<=9 amazon=2 fedora=40 openeuler suse alpine  no el>=10 from redis (Valkey replaces Redis)  @model
  valkey  in el>=10 fedora arch debian>=13 ubuntu>=24.04  @model
mysql,postgres,haproxy,postfix  in most  @model
`;
