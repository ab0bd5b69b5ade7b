import { firstUnknown, str, toBoolean } from '../../jinja/python';
import type { Value } from '../../jinja/values';
import type { Arguments } from './arguments';
import { EMPTY, knownLine, linesFrom, withoutBreak, type Content, type Line } from './content';
import type { Editor } from './line-edits';

// The files that `yum_repository`, `apt_repository` and `deb822_repository` write. Each is taken to be new on the host.

export interface RepositoryModule {
  /** Undefined where the module alone knows, as for a PPA. */
  dest(args: Arguments): string | undefined;
  readonly edit: Editor;
}

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));

const FILE_OPTIONS = words('state mode owner group attributes attr seuser serole setype selevel unsafe_writes');

/** The options that become fields, by the field's name, in the order in which they are written. */
function fieldsOf(args: Arguments, skipped: ReadonlySet<string>, names: Readonly<Record<string, string>> = {}): [string, string][] {
  const options = (args.run.args?.keys() ?? []).map(str).filter((key) => !FILE_OPTIONS.has(key) && !skipped.has(key));
  return options
    .filter((option) => args.value(option) !== undefined)
    .map((option): [string, string] => [Object.hasOwn(names, option) ? (names[option] ?? option) : option, option])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Formats an option if it is known, and otherwise gives its marked text. */
function fieldLines(args: Arguments, option: string, format: (value: Value) => string, line: (text: string) => string): Line[] {
  const [value = null, content = EMPTY] = [args.value(option), args.content(option)];
  return linesFrom(line(firstUnknown(value) ? content.text : format(value)), [content], args.origin(option));
}

const itemsOf = (value: Value): string[] => (Array.isArray(value) ? value.map(str) : str(value).split(','));

const YUM_SKIPPED = words('name file reposdir');
const YUM_NAMES = {
  description: 'name',
  excludepkgs: 'exclude',
  ca_cert: 'sslcacert',
  client_cert: 'sslclientcert',
  client_key: 'sslclientkey',
  validate_certs: 'sslverify',
};
const YUM_FLAGS = words(
  'async countme enabled enablegroups gpgcheck keepalive module_hotfixes protect repo_gpgcheck s3_enabled skip_if_unavailable ssl_check_cert_permissions sslverify',
);

function yumValue(field: string, value: Value): string {
  if (YUM_FLAGS.has(field)) return toBoolean(value) ? '1' : '0';
  if (field === 'baseurl' || field === 'gpgkey') return itemsOf(value).join('\n');
  return field === 'exclude' || field === 'includepkgs' ? itemsOf(value).join(' ') : str(value);
}

const yumRepository: RepositoryModule = {
  dest: (args) => `${args.content('reposdir')?.text ?? '/etc/yum.repos.d'}/${args.content('file', 'name')?.text ?? ''}.repo`,
  edit(lines, args) {
    const name: Content = args.content('name') ?? EMPTY;
    let isOwn = false;
    const others = lines.filter((line) => !(isOwn = line.text.startsWith('[') ? withoutBreak(line) === `[${name.text}]` : isOwn));
    if (args.text('state') === 'absent') return others;
    const fields = fieldsOf(args, YUM_SKIPPED, YUM_NAMES).flatMap(([field, option]) =>
      fieldLines(
        args,
        option,
        (value) => yumValue(field, value),
        (text) => `${field} = ${text.replaceAll('\n', '\n\t')}\n`,
      ),
    );
    return [...others, ...linesFrom(`[${name.text}]\n`, [name], args.origin('name')), ...fields, knownLine('\n', args.origin())];
  },
};

const APT_SOURCES = '/etc/apt/sources.list.d';

const aptRepository: RepositoryModule = {
  dest(args) {
    const [repo = EMPTY, filename] = [args.content('repo'), args.content('filename')];
    if (repo.text.startsWith('ppa:')) return undefined;
    const address = /^\s*deb(?:-src)?\s+(?:\[[^\]]*\]\s*)?(?:\w+:\/\/)?(?:[^\s@]*@)?(\S+)/.exec(repo.text)?.[1];
    const isKnown =
      address !== undefined &&
      !repo.lines.some(({ gaps }) => gaps.some(({ marker }) => marker.startsWith(/\u2039.*/.exec(address)?.[0] ?? '\0')));
    const name = filename?.text ?? (isKnown ? address.match(/[a-zA-Z0-9]+/g)?.join('_') : undefined);
    return name === undefined ? undefined : name.includes('/') ? `${name}.list` : `${APT_SOURCES}/${name}.list`;
  },
  edit(lines, args) {
    const repo = args.content('repo') ?? EMPTY;
    const text = `${repo.text.trim().split(/\s+/).join(' ')}\n`;
    if (args.text('state') === 'absent') return lines.filter((line) => line.text !== text);
    return lines.some((line) => line.text === text) ? lines : [...lines, ...linesFrom(text, [repo], args.origin('repo'))];
  },
};

const DEB822_SKIPPED = words('install_python_debian');
const DEB822_FLAGS = words(
  'allow_downgrade_to_insecure allow_insecure allow_weak by_hash check_date check_valid_until enabled pdiffs trusted',
);
const DEB822_LISTS = words('architectures components languages suites targets types uris');
const DEB822_FIELDS: Readonly<Record<string, string>> = { name: 'X-Repolib-Name', uris: 'URIs' };

function deb822Name(args: Arguments): string {
  const name = args.content('name') ?? EMPTY;
  return name.complete
    ? name.text
        .toLowerCase()
        .replace(/[_\s]+/g, '-')
        .replace(/[^a-z0-9-]/g, '')
    : name.text;
}

function deb822Lines(args: Arguments, option: string): Line[] {
  const field = DEB822_FIELDS[option] ?? option.replaceAll('_', '-').replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  const value = args.value(option);
  if (option === 'signed_by' && typeof value === 'string' && /^\w+:\/\//.test(value)) {
    // The module fetches the key, and names its file by the form that it turns out to have.
    const gap = { marker: '‹asc or gpg›', reason: { kind: 'lookup', text: 'the key that is fetched' }, certain: true } as const;
    return [{ ...knownLine(`${field}: /etc/apt/keyrings/${deb822Name(args)}.${gap.marker}\n`, args.origin(option)), gaps: [gap] }];
  }
  const format = (each: Value): string =>
    DEB822_FLAGS.has(option) ? (toBoolean(each) ? 'yes' : 'no') : DEB822_LISTS.has(option) ? itemsOf(each).join(' ') : str(each);
  const folded = (text: string): string[] =>
    text
      .trim()
      .split('\n')
      .map((line) => `\n    ${line.trim() || '.'}`);
  return fieldLines(args, option, format, (text) => `${field}:${text.includes('\n') ? folded(text).join('') : ` ${text}`}\n`);
}

const deb822Repository: RepositoryModule = {
  dest: (args) => `${APT_SOURCES}/${deb822Name(args)}.sources`,
  edit(_, args) {
    if (args.text('state') === 'absent') return [];
    const options = new Set([...fieldsOf(args, DEB822_SKIPPED).map(([option]) => option), 'types']);
    return [...options]
      .sort()
      .flatMap((option) => (args.value(option) === undefined ? knownLine('Types: deb\n', args.origin()) : deb822Lines(args, option)));
  },
};

export const REPOSITORY_MODULES: ReadonlyMap<string, RepositoryModule> = new Map([
  ['yum_repository', yumRepository],
  ['apt_repository', aptRepository],
  ['deb822_repository', deb822Repository],
]);
