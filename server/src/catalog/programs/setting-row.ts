/** One for each kind of file. */
export type Table =
  | 'sshd'
  | 'ssh'
  | 'sudo'
  | 'sudo-rs'
  | 'systemd'
  | 'journald'
  | 'chrony'
  | 'nginx'
  | 'apache'
  | 'postgresql'
  | 'pg_hba'
  | 'mariadb'
  | 'mysql'
  | 'php'
  | 'php-fpm'
  | 'postfix'
  | 'dovecot'
  | 'bind'
  | 'haproxy'
  | 'openvpn'
  | 'selinux-policy'
  | 'container-selinux';

/** Of `SETTING` or `SETTING=VALUE`. One that every version takes has no row, and neither has a misspelt one. */
export interface SettingRow {
  readonly since?: string;
  /** The last version known to lack it, where the first that has it is not known. */
  readonly after?: string;
  /** The first version that passes over it with a warning. */
  readonly ignored?: string;
  /** The first version known to refuse it. */
  readonly until?: string;
  /** It is a sister program's, and no version from this one on has it. */
  readonly never?: string;
  /** Selectors of the releases whose builds have it early. */
  readonly backports?: string;
  /** Selectors of the releases whose builds lack it, whatever their version. */
  readonly notOn?: string;
  /** For a program that passes over what it does not know: the service does not work as meant without it. */
  readonly matters?: boolean;
  /** A sentence of advice, without its full stop. */
  readonly instead?: string;
}
