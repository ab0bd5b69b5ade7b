import { posix } from 'node:path';
import { listOf, stringOf } from '../coerce';
import { typeError, valueError } from '../errors';
import { plugin, type Plugin, type Plugins } from '../plugin';
import { Unknown, type TypeName } from '../unknown';
import { tuple, type Value } from '../values';

export function onController(what: string, type: TypeName): Unknown {
  return new Unknown({ kind: 'lookup', text: `${what} on the controller` }, { type });
}

function pathFilter(returns: Plugin['returns'], doc: string, run: (path: string) => Value): Plugin {
  return plugin('', returns, doc, (_, value) => run(stringOf(value)));
}

/** The folder without its final separators, unless it is all separators, and the name. */
function splitPath(path: string, separators: string): [string, string] {
  const at = Math.max(...[...separators].map((separator) => path.lastIndexOf(separator))) + 1;
  let end = at;
  while (end > 0 && separators.includes(path.charAt(end - 1))) end--;
  return [path.slice(0, end || at), path.slice(at)];
}

function splitDrive(path: string): [string, string] {
  const drive = /^(?:[^]:|[\\/]{2}[^\\/]*(?:[\\/][^\\/]*)?)/.exec(path)?.[0] ?? '';
  return [drive, path.slice(drive.length)];
}

function splitExtension(path: string): Value {
  const [name, dot] = [splitPath(path, '/')[1], path.lastIndexOf('.')];
  return tuple(name.replace(/^\.+/, '').includes('.') ? [path.slice(0, dot), path.slice(dot)] : [path, '']);
}

function normalize(path: string): string {
  return (/^\/\/(?!\/)/.test(path) ? '/' : '') + posix.normalize(path).replace(/(?<=.)\/$/, '');
}

function joinPaths(parts: string[]): string {
  if (parts.length === 0) throw typeError('there are no paths to join');
  return parts.reduce((path, part) => (part.startsWith('/') ? part : path === '' || path.endsWith('/') ? path + part : `${path}/${part}`));
}

function commonPath(paths: string[]): string {
  const absolute = paths[0]?.startsWith('/');
  if (absolute === undefined || paths.some((path) => path.startsWith('/') !== absolute)) {
    throw valueError('expected paths that are all absolute or all relative');
  }
  const [first = [], ...others] = paths.map((path) => path.split('/').filter((part) => part !== '' && part !== '.'));
  const differs = first.findIndex((part, at) => others.some((other) => other[at] !== part));
  return (absolute ? '/' : '') + first.slice(0, differs < 0 ? undefined : differs).join('/');
}

function relativePath(path: string, start: string): Value {
  const sameKind = path.startsWith('/') === start.startsWith('/') && ![path, start].some((one) => normalize(one).startsWith('..'));
  return sameKind ? posix.relative(`/${start}`, `/${path}`) || '.' : onController('the working directory', 'str');
}

export const pathFilters = (): Plugins => ({
  basename: pathFilter('str', 'The last part of a path.', (path) => splitPath(path, '/')[1]),
  dirname: pathFilter('str', 'A path without its last part.', (path) => splitPath(path, '/')[0]),
  splitext: pathFilter('any', 'A pair of the path without its extension, and the extension.', splitExtension),
  normpath: { ...pathFilter('str', 'A path without `.`, `..` and doubled slashes.', normalize), since: 15 },
  path_join: plugin('', 'str', 'A list of parts as one path; an absolute part starts it anew.', (_, value) =>
    typeof value === 'string' ? value : joinPaths(listOf(value).map(stringOf)),
  ),
  commonpath: plugin('', 'str', 'The longest folder that a list of paths share.', (_, value) => commonPath(listOf(value).map(stringOf)), {
    since: 15,
  }),
  relpath: plugin("start='.'", 'str', 'The path as seen from another folder.', (_, value, start = '.') =>
    relativePath(stringOf(value), stringOf(start)),
  ),
  realpath: pathFilter('str', 'The path with links followed, on the controller.', () => onController('the links', 'str')),
  expanduser: pathFilter('str', "The path with a leading `~` replaced by the controller's home folder.", (path) =>
    path.startsWith('~') ? onController('the home folder', 'str') : path,
  ),
  expandvars: pathFilter('str', "The text with the controller's `$VARIABLES` filled in.", (path) =>
    path.includes('$') ? onController('the environment', 'str') : path,
  ),
  fileglob: pathFilter('list', 'The files on the controller that match a wildcard.', () => onController('the files', 'list')),
  win_basename: pathFilter('str', 'The last part of a Windows path.', (path) => splitPath(splitDrive(path)[1], '\\/')[1]),
  win_dirname: pathFilter(
    'str',
    'A Windows path without its last part.',
    (path) => splitDrive(path)[0] + splitPath(splitDrive(path)[1], '\\/')[0],
  ),
  win_splitdrive: pathFilter('any', 'A pair of the drive and the rest of a Windows path.', (path) => tuple(splitDrive(path))),
});
