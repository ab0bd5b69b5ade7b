/** `via` is an alias of the unit. */
export const SERVICES = `
ssh:
  sshd  in rpm alpine arch freebsd  via debian ubuntu<=22.04
      no ubuntu>=24.04 alias ssh (socket activation leaves ssh.service disabled, so the alias sshd does not exist)  @images kubeop-27
  ssh  in deb  no rpm alpine arch freebsd  @contents
  openssh,openssh-server  no most  @model
cron:
  cron  in deb suse freebsd  no rh alpine arch  @contents
  crond  in el fedora amazon=2 openeuler alpine  no deb arch freebsd  no amazon=2023 from cronie  @images amazon-683
  cronie  in arch  no debian<=12 ubuntu<=24.04 rh  @model
atd:
  atd  in deb rpm arch  @contents images
  at  no deb rpm arch  @model
chrony:
  chronyd  in rpm alpine arch freebsd  via deb  @images
  chrony  in deb  no rpm alpine arch freebsd  @contents
ntp:
  ntpsec  in debian>=12 ubuntu>=24.04  no rpm  @contents
  ntp  in debian<=11 ubuntu<=22.04  via debian>=12 ubuntu>=24.04  no rpm alpine arch freebsd  @contents kubespray-747d8bb
  ntpd  in yum fedora openeuler suse alpine arch freebsd  via debian>=12 ubuntu>=24.04  no debian<=11 ubuntu<=22.04 from ntpsec,openntpd
      no el>=8 amazon=2023 from ntpsec  @model
  chronyd
systemd-timesyncd  in debian raspbian ubuntu<=24.04 fedora arch  no el<=9 amazon=2 from systemd-timesyncd  no alpine bsd
    no ubuntu>=26.04 from systemd-timesyncd (chrony has taken its place)  @contents
systemd-resolved  in debian<=11 ubuntu el>=8 fedora amazon=2023 arch  no alpine bsd
      no debian>=12 from systemd-resolved,libnss-resolve (it has been a package of its own since Debian 12)  @contents
apache:
  apache2  in deb suse alpine  no rh arch freebsd  @contents
  httpd  in rh arch  via suse sid  no debian<=13 ubuntu<=24.04 freebsd  @model
  apache24  in freebsd  no most  @model
  apache  no deb rh alpine arch  @model
nginx,haproxy,keepalived,memcached,postfix,dovecot,dnsmasq,unbound,vsftpd,fail2ban,docker,containerd  in most  @contents
rsyslog  in debian<=11 ubuntu el fedora amazon=2 suse  no debian>=12 amazon=2023 from rsyslog (it is no longer installed by default)  @contents images
rpcbind,nftables,sssd,multipathd,iscsid  in deb rpm  @contents images
autofs,libvirtd,snmpd,mariadb,lighttpd  in deb rpm  @contents
bind:
  named  in debian>=11 ubuntu rpm alpine arch  no debian=10  @contents
  bind9  in debian=10  via debian>=11 ubuntu  no rpm alpine arch  @model
  bind  no most  @model
redis:
  redis-server  in deb  no rh alpine arch freebsd  @contents
  redis  in el<=9 fedora amazon=2 openeuler alpine freebsd  via deb  no el>=10 amazon=2023 from redis,valkey-compat-redis  @model
  redis6  in amazon=2023  no deb el fedora  @model
  valkey  in el>=10 arch  @model
valkey-server  in debian>=13 ubuntu>=24.04  no rh alpine arch  @contents
mysql:
  mysql  in ubuntu  via debian  @model
  mysqld  in el>=8 fedora  via debian  no ubuntu from mariadb-server  @model
  mysql-server  in freebsd  no most  @model
  mariadb-server  no most  @model
  mariadb
postgresql:
  postgresql  in most  @contents
  postgres,postgresql-server  no most  @model
mongod  in ubuntu rh  @model
rabbitmq:
  rabbitmq-server  in deb rpm alpine  no arch  @contents
  rabbitmq  in arch  no deb rpm  @model
php-fpm:
  php-fpm  in rpm arch  no deb alpine  @model
  php8.5-fpm  in ubuntu=26.04  no rpm alpine arch  @model
  php8.4-fpm  in debian=13  no rpm alpine arch  @model
  php8.3-fpm  in ubuntu=24.04  no rpm alpine arch  @model
  php8.2-fpm  in debian=12  no rpm alpine arch  @contents
  php8.1-fpm  in ubuntu=22.04  no rpm alpine arch  @model
  php7.4-fpm  in debian=11 ubuntu=20.04  no rpm alpine arch  @contents
  php7.3-fpm  in debian=10  no rpm alpine arch  @model
  php-fpm83  in alpine  no deb rpm arch  @model
tomcat:
  tomcat  in el fedora amazon=2 suse  @model
  tomcat10  in debian=12..13 ubuntu>=24.04  no debian<=11 ubuntu<=22.04 el  @contents
  tomcat9  in debian<=11 ubuntu<=22.04 amazon=2023  no debian>=12 ubuntu=24.04 el<=9  @contents
squid:
  squid  in most  @contents
  squid3  no most  @model
nfs-server:
  nfs-server  in deb rpm arch  no alpine  @contents images
  nfs-kernel-server  in deb  no rh alpine arch  @contents
  nfs  in alpine  via yum  no deb el>=8 fedora amazon=2023 arch  @model
nfs-lock:
  rpc-statd  in deb rpm arch  @contents
  nfs-lock,nfslock  via yum  no deb el>=8 fedora amazon=2023 arch  @model
nfs-idmap:
  nfs-idmapd  in deb rpm arch  @contents
  nfs-idmap,rpcidmapd  via yum  no deb el>=8 fedora amazon=2023 arch  @model
samba:
  smbd  in deb  no rpm arch alpine  @contents
  smb  in rpm arch  via debian>=12 ubuntu>=24.04  no debian<=11 ubuntu=20.04 alpine  @model
netbios:
  nmbd  in deb  no rpm arch alpine  @contents
  nmb  in rpm arch  via debian>=12 ubuntu>=24.04  no debian<=11 ubuntu=20.04 alpine  @model
iscsi:
  open-iscsi  in deb  no rpm alpine arch  @contents
  iscsi  in rpm arch  via deb  @model
multipath:
  multipathd
  multipath-tools  via deb  no rpm alpine arch  @model
iscsi-target:
  target  in el fedora  @model
  rtslib-fb-targetctl  in deb  no rpm alpine arch  @contents
gluster:
  glusterd  in debian>=11 ubuntu rpm  @contents
  glusterfs-server  no debian>=11 ubuntu rpm alpine arch  @model
smartd:
  smartd  in rpm alpine arch  via deb  @images
  smartmontools  in deb  no rpm alpine arch  @contents
mdadm-monitor:
  mdmonitor  in deb rpm arch  @contents images
networking:
  networking  in debian alpine  no rpm arch  no ubuntu from ifupdown,ifupdown2  @contents
  network  in yum suse=15.6  no deb alpine arch  no el=8 fedora=40 from network-scripts
      no el>=9 fedora>=41 amazon=2023 from network-scripts,systemd-networkd  @model
  NetworkManager
networkmanager:
  NetworkManager  in deb el fedora openeuler suse arch  no alpine  @contents images
  network-manager  via debian=10 ubuntu=20.04  no debian>=12 ubuntu>=22.04 rpm alpine arch  @model
  networkmanager  in alpine  no deb rpm arch  @model
wicked  in suse=15.6  no suse=16 {use \`NetworkManager\`}  @model
systemd-networkd  in deb fedora amazon=2023 arch  no el from systemd-networkd  no alpine  @contents
firewalld  in rpm arch  no deb from firewalld  @images
ufw  in ubuntu  no debian rpm alpine arch from ufw  @model
iptables:
  netfilter-persistent  in deb  no rpm alpine arch  @contents
  iptables  in rh alpine arch  no deb from iptables-persistent,netfilter-persistent  @model
  iptables-persistent,iptables-services  no most  @model
dhcp-server:
  isc-dhcp-server  in debian<=13 ubuntu  no rpm alpine arch  @contents
  dhcpd  in el<=9 fedora amazon=2 suse=15.6  no deb arch el>=10  @model
  dhcpd4  in arch  no deb rpm  @model
kea:
  kea-dhcp4-server  in debian>=12 ubuntu  no rpm alpine arch  @contents
  kea-dhcp4  in el>=10 fedora alpine arch  @model
tftp:
  tftpd-hpa  in deb  no rpm alpine arch  @contents
  tftp  in rpm  no deb  @model
  tftpd  in arch  @model
ldap:
  slapd  in most  @contents
  openldap,ldap  no deb rh arch  @model
kerberos-kdc:
  krb5-kdc  in deb arch  no rpm  @contents
  krb5kdc  in rpm alpine  no deb arch  @model
kerberos-admin:
  krb5-admin-server  in deb  no rpm alpine arch  @contents
  kadmin  in rh  no deb  @model
  kadmind  in suse  @model
radius:
  freeradius  in deb arch  no rpm  @contents
  radiusd  in rpm alpine  no deb  @model
exim:
  exim4  in deb  no rpm alpine arch  @contents
  exim  in rpm alpine arch  no deb  @model
spamassassin:
  spamd  in debian>=12 ubuntu>=24.04 suse alpine  no debian<=11 ubuntu<=22.04 rh  @contents
  spamassassin  in debian<=11 ubuntu<=22.04 rh arch  no debian>=12 ubuntu>=24.04  @contents
amavis:
  amavis  in deb suse  no rh  @contents
  amavisd  in rh  no deb  @model
clamd:
  clamav-daemon  in deb arch  no rpm alpine  @contents
  clamd@scan  in rh  no deb  @model
  clamd  in suse alpine  no deb  @model
freshclam:
  clamav-freshclam  in deb rh arch  @contents
  freshclam  in suse alpine  no deb  @model
audit:
  auditd  in most  @contents images
  audit  no most  @model
process-accounting:
  acct  in deb suse  no rh  @contents
  psacct  in rh  no deb  @images
apparmor  in deb suse arch  no el fedora amazon  @contents
automatic-updates:
  unattended-upgrades  in deb  no rpm alpine arch  @contents
  dnf-automatic.timer  in el>=8 fedora amazon=2023  @model
  yum-cron  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @model
apt-daily.timer,apt-daily-upgrade.timer  in deb  no rpm alpine arch  @contents
kdump:
  kdump-tools  in deb  no rpm alpine arch  @contents
  kdump  in rpm  no deb  @images
sysctl:
  systemd-sysctl  in deb rpm arch  no alpine  @contents
  procps  via deb  no rpm alpine arch  @model
  sysctl  in alpine  no deb rh arch  @model
module-loading:
  systemd-modules-load  in deb rpm arch  no alpine  @contents
  kmod  via deb  no rpm alpine arch  @model
  modules  in alpine  @model
udev:
  systemd-udevd  in deb rpm arch  no alpine  @contents
  udev  in alpine  via deb  no rh arch  @model
sensors:
  lm-sensors  in deb  no rpm arch  @contents
  lm_sensors  in rpm arch  no deb  @model
rngd:
  rngd  in rh alpine arch  @images
  rng-tools  in suse  no rh alpine arch  @model
supervisor:
  supervisor  in deb  no rh alpine arch  @contents
  supervisord  in rpm alpine arch  no deb  @model
nrpe:
  nagios-nrpe-server  in deb  no rpm alpine arch  @contents
  nrpe  in rpm alpine arch  no deb  @model
snmp:
  snmpd
  snmp,net-snmp  no most  @model
node-exporter:
  prometheus-node-exporter  in deb arch  @contents
powerdns:
  pdns  in most  @contents
  pdns-server,powerdns  no deb rpm arch  @model
openvswitch:
  openvswitch-switch  in deb  no rpm alpine arch  @contents
  openvswitch  in rpm  no deb  @model
libvirt:
  libvirtd
  libvirt-bin,libvirt  no most  @model
vmware-tools:
  open-vm-tools  in deb alpine  no rpm arch  @contents
  vmtoolsd  in rpm arch  via debian>=11 ubuntu  @images
qemu-agent:
  qemu-guest-agent  in most  @contents images
strongswan:
  strongswan-starter  in debian>=11 ubuntu rh arch  @contents
  strongswan  in rpm alpine arch debian=10  no debian>=11 ubuntu from charon-systemd  @model
avahi:
  avahi-daemon  in most  @contents
  avahi  no most  @model
cups:
  cups  in deb rpm arch  @contents
  cupsd  in alpine  no deb rh arch  @model
  org.cups.cupsd  no most  @model
pure-ftpd  in deb rpm  @contents
zabbix-agent:
  zabbix-agent  in deb rh arch  @contents
  zabbix-agentd  in alpine  no deb rh  @model
display-manager:
  gdm  in rh arch  via deb  @model
  gdm3  in deb  no rpm alpine arch  @contents
cloud-init:
  cloud-init  in debian<=12 ubuntu<=24.04 el  no debian>=13 ubuntu>=26.04 fedora>=42  @contents debs
  cloud-init-network  in debian>=13 ubuntu>=26.04 fedora>=42  no debian<=12 ubuntu<=24.04  @debs
openvpn:
  openvpn-server@*  in deb el>=8 fedora arch  @contents
  openvpn@*  no el>=8 fedora arch (its settings go in /etc/openvpn/server there)  @model
ups-driver:
  nut-driver  in debian<=11  no debian>=12  @contents
  nut-driver-enumerator  in debian>=12  @contents
stunnel:
  stunnel4  in deb  no rpm alpine arch  @contents
  stunnel  in rpm alpine arch  @model
dnf-updates:
  dnf-automatic-install.timer  in el=8..9 fedora=40  no fedora>=41 deb  @model
  dnf5-automatic.timer  in fedora>=41  no el deb  @model
postgresql-1*  no deb (there each cluster is postgresql@VERSION-NAME, and postgresql acts on all)  @model
named-chroot  in el fedora  no deb  @model
nscd  in deb el<=9  no el>=10 fedora  @contents
xinetd  in deb el<=8  no el>=9 fedora amazon=2023 from xinetd  @contents
sysstat  in deb rpm arch  @contents
tuned  in deb rpm  @contents images
`;
