import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { normalizePath } from '../../server/src/base/paths';
import { run } from '../../server/src/cli/run';
import { diskFileSystem } from '../../server/src/project/disk-file-system';
import { rolecast } from '../support/project';

const HOST = ['--host', 'debian-12'];
const BROKEN = '- ping:\n  when: 1 = 1\n';
const PROJECT = `
  #- site.yml
  - import_playbook: plays/web.yml
  #- plays/web.yml
  - hosts: all
    tasks:
      - include_role: { name: web, tasks_from: upgrade }
      - debug: { msg: "{{ 1 + }}" }
  #- group_vars/all.yml
  a: 1
  a: 2
  #- roles/web/tasks/main.yml
  - ping:
    when: 1 = 1
  #- roles/web/tasks/upgrade.yml
  - import_tasks: gone.yml
  #- roles/web/molecule/default/converge.yml
  - hosts: all
    tasks: [{ debug: { msg: "{{ 2 + }}" } }]
  #- .github/workflows/ci.yml
  on: "\${{ broken ! }}"
  #- ansible.cfg
  [defaults]`;

async function places(fixture: string, ...args: string[]) {
  const { stdout, stderr } = await rolecast(fixture, ['check', ...args, ...HOST, '--format', 'json']);
  expect(stderr).toBe('');
  return JSON.parse(stdout)
    .findings.filter(({ severity }: { severity: string }) => severity !== 'hint')
    .map(({ file, line }: { file: string; line: number }) => `${file}:${line}`);
}

describe('what is checked', () => {
  test('a folder: its roles with their entry points, playbooks and variables, each finding once', async () => {
    expect(await places(PROJECT, '.')).toEqual([
      'group_vars/all.yml:2',
      'plays/web.yml:4',
      'roles/web/tasks/main.yml:2',
      'roles/web/tasks/upgrade.yml:1',
    ]);
  });

  test('a file of a role, a playbook, and tests when they are named', async () => {
    expect(await places(PROJECT, 'roles/web/tasks/main.yml')).toEqual(['roles/web/tasks/main.yml:2']);
    expect(await places(PROJECT, 'site.yml')).toEqual(['plays/web.yml:4', 'roles/web/tasks/main.yml:2', 'roles/web/tasks/upgrade.yml:1']);
    expect(await places(PROJECT, 'roles/web/molecule')).toEqual(['roles/web/molecule/default/converge.yml:2']);
  });

  test('not what is excluded or switched off', async () => {
    expect(await places(`${PROJECT}\n  #- .rolecast.yml\n  exclude: [roles/web]\n  rules: { duplicate-key: off }`, '.')).toEqual([
      'plays/web.yml:4',
    ]);
  });

  test.each([
    [['roles/wbe'], 'Did you mean "roles/web"?'],
    [['.github'], 'neither a role nor a playbook'],
    [['.', '--fail-on', 'warn'], 'Did you mean "warning"?'],
    [['.', '--baseline', 'none.json'], 'no such baseline'],
    [['.', '--baseline', 'site.yml'], 'not valid JSON'],
    [['--explain', 'yaml-sintax'], 'Did you mean "yaml-syntax"?'],
  ])('%j is a wrong call', async (args, message) => {
    expect(await rolecast(PROJECT, ['check', ...args])).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('an unknown host in the settings is named with its line', async () => {
    const { status, stderr } = await rolecast('- ping:\n#- .rolecast.yml\n\nhosts: [debain-12]', ['check']);
    expect([status, stderr]).toEqual([2, 'rolecast: .rolecast.yml:2: There is no host `debain-12`. Did you mean `debian-12`?\n']);
  });

  test('the status follows --fail-on and the levels', async () => {
    const role = '#- defaults/main.yml\na: 1\na: 2';
    const status = async (fixture: string, ...args: string[]) => (await rolecast(fixture, ['check', ...HOST, ...args])).status;
    expect([
      await status(role),
      await status(role, '--fail-on', 'warning'),
      await status(`${role}\n#- .rolecast.yml\nrules: { duplicate-key: error }`),
    ]).toEqual([0, 1, 1]);
  });
});

describe('formats', () => {
  const print = async (format: string, fixture = BROKEN) => (await rolecast(fixture, ['check', ...HOST, '--format', format])).stdout;

  test('text shows the line, the fix and the hosts', async () => {
    expect(await print('text')).toMatch(
      new RegExp(
        [
          '^tasks/main.yml:2:11: error: Invalid Jinja: .* \\[jinja-syntax\\]',
          '  2 \\|   when: 1 = 1',
          '    \\|           \\^',
          '  fix: Write `==` for `=`',
          '',
          'Checked 1 role on 1 host \\(chosen\\) .*: debian-12.',
          '1 error. --fix mends 1.\n$',
        ].join('\n'),
      ),
    );
  });

  test("a role's text is no command for the terminal or the runner", async () => {
    const role = '#- vars/a,b:c%.yml\n"x\\e[2J\\n::error::y": 1\n"x\\e[2J\\n::error::y": 2\n#- tasks/main.yml\n- ping:';
    expect(await print('text', role)).not.toContain('\u001b');
    const commands = (await print('github', role)).split('\n').filter((line) => line.startsWith('::') && line.includes('duplicate-key'));
    expect(commands).toEqual([
      expect.stringMatching(
        /^::warning file=vars\/a%2Cb%3Ac%25.yml,line=2,endLine=2,col=1,endColumn=20,title=Rolecast%3A duplicate-key::.*%0A/,
      ),
    ]);
  });

  test('SARIF has the rule and the fix', async () => {
    const {
      version,
      runs: [
        {
          tool,
          results: [result],
        },
      ],
    } = JSON.parse(await print('sarif'));
    expect([version, tool.driver.rules[result.ruleIndex].id, result.level]).toEqual(['2.1.0', 'jinja-syntax', 'error']);
    expect(result.fixes[0].artifactChanges).toEqual([
      {
        artifactLocation: { uri: 'tasks/main.yml' },
        replacements: [{ deletedRegion: { startLine: 2, startColumn: 12, endLine: 2, endColumn: 12 }, insertedContent: { text: '=' } }],
      },
    ]);
  });
});

function onDisk(files: Record<string, string>) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'rolecast-check-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (path: string) => join(root, 'role', path);
  const write = (path: string, text: string) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const check = async (...args: string[]) => {
    let [stdout, stderr] = ['', ''];
    const status = await run(['check', ...HOST, ...args], {
      cwd: normalizePath(at('.')),
      fileSystem: diskFileSystem,
      columns: undefined,
      colour: false,
      out: (text) => (stdout += text),
      err: (text) => (stderr += text),
      readInput: async () => '',
    });
    return { status, stdout, stderr };
  };
  return { at, write, check, read: (path: string) => readFileSync(at(path), 'utf8') };
}

describe('--fix', () => {
  test('goes on until nothing is left, and keeps the byte order mark and line ends', async () => {
    const install = `- package:\n    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"\n`;
    const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const { check, read } = onDisk({
      'tasks/main.yml': install,
      'vars/main.yml': saved("pkgs:\n  rsync: []\n  tar: []\n  unzip: []\n  # größer\n  curl: {{ ansible_facts.os_family = 'Debian' }}\n"),
    });
    expect(await check('--fix')).toMatchObject({ status: 0, stderr: expect.stringContaining('Applied 4 fixes in 1 file.') });
    expect(read('vars/main.yml')).toBe(
      saved(`pkgs:\n  # größer\n  curl:\n    - "{{ ansible_facts.os_family == 'Debian' }}"\n  rsync: []\n  tar: []\n  unzip: []\n`),
    );
    expect((await check('--fix')).stderr).toContain('Applied 0 fixes');
  });

  test('applies a guess only when asked to', async () => {
    const { check, read } = onDisk({ 'tasks/main.yml': '- ping:\n  whne: true\n' });
    expect((await check('--fix')).status).toBe(1);
    expect((await check('--fix', '--unsafe-fixes')).status).toBe(0);
    expect(read('tasks/main.yml')).toContain('when: true');
  });

  test.skipIf(process.platform === 'win32')('writes through a link, keeps the mode, and stays in the project', async () => {
    const { at, check, read } = onDisk({ 'tasks/other.txt': BROKEN, '../outside.yml': BROKEN, 'defaults/main.yml': '' });
    symlinkSync('other.txt', at('tasks/main.yml'));
    symlinkSync('../../outside.yml', at('tasks/linked.yml'));
    chmodSync(at('tasks/other.txt'), 0o640);
    await check('--fix');
    expect([read('tasks/other.txt'), read('../outside.yml')]).toEqual([BROKEN.replace('=', '=='), BROKEN]);
    expect([lstatSync(at('tasks/main.yml')).isSymbolicLink(), statSync(at('tasks/other.txt')).mode & 0o777]).toEqual([true, 0o640]);
    expect(readdirSync(at('tasks'))).toHaveLength(3);
  });
});

describe('a baseline', () => {
  test('holds while lines move, and counts equal findings', async () => {
    const { check, write } = onDisk({ 'tasks/main.yml': BROKEN + BROKEN, '.rolecast.yml': 'baseline: known.json\n' });
    expect((await check('--write-baseline')).status).toBe(0);
    write('tasks/main.yml', `# moved\n${BROKEN}\n${BROKEN}`);
    expect(await check()).toMatchObject({ status: 0, stdout: expect.stringContaining('2 in the baseline') });
    write('tasks/main.yml', BROKEN.repeat(3));
    expect(await check()).toMatchObject({ status: 1, stdout: expect.stringContaining('1 error.') });
  });

  test('keeps the entries of paths that were not checked', async () => {
    const { check, write, read } = onDisk({ 'roles/a/tasks/main.yml': BROKEN, 'roles/b/tasks/main.yml': BROKEN });
    await check('--write-baseline');
    write('roles/a/tasks/main.yml', '- ping:\n');
    await check('roles/a', '--write-baseline');
    expect(JSON.parse(read('.rolecast-baseline.json'))).toEqual({
      version: 1,
      findings: [{ file: 'roles/b/tasks/main.yml', rule: 'jinja-syntax', text: 'when: 1 = 1', count: 1 }],
    });
  });
});
