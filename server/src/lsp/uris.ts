import { URI } from 'vscode-uri';
import { normalizePath } from '../base/paths';

/** A buffer that was never saved gets a path here, so that a playbook typed into it is planned too. */
const UNTITLED = '/.untitled/';

/** Undefined for a scheme such as `git:`, whose text must not be taken for that of the file on disk. */
export function pathOfUri(uri: string): string | undefined {
  if (uri.startsWith('untitled:')) return `${UNTITLED}${encodeURIComponent(uri.slice('untitled:'.length))}.yml`;
  if (!/^file:/i.test(uri)) return undefined;
  const { authority, path } = URI.parse(uri);
  return normalizePath(authority === '' || authority === 'localhost' ? path : `//${authority}${path}`);
}

export function uriOfPath(path: string): string {
  if (path.startsWith(UNTITLED)) return `untitled:${decodeURIComponent(path.slice(UNTITLED.length).replace(/\.yml$/, ''))}`;
  return URI.file(path).toString();
}
