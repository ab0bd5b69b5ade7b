/** Storage, virtual machines and containers. */
export const PACKAGES_STORAGE = `
# Storage
device-mapper:
  device-mapper  in rpm alpine arch  no deb  @apt images c7 a9 f40 leap
  dmsetup  in deb  no rh alpine arch  @apt u20
device-mapper-library:
  device-mapper-libs  in el fedora amazon alpine  no deb openeuler arch  @apt images c7 a9 f40 kubespray-e1392c6
  libdevmapper1.02.1  in deb  no rpm alpine arch  @apt u20
  device-mapper
thin-provisioning:
  device-mapper-persistent-data  in el fedora amazon  no deb alpine arch  @apt images c7 a9 f40
  thin-provisioning-tools  in deb suse alpine arch openeuler  no el fedora amazon  @apt leap u20
multipath:
  device-mapper-multipath  in el fedora amazon  no deb alpine arch  @apt images c7 a9 f40
  multipath-tools  in deb suse alpine arch openeuler  no el fedora amazon  @apt leap u20
iscsi-initiator:
  open-iscsi  in deb suse alpine arch openeuler  no el fedora amazon  @apt lcitool leap u20
  iscsi-initiator-utils  in el fedora amazon  no deb alpine arch  @apt images lcitool c7 a9 f40
targetcli:
  targetcli  in el fedora alpine  no deb  @apt c7 f40
  targetcli-fb  in deb  no el fedora  @apt u20
sg3-utils:
  sg3-utils  in deb  no rh  @apt u20
  sg3_utils  in rpm alpine arch  @images c7 a9 f40 leap
btrfs:
  btrfs-progs  in deb el=7 oracle>=8 fedora amazon=2 alpine arch  epel rhel>=8 rocky>=8 centos>=9 almalinux=8..9  @apt c7 f40 u20 leapp
  btrfsprogs  in suse  no deb rh alpine arch  @apt leap
  btrfs-tools  in debian=10  no debian>=11 ubuntu rpm alpine arch  @apt
exfat:
  exfatprogs  in debian>=11 ubuntu>=22.04 el>=9 fedora suse alpine arch  no ubuntu=20.04  @apt a9 f40 leap
  exfat-utils  in debian<=11 ubuntu=20.04 arch  no debian>=12 ubuntu>=22.04 el  @apt u20
ntfs-3g  in deb fedora suse alpine arch  epel el  @apt f40 leap u20
zfs:
  zfsutils-linux  in deb  no rpm alpine arch  @apt u20
  zfs  in alpine  no deb el fedora amazon arch  @apt
gdisk:
  gdisk  in deb el<=9 fedora amazon openeuler  @apt images c7 f40 u20
  gptfdisk  in suse alpine arch  no deb  @apt leap
growpart:
  cloud-utils-growpart  in el fedora amazon alpine  no deb  @apt images lcitool c7 f40
  cloud-guest-utils  in deb arch  no rh  @apt lcitool u20
  growpart  in suse  no deb  @apt leap
cryptsetup:
  cryptsetup  in most  @apt images c7 a9 f40 leap u20
  cryptsetup-bin  in deb  no rpm alpine arch  @apt u20
nfs-client:
  nfs-common  in deb  no rpm alpine arch  @apt lcitool u20
  nfs-utils  in rh alpine arch  via suse  no deb  @apt images lcitool c7 a9 f40
  nfs-client  in suse  @leap
nfs-server:
  nfs-kernel-server  in deb suse  no rh alpine arch  @apt leap u20
  nfs-utils
sshfs:
  sshfs  in deb suse alpine arch  @apt leap u20
  fuse-sshfs  in fedora  no deb alpine arch  @apt f40
fuse2-library:
  libfuse2  in debian<=12 ubuntu<=22.04 suse  via debian=13 ubuntu=24.04  no rh alpine arch  @apt leap u20
  libfuse2t64  in debian=13 ubuntu>=24.04  @apt
  fuse-libs  in el fedora amazon  no deb  @apt images c7 a9 f40
gluster-client:
  glusterfs-client  in deb  @apt u20
  glusterfs-fuse  in el<=9 fedora  no deb  @apt c7 f40
  glusterfs  in suse arch  no deb  @apt leap
aufs-tools  in debian=10 ubuntu=20.04  no debian>=11 ubuntu>=22.04 rpm alpine arch  @apt u20
mergerfs  in deb  @apt u20
iso-tools:
  genisoimage  in deb el<=8 fedora amazon=2  @apt images lcitool c7 f40 u20
  mkisofs  in suse  via el<=8 fedora  @leap
  cdrkit  in alpine  no deb  @apt lcitool
  xorriso  in most  @apt lcitool c7 f40 leap u20

# Virtual machines and containers
docker:
  docker.io  in deb  no rpm alpine arch  @apt u20
  moby-engine  in fedora  no deb  @apt f40
  docker  in amazon suse alpine arch centos=7 openeuler  via el>=8 fedora  no debian>=13  @apt leap
  docker-ce  no debian ubuntu el fedora amazon suse alpine arch by download.docker.com  @apt
docker-compose:
  docker-compose  in debian ubuntu<=24.04 fedora suse arch  no el>=8 amazon  @apt f40 leap u20
  docker-compose-v2  in ubuntu  no debian rpm alpine arch  @apt
  docker-cli-compose  in alpine  no deb rpm arch  @apt
podman,buildah,skopeo  in debian>=11 ubuntu>=22.04 el fedora suse alpine arch  no debian=10 ubuntu=20.04  @apt f40 leap
containerd  in debian>=11 ubuntu fedora amazon suse alpine arch  @apt f40 leap u20
cni-plugins:
  containernetworking-plugins  in debian>=11 ubuntu el<=9 fedora  @apt images f40 u20
  cni-plugins  in suse alpine arch  no deb  @apt leap
libvirt-daemon:
  libvirt-daemon-system  in deb  no rpm alpine arch  @apt u20
  libvirt  in el fedora suse alpine arch  no deb  @apt c7 f40 leap
  libvirt-daemon  in deb el fedora suse alpine  @apt c7 f40 leap u20
  libvirt-bin  no deb rpm alpine arch  @apt
libvirt-client:
  libvirt-clients  in deb  no rpm alpine arch  @apt u20
  libvirt-client  in el fedora suse alpine  no deb  @apt c7 f40 leap
qemu-kvm:
  qemu-kvm  in el fedora ubuntu=20.04  via debian<=13 ubuntu=22.04..24.04  no alpine arch  @apt f40 u20
  qemu-system-x86  in deb fedora arch  no el>=8  @apt f40 u20
  qemu-system-x86_64  in alpine  @model
  qemu  in debian<=11 ubuntu<=22.04 fedora suse alpine  no debian>=12 ubuntu>=24.04  @apt f40 leap u20
qemu-img:
  qemu-utils  in deb  no rpm alpine arch  @apt lcitool u20
  qemu-img  in rh suse alpine arch  no deb  @apt images c7 f40 leap
  qemu-tools  in suse  no deb  @apt lcitool leap
virt-install:
  virt-install  in el fedora suse alpine arch debian>=13  @apt c7 f40 leap
  virtinst  in deb  no rpm alpine arch  @apt u20
libguestfs-tools:
  libguestfs-tools  in deb el<=8  via el>=9 fedora  @apt u20
  guestfs-tools  in debian>=12 ubuntu>=22.04 el>=9 fedora suse arch  no debian<=11 ubuntu=20.04 el<=8  @apt f40 leap
uefi-firmware:
  ovmf  in deb alpine  @apt u20
  edk2-ovmf  in el>=8 fedora arch  no deb  @apt
openvswitch:
  openvswitch-switch  in deb  no rh alpine arch  @apt u20
  openvswitch  in fedora suse alpine arch openeuler  no deb  @apt f40 leap
`;
