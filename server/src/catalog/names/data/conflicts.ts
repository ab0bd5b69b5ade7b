/** Columns: why, hosts, names, sources. Any two names of a row conflict; for `preinstalled`, the host comes with the first. */
export const CONFLICTS = `
preinstalled  amazon=2023  curl-minimal curl curl-full  @redpanda-128
preinstalled  amazon=2023  gnupg2-minimal gnupg2 gnupg2-full  @amazon-791
preinstalled  amazon=2023  libcurl-minimal libcurl-full  @model
# Only the container image has this one.
preinstalled  amazon=2023  coreutils-single coreutils  @model

versioned  el  openvswitch{2.11,2.12,2.13,2.15,2.16,2.17,3.0,3.1,3.2,3.3,3.4,3.5,3.6}  @openshift-41abe22
versioned  el  python3-openvswitch{2.13,2.15,2.16,2.17,3.0,3.1,3.2,3.3,3.4,3.5,3.6}  @model
versioned  el  ovn{2.13,22.03,22.06,22.09,22.12,23.03,23.06,23.09,24.03,24.09,25.03}  @model
versioned  amazon=2023  php{8.1,8.2,8.3,8.4}  @model
versioned  amazon=2023  php{8.1,8.2,8.3,8.4}-fpm  @model
versioned  amazon=2023  php{8.1,8.2,8.3,8.4}-cli  @model
versioned  amazon=2023  postgresql{15,16,17}  @model
versioned  amazon=2023  postgresql{15,16,17}-server  @model
versioned  amazon=2023  mariadb{105,1011,114}  @model
versioned  amazon=2023  mariadb{105,1011,114}-server  @model
versioned  fedora>=41  kubernetes{1.29,1.30,1.31,1.32,1.33,1.34}  @model
versioned  fedora>=41  kubernetes{1.29,1.30,1.31,1.32,1.33,1.34}-kubeadm  @model
versioned  fedora>=41  cri-o{1.29,1.30,1.31,1.32,1.33,1.34}  @model
versioned  suse  php{7,8}  @model

renamed  rh  openshift-hyperkube openshift-kubelet  @openshift-938528f
renamed  most  docker-engine docker-ce  @model

pair  deb  chrony ntp openntpd systemd-timesyncd  @apt
pair  deb  chrony ntpsec openntpd systemd-timesyncd  @apt
pair  deb  postfix exim4-daemon-light exim4-daemon-heavy sendmail-bin nullmailer msmtp-mta ssmtp  @apt
pair  deb  libcurl4-openssl-dev libcurl4-gnutls-dev  @apt
pair  deb  vsftpd pure-ftpd  @apt
pair  debian>=12 ubuntu>=24.04  ufw iptables-persistent  @apt
pair  debian>=12 ubuntu>=24.04  ufw netfilter-persistent  @apt
pair  deb  docker.io docker-ce  @model
pair  deb  containerd containerd.io  @model
pair  deb  docker.io containerd.io  @model
pair  deb  runc containerd.io  @model
pair  ubuntu el>=8 fedora  mariadb-server mysql-server  @model
pair  ubuntu  mariadb-client mysql-client  @model
pair  ubuntu  libmariadb-dev libmysqlclient-dev  @model
pair  el=8  bind bind9.16  @model
pair  el=9  bind bind9.18  @model
pair  el>=8  mariadb mysql  @model
pair  el>=8  mariadb-devel mysql-devel  @model
pair  el>=8 fedora  runc containerd.io  @model
pair  el>=8 fedora  podman-docker docker-ce  @model
pair  fedora  moby-engine docker-ce  @model
pair  el>=9 fedora  curl curl-minimal  @model
pair  el>=8 fedora  coreutils coreutils-single  @model
pair  arch  rust rustup  @model
pair  debian>=13  rustc rustup  @apt
pair  debian>=13  cargo rustup  @apt
pair  fedora  ffmpeg ffmpeg-free  @model
`;
