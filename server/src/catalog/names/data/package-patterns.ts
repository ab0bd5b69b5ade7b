/** Families of names that a system cannot have. A name's own row comes first. */
export const PACKAGE_PATTERNS = `
*-devel  no deb alpine arch (only RPM systems name their header packages *-devel)
      except base-devel,multilib-devel,gambas3-devel,gis-devel,gnome-*,gnustep-*,mono-*,multimedia-devel,squeekboard-devel
      except *-nox-devel,ubuntu-*  @apt
lib*-dev  no rpm (header packages are named *-devel there)  no arch (headers come with the library itself there)  @model
python*-dev  no rpm (header packages are named *-devel there)  no arch (headers come with the library itself there)  @model
lib*t64  no debian<=12 ubuntu<=22.04 (the t64 names came with Debian 13 and Ubuntu 24.04)  no rpm alpine arch
      except lib*int64,libint64,libecpint64,libgst64,libbcprot64  @apt
*[A-Z_]*  no deb (package names have no capitals or underscores there)  @apt
py3-*  no deb rpm arch (only Alpine names its Python libraries py3-*)  @apt
python3-*  no alpine (Python libraries are named py3-* there)  no arch (Python libraries are named python-* there)
      except python3-dev,python3-doc,python3-dbg,python3-idle,python3-tkinter*,python3-tests,python3-pyc*,python3-gdbm  @model
python-*  no debian>=11 ubuntu>=22.04 (Python 2 libraries are gone; those for Python 3 are named python3-*)
      no el=8 (Python libraries carry their version there: python3-*)  no alpine (Python libraries are named py3-* there)
      except python-*-doc,python-*-docs,python-*-common,python-*data,python-*-examples,python-*-dev,python-*-dbg,python-*tools
      except python-*-test*,python-*is-python*,python-all,python-argparse,python-clang*,python-cogent,python-ctypes,python-dev
      except python-distribute,python-django-*,python-email,python-gdbm,python-hl7,python-hsi,python-htseq,python-icinga2
      except python-importlib,python-jinja2,python-landslide,python-librdf,python-libvoikko,python-lldb,python-ly,python-markupsafe
      except python-mecavideo,python-nemo,python-pastedeploy-tpl,python-pbcore,python-pelican,python-pip*,python-pkg-resources
      except python-ply*,python-profiler,python-pycparser,python-simpy-gui,python-six,python-tk,python-whiteboard,python-wsgiref
      except python-doc,python-examples,python-*macros,python-*-apidoc*,python-*-locale,python-podman-api,python-rhsm
      except python-*-langpacks,python-*-sysdeps,python-*-conf,python-idna-ssl,python-meld3,python-requests-futures,python-typeshed
      except python-*-debug*,python-*-cli,python-*-selinux,python-*-completion,python-kerberos,python-krbV,python-*-filesystem  @apt
python2-*  no debian>=12 ubuntu>=24.04 el>=9 fedora amazon=2023 alpine arch (Python 2 is gone)
      except python2-cairo*,python2-setuptools,python2-devel,python2-libs,python2-tkinter,python2-tools  @apt
python36-*  no deb el>=9 fedora amazon=2023 alpine arch  @apt
python3[0-9][0-9]-*  no deb alpine arch  @apt
perl-[A-Z]*  no alpine arch (Perl libraries are named in lower case there)  @model
php-pecl-*  no deb arch  except php-pecl-http*  @apt
yum-plugin-*,httpd-*,patterns-*  no deb arch  @apt
apache2-*  no rh arch (Apache's packages are not named apache2-* there)  @model
linux-tools-*  no rpm  @model
libapache2-mod-*  no rpm alpine arch (only Debian and Ubuntu name Apache modules libapache2-mod-*)  @model
libnginx-mod-*  no rpm alpine arch (only Debian and Ubuntu name nginx modules libnginx-mod-*)  @model
lib*-perl  no rpm (Perl libraries are named perl-* there)
      except libpurple-perl,libproxy-perl,libdnf*,libprelude*,libguestfs-perl,libapreq2-perl,libsolv-perl,libstoragemgmt-perl
      except libhocr-perl,liblouis-perl  @model
rubygem-*  no deb alpine arch (Ruby libraries are named ruby-* there)  @apt
glibc-langpack-*  no deb el=7 suse alpine arch  @apt
language-pack-*  no debian rpm alpine arch (only Ubuntu has language packs)  @apt
linux-image-*,linux-modules-*  no rpm alpine arch  @model
linux-headers-*  no rpm (kernel headers are in kernel-devel there)  @model
openjdk-*-jdk*,openjdk-*-jre*  no rpm alpine arch  @model
java-*-openjdk*  no deb alpine arch  @apt
`;
