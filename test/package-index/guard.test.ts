import { describe, expect, it, vi } from 'vitest';
import { PUBLIC_HTTPS, refusalOf } from '../../server/src/package-index/address-guard';
import { httpClient } from '../../server/src/package-index/http';
import { shownUrl } from '../../server/src/package-index/repository';
import { startMirror } from './mirror';

// These ask only for the decision. Nothing here is resolved or connected to.
describe('the decision', () => {
  it.each([
    ['http://packages.example.org/', 'only HTTPS'],
    ['file:///srv/repository', 'only HTTPS'],
    ['https://ops:secret@packages.example.org/', 'credentials'],
    ['https://token@packages.example.org/', 'credentials'],
    ['https://packages.example.org/?token=1', 'token'],
    ['https://localhost/', 'not a public name'],
    ['https://mirror.internal./', 'not a public name'],
    ['https://10.0.0.5/', 'not a public address'],
    ['https://0x7f.1/', 'not a public address'],
    ['https://2130706433/', 'not a public address'],
    ['https://[::ffff:192.168.0.1]/', 'not a public address'],
    ['packages', 'not a URL'],
  ])('refuses %s', (url, reason) => expect(refusalOf(url)).toContain(reason));

  it('allows public HTTPS', () => expect(refusalOf('https://packages.example.org:8443/debian')).toBeUndefined());

  it.each(
    '0.0.0.0 127.0.0.2 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::'.split(
      ' ',
    ),
  )('refuses the address %s', (address) => expect(PUBLIC_HTTPS.address(address)).toBeDefined());

  it.each(['172.32.0.1', '2a00::1'])('allows the address %s', (address) => expect(PUBLIC_HTTPS.address(address)).toBeUndefined());

  it('shows no password or token', () => expect(shownUrl('https://a:p@ss@example.org/x?key=1')).toBe('https://***@example.org/x?***'));
});

it('the client asks its guard about each redirect and each address, before it connects', async () => {
  vi.stubEnv('no_proxy', '*');
  const mirror = await startMirror();
  mirror.overrides.set('/allowed', (response) => response.writeHead(302, { location: '/forbidden' }).end());
  const get = (guard: object) =>
    httpClient({ guard: { url: () => undefined, address: () => undefined, ...guard } }).get(`${mirror.url}/allowed`, { maxBytes: 10 });
  await expect(get({ address: (address: string) => `of ${address}` })).rejects.toThrow('refused, since of 127.0.0.1');
  expect(mirror.requests).toEqual([]);
  await expect(get({ url: ({ pathname }: URL) => (pathname === '/forbidden' ? 'of its path' : undefined) })).rejects.toThrow(
    'refused, since of its path',
  );
  expect(mirror.requests).toEqual(['GET /allowed']);
  await mirror.close();
  vi.unstubAllEnvs();
});
