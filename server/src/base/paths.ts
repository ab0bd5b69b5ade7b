import { posix } from 'node:path';
import { lineOf, type Location } from './source';

// These work on text alone, the same on every platform: a root is `/`, `c:/` or `//server/share/`.
const ROOT = /^(?:[a-zA-Z]:(?:\/|$)|\/\/[^/]+\/[^/]+(?:\/|$)|\/)/;
const NEEDS_WORK = /\\|\/\/|\/\.\.?(?:\/|$)|.\/$|^[^/]|^\/.:/;

function split(path: string): [root: string, rest: string] {
  const slashed = path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/UNC\//, '//')
    .replace(/^(?:\/\/\?)?\/(?=[a-zA-Z]:\/)/, '');
  const written = ROOT.exec(slashed)?.[0] ?? '';
  const root = written === '' || written.endsWith('/') ? written : `${written}/`;
  return [root[1] === ':' ? root.toLowerCase() : root, slashed.slice(written.length)];
}

export function isAbsolutePath(path: string): boolean {
  return /^(?:[\\/]|[a-zA-Z]:(?:[\\/]|$))/.test(path);
}

/** Forward slashes, a lower-case drive letter, and no `.`, `..` or trailing slash. A relative path stays relative: see `resolvePath`. */
export function normalizePath(path: string): string {
  if (!NEEDS_WORK.test(path)) return path;
  const [root, rest] = split(path);
  if (root === '') return posix.normalize(rest).replace(/\/$/, '');
  const below = posix.normalize(`/${rest}`).replace(/\/$/, '').slice(1);
  return below === '' && root.startsWith('//') ? root.slice(0, -1) : root + below;
}

export function joinPath(base: string, ...parts: string[]): string {
  return normalizePath([base === '/' && parts.length > 0 ? '/.' : base, ...parts].join('/'));
}

/** `path` itself if it is absolute, else taken from the folder `base`. */
export function resolvePath(base: string, path: string): string {
  return isAbsolutePath(path) ? normalizePath(path) : joinPath(base, path);
}

/** The folder of a root is that root, which ends a walk upward. */
export function dirName(path: string): string {
  const slash = path.lastIndexOf('/');
  const root = ROOT.exec(path)?.[0] ?? '';
  if (slash >= root.length) return path.slice(0, slash);
  return root === '' ? '.' : normalizePath(root);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** With its dot, or empty. A leading dot starts no extension. */
export function extension(path: string): string {
  return posix.extname(path);
}

/** The way from the folder `from` to `to`: empty if they are the same, and `to` itself on another drive. */
export function relativePath(from: string, to: string): string {
  const [[fromRoot, fromRest], [toRoot, toRest]] = [split(from), split(to)];
  return fromRoot === toRoot ? posix.relative(`/${fromRest}`, `/${toRest}`) : to;
}

/** Whether `path` is `folder` or lies below it. Both are normalized. */
export function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || folder.endsWith('/') || path[folder.length] === '/');
}

/** `roles/web/tasks/main.yml:12`, as seen from a folder. */
export function fileAndLine(from: string, location: Location): string {
  return `${relativePath(from, location.file.path)}:${lineOf(location)}`;
}

/** A text with each path below `folder` given from there. */
export function withoutFolder(text: string, folder: string): string {
  return /^\/?$/.test(folder) ? text : text.replaceAll(`${folder.replace(/\/$/, '')}/`, '');
}

/** A file's name for a message. The folders of an absolute one would differ from machine to machine. */
export function shownName(name: string): string {
  return isAbsolutePath(name) ? baseName(name) : name;
}
