/** Modules that set up repositories, keys and package settings. */
import type { ModuleEntries } from './entry';

const DEBIAN = 'A host of the Debian family.';
const STATE = 'state str=present|absent: Whether it is there.';
const CERTS = 'validate_certs bool: Check TLS certificates.';

export const REPOSITORY_MODULES: ModuleEntries = {
  apt_key: {
    doc: 'Adds or removes a key that apt trusts.',
    needs: 'The apt-key program, which is gone from Debian 13 and Ubuntu 25.04: there, save the key as a file and name it in `signed-by`.',
    programs: ['apt-key', 'gpg'],
    options: `
      id str: The key’s id or fingerprint.
      url str: Where to download the key.
      keyserver str: The server to fetch the key from.
      data str: The key itself.
      file str: The path of a key file on the host.
      keyring str: The keyring file to change.
      ${STATE}
      ${CERTS}`,
  },
  apt_repository: {
    doc: 'Adds or removes a one-line apt source or a PPA.',
    needs: DEBIAN,
    programs: ['apt-get'],
    options: `
      repo str: The source line, or \`ppa:owner/name\`.
      filename str: The file in sources.list.d, without \`.list\`.
      codename str: The Ubuntu release to use for a PPA.
      update_cache|update-cache bool: Refresh the package lists after a change.
      install_python_apt bool: Install python3-apt if it is missing.
      mode str: The file’s permissions.
      ${STATE}
      ${CERTS}`,
  },
  deb822_repository: {
    doc: 'Writes an apt source in the deb822 format, with its key. It does not refresh the package lists.',
    needs: 'A host of the Debian family with python3-debian, and ansible-core 2.15 or later.',
    libraries: ['debian:python-debian'],
    options: `
      name str: Names the source and its file.
      types list=deb|deb-src: Binary or source packages.
      uris list: The repository’s addresses.
      suites list: The releases, such as \`bookworm\`.
      components list: The sections, such as \`main\`.
      architectures list: Debian’s names of the architectures, such as \`amd64\`.
      signed_by str: The key: a URL, a path, a fingerprint or the key itself.
      enabled bool: Whether apt uses the source.
      trusted bool: Use the source without checking signatures.
      install_python_debian bool: Install python3-debian if it is missing. From ansible-core 2.20.
      ${STATE}`,
  },
  debconf: {
    doc: 'Answers a Debian package’s configuration question ahead of time.',
    needs: DEBIAN,
    programs: ['debconf-show', 'debconf-set-selections'],
    options: `
      name|pkg str: The package.
      question|selection|setting str: The question’s id.
      value|answer str: The answer.
      vtype str=boolean|error|multiselect|note|password|seen|select|string|text|title: The kind of answer.
      unseen bool: Leave the question marked as not yet asked.`,
  },
  dpkg_selections: {
    doc: 'Holds or releases a Debian package.',
    needs: DEBIAN,
    programs: ['dpkg'],
    options: `
      name str: The package.
      selection str=install|hold|deinstall|purge: What dpkg should do with it.`,
  },
  yum_repository: {
    doc: 'Writes or removes a repository for yum and dnf.',
    needs: 'The folder /etc/yum.repos.d, or the one named in `reposdir`.',
    options: `
      name str: The repository’s id.
      description str: Its readable name.
      baseurl list: Its addresses.
      mirrorlist str: The address of a list of mirrors.
      metalink str: The address of a metalink file.
      enabled bool: Whether it is used.
      gpgcheck bool: Check the signatures of packages.
      repo_gpgcheck bool: Check the signature of the metadata.
      gpgkey list: The addresses of its keys.
      exclude|excludepkgs list: Packages to hide.
      includepkgs list: The only packages to show.
      module_hotfixes bool: Show its packages even where a module stream would hide them.
      priority str: Its rank among repositories; the lowest wins.
      proxy str: The proxy to reach it through.
      sslverify|validate_certs bool: Check its TLS certificate.
      file str: The file to write, without \`.repo\`.
      reposdir str: The folder of that file.
      ${STATE}`,
  },
  rpm_key: {
    doc: 'Adds or removes a key that rpm trusts.',
    needs: 'A host with rpm and gpg.',
    programs: ['rpm', 'gpg'],
    options: `
      key str: A URL, a path on the host, or the id of a key to remove.
      fingerprint list: The fingerprints that the key may have.
      ${STATE}
      ${CERTS}`,
  },
  zypper_repository: {
    doc: 'Adds or removes a zypper repository.',
    needs: 'A host of the Suse family.',
    programs: ['zypper'],
    options: `
      name str: The repository’s alias.
      repo str: Its address, or that of a .repo file.
      description str: Its readable name.
      enabled bool: Whether it is used.
      priority int: Its rank among repositories; the lowest wins.
      autorefresh|refresh bool: Let zypper refresh it by itself.
      runrefresh bool: Refresh it now.
      auto_import_keys bool: Trust its key.
      disable_gpg_check bool: Accept unsigned packages.
      overwrite_multiple bool: Replace every repository with this name or address.
      ${STATE}`,
  },
  pacman_key: { doc: 'Adds or removes a key that pacman trusts.', needs: 'A host of the Archlinux family.', programs: ['pacman-key', 'gpg'] },
  flatpak_remote: { doc: 'Adds or removes a Flatpak remote.', needs: 'The flatpak program.', programs: ['flatpak'] },
  copr: { doc: 'Turns a Fedora Copr repository on or off.', needs: 'A host with dnf and dnf-plugins-core.', programs: ['dnf'] },
  dnf_config_manager: {
    doc: 'Turns dnf repositories on or off.',
    needs: 'A host with dnf and dnf-plugins-core.',
    programs: ['dnf'],
    options: `
      name list: The repositories’ ids, such as \`crb\`.
      state str=enabled|disabled: Whether they are used.`,
  },
  dnf_versionlock: { doc: 'Locks packages at their versions.', needs: 'A host with dnf and its versionlock plugin.', programs: ['dnf'] },
  yum_versionlock: { doc: 'Locks packages at their versions.', needs: 'A host with yum and its versionlock plugin.', programs: ['yum'] },
  rhsm_repository: { doc: 'Turns Red Hat’s repositories on or off.', needs: 'A registered RHEL host.', programs: ['subscription-manager'] },
  redhat_subscription: { doc: 'Registers a host with Red Hat.', needs: 'subscription-manager, as on RHEL.', programs: ['subscription-manager'] },
};
