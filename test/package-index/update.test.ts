import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { normalizePath } from '../../server/src/base/paths';
import { findHost } from '../../server/src/catalog/hosts';
import { run } from '../../server/src/cli/run';
import { archiveOf } from '../../server/src/package-index/archives';
import { hostsWithoutIndex, indexFor } from '../../server/src/package-index/host-index';
import { httpClient } from '../../server/src/package-index/http';
import { indexedConflicts, packagesShipping, packageVersion } from '../../server/src/package-index/lookup';
import type { Repository } from '../../server/src/package-index/repository';
import { Updater } from '../../server/src/package-index/update';
import { diskFileSystem } from '../../server/src/project/disk-file-system';
import { projectFor } from '../../server/src/project/project';
import { Workspace } from '../../server/src/project/workspace';
import { MIRRORS, startMirror } from './mirror';

// Every update here names a mirror on loopback.

let top: string;
let mirror: Awaited<ReturnType<typeof startMirror>>;
const disk = () => ({ ...diskFileSystem, env: { XDG_CACHE_HOME: join(top, 'cache') } });
const root = () => normalizePath(join(top, 'role'));
const project = () => projectFor(new Workspace(disk()), root());
const stored = () => readdirSync(join(top, 'cache/rolecast/indexes')).sort();

function write(name: string, text: string) {
  mkdirSync(dirname(join(root(), name)), { recursive: true });
  writeFileSync(join(root(), name), text);
}

async function rolecast(line: string, columns?: number) {
  const result = { out: '', err: '' };
  const fileSystem = disk();
  const status = await run(line.split(' '), {
    cwd: root(),
    fileSystem,
    env: fileSystem.env,
    columns,
    colour: false,
    out: (text) => (result.out += text),
    err: (text) => (result.err += text),
    readInput: async () => '',
  });
  return { status, ...result };
}

const update = (host: string, folder: string, more = '') => rolecast(`index update --host ${host} --mirror ${mirror.url}/${folder}${more}`);

async function findings(host: string, tasks: string) {
  write('tasks/main.yml', tasks);
  const { findings: all } = JSON.parse((await rolecast(`check . --host ${host} --format json`)).out);
  return (all as Record<string, string>[])
    .filter(({ severity }) => severity !== 'hint')
    .map(({ line, severity, message }) => `${line} ${severity} ${message}`);
}

beforeEach(async () => {
  top = realpathSync(mkdtempSync(join(tmpdir(), 'rolecast-update-')));
  mirror = await startMirror();
  for (const name of ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'].flatMap((each) => [
    each,
    each.toUpperCase(),
    `npm_config_${each}`,
  ]))
    vi.stubEnv(name, '');
  write('tasks/main.yml', '- debug:\n');
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await mirror.close();
  rmSync(top, { recursive: true });
});

describe.each([
  ['ubuntu-24.04', 'ubuntu', ['program', 'service', 'path']],
  ['rocky-9', 'rocky', ['program', 'service', 'path']],
  ['arch', 'arch', ['program', 'service', 'path']],
  ['alpine-3.21', 'alpine', ['program']],
  ['freebsd-14', 'freebsd', []],
])('the archive of %s', (id, folder, kinds) => {
  const host = findHost(id)!;

  it('gives names, Provides, versions, conflicts and files', async () => {
    expect(hostsWithoutIndex(project(), [host])).toEqual([host]);
    expect(await update(id, folder)).toMatchObject({ status: 0, out: expect.stringContaining(`${id}: updated`) });
    expect(hostsWithoutIndex(project(), [host])).toEqual([]);
    expect(packageVersion(project(), host, 'beacon')).toBe('2.4.1');
    expect(indexedConflicts(indexFor(project(), host)!, 'beacon')).toEqual(id === 'freebsd-14' ? [] : ['torch']);
    const names = { program: 'beaconctl', service: 'beacond', path: '/etc/beacon/beacon.conf' };
    const shipped = Object.entries(names).filter(([kind, name]) =>
      packagesShipping(indexFor(project(), host)!, kind as 'path', name).includes('beacon'),
    );
    expect(shipped.map(([kind]) => kind)).toEqual(kinds);
    expect(await findings(id, '- package: { name: [beacon, lamp, torch] }\n- package: { name: baecon }')).toEqual([
      expect.stringMatching(/^2 error .*`baecon` \(not in the index of \d{4}-\d\d-\d\d\)\. Use `beacon`/),
    ]);
  });

  it('is not downloaded again while it is unchanged', async () => {
    await update(id, folder);
    mirror.requests.length = 0;
    expect((await update(id, folder)).out).toContain(`${id}: unchanged`);
    expect(mirror.requests.filter((request) => !/^HEAD |Release$|repomd\.xml$/.test(request))).toEqual([]);
  });
});

describe('what an index tells', () => {
  it('EPEL and CRB, apart from the rest', async () => {
    await update('rocky-9', 'rocky', ` --epel-mirror ${mirror.url}/epel`);
    expect(await findings('rocky-9', '- dnf: { name: candle }\n- dnf: { name: wick }')).toEqual([
      expect.stringContaining('only in EPEL'),
      expect.stringContaining('only in the crb repository'),
    ]);
    const added = '- command: crb enable\n- yum_repository: { name: epel }\n- dnf: { name: [candle, wick, no-such-thing] }';
    expect(await findings('rocky-9', added)).toEqual([expect.stringContaining('`no-such-thing`')]);
  });

  it('nothing of EPEL, if that was not fetched', async () => {
    await update('rocky-9', 'rocky');
    expect(await findings('rocky-9', '- yum_repository: { name: epel }\n- dnf: { name: candle }')).toEqual([]);
  });

  it('a virtual name that apt will not resolve, and a version that was replaced', async () => {
    await update('ubuntu-24.04', 'ubuntu');
    const tasks = ['light', 'beacon=1:2.4.1-1ubuntu0.2', 'beacon=1:2.4.1-1ubuntu0.1'].map((name) => `- apt: { name: "${name}" }`);
    expect(await findings('ubuntu-24.04', tasks.join('\n'))).toEqual([
      expect.stringMatching(/^1 .*will not choose/),
      expect.stringMatching(/^3 .*no version of/),
    ]);
  });

  it('a rebuild’s word on RHEL is a warning, and says whose it is', async () => {
    expect((await update('rhel-9', 'rocky')).out).toContain('borrowed from AlmaLinux 9');
    expect(await findings('rhel-9', '- dnf: { name: [beacon, git, baecon] }')).toEqual([
      expect.stringMatching(/^1 warning .*AlmaLinux 9.*’s index of/),
    ]);
  });

  it('a list of the project’s own adds to it', async () => {
    await update('rocky-9', 'rocky');
    write('ours.txt', 'our-agent\n');
    await rolecast('index add --extra --host rocky-9 ours.txt');
    expect(await findings('rocky-9', '- dnf: { name: [beacon, our-agent, our-agnet] }')).toEqual([
      expect.stringContaining('Use `our-agent`'),
    ]);
    expect((await rolecast('index list')).out).toMatch(/rocky-9\.extra +1 +ours\.txt[^]*rocky-9 +\d+ +the index of .*, downloaded/);
  });

  it('a list of version 1 still stands in for the whole', async () => {
    write('.rolecast/index/debian-12.txt', readFileSync(join(__dirname, 'fixtures/version-1.txt'), 'utf8'));
    expect(await findings('debian-12', '- apt: { name: [our-agent, our-tool, python-apt] }\n- apt: { name: zsh }')).toEqual([
      expect.stringMatching(/^2 error .*the project’s index/),
    ]);
  });
});

describe('a failure', () => {
  const PACKAGES = 'noble-updates/main/binary-amd64/Packages.xz';
  const changeRelease = () =>
    mirror.overrides.set('noble-updates/Release', (response) =>
      response.end(`SHA256:\n ${'0'.repeat(64)} 1 main/binary-amd64/Packages.xz\n`),
    );

  it.each<[string, () => unknown, string]>([
    ['a wrong checksum', () => undefined, 'its checksum is wrong'],
    [
      'a file that is listed and missing',
      () => mirror.overrides.set(PACKAGES, (response) => response.writeHead(404).end()),
      'does not have it',
    ],
    ['a server’s error', () => mirror.overrides.set(PACKAGES, (response) => response.writeHead(503).end()), 'answered 503'],
    ['a broken connection', () => mirror.overrides.set(PACKAGES, (response) => response.destroy()), 'socket hang up'],
    [
      'a huge file',
      () => mirror.overrides.set(PACKAGES, (response) => response.writeHead(200, { 'content-length': 2 ** 30 }).write('x')),
      'limit of 500 MiB',
    ],
    ['a login page', () => mirror.overrides.set('noble/InRelease', (response) => response.end('<html>')), 'no SHA256 checksums'],
    [
      'endless redirects',
      () => mirror.overrides.set(PACKAGES, (response, { url }) => response.writeHead(302, { location: url }).end()),
      'redirects',
    ],
  ])('such as %s leaves the old index whole', async (_, arrange, message) => {
    await update('ubuntu-24.04', 'ubuntu');
    const before = stored();
    changeRelease();
    arrange();
    expect(await update('ubuntu-24.04', 'ubuntu')).toMatchObject({ status: 2, err: expect.stringContaining(message) });
    expect(stored()).toEqual(before);
    expect(await findings('ubuntu-24.04', '- apt: { name: "beacon=1:2.4.1-1ubuntu0.2" }\n- apt: { name: baecon }')).toHaveLength(1);
  });

  it('of the cache is named, and the next update mends it', async () => {
    await update('alpine-3.21', 'alpine');
    for (const name of stored().filter((each) => each.endsWith('.index'))) writeFileSync(join(top, 'cache/rolecast/indexes', name), 'x');
    expect(() => indexFor(project(), findHost('alpine-3.21')!)).toThrow('Run "rolecast index update"');
    await update('alpine-3.21', 'alpine');
    expect(await findings('alpine-3.21', '- apk: { name: beacon }')).toEqual([]);
  });

  it.each([
    ['--host rocky-9 --mirror MIRROR/nowhere', 'the mirror has no such repository'],
    ['--host rocky-9 --host arch --mirror MIRROR', 'the archive of one distribution'],
    ['--host rocky-9 --mirror /srv/mirror', 'must be an http or https URL'],
    ['--host rokcy-9 --mirror MIRROR', 'Did you mean "rocky-9"'],
  ])('of the call: %s', async (flags, message) => {
    expect(await rolecast(`index update ${flags.replace('MIRROR', mirror.url)}`)).toMatchObject({
      status: 2,
      err: expect.stringContaining(message),
    });
  });

  it('to answer ends the wait', async () => {
    mirror.overrides.set('/silent', () => undefined);
    mirror.overrides.set('/stalls', (response) => response.write('x'));
    for (const path of ['silent', 'stalls']) {
      const get = (options: object) => httpClient(options).get(`${mirror.url}/${path}`, { maxBytes: 10 });
      await expect(get({ idleMilliseconds: 20 })).rejects.toThrow('no answer for');
      await expect(get({ totalMilliseconds: 20 })).rejects.toThrow('it took more than');
    }
  });
});

describe('the command', () => {
  it('takes the project’s hosts, shows progress on a terminal, and drops what it has replaced', async () => {
    write('.rolecast.yml', 'hosts: [alpine-3.21, flatcar]\n');
    const { out, err } = await rolecast(`index update --mirror ${mirror.url}/alpine`, 80);
    expect(out).toBe('alpine-3.21: updated (main, community)\nflatcar: skipped: it has no index that Rolecast can fetch\n');
    expect(err).toContain('[####################]');
    const leftOver = join(top, 'cache/rolecast/indexes/left_over.index');
    writeFileSync(leftOver, '');
    utimesSync(leftOver, 0, 0);
    const main = readFileSync(join(MIRRORS, 'alpine/v3.21/main/x86_64/APKINDEX.tar.gz'));
    mirror.overrides.set('community/x86_64/APKINDEX.tar.gz', (response) => response.end(main));
    expect((await update('alpine-3.21', 'alpine')).out).toContain('updated');
    expect(stored()).toHaveLength(3);
  });

  it('goes through a proxy, unless no_proxy names the mirror', async () => {
    const proxy = await startMirror();
    vi.stubEnv('http_proxy', proxy.url);
    await update('alpine-3.21', 'alpine');
    expect([mirror.requests, proxy.requests[0]]).toEqual([[], `HEAD ${mirror.url}/alpine/v3.21/main/x86_64/APKINDEX.tar.gz`]);
    vi.stubEnv('no_proxy', '127.0.0.1');
    await update('alpine-3.21', 'alpine');
    expect(mirror.requests).toHaveLength(2);
    await proxy.close();
  });

  it.each([
    ['debian-13', 'https://deb.debian.org/debian-security'],
    ['rocky-8', 'https://dl.rockylinux.org/pub/rocky/8/PowerTools/x86_64/os'],
    ['almalinux-10', 'https://dl.fedoraproject.org/pub/epel/10z/Everything/x86_64'],
    ['centos-stream-10', 'https://dl.fedoraproject.org/pub/epel/10/Everything/x86_64'],
    ['fedora-44', 'https://dl.fedoraproject.org/pub/fedora/linux/updates/44/Everything/x86_64'],
    ['sles-15', 'https://download.opensuse.org/update/leap/15.6/sle'],
    ['amazon-2023', 'https://cdn.amazonlinux.com/al2023/core/mirrors/latest/x86_64/mirror.list'],
    ['freebsd-15', 'https://pkg.freebsd.org/FreeBSD:15:amd64/quarterly'],
  ])('would ask for %s at %s, and with --mirror nowhere else', (id, url) => {
    const urls = (mirrors: object) =>
      archiveOf(findHost(id)!)!
        .candidates(mirrors)
        .flat()
        .map(({ repository }) => repository.url);
    expect(urls({})).toContain(url);
    expect(urls({ mirror: 'MIRROR' }).filter((each) => !each.startsWith('MIRROR'))).toEqual([]);
  });
});

describe('the project’s repositories', () => {
  /** As `--project-repositories` does, but without the guard, which allows nothing on loopback. */
  const fetch = (repository: Repository) => new Updater({ fileSystem: disk() }).updateRepository(repository, httpClient());
  const apt = (suite: string): Repository => ({
    kind: 'apt',
    url: `${mirror.url}/ubuntu`,
    suite,
    components: ['main'],
    architecture: 'x86_64',
  });

  it('are listed, and one that is not public HTTPS is never asked', async () => {
    write('tasks/main.yml', `- apt_repository: { repo: "deb ${mirror.url.replace('//', '//ops:hunter2@')}/vendor noble main" }`);
    const { status, out, err } = await update('ubuntu-24.04', 'ubuntu', ' --project-repositories');
    expect([status, err]).toEqual([
      0,
      `The project's tasks add these repositories:\n  ${mirror.url.replace('//', '//***@')}/vendor noble\n`,
    ]);
    expect(out).toContain('noble: skipped: only HTTPS is allowed');
    expect(mirror.requests.filter((request) => request.includes('vendor'))).toEqual([]);
  });

  it.each([
    '- apt_repository: { repo: "deb [signed-by=/etc/apt/keyrings/a.asc] URL SUITE main" }',
    '- deb822_repository: { name: a, uris: "URL", suites: SUITE, components: [main] }',
    '- copy: { dest: /etc/apt/sources.list.d/a.list, content: "deb URL SUITE main\\n" }',
    '- copy: { dest: /etc/apt/sources.list.d/a.sources, content: "Types: deb\\nURIs: URL\\nSuites: SUITE\\nComponents: main\\n" }',
    '- template: { dest: /etc/apt/sources.list.d/a.list, src: SUITE.j2 }',
  ])('no longer silence the check, and may lack a release: %s', async (task) => {
    const tasks = (suite: string) => {
      write(`templates/${suite}.j2`, `# {{ ansible_managed }}\ndeb {{ '${mirror.url}' }}/ubuntu ${suite} main\n`);
      return `${task.replace('URL', `${mirror.url}/ubuntu`).replace('SUITE', suite)}\n- apt: { name: [beacon, python-apt] }`;
    };
    expect(await findings('debian-13', tasks('noble'))).toEqual([]);
    expect([(await fetch(apt('noble'))).kind, (await fetch(apt('trixie'))).kind]).toEqual(['updated', 'absent']);
    expect(await findings('debian-13', tasks('noble'))).toEqual([expect.stringContaining('`python-apt`')]);
    expect(await findings('debian-13', tasks('trixie'))).toEqual([expect.stringMatching(/^1 error .* has no `trixie` \(as of /)]);
  });

  it('follow a .repo file to its baseurl for each release', async () => {
    const url = `${mirror.url}/vendor.repo`;
    mirror.overrides.set('/vendor.repo', (response) =>
      response.end(`[a]\nbaseurl=${mirror.url}/rocky/$releasever/BaseOS/$basearch/os\n[b]\nenabled=0\n`),
    );
    for (const releasever of ['9', '10']) await fetch({ kind: 'repo-file', url, releasever, architecture: 'x86_64' });
    const tasks = `- command: dnf config-manager --add-repo ${url}\n- dnf: { name: [beacon, ntp] }`;
    expect(await findings('rocky-9', tasks)).toEqual([expect.stringContaining('`ntp`')]);
    expect(await findings('rocky-10', tasks)).toEqual([expect.stringContaining('no repository that exists for release 10')]);
  });
});
