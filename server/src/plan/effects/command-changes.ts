import { baseName } from '../../base/paths';
import { parseShell } from '../../base/shell';
import { isUsualFolder, placeInFolder } from '../../catalog/folders';
import { programName } from '../../catalog/probes';
import { TextCache } from '../../jinja/cache';
import { daemonReload, loaded, type Change } from './effect';

// What the usual programs do to a host, by their words.

type Words = readonly string[];

const WRAPPER = /^(sudo|doas|env|nice|time|exec|if|elif|while|until|then|do|else|!|\{|-[EH]|\w+=.*)$/;

/** The simple commands of a script, each starting with its program. */
export const commandsIn = new TextCache(
  (script): readonly Words[] =>
    parseShell(script).commands.flatMap((words) => {
      const command = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
      const inner = /^(ba|da|z)?sh$/.test(baseName(command[0] ?? '')) && /^-\w*c$/.test(command[1] ?? '') ? command[2] : undefined;
      return inner === undefined ? [command] : commandsIn.get(inner);
    }),
  200_000,
);

export const operandsOf = (words: Words): string[] => words.filter((word) => !word.startsWith('-'));

/** The values of an option, written as `--option=value` or `--option value`. */
export function optionValues(words: Words, option: RegExp): string[] {
  const split = words.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  return split.filter((_, at) => option.test(split[at - 1] ?? ''));
}

const files = (action: Extract<Change, { kind: 'file' }>['action'], names: Words): Change[] =>
  names.map((name) => ({ kind: 'file', action, name }));

const repositories = (names: Words, action: 'add' | 'remove' = 'add'): Change[] =>
  names.flatMap((each) => each.split(',')).map((name) => ({ kind: 'repository', action, name }));

/** The target of `cp` and its like. It may be a folder, so each source may end up inside it too. */
function copied(words: Words, action: 'write' | 'link', isMove = false): Change[] {
  const operands = operandsOf(words);
  const [folder] = optionValues(words, /^(-t|--target-directory)$/);
  const target = folder ?? (operands.length > 1 ? operands.at(-1) : undefined);
  if (target === undefined) return [];
  const isTree = words.some((word) => /^(-[a-z]*[rRa]|--recursive|--archive)/.test(word));
  const sources = operands.filter((each) => each !== target);
  const isFolder = folder !== undefined || isUsualFolder(target);
  const names = isFolder ? sources.map((source) => placeInFolder(target, source)) : [];
  return [...files('remove', isMove ? sources : []), ...files(isTree ? 'unpack' : action, names.length > 0 ? names : [target])];
}

function account(kind: 'user' | 'group', words: Words): Change[] {
  // Options take values, and the name may stand before or after them.
  const names = words.filter(
    (word, at) => !word.startsWith('-') && !/^(-[a-z]*[Ggcdsupk]|--(groups|gid|ingroup))$/.test(words[at - 1] ?? ''),
  );
  return names.map((name) => ({ kind, action: 'add', name }));
}

const UNIT_VERBS = new Map<string, Extract<Change, { kind: 'unit' }>['action']>([
  ['enable', 'enable'],
  ['reenable', 'enable'],
  ['disable', 'disable'],
  ['start', 'start'],
  ['restart', 'start'],
  ['stop', 'stop'],
  ['mask', 'mask'],
]);

function units(verb: string | undefined, names: Words): Change[] {
  const action = UNIT_VERBS.get(verb ?? '');
  return action ? names.map((name) => ({ kind: 'unit', action, name: name.replace(/\.service$/, '') })) : [];
}

function configManager(words: Words): Change[] {
  const names = [...operandsOf(words), ...optionValues(words, /^--(add-repo|from-repofile)$/)];
  const isOff = words.some((word) => /^--(set-)?disabled?$|\.enabled=0$/.test(word)) && !words.includes('--enable');
  return repositories([...new Set(names.filter((name) => !/^(addrepo|setopt)$/.test(name)))], isOff ? 'remove' : 'add');
}

function dnf(words: Words): Change[] {
  const [verb, ...rest] = operandsOf(words);
  if (verb === 'config-manager') return configManager(words.filter((word) => word !== verb));
  if (verb === 'copr' || verb === 'module') return /^(enable|install|switch-to)$/.test(rest[0] ?? '') ? repositories(rest.slice(1)) : [];
  return verb === 'localinstall' ? packageFiles('dnf', rest) : [];
}

const packageFiles = (manager: string, names: Words): Change[] =>
  names.map((name) => ({ kind: 'package', action: 'install', name, manager }));

function pip(words: Words): Change[] {
  const [verb, ...names] = operandsOf(words);
  if (verb !== 'install') return [];
  return packageFiles('pip', words.some((word) => /^(-r|--requirement)/.test(word)) ? ['*'] : names);
}

const reboot = (): Change[] => [{ kind: 'reboot', action: 'run', name: '' }];

const PROGRAMS: Readonly<Record<string, (words: Words) => Change[]>> = {
  curl: (words) => files('write', optionValues(words, /^(-[a-zA-Z]*o|--output)$/)),
  wget: (words) => [
    ...files('write', optionValues(words, /^(-[a-z]*O|--output-document)$/)),
    ...files('unpack', optionValues(words, /^(-[a-z]*P|--directory-prefix)$/)),
  ],
  gpg: (words) => files('write', optionValues(words, /^(-o|--output)$/)),
  unzip: (words) => files('unpack', optionValues(words, /^-d$/)),
  tar: (words) =>
    words.some((word, at) => (at === 0 ? /^-?\w*x/ : /^-[a-zA-Z]*x|^--extract$/).test(word))
      ? files('unpack', optionValues(words, /^(-C|--directory)$/))
      : [],
  tee: (words) => files('write', operandsOf(words)),
  touch: (words) => files('write', operandsOf(words)),
  mkdir: (words) => files('directory', operandsOf(words)),
  rm: (words) => files('remove', operandsOf(words)),
  sed: (words) => (words.some((word) => /^(-[a-zA-Z]*i|--in-place)/.test(word)) ? files('edit', operandsOf(words).slice(1)) : []),
  cp: (words) => copied(words, 'write'),
  mv: (words) => copied(words, 'write', true),
  ln: (words) => copied(words, 'link'),
  install: (words) => {
    const rest = words.filter((_, at) => !/^-[mog]$/.test(words[at - 1] ?? ''));
    return words.includes('-d') ? files('directory', operandsOf(rest)) : copied(rest, 'write');
  },
  'update-alternatives alternatives': (words) => [
    ...files('link', optionValues(words, /^--install$/)),
    ...optionValues(words, /^--set$/).flatMap((name) => files('link', [`/usr/bin/${name}`])),
  ],
  'useradd adduser': (words) => [...account('user', words), ...account('group', words)],
  'groupadd addgroup': (words) => account('group', words),
  systemctl: (words) => {
    const [verb, ...names] = operandsOf(words);
    return verb === 'reboot' ? reboot() : verb === 'daemon-reload' ? daemonReload() : units(verb, names);
  },
  'service rc-service': ([name = '', verb]) => units(verb, [name]),
  mount: (words) =>
    operandsOf(words)
      .slice(-1)
      .map((name) => ({ kind: 'mount', action: 'set', name })),
  modprobe: (words) => (words.includes('-r') ? [] : loaded(operandsOf(words))),
  reboot,
  shutdown: (words) => (words.includes('-r') ? reboot() : []),
  setenforce: ([mode = '']) => [{ kind: 'selinux', action: 'set', name: /^(1|enforcing)$/i.test(mode) ? 'enforcing' : 'permissive' }],
  'add-apt-repository apt-add-repository': (words) => repositories(operandsOf(words), words.includes('--remove') ? 'remove' : 'add'),
  'yum-config-manager': configManager,
  'dnf dnf5 yum': dnf,
  zypper: (words) => (/^(ar|addrepo)$/.test(operandsOf(words)[0] ?? '') ? repositories(operandsOf(words).slice(1, 2)) : []),
  'amazon-linux-extras extrepo': (words) => repositories(operandsOf(words).slice(1)),
  crb: ([verb]) => (verb === 'enable' ? repositories(['crb']) : []),
  SUSEConnect: (words) => repositories(optionValues(words, /^(-p|--product)$/)),
  'subscription-manager': (words) => repositories(optionValues(words, /^--enable$/)),
  rpm: (words) =>
    words.some((word) => /^(-[iU]|--install|--upgrade)/.test(word) && word !== '--import') ? packageFiles('rpm', operandsOf(words)) : [],
  dpkg: (words) => (words.some((word) => /^(-i|--install)$/.test(word)) ? packageFiles('dpkg', operandsOf(words)) : []),
  'pip pip2 pip3': pip,
  'python python2 python3': ([flag, module, ...rest]) => {
    if (flag?.endsWith('get-pip.py') || (flag === '-m' && module === 'ensurepip')) return packageFiles('pip', ['pip']);
    return flag === '-m' && module === 'pip' ? pip(rest) : [];
  },
  easy_install: (words) => packageFiles('pip', operandsOf(words)),
  'make gmake': (words) => (words.some((word) => word.endsWith('install')) ? [{ kind: 'script', action: 'run', name: 'make' }] : []),
  'sh bash': (words) => [{ kind: 'script', action: 'run', name: operandsOf(words)[0] ?? '' }],
};

const BY_PROGRAM = new Map(
  Object.entries(PROGRAMS).flatMap(([names, changes]) => names.split(' ').map((name) => [name, changes] as const)),
);

function redirections(script: string): Change[] {
  const unquoted = script.replace(/(?<!>\s*)('[^']*'|"[^"]*")|#.*/g, '');
  const targets = [...unquoted.matchAll(/>\s*["']?(\/[^\s;&|)"']+)/g)].map(([, path = '']) => path);
  return files(
    'write',
    targets.filter((path) => !path.startsWith('/dev/')),
  );
}

function changesOf([path = '', ...words]: Words): Change[] {
  const name = baseName(path);
  const own = path.endsWith('.sh') ? BY_PROGRAM.get('sh')?.([path]) : BY_PROGRAM.get(programName(name))?.(words);
  return [{ kind: 'program', action: 'run', name, words }, ...(own ?? [])];
}

/** What a script may do, but for what package managers install, which the run has. Only a shell follows redirections. */
export function commandChanges(script: string, isShell: boolean): Change[] {
  return [...commandsIn.get(script).flatMap(changesOf), ...(isShell ? redirections(script) : [])];
}
