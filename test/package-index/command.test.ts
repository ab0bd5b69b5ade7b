import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { normalizePath } from '../../server/src/base/paths';
import { run } from '../../server/src/cli/run';
import { diskFileSystem } from '../../server/src/project/disk-file-system';

let top: string;
let root: string;
const write = (name: string, content: string | Uint8Array) => writeFileSync(join(root, name), content);
const stored = (host: string) => readFileSync(join(root, `.rolecast/index/${host}.txt`), 'utf8');

async function rolecast(line: string, folder = '.') {
  const result = { out: '', err: '' };
  const status = await run(line.split(' '), {
    cwd: normalizePath(join(root, folder)),
    fileSystem: { ...diskFileSystem, env: { XDG_CACHE_HOME: join(top, 'cache') } },
    columns: undefined,
    colour: false,
    out: (text) => (result.out += text),
    err: (text) => (result.err += text),
    readInput: async () => '',
  });
  return { status, ...result };
}

beforeEach(() => {
  top = realpathSync(mkdtempSync(join(tmpdir(), 'rolecast-index-')));
  root = join(top, 'project');
  mkdirSync(join(root, 'roles/web'), { recursive: true });
  write('.rolecast.yml', '');
  write('Packages.gz', gzipSync('Package: mawk\nProvides: awk\n'));
  write('ours.txt', 'our-agent\nawk\n');
});

afterEach(() => rmSync(top, { recursive: true }));

describe('rolecast index', () => {
  it('adds, merges, lists and removes, from any folder of the project', async () => {
    expect(await rolecast('index add --host debian-12 Packages.gz')).toEqual({
      status: 0,
      out: '.rolecast/index/debian-12.txt: 2 names, 2 of them new.\n',
      err: '',
    });
    expect((await rolecast('index add --host debian-12 ../../ours.txt', 'roles/web')).out).toContain('3 names, 1 of them new');
    expect(stored('debian-12')).toBe('# rolecast package index, version 1, from ["Packages.gz","ours.txt"]\nawk\nmawk\nour-agent\n');
    expect((await rolecast('index list')).out).toMatch(/^host +names +from\ndebian-12 +3 +Packages.gz, ours.txt\n/);
    expect((await rolecast('index remove --host debian-12')).out).toBe('Removed .rolecast/index/debian-12.txt.\n');
    expect(readdirSync(join(root, '.rolecast/index'))).toEqual([]);
    expect((await rolecast('index list')).out).toMatch(/debian-12 +\d{5,} +the index of .*, bundled/);
  });

  it('works in a bare folder of roles', async () => {
    rmSync(join(root, '.rolecast.yml'));
    expect((await rolecast('index add --host debian-12 ours.txt')).status).toBe(0);
    expect((await rolecast('index list')).out).toContain('ours.txt');
  });

  it('takes several hosts', async () => {
    await rolecast('index add --host rocky-9 --host rhel-9 ours.txt');
    expect(stored('rocky-9')).toBe(stored('rhel-9'));
  });

  it('reads back an index that is larger than a source file may be', async () => {
    write('many.txt', Array.from({ length: 25_000 }, (_, at) => `${'a'.repeat(90)}-${at}`).join('\n'));
    await rolecast('index add --host debian-12 many.txt');
    expect((await rolecast('index list')).out).toContain('25000');
  });

  it('changes nothing when one file is bad, or the stored one is', async () => {
    await rolecast('index add --host debian-12 Packages.gz');
    const before = stored('debian-12');
    write('bad.txt', 'curl\nno such page\n');
    expect(await rolecast('index add --host debian-12 ours.txt bad.txt')).toMatchObject({
      status: 2,
      err: expect.stringContaining('bad.txt:2:'),
    });
    expect(stored('debian-12')).toBe(before);
    write('.rolecast/index/debian-12.txt', `${before}<<<<<<< HEAD\n`);
    expect((await rolecast('index add --host debian-12 ours.txt')).err).toContain('.rolecast/index/debian-12.txt:4:');
    expect(stored('debian-12')).toContain('<<<<<<<');
  });

  it('does not write through a link that leaves the project', async () => {
    mkdirSync(join(top, 'outside'));
    symlinkSync(join(top, 'outside'), join(root, '.rolecast'), 'junction');
    expect((await rolecast('index add --host debian-12 ours.txt')).err).toContain('a link leads out of the project');
    expect(readdirSync(join(top, 'outside'))).toEqual([]);
  });

  it.each([
    ['index', 'Write "rolecast index add'],
    ['index add ours.txt', 'Write "rolecast index add'],
    ['index add --host debian-12', 'Write "rolecast index add'],
    ['index add --host debain-12 ours.txt', 'Did you mean "debian-12"?'],
    ['index add --host debian-12 none.txt', 'none.txt: there is no such file'],
    ['index add --host debian-12 roles', 'roles: this is a folder'],
    ['index remove --host ../../ours', 'There is no index for'],
  ])('refuses "%s"', async (line, message) => {
    expect(await rolecast(line)).toMatchObject({ status: 2, out: '', err: expect.stringContaining(message) });
    expect(existsSync(join(root, '.rolecast'))).toBe(false);
  });
});
