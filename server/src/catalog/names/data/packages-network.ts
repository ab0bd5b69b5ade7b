/** Network tools and services. */
export const PACKAGES_NETWORK = `
# Time
chrony  in most  @apt images lcitool c7 a9 f40 leap u20
chronyd  no most (chronyd is the service; the package is chrony)  @apt
ntp:
  ntpsec  in deb fedora arch  epel el>=9  no yum  @apt f40 u20
  ntp  in debian<=12 ubuntu<=24.04 yum suse=15.6 openeuler arch  no debian>=13 ubuntu>=26.04 el>=8 amazon=2023
      @apt c7 leap u20 ceph-881 ntp-role-71 rconfig-41
  chrony
ntpdate:
  ntpsec-ntpdate  in deb  no rpm alpine arch  @apt u20
  ntpdate  in debian<=12 ubuntu<=24.04 yum  no debian>=13 ubuntu>=26.04 el>=8 amazon=2023 alpine arch  @apt c7 u20 oneinstack-258
  chrony
systemd-timesyncd  in debian>=11 ubuntu  no debian=10 el=7 alpine arch  @apt u20

# Addresses, routes and probes
iproute:
  iproute2  in deb suse alpine arch  no el fedora amazon  @apt lcitool leap u20
  iproute  in rh  via suse  no deb alpine  @apt images c7 a9 f40
tc:
  iproute-tc  in el>=8 fedora amazon=2023  no deb el=7 alpine arch  @apt lcitool a9 f40
  iproute2
  iproute
ping:
  iputils-ping  in deb alpine  no rh arch  @apt u20
  iputils  in rpm alpine arch  no deb  @apt images leap
tracepath:
  iputils-tracepath  in deb alpine  no rh arch  @apt u20
  iputils
arping:
  iputils-arping  in deb alpine  no rh arch  @apt u20
  iputils
mtr:
  mtr  in most  @apt images c7 a9 f40 leap u20
  mtr-tiny  in deb  no rpm alpine arch  @apt u20
dns-tools:
  bind9-dnsutils  in debian>=11 ubuntu  no debian=10 rpm alpine arch  @apt u20
  dnsutils  in debian<=12 ubuntu<=24.04  via debian>=13 el>=8 fedora arch  no yum alpine  @apt u20
  bind-utils  in rpm  no deb alpine arch  @apt images c7 f40 leap
  bind-tools  in alpine  via arch  no deb rh  @apt
  bind
host:
  bind9-host  in deb  no rpm alpine arch  @apt u20
  bind-utils
  bind-tools
ldns-tools:
  ldnsutils  in deb  no rpm alpine arch  @apt u20
  ldns-utils  in fedora  no deb  @apt f40
netcat:
  netcat-openbsd  in deb suse alpine  no rh arch  @apt leap u20
  netcat-traditional  in deb  no rpm alpine arch  @apt u20
  nmap-ncat  in el fedora amazon alpine  no deb  @apt images lcitool c7 f40
  openbsd-netcat  in arch  no deb rh alpine  @apt
  netcat  in debian<=11 ubuntu<=22.04 fedora  epel el=8..9
      no debian>=12 ubuntu>=24.04 (only a virtual name with several providers, which apt refuses)  no alpine
      @apt f40 u20 runner-images-11028
  nc  via rh  no deb alpine  @apt
  ncat  in deb  @apt lcitool u20
telnet:
  telnet  in deb rpm  no arch  @apt c7 f40 leap u20
  inetutils  in arch  no deb rh  @apt
  inetutils-telnet  in deb alpine  no rh arch  @apt u20
whois:
  whois  in deb el fedora suse alpine arch  @apt c7 f40 leap u20
  jwhois  no deb el>=8  @apt
bridge-utils  in deb el=7 fedora amazon=2 suse=15.6 alpine  epel el=8..9  no el>=10 (use ip link or bridge from iproute)
      @apt c7 f40 leap u20 leapp
vlan:
  vlan  in deb alpine  no rh  @apt u20
  vconfig  in fedora  no deb  @apt f40
ifenslave  in deb  no rh  @apt u20
network-scripts:
  ifupdown  in deb  no rpm  @apt u20
  network-scripts  in el=8 openeuler  no el>=9 fedora>=41 (NetworkManager replaces it)  no deb alpine arch  @apt dev-scripts-1630
networkmanager:
  NetworkManager  in el fedora openeuler suse  no amazon=2023 alpine arch  @images c7 a9 f40 leap
  network-manager  in deb  no rh alpine arch  @apt u20
  networkmanager  in alpine arch  no deb rh  @apt
netplan.io  in deb  no rpm alpine arch  @apt u20
teamd  in el<=9 fedora  no el>=10  @images c7 a9 f40
resolvconf  in debian ubuntu<=22.04  no yum  @apt u20
wireless-tools  in deb yum  no el>=9  @apt u20
wpa-supplicant:
  wpasupplicant  in deb  no rpm alpine arch  @apt u20
  wpa_supplicant  in rpm alpine arch  @c7 a9 f40 leap
lldpd  in deb fedora suse alpine arch  @apt f40 leap u20
iperf3:
  iperf3  in deb el fedora amazon alpine arch  @apt c7 f40 u20
  iperf  in deb suse  @apt leap u20
tshark:
  tshark  in deb alpine  no rh arch  @apt u20
  wireshark-cli  in el>=8 fedora amazon=2023 arch  no deb el=7  @apt f40
  wireshark  in el=7 suse deb  @apt c7 leap u20

# Firewalls and tunnels
conntrack:
  conntrack-tools  in rpm alpine arch  no deb  @apt c7 f40 leap
  conntrack  in deb  via el fedora  no openeuler alpine arch  @apt u20 kubespray-e1392c6
iptables:
  iptables  in deb el<=8 amazon=2 openeuler suse alpine arch  via el>=9 fedora amazon=2023  @apt lcitool c7 leap u20
  iptables-nft  in el>=9 fedora amazon=2023  no deb yum  @apt images a9 f40
iptables-persistence:
  iptables-persistent  in deb  no rpm alpine arch  @apt u20
  netfilter-persistent  in deb  no rpm alpine arch  @apt u20
  iptables-services  in el<=8 fedora amazon  via el=9  no deb alpine arch  @apt c7 f40
  iptables-nft-services  in el>=9  no deb  @apt
ebtables:
  ebtables  in deb yum suse alpine  via el>=8 fedora  @apt c7 leap u20
  iptables-ebtables  in el=8  no deb  @apt images
  iptables-nft
ufw  in deb fedora alpine arch  epel el<=9  no amazon  @apt f40 u20
firewalld  in deb rpm arch  @apt images c7 a9 f40 leap u20
tcp-wrappers:
  tcp_wrappers  in yum fedora  epel el=8..9  no amazon=2023  @c7 f40 leapp
  tcpd  in deb suse=15.6  no rh  @apt leap u20
xinetd  in deb el<=8 amazon=2  no el>=9 fedora amazon=2023  @apt c7 u20
wireguard:
  wireguard-tools  in debian>=11 ubuntu el>=9 fedora amazon=2023 suse alpine arch  epel el<=8  @apt f40 leap u20
  wireguard  in debian>=11 ubuntu  no el fedora amazon arch  @apt u20
wireguard-dkms  in debian=11 ubuntu<=22.04  no debian>=12 fedora  @apt u20
openvpn,easy-rsa  in deb fedora suse alpine arch  epel el amazon=2  @apt f40 leap u20
strongswan  in deb fedora suse alpine arch  epel el  @apt f40 leap u20
libreswan  in deb el fedora  @apt c7 f40 u20

# Remote access and file transfer
ssh-client:
  openssh-client  in deb alpine  no el fedora amazon arch  @apt lcitool u20
  openssh-clients  in rpm  no deb alpine arch  @apt images c7 a9 f40 leap
  openssh  in rpm alpine arch  no deb  @apt images c7 a9 f40 leap
ssh-server:
  openssh-server  in deb rpm alpine  no arch  @apt images c7 a9 f40 leap u20
  openssh
  ssh  in deb  no el fedora amazon alpine arch  @apt u20
  sshd  no most (sshd is the service)  @apt
sftp-server:
  openssh-sftp-server  in deb alpine  no rh arch  @apt u20
  openssh-server
sshpass  in deb el>=8 centos=7 fedora suse alpine arch  @apt f40 leap u20
tftp-server:
  tftpd-hpa  in deb  no rpm alpine arch  @apt u20
  tftp-server  in el fedora amazon=2  no alpine arch  @c7 f40
  tftp-hpa  in deb alpine arch  no rh  @apt u20
  tftp  in el fedora suse  no debian>=13  @apt c7 f40 leap
proftpd:
  proftpd-core  in debian>=11 ubuntu>=22.04  no debian=10 ubuntu=20.04 rpm alpine arch  @apt
  proftpd-basic  in debian<=11 ubuntu<=22.04  no rpm alpine arch  @apt u20
  proftpd  in fedora suse alpine  epel el  @f40 leap
smb-client:
  smbclient  in deb arch  no rh alpine  @apt u20
  samba-client  in rpm alpine  via deb  @apt c7 f40 leap
samba-tools:
  samba-common-bin  in deb  no rpm alpine arch  @apt u20
  samba-common-tools  in el fedora alpine  no deb  @apt c7 a9 f40
winbind:
  winbind  in deb  no rh alpine arch  @apt u20
  samba-winbind  in el fedora suse alpine  no deb  @apt c7 a9 f40 leap
wget:
  wget  in deb el amazon openeuler suse alpine arch  via fedora  @apt lcitool c7 leap u20
  wget2-wget  in fedora  no deb  @apt f40

# Name and address services
bind:
  bind9  in deb  no el amazon alpine arch  @apt u20
  bind  in rpm alpine arch  no deb  @apt c7 f40 leap
  named  no most (named is the service)  @apt
bind-admin-tools:
  bind9-utils  in debian>=11 ubuntu  no debian=10 el amazon alpine arch  @apt u20
  bind9utils  in deb  no rpm alpine arch  @apt u20
  bind-utils
powerdns:
  pdns-server  in deb  no rpm alpine arch  @apt u20
  pdns  in fedora suse alpine  epel el  no deb  @apt f40 leap
  powerdns  in arch  no deb  @apt
dhcp-server:
  isc-dhcp-server  in debian<=13 ubuntu  no rpm alpine arch  @apt u20
  dhcp-server  in el=8..9 fedora suse=15.6  no deb el=7  no el>=10 (Kea replaces ISC DHCP)  @apt a9 f40 leap
  dhcp  in yum arch  no deb el>=8  @apt c7
  kea  in el>=10 fedora debian>=12 ubuntu>=24.04 alpine arch  @apt f40
dhcp-client:
  isc-dhcp-client  in debian<=13 ubuntu  no rpm alpine arch  @apt u20
  dhcp-client  in el=8..9 fedora suse=15.6  no debian=11..13 el=7 el>=10  @apt images a9 f40 leap
  dhclient  in yum arch  via el=8..9 fedora  no deb el>=10  @apt c7
  dhcpcd  in el>=10 fedora debian>=12 ubuntu>=24.04 alpine arch  @apt images f40
avahi:
  avahi-daemon  in deb  no rpm alpine arch  @apt u20
  avahi  in rpm alpine arch  no deb  @apt c7 a9 f40 leap
mdns:
  libnss-mdns  in deb  no rpm alpine arch  @apt u20
  nss-mdns  in fedora suse arch  epel el<=9  no deb  @apt f40 leap
nscd  in deb el<=9 amazon=2 suse=15.6  no el>=10 fedora  @apt c7 a9 leap u20
routing:
  frr  in deb el>=8 fedora suse alpine  @apt f40 leap u20
  quagga  in debian=10 ubuntu=20.04 yum  no debian>=11 ubuntu>=22.04  @apt c7 u20

# Directories and single sign-on
ldap-client:
  ldap-utils  in deb  no rpm alpine arch  @apt u20
  openldap-clients  in rh alpine  no deb  @apt c7 a9 f40
  openldap2-client  in suse  no deb rh  @apt leap
ldap-server:
  slapd  in deb  no rpm alpine arch  @apt u20
  openldap-servers  in yum fedora amazon=2023 openeuler  epel rhel>=9 rocky>=9 almalinux>=9 centos>=9  no deb  @apt c7 f40
  openldap2  in suse=15.6  no deb rh  @apt leap
  openldap  in alpine arch  no deb  @apt
ldap-name-service:
  libnss-ldapd  in deb  no rpm alpine arch  @apt u20
  libpam-ldapd  in deb  no rpm alpine arch  @apt u20
  nss-pam-ldapd  in el<=8 amazon=2 alpine arch  no el>=9 (SSSD replaces it)  no deb  @apt c7
kerberos-client:
  krb5-user  in deb  no rpm alpine arch  @apt u20
  krb5-workstation  in el fedora amazon  no deb suse alpine arch  @apt c7 a9 f40
  krb5-client  in suse openeuler  no deb  @apt leap
  krb5  in alpine arch suse  no deb  @apt leap
kerberos-server:
  krb5-kdc  in deb  no rpm alpine arch  @apt u20
  krb5-admin-server  in deb  no rpm alpine arch  @apt u20
  krb5-server  in rpm alpine  no deb  @apt c7 a9 f40 leap
kerberos-pam:
  libpam-krb5  in deb  no rpm alpine arch  @apt u20
  pam_krb5  in yum  no el>=9 (SSSD replaces it)  @c7
sssd-modules:
  libnss-sss  in deb  no rpm alpine arch  @apt u20
  libpam-sss  in deb  no rpm alpine arch  @apt u20
  sssd-client  in el fedora amazon  no deb  @apt images c7 a9 f40
freeipa-client:
  freeipa-client  in ubuntu debian>=12 fedora  no debian=11  @apt f40 u20
  ipa-client  in el amazon=2  via fedora  no deb  @apt c7
oddjob-mkhomedir  in deb el fedora amazon  @apt images c7 f40 u20
radius-tools:
  freeradius-utils  in deb el fedora alpine  @apt c7 f40 u20
  freeradius-server-utils  in suse  no deb  @apt leap
sasl-plain:
  libsasl2-modules  in deb  no rpm alpine arch  @apt u20
  cyrus-sasl-plain  in rpm  no deb  @apt images c7 a9 f40 leap
sasl-tools:
  sasl2-bin  in deb  no rpm alpine arch  @apt u20
  cyrus-sasl  in rpm alpine arch  no deb  @apt c7 a9 f40 leap

# Mail and monitoring
mail-client:
  mailutils  in deb arch suse  no el amazon  @apt u20
  bsd-mailx  in deb  no rpm alpine arch  @apt u20
  s-nail  in deb el>=9 fedora arch  @apt f40 u20
  mailx  in el<=8 amazon suse alpine  no deb (only a virtual name with several providers, which apt refuses)  no el=9
      @apt c7 leap linuxgsm-4570
  heirloom-mailx  no debian>=11 ubuntu rh  @apt
exim:
  exim4  in deb  no rpm alpine arch  @apt u20
  exim  in fedora suse alpine arch  epel el  no deb  @apt f40 leap
sendmail  in deb el<=9 fedora amazon suse=15.6  no el>=10  @apt c7 f40 leap u20
sendmail-cf  in deb el<=9 fedora amazon  no el>=10  @apt c7 f40 u20
dovecot:
  dovecot-core  in deb  no rpm alpine arch  @apt u20
  dovecot-imapd  in deb  no rpm alpine arch  @apt u20
  dovecot  in rpm alpine arch  no deb  @apt c7 f40 leap
snmp-agent:
  snmpd  in deb  no rh alpine arch  @apt u20
  net-snmp  in rpm alpine arch  no deb  @apt c7 f40 leap
snmp-tools:
  snmp  in deb  no rh alpine arch  @apt u20
  net-snmp-utils  in el fedora amazon  no deb alpine arch  @apt c7 f40
  net-snmp-tools  in alpine  no deb rh  @apt
  net-snmp
nrpe:
  nagios-nrpe-server  in deb  no rpm alpine arch  @apt u20
  nrpe  in fedora suse alpine arch  epel el  no deb  @apt f40 leap
monitoring-plugins:
  monitoring-plugins  in deb suse alpine arch  no el amazon  @apt leap u20
  nagios-plugins-all  in fedora  epel el  no deb  @apt f40
node-exporter:
  prometheus-node-exporter  in deb alpine arch  @apt u20
  golang-github-prometheus-node_exporter  in suse  @leap
rsyslog-tls:
  rsyslog-gnutls  in deb el fedora  @apt images c7 f40 u20
  rsyslog-module-gtls  in suse  no deb  @apt leap
  rsyslog-tls  in alpine  no deb  @apt
`;
