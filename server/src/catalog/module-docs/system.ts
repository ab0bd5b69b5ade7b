/** Modules for services, SELinux, firewalls and other parts of the system. */
import type { ModuleEntries } from './entry';

const RUNNING = `
  state str=started|stopped|restarted|reloaded: What to do with the service now.
  enabled bool: Whether it starts at boot.`;
const IGNORE_STATE = 'ignore_selinux_state bool: Go on where SELinux is disabled, as in an image being built.';
const POLICY_CHANGE = `
  state str=present|absent: Whether the rule is there.
  reload bool: Reload the policy afterwards.
  ${IGNORE_STATE}`;
const NEEDS_SEOBJECT = 'SELinux enabled (permissive counts), and the Python bindings of libselinux and policycoreutils.';

export const SYSTEM_MODULES: ModuleEntries = {
  service: {
    doc: 'Starts, stops and enables a service, through the module for the host’s init system.',
    needs: 'The service under this name, which often differs between distributions.',
    options: `
      name str: The service.${RUNNING}
      sleep int: On a restart, the seconds between stop and start. Ignored by systemd.
      pattern str: Text in the process list that shows the service to be running. Ignored by systemd.
      runlevel str: The OpenRC runlevel.
      arguments|args str: More arguments for the init script.
      use str: The module to use in place of the detected one.`,
  },
  systemd: {
    doc: 'Starts, stops, enables and masks systemd units.',
    needs: 'A host with systemd, which Alpine is not.',
    programs: ['systemctl'],
    options: `
      name|service|unit str: The unit; \`.service\` may be left out.${RUNNING}
      masked bool: Whether the unit is barred from starting.
      daemon_reload|daemon-reload bool: Have systemd read its unit files again first.
      daemon_reexec|daemon-reexec bool: Restart systemd itself first.
      scope str=system|user|global: Whose units are meant.
      no_block bool: Do not wait for the job to end.
      force bool: Replace existing symlinks.`,
  },
  sysvinit: {
    doc: 'Starts, stops and enables a service through its init script.',
    needs: 'A script of that name in /etc/init.d.',
    options: `
      name|service str: The service.${RUNNING}
      runlevels list: The runlevels in which it starts.`,
  },
  service_facts: { doc: 'Lists the services in `ansible_facts.services`.', needs: 'systemd, OpenRC, SysV init or upstart.' },
  seboolean: {
    doc: 'Sets an SELinux boolean.',
    needs: 'SELinux enabled (permissive counts), and the Python bindings of libselinux and libsemanage.',
    libraries: ['selinux:', 'semanage:'],
    options: `
      name str: The boolean.
      state bool: Its value.
      persistent bool: Keep the value after a reboot.
      ${IGNORE_STATE}`,
  },
  sefcontext: {
    doc: 'Sets the SELinux context that paths should have. It relabels no file.',
    needs: NEEDS_SEOBJECT,
    libraries: ['selinux:', 'seobject:'],
    options: `
      target|path str: A regular expression for the paths.
      setype str: Their SELinux type.
      seuser str: Their SELinux user.
      selevel|serange str: Their SELinux range.
      substitute|equal str: A path whose contexts they share.
      ftype str=a|b|c|d|f|l|p|s: The kind of file; \`a\` is all.${POLICY_CHANGE}`,
  },
  seport: {
    doc: 'Gives network ports an SELinux type.',
    needs: NEEDS_SEOBJECT,
    libraries: ['selinux:', 'seobject:'],
    options: `
      ports list: Ports or ranges.
      proto str=tcp|udp|dccp|sctp: Their protocol.
      setype str: Their SELinux type.
      local bool: Consider only local changes to the policy.${POLICY_CHANGE}`,
  },
  selogin: {
    doc: 'Maps a login to an SELinux user.',
    needs: NEEDS_SEOBJECT,
    libraries: ['selinux:', 'seobject:'],
    options: `
      login str: The Linux user.
      seuser str: The SELinux user.
      selevel|serange str: The SELinux range.${POLICY_CHANGE}`,
  },
  selinux_permissive: {
    doc: 'Makes one SELinux domain permissive.',
    needs: 'An SELinux policy, and the Python binding of policycoreutils.',
    libraries: ['seobject:'],
    options: `
      domain|name str: The domain, such as \`httpd_t\`.
      permissive bool: Whether it is permissive.
      no_reload bool: Do not reload the policy afterwards.
      store str: The policy store to change.`,
  },
  selinux: {
    doc: 'Sets the mode and policy of SELinux. Turning it on or off takes a reboot.',
    needs: 'The file /etc/selinux/config and the Python binding of libselinux; SELinux may be disabled.',
    libraries: ['selinux:'],
    options: `
      state str=enforcing|permissive|disabled: The mode.
      policy str: The policy, such as \`targeted\`. Required unless \`state\` is \`disabled\`.
      configfile|conf|file str: Another configuration file.
      update_kernel_param bool: Change the kernel’s boot parameters to match.`,
  },
  firewalld: {
    doc: 'Changes the rules of firewalld.',
    needs: 'firewalld and its Python binding, which Debian and Ubuntu do not install by default.',
    libraries: ['firewall:'],
    options: `
      state str=enabled|disabled|present|absent: Whether the rule applies; \`present\` and \`absent\` are for zones.
      service str: A service that firewalld knows.
      port str: A port or range, with its protocol: \`443/tcp\`.
      rich_rule str: A rule in firewalld’s rich language.
      source str: A network to put in the zone.
      interface str: An interface to put in the zone.
      zone str: The zone to change.
      masquerade bool: Whether the zone masquerades.
      permanent bool: Keep the change after a reload.
      immediate bool: Apply a permanent change now too.
      offline bool: Work while firewalld is stopped.`,
  },
  ufw: {
    doc: 'Changes the rules of the Uncomplicated Firewall.',
    needs: 'The ufw program, which only Ubuntu has from the start.',
    programs: ['ufw'],
    options: `
      state str=enabled|disabled|reloaded|reset: What to do with the firewall.
      rule str=allow|deny|limit|reject: What happens to matching traffic.
      default|policy str=allow|deny|reject: What happens to other traffic.
      direction str=in|incoming|out|outgoing|routed: Which way the traffic goes.
      to_port|port str: The destination port.
      from_ip|from|src str: The source address.
      to_ip|dest|to str: The destination address.
      proto|protocol str=any|tcp|udp|ipv6|esp|ah|gre|igmp|vrrp: The protocol.
      name|app str: An application profile.
      delete bool: Remove the rule.
      comment str: A note on the rule.`,
  },
  alternatives: {
    doc: 'Chooses which program a generic name points to.',
    needs: 'update-alternatives, which Alpine, Arch and Flatcar lack.',
    programs: ['update-alternatives'],
    options: `
      name str: The generic name.
      path str: The real program.
      link str: The symlink. Required on RPM hosts, and for a new name.
      priority int: Its rank in automatic mode.
      state str=present|selected|auto|absent: Whether it is registered, and whether chosen.`,
  },
  locale_gen: { doc: 'Generates or removes locales.', needs: 'locale-gen, as on Debian, Ubuntu and Arch.', programs: ['locale-gen'] },
  iptables: { doc: 'Changes the running iptables rules, and does not save them.', needs: 'The iptables program.', programs: ['iptables'] },
  cron: { doc: 'Edits a crontab.', needs: 'The crontab program, which minimal images lack.', programs: ['crontab'] },
  acl: { doc: 'Sets the access control list of a file.', needs: 'The programs of the acl package.', programs: ['getfacl', 'setfacl'] },
  synchronize: { doc: 'Copies files with rsync.', needs: 'rsync on both the controller and the host.', programs: ['rsync'] },
};
