import type { Semantics } from './semantics';

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** The modules of ansible.builtin in any version from 2.14, under all their names. */
export const BUILTIN_MODULES: ReadonlySet<string> = new Set(
  words(`
  add_host apt apt_key apt_repository assemble assert async_status blockinfile command copy cron deb822_repository debconf debug dnf dnf5
  dpkg_selections expect fail fetch file find gather_facts get_url getent git group group_by hostname import_playbook import_role import_tasks
  include include_role include_tasks include_vars iptables known_hosts lineinfile meta mount_facts package package_facts pause ping pip raw
  reboot replace rpm_key script service service_facts set_fact set_stats setup shell slurp stat subversion systemd systemd_service sysvinit
  tempfile template unarchive uri user validate_argument_spec wait_for wait_for_connection yum yum_repository`),
);

/** The modules that we know of other collections. The first collection is their home; the rest are former or later ones. */
const COLLECTIONS: readonly (readonly [collections: string, modules: string])[] = [
  ['ansible.posix', 'acl authorized_key mount patch rhel_rpm_ostree rpm_ostree_upgrade seboolean selinux synchronize sysctl'],
  ['ansible.posix community.general', 'firewalld firewalld_info'],
  [
    'community.general',
    `alternatives apk apt_rpm archive atomic_container copr dnf_config_manager dnf_versionlock flatpak flatpak_remote gem
    homebrew homebrew_cask homebrew_services homebrew_tap htpasswd ini_file launchd locale_gen macports make mas modprobe npm openbsd_pkg opkg
    osx_defaults pacman pacman_key pipx pkgin pkgng portage portinstall sysrc redhat_subscription rhsm_repository rpm_ostree_pkg sefcontext selinux_permissive selogin seport snap swupd timezone ufw xbps xml
    yum_versionlock zypper zypper_repository`,
  ],
  ['kubernetes.core community.kubernetes', 'helm helm_info helm_plugin helm_repository k8s k8s_drain k8s_exec k8s_info k8s_scale'],
  [
    'community.docker community.general',
    'docker_compose_v2 docker_container docker_image docker_login docker_network docker_swarm docker_volume',
  ],
  ['community.mysql ansible.mysql', 'mysql_db mysql_info mysql_query mysql_replication mysql_user mysql_variables'],
  [
    'community.postgresql community.general',
    'postgresql_db postgresql_ext postgresql_privs postgresql_query postgresql_schema postgresql_user',
  ],
  ['community.crypto', 'openssl_csr openssl_pkcs12 openssl_privatekey openssl_publickey x509_certificate x509_certificate_info'],
  ['community.mongodb', 'mongodb_replicaset mongodb_user'],
  ['community.libvirt', 'virt virt_net virt_pool'],
  ['containers.podman', 'podman_container podman_image'],
];

const COLLECTIONS_OF = new Map(
  COLLECTIONS.flatMap(([collections, modules]) => words(modules).map((name) => [name, words(collections)] as const)),
);
const SYNONYMS = new Map([
  ['systemd_service', 'systemd'],
  ['gather_facts', 'setup'],
]);

function shortName(written: string): string {
  const parts = written.split('.');
  const name = parts.at(-1) ?? written;
  if (parts.length < 3) return written;
  const collection = parts.slice(0, 2).join('.');
  // ansible.builtin redirects the names of modules that have moved out of it.
  const core = parts.length === 3 && (collection === 'ansible.builtin' || collection === 'ansible.legacy');
  const known = core ? BUILTIN_MODULES.has(name) || COLLECTIONS_OF.has(name) : COLLECTIONS_OF.get(name)?.includes(collection);
  return known ? name : written;
}

/** The one short name of a module that we know, under any of its spellings. Any other name comes back unchanged. */
export function moduleName(written: string, semantics: Semantics): string {
  const name = written.includes('.') ? shortName(written) : written;
  return name === 'yum' && semantics.yumIsDnf ? 'dnf' : (SYNONYMS.get(name) ?? name);
}

/** `community.general.zypper` for `zypper`. */
export function fullModuleName(name: string): string | undefined {
  const collection = BUILTIN_MODULES.has(name) ? 'ansible.builtin' : COLLECTIONS_OF.get(name)?.[0];
  return collection && `${collection}.${name}`;
}

export const withoutCollection = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
