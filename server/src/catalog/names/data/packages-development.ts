/** Compilers and other languages' tools. */
export const PACKAGES_DEVELOPMENT = `
build-tools:
  build-essential  in deb  no rpm alpine arch  @apt u20
  build-base  in alpine  no deb rpm arch  @apt
  base-devel  in arch  no deb rh  @apt
c++:
  g++  in deb alpine  via el>=9 fedora amazon=2023  no el<=8 amazon=2 arch  @apt u20
  gcc-c++  in rpm  no deb alpine arch  @apt lcitool c7 f40 leap
fortran:
  gfortran  in deb alpine  no el<=8 arch  @apt u20
  gcc-gfortran  in rh  no deb  @apt c7 f40
  gcc-fortran  in suse arch  no deb  @apt leap
pkg-config:
  pkg-config  in deb suse=15.6  via el>=8 fedora arch  no el=7  @apt leap u20
  pkgconf  in deb alpine arch dnf  @apt images a9 f40 u20
  pkgconf-pkg-config  in el>=8 fedora amazon=2023 suse>=16  no deb yum alpine arch  @apt images a9 f40
  pkgconfig  in yum  via el>=8 fedora amazon=2023 suse alpine arch  no deb  @apt c7
ninja:
  ninja-build  in deb fedora amazon alpine  crb el>=8  no arch  @apt f40 u20
  ninja  in suse arch  no deb  @apt lcitool leap
protobuf-compiler:
  protobuf-compiler  in deb fedora amazon  no arch  @apt f40 u20
  protobuf  in arch  no deb  @apt
  protoc  in alpine  no deb  @apt
git-core  in el>=8 fedora amazon suse  via deb  @apt f40 leap
devtoolset-*  no el>=8 fedora amazon=2023 deb suse alpine arch (from EL 8 on these are named gcc-toolset-*)  @apt
gcc-toolset-*  no yum deb suse alpine arch  @apt
redhat-rpm-config  in el fedora  via amazon  no deb alpine arch  @apt c7
go:
  golang  in deb rh  no alpine arch  @apt lcitool f40 u20
  golang-go  in deb  via fedora>=43  no el<=8 amazon=2 suse alpine arch  @apt u20
  go  in suse alpine arch  via el>=8 fedora  no deb  @apt leap
rust:
  rustc  in deb  no alpine arch  @apt lcitool u20
  rust  in el>=8 fedora amazon=2023 suse alpine arch  no deb  @apt lcitool f40 leap
ruby:
  ruby  in most  @apt c7 f40 leap u20
  ruby-full  in deb alpine  no rh arch  @apt u20
bundler:
  ruby-bundler  in deb alpine arch  no rh  @apt u20
  rubygem-bundler  in el fedora  @c7 f40
nodejs  in deb el>=8 fedora amazon=2023 alpine arch  epel el=7  no amazon=2  @apt f40 u20
nodejs-legacy  no deb rpm alpine arch  @apt
npm:
  npm  in deb el=8..9 alpine arch  via el>=10 fedora amazon=2023  epel el=7  @apt u20
  nodejs-npm  in el>=10 fedora amazon=2023  no deb alpine  @apt f40
perl-dbi:
  libdbi-perl  in deb  @apt u20
  perl-DBI  in rpm  @c7 f40 leap
  perl-dbi  in alpine arch  no deb rh  @apt
perl-mysql:
  libdbd-mysql-perl  in deb  @apt u20
  perl-DBD-MySQL  in el<=9 fedora amazon  @c7 f40
perl-lwp:
  libwww-perl  in deb  @apt u20
  perl-libwww-perl  in rpm  no deb  @apt c7 f40 leap
  perl-libwww  in alpine arch  no deb  @apt
perl-json:
  libjson-perl  in deb  @apt u20
  perl-JSON  in rpm  @c7 f40 leap
  perl-json  in alpine arch  no deb  @apt
ant,gdb,valgrind  in deb rpm  @apt lcitool c7 f40 leap u20
maven,m4,subversion  in deb rpm  @apt c7 f40 leap u20
clang  in deb rpm  @apt lcitool f40 leap u20
mercurial  in deb el<=8 fedora suse alpine arch  epel el>=9  @apt c7 f40 leap u20
cvs  in deb yum fedora suse alpine arch  epel el=8..9  @apt c7 f40 leap u20 leapp
bzr  in deb el=7  no el>=8  @apt c7 u20 leapp
fakeroot  in deb fedora suse alpine arch  epel el  @apt f40 leap u20
debhelper,devscripts,dpkg-dev  in deb fedora  @apt f40 u20
dpkg-sig  in debian<=11 ubuntu<=22.04  no debian>=12  @apt u20
gcc-32-bit:
  gcc-multilib  in deb  no rh  @apt u20
libgcc-32-bit:
  lib32gcc-s1  in debian>=11 ubuntu  no rpm alpine arch  @apt u20
  lib32gcc1  in debian=10 ubuntu=20.04  no debian>=11 ubuntu>=22.04 rpm alpine arch  @apt u20
gnutls-tools:
  gnutls-bin  in deb  no rpm alpine arch  @apt lcitool u20
  gnutls-utils  in rh alpine  no deb  @apt lcitool c7 f40
  gnutls  in suse arch  no deb  @apt lcitool leap
selinux-policy-dev:
  selinux-policy-devel  in el fedora amazon  @c7 f40
  selinux-policy-dev  in deb  no rh  @apt u20
gcc-versioned:
  gcc-14  in debian=13 ubuntu>=24.04  no debian<=12 ubuntu<=22.04  @apt
  gcc-13  in debian=13 ubuntu>=24.04  no debian<=12 ubuntu<=22.04  @apt
  gcc-12  in debian=12..13 ubuntu>=22.04  no debian<=11 ubuntu=20.04  @apt
  gcc-11  in debian=12 ubuntu>=22.04  no debian<=11 debian=13 ubuntu=20.04  @apt
  gcc-10  in debian=11 ubuntu<=24.04  no debian=12..13  @apt u20
  gcc-9  in debian=11 ubuntu<=24.04  no debian=12..13  @apt u20
  gcc-8  in debian=10 ubuntu=20.04  no debian=11..13 ubuntu>=22.04  @apt u20
  gcc-7  in debian=10 ubuntu=20.04  no debian=11..13 ubuntu>=22.04  @apt u20
g++-versioned:
  g++-14  in debian=13 ubuntu>=24.04  no debian<=12 ubuntu<=22.04  @apt
  g++-13  in debian=13 ubuntu>=24.04  no debian<=12 ubuntu<=22.04  @apt
  g++-12  in debian=12..13 ubuntu>=22.04  no debian<=11 ubuntu=20.04  @apt
  g++-11  in debian=12 ubuntu>=22.04  no debian<=11 debian=13 ubuntu=20.04  @apt
  g++-10  in debian=11 ubuntu<=24.04  no debian=12..13  @apt u20
  g++-9  in debian=11 ubuntu<=24.04  no debian=12..13  @apt u20
  g++-8  in debian=10 ubuntu=20.04  no debian=11..13 ubuntu>=22.04  @apt u20
  g++-7  in debian=10 ubuntu=20.04  no debian=11..13 ubuntu>=22.04  @apt u20
`;
