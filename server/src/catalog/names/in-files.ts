import type { NameKind } from './tables';

// Where the files that a host's programs read name something which must exist. Model-labelled.

/** The first group of `line` is the name. */
export type NameInLine = readonly [kind: NameKind, line: RegExp];

const setting = (key: string, value = String.raw`[\w.-]+`): RegExp => new RegExp(String.raw`^\s*(?:${key})(${value})(?![^\s;"|])`);
const PATH = String.raw`/[\w./-]+`;
const PHP_SOCKET: NameInLine = ['path', /^[^#]*\bunix:(\/[\w./-]+\.sock)\b/];

const NAMES_IN_FILES: readonly (readonly [path: RegExp, ...names: NameInLine[]])[] = [
  [
    /\/systemd\/system\/[^/]*\.service(\.d\/[^/]*\.conf)?$/,
    ['user', setting('User=')],
    ['group', setting('Group=')],
    ['program', setting('Exec(?:Start|StartPre|StartPost|Reload|Stop)=', PATH)],
    ['path', setting('EnvironmentFile=', PATH)],
    ['service', setting('(?:Requires|BindsTo)=', String.raw`[\w.@-]+\.service`)],
  ],
  [/\/tmpfiles\.d\/[^/]*\.conf$/, ['user', setting(String.raw`(?:[^\s#]+\s+){3}`)], ['group', setting(String.raw`(?:[^\s#]+\s+){4}`)]],
  [/^\/etc\/nginx\/nginx\.conf$/, ['user', setting(String.raw`user\s+`)], ['group', setting(String.raw`user\s+[\w.-]+\s+`)], PHP_SOCKET],
  [
    /^\/etc\/(httpd\/conf\/httpd|apache2\/apache2)\.conf$/,
    ['user', setting(String.raw`User\s+`)],
    ['group', setting(String.raw`Group\s+`)],
  ],
  [/^\/etc\/(nginx|apache2)\//, PHP_SOCKET],
  [
    /\/(php-fpm\.d|fpm\/pool\.d)\/[^/]*\.conf$/,
    ['user', setting(String.raw`(?:user|listen\.owner)\s*=\s*`)],
    ['group', setting(String.raw`(?:group|listen\.group)\s*=\s*`)],
  ],
  [
    /^\/etc\/logrotate\.(conf$|d\/)/,
    ['user', setting(String.raw`(?:create\s+\d+|su)\s+`)],
    ['group', setting(String.raw`(?:create\s+\d+|su)\s+\S+\s+`)],
  ],
  [/^\/etc\/cron(tab$|\.d\/)/, ['user', setting(String.raw`(?:@\w+|[\d*]\S*(?:\s+\S+){4})\s+`)]],
  [
    /^\/etc\/rsyslog\.(conf$|d\/)/,
    ['user', setting(String.raw`\$PrivDropToUser\s+`)],
    ['group', setting(String.raw`\$PrivDropToGroup\s+`)],
  ],
  [/^\/etc\/bind\/named\.conf/, ['path', setting(String.raw`include\s+"`, PATH)]],
  // PAM passes over an `optional` module that it cannot load, and over one whose line starts with `-`.
  [/^\/etc\/pam\.d\//, ['pam-module', setting(String.raw`(?:auth|account|password|session)\s+(?:required|requisite)\s+(?:\S*/)?`)]],
  [/\/s?bin\/[^/]+$|^\/etc\/cron\.(hourly|daily|weekly|monthly)\//, ['program', /^#! ?(?:\/usr\/bin\/env +)?([\w./-]+)/]],
];

export function namesInFile(path: string): readonly NameInLine[] {
  const [, ...names] = NAMES_IN_FILES.find(([pattern]) => pattern.test(path)) ?? [];
  return names;
}
