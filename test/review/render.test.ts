import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rolecast } from '../support/project';

const ROLE = `
  - { name: Configure, template: { src: t.j2, dest: /etc/app.conf } }
  - { name: Allow, lineinfile: { path: /etc/hosts.allow, regexp: ^app, line: "app: ALL" } }
  - { name: Key, copy: { content: hush, dest: /etc/app.key }, no_log: true }
  #- defaults/main.yml
  db_password: sesame-1
  #- templates/t.j2
  family {{ ansible_facts.os_family }}
  login {{ db_password }}@{{ inventory_hostname }}`;
const HOSTS = ['--host', 'debian-12,debian-13,rocky-9'];

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rolecast-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

test('equal files stand once, with unknown and secret parts marked', async () => {
  expect((await rolecast(ROLE, ['render', '.', ...HOSTS])).stdout).toBe(`── /etc/app.conf on debian-12, debian-13
   Configure  tasks/main.yml:1
family Debian
login ‹secret›@‹{{ inventory_hostname }}›

── /etc/app.conf on rocky-9
   Configure  tasks/main.yml:1
family RedHat
login ‹secret›@‹{{ inventory_hostname }}›

── /etc/hosts.allow on all hosts
   Allow  tasks/main.yml:2
‹edit› lineinfile regexp='^app' line='app: ALL'  tasks/main.yml:2

── /etc/app.key on all hosts
   Key  tasks/main.yml:3
‹secret›
`);
});

test('JSON, for the files that --dest names', async () => {
  const { stdout } = await rolecast(ROLE, [
    'render',
    '.',
    '--host',
    'rocky-9',
    '--dest',
    '*.key',
    '--dest',
    '/etc/hosts.*',
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout).hosts[0].files).toMatchObject([
    { dest: '/etc/hosts.allow', line: 2, verdict: 'runs', complete: false, edits: [{ module: 'lineinfile' }] },
    { dest: '/etc/app.key', content: '‹secret›\n', complete: false },
  ]);
});

test('a template that Ansible would stop at fails', async () => {
  const { stdout } = await rolecast('- template: { src: t.j2, dest: /f }\n#- templates/t.j2\na {{ {}.b }}', [
    'render',
    '.',
    '--host',
    'rocky-9',
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout).hosts[0].files).toMatchObject([{ verdict: 'fails', content: 'a ‹{{ {}.b }}›\n' }]);
});

test('--out writes a tree for each host, and nothing outside it', async () => {
  const folder = temporaryFolder();
  const dests = ['/etc/a', '/../../b', '../../c', '~/d', '/etc/{{ unknown }}'];
  const role = dests.map((dest) => `- copy: { content: "{{ ansible_facts.os_family }}", dest: "${dest}" }`).join('\n');
  const { status, stderr } = await rolecast(role, ['render', '.', '--host', 'rocky-9', '--out', join(folder, 'x/out')]);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Wrote 4 files for 1 host[^]*only a real run knows the path/)]);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => /\b[a-d]$/.test(path));
  expect(files.sort()).toEqual(['b', 'c', 'etc/a', '~/d'].map((path) => join('x/out/rocky-9', path)));
  expect(readFileSync(join(folder, 'x/out/rocky-9/etc/a'), 'utf8')).toBe('RedHat');
});

test('secrets go only into files, and only when asked for', async () => {
  const out = temporaryFolder();
  const keyWith = async (...flags: string[]) => {
    const { stdout, stderr } = await rolecast(ROLE, ['render', '.', '--host', 'rocky-9', '--out', out, '--format', 'json', ...flags]);
    expect(stdout + stderr).not.toMatch(/hush|sesame/);
    return readFileSync(join(out, 'rocky-9/etc/app.key'), 'utf8');
  };
  expect([await keyWith(), await keyWith('--with-secrets')]).toEqual(['‹secret›\n', 'hush']);
  expect((await rolecast(ROLE, ['render', '.', '--with-secrets'])).status).toBe(2);
});

test.skipIf(process.platform === 'win32')('--out follows no link', async () => {
  const folder = temporaryFolder();
  for (const path of ['out/rocky-9', 'elsewhere']) mkdirSync(join(folder, path), { recursive: true });
  symlinkSync(join(folder, 'elsewhere'), join(folder, 'out/rocky-9/etc'));
  const { status } = await rolecast('- copy: { content: x, dest: /etc/a }', [
    'render',
    '.',
    '--host',
    'rocky-9',
    '--out',
    join(folder, 'out'),
  ]);
  expect([status, readdirSync(join(folder, 'elsewhere'))]).toEqual([2, []]);
});

test('a --dest that matches nothing does not pass for a role without files', async () => {
  expect((await rolecast(ROLE, ['render', '.', ...HOSTS, '--dest', '*.ini'])).stdout).toBe('No file matches --dest on 3 hosts.\n');
});

test('a template whose delimiters are not known is not rendered with the usual ones', async () => {
  const role = `- template: { src: t.j2, dest: /etc/a, variable_start_string: "{{ lookup('env', 'OPEN') }}" }\n#- templates/t.j2\n{{ 6 * 7 }}`;
  const { stdout } = await rolecast(role, ['render', '.', '--host', 'debian-12']);
  expect(stdout).toContain('‹the content of t.j2›');
  expect(stdout).not.toContain('42');
});
