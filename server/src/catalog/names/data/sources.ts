export interface Source {
  readonly title: string;
  /** Selectors of the hosts on which it shows that a name exists, or does not. It says nothing of other hosts. */
  readonly present?: readonly string[];
  readonly missing?: readonly string[];
}

const LISTS = 'openmainframeproject/software-discovery-tool-data';

/** By the id that rows cite after `@`. Reports and commits are named as on GitHub. */
export const SOURCES: Readonly<Record<string, Source>> = {
  model: { title: 'model-labelled' },

  apt: { title: "Debian's package index, with Provides", present: ['debian>=11'], missing: ['debian>=11'] },
  contents: { title: "Debian's index of packaged files", present: ['debian=11..12', 'sid'] },
  debs: { title: 'the files and NEWS of the packages of Debian 12 and 13', present: ['debian=12..13'], missing: ['debian=12..13'] },
  'freebsd-group': { title: 'etc/group in freebsd/freebsd-src@023fc80', present: ['freebsd'], missing: ['freebsd'] },
  images: { title: 'images recorded in osbuild/manifest-db@8e05a89', present: ['rhel-8', 'rhel-9', 'rhel-10', 'centos>=9'] },
  kernels: { title: 'the kernels of Debian 11 to 13, as booted, and their modules', present: ['debian=11..13'], missing: ['debian=11..13'] },
  lcitool: {
    title: 'package lists that libvirt/libvirt-ci tests',
    present: ['debian=10', 'ubuntu', 'almalinux', 'fedora=42..43', 'alpine', 'opensuse'],
  },
  leapp: { title: 'removals in AlmaLinux/leapp-data@83fb831', missing: ['el=8'] },
  c7: { title: `${LISTS}@dfd5518 (ClefOS 7, a rebuild)`, present: ['centos-7'] },
  a9: { title: `${LISTS}@dfd5518`, present: ['almalinux-9'] },
  f40: { title: `${LISTS}@dfd5518`, present: ['fedora-40'] },
  leap: { title: `${LISTS}@dfd5518`, present: ['opensuse-leap-15.6'] },
  u20: { title: `${LISTS}@f7d863b`, present: ['ubuntu-20.04'] },

  // Reports of a name that a host lacks.
  'armbian-6527': { title: 'armbian/build#6527', missing: ['ubuntu=24.04'] },
  'ceph-881': { title: 'ceph/ceph-cm-ansible#881', missing: ['ubuntu=26.04'] },
  'cinch-250': { title: 'RedHatQE/cinch#250', missing: ['fedora'] },
  'compliance-12171': { title: 'ComplianceAsCode/content#12171', missing: ['el=10'] },
  'compliance-14439': { title: 'ComplianceAsCode/content#14439', missing: ['suse=16'] },
  'compliance-14698': { title: 'ComplianceAsCode/content#14698 and os-autoinst/openQA#6969', missing: ['suse=16'] },
  'crowdsec-4188': { title: 'crowdsecurity/crowdsec#4188', missing: ['el=10'] },
  'dev-scripts-1630': { title: 'openshift-metal3/dev-scripts#1630', missing: ['el=9'] },
  'examples-217': { title: 'ansible/ansible-examples#217', missing: ['el=7'] },
  'invidious-103': { title: 'tmiland/invidious-updater#103', missing: ['el=9'] },
  'irods-174': { title: 'irods/irods_capability_automated_ingest#174', missing: ['el=7'] },
  'jenkins-role-349': { title: 'geerlingguy/ansible-role-jenkins#349', missing: ['amazon=2'] },
  'k3s-419': { title: 'k3s-io/k3s-ansible#419', missing: ['el=10'] },
  'kubeop-27': { title: 'kubeop/k8s#27', missing: ['ubuntu=24.04'] },
  'kubespray-50fbfa2': { title: 'kubernetes-sigs/kubespray@50fbfa2a9', missing: ['suse=15.6'] },
  'kubespray-747d8bb': { title: 'kubernetes-sigs/kubespray@747d8bb4c', missing: ['suse=15.6'] },
  'kubespray-e1392c6': { title: 'kubernetes-sigs/kubespray@e1392c65b', missing: ['openeuler=22.03'] },
  'kubespray-f8fadf5': { title: 'kubernetes-sigs/kubespray@f8fadf53c', missing: ['el=8'] },
  'lamp-277': { title: 'teddysun/lamp#277', missing: ['ubuntu=24.04'] },
  'lastpass-710': { title: 'lastpass/lastpass-cli#710', missing: ['ubuntu=24.04'] },
  'linuxgsm-4570': { title: 'GameServerManagers/LinuxGSM#4570', missing: ['el=9'] },
  'lkp-341': { title: 'intel/lkp-tests#341', missing: ['el=9'] },
  'newrelic-208': { title: 'newrelic/infrastructure-agent-ansible#208', missing: ['amazon=2023'] },
  'newrelic-210': { title: 'newrelic/infrastructure-agent-ansible#210', missing: ['el=9'] },
  'ntp-role-71': { title: 'geerlingguy/ansible-role-ntp#71', missing: ['el=8'] },
  'oneinstack-258': { title: 'oneinstack/oneinstack#258', missing: ['el=8'] },
  'php-mysql-role-10': { title: 'geerlingguy/ansible-role-php-mysql#10', missing: ['el=8'] },
  'php-role-6d25f7a': { title: 'geerlingguy/ansible-role-php@6d25f7a', missing: ['el=9'] },
  'podman-systemd-16': { title: 'ikke-t/podman-container-systemd#16', missing: ['raspbian'] },
  'pyenv-role-45': { title: 'avanov/ansible-galaxy-pyenv#45', missing: ['el=8'] },
  'pyvista-20': { title: 'pyvista/setup-headless-display-action#20', missing: ['ubuntu=24.04'] },
  'rconfig-41': { title: 'rconfig/rconfig#41', missing: ['el=9'] },
  'runner-images-11028': { title: 'actions/runner-images#11028', missing: ['ubuntu=24.04'] },
  'samples-2': { title: 'Rudd-O/ansible-samples#2', missing: ['el=7'] },
  'scripts-209': { title: 'akhilnarang/scripts#209', missing: ['ubuntu=24.04'] },
  'sftp-role-52': { title: 'johanmeiring/ansible-sftp#52', missing: ['el=8'] },
  'amazon-683': { title: 'amazonlinux/amazon-linux-2023#683', missing: ['amazon=2023'] },
  'sshd-role-d680a47': { title: 'willshersystems/ansible-sshd@d680a47', present: ['opensuse-tumbleweed'], missing: ['opensuse-tumbleweed'] },
  'stereum-2303': { title: 'stereum-dev/ethereum-node#2303', missing: ['ubuntu=26.04'] },
  'threatstack-87': { title: 'threatstack/threatstack-ansible#87', missing: ['ubuntu=22.04'] },
  'wazuh-456': { title: 'wazuh/wazuh-indexer#456', missing: ['ubuntu=24.04'] },
  'xo-installer-304': { title: 'ronivay/XenOrchestraInstallerUpdater#304', missing: ['el=10'] },
  'yugabyte-4561': { title: 'yugabyte/yugabyte-db#4561', missing: ['amazon=2'] },

  // Reports of packages that a host has, and that conflict.
  'amazon-791': { title: 'amazonlinux/amazon-linux-2023#791', present: ['amazon=2023'] },
  'redpanda-128': { title: 'redpanda-data/redpanda-ansible-collection#128', present: ['amazon=2023'] },
  'openshift-41abe22': { title: 'openshift/openshift-ansible@41abe22e6', present: ['el'] },
  'openshift-938528f': { title: 'openshift/openshift-ansible@938528fbb', present: ['el'] },
};
