import { describe, expect, it } from 'vitest';
import type { TestJson, TestResultJson } from '../../server/src/lsp/features/testing';
import { startEditor } from '../lsp/support/editor';
import { rolecast } from '../support/project';

const TASKS = 'roles/web/tasks/main.yml';
const project = (tests: string, moreTasks = '') => `
#- .rolecast.yml
tests:
${tests}
hosts: [debian-12, rocky-9]
scenarios:
  debug: { vars: { debugging: true } }
#- roles/web/defaults/main.yml
debugging: false
#- roles/web/tasks/suse.yml
- { name: Refresh zypper, command: zypper ref }
#- ${TASKS}
- name: Install
  apt: { name: [nginx=1.24, curl] }
  when: ansible_facts.os_family == 'Debian'
- { name: Tools, package: { name: strace }, when: debugging }
- { name: For SUSE, include_tasks: suse.yml, when: ansible_facts.os_family == 'Suse' }
- { name: Probe, command: lspci, register: probe }
- { name: Driver, package: { name: nvidia }, when: "'NVIDIA' in probe.stdout" }
${moreTasks}`;

const one = (fields: string, moreTasks?: string) => rolecast(project(`  - { path: roles/web, ${fields} }`, moreTasks), ['test']);

describe('rolecast test', () => {
  it.each([
    'hosts: debian-*, installs: [nginx, curl], runs: [Install, "web : Probe"]',
    'never_installs: strace, skips: [Tools, Refresh zypper], nothing_fails: true',
    'scenario: debug, installs: strace',
    'scenario: { hosts: sles-15 }, runs: Refresh zypper',
  ])('passes %s', async (fields) => {
    expect(await one(fields)).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('1 passed, 0 failed') });
  });

  it.each([
    [
      'installs: curl',
      /installs curl, on rocky-9: it is not installed: "Install" is skipped: .*RedHat.*\n +at \.rolecast\.yml:2, because of roles\/web\/tasks\/main\.yml:3/,
    ],
    ['hosts: rocky-9, installs: curl', /"Install" is skipped/],
    ['installs: crul', /no task names it\. Did you mean "curl"\?/],
    ['never_installs: nginx', /on debian-12: it is installed: "Install" runs/],
    ['runs: Tools', /on every host: it is skipped: `debugging`/],
    ['runs: Refresh zypper', /it does not run: not reached: "For SUSE" is skipped/],
    ['skips: Install', /on debian-12: it runs/],
    ['skips: Instal', /there is no such task\. Did you mean "Install"\?/],
  ])('fails %s, and says why', async (fields, why) => {
    expect(await one(fields)).toMatchObject({ status: 1, stdout: expect.stringMatching(why) });
  });

  it.each(['installs: nvidia', 'never_installs: nvidia', 'runs: Driver', 'skips: Driver'])(
    'cannot tell %s, and names what it waits for',
    async (fields) => {
      expect(await one(fields)).toMatchObject({ status: 1, stdout: expect.stringMatching(/^\? [^]*cannot tell: .*the result of "Probe"/) });
    },
  );

  it('does not rule out a package while a task has unknown ones', async () => {
    expect((await one('never_installs: telnet', '- package: { name: "{{ probe.stdout }}" }')).stdout).toContain(
      'cannot tell: the packages of',
    );
  });

  it('counts only failures that stop the run, after which nothing is installed', async () => {
    const tasks = (keyword: string) => `- { name: Update, apt: { update_cache: true }, ${keyword} }\n- package: { name: git }`;
    const { stdout } = await one('installs: git, nothing_fails: true', tasks('tags: a'));
    expect(stdout).toMatch(/installs git, on rocky-9: the run stops before that[^]*nothing fails, on rocky-9: "Update" fails/);
    expect((await one('installs: git, nothing_fails: true', tasks('ignore_errors: true'))).status).toBe(0);
  });

  it("notes a role's check of a result, and cannot tell about a missing input", async () => {
    expect(await one('nothing_fails: true', '- { name: Check, fail: , when: probe.stdout == "" }')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('note: "Check" depends on'),
    });
    expect(await one('nothing_fails: true', '- command: "{{ web_command }}"')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Set `web_command`'),
    });
  });

  it('keeps the packages of a no_log task to itself', async () => {
    const tasks = `- { pip: { name: "{{ 'shown' if ansible_facts.os_family == 'Debian' else 'sesame' }}" }, no_log: true }`;
    expect(await one('installs: shown', tasks)).toMatchObject({ status: 1, stdout: expect.not.stringContaining('sesame') });
  });

  it.each([
    ['name: Empty', 'expects nothing'],
    ['instals: a, runs: Probe', 'Did you mean'],
    ['hosts: debain-12, runs: Probe', 'Did you mean "debian-12"'],
  ])('refuses %s', async (fields, message) => {
    expect(await one(fields)).toMatchObject({ status: 2, stdout: expect.stringContaining(message) });
  });

  it('chooses tests by path and name, and says when there are none', async () => {
    const tests = project('  - { name: Web, path: roles/web, runs: Probe }\n  - { name: Away, path: ../away, runs: Probe }');
    expect((await rolecast(tests, ['test'])).stdout).toContain('../away is outside the project');
    for (const args of [['roles/web'], ['--filter', 'web']]) expect((await rolecast(tests, ['test', ...args])).status).toBe(0);
    expect(await rolecast(tests, ['test', '--filter', 'Wep'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "Web"?'),
    });
    expect(await rolecast(project(''), ['test'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('.rolecast.yml has no tests.'),
    });
    expect((await rolecast('- ping:', ['test'])).stderr).toContain('has no .rolecast.yml');
  });

  it('writes JSON and JUnit', async () => {
    const tests = project('  - { name: "<a> & \\"b\\"\\e", path: roles/web, installs: curl }\n  - { path: roles/web, runs: Probe }');
    expect(JSON.parse((await rolecast(tests, ['test', '--format', 'json'])).stdout)).toMatchObject({
      version: 1,
      passed: 1,
      failed: 1,
      tests: [
        { status: 'failed', remarks: [{ expectation: 'installs curl', hosts: ['rocky-9'], line: 2, cause: { file: TASKS, line: 3 } }] },
        { status: 'passed' },
      ],
    });
    const { stdout } = await rolecast(tests, ['test', '--format', 'junit']);
    expect(stdout).toContain('<testsuite name="rolecast" tests="2" failures="1" errors="0">');
    expect(stdout).toMatch(
      /<testcase name="&#60;a&#62; &#38; &#34;b&#34;\ufffd" .*\n +<failure type="failed" message="installs curl, on rocky-9/,
    );
  });
});

describe('tests in the editor', () => {
  it('lists and runs them with unsaved edits, and fails at the expectation', async () => {
    const editor = await startEditor(project('  - path: roles/web\n    hosts: debian-12\n    installs:\n      - curl'));
    const uri = editor.uri('.rolecast.yml');
    const [test] = await editor.connection.sendRequest<TestJson[]>('rolecast/tests', { uri });
    const run = (id = test!.id) => editor.connection.sendRequest<TestResultJson>('rolecast/runTest', { uri, id });
    expect(test).toMatchObject({ name: 'roles/web', range: { start: { line: 1 } } });
    expect(await run()).toEqual({ status: 'passed', messages: [] });
    await editor.open(TASKS);
    await editor.replace(TASKS, "'Debian'", "'Debian' and (");
    expect(await run()).toMatchObject({ status: 'error' });
    await editor.replace(TASKS, "'Debian' and (", "'RedHat'");
    expect(await run()).toMatchObject({
      status: 'failed',
      messages: [{ location: { uri, range: { start: { line: 4 } } }, cause: { uri: editor.uri(TASKS) } }],
    });
    expect(await run('gone')).toBeNull();
  });
});
