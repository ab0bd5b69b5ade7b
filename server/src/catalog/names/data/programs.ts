/** Programs that belong to one family or to some of its releases. */
export const PROGRAMS = `
# Package managers
package-manager:
  apt-get,apt  in deb  no rh alpine arch bsd from apt  @contents
  dnf  in dnf  no yum deb suse alpine arch bsd from dnf  @model
  yum  in rh  no deb suse alpine arch bsd from yum,dnf-yum,nextgen-yum4  @model
  zypper  in suse  no deb rh alpine arch bsd from zypper  @model
  apk  in alpine  no deb rpm arch bsd from apk-tools  @model
  pkg  in freebsd  no most macos  @model
  brew  in macos  @model
  pacman  in arch  no deb rpm alpine bsd from pacman,pacman-package-manager  @model
package-database:
  dpkg  in deb  no rpm alpine arch from dpkg  @contents
  rpm  in rpm  no deb alpine arch from rpm  @model
dpkg-query,dpkg-divert,dpkg-statoverride  in deb  no rpm alpine arch from dpkg  @contents
apt-cache,apt-mark  in deb  no rpm alpine arch from apt  @contents
dpkg-reconfigure,debconf-set-selections  in deb  no rpm alpine arch from debconf  @contents
apt-key  in debian<=12 ubuntu<=24.04  no debian>=13 ubuntu>=26.04 rpm alpine arch  @contents stereum-2303 debs
add-apt-repository,apt-add-repository  in debian<=12 sid ubuntu from software-properties-common  no debian=13 rpm alpine arch  @contents
yum-config-manager  in el amazon=2 from yum-utils  no deb suse alpine arch  @model
package-cleanup  in el amazon=2 from yum-utils  no deb suse alpine arch  @model
needs-restarting  in rh from yum-utils,dnf-utils  no deb alpine arch  @model
amazon-linux-extras  in amazon=2  no amazon=2023 el fedora deb suse alpine arch  @model
subscription-manager  in rhel  no rocky almalinux centos oracle fedora amazon deb suse alpine arch from subscription-manager
    {skip the task there}  @model
SUSEConnect  in sles  no deb rh alpine arch  @model
rpm-ostree  in coreos rhcos  no deb suse alpine arch  @model
snap  in ubuntu  no debian rpm alpine arch from snapd  @model
do-release-upgrade  in ubuntu  no debian rpm alpine arch  @model

# Certificates, boot and kernel
update-trust:
  update-ca-certificates  in deb suse alpine flatcar from ca-certificates  no el amazon openeuler fedora<=41 arch bsd  @contents
  update-ca-trust  in rh arch from ca-certificates  no deb suse alpine flatcar bsd  @model
update-crypto-policies  in el>=8 fedora amazon=2023 from crypto-policies-scripts  no yum deb alpine arch from crypto-policies  @model
fips-mode-setup  in el=8..9 amazon=2023  no yum el>=10 deb alpine arch  @model
grub-config:
  update-grub  in deb  no rpm arch  @contents
  grub2-mkconfig  in rpm  no deb alpine arch  @model
  grub-mkconfig  in deb alpine arch  no rpm  @contents
  update-grub2  in deb  no rpm alpine arch  @contents
grub-install:
  grub-install  in deb alpine arch  no rpm  @contents
  grub2-install  in rpm  no deb alpine arch  @model
grub-default:
  grub-set-default  in deb alpine arch  no rpm  @contents
  grub2-set-default  in rpm  no deb alpine arch  @model
grubby  in rh  no deb suse alpine arch from grubby  @model
initramfs:
  update-initramfs  in deb  no rpm alpine arch  @contents
  dracut  in rpm  no debian<=13 ubuntu<=24.04 alpine arch from dracut,dracut-core  @model
  mkinitcpio  in arch  no deb rpm alpine  @model
  mkinitfs  in alpine  no deb rpm arch  @model
  mkinitrd  in el<=8 amazon=2  no deb el>=9 fedora from dracut,dracut-core  @model

# Services and accounts
crontab  in ubuntu el amazon=2 from cron,cronie  no amazon=2023 coreos flatcar arch from cronie  @amazon-683
service-manager:
  systemctl  in deb rpm arch flatcar  no alpine bsd  @contents
  service  in freebsd  @model
  launchctl  in macos  no most freebsd  @model
  rc-service  in alpine  no deb rpm arch from openrc  @model
journalctl,timedatectl,hostnamectl,localectl,loginctl  in deb rpm arch flatcar  no alpine bsd  @contents
enable-service:
  update-rc.d  in deb  no rpm alpine arch  @contents
  chkconfig  in el<=8 amazon=2  no deb alpine arch  no el>=9 fedora from chkconfig  @model
  sysrc  in freebsd  no most macos  @model
  rc-update  in alpine  no deb rpm arch from openrc  @model
  systemctl
invoke-rc.d  in deb  no rpm alpine arch  @contents
alternatives:
  update-alternatives  in deb rpm  no alpine arch from dpkg  @contents
  alternatives  in rh  no deb alpine arch  @model
pam-profiles:
  pam-auth-update  in deb  no rpm alpine arch  @contents
  authselect  in el>=8 fedora amazon=2023 from authselect  no yum debian<=13 ubuntu suse alpine arch  @model
  authconfig  in yum  no el=8..9 from authselect-compat,authconfig  no el>=10 deb suse alpine arch  @model
  pam-config  in suse  no deb rh alpine arch  @model
login-failures:
  faillock  in debian>=11 ubuntu rh arch  @contents
  pam_tally2  in debian=10 ubuntu=20.04 yum  no debian>=11 ubuntu>=22.04 el>=8 fedora amazon=2023 arch  @model
add-user:
  useradd  in deb rpm arch  no alpine from shadow  no bsd {use the \`user\` module}  @contents
  adduser  in deb rh alpine  no suse arch  @contents
modify-user:
  usermod  in deb rpm arch  no alpine from shadow  no bsd {use the \`user\` module}  @contents
groupmod,chage,gpasswd  in deb rpm arch  no alpine from shadow  no bsd  @contents
delete-user:
  userdel  in deb rpm arch  no alpine from shadow  @contents
  deluser  in deb alpine  no rpm arch  @contents
add-group:
  groupadd  in deb rpm arch  no alpine from shadow  no bsd {use the \`group\` module}  @contents
  addgroup  in deb alpine  no rpm arch  @contents
generate-locale:
  locale-gen  in deb arch  no rpm alpine  @contents
  localedef  in deb rpm arch  @contents
update-locale  in deb from locales  no rpm alpine arch  @contents

# Interpreters and small tools
python:
  python3  in deb dnf suse arch  @contents
  python  in debian=10 yum fedora arch  no debian>=11 ubuntu from python-is-python3,python-is-python2,python-dev-is-python3,python
      no el=8 amazon=2023 from python-unversioned-command  @model
  python2,python2.7  in debian=10 yum  no debian=11 ubuntu<=22.04 el=8 from python2,python2.7,python,python2-minimal,python2.7-minimal
      no debian>=12 ubuntu>=24.04 el>=9 fedora>=41 amazon=2023 alpine arch  @model
pip:
  pip3  in deb rpm from python3-pip  @contents
  pip  in debian>=11 ubuntu el>=9 fedora from python3-pip  no el=8  @contents
  pip2  no debian>=11 ubuntu>=24.04 el>=9 fedora amazon=2023 alpine arch  @model
easy_install  in yum  no debian>=11 ubuntu el>=9 fedora amazon=2023 alpine arch  @model
which  in deb alpine  in rpm arch from which  @model
bash  in deb rpm arch flatcar macos  no alpine freebsd from bash  @contents
lsb_release  in deb from lsb-release  no el>=9 from lsb_release,lsb-release,redhat-lsb-core,redhat-lsb
      no amazon=2023 from lsb-release,system-lsb-core,system-lsb  @contents
hwclock  in debian<=12 ubuntu<=22.04 rpm arch  no ubuntu>=24.04 from util-linux-extra (it has moved out of util-linux)  @contents
lastlog  in debian<=12 ubuntu<=24.04  no debian>=13 {use \`lastlog2\`, from the package of that name}  @debs
lastb,faillog,groupmems,utmpdump  in debian<=12 ubuntu<=24.04  no debian>=13  @debs
systemd-resolve  in debian<=11 ubuntu=20.04  no debian>=12 ubuntu>=22.04 {use \`resolvectl\`}  @debs
systemd-cryptenroll  in debian=12  no debian>=13 from systemd-cryptsetup  @debs
unbound-anchor  in debian<=11 ubuntu<=22.04 rpm  no debian>=12 from unbound-anchor (\`unbound\` no longer brings it)  @debs
systemd-repart  in debian=12  no debian>=13 from systemd-repart  @debs
resolvectl  in debian=11 ubuntu fedora arch  no debian>=12 from systemd-resolved  no alpine bsd  @contents
dhclient  in debian<=12 ubuntu<=22.04 el<=8  no debian>=13 ubuntu>=24.04 from isc-dhcp-client  no el>=10  @model
getent  in most freebsd  no macos  @model
nproc  in most  no macos {use \`sysctl -n hw.ncpu\`}  @model
ip,ss  in deb rpm arch  no bsd  @contents
modprobe,lsmod  in most  no bsd  @contents
ifconfig,netstat  in deb rpm from net-tools  @contents
brctl  in deb from bridge-utils  no el>=8 from bridge-utils  @contents
ntpdate  in debian<=12 ubuntu<=24.04 yum from ntpdate  no el>=8 amazon=2023 from ntpsec  @contents
ntpq  in yum from ntp  no el>=8 amazon=2023 from ntpsec  @model
netplan  in ubuntu  no debian rpm alpine arch from netplan.io,netplan  @model
ifup,ifdown  in debian el<=8 amazon=2 alpine  no ubuntu from ifupdown,ifupdown2
      no el>=9 from NetworkManager-initscripts-updown,network-scripts  @contents

# Firewalls, access control and web servers
firewall:
  firewall-cmd  in rpm from firewalld  no deb alpine arch from firewalld  @model
  ufw  in ubuntu  no debian rpm alpine arch from ufw  @model
netfilter-persistent  in deb from netfilter-persistent,iptables-persistent  no rpm alpine arch  @contents
getenforce,setenforce  in rh  no deb alpine arch from selinux-utils,selinux-basics,policycoreutils,libselinux-utils  @model
restorecon,setsebool,sestatus,semodule  in rh  no deb alpine arch from policycoreutils,selinux-basics,policycoreutils-python-utils  @model
semanage  in rh from policycoreutils-python-utils,policycoreutils-python  no deb alpine arch from policycoreutils-python-utils  @model
aa-status,apparmor_parser  in deb suse from apparmor,apparmor-parser  no el fedora amazon  @contents
aa-enforce,aa-complain,aa-disable  in deb suse from apparmor-utils  no el fedora amazon  @contents
a2enmod,a2dismod  in deb suse from apache2  no rh alpine arch  @contents
a2ensite,a2dissite,a2enconf,a2disconf  in deb from apache2  no rpm alpine arch  @contents
apache-control:
  apachectl  in deb rpm arch  @contents
  apache2ctl  in deb suse  no rh arch  @contents
apache-daemon:
  apache2  in deb  no rh arch  @contents
  httpd  in rh alpine arch  no deb  @model
phpenmod,phpdismod  in deb from php-common  no rpm alpine arch  @contents
postgresql-cluster:
  pg_createcluster  in deb from postgresql-common  no rpm arch  @contents
  postgresql-setup  in rh from postgresql-server  no deb suse alpine arch  @model
pg_ctlcluster,pg_lsclusters,pg_dropcluster  in deb from postgresql-common  no rpm arch  @contents
mysql_secure_installation,mysql_tzinfo_to_sql,mysqlcheck,mysqlimport,mysqlbinlog,mysqlshow  in debian<=12
    no debian>=13 from mariadb-client-compat,mariadb-server-compat,default-mysql-client,default-mysql-server {use MariaDB’s own name for it, which starts with \`mariadb-\`}  @debs
aide-init:
  aideinit  in deb from aide  no rpm alpine arch  @contents
`;
