import { lookup } from 'node:dns/promises';
import { request as plainRequest, type Agent, type IncomingMessage } from 'node:http';
import { request as secureRequest } from 'node:https';
import type { LookupFunction } from 'node:net';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { InputError, messageOf } from '../base/errors';
import type { Guard } from './address-guard';
import { shownUrl } from './repository';

const MAX_REDIRECTS = 5;

export interface HttpOptions {
  readonly guard?: Guard | undefined;
  readonly signal?: AbortSignal | undefined;
  /** How long a server may be silent. */
  readonly idleMilliseconds?: number;
  /** How long one file may take. */
  readonly totalMilliseconds?: number;
}

export interface Download {
  readonly maxBytes: number;
  readonly onProgress?: (received: number, total: number | undefined) => void;
}

/** Both methods give undefined if the server says that there is no such file, and throw an InputError for any other failure. */
export interface Client {
  get(url: string, download: Download): Promise<Buffer | undefined>;
  /** What changes when the file does; '' if the server does not say. */
  stamp(url: string): Promise<string | undefined>;
}

function proxyFor(url: URL): Agent | undefined {
  const proxy = getProxyForUrl(url.href);
  if (proxy === '') return undefined;
  return url.protocol === 'https:' ? new HttpsProxyAgent(proxy) : new HttpProxyAgent(proxy);
}

/** Resolves the name once, and has the connection use those very addresses: a second answer could differ. */
async function guardedLookup(url: URL, guard: Guard): Promise<LookupFunction> {
  const refused = guard.url(url);
  const addresses = refused === undefined ? await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true }) : [];
  const reason = refused ?? addresses.map(({ address }) => guard.address(address)).find(Boolean);
  const [first] = addresses;
  if (reason !== undefined || !first) throw new Error(`refused, since ${reason ?? 'the name has no address'}`);
  return (_, { all }, answer) => (all ? answer(null, addresses) : answer(null, first.address, first.family));
}

async function send(
  url: URL,
  method: string,
  signal: AbortSignal,
  { guard, idleMilliseconds = 30_000 }: HttpOptions,
): Promise<IncomingMessage> {
  const pinned = guard && { lookup: await guardedLookup(url, guard) };
  const agent = proxyFor(url);
  const options = { method, signal, agent, timeout: idleMilliseconds, headers: { 'user-agent': 'rolecast' }, ...(!agent && pinned) };
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, options, (answer) => resolve((response = answer)));
    request.on('timeout', () => (response ?? request).destroy(new Error(`no answer for ${idleMilliseconds / 1000} s`)));
    request.on('error', reject).end();
  });
}

async function follow(start: string, method: string, signal: AbortSignal, options: HttpOptions): Promise<IncomingMessage> {
  let url = new URL(start);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await send(url, method, signal, options);
    const { location } = response.headers;
    if (location === undefined || ![301, 302, 303, 307, 308].includes(response.statusCode ?? 0)) return response;
    response.destroy();
    url = new URL(location, url);
  }
  throw new Error(`more than ${MAX_REDIRECTS} redirects`);
}

async function bodyOf(response: IncomingMessage, { maxBytes, onProgress }: Download): Promise<Buffer> {
  if (response.statusCode !== 200) throw new Error(`the server answered ${response.statusCode}`);
  const total = Number(response.headers['content-length']) || undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (Math.max(size, total ?? 0) > maxBytes) throw new Error(`it is larger than the limit of ${Math.ceil(maxBytes / 2 ** 20)} MiB`);
    chunks.push(chunk);
    onProgress?.(size, total);
  }
  return Buffer.concat(chunks);
}

/** It honours `https_proxy`, `http_proxy` and `no_proxy`. */
export function httpClient(options: HttpOptions = {}): Client {
  const { totalMilliseconds = 15 * 60_000 } = options;
  async function ask<T>(url: string, method: string, read: (response: IncomingMessage) => Promise<T>): Promise<T | undefined> {
    const deadline = AbortSignal.timeout(totalMilliseconds);
    let response: IncomingMessage | undefined;
    try {
      response = await follow(url, method, AbortSignal.any([deadline, ...(options.signal ? [options.signal] : [])]), options);
      return response.statusCode === 404 || response.statusCode === 410 ? undefined : await read(response);
    } catch (error) {
      const cause = deadline.aborted ? `it took more than ${totalMilliseconds / 1000} s` : messageOf(error) || 'there is no connection';
      throw new InputError(`${shownUrl(url)}: ${cause}.`);
    } finally {
      response?.destroy();
    }
  }
  return {
    get: (url, download) => ask(url, 'GET', (response) => bodyOf(response, download)),
    stamp: (url) =>
      ask(url, 'HEAD', async ({ statusCode, headers: { etag, 'last-modified': modified, 'content-length': size } }) =>
        statusCode === 200 && (etag ?? modified) ? `${etag} ${modified} ${size}` : '',
      ),
  };
}
