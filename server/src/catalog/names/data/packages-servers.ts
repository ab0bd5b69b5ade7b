/** Web servers, databases, graphics and shared libraries. */
export const PACKAGES_SERVERS = `
# Web servers
apache:
  apache2  in deb suse alpine  no rh arch freebsd  @apt leap u20
  httpd  in rh  via suse  no deb alpine arch freebsd  @apt c7 f40
  apache  in arch  no deb rh alpine  @apt
  apache24  in freebsd  @model
apache-tools:
  apache2-utils  in deb suse alpine  no rh arch  @apt leap u20
  httpd-tools  in rh  no alpine arch  @c7 f40
apache-tls:
  mod_ssl  in rh  no deb (the module is part of apache2 there)  no alpine arch  @apt c7 f40
  apache2-ssl  in alpine  no deb rh  @apt
apache-wsgi:
  libapache2-mod-wsgi-py3  in deb  @apt u20
  python3-mod_wsgi  in el>=8 fedora amazon=2023  no yum  @f40
  mod_wsgi  in yum  via el>=8 fedora  @c7
  apache2-mod_wsgi  in suse  @leap
  libapache2-mod-wsgi  in debian=10 ubuntu=20.04  no debian>=11 ubuntu>=22.04  @apt u20
apache-security:
  libapache2-mod-security2  in deb  @apt u20
  mod_security  in el<=9 fedora amazon  @c7 f40
  apache2-mod_security2  in suse  @leap
apache-fcgid:
  libapache2-mod-fcgid  in deb  @apt u20
  mod_fcgid  in el fedora amazon  @c7 f40
apache-openidc:
  libapache2-mod-auth-openidc  in deb  @apt
  mod_auth_openidc  in el fedora  @c7 f40
apache-kerberos:
  libapache2-mod-auth-gssapi  in deb  @apt u20
  mod_auth_gssapi  in el fedora  @c7 f40
  mod_auth_kerb  in yum  no el>=8 fedora  @c7
  libapache2-mod-auth-kerb  in debian=10 ubuntu=20.04  no debian>=11  @apt u20
apache-php:
  libapache2-mod-php  in deb  @apt u20
  apache2-mod_php8  in suse  @leap
  php-apache  in arch  no deb rh  @apt
nginx:
  nginx  in deb el>=8 fedora amazon=2023 openeuler suse alpine arch  epel el=7  no amazon=2 (use amazon-linux-extras install nginx1)
      @apt f40 leap u20
  nginx-full,nginx-light,nginx-extras  in deb  no rpm alpine arch  @apt u20
nginx-stream:
  libnginx-mod-stream  in deb  @apt u20
  nginx-mod-stream  in el>=8 fedora amazon=2023 alpine  no deb  @apt f40
certbot  in deb fedora amazon=2023 alpine arch  epel el amazon=2  @apt f40 u20
certbot-nginx:
  python3-certbot-nginx  in deb fedora amazon=2023 suse  epel el>=8  no el=7 arch  @apt f40 leap u20
  python2-certbot-nginx  epel el=7  no el=8  @model
  certbot-nginx  in alpine arch  no deb  @apt
  python-certbot-nginx  in debian=10  no ubuntu=20.04  @model
certbot-apache:
  python3-certbot-apache  in deb fedora amazon=2023 suse  epel el>=8  no el=7 arch  @apt f40 leap u20
  python2-certbot-apache  epel el=7  no el=8  @model
  certbot-apache  in alpine arch  no deb  @apt
  python-certbot-apache  in debian=10  no ubuntu=20.04  @model
ssl-cert  in deb  no rpm alpine arch  @apt u20
uwsgi-python:
  uwsgi-plugin-python3  in deb fedora  epel el=8..9  @apt f40 u20
  uwsgi-python3  in suse alpine  no deb  @apt leap
  uwsgi-plugin-python  in debian=10 arch  no debian>=11 ubuntu  @apt
tomcat:
  tomcat10  in debian=12..13 ubuntu>=24.04 arch  no debian<=11 ubuntu<=22.04 el  @apt
  tomcat11  in debian>=13  no debian<=12 ubuntu<=24.04 el  @apt
  tomcat9  in debian<=11 ubuntu<=22.04 amazon=2023 el>=10  no debian>=12 ubuntu=24.04 el<=9  @apt u20
  tomcat  in el fedora amazon=2 suse  no deb  @apt c7 f40 leap
  tomcat8,tomcat7  no deb el fedora  @apt

# Databases and queues
mariadb-server:
  mariadb-server  in deb el fedora amazon=2 openeuler  no amazon=2023 alpine arch  @apt c7 f40 u20
  mariadb105-server  in amazon=2023  no deb el fedora  @apt
  mariadb
mariadb-client:
  mariadb-client  in deb suse alpine  no el amazon  @apt leap u20
  mariadb-clients  in arch  no deb rh  @apt
  mariadb105  in amazon=2023  no deb el fedora  @apt
  mariadb  in el fedora amazon=2 openeuler suse alpine arch  no deb amazon=2023  @apt c7 f40 leap
mariadb-backup  in deb el>=8 fedora alpine  no el=7  @apt f40 u20
mysql-server:
  mysql-server  in ubuntu el=8..9 fedora openeuler  no debian<=13 (Debian ships MariaDB)  no yum el>=10 amazon=2023 alpine arch
      @apt f40 u20 examples-217
  mysql8.4-server  in el>=10  no deb  @apt
  default-mysql-server  in deb  no rpm alpine arch  @apt u20
  mariadb-server
  mariadb105-server
mysql-client:
  mysql-client  in ubuntu alpine  no debian<=13 (Debian ships MariaDB)  no el amazon  @apt u20
  default-mysql-client  in deb  no rpm alpine arch  @apt u20
  mysql  in el=8..9 fedora alpine  via yum  no deb amazon=2023  @apt f40
  mysql8.4  in el>=10  no deb  @apt
  mariadb105
mysql-server-5.7,mysql-client-5.7  no deb rpm alpine arch  @apt
postgresql-server:
  postgresql-server  in el fedora amazon=2 openeuler suse  no deb amazon=2023 alpine arch  @apt c7 f40 leap
  postgresql15-server  in amazon=2023 suse=15.6  no deb  @apt leap
  postgresql
postgresql-client:
  postgresql-client  in deb  via alpine  no el fedora amazon  @apt u20
  postgresql15  in amazon=2023 suse=15.6  no deb  @apt leap
  postgresql  in deb el fedora amazon=2 openeuler suse arch  via alpine  no amazon=2023  @apt c7 f40 leap u20
postgresql-contrib  in debian<=12 ubuntu<=24.04 el fedora amazon=2 suse  @apt c7 f40 leap u20
sqlite:
  sqlite3  in deb suse  via arch  no el<=8 amazon=2 alpine  @apt leap u20
  sqlite  in rh alpine arch  no debian>=11 ubuntu>=24.04  @apt c7 f40
redis:
  redis-server  in deb  no rh alpine arch  @apt u20 irods-174
  redis  in deb el=8..9 fedora=40 openeuler suse alpine  via fedora>=41 arch  epel el=7  no el>=10 (Valkey replaces it)  no amazon
      @apt f40 leap u20 xo-installer-304
  redis6  in amazon=2023  no deb el fedora  @apt
  valkey  in el>=10 fedora arch alpine  @model
redis-client:
  redis-tools  in deb  no rpm alpine arch  @apt u20
  redis
  redis6
  valkey
valkey-server  in debian>=13 ubuntu>=24.04  no debian<=12 ubuntu<=22.04 rh  @apt
mongodb,mongodb-server  in ubuntu=20.04
      no debian ubuntu>=22.04 el>=8 fedora amazon alpine arch (MongoDB left the distribution when its licence changed)  @apt u20
rabbitmq:
  rabbitmq-server  in deb fedora suse  epel el=7  no el>=8 amazon arch  @apt f40 leap u20
  rabbitmq  in arch  no deb rh  @apt
etcd:
  etcd-server  in deb  no rh  @apt u20
  etcd  in debian<=11 ubuntu<=22.04 fedora centos=7  no debian>=12 ubuntu>=24.04 el>=8  @apt f40 u20
memcached-tools:
  libmemcached-tools  in deb  @apt u20
  libmemcached  in el<=8 suse alpine  no deb  @apt c7 leap
odbc:
  unixodbc  in deb alpine arch  no rh  @apt u20
  unixODBC  in rpm  no alpine arch  @c7 f40 leap

# Graphics and documents
imagemagick:
  imagemagick  in deb alpine arch  no el fedora amazon  @apt u20
  ImageMagick  in yum fedora amazon=2023 openeuler suse  epel el>=8  no alpine arch  @c7 f40 leap
graphicsmagick:
  graphicsmagick  in deb alpine arch  no el fedora amazon  @apt u20
  GraphicsMagick  in fedora suse  epel el  no alpine arch  @f40 leap
ffmpeg:
  ffmpeg  in deb alpine arch  no el amazon  @apt u20
  ffmpeg-free  in fedora  epel el>=9  no deb  @apt f40
exiftool:
  libimage-exiftool-perl  in deb  @apt u20
  perl-Image-ExifTool  in fedora suse  epel el  @f40 leap
poppler-tools:
  poppler-utils  in deb rh alpine  no arch  @apt c7 f40 u20
  poppler-tools  in suse  no deb  @apt leap
  poppler  in arch  no deb  @apt
wkhtmltopdf  in debian<=12 ubuntu<=24.04  no debian>=13  @apt u20
xmllint:
  libxml2-utils  in deb alpine  no rh  @apt lcitool u20
  libxml2-tools  in suse  no deb  @apt leap
  libxml2  in rh suse arch debian<=13 ubuntu<=24.04  @apt images c7 a9 f40 u20
xsltproc:
  xsltproc  in deb  via fedora>=43  no el<=8 amazon=2 alpine arch  @apt u20
  libxslt  in rh alpine arch  no deb  @apt images lcitool c7 f40
  libxslt-tools  in suse  no deb  @apt leap
dejavu-fonts:
  fonts-dejavu  in deb  no rpm alpine arch  @apt u20
  dejavu-sans-fonts  in el fedora amazon  no deb  @apt images c7 a9 f40
  dejavu-fonts  in suse  no deb  @apt leap
  ttf-dejavu  in arch debian=10 ubuntu=20.04  via alpine  no debian>=11 ubuntu>=22.04 rh  @apt u20
liberation-fonts:
  fonts-liberation  in deb  no rpm alpine arch  @apt u20
  liberation-fonts  in el fedora suse  no deb  @apt c7 f40 leap
  ttf-liberation  in arch  no deb  @apt
xvfb:
  xvfb  in deb alpine  no rh arch  @apt u20
  xorg-x11-server-Xvfb  in el<=9 fedora amazon suse  no el>=10  @c7 f40 leap
  xorg-server-xvfb  in arch  no deb  @apt
xauth:
  xauth  in deb suse alpine  via rh  @apt leap u20
  xorg-x11-xauth  in rh  no deb  @apt c7 f40
  xorg-xauth  in arch  no deb  @apt
chromium:
  chromium  in debian fedora suse alpine arch  epel el  @apt
  chromium-browser  in ubuntu  no debian alpine arch  @apt
firefox:
  firefox-esr  in debian alpine  no ubuntu el amazon  @apt
  firefox  in ubuntu el fedora alpine arch  no debian<=13  @apt c7 f40 u20
  MozillaFirefox  in suse  @leap

# Shared libraries
libssl:
  libssl3t64  in debian>=13 ubuntu>=24.04  @apt
  libssl3  in debian=12 ubuntu=22.04 alpine  via debian>=13 ubuntu>=24.04  no debian<=11 ubuntu=20.04 rh arch  @apt
  libssl1.1  in debian<=11 ubuntu=20.04  no debian>=12 ubuntu>=22.04 rh alpine arch  @apt u20 lastpass-710
  openssl-libs  in rh  no deb alpine arch  @apt images c7 a9 f40
  libopenssl3  in suse  no deb  @apt leap
  libssl1.0.0  no deb rh  @apt
compat-openssl:
  compat-openssl11  in el=9  no deb el<=8 el>=10  @apt
  compat-openssl10  in el=8  no deb el=7 el>=9  @apt
libaio:
  libaio1t64  in debian>=13 ubuntu>=24.04  @apt
  libaio1  in debian<=12 ubuntu<=22.04 suse  no debian>=13 ubuntu>=24.04 rh alpine arch  @apt leap u20 lamp-277
  libaio  in rh alpine arch  no deb  @apt images c7 a9 f40
alsa-library:
  libasound2t64  in debian>=13 ubuntu>=24.04  @apt
  libasound2  in debian<=12 ubuntu<=22.04 suse  via debian=13
      no ubuntu=24.04 (only a virtual name with several providers, which apt refuses)  no rh alpine arch  @apt leap u20 wazuh-456
  alsa-lib  in rh alpine arch  no deb  @apt images c7 f40
libcurl:
  libcurl4t64  in debian>=13 ubuntu>=24.04  @apt
  libcurl4  in debian<=12 ubuntu<=22.04 suse  via debian>=13 ubuntu>=24.04  no rh alpine arch  @apt leap u20
  libcurl  in rh alpine  no deb  @apt images c7 a9 f40
  libcurl3  no deb rh  @apt lastpass-710
libseccomp:
  libseccomp2  in deb suse  no rh alpine arch  @apt leap u20
  libseccomp  in rh alpine arch  no deb  @apt images c7 a9 f40
nss:
  libnss3  in deb  no rh alpine arch  @apt u20
  nss  in rh alpine arch  no deb  @apt images c7 a9 f40
  mozilla-nss  in suse  no deb  @apt leap
nss-tools:
  libnss3-tools  in deb  no rpm alpine arch  @apt u20
  nss-tools  in el fedora amazon alpine  no deb  @apt c7 f40
  mozilla-nss-tools  in suse  no deb  @apt leap
opengl:
  libgl1  in deb  no rh alpine arch  @apt u20
  libgl1-mesa-glx  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 rpm alpine arch  @apt u20 pyvista-20
  mesa-libGL  in rh  @c7 f40
egl:
  libegl1  in deb  no rh alpine arch  @apt u20
  libegl1-mesa  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 rpm alpine arch  @apt u20
  mesa-libEGL  in rh  @c7 f40
ncurses-library:
  libncurses6  in deb suse  no rh alpine arch  @apt leap u20
  libncurses5  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 rh alpine arch  @apt u20 lamp-277
  ncurses-libs  in rh alpine  no deb  @apt images c7 a9 f40
terminfo-library:
  libtinfo6  in deb  no rh alpine arch  @apt u20
  libtinfo5  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 rh alpine arch  @apt u20 scripts-209
  ncurses-libs
ncurses-compat-libs  in el=8 amazon fedora  epel el=9  no deb el=7  @apt f40
libffi:
  libffi8  in debian>=12 ubuntu>=22.04  no debian<=11 ubuntu=20.04 rh  @apt
  libffi7  in debian=11 ubuntu<=22.04  no debian=10 debian>=12 ubuntu>=24.04 rh  @apt u20
  libffi6  in debian=10  no debian>=11 ubuntu rh  @apt
  libffi  in rh alpine arch  no deb  @apt images c7 a9 f40
icu:
  libicu76  in debian=13  no debian<=12 ubuntu<=24.04  @apt
  libicu74  in ubuntu=24.04  no debian ubuntu<=22.04 ubuntu>=26.04 el<=8  @apt
  libicu72  in debian=12  no debian<=11 debian>=13 ubuntu  @apt
  libicu70  in ubuntu=22.04  no debian ubuntu=20.04 ubuntu>=24.04  @apt
  libicu67  in debian=11  no debian=10 debian>=12 ubuntu  @apt
  libicu66  in ubuntu=20.04  no debian ubuntu>=22.04  @apt u20
  libicu  in rh  no deb  @apt images c7 a9 f40
ldap-library:
  libldap2  in debian>=13 ubuntu>=24.04  no debian<=12 ubuntu<=22.04 rh  @apt
  libldap-2.5-0  in debian=12 ubuntu=22.04  no debian<=11 debian>=13 ubuntu=20.04 ubuntu>=24.04 rpm alpine arch  @apt
  libldap-2.4-2  in debian<=11 ubuntu=20.04  no debian>=12 ubuntu>=22.04 rpm alpine arch  @apt u20
tiff-library:
  libtiff6  in debian>=12 ubuntu>=24.04  no debian<=11 ubuntu<=22.04 rh  @apt
  libtiff5  in debian<=11 ubuntu<=22.04  no debian>=12 ubuntu>=24.04 rh  @apt u20
  libtiff  in rh arch  no deb  @apt c7 f40
jpeg-library:
  libjpeg62-turbo  in debian  no ubuntu rpm alpine arch  @apt
  libjpeg-turbo8  in ubuntu  no debian rpm alpine arch  @apt u20
  libjpeg-turbo  in rh alpine arch  no deb  @apt images c7 f40
pcre-library:
  libpcre2-8-0  in deb suse  no rh  @apt leap u20
  libpcre3  in debian<=12 ubuntu<=24.04  no debian>=13 rpm alpine arch  @apt u20
  pcre2  in rh alpine arch  no deb  @apt images c7 a9 f40
  pcre  in el<=9 fedora amazon alpine arch  no deb el>=10  @apt images c7 a9 f40
libpq:
  libpq5  in deb suse  no el amazon alpine arch  @apt leap u20
  libpq  in el>=8 fedora amazon=2023 alpine  no deb  @apt f40
  postgresql-libs  in yum arch  no deb  @apt c7
libnsl  in el>=8 fedora amazon=2023 arch alpine  no deb el=7  @apt a9 f40
libxcrypt-compat  in el>=9 fedora amazon=2023 arch  no deb el<=8  @apt f40
compat-libstdc++-33,compat-libcap1  in el=7  no deb el>=8 amazon=2023  @apt c7 leapp
libgconf-2-4  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 rpm alpine arch  @apt u20 wazuh-456
appindicator:
  libayatana-appindicator3-1  in deb  @apt u20
  libappindicator1  in debian=10 ubuntu<=22.04  via debian=11..12  no debian>=13 rh  @apt u20
mime-types:
  media-types  in debian>=11 ubuntu>=22.04  no debian=10 ubuntu=20.04 rpm alpine arch  @apt
  mime-support  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 rpm alpine arch  @apt u20
  mailcap  in rh alpine arch  @images c7 a9 f40
`;
