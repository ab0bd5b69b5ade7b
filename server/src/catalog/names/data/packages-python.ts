/** Python and its libraries. The Python 3 name of a library comes before its Python 2 name. */
export const PACKAGES_PYTHON = `
# Interpreters and tools
python:
  python3  in deb rpm alpine  via arch  @apt c7 a9 f40 leap u20
  python  in debian=10 yum arch  via debian=11 ubuntu=20.04 el>=9 fedora amazon=2023  no debian>=12 ubuntu>=22.04 el=8 alpine  @apt c7 f40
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
  supervisor  in deb fedora alpine arch  epel el  @apt f40 u20

# Bindings to the system
python-apt:
  python3-apt  in deb  no el amazon suse alpine arch  @apt u20
  python-apt  in debian=10 ubuntu=20.04  no el amazon suse arch  @u20 threatstack-87
python-dnf:
  python3-dnf  in dnf  no yum  @images a9 f40
  python2-dnf  in centos=7  no el=8  @model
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
  python3-firewall  in debian>=11 ubuntu>=22.04 dnf suse  no yum  @apt images a9 f40 leap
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

# Libraries that modules need
pyyaml: pip PyYAML
  python3-yaml  in deb  via el>=8 fedora amazon=2023  no arch  @apt u20
  python3-pyyaml  in dnf  no deb amazon=2 suse arch  @apt images a9 f40 kubespray-50fbfa2
  python3-PyYAML  in suse  via el>=8 fedora amazon=2023  no alpine arch  @lcitool leap
  py3-yaml  in alpine  @lcitool
  PyYAML  in yum  no el>=8 suse alpine arch  @c7 kubespray-f8fadf5
  python-yaml  in debian=10 ubuntu=20.04 arch  via yum el>=9 fedora  @u20
  python2-pyyaml  in el=8  @model
python-docker: pip docker,docker-py
  python3-docker  in deb fedora suse  epel el=8..9  no arch  @apt f40 leap u20
  py3-docker-py  in alpine  @model
  python-docker  in debian=10 arch  no ubuntu=20.04 el=8  @model
  python-docker-py  in centos=7  no debian=10 ubuntu=20.04 el>=8 arch  @model
python-kubernetes: pip kubernetes
  python3-kubernetes  in deb fedora suse  epel el=8..9  no arch  @apt f40 leap u20
  py3-kubernetes  in alpine  @model
  python-kubernetes  in arch  @model
python-pymysql: pip PyMySQL
  python3-pymysql  in deb  no el=8 suse=15.6 arch  @apt u20
  python3-PyMySQL  in el>=8 fedora openeuler suse  no arch  @f40 leap
  py3-pymysql  in alpine  @model
  python-pymysql  in debian=10 arch  @model
  python2-PyMySQL  in el=8  epel el=7  @model
python-mysqldb: pip mysqlclient,MySQL-python
  python3-mysqldb  in deb  no rh arch  @apt u20
  python3-mysqlclient  in fedora suse  epel el=8..9  no deb  @apt f40 leap
  MySQL-python  in yum  no el>=8 fedora amazon=2023 alpine arch  @c7
  py3-mysqlclient  in alpine  @model
  python-mysqlclient  in arch  @model
  python-mysqldb  in debian=10  no ubuntu=20.04 rh  @model
  python3-PyMySQL
python-psycopg2: pip psycopg2,psycopg2-binary
  python3-psycopg2  in deb dnf suse  no arch  @apt f40 leap u20
  py3-psycopg2  in alpine  @model
  python-psycopg2  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-cryptography: pip cryptography
  python3-cryptography  in deb dnf suse  no arch  @apt a9 f40 leap u20
  py3-cryptography  in alpine  @model
  python-cryptography  in debian=10 ubuntu=20.04 arch  via yum el>=9 fedora  no el=8  @u20
  python2-cryptography  in yum  no el=8  @c7
pyopenssl: pip pyOpenSSL
  python3-openssl  in deb  no rh arch  @apt u20
  python3-pyOpenSSL  in el=8 oracle=9 fedora suse  @f40 leap
  py3-openssl  in alpine  @model
  pyOpenSSL  in yum  no el>=8  @c7
  python-pyopenssl  in arch  @model
  python-openssl  in debian=10 ubuntu=20.04  no rh  @u20
pycrypto: pip pycryptodomex
  python3-pycryptodome  in deb suse  @apt leap u20
  python3-pycryptodomex  in fedora  epel el>=8  no deb  @apt f40
  python3-crypto  in debian=10 ubuntu=20.04  no debian>=11 ubuntu>=22.04  @apt u20
python-dnspython: pip dnspython
  python3-dnspython  in deb suse  no arch  @apt leap u20
  python3-dns  in dnf  @a9 f40
  py3-dnspython  in alpine  @model
  python-dns  in yum  no el=8  @c7
  python-dnspython  in debian=10 ubuntu=20.04 arch  @u20
python-jinja2: pip Jinja2
  python3-jinja2  in deb dnf  no arch  @apt images f40 u20
  python3-Jinja2  in suse  @leap
  py3-jinja2  in alpine  @model
  python-jinja2  in debian<=11 ubuntu=20.04 yum  via el>=9 fedora  no debian>=12 ubuntu>=24.04 el=8  @apt c7 u20
  python-jinja  in arch  @model
python-ldap: pip python-ldap
  python3-ldap  in deb el>=8 fedora suse  no arch  @apt f40 leap u20
  py3-ldap  in alpine  @model
  python-ldap  in debian=10 yum arch  via el>=9 fedora  @c7
python-pillow: pip Pillow
  python3-pil  in deb  no rh arch  @apt u20
  python3-pillow  in el=8 fedora amazon=2023  via deb  epel el>=9  @apt lcitool f40
  python3-Pillow  in suse  @lcitool leap
  py3-pillow  in alpine  @lcitool
  python-pillow  in yum arch  @c7
  python-imaging  no debian=10 ubuntu=20.04  @model
python-beautifulsoup: pip beautifulsoup4
  python3-bs4  in deb  @apt u20
  python3-beautifulsoup4  in fedora suse  epel el>=8  no deb  @apt f40 leap
  py3-beautifulsoup4  in alpine  @model
  python-beautifulsoup4  in arch  @model
python-pytz: pip pytz
  python3-tz  in deb  no rh arch  @apt u20
  python3-pytz  in el=8..9 fedora amazon=2023 suse  @images f40 leap
  py3-tz  in alpine  @model
  pytz  in yum  no deb el>=8  @apt c7
  python-pytz  in arch  @model
python-ruamel-yaml: pip ruamel.yaml
  python3-ruamel.yaml  in deb suse  @apt leap u20
  python3-ruamel-yaml  in fedora amazon=2023  no deb  @apt f40
  py3-ruamel.yaml  in alpine  @model
  python-ruamel-yaml  in arch  @model
python-simplejson: pip simplejson
  python3-simplejson  in deb fedora suse  epel el>=8  no arch  @apt f40 leap u20
  py3-simplejson  in alpine  @model
  python-simplejson  in debian=10 ubuntu=20.04 arch  no el=8  @u20
python-passlib: pip passlib
  python3-passlib  in deb fedora suse  epel el=8  no arch  @apt f40 leap u20
  py3-passlib  in alpine  @model
  python-passlib  in debian=10 el=7 arch  no el=8  @model
python-lxml: pip lxml
  python3-lxml  in deb dnf suse  no arch  @apt lcitool f40 leap u20
  py3-lxml  in alpine  @lcitool
  python-lxml  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-requests: pip requests
  python3-requests  in deb dnf suse  no arch  @apt images lcitool a9 f40 leap u20
  py3-requests  in alpine  @lcitool
  python-requests  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-netaddr: pip netaddr
  python3-netaddr  in deb dnf suse  no arch  @apt f40 leap u20
  py3-netaddr  in alpine  @model
  python-netaddr  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-pexpect: pip pexpect
  python3-pexpect  in deb dnf suse  no arch  @apt images a9 f40 leap u20
  py3-pexpect  in alpine  @model
  python-pexpect  in debian=10 arch  via el>=9 fedora  no el=8  @model
  pexpect  in yum  no deb el>=8  @apt c7
python-jmespath: pip jmespath
  python3-jmespath  in deb el>=8 fedora amazon=2023 suse  no arch  @apt f40 leap u20
  py3-jmespath  in alpine  @model
  python-jmespath  in debian=10 arch  via el>=9 fedora  no el=8  @model
python-psutil: pip psutil
  python3-psutil  in deb el>=8 fedora amazon=2023 suse  no arch  @apt images f40 leap u20
  py3-psutil  in alpine  @model
  python-psutil  in debian=10 arch  via el>=9 fedora  no el=8  @model
python-packaging: pip packaging
  python3-packaging  in deb el>=9 fedora amazon=2023 openeuler suse  no arch  @apt f40 leap u20
  py3-packaging  in alpine  @lcitool
  python-packaging  in debian=10 arch  via el>=9 fedora  no el=8  @model
python-urllib3: pip urllib3
  python3-urllib3  in deb dnf suse  no arch  @apt images a9 f40 leap u20
  py3-urllib3  in alpine  @model
  python-urllib3  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-six: pip six
  python3-six  in deb dnf suse  no arch  @apt images a9 f40 leap u20
  py3-six  in alpine  @model
  python-six  in debian<=11 ubuntu<=22.04 yum arch  via el>=9 fedora  no debian>=12 ubuntu>=24.04 el=8  @apt c7 u20
python-dateutil: pip python-dateutil
  python3-dateutil  in deb dnf suse  no arch  @apt images a9 f40 u20
  py3-dateutil  in alpine  @model
  python-dateutil  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-pycurl: pip pycurl
  python3-pycurl  in deb dnf suse  no arch  @apt f40 leap u20
  py3-curl  in alpine  @model
  python-pycurl  in debian=10 yum arch  via el>=9 fedora  no el=8  @c7
python-jsonschema: pip jsonschema
  python3-jsonschema  in deb el>=8 fedora amazon=2023 suse  no arch  @apt images f40 leap u20
  py3-jsonschema  in alpine  @model
  python-jsonschema  in debian=10 arch  via el>=9 fedora  no el=8  @model
python-boto3: pip boto3
  python3-boto3  in deb fedora suse  no arch  @apt lcitool f40 leap u20
  py3-boto3  in alpine  @lcitool
  python-boto3  in arch  @model
python-botocore: pip botocore
  python3-botocore  in deb fedora suse  no arch  @apt f40 leap u20
  py3-botocore  in alpine  @model
  python-botocore  in arch  @model
python-paramiko: pip paramiko
  python3-paramiko  in deb fedora suse  no arch  @apt f40 leap u20
  py3-paramiko  in alpine  @model
  python-paramiko  in arch  @model
python-pymongo: pip pymongo
  python3-pymongo  in deb fedora suse  no arch  @apt f40 leap u20
  py3-mongo  in alpine  @model
  python-pymongo  in arch  @model
python-redis: pip redis
  python3-redis  in deb fedora suse  no arch  @apt f40 leap u20
  py3-redis  in alpine  @model
  python-redis  in arch  @model
python-bcrypt: pip bcrypt
  python3-bcrypt  in deb fedora suse  no arch  @apt f40 leap u20
  py3-bcrypt  in alpine  @model
  python-bcrypt  in arch  @model
python-xmltodict: pip xmltodict
  python3-xmltodict  in deb fedora suse  no arch  @apt f40 leap u20
  py3-xmltodict  in alpine  @model
  python-xmltodict  in arch  @model
python-hvac: pip hvac
  python3-hvac  in debian>=12 ubuntu>=22.04 fedora suse  no arch  @apt f40
  python-hvac  in arch  @model
`;
