/** Modules that install packages. */
import type { ModuleEntries } from './entry';

const STATE = 'Whether the packages are installed.';
const ANY_STATE = `state str=present|absent|latest|installed|removed: ${STATE}`;
const REFRESH = 'Refresh the package lists first.';
const MODULE_DEPS = 'auto_install_module_deps bool: Install the Python binding that the module needs. From ansible-core 2.19.';

const YUM = `
  name|pkg list: Package names, globs, groups (\`@name\`), or the paths or URLs of RPM files.
  ${ANY_STATE}
  update_cache|expire-cache bool: ${REFRESH}
  enablerepo list: Repositories to turn on for this task.
  disablerepo list: Repositories to turn off for this task.
  exclude list: Packages to leave alone.
  allow_downgrade bool: Allow a version older than the installed one.
  autoremove bool: Remove dependencies that nothing needs any more.
  bugfix bool: With \`state: latest\`, apply only bug fixes.
  security bool: With \`state: latest\`, apply only security updates.
  update_only bool: With \`state: latest\`, update installed packages and install no new ones.
  cacheonly bool: Work from the cache, downloading no metadata.
  conf_file str: Another configuration file.
  disable_excludes str: Ignore the configured excludes: \`all\`, \`main\` or a repository’s id.
  disable_gpg_check bool: Accept unsigned packages.
  disable_plugin list: Plugins to turn off for this task.
  enable_plugin list: Plugins to turn on for this task.
  download_only bool: Download the packages without installing them.
  download_dir str: Where \`download_only\` puts them.
  install_weak_deps bool: Also install recommended packages.
  installroot str: Install under another root folder.
  list str: Return a listing and change nothing: \`installed\`, \`updates\`, \`available\`, \`repos\` or a name.
  lock_timeout int: The seconds to wait for another package operation.
  releasever str: Take packages from this release.
  skip_broken bool: Pass over packages that cannot be installed.
  sslverify bool: Check the repositories’ TLS certificates.
  validate_certs bool: Check the TLS certificate when a package is given as a URL.`;

const DNF = `${YUM}
  allowerasing bool: Remove installed packages that conflict, in the same transaction.
  best bool: Fail unless the newest version can be installed. From ansible-core 2.17.
  nobest bool: Accept an older version when the newest cannot be installed.`;

export const PACKAGE_MODULES: ModuleEntries = {
  package: {
    doc: 'Hands its options, untranslated, to the host’s own package module.',
    needs: 'A package manager that Ansible detects, which ostree hosts and Flatcar lack.',
    options: `
      name list: The packages, as the host’s distribution names them.
      state str=present|absent|latest: ${STATE}
      use str: The module to use in place of the detected one.`,
  },
  apt: {
    doc: 'Installs, upgrades and removes Debian packages.',
    needs: 'A host of the Debian family; it installs python3-apt by itself, except in check mode.',
    programs: ['apt-get'],
    options: `
      name|package|pkg list: Package names, each perhaps with \`=version\`.
      state str=present|absent|latest|build-dep|fixed: ${STATE}
      update_cache|update-cache bool: ${REFRESH}
      cache_valid_time int: Refresh the package lists only if they are older than this many seconds.
      update_cache_retries int: How often a failed refresh is tried again.
      update_cache_retry_max_delay int: The most seconds between those tries.
      deb str: The path or URL of a .deb file to install.
      purge bool: On removal, delete configuration files too.
      upgrade str=dist|full|safe|yes|no: Upgrade every package.
      only_upgrade bool: Upgrade the packages only if they are installed.
      default_release|default-release str: Prefer packages of this release, such as backports.
      install_recommends|install-recommends bool: Also install recommended packages.
      allow_downgrade|allow-downgrade|allow_downgrades|allow-downgrades bool: Allow a version older than the installed one.
      allow_unauthenticated|allow-unauthenticated bool: Accept unsigned packages.
      allow_change_held_packages bool: Allow changes to packages that are on hold.
      autoremove bool: Remove dependencies that nothing needs any more.
      fail_on_autoremove bool: Fail rather than remove any package.
      autoclean bool: Delete cached files of packages that can no longer be downloaded.
      clean bool: Delete all cached package files.
      dpkg_options str: Options for dpkg, parted by commas.
      force bool: Turn off apt’s safety checks, signatures included.
      force_apt_get bool: Use apt-get even where aptitude is installed.
      lock_timeout int: The seconds to wait for another package operation.
      policy_rc_d int: The exit code of a temporary policy-rc.d; 101 keeps services from starting.
      ${MODULE_DEPS}`,
  },
  yum: {
    doc: 'Installs, upgrades and removes RPM packages with yum, or with dnf where the host has that.',
    needs: 'A host with yum or dnf; from ansible-core 2.17 it is another name for `dnf`, and no longer works on EL 7 or Amazon Linux 2.',
    options: `${YUM}
      use_backend str=auto|yum|yum4|dnf|dnf4|dnf5: The backend to use in place of the detected one.`,
  },
  dnf: {
    doc: 'Installs, upgrades and removes RPM packages with dnf 4 or 5.',
    needs: 'A host with dnf and its Python binding, and not booted from ostree.',
    options: `${DNF}
      use_backend str=auto|yum|yum4|dnf|dnf4|dnf5: The backend to use in place of the detected one.`,
  },
  dnf5: {
    doc: 'Installs, upgrades and removes RPM packages with dnf 5.',
    needs: 'A host with dnf 5 (Fedora 41 and later) and python3-libdnf5, which ansible-core 2.19 and later install by themselves.',
    options: `${DNF}
      ${MODULE_DEPS}`,
  },
  zypper: {
    doc: 'Installs, upgrades and removes packages, patterns and patches on SUSE.',
    needs: 'A host of the Suse family.',
    programs: ['zypper'],
    options: `
      name|pkg list: Package names, or the paths or URLs of RPM files.
      state str=present|absent|latest|installed|removed|dist-upgrade: ${STATE}
      type str=package|patch|pattern|product|srcpackage|application: What the names stand for.
      update_cache|refresh bool: ${REFRESH}
      disable_recommends bool: Leave out recommended packages.
      disable_gpg_check bool: Accept unsigned packages.
      auto_import_keys bool: Trust new repository keys.
      allow_vendor_change bool: Let a package come from another vendor than the installed one.
      clean_deps bool: On removal, remove dependencies that nothing needs any more.
      force bool: Allow downgrades, and changes of vendor or architecture.
      force_resolution bool: Let zypper settle conflicts, by removal if it must.
      oldpackage bool: Allow a version older than the installed one.
      replacefiles bool: Overwrite files that belong to other packages.
      extra_args str: More arguments, after the subcommand.
      extra_args_precommand str: More arguments, before the subcommand.
      quiet bool: Run zypper with \`--quiet\`.
      simple_errors bool: Report errors as plain text instead of XML.
      skip_post_errors bool: Do not fail when a package’s post-install script does.`,
  },
  pacman: {
    doc: 'Installs, upgrades and removes packages on Arch Linux.',
    needs: 'A host of the Archlinux family.',
    programs: ['pacman'],
    options: `
      name|package|pkg list: Package names, groups or files.
      ${ANY_STATE}
      update_cache bool: ${REFRESH}
      upgrade bool: Upgrade every package.
      force bool: Remove without checking dependencies, or refresh even fresh lists.
      remove_nosave bool: On removal, keep no copy of changed configuration files.
      reason str=dependency|explicit: The install reason to record.
      reason_for str=all|new: The packages that get that reason.
      executable str: Another program with pacman’s arguments.
      extra_args str: More arguments for installing and removing.
      update_cache_extra_args str: More arguments for refreshing.
      upgrade_extra_args str: More arguments for upgrading.`,
  },
  apk: {
    doc: 'Installs, upgrades and removes packages on Alpine Linux.',
    needs: 'An Alpine host.',
    programs: ['apk'],
    options: `
      name list: Package names.
      ${ANY_STATE}
      update_cache bool: ${REFRESH}
      upgrade bool: Upgrade every package.
      available bool: On upgrade, take the repositories’ versions even where they are older.
      no_cache bool: Keep no local cache.
      repository list: Repositories to use in place of the configured ones.
      world str: The file that lists the wanted packages.`,
  },
  swupd: {
    doc: 'Installs and removes bundles on Clear Linux.',
    needs: 'A Clear Linux host.',
    programs: ['swupd'],
    options: `
      name|bundle str: One bundle.
      state str=present|absent: Whether the bundle is installed.
      update bool: Update the system.
      verify bool: Check and repair the system’s files.
      manifest|release|version int: The release to verify against.
      format str: The suffix of the version files.
      url str: The server for both versions and content.
      contenturl str: The server for content.
      versionurl str: The server for versions.`,
  },
  rpm_ostree_pkg: {
    doc: 'Layers packages on an ostree host. They are usable after a reboot, or at once with `apply_live`.',
    needs: 'A host booted from ostree, such as Fedora CoreOS.',
    programs: ['rpm-ostree'],
    options: `
      name|pkg list: Package names.
      state str=present|absent: Whether the packages are layered.
      apply_live bool: Change the running system too.`,
  },
  rhel_rpm_ostree: {
    doc: 'Checks that packages are part of an ostree image, and fails if not. It installs nothing.',
    needs: 'A host booted from ostree.',
    programs: ['rpm-ostree'],
    options: `
      name|pkg list: Package names.
      ${ANY_STATE}`,
  },
  rpm_ostree_upgrade: { doc: 'Stages the newest image on an ostree host.', needs: 'A host booted from ostree.', programs: ['rpm-ostree'] },
  pip: {
    doc: 'Installs and removes Python packages.',
    needs: 'pip, and a virtualenv or `break_system_packages` where the system’s Python is externally managed (PEP 668).',
    programs: ['pip'],
    options: `
      name list: Requirements, such as \`PyYAML>=6\`.
      state str=present|absent|latest|forcereinstall: ${STATE}
      version str: The version, when there is one name.
      requirements str: The path of a requirements file on the host.
      virtualenv str: The virtual environment to install into; made if missing.
      virtualenv_command str: The command that makes it, such as \`python3 -m venv\`.
      virtualenv_python str: The Python to make it with.
      virtualenv_site_packages bool: Let it see the system’s packages.
      break_system_packages bool: Install into an externally managed Python all the same. From ansible-core 2.17.
      executable str: The pip to run. Not together with \`virtualenv\`.
      extra_args str: More arguments for pip.
      editable bool: Install in editable mode.
      chdir str: The folder to run in.
      umask str: The umask to install with, in octal.`,
  },
  portage: {
    doc: 'Builds and removes packages on Gentoo.',
    needs: 'A host of the Gentoo family.',
    programs: ['emerge'],
    options: `
      package|name list: Package atoms or sets.
      state str=present|absent|latest|installed|removed|emerged|unmerged: ${STATE}`,
  },
  pkgng: {
    doc: 'Installs, upgrades and removes packages on FreeBSD.',
    needs: 'A FreeBSD or DragonFly host.',
    programs: ['pkg'],
    options: `
      name|pkg list: Package names.
      state str=present|absent|latest: ${STATE}`,
  },
  homebrew: {
    doc: 'Installs, upgrades and removes Homebrew formulae.',
    needs: 'Homebrew, run as a user other than root.',
    programs: ['brew'],
    options: `
      name|formula|package|pkg list: Formula names.
      state str=present|absent|latest|installed|removed|uninstalled|upgraded|head|linked|unlinked: ${STATE}
      update_homebrew bool: Update Homebrew itself first.`,
  },
  snap: {
    doc: 'Installs and removes snaps.',
    needs: 'A running snapd, which only Ubuntu has from the start.',
    programs: ['snap'],
    options: `
      name list: Snap names or files.
      state str=present|absent|enabled|disabled: Whether the snaps are installed.
      classic bool: Allow a snap that runs unconfined.
      channel str: The channel to follow.`,
  },
  flatpak: {
    doc: 'Installs and removes Flatpak applications.',
    needs: 'The flatpak program and a remote.',
    programs: ['flatpak'],
    options: `
      name list: Application ids, or the URLs of .flatpakref files.
      state str=present|absent|latest: Whether the applications are installed.
      method str=system|user: Install for everyone, or for this user.
      remote str: The remote to install from.`,
  },
  package_facts: {
    doc: 'Lists the installed packages in `ansible_facts.packages`.',
    needs: 'A package database and, for rpm and apt, its Python binding: Fedora CoreOS has no python3-rpm.',
    options: `
      manager list: The package managers to ask: \`auto\`, \`rpm\`, \`apt\`, \`pacman\`, \`apk\`, \`portage\`, \`pkg\`, \`pkg_info\`.
      strategy str=first|all: Stop at the first manager that answers, or ask all.`,
  },
};
