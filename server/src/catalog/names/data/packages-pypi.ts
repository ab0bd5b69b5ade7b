/** Libraries that PyPI has too. The Python 3 name comes before the Python 2 name. */
export const PACKAGES_PYPI = `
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
  pyOpenSSL  in yum  @c7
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
python-nose: pip nose
  python3-nose  in debian<=12 ubuntu<=24.04  no debian>=13  @apt u20
python-appdirs: pip appdirs
  python3-appdirs  in debian<=12 ubuntu<=24.04  no debian=13  @apt u20
python-numpy: pip numpy
  python3-numpy  in deb el>=8 fedora suse  @apt lcitool f40 leap u20
  py3-numpy  in alpine  @lcitool
  python-numpy  in arch  @model
python-memcached: pip python-memcached
  python3-memcache  in deb  no rh  @apt u20
  python3-memcached  in fedora  no deb  @apt f40
  python-memcached  in el=7  no el=8  @c7 leapp
python-openshift: pip openshift
  python3-openshift  in debian>=12 fedora  @apt f40
python-openstacksdk: pip openstacksdk
  python3-openstacksdk  in deb fedora  @apt f40 u20
  python-openstacksdk  in arch  @model
`;
