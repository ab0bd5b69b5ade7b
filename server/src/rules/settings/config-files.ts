/** Which program reads a file, by the places where the distributions put its configuration. */
import type { Table } from '../../catalog/programs/setting-row';
import type { Program } from '../../catalog/programs/versions';
import { TextCache } from '../../jinja/cache';
import * as parsers from './statements';

export interface ConfigFormat {
  readonly program: Program;
  readonly table: Table;
  readonly title: string;
  readonly parse: parsers.Parser;
  /** What it does with a setting that it does not know. */
  readonly onUnknown: 'refuses' | 'warns' | 'ignores';
}

function format(program: Program, table: Table, title: string, parse: parsers.Parser, onUnknown: ConfigFormat['onUnknown'] = 'refuses'): ConfigFormat {
  return { program, table, title, parse, onUnknown };
}

/** Where there are two, the packages that the plan installs tell which one it is. */
const FILES: readonly (readonly [path: RegExp, ...formats: ConfigFormat[]])[] = [
  [/^\/etc\/ssh\/sshd_config(\.d\/[^/]*\.conf)?$/, format('openssh', 'sshd', 'sshd', parsers.openssh)],
  [/^\/etc\/ssh\/ssh_config(\.d\/[^/]*\.conf)?$|\/\.ssh\/config$/, format('openssh', 'ssh', 'ssh', parsers.openssh)],
  [/^\/etc\/sudoers(\.d\/[^/]*)?$/, format('sudo-rs', 'sudo-rs', 'sudo-rs', parsers.sudoers), format('sudo', 'sudo', 'sudo', parsers.sudoers)],
  [/^\/etc\/systemd\/journald\.conf(\.d\/[^/]*\.conf)?$/, format('systemd', 'journald', 'systemd', parsers.systemd, 'ignores')],
  [/\/systemd\/(system|user)\/[^/]*\.(service|socket|timer|path|slice)(\.d\/[^/]*\.conf)?$/, format('systemd', 'systemd', 'systemd', parsers.systemd, 'ignores')],
  [/^\/etc\/chrony(\.conf|(\.d|\/conf\.d)?\/[^/]*\.conf|\/sources\.d\/[^/]*\.sources)$/, format('chrony', 'chrony', 'chrony', parsers.chrony)],
  [/^\/etc\/nginx\/(.*\.conf|(sites-\w+|snippets)\/[^/]*)$/, format('nginx', 'nginx', 'nginx', parsers.nginx)],
  [/^\/etc\/(apache2|httpd)\/.*\.conf$/, format('apache', 'apache', 'Apache', parsers.apache)],
  [/^\/(etc|var\/lib)\/(postgresql|pgsql)\/(.*\/)?(postgresql|conf\.d\/[^/]*)\.conf$/, format('postgresql', 'postgresql', 'PostgreSQL', parsers.postgresql)],
  [/^\/(etc|var\/lib)\/(postgresql|pgsql)\/(.*\/)?pg_hba\.conf$/, format('postgresql', 'pg_hba', 'PostgreSQL', parsers.pgHba)],
  [/^\/etc\/(my|my\.cnf\.d\/[^/]*|mysql\/.*)\.cnf$/, format('mariadb', 'mariadb', 'MariaDB', parsers.mariadb), format('mysql', 'mysql', 'MySQL', parsers.mysql)],
  [/^\/etc\/(opt\/remi\/)?php.*\.ini$/, format('php', 'php', 'PHP', parsers.php)],
  [/^\/etc\/(opt\/remi\/)?php(.*fpm.*|-fpm)\.conf$/, format('php', 'php-fpm', 'PHP-FPM', parsers.php)],
  [/^\/etc\/postfix\/main\.cf$/, format('postfix', 'postfix', 'Postfix', parsers.postfix, 'warns')],
  [/^\/etc\/dovecot\/(dovecot|local|conf\.d\/[^/]*)\.conf$/, format('dovecot', 'dovecot', 'Dovecot', parsers.dovecot)],
  [/^\/etc\/(named\.conf|(named|named\.d|namedb|bind)\/(named\.conf[^/]*|[^/]*\.conf))$/, format('bind', 'bind', 'BIND', parsers.bind)],
  [/^\/etc\/haproxy(\.conf|\/(conf\.d\/)?[^/]*\.cfg)$/, format('haproxy', 'haproxy', 'HAProxy', parsers.haproxy)],
  [/^\/etc\/openvpn\/((server|client)\/)?[^/]*\.conf$/, format('openvpn', 'openvpn', 'OpenVPN', parsers.openvpn)],
];

const formats = new TextCache((path) => {
  const [, ...found] = FILES.find(([pattern]) => pattern.test(path.replace(/^\/usr\/local\/etc\//, '/etc/'))) ?? [];
  return found;
}, 200_000);

export const formatsOf = (path: string): readonly ConfigFormat[] => formats.get(path);

/** Whether a task's `dest` is such a file, or a folder that may get one. It spares listing the files of most plans. */
export function mayHoldConfig(dest: string): boolean {
  return /ssh|sudoers|systemd|chrony|nginx|apache2|httpd|postgresql|pgsql|my\.cnf|mysql|php|postfix|dovecot|named|bind|haproxy|openvpn/.test(dest);
}
