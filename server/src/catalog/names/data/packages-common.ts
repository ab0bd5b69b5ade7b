/** Names that do not differ, but are not in every default repository. */
export const PACKAGES_COMMON = `
# The same name on most systems
acl,attr,bash-completion,binutils,coreutils,cpio,curl  in most  @apt images c7 a9 f40 leap u20
bash,bc,bzip2,ca-certificates,diffutils  in most  @apt images lcitool c7 a9 f40 leap u20
dnsmasq  in most  @apt c7 f40 leap u20
dosfstools,ethtool,file,gawk,ipset  in most  @apt images c7 a9 f40 leap u20
e2fsprogs,findutils,grep,gzip  in most  @apt images lcitool c7 a9 f40 leap u20
gcc,git  in most  @apt lcitool c7 f40 leap u20
haproxy,ipvsadm,keepalived  in most  @apt c7 f40 leap u20
less  in most  @apt images leap u20
logrotate,mdadm,nftables,openssl,parted,pciutils  in most  @apt images c7 a9 f40 leap u20
lsof,lvm2,nano,net-tools  in most  @apt images lcitool c7 a9 f40 leap u20
make  in most  @apt lcitool c7 a9 f40 leap u20
nmap,perl  in most  @apt c7 f40 leap u20
patch  in most  @apt images c7 f40 leap u20
postfix,sysstat  in most  @apt c7 f40 leap u20
psmisc,rsync,smartmontools,tree  in most  @apt images c7 a9 f40 leap u20
sed,strace,sudo,tar,unzip  in most  @apt images lcitool c7 a9 f40 leap u20
socat  in most  @apt lcitool c7 f40 leap u20
tcpdump  in most  @apt images lcitool c7 f40 leap u20
tmux  in most  @apt c7 a9 f40 leap u20
autoconf,automake,bison,flex,libtool  in most  @apt lcitool c7 f40 leap u20
cifs-utils,samba,zsh  in most  @apt c7 a9 f40 leap u20
cmake,memcached,squid  in most  @apt c7 f40 leap u20
dmidecode  in most  @apt images
xfsprogs  in most  @apt images c7 a9 f40 leap u20
zip  in most  @apt images lcitool c7 a9 f40 leap u20
at,rpcbind  in deb rpm alpine  @apt images c7 a9 f40 leap u20
rsyslog  in deb rpm alpine  @apt images c7 f40 leap u20
vsftpd,unbound  in deb rpm alpine  @apt c7 f40 leap u20
cloud-init  in deb rpm alpine  @apt images lcitool c7 f40 leap u20
sssd,realmd,adcli,policycoreutils  in deb rpm  @apt images c7 a9 f40 leap u20
autofs  in deb rpm  @apt c7 a9 f40 leap u20
aide  in deb rpm  @apt c7 f40 leap u20
qemu-guest-agent  in deb rpm  @apt images c7 f40 leap u20
open-vm-tools  in deb rpm  @apt images
systemd  in deb rpm arch  no alpine (Alpine uses OpenRC)  @apt images f40 leap u20

# Outside the default repositories on EL
jq  in deb el>=8 fedora amazon openeuler suse alpine arch  epel el=7  @apt images lcitool a9 f40 leap u20
zstd  in deb el>=8 fedora amazon openeuler suse alpine arch  epel el=7  @apt lcitool a9 f40 leap u20
screen  in deb yum fedora amazon=2023 openeuler suse alpine arch  epel el>=8  @apt lcitool c7 f40 leap u20 leapp
htop  in deb fedora amazon suse alpine arch  epel el  @apt f40 leap u20
fail2ban  in deb fedora suse alpine arch  epel el amazon=2  @apt f40 leap u20
atop,iftop,ncdu,nload,nethogs,inotify-tools,pwgen,moreutils,monit,lighttpd  in deb fedora alpine arch  epel el  @apt f40 u20
fping,vnstat,byobu,mosh,autossh,clamav,rkhunter,lynis,borgbackup,duplicity,msmtp,opendkim  in deb fedora  epel el  @apt f40 u20
collectd,munin,munin-node,mosquitto,tor,pure-ftpd,syslog-ng,dkms,debootstrap,aria2,figlet  in deb fedora  epel el  @apt f40 u20
ccache  in deb fedora  epel el  @apt lcitool f40 u20
neovim,fish,multitail,colordiff,etckeeper,rclone,httpie,goaccess  in deb fedora  epel el<=9  @apt f40 u20
nmon,parallel  in deb fedora  epel el<=9  @apt u20
sysbench  in deb fedora  epel el<=9  @apt
ripgrep,restic,caddy  in debian>=12 ubuntu>=24.04 fedora alpine arch  epel el>=9  @apt f40
fzf  in deb fedora suse alpine arch  epel el>=9  @apt f40 leap u20
btop  in debian>=12 ubuntu>=22.04 fedora suse alpine arch  epel el>=8  no debian<=11 ubuntu=20.04  @apt f40 leap
glances  in debian>=12 ubuntu fedora arch  epel el=8..9  no debian=11  @apt f40 u20
bat  in debian>=11 ubuntu fedora suse alpine arch  epel el>=8  @apt f40 leap u20
snapd  in deb fedora  epel el  no amazon arch  @apt f40 u20
yq  in debian>=12 ubuntu>=24.04 fedora arch  no debian<=11 ubuntu<=22.04  @apt
pv  in deb fedora suse alpine arch  epel el<=8  @apt f40 leap u20
doxygen  in deb fedora amazon suse alpine arch  crb el>=8  @apt f40 leap u20
texinfo  in deb fedora amazon suse alpine arch  crb el>=8  @apt lcitool f40 leap u20
help2man,gperf,meson  in deb fedora suse alpine arch  crb el=8..9  @apt f40 leap u20
glibc-static  in fedora amazon  crb el>=8  no deb  @apt lcitool f40 lkp-341
libstdc++-static  in fedora amazon  crb el>=8  no deb  @apt f40

# Dropped by a release of Debian or EL
netdata  in debian<=12 ubuntu<=24.04 fedora alpine arch  epel el<=9  no debian=13  @apt f40 u20
suricata  in debian=11 debian>=13 ubuntu  no debian=12  @apt
netatalk,dnscrypt-proxy  in debian=11 debian>=13 ubuntu  no debian=12  @apt u20
deborphan,apt-xapian-index,ifplugd,wondershaper,makedev,galera-3,sntp,dante-server  in debian<=12  no debian=13  @apt
smbios-utils,software-properties-gtk,polkitd-pkla,puppet-master,wsdd  in debian=12  no debian=13  @apt
rsh-server,rsh-client  in debian<=12  no debian=13  @apt
tftpd,guacd  in debian<=11  no debian=12..13  @apt
bird:
  bird2  in deb  @apt
  bird  in debian<=12 ubuntu<=24.04 fedora  epel el  no debian=13  @apt f40 u20
getmail:
  getmail6  in debian>=11 ubuntu>=22.04  @apt
  getmail  in debian<=11 ubuntu<=22.04  no debian>=12  @apt u20
kmod:
  kmod  in most  @apt images lcitool leap u20
  module-init-tools  via rh  no debian>=11  @apt
finger,rdate,talk  in deb el=7  no el>=8  @apt c7 u20 leapp
crypto-utils,setuptool,lvm2-cluster,system-config-keyboard  in el=7  no deb el>=9  @apt c7
yum-plugin-ovl,yum-plugin-verify  in el=7  no el>=9  @c7
irqbalance  in deb rpm  @apt images u20
numactl  in deb rpm  @apt a9 f40 leap u20
pigz  in deb rpm  @apt images a9 f40 leap u20
time,nvme-cli,lsscsi,xfsdump  in deb rpm  @apt images c7 a9 f40 leap u20
checkpolicy  in deb rpm  @apt images c7 f40 leap u20
hostname  in deb rpm  @apt images lcitool c7 a9 f40 leap u20
fuse  in deb rpm  @apt c7 a9 f40 leap u20

# In only some releases of Debian
cadvisor,libpython2.7-minimal,python3-catkin-lint  in debian=11  no debian=12..13  @apt
cmdtest,libglusterd0,libncursesw5,librhash0  in debian=11..12  no debian=13  @apt
python3-future,python3-funcsigs,python3-oauth2client,python3-pep8,python3-sip  in debian=11..12  no debian=13  @apt
libjsoncpp25,libnode108  in debian=12  no debian=11 debian=13  @apt
criu,dhcpcd-base,liburing2,lxd,mold,podman-docker,shfmt  in debian=12..13  no debian=11  @apt
python3-ansible-runner,python3-platformdirs,python3-pypdf,python3-pyqt6,python3-typer  in debian=12..13  no debian=11  @apt
docker-buildx,ktls-utils,kubectl,promtool,vdo,virt-top,virtiofsd  in debian=13  no debian=11..12  @apt
python3-mda-xdrlib,python3-orjson,python3-standard-xdrlib  in debian=13  no debian=11..12  @apt
`;
