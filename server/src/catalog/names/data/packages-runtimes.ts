/** Software whose version is part of its package's name. */
export const PACKAGES_RUNTIMES = `
# Java
java-jdk:
  default-jdk  in deb  no rpm alpine arch  @apt u20
  openjdk-21-jdk  in debian>=13 ubuntu  no debian<=12  @apt
  java-21-openjdk-devel  in el>=8 fedora<=43 suse  no yum amazon=2023  @f40 leap
  java-21-amazon-corretto-devel  in amazon=2023  no el fedora suse  @model
  openjdk21-jdk  in alpine  no deb rpm arch  @apt lcitool
  jdk21-openjdk  in arch  no deb rpm  @apt
  openjdk-25-jdk  in debian>=13 ubuntu>=26.04  no debian<=12 ubuntu=20.04  @apt
  java-25-openjdk-devel  in fedora>=43  no yum  @model
  openjdk-17-jdk  in debian=11..12 ubuntu  no debian=13  @apt
  java-17-openjdk-devel  in el=8..9 fedora<=41 suse  no yum el>=10 fedora>=42 amazon=2023  @f40 leap
  java-17-amazon-corretto-devel  in amazon  no el fedora suse  @model
  openjdk17-jdk  in alpine  no deb rpm arch  @apt
  jdk17-openjdk  in arch  no deb rpm  @apt
  openjdk-11-jdk  in debian<=11 ubuntu  no debian=12..13  @apt u20
  java-11-openjdk-devel  in el<=9 fedora<=41 openeuler suse=15.6  no el>=10 fedora>=42 amazon=2023  @c7 f40 leap
  java-11-amazon-corretto-devel  in amazon  no el fedora suse  @model
  openjdk11-jdk  in alpine  no deb rpm arch  @apt
  openjdk-8-jdk  in ubuntu  no debian<=13  @apt u20
  java-1.8.0-openjdk-devel  in el<=9 fedora<=41 amazon=2 openeuler  no el>=10 fedora>=42  @model
  java-1_8_0-openjdk-devel  in suse=15.6  no rh  @leap
  java-1.8.0-amazon-corretto-devel  in amazon=2023  no el fedora suse  @model
  openjdk8-jdk  in alpine  no deb rpm arch  @apt
java-jre:
  default-jre  in deb  no rpm alpine arch  @apt u20
  openjdk-21-jre  in debian>=13 ubuntu  no debian<=12  @apt
  java-21-openjdk  in el>=8 fedora<=43 suse  no yum amazon=2023  @f40 leap
  java-21-amazon-corretto  in amazon=2023  no deb el fedora suse  @apt
  openjdk21-jre  in alpine  no deb rpm arch  @apt
  jre21-openjdk  in arch  no deb rpm  @apt
  openjdk-25-jre  in debian>=13 ubuntu>=26.04  no debian<=12 ubuntu=20.04  @apt
  java-25-openjdk  in fedora>=43  no yum  @model
  openjdk-17-jre  in debian=11..12 ubuntu  no debian=13  @apt
  java-17-openjdk  in el=8..9 fedora<=41 suse  no yum el>=10 fedora>=42 amazon=2023  @f40 leap
  java-17-amazon-corretto  in amazon  no deb el fedora suse  @apt
  openjdk17-jre  in alpine  no deb rpm arch  @apt
  jre17-openjdk  in arch  no deb rpm  @apt
  openjdk-11-jre  in debian<=11 ubuntu  no debian=12..13  @apt u20
  java-11-openjdk  in el<=9 fedora<=41 openeuler suse=15.6  no el>=10 fedora>=42 amazon=2023  @c7 f40 leap
  java-11-amazon-corretto  in amazon  no deb el fedora suse  @apt
  openjdk11-jre  in alpine  no deb rpm arch  @apt
  openjdk-8-jre  in ubuntu  no debian<=13  @apt u20
  java-1.8.0-openjdk  in el<=9 fedora<=41 amazon=2 openeuler  no el>=10 fedora>=42  @model
  java-1_8_0-openjdk  in suse=15.6  no rh  @leap
  java-1.8.0-amazon-corretto  in amazon=2023  no deb el fedora suse  @apt
  openjdk8-jre  in alpine  no deb rpm arch  @apt
java-jre-headless:
  default-jre-headless  in deb  no rpm alpine arch  @apt u20
  openjdk-21-jre-headless  in debian>=13 ubuntu  no debian<=12  @apt
  java-21-openjdk-headless  in el>=8 fedora<=43 suse  no yum amazon=2023  @f40 leap
  java-21-amazon-corretto-headless  in amazon=2023  no deb el fedora suse  @apt
  openjdk21-jre-headless  in alpine  no deb rpm arch  @apt
  jre21-openjdk-headless  in arch  no deb rpm  @apt
  openjdk-25-jre-headless  in debian>=13 ubuntu>=26.04  no debian<=12 ubuntu=20.04  @apt
  java-25-openjdk-headless  in fedora>=43  no yum  @lcitool
  openjdk-17-jre-headless  in debian=11..12 ubuntu  no debian=13  @apt
  java-17-openjdk-headless  in el=8..9 fedora<=41 suse  no yum el>=10 fedora>=42 amazon=2023  @f40 leap
  java-17-amazon-corretto-headless  in amazon  no deb el fedora suse  @apt
  openjdk17-jre-headless  in alpine  no deb rpm arch  @apt
  jre17-openjdk-headless  in arch  no deb rpm  @apt
  openjdk-11-jre-headless  in debian<=11 ubuntu  no debian=12..13  @apt u20
  java-11-openjdk-headless  in el<=9 fedora<=41 openeuler suse=15.6  no el>=10 fedora>=42 amazon=2023  @c7 f40 leap
  java-11-amazon-corretto-headless  in amazon  no deb el fedora suse  @apt
  openjdk11-jre-headless  in alpine  no deb rpm arch  @apt
  openjdk-8-jre-headless  in ubuntu  no debian<=13  @apt u20
  java-1.8.0-openjdk-headless  in el<=9 fedora<=41 amazon=2 openeuler  no el>=10 fedora>=42  @model
  java-1_8_0-openjdk-headless  in suse=15.6  no rh  @leap
java-jdk-headless:
  default-jdk-headless  in deb  no rpm alpine arch  @apt u20
  openjdk-21-jdk-headless  in debian>=13 ubuntu  no debian<=12  @apt
  java-21-openjdk-devel
  openjdk-17-jdk-headless  in debian=11..12 ubuntu  no debian=13  @apt
  java-17-openjdk-devel
  openjdk-11-jdk-headless  in debian<=11 ubuntu  no debian=12..13  @apt u20
  java-11-openjdk-devel
  openjdk-8-jdk-headless  in ubuntu  no debian<=13  @apt u20
  java-1.8.0-openjdk-devel
openjdk-7-*,openjdk-9-*  no deb  @apt
java-1.7.0-openjdk*  no el>=8 fedora amazon=2023  @model

# One version a release
php-versioned:
  php8.5  in ubuntu=26.04  no debian<=13 ubuntu<=24.04 el fedora alpine arch  @apt
  php8.4  in debian=13  no debian<=12 ubuntu<=24.04 el fedora alpine arch  @apt
  php8.3  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04 el fedora alpine arch  @apt
  php8.2  in debian=12  no debian<=11 debian=13 ubuntu el fedora alpine arch  @apt
  php8.1  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04 el fedora alpine arch  @apt
  php8.0  no debian<=13 ubuntu el fedora alpine arch  @apt
  php7.4  in debian=11 ubuntu=20.04  no debian=10 debian=12..13 ubuntu=22.04..26.04 el fedora alpine arch  @apt u20
  php7.3  in debian=10  no debian=11..13 ubuntu el fedora alpine arch  @apt
  php7.2  no debian<=13 ubuntu el fedora alpine arch  @apt
  php7.0  no debian<=13 ubuntu el fedora alpine arch  @apt
  php5  no debian<=13 ubuntu el fedora alpine arch  @apt
php-module-versioned:
  php8.5-*  in ubuntu=26.04  no debian<=13 ubuntu<=24.04 el fedora alpine arch  @apt
  php8.4-*  in debian=13  no debian<=12 ubuntu<=24.04 el fedora alpine arch  @apt
  php8.3-*  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04 el fedora alpine arch  @apt
  php8.2-*  in debian=12  no debian<=11 debian=13 ubuntu el fedora alpine arch  @apt
  php8.1-*  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04 el fedora alpine arch  @apt
  php8.0-*  no debian<=13 ubuntu el fedora alpine arch  @apt
  php7.4-*  in debian=11 ubuntu=20.04  no debian=10 debian=12..13 ubuntu=22.04..26.04 el fedora alpine arch  @apt
  php7.3-*  in debian=10  no debian=11..13 ubuntu el fedora alpine arch  except php7.3-sass  @apt
  php7.2-*  no debian<=13 ubuntu el fedora alpine arch  @apt
  php7.0-*  no debian<=13 ubuntu el fedora alpine arch  @apt
  php5-*  no debian<=13 ubuntu el fedora alpine arch  @apt
apache-php-versioned:
  libapache2-mod-php8.5  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  libapache2-mod-php8.4  in debian=13  no debian<=12 ubuntu<=24.04  @apt
  libapache2-mod-php8.3  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  libapache2-mod-php8.2  in debian=12  no debian<=11 debian=13 ubuntu  @apt
  libapache2-mod-php8.1  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  libapache2-mod-php8.0  no debian<=13 ubuntu  @apt
  libapache2-mod-php7.4  in debian=11 ubuntu=20.04  no debian=10 debian=12..13 ubuntu=22.04..26.04  @apt u20
  libapache2-mod-php7.3  in debian=10  no debian=11..13 ubuntu  @apt
  libapache2-mod-php7.2  no debian<=13 ubuntu  @apt
  libapache2-mod-php7.0  no debian<=13 ubuntu  @apt
  libapache2-mod-php5  no debian<=13 ubuntu  @apt
postgresql-versioned:
  postgresql-18  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  postgresql-17  in debian=13  no debian<=12 ubuntu  @apt
  postgresql-16  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  postgresql-15  in debian=12  no debian<=11 debian=13 ubuntu  @apt
  postgresql-14  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  postgresql-13  in debian=11  no debian=10 debian=12..13 ubuntu  @apt
  postgresql-12  in ubuntu=20.04  no debian<=13 ubuntu=22.04..26.04  @apt u20
  postgresql-11  in debian=10  no debian=11..13 ubuntu  @apt
  postgresql-10  no debian<=13 ubuntu  @apt
  postgresql-9.6  no debian<=13 ubuntu  @apt
postgresql-extension-versioned:
  postgresql-18-*  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  postgresql-17-*  in debian=13  no debian<=12 ubuntu  @apt
  postgresql-16-*  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  postgresql-15-*  in debian=12  no debian<=11 debian=13 ubuntu  @apt
  postgresql-14-*  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  postgresql-13-*  in debian=11  no debian=10 debian=12..13 ubuntu  @apt
  postgresql-12-*  in ubuntu=20.04  no debian<=13 ubuntu=22.04..26.04  @apt
  postgresql-11-*  in debian=10  no debian=11..13 ubuntu  @apt
  postgresql-10-*  no debian<=13 ubuntu  @apt
  postgresql-9.6-*  no debian<=13 ubuntu  @apt
postgresql-client-versioned:
  postgresql-client-18  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  postgresql-client-17  in debian=13  no debian<=12 ubuntu  @apt
  postgresql-client-16  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  postgresql-client-15  in debian=12  no debian<=11 debian=13 ubuntu  @apt
  postgresql-client-14  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  postgresql-client-13  in debian=11  no debian=10 debian=12..13 ubuntu  @apt
  postgresql-client-12  in ubuntu=20.04  no debian<=13 ubuntu=22.04..26.04  @apt u20
  postgresql-client-11  in debian=10  no debian=11..13 ubuntu  @apt
  postgresql-client-10  no debian<=13 ubuntu  @apt
  postgresql-client-9.6  no debian<=13 ubuntu  @apt
postgresql-dev-versioned:
  postgresql-server-dev-18  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  postgresql-server-dev-17  in debian=13  no debian<=12 ubuntu  @apt
  postgresql-server-dev-16  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  postgresql-server-dev-15  in debian=12  no debian<=11 debian=13 ubuntu  @apt
  postgresql-server-dev-14  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  postgresql-server-dev-13  in debian=11  no debian=10 debian=12..13 ubuntu  @apt
  postgresql-server-dev-12  in ubuntu=20.04  no debian<=13 ubuntu=22.04..26.04  @apt u20
  postgresql-server-dev-11  in debian=10  no debian=11..13 ubuntu  @apt
  postgresql-server-dev-10  no debian<=13 ubuntu  @apt
  postgresql-server-dev-9.6  no debian<=13 ubuntu  @apt
python-versioned:
  python3.14  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  python3.13  in debian=13  no debian<=12 ubuntu<=24.04  @apt
  python3.12  in ubuntu=24.04 el=8..9 fedora>=41 amazon=2023  via el>=10 fedora=40  no debian<=13 ubuntu<=22.04 ubuntu=26.04 yum  @apt
  python3.11  in debian=12 ubuntu=22.04 el=8..9 fedora amazon=2023  no debian<=11 debian=13 ubuntu=20.04 ubuntu=24.04..26.04 yum el>=10
      @apt
  python3.10  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  python3.9  in debian=11 ubuntu=20.04  no debian=10 debian=12..13 ubuntu=22.04..26.04  @apt u20
  python3.8  in ubuntu=20.04  no debian<=13 ubuntu=22.04..26.04  @apt u20
  python3.7  in debian=10  no debian=11..13 ubuntu  @apt
  python3.6  no debian<=13 ubuntu  @apt
python-module-versioned:
  python3.14-*  in ubuntu=26.04  no debian<=13 ubuntu<=24.04  @apt
  python3.13-*  in debian=13  no debian<=12 ubuntu<=24.04  @apt
  python3.12-*  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  python3.11-*  in debian=12 ubuntu=22.04  no debian<=11 debian=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  python3.10-*  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  python3.9-*  in debian=11 ubuntu=20.04  no debian=10 debian=12..13 ubuntu=22.04..26.04  @apt
  python3.8-*  in ubuntu=20.04  no debian<=13 ubuntu=22.04..26.04  @apt
  python3.7-*  in debian=10  no debian=11..13 ubuntu  @apt
  python3.6-*  no debian<=13 ubuntu  @apt
ruby-versioned:
  ruby3.3  in debian=13 ubuntu=26.04  no debian<=12 ubuntu<=24.04  @apt
  ruby3.2  in ubuntu=24.04  no debian<=13 ubuntu<=22.04 ubuntu=26.04  @apt
  ruby3.1  in debian=12  no debian<=11 debian=13 ubuntu  @apt
  ruby3.0  in ubuntu=22.04  no debian<=13 ubuntu=20.04 ubuntu=24.04..26.04  @apt
  ruby2.7  in debian=11 ubuntu=20.04  no debian=10 debian=12..13 ubuntu=22.04..26.04  @apt u20
  ruby2.5  in debian=10  no debian=11..13 ubuntu  @apt

# PHP modules
php:
  php  in deb el fedora amazon=2 arch  via amazon=2023 suse  @apt c7 f40 u20
  php8  in suse  no deb  @apt leap
  php83  in alpine  no deb  @apt
php-xmlrpc  in deb el<=8  no el>=9 (PHP 8 dropped it)  @apt php-role-6d25f7a
php-mysql:
  php-mysql  in deb yum  via suse  no el>=8 fedora alpine arch  @apt c7 u20 php-mysql-role-10
  php-mysqlnd  in el fedora amazon=2  via deb  @apt c7 f40
  php8-mysql  in suse  no deb  @apt leap
  php83-mysqli  in alpine  no deb  @apt
php-apcu:
  php-apcu  in deb arch  via el>=8 fedora  @apt u20
  php-pecl-apcu  in el>=8 fedora  epel el=7  @f40
php-redis:
  php-redis  in deb arch  @apt u20
  php-pecl-redis6  in fedora  @model
php-imagick:
  php-imagick  in deb arch  @apt lcitool u20
  php-pecl-imagick  in fedora  @lcitool f40
php-zip:
  php-zip  in deb  via el>=8 fedora  @apt u20
  php-pecl-zip  in el>=8 fedora  @f40
php-sqlite:
  php-sqlite3  in deb  via el fedora  @apt u20
  php-sqlite  in arch  no deb  @apt
php-dev:
  php-dev  in deb  no rh arch  @apt lcitool u20
  php-devel  in el>=8 fedora  via suse  @lcitool f40
php-process  in el fedora amazon=2  no deb  @apt c7 f40
php-pdo  in el fedora amazon=2  @c7 f40
php-mcrypt  in debian>=12  epel el=7  no debian<=11 ubuntu<=22.04 el>=8 (PHP 7.2 dropped mcrypt)  @apt
php-imap  in debian<=12 ubuntu<=24.04  no debian>=13 el>=8  @apt u20
php-recode  no debian>=11 ubuntu (PHP 7.4 dropped recode)  @apt
php-gd,php-xml,php-mbstring,php-cli,php-fpm,php-intl,php-ldap,php-pgsql,php-bcmath  in deb el>=8 fedora  @apt f40 u20
`;
