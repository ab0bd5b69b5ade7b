import { dictOf, itemsOf, textOf } from '../coerce';
import { valueError } from '../errors';
import { brief } from '../python';
import { Dict, type Value } from '../values';

export interface UrlParts {
  readonly scheme: string;
  readonly netloc: string;
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
}

export function splitUrl(url: string): UrlParts {
  const parts = /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?/is.exec(
    url.trimStart().replace(/[\t\r\n]/g, ''),
  );
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] = parts ?? [];
  return { scheme: scheme.toLowerCase(), netloc, path, query, fragment };
}

export function urlDict(url: string): Dict {
  const { scheme, netloc, path, query, fragment } = splitUrl(url);
  const at = netloc.lastIndexOf('@');
  const [, username = null, password = null] = at < 0 ? [] : (/^([^:]*)(?::(.*))?$/.exec(netloc.slice(0, at)) ?? []);
  const [, bracketed, plain, port] = /^(?:\[([^\]]*)\]|([^:]*))(?::(.*))?/.exec(netloc.slice(at + 1)) ?? [];
  if (port && (!/^\d+$/.test(port) || Number(port) > 65535)) throw valueError(`${brief(port)} is no port`);
  const hostname = (bracketed ?? plain)?.toLowerCase() || null;
  return new Dict(
    Object.entries({ fragment, hostname, netloc, password, path, port: port ? Number(port) : null, query, scheme, username }),
  );
}

function percentEncode(text: string): string {
  return [...Buffer.from(text)]
    .map((byte) =>
      /[\w.~-]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `%${Buffer.of(byte).toString('hex').toUpperCase()}`,
    )
    .join('');
}

export function urlEncode(value: Value): string {
  if (!(value instanceof Dict) && !Array.isArray(value)) return percentEncode(textOf(value)).replaceAll('%2F', '/');
  const pairs = value instanceof Dict ? dictOf(value).entries() : value.map(itemsOf);
  if (pairs.some((pair) => pair.length !== 2)) throw valueError(`expected pairs of a name and a value, not ${brief(value)}`);
  return pairs.map((pair) => pair.map((part) => percentEncode(textOf(part)).replaceAll('%20', '+')).join('=')).join('&');
}

export function urlDecode(text: string): string {
  return text.replaceAll('+', ' ').replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
