/** Package managers, the base system and access control. */
export const PACKAGES_SYSTEM = `
# Package managers and their helpers
add-apt-repository:
  software-properties-common  in debian<=12 sid ubuntu  no debian=13 rpm alpine arch  @apt u20
  python-software-properties  no deb rpm alpine arch  @apt
python3-software-properties  in debian<=12 sid ubuntu  no debian=13 rpm alpine arch  @apt u20
apt-transport-https,aptitude,apt-listchanges  in deb  no el amazon alpine arch  @apt u20
apt-utils,debconf-utils  in deb  no amazon alpine  @apt u20
apt-transport-tor,debian-archive-keyring  in deb  @apt u20
update-notifier-common,ubuntu-advantage-tools,landscape-common  in ubuntu  no debian rpm alpine arch  @apt u20
ubuntu-keyring  in ubuntu  @u20
debian-goodies,debsums  in deb  no rpm alpine arch  @apt u20
epel-release  in centos rocky almalinux  via oracle>=8  no rhel (install it from the EPEL project's URL)
      no amazon=2 (use amazon-linux-extras install epel)  no amazon=2023 (EPEL does not support Amazon Linux 2023)
      no fedora openeuler deb suse alpine arch  @apt yugabyte-4561
epel-next-release  no rhel el=7 amazon fedora deb suse alpine arch  @apt
elrepo-release  in rocky almalinux  no rhel amazon fedora deb suse alpine arch  @apt
centos-release-scl,centos-release-scl-rh  in centos=7  no rhel el>=8 amazon fedora deb suse alpine arch  @apt
amazon-linux-extras  in amazon=2  no amazon=2023 el fedora deb suse alpine arch  @apt
subscription-manager  in rhel centos rocky almalinux fedora  no deb alpine arch  @apt images c7 a9 f40
yum-utils:
  yum-utils  in el amazon=2  via fedora amazon=2023  no debian>=11 ubuntu alpine arch  @apt images c7 a9
  dnf-utils  in fedora amazon=2023  via el>=8  no yum deb alpine arch  @apt f40
dnf-plugins-core  in dnf  no amazon=2  @images a9 f40
versionlock:
  python3-dnf-plugin-versionlock  in el>=8 fedora amazon=2023  no yum deb  @apt a9 f40
  yum-plugin-versionlock  in yum  via el>=8  @c7
yum-plugin-priorities  in yum  no el>=8 fedora amazon=2023 (dnf has this built in)  @c7
yum-plugin-fastestmirror  in yum  no el>=8 fedora amazon=2023 (dnf has this built in)  @c7 leapp
deltarpm  in yum fedora  no el>=8  @c7 f40
automatic-updates:
  unattended-upgrades  in deb  no rpm alpine arch  @apt u20
  dnf-automatic  in el>=8 fedora=40 amazon=2023 openeuler  via fedora>=41  no amazon=2 deb alpine arch  @apt a9 f40
  dnf5-plugin-automatic  in fedora>=41  no deb el  @apt
  yum-cron  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @apt c7
createrepo:
  createrepo_c  in dnf suse  via centos=7  @f40 leap
  createrepo-c  in debian>=11 ubuntu>=22.04  no ubuntu=20.04 rh  @apt
  createrepo  in yum debian=10  via el>=8 fedora  no debian>=11 ubuntu  @apt c7
rpmbuild:
  rpm-build  in rpm  no deb  @apt lcitool c7 f40 leap
  rpm  in most  @apt images c7 a9 f40 leap u20
needrestart  in deb  epel el=7..9  @apt u20
lsb-release:
  lsb-release  in deb suse arch  via fedora  no el<=8 amazon=2  @apt leap u20
  redhat-lsb-core  in el<=8 fedora=40  no deb el>=9 amazon=2023 suse alpine arch  @apt c7 f40 newrelic-210 newrelic-208
  redhat-lsb  in el<=8 fedora=40  no deb el>=9 suse alpine arch  @apt c7 f40 invidious-103
  lsb_release  in fedora oracle=9  epel rhel=9 rocky=9 centos=9  @f40
  system-lsb-core  in amazon=2  no deb el  @apt
lsb-core  in ubuntu<=22.04  no debian ubuntu>=24.04 rh alpine arch  @apt u20 scripts-209

# Base system
cron:
  cron  in deb suse  via arch  no el fedora amazon alpine  @apt leap u20
  cronie  in rpm alpine arch debian>=13  no debian<=12 ubuntu<=24.04  @apt images c7 a9 f40 leap
  vixie-cron  no deb el>=8  @apt rconfig-41
crontabs  in rh  no deb alpine arch  @apt images c7 a9 f40
anacron:
  anacron  in deb  via rh  @apt u20
  cronie-anacron  in el fedora amazon suse  no deb  @apt images c7 a9 f40 leap
procps:
  procps  in deb suse  via rh alpine arch  @apt leap u20
  procps-ng  in rh alpine arch  no deb  @apt images c7 a9 f40
user-tools:
  shadow-utils  in el fedora amazon  no deb alpine arch  @apt images c7 a9 f40
  shadow  in suse alpine arch openeuler  no deb  @apt leap
  passwd  in deb el<=9  @apt images c7 a9 u20
uidmap  in deb  no rpm alpine arch  @apt u20
locales:
  locales  in deb  no rh alpine arch  @apt lcitool u20
  glibc-langpack-en  in el>=8 fedora amazon=2023  @images lcitool a9 f40
  glibc-locale  in suse  no deb el fedora  @apt lcitool leap
  musl-locales  in alpine  no deb rpm arch  @apt
locales-all  in deb  no rpm alpine arch  @apt u20
timezone-data:
  tzdata  in deb rh alpine arch  @apt images u20
  timezone  in suse  no deb rh alpine arch  @apt leap
locate:
  plocate  in debian>=11 ubuntu>=22.04 el>=10 fedora suse alpine arch  no debian=10 ubuntu=20.04 yum  @apt images f40 leap
  mlocate  in debian<=12 ubuntu<=22.04 el<=9 amazon openeuler suse=15.6 fedora=40  no debian>=13 ubuntu>=24.04 el>=10
      @apt images c7 a9 f40 leap u20
man:
  man-db  in deb rh alpine arch  @apt images c7 a9 f40 u20
  man  in suse  via rh  @leap
man-pages:
  man-pages  in rpm alpine arch  no deb  @apt images c7 a9 f40 leap
  manpages  in deb  no rpm alpine arch  @apt u20
vim:
  vim  in deb suse alpine arch  via rh  @apt leap u20
  vim-enhanced  in rh  no deb alpine arch  @apt images c7 f40
  vim-nox  in deb  no rh alpine arch  @apt lcitool u20
vim-small:
  vim-minimal  in el fedora amazon  no deb alpine  @apt images lcitool c7 a9 f40
  vim-tiny  in deb  no rh alpine arch  @apt u20
emacs:
  emacs-nox  in deb el<=9 amazon suse alpine arch  @apt c7 leap u20
  emacs-nw  in fedora  no deb  @apt f40
which:
  which  in rpm arch  via debian>=12 ubuntu>=24.04  no debian<=11 ubuntu=20.04 (which is part of debianutils there)
      @apt images c7 a9 f40 leap
  debianutils  in deb  no rh  @apt lcitool u20
xz:
  xz  in rpm alpine arch  no deb  @apt images lcitool c7 a9 f40 leap
  xz-utils  in deb  no rh alpine arch  @apt lcitool u20
7zip:
  p7zip-full  in deb  no rh alpine arch  @apt u20
  p7zip  in debian<=12 ubuntu<=24.04 fedora<=42  epel el<=9  @apt f40 u20
  p7zip-plugins  in fedora<=42  epel el<=9  no deb alpine arch  @apt f40
  7zip  in debian>=12 ubuntu>=22.04 suse alpine arch  no debian<=11 ubuntu=20.04  @apt leap
lz4:
  lz4  in most  @apt c7 a9 f40 leap u20
  liblz4-tool  in debian<=12 ubuntu<=24.04  no debian>=13 rpm alpine arch  @apt u20
gnupg:
  gnupg  in deb alpine arch  via rh  @apt u20
  gnupg2  in deb rh  no alpine  @apt images c7 a9 f40 u20
  gpg2  in suse  no deb alpine arch  @apt leap
gnupg-agent  in deb  no rh alpine arch  @apt u20
gnupg-curl  no deb rpm alpine arch  @apt
audit:
  auditd  in deb  no rh alpine arch  @apt u20
  audit  in rpm alpine arch  no deb  @apt images c7 a9 f40 leap
audispd-plugins  in deb rh  no alpine  @apt c7 a9 f40 u20
process-accounting:
  acct  in deb suse  no el fedora amazon  @apt leap u20
  psacct  in rh  no deb alpine arch  @apt images c7 a9 f40
polkit:
  polkit  in rpm alpine arch  no deb  @apt images lcitool c7 a9 leap
  polkitd  in debian>=12 ubuntu>=22.04  no debian<=11 ubuntu=20.04 rpm alpine arch  @apt lcitool
  policykit-1  in debian<=12 ubuntu<=24.04  no debian>=13 rpm alpine arch  @apt u20
pwquality:
  libpam-pwquality  in deb  no rpm alpine arch  @apt u20
  libpwquality  in rh arch  no deb  @apt images c7 a9 f40
  pam_pwquality  in suse  @leap
  libpam-cracklib  in debian<=11 ubuntu<=22.04  no debian>=12 ubuntu>=24.04 rpm alpine arch  @apt u20
pam-modules:
  libpam-modules  in deb  no rpm alpine arch  @apt u20
  pam  in rpm arch  no deb  @apt images c7 a9 f40 leap
  linux-pam  in alpine  no deb rpm  @apt
google-authenticator:
  libpam-google-authenticator  in deb arch  no rh  @apt u20
  google-authenticator  in fedora alpine  epel el<=9  no deb  @apt f40
cracklib-dictionary:
  cracklib-runtime  in deb  no rpm alpine arch  @apt u20
  cracklib-dicts  in el fedora amazon  no deb alpine arch  @apt images c7 a9 f40
authselect:
  authselect  in el>=8 fedora amazon=2023  no yum alpine arch  @images a9 f40
  authconfig  in yum  via el=8..9  no deb el>=10 alpine arch  @apt c7
capabilities:
  libcap2-bin  in deb  no rpm alpine arch  @apt u20
  libcap  in rh alpine arch  no deb  @apt images c7 a9 f40
  libcap-progs  in suse  no deb  @apt leap
uuidgen:
  uuid-runtime  in deb  no rpm alpine arch  @apt u20
  util-linux  in most  @apt images c7 a9 f40 leap u20
util-linux-extra  in debian>=12 ubuntu>=24.04  @apt
bsd-utilities:
  bsdmainutils  in deb  no rpm alpine arch  @apt u20
  bsdextrautils  in debian>=11 ubuntu>=22.04  no debian=10 ubuntu=20.04 rpm alpine arch  @apt lcitool
gettext:
  gettext-base  in deb  no rpm alpine arch  @apt u20
  gettext  in deb rh alpine arch  @apt lcitool c7 f40 u20
initscripts  in debian el<=9 fedora amazon  no alpine arch  @apt images c7 a9 f40
chkconfig  in rh  no deb alpine arch  @apt c7 a9 f40
sysvinit-tools  in yum  no deb el>=8 fedora amazon=2023  @apt c7
systemd-sysv  in deb yum  @apt u20
systemd-resolved  in debian>=12 ubuntu>=24.04 el>=9 fedora amazon=2023  no debian<=11 ubuntu<=22.04 (it is part of systemd there)  @apt f40
systemd-pam:
  libpam-systemd  in deb  no rpm alpine arch  @apt u20
  systemd-pam  in el>=8 fedora  no deb  @apt images f40
systemd-container  in deb el>=8 fedora suse  @apt f40 leap u20
entropy:
  haveged  in deb fedora suse alpine arch  epel el<=9  @apt f40 leap u20
rng-tools  in deb rh suse alpine arch  @apt images c7 a9 f40 u20
sensors:
  lm-sensors  in deb alpine  no rh arch  @apt u20
  lm_sensors  in rh arch  @c7 f40
  sensors  in suse  no deb  @apt
cpupower:
  linux-cpupower  in debian  no ubuntu rpm alpine arch  @apt
  linux-tools-generic  in ubuntu  no debian rpm alpine arch  @apt u20
  kernel-tools  in rh  no deb  @apt images a9 f40
  cpupower  in suse arch alpine  no deb  @apt leap
cpufrequtils  in debian<=12 ubuntu<=24.04  no debian>=13  @apt u20
perf:
  linux-perf  in debian  no ubuntu<=24.04 rpm alpine arch  @apt
  perf  in rpm alpine arch  no deb  @apt c7 f40 leap
  linux-tools-generic
microcode:
  intel-microcode  in debian=11 ubuntu  no rpm alpine arch  @apt
  microcode_ctl  in rh  @images
  ucode-intel  in suse  no deb  @apt
  intel-ucode  in alpine arch  no deb rh  @apt
kernel-headers:
  linux-headers-amd64  in debian  no ubuntu alpine arch  @apt
  linux-headers-generic  in ubuntu  via debian>=11  no alpine arch  @apt u20
  kernel-devel  in rpm  @c7 f40 leap
  linux-headers  in arch alpine  no debian>=11 rh  @apt
kernel-api-headers:
  linux-libc-dev  in deb  no rpm alpine arch  @apt u20
  kernel-headers  in rh  no deb alpine arch  @apt c7 f40
  linux-glibc-devel  in suse  @leap
  linux-api-headers  in arch  no deb rpm  @apt
linux-generic,linux-image-generic-hwe-22.04  no debian rpm alpine arch  @apt
linux-image-amd64  in debian  no ubuntu  @apt
kernel-modules-extra  in el>=8 fedora amazon=2023  no deb yum alpine arch  @apt a9 f40
kdump:
  kdump-tools  in deb  no rpm alpine arch  @apt u20
  kexec-tools  in most  @apt images c7 a9 f40 leap u20
initramfs:
  initramfs-tools  in deb  no rpm alpine arch  @apt u20
  dracut  in rpm debian arch  @apt images leap
  mkinitcpio  in arch  no deb rpm  @apt
grub-tools:
  grub2-common  in deb dnf  @apt images a9
  grub2-tools  in rh  no deb alpine arch  @apt images
grubby  in rh  no deb alpine arch  @apt images c7 a9 f40
cgroup-tools:
  cgroup-tools  in deb alpine  no rh  @apt u20
  libcgroup-tools  in el<=8 amazon fedora suse  no deb el>=9  @apt c7 f40 leap
  cgroup-bin  no debian>=11 ubuntu rpm alpine arch  @apt
cgroupfs-mount  in debian<=12 ubuntu<=24.04  no debian>=13 rpm alpine arch  @apt u20
tuned  in deb rpm  @apt images c7 a9 f40 leap u20
hddtemp  in debian<=11 ubuntu=20.04  no debian>=12 ubuntu>=22.04  @apt u20
dstat  in debian<=12 ubuntu<=24.04 el=7  via el>=8 fedora  @apt c7 u20
fetch:
  fastfetch  in debian>=13 ubuntu>=26.04 fedora arch alpine  epel el>=8  no debian<=12 ubuntu<=24.04  @apt f40
  neofetch  in debian<=12 ubuntu<=24.04  epel el=8..9  no debian>=13 arch  @apt u20
ls-replacement:
  eza  in debian>=13 ubuntu>=24.04 arch alpine  no debian<=12 ubuntu<=22.04  @apt
  exa  in debian=11..12 ubuntu=22.04  no debian=10 debian>=13 ubuntu=20.04  @apt
fd:
  fd-find  in deb fedora  epel el>=8  no alpine arch  @apt f40 u20
  fd  in suse alpine arch  no deb rh  @apt leap
silver-searcher:
  silversearcher-ag  in deb  no rpm alpine arch  @apt u20
  the_silver_searcher  in fedora suse alpine arch  epel el<=9  @f40 leap
shellcheck:
  shellcheck  in deb alpine arch  via fedora  @apt u20
  ShellCheck  in fedora suse  epel el<=9  no alpine arch  @f40 leap
ack:
  ack  in deb fedora suse alpine arch  epel el<=9  @apt f40 leap u20
  ack-grep  no rpm alpine arch  @model
ctags:
  universal-ctags  in deb  no rh  @apt u20
  exuberant-ctags  in deb  no rh alpine arch  @apt lcitool u20
  ctags  in el<=8 fedora amazon suse alpine arch  no debian>=11 (only a virtual name with several providers, which apt refuses)
      @apt lcitool c7 f40 leap

# Mandatory access control
apparmor:
  apparmor  in deb alpine arch  no el fedora amazon  @apt u20
  apparmor-parser  in suse  no deb el amazon alpine arch  @apt leap
apparmor-utils,apparmor-profiles  in deb suse alpine  no el amazon  @apt leap u20
selinux-policy:
  selinux-policy-targeted  in rh  no deb alpine arch  @apt images c7 a9 f40
  selinux-policy-default  in deb  no rpm alpine arch  @apt u20
selinux-basics  in deb  no rpm alpine arch  @apt u20
selinux-utils:
  libselinux-utils  in el fedora amazon alpine  no deb  @apt images c7 a9 f40
  selinux-utils  in deb  no rh  @apt u20
  selinux-tools  in suse  no deb  @apt leap
semanage:
  policycoreutils-python-utils  in deb dnf suse  no yum  @apt images f40 leap u20 samples-2
  policycoreutils-python  in yum  no deb el>=8 fedora amazon=2023 alpine arch  @apt c7
container-selinux  in el fedora amazon=2023 openeuler suse  no deb alpine arch  @apt f40
setroubleshoot-server  in el fedora  no deb alpine arch  @apt images c7 f40
setools-console  in el fedora  no deb alpine arch  @apt c7 a9 f40
openscap:
  openscap-scanner  in rh debian>=12 ubuntu>=24.04  no debian<=11 ubuntu<=22.04  @apt c7 f40
  libopenscap8  in debian=10 ubuntu<=22.04  no debian>=11 ubuntu>=24.04 rh  @apt u20
scap-security-guide  in rpm  no deb  @apt c7 f40 leap
antivirus-daemon:
  clamav-daemon  in deb alpine  no rh arch  @apt u20
  clamd  in fedora amazon=2023  epel el  no deb  @apt f40
antivirus-updates:
  clamav-freshclam  in deb fedora  epel el>=8  @apt f40 u20
  clamav-update  via fedora  epel el  no deb  @apt
`;
