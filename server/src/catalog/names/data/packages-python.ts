/** Python, its tools and its bindings to the system. */
export const PACKAGES_PYTHON = `
# Interpreters and tools
python:
  python3  in deb rpm alpine  via arch  @apt c7 a9 f40 leap u20
  python  in debian=10 yum arch suse=15.6  via debian=11 ubuntu=20.04 el>=9 fedora amazon=2023  no debian>=12 ubuntu>=22.04 el=8 alpine
      @apt c7 f40
  python-minimal  in debian=10  no ubuntu=20.04 rpm alpine arch  @model
  python2  in debian<=11 ubuntu<=22.04 el=8  via yum  no debian>=12 ubuntu>=24.04 el>=9 fedora>=41 amazon=2023 alpine arch  @apt u20
  python2.7  in debian<=11 ubuntu<=22.04 fedora=40  no debian>=12 ubuntu>=24.04 el>=9 fedora>=41 amazon=2023 alpine arch
      @apt u20 scripts-209
  python2-minimal  in debian<=11 ubuntu<=22.04  no rpm alpine arch  @apt u20
  python36  in el=8  via el=7  no deb el>=9 amazon=2023  @apt images
  python38  in el=8  no deb el=7 el>=9 amazon=2023  @apt
  python39  in el=8  via el=9  no deb el=7 el>=10  @apt
python3-minimal  in deb  no rpm alpine arch  @apt u20
python3-full  in debian>=11 ubuntu>=22.04  no rpm alpine arch  @apt
unversioned-python:
  python-is-python3  in debian>=11 ubuntu  no debian=10 el<=8 amazon=2 alpine arch  @apt u20
  python-unversioned-command  in el>=9 fedora amazon=2023  no el<=8 amazon=2 alpine arch  @images f40
  python-is-python2  in debian=11 ubuntu=20.04  no debian=10 debian>=12 ubuntu>=22.04 rpm alpine arch  @apt u20
python-dev:
  python3-dev  in deb alpine  @apt lcitool u20
  python3-devel  in rpm  @lcitool c7 f40 leap
  python-dev  in debian=10  via debian=11 ubuntu=20.04  no debian>=12 ubuntu>=22.04 alpine  @apt
  python-devel  in yum  via el>=9 fedora  no el=8  @c7
  python2-dev  in debian<=11 ubuntu<=22.04  no debian>=12 ubuntu>=24.04  @apt u20
  python2-devel  in el=8  via yum  no el>=9 fedora>=41 amazon=2023  @model
  python36-devel  in el=8  @model
  libpython3-dev  in deb  @apt u20
pip: pip pip
  python3-pip  in deb rpm  no arch  @apt lcitool c7 f40 leap u20
  py3-pip  in alpine  @lcitool
  python-pip  in debian=10 ubuntu=22.04 arch  via el>=9 fedora amazon=2023 amazon=2  epel el=7
      no debian>=11 ubuntu=20.04 ubuntu>=24.04 el=8 alpine  @apt
  python2-pip  in el=8 amazon=2  epel el=7  no debian<=11 ubuntu<=22.04  @apt
  py-pip  via alpine  no deb rpm arch  @apt
python3-venv  in deb  no rh suse=15.6 arch (venv is part of Python there)  @apt lcitool u20
virtualenv: pip virtualenv
  python3-virtualenv  in deb el=8 fedora amazon=2023 suse  epel el>=9  no arch  @apt f40 leap u20
  virtualenv  in deb  no alpine arch  @apt u20
  py3-virtualenv  in alpine  @model
  python-virtualenv  in debian=10 yum arch  via fedora  no el=8  @c7
setuptools: pip setuptools
  python3-setuptools  in deb rpm  no arch  @apt images lcitool c7 a9 f40 leap u20
  py3-setuptools  in alpine  @lcitool
  python-setuptools  in debian<=11 ubuntu<=22.04 yum arch  via el>=9 fedora amazon=2023  no debian>=12 ubuntu>=24.04 el=8 alpine
      @apt c7 u20
  python2-setuptools  in el=8  no deb el>=9 amazon=2023  @apt
python-distutils:
  python3-distutils  in debian<=12 ubuntu<=22.04  no debian>=13 ubuntu>=24.04 (Python 3.12 dropped distutils)  no rh arch
      @apt u20 armbian-6527
  python3-setuptools
python3-lib2to3  in debian<=12 ubuntu<=24.04  no debian>=13 rh  @apt u20
wheel: pip wheel
  python3-wheel  in deb el=8 fedora amazon=2023 suse  crb el>=9  no arch  @apt lcitool f40 leap u20
  py3-wheel  in alpine  @lcitool
  python-wheel  in debian=10 arch  @model
pipx: pip pipx
  pipx  in debian>=12 ubuntu fedora alpine  epel el>=9  no debian=11 el<=8 arch  @apt f40 u20
  python-pipx  in arch  no deb  @apt
tkinter:
  python3-tk  in deb suse  no rh arch  @apt leap u20
  python3-tkinter  in el fedora amazon alpine  no deb  @apt c7 f40
ansible: pip ansible
  ansible  in deb fedora suse alpine arch  epel el<=9  @apt f40 leap u20
ansible-core: pip ansible-core
  ansible-core  in debian>=12 ubuntu>=22.04 el>=8 fedora suse alpine arch  no debian<=11 ubuntu=20.04 el=7  @apt f40 leap
awscli: pip awscli
  awscli  in debian ubuntu<=22.04 amazon=2  via amazon=2023  no ubuntu=24.04 (it is a snap there)  @apt u20
  awscli2  in fedora  no deb  @apt
  awscli-2  in amazon=2023  no deb  @apt
  aws-cli  in suse alpine arch  no deb  @apt leap
supervisor: pip supervisor
  supervisor  in deb fedora alpine arch  epel el amazon=2  @apt f40 u20

# Bindings to the system
python-apt:
  python3-apt  in deb  no el amazon suse alpine arch  @apt u20
  python-apt  in debian=10 ubuntu=20.04  no el amazon suse arch  @u20 threatstack-87
python-dnf:
  python3-dnf  in dnf  no yum  @images a9 f40
  python2-dnf  in centos=7  no el=8 fedora  @cinch-250
python3-libdnf5  in fedora  no el<=9 amazon=2  @f40
python-rpm:
  python3-rpm  in deb dnf suse  @apt images a9 f40 leap u20
  rpm-python  in el=7  no deb el>=8 fedora amazon=2023  @apt c7
python-selinux: pip selinux
  python3-libselinux  in dnf  via el=7  no deb amazon=2 alpine arch  @apt images lcitool f40 jenkins-role-349
  python3-selinux  in deb suse  no el fedora amazon arch  @apt lcitool leap u20
  libselinux-python  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @apt c7 pyenv-role-45
  libselinux-python3  in el=7  via el>=8 fedora amazon=2023  no deb alpine arch  @apt c7
  python-selinux  in debian=10  no el fedora amazon  @model
  python2-libselinux  no el=8  @model
python-semanage:
  python3-libsemanage  in dnf  no deb yum alpine arch  @apt images f40
  python3-semanage  in deb suse  no el fedora amazon arch  @apt leap u20
  libsemanage-python  in yum  no deb el>=8 fedora amazon=2023 suse alpine arch  @apt c7 sftp-role-52
  libsemanage-python3  via el>=8 fedora  no deb  @apt
  python-semanage  in debian=10  no el fedora amazon  @model
python-seobject:
  python3-policycoreutils  in dnf suse  no deb yum alpine arch  @apt images f40 leap
  python3-sepolicy  in deb  no el fedora amazon  @apt u20
  policycoreutils-python
python-firewalld:
  python3-firewall  in debian>=11 ubuntu dnf suse  no yum  @apt images a9 f40 leap u20
  python-firewall  in yum  via el>=9 fedora  no el=8  @c7
python-dbus: pip dbus-python
  python3-dbus  in deb dnf  @apt images lcitool a9 f40 u20
  python3-dbus-python  in suse  no deb  @apt lcitool leap
  py3-dbus  in alpine  @lcitool
  dbus-python  in yum  no deb el>=8  @apt c7
  python-dbus  in debian=10 ubuntu=20.04 arch  @u20
python-gobject: pip PyGObject
  python3-gi  in deb  no rh arch  @apt lcitool u20
  python3-gobject  in dnf suse  no deb  @apt lcitool f40 leap
  python3-gobject-base  in el>=8 fedora  no deb  @apt images a9 f40
  py3-gobject3  in alpine  @lcitool
  python-gobject  in el=7 arch  @c7
python-libvirt: pip libvirt-python
  python3-libvirt  in deb el>=8 fedora  @apt f40 u20
  python3-libvirt-python  in suse  no deb  @apt lcitool leap
  py3-libvirt  in alpine  @lcitool
  libvirt-python  in yum arch  no deb el>=8  @apt c7
  python-libvirt  in debian=10  @model
python-systemd: pip systemd-python
  python3-systemd  in deb dnf suse  @apt images leap u20
  systemd-python  in yum  no deb el>=8  @apt
  python-systemd  in debian=10 arch  @model
python-audit:
  python3-audit  in deb el>=8 fedora amazon=2023  @apt images f40 u20
  audit-libs-python  in yum  no deb el>=8 fedora amazon=2023  @apt c7 leapp
python-gpg:
  python3-gpg  in deb el>=8 fedora amazon=2023 suse  @apt a9 f40 leap u20
  pygpgme  in yum  no deb el>=8 amazon=2023  @apt c7 leapp crowdsec-4188
python-dmidecode:
  python3-dmidecode  in el>=8 fedora  @f40
  python-dmidecode  in el=7  no el=8  @c7 leapp
python-urlgrabber  in yum  no el=8  @c7 leapp
`;
