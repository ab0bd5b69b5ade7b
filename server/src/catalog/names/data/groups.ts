/** System groups, as they are once their software is installed. */
export const GROUPS = `
root,users  in most  @images
administrators:
  sudo  in deb  no rh suse=15.6 alpine arch  @model
  wheel  in rh suse>=16 alpine arch  no deb  @images
nobody:
  nogroup  in deb alpine  no rh arch  @model
  nobody  in rpm alpine arch  no deb  @images
  nfsnobody  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @model
adm  in deb rh alpine arch  no suse  @images
syslog  in ubuntu  no debian rpm alpine arch  @model
shadow  in deb suse  no el fedora amazon arch  @model
staff  in deb  no rpm alpine arch  @model
plugdev  in deb  no el amazon arch  @model
netdev  in deb alpine  no rh arch  @model
crontab  in deb  no rh arch  @model
ssl-cert  in deb  no rpm alpine arch  @model
ssh_keys  in el<=9 amazon  no deb el>=10 fedora suse alpine arch  @images
serial-ports:
  dialout  in deb rpm alpine  no arch  @images
  uucp  in arch deb  @model
web-server:
  www-data  in deb alpine  no rpm arch  @model
  apache  in rh alpine  no deb suse arch  @model
  www  in suse  no deb rh arch  @model
  http  in arch  no deb rpm alpine  @model
  httpd,apache2  no most  @model
nginx:
  nginx  in rpm alpine  no deb arch (only the packages from nginx.org create it)  @model
  www-data
  http
bind:
  bind  in deb  no rpm alpine arch  @model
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
docker,mysql,postgres,redis,haproxy  in most  @model
`;
