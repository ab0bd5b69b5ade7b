const OLD_ZONES = 'US Canada Brazil Mexico Chile CET EET WET MET EST MST HST EST5EDT CST6CDT MST7MDT PST8PDT PRC ROC ROK GB NZ Japan Singapore Hongkong Israel Iran '
  + 'Turkey Poland Portugal Egypt Eire Universal Zulu Greenwich Asia/Calcutta Asia/Saigon Asia/Katmandu Asia/Rangoon Europe/Kiev America/Buenos_Aires America/Indianapolis Australia/ACT Australia/NSW Australia/Victoria Australia/Queensland';

/** Files and folders that belong to one family or to some of its releases. */
export const PATHS = `
# Package managers
/etc/apt  in deb  no rh alpine arch flatcar bsd from apt  @contents
/var/lib/apt,/var/cache/apt  in deb  no rh alpine arch flatcar from apt  @model
/var/lib/dpkg  in deb  no rpm alpine arch from dpkg  @model
/etc/dpkg,/usr/share/keyrings  in deb  no rpm alpine arch from dpkg  @contents
/etc/apt/keyrings  in debian>=12 ubuntu>=22.04  no debian<=11 ubuntu=20.04  @model
/etc/yum.repos.d  in rh  no deb suse alpine arch flatcar from yum,dnf  @model
/etc/pki/rpm-gpg  in rh  no deb alpine arch  @model
dnf-settings:
  /etc/dnf  in dnf  no yum deb suse alpine arch from dnf  @model
  /etc/yum.conf  in el amazon  no deb suse alpine arch from yum  @model
/etc/dnf/automatic.conf  in el>=8 fedora=40 from dnf-automatic  no fedora>=41 (its defaults are in /usr/share/dnf5) {create it}  @model
/etc/zypp  in suse  no deb rh alpine arch from zypper  @model
/etc/apk  in alpine  no deb rpm arch from apk-tools  @model
/etc/pacman.conf,/etc/pacman.d  in arch  no deb rpm alpine from pacman,pacman-package-manager  @model

# System settings
service-settings:
  /etc/sysconfig  in rpm  no deb alpine arch bsd  @model
  /etc/default  in deb  no bsd  @contents
  /etc/rc.conf.d  in freebsd  @model
  /etc/conf.d  in alpine arch  no deb rpm  @model
/etc/sysconfig/network-scripts  in el<=9 amazon  no el>=10 suse  @model
/etc/network/interfaces  no ubuntu from ifupdown,ifupdown2,ifupdown-ng {configure netplan instead}  @model
/etc/network  in debian alpine  no rpm arch  @contents
/etc/networkd-dispatcher  in ubuntu  no debian rpm alpine arch flatcar from networkd-dispatcher  @model
/etc/netplan  in ubuntu  no debian rpm alpine arch from netplan.io,netplan  @model
/etc/sysconfig/i18n  no el fedora amazon=2023 {write \`/etc/locale.conf\` instead}  @model
/etc/sysconfig/clock  no el fedora {use the \`timezone\` module}  @model
/etc/default/locale,/etc/default/keyboard,/etc/adduser.conf,/usr/share/pam-configs  in deb  no rh arch  @model
/etc/default/grub.d,/etc/initramfs-tools  in debian  no rpm arch  @contents
/etc/libuser.conf,/etc/crypto-policies  no deb alpine arch from libuser,crypto-policies  @model
/etc/init.d  in deb el<=8 alpine  no el>=9 fedora arch from chkconfig,initscripts {write a systemd unit instead}  @contents
/etc/rc.d  in rh freebsd  no deb alpine arch  @model
/etc/rc.local  in el amazon  no deb arch {create it, or write a systemd unit instead}  @model
/etc/securetty  in yum  no debian>=11 ubuntu el>=8 fedora amazon=2023  @model
/etc/hosts.allow,/etc/hosts.deny  in deb yum  no el>=8 fedora from tcp_wrappers,tcp_wrappers-libs (TCP Wrappers is gone)  @model
/etc/polkit-1/localauthority  in debian<=11 ubuntu<=22.04 el<=9  no debian>=12 ubuntu>=24.04 from polkitd-pkla {write a file in \`/etc/polkit-1/rules.d\` instead}  @model
audit-plugins:
  /etc/audit/plugins.d  in debian>=11 ubuntu>=22.04 el>=8 fedora amazon=2023  no debian=10 ubuntu=20.04 yum  @contents
  /etc/audisp/plugins.d  in debian=10 ubuntu=20.04 yum  no debian>=11 ubuntu>=22.04 el>=8 fedora amazon=2023  @model
/etc/audisp  no debian>=11 ubuntu>=22.04 el>=8 fedora amazon=2023 (its files are in /etc/audit since audit 3)  @debs
vim-settings:
  /etc/vim/vimrc  in deb  no rpm arch  @contents
  /etc/vimrc  in rh arch  no deb  @model
/etc/vim  in deb alpine  no rh arch  @contents
aide-settings:
  /etc/aide/aide.conf  in deb from aide  no rpm arch  @model
  /etc/aide.conf  in rpm arch from aide  no deb  @model
raid-settings:
  /etc/mdadm/mdadm.conf  in deb from mdadm  no rpm arch  @model
  /etc/mdadm.conf  in rpm arch  @model
smartd-settings:
  /etc/smartd.conf  in deb suse arch  no rh  @contents
  /etc/smartmontools/smartd.conf  in rh  no deb  @model
/etc/iptables  in deb alpine arch from iptables-persistent  no rh {write \`/etc/sysconfig/iptables\` instead}  @model
/etc/redhat-release  in el fedora  no deb amazon suse alpine arch  @model
/etc/debian_version  in deb  no rpm alpine arch  @contents
/etc/centos-release  in centos  no rhel oracle fedora amazon deb suse alpine arch  @model
/etc/lsb-release  in ubuntu  no debian el fedora amazon  @model
/etc/selinux/config  in rh  no deb alpine arch from selinux-basics,selinux-policy-default  @model
/etc/apparmor.d  in deb suse  no el fedora amazon  @contents
/etc/timezone  in debian<=12 ubuntu<=24.04  no debian>=13 ubuntu>=26.04 rpm arch bsd {use the \`timezone\` module}  @ceph-881 debs
/usr/share/zoneinfo  no alpine from tzdata {install \`tzdata\` first}  @model
${OLD_ZONES.split(' ').map((zone) => `/usr/share/zoneinfo/${zone}`).join()}
    in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 from tzdata-legacy {name the zone by its present area and city, or install \`tzdata-legacy\`}  @debs
/usr/lib/x86_64-linux-gnu  no rpm alpine arch  @model
/etc/locale.gen  in deb arch  no rpm alpine  @model
/etc/sysctl.conf  in debian<=12 ubuntu<=24.04 el amazon freebsd  no debian>=13 arch {write a file in \`/etc/sysctl.d\` instead}  @contents debs
/etc/sysctl.d/99-sysctl.conf  in debian<=12  no debian>=13  @debs
/etc/rsyslog.conf  in debian<=11 ubuntu el  no debian>=12 amazon=2023 from rsyslog (it is no longer installed by default)  @model
/etc/dhcp/dhclient.conf  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 from isc-dhcp-client (dhcpcd has taken its place)  @model
/etc/cron.d/mdadm,/etc/cron.daily/mdadm,/etc/default/avahi-daemon  in debian<=12  no debian>=13  @debs
/etc/update-motd.d  in deb amazon  no el fedora suse arch  @contents
/etc/systemd  in deb rpm arch flatcar  no alpine bsd  @contents
/etc/systemd/journald.conf,/etc/systemd/logind.conf,/etc/systemd/system.conf,/etc/systemd/user.conf,/etc/systemd/coredump.conf
      no el>=10 fedora suse>=16 (its defaults are in /usr/lib/systemd) {write a drop-in, in a folder of that name with \`.d\` added}
      @compliance-12171
/etc/systemd/resolved.conf  no fedora el>=10 (its defaults are in /usr/lib/systemd) {write a file in \`/etc/systemd/resolved.conf.d\` instead}
      no debian>=12 from systemd-resolved,libnss-resolve  @model
/etc/systemd/timesyncd.conf  no fedora suse>=16 (its defaults are in /usr/lib/systemd) {write a file in \`/etc/systemd/timesyncd.conf.d\` instead}  @model
/etc/iproute2/rt_tables  in debian<=12 ubuntu<=24.04 el<=8
      no debian>=13 fedora el>=10 (its defaults are in /usr/share/iproute2) {create \`/etc/iproute2/rt_tables.d\`, and write a file there}  @debs
/etc/sudoers  in deb rh alpine arch  no suse>=16 (its defaults are in /usr/etc) {write a file in \`/etc/sudoers.d\` instead}
      no freebsd {use \`/usr/local/etc/sudoers\`}  @compliance-14698
/etc/sudoers.d  no freebsd {use \`/usr/local/etc/sudoers.d\`}  @model
/etc/login.defs  in deb rh arch  no suse>=16 (its defaults are in /usr/etc) {write a file in \`/etc/login.defs.d\` instead}  no bsd  @contents
/etc/nsswitch.conf  in deb rh arch freebsd  no suse>=16 (its defaults are in /usr/etc) {copy it from \`/usr/etc\` first}  @model
/etc/security/limits.conf  in deb rh arch  no suse>=16 (its defaults are in /usr/etc) {write a file in \`/etc/security/limits.d\` instead}
      no bsd  @contents
/etc/pam.d/sshd,/etc/pam.d/login,/etc/pam.d/su,/etc/pam.d/sudo
      no suse>=16 (its defaults are in /usr/lib/pam.d) {copy it from \`/usr/lib/pam.d\` first}  @model
/etc/shadow  in most  no bsd  @model
/etc/modprobe.d,/etc/modules-load.d,/etc/sysctl.d,/etc/udev  no bsd  @model
shell-settings:
  /etc/bash.bashrc  in deb suse arch  no rh  @contents
  /etc/bashrc  in rh  no deb suse alpine arch  @model
pam-authentication:
  /etc/pam.d/common-auth  in deb suse  no rh arch  @model
  /etc/pam.d/system-auth  in rh arch  no deb  @model
pam-password:
  /etc/pam.d/common-password  in deb suse  no rh arch  @model
  /etc/pam.d/password-auth  in rh  no deb suse arch  @model
/etc/pam.d/common-session,/etc/pam.d/common-account  in deb suse  no rh arch  @model
grub-folder:
  /boot/grub  in deb alpine arch  no el>=8 fedora suse  @model
  /boot/grub2  in rpm  no deb alpine arch  @model
/etc/ssh/sshd_config  in deb rh alpine arch bsd
      no suse>=16 (its defaults are in /usr/etc/ssh) {write a file in \`/etc/ssh/sshd_config.d\` instead}  @compliance-14439 sshd-role-d680a47
/etc/ssh/ssh_config  in deb rh alpine arch bsd  no suse>=16 (its defaults are in /usr/etc/ssh) {write a file in \`/etc/ssh/ssh_config.d\` instead}  @model
/etc/ssh/sshd_config.d  in debian>=11 ubuntu el>=9 fedora amazon=2023 arch macos
      no debian=10 el<=8 amazon=2 freebsd (its sshd_config includes no such folder) {edit \`/etc/ssh/sshd_config\` there}  @model
sftp-server:
  /usr/lib/openssh/sftp-server  in deb  no rpm alpine arch bsd  @contents
  /usr/libexec/openssh/sftp-server  in rh  no deb suse alpine arch bsd  @model
  /usr/lib/ssh/sftp-server  in suse=15.6 alpine arch  no deb rh suse>=16 bsd  @sshd-role-d680a47
  /usr/libexec/ssh/sftp-server  in suse>=16  no deb rh alpine arch bsd  @sshd-role-d680a47
  /usr/libexec/sftp-server  in bsd  no most  @model
authentication-log:
  /var/log/auth.log  in debian<=11 ubuntu freebsd  no debian>=12 from rsyslog,syslog-ng  no rh suse  @model
  /var/log/secure  in el amazon=2  no deb suse arch  @model
system-log:
  /var/log/syslog  in debian<=11 ubuntu  no debian>=12 from rsyslog,syslog-ng  no rh suse  @model
  /var/log/messages  in el amazon=2 debian<=11 alpine  no ubuntu  @model

# Certificates
trust-anchors:
  /usr/local/share/ca-certificates  in deb alpine  no rpm arch  @model
  /etc/pki/ca-trust/source/anchors  in rh  no deb suse alpine arch  @model
  /etc/pki/trust/anchors  in suse  no deb rh alpine arch  @model
  /etc/ca-certificates/trust-source/anchors  in arch  no deb rpm alpine  @model
trust-bundle:
  /etc/ssl/certs/ca-certificates.crt  in deb alpine arch  no el<=8 amazon=2  @model
  /etc/pki/tls/certs/ca-bundle.crt  in el amazon openeuler  no deb suse alpine arch  @model
  /etc/ssl/ca-bundle.pem  in suse  no deb rh alpine arch  @model
private-keys:
  /etc/ssl/private  in deb suse alpine arch  no el amazon fedora  @model
  /etc/pki/tls/private  in rh  no deb suse alpine arch  @model
/etc/pki/tls,/etc/pki/ca-trust  in rh  no deb suse alpine arch  @model

# Servers
apache:
  /etc/apache2  in deb suse alpine from apache2  no rh arch freebsd  @contents
  /usr/local/etc/apache24  in freebsd from apache24  @model
  /etc/httpd  in rh from httpd  in arch from apache  no deb suse alpine bsd  @model
apache-settings:
  /etc/apache2/apache2.conf  in deb from apache2  no rpm alpine arch  @contents
  /etc/httpd/conf/httpd.conf  in rh arch  no deb suse alpine  @model
  /etc/apache2/httpd.conf  in suse alpine from apache2  no deb rh arch  @model
apache-sites:
  /etc/apache2/sites-enabled  in deb from apache2  no rpm alpine arch  @model
  /etc/httpd/conf.d  in rh from httpd  no deb suse alpine arch  @model
  /etc/apache2/conf.d  in suse alpine from apache2  no deb rh arch  @model
/etc/apache2/sites-available,/etc/apache2/mods-available,/etc/apache2/conf-available  in deb from apache2  no rpm alpine arch  @contents
apache-logs:
  /var/log/apache2  in deb suse alpine from apache2  no rh arch  @model
  /var/log/httpd  in rh arch  no deb suse alpine  @model
nginx-settings:
  /etc/nginx  no bsd  @model
  /usr/local/etc/nginx  in freebsd from nginx  @model
nginx-sites:
  /etc/nginx/sites-enabled  in deb from nginx  no rpm alpine arch  @model
  /etc/nginx/conf.d  in deb rpm from nginx  no alpine arch  @model
  /etc/nginx/http.d  in alpine from nginx  no deb rpm arch  @model
/etc/nginx/sites-available,/etc/nginx/snippets,/etc/nginx/modules-enabled  in deb from nginx  no rpm alpine arch  @contents
chrony-options:
  /etc/sysconfig/chronyd  in rpm from chrony  no deb  @model
  /etc/default/chrony  in deb from chrony  no rpm  @model
sshd-options:
  /etc/sysconfig/sshd  in rh  no deb  @model
  /etc/default/ssh  in deb  no rpm  @model
chrony-settings:
  /etc/chrony/chrony.conf  in deb alpine from chrony  no rpm arch  @model
  /etc/chrony.conf  in rpm arch from chrony  no deb alpine  @model
chrony-keys:
  /etc/chrony/chrony.keys  in deb from chrony  no rpm arch  @model
  /etc/chrony.keys  in el<=9 from chrony  no deb  @model
/etc/chrony/conf.d,/etc/chrony/sources.d  in debian>=11 ubuntu>=22.04 from chrony  no debian=10 ubuntu=20.04 rpm arch  @contents
/etc/chrony.d  in suse amazon from chrony  no deb  @model
ntp-settings:
  /etc/ntpsec/ntp.conf  in debian>=12 ubuntu>=24.04 from ntpsec  no rpm  @contents
  /etc/ntp.conf  in debian<=11 ubuntu<=22.04 yum suse=15.6 from ntp  no debian>=12 ubuntu>=24.04  @contents
bind-settings:
  /etc/bind/named.conf  in deb from bind9  no rpm arch  @contents
  /etc/named.conf  in rpm arch from bind  no deb alpine  @model
/etc/bind  in deb alpine  no rpm arch  @contents
/etc/bind/db.local,/etc/bind/db.empty,/etc/bind/db.127,/etc/bind/named.conf.default-zones,/etc/bind/zones.rfc1918,/etc/bind/bind.keys
    in debian<=12 ubuntu<=24.04 from bind9  no debian>=13  @debs
/var/named  in rh arch from bind  no deb suse  @model
mysql-settings:
  /etc/mysql/conf.d  in deb  no rpm arch  @contents
  /etc/my.cnf.d  in rpm alpine arch  no deb  @model
mysql-socket:
  /run/mysqld/mysqld.sock,/var/run/mysqld/mysqld.sock  in deb alpine arch  no rh  @model
  /var/lib/mysql/mysql.sock  in rh  no deb alpine arch  @model
/etc/mysql/my.cnf  in deb  no rpm arch {write \`/etc/my.cnf\` instead}  @model
/etc/mysql/mariadb.conf.d  in deb  no rpm alpine arch  @contents
/etc/postgresql  in deb from postgresql  no rpm arch  @model
postgresql-data:
  /var/lib/postgresql  in deb alpine  no rpm  @model
  /var/lib/pgsql  in rpm  no deb alpine arch  @model
/etc/php  in deb arch  no rh suse alpine  @contents
/etc/php.ini,/etc/php.d,/etc/php-fpm.d  in rh  no deb alpine arch  @model
redis-settings:
  /etc/redis/redis.conf  in deb el=9  no el<=8  no el>=10 from redis  @contents
  /etc/redis.conf  in el<=8 alpine  no deb el>=9  @model
  /etc/valkey/valkey.conf  in el>=10  @model
ldap-settings:
  /etc/ldap  in deb  no rpm alpine arch  @contents
  /etc/openldap  in rpm alpine arch  no deb  @model
/etc/ldap/schema/ppolicy.ldif,/etc/ldap/schema/ppolicy.schema  in debian<=11 ubuntu=20.04 from slapd
    no debian>=12 ubuntu>=22.04 (the schema is built into OpenLDAP 2.5)  @debs
vsftpd-settings:
  /etc/vsftpd.conf  in deb suse arch from vsftpd  no rh  @contents
  /etc/vsftpd/vsftpd.conf  in rh alpine from vsftpd  no deb suse arch  @model
clamd-settings:
  /etc/clamav/clamd.conf  in deb alpine arch  no rh  @model
  /etc/clamd.d/scan.conf  in rh  no deb alpine arch  @model
freshclam-settings:
  /etc/clamav/freshclam.conf  in deb alpine arch  no rpm  @model
  /etc/freshclam.conf  in rpm  no deb alpine arch  @model
radius-settings:
  /etc/freeradius/3.0  in deb from freeradius  no rpm alpine arch  @contents
  /etc/raddb  in rpm alpine arch from freeradius  no deb  @model
exim-settings:
  /etc/exim4  in deb from exim4  no rpm alpine arch  @contents
  /etc/exim  in rh alpine from exim  no deb  @model
snmp-state:
  /var/lib/snmp  in deb from snmpd  no rh  @model
  /var/lib/net-snmp  in rh from net-snmp  no deb  @model
memcached-settings:
  /etc/memcached.conf  in deb from memcached  no rpm  @model
  /etc/sysconfig/memcached  in rpm from memcached  no deb  @model
supervisor-programs:
  /etc/supervisor/conf.d  in deb from supervisor  no rh  @model
  /etc/supervisord.d  in rh from supervisor  no deb  @model
`;
