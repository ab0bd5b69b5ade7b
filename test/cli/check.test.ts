import { chmodSync, chownSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { fixUntilStable } from '../../server/src/cli/check-fix';
import { distinctFindings, runCall, runJobs } from '../../server/src/cli/check-run';
import { roleOnDisk } from '../support/on-disk';
import { openFixture, rolecast, ROOT } from '../support/project';

const HOST = ['--host', 'debian-12'];
const BROKEN = '- ping:\n  when: true && true\n';
const MENDED = BROKEN.replace('&&', 'and');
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
    [['.', '--baseline', 'site.yml'], 'site.yml:1: this baseline is not valid JSON'],
    [['--explain', 'yaml-sintax'], 'Did you mean "yaml-syntax"?'],
  ])('%j is a wrong call', async (args, message) => {
    expect(await rolecast(PROJECT, ['check', ...args])).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('an unknown host in the settings is named with its line', async () => {
    const { status, stdout } = await rolecast('- ping:\n#- .rolecast.yml\n\nhosts: [debain-12]', ['check']);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^.rolecast.yml:2:9: error: There is no host `debain-12`/)]);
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
          '^tasks/main.yml:2:14: error: Invalid Jinja: .* \\[jinja-syntax\\]',
          '  2 \\|   when: true && true',
          '    \\|              \\^+',
          '  fix: .*`and`.*',
          '',
          'Checked 1 role on 1 host \\(chosen\\) .*: debian-12.',
          '1 error. --fix mends 1. Checked 1 task and 1 file.\n$',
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
        replacements: [{ deletedRegion: { startLine: 2, startColumn: 14, endLine: 2, endColumn: 16 }, insertedContent: { text: 'and' } }],
      },
    ]);
  });
});

const onDisk = (files: Record<string, string>) => roleOnDisk(files, HOST);

describe('--fix', () => {
  test('goes on until nothing is left, and keeps the byte order mark and line ends', async () => {
    const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const { check, read } = onDisk({ 'tasks/main.yml': saved('# größer\n- debug:\n    msg: {{ 1 }}\n  when: true && true && true\n') });
    expect(await check('--fix')).toMatchObject({ status: 0, stderr: expect.stringContaining(' fixes in 1 file.') });
    expect(read('tasks/main.yml')).toBe(saved('# größer\n- debug:\n    msg: "{{ 1 }}"\n  when: true and true and true\n'));
    expect((await check('--fix')).stderr).toContain('Applied 0 fixes');
  });

  test('leaves a role that Galaxy installed as it is, and offers no fix there', async () => {
    const { check, read } = onDisk({ 'roles/acme.web/tasks/main.yml': BROKEN, 'roles/acme.web/meta/.galaxy_install_info': 'version: 1' });
    const { stdout } = await check('roles/acme.web', '--fix', '--unsafe-fixes');
    expect([read('roles/acme.web/tasks/main.yml'), stdout]).toEqual([BROKEN, expect.not.stringContaining('mends')]);
  });

  test.skipIf(process.platform === 'win32')('keeps the owner and hard links', async () => {
    const { at, check, read } = onDisk({ 'tasks/main.yml': BROKEN, 'handlers/main.yml': BROKEN });
    linkSync(at('tasks/main.yml'), at('linked'));
    if (process.getuid?.() === 0) chownSync(at('handlers/main.yml'), 1234, 1235);
    const { uid, gid } = statSync(at('handlers/main.yml'));
    await check('--fix');
    expect([read('linked'), read('handlers/main.yml')]).toEqual([MENDED, MENDED]);
    expect(statSync(at('handlers/main.yml'))).toMatchObject({ uid, gid });
    expect(readdirSync(at('tasks'))).toEqual(['main.yml']);
  });

  test('many fixes in a file take one round', async () => {
    const { workspace } = openFixture(BROKEN.repeat(200));
    const call = { paths: [ROOT], cwd: ROOT, scenario: { hosts: ['debian-12'] }, isWritable: () => true, onCrash: () => {} };
    const check = vi.fn((on, jobs) => runJobs(on, jobs, call));
    const complete = vi.fn((on, known) => runCall(on, call, known));
    const { texts, outcomes } = fixUntilStable(workspace, runCall(workspace, call), {
      unsafe: false,
      check,
      complete,
      shown: distinctFindings,
    });
    expect([...texts.values()]).toEqual([MENDED.repeat(200)]);
    expect(check).toHaveBeenCalledOnce();
    expect(outcomes[0]).toBe(check.mock.results[0]!.value[0]);
  });

  test('a fix that does not end its finding is applied once', () => {
    const { workspace } = openFixture(BROKEN);
    const call = { paths: [ROOT], cwd: ROOT, scenario: { hosts: ['debian-12'] }, isWritable: () => true, onCrash: () => {} };
    const path = `${ROOT}/tasks/main.yml`;
    const endless = (finding) => {
      const { length } = finding.location.file.text;
      return { ...finding, fixes: [{ title: 'Add', safe: true, edits: [{ path, edits: [{ start: length, end: length, text: '#\n' }] }] }] };
    };
    const { texts } = fixUntilStable(workspace, runCall(workspace, call), {
      unsafe: false,
      check: (on, jobs) => runJobs(on, jobs, call),
      complete: (on, known) => runCall(on, call, known),
      shown: (outcomes) => distinctFindings(outcomes).map(endless),
    });
    expect(texts.get(path)).toBe(`${BROKEN}#\n`);
  });

  test('removes any number of repeated entries', async () => {
    const { check, read } = onDisk({ 'tasks/main.yml': `- ping:\n${'  become: true\n'.repeat(7)}` });
    await check('--fix');
    expect(read('tasks/main.yml')).toBe('- ping:\n  become: true\n');
  });

  test('applies a guess only when asked to', async () => {
    const { check, read } = onDisk({ 'tasks/main.yml': '- ping:\n  whne: true\n' });
    expect((await check('--fix')).status).toBe(1);
    expect((await check('--fix', '--unsafe-fixes')).status).toBe(0);
    expect(read('tasks/main.yml')).toContain('when: true');
  });

  test.each([
    ['whose condition another fix changes', ['br_netfilter'], "ansible_distribution in ['Rocky', 'Almalinux']"],
    ['that needs what an earlier one needs', ['br_netfilter', 'sch_netem'], "ansible_os_family == 'RedHat'"],
  ])('installs a package once for a task %s', async (_, modules, condition) => {
    const tasks = modules.map((name) => `- modprobe: { name: ${name} }\n  when: ${condition}\n`);
    const { check, read } = onDisk({ 'tasks/main.yml': tasks.join('') });
    await check('--fix', '--unsafe-fixes', '--host', 'rocky-10', '--host', 'almalinux-10');
    expect(read('tasks/main.yml').match(/Install kernel-modules-extra/g)).toHaveLength(1);
  });

  test.skipIf(process.platform === 'win32')('writes through a link, keeps the mode, and stays in the project', async () => {
    const { at, check, read } = onDisk({ 'tasks/other.txt': BROKEN, '../outside.yml': BROKEN, 'defaults/main.yml': '' });
    symlinkSync('other.txt', at('tasks/main.yml'));
    symlinkSync('../../outside.yml', at('tasks/linked.yml'));
    chmodSync(at('tasks/other.txt'), 0o640);
    await check('--fix');
    expect([read('tasks/other.txt'), read('../outside.yml')]).toEqual([MENDED, BROKEN]);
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
    const tests = '- hosts: all\n  tasks: [{ ping: , when: 1 = 1 }]\n';
    const { check, write, read } = onDisk({ 'roles/a/tasks/main.yml': BROKEN, 'roles/b/tasks/main.yml': BROKEN, 'tests/site.yml': tests });
    const files = () => JSON.parse(read('.rolecast-baseline.json')).findings.map(({ file }: { file: string }) => file);
    await check('.', 'tests', '--write-baseline');
    write('roles/a/tasks/main.yml', '- ping:\n');
    await check('roles/a', '--write-baseline');
    await check('.', '--write-baseline');
    expect(files()).toEqual(['roles/b/tasks/main.yml', 'tests/site.yml']);
  });

  test('does not hide a fault on a host that is added later', async () => {
    const { check } = onDisk({ 'tasks/main.yml': '- include_vars: "{{ ansible_facts.distribution }}.yml"\n', 'vars/Debian.yml': 'a: 1\n' });
    const flags = ['--baseline', 'known.json', '--host', 'alpine-3.21'];
    await check(...flags, '--write-baseline');
    expect([(await check(...flags)).status, (await check(...flags, '--host', 'rocky-9')).status]).toEqual([0, 1]);
  });

  test('holds no text, and nothing from which a password could be guessed', async () => {
    const written = async (password: string) => {
      const { check, read } = onDisk({ 'tasks/main.yml': '- ping:\n', 'vars/main.yml': `db_password: old\ndb_password: ${password}\n` });
      await check('--write-baseline');
      return read('.rolecast-baseline.json');
    };
    expect(await written('hunter2')).toBe(await written('a long phrase'));
    expect(JSON.parse(await written('hunter2')).findings).toEqual([
      { file: 'vars/main.yml', rule: 'duplicate-key', hash: expect.any(String), count: 1 },
    ]);
  });

  test.each([1, 2])('of format version %i opens whole, and is written as the current one', async (version) => {
    const stored = readFileSync(join(__dirname, `fixtures/version-${version}.baseline`), 'utf8');
    const role = '- ping:\n  when:   1 = 1\n';
    const { check, read } = onDisk({ 'roles/a/tasks/main.yml': role + role, 'roles/b/tasks/main.yml': role, 'known.json': stored });
    const accepted = { status: 0, stdout: expect.stringContaining('3 in the baseline') };
    expect(await check('--baseline', 'known.json')).toMatchObject(accepted);
    await check('roles/a', '--baseline', 'known.json', '--write-baseline');
    expect(read('known.json')).toBe(readFileSync(join(__dirname, 'fixtures/version-2.baseline'), 'utf8'));
  });
});

test('roles that share the walk of a playbook each see the state at their own call, also with SELinux disabled', async () => {
  const role = (name: string) => `#- roles/${name}/meta/main.yml
galaxy_info: { platforms: [{ name: EL, versions: [9] }] }
#- roles/${name}/tasks/main.yml
- seboolean: { name: httpd_can_network_connect, state: true }
  when: stage == 'second'
`;
  const fixture = `#- galaxy.yml
namespace: a
name: b
#- site.yml
- hosts: all
  tasks:
    - set_fact: { stage: first }
    - import_role: { name: early }
    - set_fact: { stage: second }
    - import_role: { name: late }
${role('early')}${role('late')}`;
  const { findings } = JSON.parse((await rolecast(fixture, ['check', '.', '--host', 'rocky-9', '--format', 'json'])).stdout);
  expect(findings.filter(({ rule }) => rule === 'selinux-disabled').map(({ file }) => file)).toEqual(['roles/late/tasks/main.yml']);
});
