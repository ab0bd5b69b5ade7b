import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../../server/src/cli/run';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { coverageOf } from '../support/coverage';
import { yamlSyntax } from '../../server/src/rules/syntax/yaml-syntax';
import { analyseFixture, parseFixture, rolecast, ROOT } from '../support/project';

const HOST = ['--host', 'debian-12'];
const VAULT = '$ANSIBLE_VAULT;1.1;AES256\n3132\n';

interface Place {
  file: string;
  line: number;
}

/** Paths are absolute. Those in `closed` are there, and cannot be read. */
async function check(files: Record<string, string>, args = ['.'], closed: string[] = []) {
  const memory = new MemoryFileSystem(files);
  const fileSystem = {
    read: (path: string) => (closed.includes(path) ? undefined : memory.read(path)),
    list: (path: string) => (closed.includes(path) ? [] : memory.list(path)),
    stat: (path: string) => (closed.some((each) => path.startsWith(`${each}/`)) ? undefined : memory.stat(path)),
    realPath: (path: string) => memory.realPath(path),
    isClosed: (path: string) => closed.includes(path),
  };
  let [stdout, stderr] = ['', ''];
  const status = await run(['check', ...args, ...HOST, '--format', 'json'], {
    cwd: ROOT,
    fileSystem,
    columns: undefined,
    colour: false,
    out: (text) => (stdout += text),
    err: (text) => (stderr += text),
    readInput: async () => '',
  });
  const { findings, coverage } = JSON.parse(stdout);
  return {
    status,
    stderr,
    files: coverage.files as string[],
    errors: findings.filter(({ severity }: { severity: string }) => severity === 'error').map(({ file }: Place) => file) as string[],
    gaps: coverage.unchecked.map(({ kind, file, line }: Place & { kind: string }) => `${kind} ${file}:${line}`) as string[],
  };
}

const filesOf = (fixture: string) => parseFixture(fixture).files;
const ROLE = filesOf('#- roles/ok/tasks/main.yml\n- ping:');

describe('no false all-clear', () => {
  test.each([
    ['a merge conflict', '<<<<<<< HEAD\n- hosts: all\n=======\n- hosts: web\n>>>>>>> topic\n  roles: [ok]\n'],
    ['a misspelt `hosts`', '- name: Site\n  host: all\n  roles: [ok]\n'],
    ['no leading dash', 'hosts: all\nroles: [ok]\n'],
    ['more than the limit', `- hosts: all\n  roles: [ok]\n${'# padding\n'.repeat(230_000)}`],
  ])('a playbook with %s is an error', async (_name, text) => {
    const { status, errors } = await check({ ...ROLE, [`${ROOT}/site.yml`]: text });
    expect([status, errors[0]]).toEqual([1, 'site.yml']);
  });

  test.each(['- { name: alice, roles: [admin] }', 'roles: [ok]\ncollections: []', 'version: 3\ntasks: { a: b }'])(
    '%j is no playbook',
    async (text) => expect((await check({ ...ROLE, [`${ROOT}/data.yml`]: text })).files).toEqual(['roles/ok/tasks/main.yml']),
  );

  test('a licence or a copy beside a group’s variables is not read, and a host with dots in its name is', async () => {
    const broken = ['group_vars/web.license', 'group_vars/web.old', 'host_vars/a.example.com', 'host_vars/a.example.com.license'];
    const files = filesOf(
      `#- site.yml\n- { hosts: all, tasks: [{ ping: }] }\n#- group_vars/web\nport: 80\n${broken.map((path) => `#- ${path}\na: [`).join('\n')}`,
    );
    expect(await check(files, ['.'])).toMatchObject({ errors: ['host_vars/a.example.com'] });
  });

  test.each([
    ['UCLA 1.5 20.1\nWU 2.5 3.0', []],
    ['port:80', ['host_vars/map.coor']],
  ])('%j in host_vars, under a name with dots, gives the errors %j', async (text, errors) => {
    const files = filesOf(`#- site.yml\n- { hosts: all, tasks: [{ ping: }] }\n#- host_vars/map.coor\n${text}`);
    expect(await check(files, ['.'])).toMatchObject({ errors });
  });

  test.each(['.', 'site.yml'])('broken group_vars are an error of `check %s`', async (path) => {
    const files = filesOf('#- site.yml\n- { hosts: all, tasks: [{ ping: }] }\n#- group_vars/all/main.yml\nports: [80');
    expect(await check(files, [path])).toMatchObject({ status: 1, errors: ['group_vars/all/main.yml'] });
  });

  test('a called role is checked, whatever its name', async () => {
    const files = filesOf('#- site.yml\n- { hosts: all, roles: [app/test] }\n#- roles/app/test/tasks/main.yml\n- { ping: , when: 1 = 1 }');
    expect(await check(files)).toMatchObject({ status: 1, errors: ['roles/app/test/tasks/main.yml'] });
  });

  test.each(['roles/ok/tasks/main.yml', 'roles/ok/tasks', 'roles/ok'])('%s that cannot be read fails the run', async (path) => {
    const files = { ...ROLE, ...filesOf('#- roles/other/tasks/main.yml\n- ping:') };
    const { status, stderr, gaps } = await check(files, ['.'], [`${ROOT}/${path}`]);
    expect([status, stderr, gaps]).toEqual([2, expect.stringContaining(`${path}: The`), [`unreadable ${path}:1`]]);
  });

  test("a closed folder that is not Ansible's does not", async () => {
    expect(await check({ ...ROLE, [`${ROOT}/volume/data`]: '' }, ['.'], [`${ROOT}/volume`])).toMatchObject({ status: 0, gaps: [] });
  });

  test('a rule that crashes fails the run', async () => {
    const spy = vi.spyOn(yamlSyntax, 'checkFile').mockImplementation(() => JSON.parse('{'));
    onTestFinished(() => spy.mockRestore());
    expect(await check(ROLE)).toMatchObject({ status: 2, gaps: ['crash roles/ok:1'] });
    expect((await rolecast('- ping:', ['check', ...HOST])).stdout).toMatch(/\nThe check is incomplete\. Checked .*1 rule that failed/);
  });
});

describe('what only a real run can follow', () => {
  const FIXTURE = `
    - command: /bin/which-one
      register: answer
    - include_tasks: "{{ answer.stdout }}.yml"
    - include_vars: vault.yml
    - include_role: { name: acme.web }
    #- tasks/other.yml
    - ping:
    #- vars/vault.yml
    $ANSIBLE_VAULT;1.1;AES256
    3132`;
  const GAPS = ['missing tasks/main.yml:5', 'dynamic tasks/main.yml:3', 'encrypted vars/vault.yml:1', 'unreached tasks/other.yml:1'];

  test('is listed, and is no finding', async () => expect(await check(filesOf(FIXTURE))).toMatchObject({ status: 0, gaps: GAPS }));

  test('is counted in the last line, and --coverage says how to settle each', async () => {
    expect((await rolecast(FIXTURE, ['check', ...HOST])).stdout).toMatch(
      /\nNo findings\. Checked 4 of 5 tasks and 2 files; not checked: 1 role .*, 1 encrypted file \(see --coverage\)\.\n$/,
    );
    expect((await rolecast(FIXTURE, ['check', ...HOST, '--coverage'])).stdout).toMatch(
      /`--result`.*\n {2}tasks\/main\.yml:3: .*not followed/,
    );
  });

  test('is the same for an editor', () => {
    const analysis = analyseFixture(FIXTURE, { hosts: ['debian-12'] });
    const { unchecked } = coverageOf(analysis).report(analysis.setup.project.workspace);
    expect(unchecked.map(({ kind }) => kind)).toEqual(GAPS.map((gap) => gap.split(' ')[0]));
  });

  test('a claimed platform with no simulated host is listed, and the hosts have their basis', async () => {
    const role =
      '- ping:\n#- meta/main.yml\ngalaxy_info:\n  platforms:\n    - { name: Debian, versions: [bookworm] }\n    - { name: Solaris }';
    expect(JSON.parse((await rolecast(role, ['check', '--format', 'json'])).stdout).coverage).toMatchObject({
      hosts: [{ id: 'debian-12', basis: 'declared', evidence: [{ file: 'meta/main.yml', line: 3 }] }],
      unchecked: [{ kind: 'unsimulated', file: 'meta/main.yml', line: 4 }],
    });
  });

  test('a claimed host that this Ansible cannot manage is not said to be checked', async () => {
    const role = '- ping:\n#- meta/main.yml\ngalaxy_info:\n  platforms: [{ name: Debian, versions: [buster, bookworm] }]';
    const { stdout } = await rolecast(role, ['check', '--ansible', '2.20', '--coverage']);
    expect(stdout).toMatch(/meta\/main\.yml: ansible-core 2\.20 cannot manage debian-10\.[^]*Checked 1 role on 1 host .*: debian-12\./);
  });

  test('guessed systems are said once, with the ways to name them', async () => {
    const { stdout } = await rolecast('#- roles/a/tasks/main.yml\n- ping:\n#- roles/b/tasks/main.yml\n- ping:', ['check']);
    expect(stdout.match(/are guessed.*`rolecast init`.*setup --tree/g)).toHaveLength(1);
  });

  test('a play for Windows keeps only what is wrong everywhere', async () => {
    const files = filesOf('#- site.yml\n- hosts: all\n  connection: winrm\n  tasks: [{ dnf: { name: a } }]');
    expect(await check(files)).toMatchObject({ status: 0, gaps: ['unsimulated site.yml:1'] });
  });
});

test('each file that a run meets is checked or listed, and a fault in one fails the run', async () => {
  let state = 1;
  const pick = <T>(items: readonly T[]): T => items[(state = (state * 48271) % 2147483647) % items.length]!;
  const SOUND = '- ping:\n';
  for (let round = 0; round < 40; round++) {
    const files: Record<string, string> = {};
    const faulty: string[] = [];
    const closed: string[] = [];
    const add = (path: string, text: string) => {
      const fate = pick(['sound', 'sound', 'sound', 'sound', 'sound', 'sound', 'broken', 'jinja', 'vault', 'closed']);
      const bad = text.startsWith('-') ? '- debug: { msg: "{{ 1 + }}" }\n' : 'bad: "{{ 1 + }}"\n';
      files[`${ROOT}/${path}`] = fate === 'broken' ? `${text}[\n` : fate === 'jinja' ? text + bad : fate === 'vault' ? VAULT : text;
      if (fate === 'closed') closed.push(`${ROOT}/${path}`);
      if (fate !== 'sound' && fate !== 'vault') faulty.push(path);
      return fate === 'sound' || fate === 'jinja';
    };
    const role = pick(['roles/a', 'roles/app/test', 'roles/app/files', 'tests/roles/b']);
    const included = pick(['tasks/x.yml', 'elsewhere/x.yml', 'test/x.yml', '.hidden/x.yml']);
    const vars = pick(['vars/v.yml', 'settings.yml', 'env/prod/v.yml']);
    const how = pick([`include_tasks: ${included}`, `import_tasks: ${included}`, `include_tasks: "{{ '${included}' }}"`]);
    const call = pick([
      `roles: [${role}]\n  tasks:`,
      `tasks:\n    - include_role: { name: ${role} }`,
      `tasks:\n    - import_role: { name: ${role} }`,
    ]);
    files[`${ROOT}/site.yml`] = `- hosts: all\n  vars_files: [${vars}]\n  ${call}\n    - ${how}\n`;
    files[`${ROOT}/ansible.cfg`] = '';
    add(included, SOUND);
    add(vars, 'a: 1\n');
    add(pick(['group_vars/all.yml', 'group_vars/all/main.yml', 'host_vars/web1.example.org']), 'b: 1\n');
    add(`${role}/tasks/main.yml`, '- include_tasks: more.yml\n');
    add(`${role}/tasks/more.yml`, SOUND);
    add(`${role}/defaults/main.yml`, 'c: 1\n');
    const result = await check(files, [pick(['.', 'site.yml'])], closed);
    const listed = result.gaps.map((gap) => gap.replace(/^\w+ |:\d+$/g, ''));
    const all = Object.keys(files).flatMap((path) => (path.endsWith('.cfg') ? [] : path.slice(ROOT.length + 1)));
    const context = JSON.stringify({ files, closed, result }, null, 1);
    expect(
      all.filter((path) => !result.files.includes(path) && !listed.includes(path)),
      context,
    ).toEqual([]);
    expect(result.status > 0 || faulty.length === 0, context).toBe(true);
  }
});

describe('reports for CI', () => {
  const TWICE = '- { ping: , when: 1 = 1 }\n'.repeat(2);
  const report = async (format: string, fixture = TWICE) =>
    JSON.parse((await rolecast(fixture, ['check', ...HOST, '--format', format])).stdout);

  test("GitLab's has distinct fingerprints, which hold while lines move", async () => {
    const entries = await report('gitlab');
    expect(entries[1]).toMatchObject({
      check_name: 'jinja-syntax',
      severity: 'critical',
      location: { path: 'tasks/main.yml', lines: { begin: 2 } },
    });
    const prints = (all: { fingerprint: string }[]) => all.map(({ fingerprint }) => fingerprint);
    expect(new Set(prints(entries)).size).toBe(2);
    expect(prints(await report('gitlab', `# moved\n${TWICE}`))).toEqual(prints(entries));
  });

  test('SARIF has all that GitHub requires', async () => {
    const { $schema, runs } = await report('sarif');
    expect($schema).toContain('sarif-2.1.0');
    for (const { id, shortDescription, fullDescription, help } of runs[0].tool.driver.rules) {
      for (const { text } of [shortDescription, fullDescription]) expect(text, id).toMatch(/^[^]{1,1024}$/);
      expect(help.text, id).toBeTruthy();
    }
    expect(runs[0].results[1]).toMatchObject({
      partialFingerprints: { primaryLocationLineHash: expect.stringMatching(/^\w+:2$/) },
      locations: [{ physicalLocation: { artifactLocation: { uri: 'tasks/main.yml' }, region: { startLine: 2, endLine: 2 } } }],
    });
  });
});

test('a template of any name is checked once a plan renders it', async () => {
  const role = (options: string) =>
    filesOf(`- template: { src: "{{ name }}", dest: /a${options} }\n#- defaults/main.yml\nname: motd\n#- templates/motd\n{% if a %}`);
  expect(await check(role(''))).toMatchObject({ errors: ['templates/motd'], gaps: [] });
  expect(await check(role(", block_start_string: '[%'"))).toMatchObject({ errors: [], gaps: ['foreign templates/motd:1'] });
});
