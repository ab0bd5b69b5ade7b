import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

export const MIRRORS = join(__dirname, 'fixtures/mirrors');

export type Handler = (response: ServerResponse, request: IncomingMessage) => void;

/** Serves the fixtures on loopback. `overrides` answer the paths that end in their keys. */
export async function startMirror() {
  const requests: string[] = [];
  const overrides = new Map<string, Handler>();
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url!, 'http://127.0.0.1');
    const override = [...overrides].find(([ending]) => pathname.endsWith(ending))?.[1];
    if (override) return override(response, request);
    const path = join(MIRRORS, pathname.replaceAll(':', '_'));
    if (!existsSync(path) || !statSync(path).isFile()) return void response.writeHead(404).end();
    const content = readFileSync(path);
    response.writeHead(200, { 'content-length': content.length, etag: `"${content.length}"` }).end(content);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    overrides,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
