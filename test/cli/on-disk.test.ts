import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { rolecastIn } from '../support/on-disk';

const base = realpathSync(mkdtempSync(join(tmpdir(), 'rolecast ')));
let count = 0;
afterAll(() => rmSync(base, { recursive: true, force: true }));

type Files = Record<string, string | Buffer | { link: string }>;

/** Writes a project beside a folder `outside`, and runs a command in it. */
async function inProject(files: Files, args: string[]) {
  const cwd = join(base, `${count++}`, 'my project');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, join(cwd, name));
    else writeFileSync(join(cwd, name), content);
  }
  const { status, stdout, stderr } = await rolecastIn(cwd, [...args, '--host', 'debian-12', '--format', 'json']);
  return { status, stdout, stderr, json: stdout ? JSON.parse(stdout) : undefined };
}

const TASKS =
  "- name: Päckchen 📦\n  package:\n    name: \"{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}\"\n";
const VARS = "pkgs:\n  curl: []\n  nss:\n    - \"{{ '📦' and ansible_os_family == 'Redhat' }}\"\n";
const crlf = (text: string) => text.replaceAll('\n', '\r\n');

test.each([
  ['file', { 'vars/secret.yml': { link: '../private/secret.yml' } }],
  ['folder', { vars: { link: 'private/vars' } }],
])('a link to a %s that this checkout lacks is a gap, and no fault', async (_, link) => {
  const { json } = await inProject({ 'tasks/main.yml': '- include_vars: secret.yml\n', ...link }, ['check', '.']);
  expect(json.findings).toEqual([]);
  expect(json.coverage.unchecked).toMatchObject([{ file: 'tasks/main.yml', line: 1 }]);
});

test('a playbook and a link to it give each finding once', async () => {
  const files = { 'purge.yml': '- { hosts: all, tasks: [file: { path: /a, stat: absent }] }', 'clean.yml': { link: 'purge.yml' } };
  expect(JSON.parse((await inProject(files, ['check', '.'])).stdout).findings).toMatchObject([{ file: 'purge.yml' }]);
});

describe('files as people save them', () => {
  test.each<[string, Files]>([
    ['plain', { 'roles/r/tasks/main.yml': TASKS, 'roles/r/vars/main.yml': VARS }],
    ['CRLF and a BOM', { 'roles/r/tasks/main.yml': `\ufeff${crlf(TASKS)}`, 'roles/r/vars/main.yml': `\ufeff${crlf(VARS)}` }],
    ['.yaml and no extension', { 'roles/r/tasks/main': TASKS, 'roles/r/vars/main.yaml': VARS }],
    ['a main folder', { 'roles/r/tasks/main.yml': TASKS, 'roles/r/vars/main/10 packages.yml': VARS }],
    ['a linked role', { '../outside/r/tasks/main.yml': TASKS, '../outside/r/vars/main.yml': VARS, 'roles/r': { link: '../../outside/r' } }],
    ['a link to the roles', { 'roles/r/tasks/main.yml': TASKS, 'roles/r/vars/main.yml': VARS, 'a/roles': { link: '../roles' } }],
  ])('%s', async (_name, files) => {
    const { json } = await inProject(files, ['plan', 'roles/r']);
    expect(json.hosts[0].tasks).toMatchObject([{ name: 'Päckchen 📦', line: 1, verdict: 'runs' }]);
    expect(json.hosts[0].packages).toMatchObject([{ name: 'curl' }]);
    const { findings } = (await inProject(files, ['check', '.'])).json;
    expect(findings.filter(({ severity }: { severity: string }) => severity !== 'hint')).toMatchObject([
      { line: 4, message: expect.stringContaining('RedHat') },
    ]);
  });

  test('JSON vars and merge keys', async () => {
    const { json } = await inProject(
      {
        'tasks/main.yml': '- &t {name: a, apt: {name: "{{ wanted }}"}}\n- {<<: *t, name: b}\n',
        'vars/main.json': '{\n\t"wanted": ["tar"]\n}',
      },
      ['plan', '.'],
    );
    expect(json.hosts[0].packages).toMatchObject([
      { name: 'tar', line: 1 },
      { name: 'tar', line: 2 },
    ]);
  });

  test('UTF-16 is refused, as Ansible refuses it', async () => {
    const { status, stderr } = await inProject({ 'tasks/main.yml': Buffer.from(`\ufeff${TASKS}`, 'utf16le') }, ['plan', '.']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/tasks\/main\.yml:1: .*UTF-16/)]);
  });
});

describe('a cloned repository', () => {
  const OUTSIDE = { '../outside/secret.yml': 'word: hunter2\n', '../outside/tasks.yml': '- {name: hunter2, debug: {}}\n' };

  test.each<[string, Files]>([
    [
      'a lookup',
      {
        'tasks/main.yml':
          "- apt: {name: \"{{ lookup('file', '../../outside/secret.yml') }}{{ lookup('template', role_path ~ '/../outside/secret.yml') }}\"}\n",
      },
    ],
    ['a glob', { '../outside/hunter2': '', 'tasks/main.yml': "- apt: {name: \"{{ query('fileglob', role_path ~ '/../outside/*') }}\"}\n" }],
    [
      'include_vars',
      { 'tasks/main.yml': '- include_vars: ../../outside/secret.yml\n- include_vars: {dir: ../../outside}\n- apt: {name: "{{ word }}"}\n' },
    ],
    ['an include', { 'tasks/main.yml': '- include_tasks: ../../outside/tasks.yml\n- import_tasks: ../../outside/tasks.yml\n' }],
    ['a linked file', { 'tasks/main.yml': '- apt: {name: "{{ word }}"}\n', 'vars/main.yml': { link: '../../outside/secret.yml' } }],
    ['a linked folder', { 'tasks/main.yml': '- include_vars: secret.yml\n- apt: {name: "{{ word }}"}\n', vars: { link: '../outside' } }],
    [
      'a role by path',
      { '../outside/r/tasks/main.yml': '- {name: hunter2, debug: {}}\n', 'tasks/main.yml': '- include_role: {name: ../outside/r}\n' },
    ],
    [
      'its own settings',
      {
        'tasks/main.yml': '- apt: {name: "{{ word }}"}\n',
        '../outside/hosts': '[all:vars]\nword=hunter2\n',
        'ansible.cfg': '[defaults]\ninventory=../outside/hosts\n',
      },
    ],
  ])('cannot read outside the workspace through %s', async (_name, files) => {
    for (const command of ['plan', 'check']) {
      const { stdout, stderr } = await inProject({ ...OUTSIDE, ...files }, [command, '.']);
      expect(stdout).not.toBe('');
      expect(stdout + stderr).not.toContain('hunter2');
    }
  });

  test('__proto__ and constructor are ordinary names', async () => {
    const { json } = await inProject(
      {
        'tasks/main.yml': '- apt: {name: "{{ [__proto__, constructor.toString] }}"}\n  when: toString is undefined\n- constructor: {}\n',
        'vars/main.yml': '__proto__: a\nconstructor: {toString: b}\n',
      },
      ['plan', '.'],
    );
    expect(json.hosts[0].packages).toMatchObject([{ name: 'a' }, { name: 'b' }]);
  });
});

describe('past a limit', () => {
  const bomb = Array.from({ length: 12 }, (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`).join(', ')}]`).join(
    '\n',
  );
  const doubling = Array.from({ length: 60 }, (_, level) => `v${level + 1}: ["{{ v${level} }}", "{{ v${level} }}"]`).join('\n');
  const when = (condition: string) => ({ 'roles/bad/tasks/main.yml': `- debug: {}\n  when: "${condition}"\n` });

  test.each<[string, Files, RegExp]>([
    ['an oversized file', { 'roles/bad/vars/main.yml': `a: ${'x'.repeat(LIMITS.fileBytes)}` }, /limit of 2 MB/],
    ['deep nesting', { 'roles/bad/vars/main.yml': `a: ${'['.repeat(5000)}${']'.repeat(5000)}` }, /100/],
    ['an alias bomb', { 'roles/bad/vars/main.yml': `a0: &a0 [x]\n${bomb}` }, /alias/i],
    [
      'a bomb of variables',
      { 'roles/bad/vars/main.yml': `v0: x\n${doubling}`, 'roles/bad/tasks/main.yml': '- apt: {name: "{{ v60 }}"}\n' },
      /limit/,
    ],
    ['a huge range', when('range(10 ** 10) | list | length > 0'), /limit/],
    ['a huge power', when('9 ** (9 ** 9) > 0'), /limit/],
    ['a huge repetition', when("'x' * 10 ** 10 == 'y'"), /limit/],
    ['a runaway regex', when("('a' * 50 ~ '!') is match('(a+)+$')"), /limit/],
    ['a cycle of variables', { ...when('a'), 'roles/bad/vars/main.yml': 'a: "{{ b }}"\nb: "{{ a }}"\n' }, /leads back to itself/],
    ['a cycle of includes', { 'roles/bad/tasks/main.yml': '- include_tasks: main.yml\n- import_tasks: main.yml\n' }, /limit of 64/],
    ['a cycle of roles', { 'roles/bad/meta/main.yml': 'dependencies: [bad]\n' }, /depends on itself/],
    [
      'loops within loops',
      {
        'roles/bad/tasks/main.yml': '- {include_tasks: a.yml, with_sequence: count=1500}\n',
        'roles/bad/tasks/a.yml': '- {debug: {}, with_sequence: count=1500}\n',
      },
      /limit/,
    ],
  ])('%s gets a message, and the rest of the project is still checked', async (_name, files, message) => {
    const good = {
      'roles/good/tasks/main.yml': "- {debug: {}, when: ansible_os_family == 'Redhat'}\n",
      'roles/good/vars/loop': { link: '..' },
    };
    const { findings } = (await inProject({ 'roles/bad/tasks/main.yml': '- debug:\n', ...good, ...files }, ['check', '.'])).json;
    expect(findings).toContainEqual(
      expect.objectContaining({ file: expect.stringMatching(/^roles\/bad\//), message: expect.stringMatching(message) }),
    );
    expect(findings).toContainEqual(expect.objectContaining({ file: 'roles/good/tasks/main.yml' }));
  });
});
