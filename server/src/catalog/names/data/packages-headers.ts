/** Headers of C libraries. */
export const PACKAGES_HEADERS = `
libc-dev:
  libc6-dev  in deb  no alpine  @apt lcitool u20
  glibc-devel  in rpm  @lcitool c7 f40 leap
  musl-dev  in alpine  no rpm arch  @lcitool
  glibc  in arch  no deb  @apt
openssl-dev:
  libssl-dev  in deb  no alpine  @apt u20
  openssl-devel  in rh  via suse  @c7 f40
  libopenssl-devel  in suse  no rh  @leap
  openssl-dev  in alpine  no deb rpm arch  @apt
zlib-dev:
  zlib1g-dev  in deb  no rpm alpine arch  @apt lcitool u20
  zlib-devel  in el<=9 amazon openeuler suse  via el>=10 fedora  @lcitool c7 leap
  zlib-ng-compat-devel  in el>=10 fedora  @f40
  zlib-dev  in alpine  no deb rpm arch  @apt lcitool
curl-dev:
  libcurl4-openssl-dev  in deb  no alpine  @apt u20
  libcurl4-gnutls-dev  in deb  no alpine  @apt lcitool u20
  libcurl-devel  in rpm  @lcitool c7 f40 leap
  curl-devel  via rpm  @model
  curl-dev  in alpine  no deb rpm arch  @apt lcitool
  libcurl-dev  no deb (only a virtual name with several providers, which apt refuses)  @apt
ncurses-dev:
  libncurses-dev  in deb  no alpine  @apt u20
  libncurses5-dev  via deb  no alpine  @apt u20
  libncursesw5-dev  via deb  no alpine  @apt lcitool u20
  ncurses-devel  in rpm  @lcitool c7 f40 leap
  ncurses-dev  in alpine  via deb  no rpm arch  @apt
readline-dev:
  libreadline-dev  in deb  no alpine  @apt lcitool u20
  readline-devel  in rpm  @lcitool c7 f40 leap
  readline-dev  in alpine  no deb rpm arch  @apt lcitool
  libreadline-gplv2-dev  in debian=10 ubuntu=20.04  no debian>=11 ubuntu>=22.04  @apt u20
mysql-dev:
  default-libmysqlclient-dev  in deb  no rpm alpine arch  @apt u20
  libmariadb-dev  in deb  no alpine  @apt u20
  libmysqlclient-dev  in ubuntu  no debian<=13 alpine  @apt u20
  mariadb-connector-c-devel  in el>=8 fedora amazon=2023  no yum  @f40
  mariadb-devel  in el<=8 fedora amazon=2  crb el>=9  no amazon=2023  @c7 f40
  mysql-devel  in el=8 fedora  via yum  crb el=9  @f40
  libmariadb-devel  in suse  @leap
  mariadb-dev  in alpine  no deb rpm arch  @apt
  libmariadbclient-dev  in debian=10 ubuntu=20.04  no debian>=11 ubuntu>=22.04  @apt u20
libpq-dev:
  libpq-dev  in deb alpine  @apt u20
  libpq-devel  in el>=8 fedora amazon=2023  no el=7  @f40
  postgresql-devel  in yum suse  via el=8..9 fedora  @c7 leap
  postgresql-dev  via alpine  no deb rpm arch  @apt
pcre-dev:
  libpcre3-dev  in debian<=12 ubuntu<=24.04  no debian>=13 alpine  @apt u20
  pcre-devel  in el<=9 fedora amazon suse=15.6  no el>=10  @c7 f40 leap
  pcre-dev  in alpine  no deb rpm arch  @apt
jpeg-dev:
  libjpeg-dev  in deb  no alpine  @apt u20
  libjpeg62-turbo-dev  in debian  no ubuntu  @apt lcitool
  libjpeg-turbo8-dev  in ubuntu  no debian  @apt lcitool u20
  libjpeg8-dev  in ubuntu  no debian  @apt u20
  libjpeg-turbo-devel  in rh  @c7 f40
  libjpeg8-devel  in suse  @lcitool leap
  libjpeg-turbo-dev  in alpine  no deb  @apt lcitool
png-dev:
  libpng-dev  in deb alpine  @apt lcitool u20
  libpng-devel  in rh  via suse  @c7 f40
  libpng16-devel  in suse  @lcitool leap
  libpng12-dev  no deb  @apt
yaml-dev:
  libyaml-dev  in deb  no alpine  @apt u20
  libyaml-devel  in centos=7 fedora amazon openeuler suse  crb el=8..9  @c7 f40 leap
  yaml-dev  in alpine  no deb rpm arch  @apt
ldap-dev:
  libldap2-dev  in deb  no alpine  @apt u20
  libldap-dev  in debian>=12 ubuntu>=22.04  no alpine  @apt
  openldap-devel  in rh  @c7 f40
  openldap2-devel  in suse  @leap
  openldap-dev  in alpine  no deb rpm arch  @apt
systemd-dev:
  libsystemd-dev  in deb  @apt lcitool u20
  systemd-devel  in rpm  @lcitool f40 leap
imagemagick-dev:
  libmagickwand-dev  in deb  no alpine  @apt u20
  ImageMagick-devel  in yum fedora amazon=2023 suse  epel el>=8  @c7 f40 leap
  imagemagick-dev  in alpine  no deb rpm arch  @apt
gdbm-dev:
  libgdbm-dev  in deb  no alpine  @apt u20
  gdbm-devel  in el<=8 fedora amazon suse  crb el>=9  @c7 f40 leap
  gdbm-dev  in alpine  no deb rpm arch  @apt
pcap-dev:
  libpcap-dev  in deb alpine  @apt u20
  libpcap-devel  in fedora amazon suse  crb el=8..9  @lcitool f40 leap
libvirt-dev:
  libvirt-dev  in deb alpine  @apt lcitool u20
  libvirt-devel  in el<=8 fedora suse  crb el>=9  @lcitool c7 f40 leap
sodium-dev:
  libsodium-dev  in deb alpine  @apt u20
  libsodium-devel  in fedora suse  epel el  @f40 leap
zip-dev:
  libzip-dev  in deb alpine  @apt u20
  libzip-devel  in el=8 fedora amazon suse  crb el>=9  @f40 leap
oniguruma-dev:
  libonig-dev  in deb  no alpine  @apt u20
  oniguruma-devel  in fedora amazon=2023 suse  crb el>=8  @f40 leap
  oniguruma-dev  in alpine  no deb rpm arch  @apt
odbc-dev:
  unixodbc-dev  in deb alpine  no rpm arch  @apt u20
  unixODBC-devel  in el<=8 fedora amazon suse  @c7 f40 leap
apache-dev:
  apache2-dev  in deb alpine  no rpm arch  @apt u20
  httpd-devel  in rh  @c7 f40
  apache2-devel  in suse  no rh  @leap
ruby-dev:
  ruby-dev  in deb alpine  no rpm arch  @apt lcitool u20
  ruby-devel  in rpm  @lcitool c7 f40 leap
tk-dev:
  tk-dev  in deb alpine  no rpm arch  @apt u20
  tk-devel  in rpm  @c7 f40 leap
uuid-dev:
  uuid-dev  in deb  no rpm arch  @apt lcitool u20
  libuuid-devel  in el fedora amazon suse  @lcitool c7 f40 leap
  util-linux-dev  in alpine  no deb rpm arch  @apt lcitool
ffi-dev:
  libffi-dev  in deb alpine  @apt lcitool u20
  libffi-devel  in rpm  @lcitool c7 f40 leap
bzip2-dev:
  libbz2-dev  in deb  no alpine  @apt lcitool u20
  bzip2-devel  in rh  @lcitool c7 f40
  libbz2-devel  in suse  @lcitool leap
  bzip2-dev  in alpine  no deb rpm arch  @apt lcitool
lzma-dev:
  liblzma-dev  in deb  no alpine  @apt lcitool u20
  xz-devel  in rpm  @lcitool c7 f40 leap
  xz-dev  in alpine  no deb rpm arch  @apt lcitool
sqlite-dev:
  libsqlite3-dev  in deb  no alpine  @apt u20
  sqlite-devel  in rh  @c7 f40
  sqlite3-devel  in suse  @leap
  sqlite-dev  in alpine  no deb rpm arch  @apt
xml-dev:
  libxml2-dev  in deb alpine  @apt lcitool u20
  libxml2-devel  in rpm  @lcitool c7 f40 leap
xslt-dev:
  libxslt1-dev  in deb  no alpine  @apt lcitool u20
  libxslt-devel  in rpm  @lcitool c7 f40 leap
  libxslt-dev  in alpine  no rpm arch  @lcitool
pcre2-dev:
  libpcre2-dev  in deb  no alpine  @apt lcitool u20
  pcre2-devel  in rpm  @c7 f40 leap
  pcre2-dev  in alpine  no deb rpm arch  @apt lcitool
pam-dev:
  libpam0g-dev  in deb  no alpine  @apt lcitool u20
  pam-devel  in rpm  @lcitool c7 f40 leap
  linux-pam-dev  in alpine  no deb rpm arch  @apt lcitool
kerberos-dev:
  libkrb5-dev  in deb  no alpine  @apt u20
  krb5-devel  in rpm  @c7 f40 leap
  krb5-dev  in alpine  no deb rpm arch  @apt
sasl-dev:
  libsasl2-dev  in deb  no alpine  @apt lcitool u20
  cyrus-sasl-devel  in rpm  @lcitool c7 f40 leap
  cyrus-sasl-dev  in alpine  no deb rpm arch  @apt lcitool
seccomp-dev:
  libseccomp-dev  in deb alpine  @apt lcitool u20
  libseccomp-devel  in rpm  @lcitool c7 f40 leap
expat-dev:
  libexpat1-dev  in deb  no alpine  @apt u20
  expat-devel  in rh  @c7 f40
  libexpat-devel  in suse  @leap
  expat-dev  in alpine  no deb rpm arch  @apt
event-dev:
  libevent-dev  in deb alpine  @apt u20
  libevent-devel  in rpm  @c7 f40 leap
gmp-dev:
  libgmp-dev  in deb  no alpine  @apt u20
  gmp-devel  in rpm  @c7 f40 leap
  gmp-dev  in alpine  no deb rpm arch  @apt
icu-dev:
  libicu-dev  in deb  no alpine  @apt u20
  libicu-devel  in rpm  @c7 f40 leap
  icu-dev  in alpine  no deb rpm arch  @apt
freetype-dev:
  libfreetype6-dev  in deb  no alpine  @apt u20
  freetype-devel  in rh  @c7 f40
  freetype2-devel  in suse  @leap
  freetype-dev  in alpine  no deb rpm arch  @apt
glib-dev:
  libglib2.0-dev  in deb  no alpine  @apt lcitool u20
  glib2-devel  in rpm  @lcitool c7 f40 leap
  glib-dev  in alpine  no deb rpm arch  @apt lcitool
dbus-dev:
  libdbus-1-dev  in deb  no alpine  @apt u20
  dbus-devel  in rh  @c7 f40
  dbus-1-devel  in suse  @leap
  dbus-dev  in alpine  no deb rpm arch  @apt
aio-dev:
  libaio-dev  in deb alpine  @apt lcitool u20
  libaio-devel  in rpm  @lcitool c7 f40 leap
cap-dev:
  libcap-dev  in deb alpine  @apt u20
  libcap-devel  in rpm  @c7 f40 leap
elf-dev:
  libelf-dev  in deb  no alpine  @apt u20
  elfutils-libelf-devel  in rh  @c7 f40
  libelf-devel  in suse  @leap
  elfutils-dev  in alpine  no deb rpm arch  @apt
snmp-dev:
  libsnmp-dev  in deb  no alpine  @apt lcitool u20
  net-snmp-devel  in rpm  @lcitool c7 f40 leap
  net-snmp-dev  in alpine  no deb rpm arch  @apt lcitool
cairo-dev:
  libcairo2-dev  in deb  no alpine  @apt u20
  cairo-devel  in rpm  @c7 f40 leap
  cairo-dev  in alpine  no deb rpm arch  @apt
gnutls-dev:
  libgnutls28-dev  in deb  no alpine  @apt lcitool u20
  gnutls-devel  in rh  @lcitool c7 f40
  libgnutls-devel  in suse  @lcitool leap
  gnutls-dev  in alpine  no rpm arch  @lcitool
acl-dev:
  libacl1-dev  in deb  @apt lcitool u20
  libacl-devel  in rpm  @lcitool c7 f40 leap
attr-dev:
  libattr1-dev  in deb  @apt lcitool u20
  libattr-devel  in rpm  @lcitool c7 f40 leap
cups-dev:
  libcups2-dev  in deb  @apt u20
  cups-devel  in rpm  @c7 f40 leap
alsa-dev:
  libasound2-dev  in deb  @apt lcitool u20
  alsa-lib-devel  in rh  @lcitool c7 f40
x11-dev:
  libx11-dev  in deb  @apt u20
  libX11-devel  in rpm  @c7 f40 leap
fontconfig-dev:
  libfontconfig1-dev  in deb  @apt u20
  fontconfig-devel  in rpm  @c7 f40 leap
nss-dev:
  libnss3-dev  in deb  @apt u20
  nss-devel  in rh  @c7 f40
xfs-dev:
  xfslibs-dev  in deb  @apt lcitool u20
  xfsprogs-devel  in rpm  @lcitool c7 f40 leap
opengl-dev:
  libgl1-mesa-dev  in deb  @apt u20
  mesa-libGL-devel  in rh  @c7 f40
selinux-dev:
  libselinux1-dev  in deb  @apt lcitool u20
  libselinux-devel  in rpm  @lcitool c7 f40 leap
numa-dev:
  libnuma-dev  in deb  @apt lcitool u20
  numactl-devel  in rh  @lcitool f40
tiff-dev:
  libtiff-dev  in deb  @apt u20
  libtiff-devel  in rpm  @c7 f40 leap
zstd-dev:
  libzstd-dev  in deb  @apt lcitool u20
  libzstd-devel  in dnf suse  @lcitool f40 leap
lz4-dev:
  liblz4-dev  in deb  @apt u20
  lz4-devel  in rh  @c7 f40
boost-dev:
  libboost-all-dev  in deb  @apt u20
  boost-devel  in rh  @c7 f40
gd-dev:
  libgd-dev  in deb  @apt u20
  gd-devel  in rpm  @c7 f40 leap
perl-dev:
  libperl-dev  in deb  @apt lcitool u20
  perl-devel  in rh  @lcitool c7 f40
berkeley-db-dev:
  libdb-dev  in deb  @apt u20
  libdb-devel  in el<=9 fedora amazon  @c7 f40
udev-dev:
  libudev-dev  in deb  @apt lcitool u20
  systemd-devel
`;
