import { expect, test } from 'vitest';
import { rolecast } from '../support/project';

const ROLE = `
  #- roles/web/tasks/main.yml
  - name: Install
    package:
      name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"
    notify: Restart
  - name: Docs | <b>
    command: apt-get install -y man-db
    when: docs
  #- roles/web/handlers/main.yml
  - {name: Restart, debug: {}}
  #- roles/web/defaults/main.yml
  docs: false
  #- roles/web/vars/main.yml
  pkgs:
    apache2:
      - "{{ ansible_os_family == 'Debian' }}"
    curl: []
  #- extra.yml
  docs: true
  #- box.json
  box | SUCCESS => {"ansible_facts": {"ansible_distribution": "Rocky", "ansible_os_family": "RedHat", "ansible_distribution_version": "9.4", "ansible_pkg_mgr": "dnf"}}
  #- .rolecast.yml
  custom_hosts: {fedora-99: {like: fedora-42, version: "99"}}
  scenarios: {docs: {vars: {docs: true}, hosts: [debian-12]}}
`;
const plan = (...args: string[]) => rolecast(ROLE, ['plan', 'roles/web', ...args]);
const json = async (...args: string[]) => JSON.parse((await plan(...args, '--format', 'json')).stdout);

test('JSON has the documented fields', async () => {
  const { version, hosts } = await json('--host', 'rocky-9');
  const file = 'roles/web/tasks/main.yml';
  expect(version).toBe(1);
  expect(hosts).toEqual([
    {
      host: 'rocky-9',
      basis: 'declared',
      tasks: [
        { file, line: 1, name: 'Install', module: 'package', verdict: 'runs', reason: 'it has no condition' },
        { file, line: 5, name: 'Docs | <b>', module: 'command', verdict: 'skipped', reason: '`docs` is false' },
        {
          file: 'roles/web/handlers/main.yml',
          line: 1,
          name: 'Restart',
          module: 'debug',
          verdict: 'depends',
          reason: 'depends on whether "Install" changes anything',
          handler: true,
        },
      ],
      packages: [{ name: 'curl', state: 'present', manager: 'dnf', verdict: 'runs', file, line: 1 }],
      otherPackages: [],
      assumptions: [],
    },
  ]);
});

test.each([
  ['-e', '{"docs": true}'],
  ['-e', '@extra.yml'],
  ['--scenario', 'docs'],
])('%s %s sets a variable', async (...flags) => {
  const [host] = (await json('--host', 'debian-12', ...flags)).hosts;
  expect(host.packages.map(({ name }: { name: string }) => name)).toEqual(['apache2', 'curl']);
  expect(host.otherPackages).toMatchObject([{ name: 'man-db', manager: 'apt-get', command: true }]);
});

test('-e KEY=VALUE gives a string, as in Ansible', async () => {
  const verdictIn = async (ansible: string) =>
    (await json('--host', 'debian-12', '-e', 'docs=false', '--ansible', ansible)).hosts[0].tasks[1].verdict;
  expect([await verdictIn('2.18'), await verdictIn('2.20')]).toEqual(['runs', 'fails']);
});

test('a recorded machine and a derived host are hosts', async () => {
  const { hosts } = await json('--host', 'box.json', '--host', 'fedora-99');
  expect(hosts.map(({ host, packages }: { host: string; packages: { manager: string }[] }) => [host, packages[0]!.manager])).toEqual([
    ['box', 'dnf'],
    ['fedora-99', 'dnf5'],
  ]);
});

test('the table merges equal hosts and lists failures', async () => {
  const { stdout, status } = await plan('--host', 'debian-12,debian-13,rocky-9,flatcar');
  expect(status).toBe(0);
  expect(stdout).toContain('╭ debian-12 debian-13\n');
  expect(stdout).toMatch(/apache2 +✓ · ·\n/);
  expect(stdout).toContain('fails on Flatcar, and the run stops there: package finds no package manager');
});

test('Markdown keeps names as text', async () => {
  expect((await plan('--host', 'debian-12', '--format', 'markdown')).stdout).toContain('| Docs \\| \\<b\\> | · |');
});

test('--explain gives the clause, its value and its origin', async () => {
  expect((await plan('--host', 'rocky-9', '--explain', 'apache2')).stdout).toContain(
    "[false] ansible_os_family == 'Debian'\n        ansible_os_family = 'RedHat' (fact)",
  );
  expect((await plan('--host', 'rocky-9', '--explain', 'docs')).stdout).toContain(
    'docs = false (role default, roles/web/defaults/main.yml:1)',
  );
});

test.each([
  [['plan', 'roles/web', '--host', 'debain-12'], 'Did you mean "debian-12"?'],
  [['plan', 'roles/wbe'], 'roles/wbe does not exist. Did you mean "roles/web"?'],
  [['plan', 'roles/web/tasks'], 'Did you mean "roles/web"?'],
  [['plan', 'roles/web', '--tasks-from', 'mian'], 'Did you mean "main"?'],
  [['plan', 'roles/web', '--ansible', '2.9'], '2.14'],
  [['plan', 'roles/web', '--hots', 'x'], 'Did you mean "--host"?'],
  [['plan', 'roles/web', '--format', 'jsno'], 'Did you mean "json"?'],
  [['plan', 'roles/web', '-e', 'extra.yml'], '-e @FILE'],
  [['plan', 'roles/web', '--explain', 'crul'], 'Did you mean "curl"?'],
  [['paln'], 'Did you mean "plan"?'],
])('%j exits with 2', async (args, message) => {
  const { status, stdout, stderr } = await rolecast(ROLE, args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
});

test('a file that Ansible would refuse is named with its line', async () => {
  const { status, stderr } = await rolecast('- debug:\n#- vars/main.yml\nok: 1\nbad: {{ x }}', ['plan', '.']);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^vars\/main\.yml:2: /);
});

test('eval answers for each host, and line by line', async () => {
  expect((await rolecast(ROLE, ['eval', 'ansible_pkg_mgr', '--host', 'debian-12,rocky-9'])).stdout).toBe(
    "debian-12: 'apt'\nrocky-9: 'dnf'\n",
  );
  expect((await rolecast(ROLE, ['eval', '--when', "'web' in group_names", '--group', 'web'])).stdout).toBe('true\n');
  const lines = '{"mode":"template","source":"{{ n + 1 }}","vars":{"n":1}}\r\n{"mode":"when","source":"x","vars":{}}\n';
  expect(
    (await rolecast(ROLE, ['eval', '--jsonl'], lines)).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([{ value: 2 }, { error: 'undefined' }]);
});

test('hosts lists the built-in and the derived', async () => {
  const { hosts } = JSON.parse((await rolecast(ROLE, ['hosts', '--format', 'json'])).stdout);
  expect(hosts.find(({ id }: { id: string }) => id === 'debian-12')).toMatchObject({ title: 'Debian 12', facts: { pkg_mgr: 'apt' } });
  expect(hosts.at(-1).facts.distribution_major_version).toBe('99');
});

test('keeps the columns in line after wide, accented and joined signs', async () => {
  const names = ['abcd', '設定', 'cafe\u0301', 'ab👩‍🔧', '設'.repeat(80)];
  const { stdout } = await rolecast(`#- tasks/main.yml\n${names.map((name) => `- { name: ${name}, ping: }\n`).join('')}`, [
    'plan',
    '.',
    '--host',
    'debian-12',
  ]);
  const rows = stdout.split('\n').filter((line) => line.endsWith('✓'));
  const columns = rows.map((row) => row.replace(/[設定]|👩‍🔧/gu, 'xx').replace('\u0301', '').length);
  expect(columns).toEqual(names.map(() => columns[0]));
  expect(rows.at(-1)).toContain('…');
});

test('names a cause that cannot be seen', async () => {
  const role = '#- tasks/main.yml\n- ping:\n';
  const pasted = await rolecast(`${role}#- hosts.yml\nall:\n  hosts:\n    db1:\n      port:\u00a05432`, ['plan', '.', '-i', 'hosts.yml']);
  expect(pasted.stderr).toContain('Line 4 has a no-break space');
  expect((await rolecast(`${role}#- .rolecast.yml\nversion: "1"`, ['plan', '.'])).stderr).toContain('must be `1`, without quotes.');
});

test('--differences leaves out what every host does alike', async () => {
  const { stdout } = await plan('--host', 'debian-12,rocky-9', '--differences');
  expect([stdout.includes('apache2'), stdout.includes('curl'), stdout.includes('No task differs')]).toEqual([true, false, true]);
});

test('the text plan shows where the run stops, and what turns a package on', async () => {
  const role = ROLE.replace('  - name: Install\n', '  - fail:\n  - name: Install\n').replace('curl: []', 'curl: ["{{ docs }}"]');
  const { stdout } = await rolecast(role, ['plan', 'roles/web', '--host', 'debian-12']);
  expect(stdout).toMatch(/curl +· +only with `docs: true`[^]*Install +–\n[^]*and the run stops there/);
});

test('the unknowns that decide the most tasks come with the flag that settles each', async () => {
  const role =
    '- { command: a, register: out }\n- { ping: , when: "out.stdout == \'x\'" }\n- { ping: , when: out.rc == 1 }\n- { ping: , when: wanted }';
  const text = async (...flags: string[]) => (await rolecast(role, ['plan', '.', '--host', 'arch', ...flags])).stdout;
  expect(await text()).toMatch(/Depends on\n {2}2 tasks: .* --result out=\.\.\.\n {2}1 task: .* -e wanted=\.\.\./);
  expect(await text('--result', 'out=x', '--assume', 'wanted=false')).toMatch(/command +✓\n +ping +✓\n +ping +·\n +ping +·\n\n✓/);
});

test('an assumption or a result that fits nothing is said', async () => {
  const role = '- { command: a, register: out }\n- { ping: , when: out.rc == 1 }';
  const { stderr } = await rolecast(role, ['plan', '.', '--host', 'arch', '--assume', 'out.rc==1', '--result', 'ot=x']);
  expect(stderr).toMatch(/^--assume out.rc==1: .* "out.rc == 1"\?\n--result ot: .* "out"\?\n$/);
});

test('an assumption is offered only if it settles most of the tasks', async () => {
  const text = async (...conditions: string[]) => {
    const tasks = conditions.map((condition) => `- { ping: , when: "lookup('env', 'A') == '${condition}'" }`);
    return (await rolecast(tasks.join('\n'), ['plan', '.', '--host', 'arch'])).stdout;
  };
  expect(await text('x', 'y', 'y')).toMatch(/3 tasks: .* --assume .*y/);
  expect(await text('x', 'y', 'z')).toMatch(/3 tasks: (?!.*--assume)/);
});

test('machines that may run any of several systems are named once, and a note on Python names the system', async () => {
  const project = `
    #- site.yml
    - { hosts: all, tasks: [ping: ] }
    #- hosts
    web1
    web2
    #- .rolecast.yml
    fleet: { all: [debian-12, debian-13, rocky-9] }`;
  const { stdout } = await rolecast(project, ['plan', 'site.yml', '-i', 'hosts', '--limit', 'all']);
  expect(stdout).toContain('╭ web1, web2 (debian-12, debian-13 or rocky-9)\n');
  const old = await rolecast(project.replace('debian-12', 'debian-10'), [
    'plan',
    'site.yml',
    '-i',
    'hosts',
    '--limit',
    'all',
    '--ansible',
    '2.20',
  ]);
  expect(old.stdout).toContain("than the system's on Debian 10\n");
});

test('handlers stand after all the roles of their play', async () => {
  const role = (name: string) => `
    #- roles/${name}/tasks/main.yml
    - { name: Do ${name}, command: x, notify: Restart ${name} }
    #- roles/${name}/handlers/main.yml
    - { name: Restart ${name}, ping: }`;
  const { stdout } = await rolecast(`\n    #- site.yml\n    - { hosts: all, roles: [a, b] }${role('a')}${role('b')}`, [
    'plan',
    'site.yml',
    '--host',
    'arch',
  ]);
  expect(stdout.match(/(play|role|Do|Restart) \w+|handlers/g)?.join(', ')).toBe(
    'play all, role a, Do a, role b, Do b, handlers, role a, Restart a, role b, Restart b',
  );
});

test.each([
  [['plan', 'roles/web', '--explain', 'nope'], 'The plan has no package or task "nope".\n'],
  [['plan', '.'], '. is neither a role nor a playbook. Name one of them: roles/web.\n'],
])('%j suggests no name that is far off', async (args, message) => {
  expect((await rolecast(ROLE, args)).stderr).toBe(`rolecast: ${message}`);
});

test.each([
  ['2.17', 'loop: "{{ wanted | dict2items }}"', ['lib12', 'lib13']],
  ['2.17', 'with_dict: "{{ wanted }}"', Array(2).fill('lib{{ ansible_distribution_major_version }}')],
  ['2.20', 'with_dict: "{{ wanted }}"', ['lib12', 'lib13']],
])('under %s, %s gives a templated key as %j', async (ansible, loop, names) => {
  const role = `- { apt: { name: "{{ item.key }}" }, ${loop} }\n#- vars/main.yml\nwanted: { "lib{{ ansible_distribution_major_version }}": 1 }`;
  const { stdout } = await rolecast(role, ['plan', '.', '--host', 'debian-12,debian-13', '--ansible', ansible, '--format', 'json']);
  expect(JSON.parse(stdout).hosts.map(({ packages }) => packages[0].name)).toEqual(names);
});
