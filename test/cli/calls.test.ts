import { describe, expect, test } from 'vitest';
import { rolecast } from '../support/project';

interface Found {
  file: string;
  line: number;
  rule: string;
  related: { file: string; line: number }[];
}

async function check(fixture: string, ...args: string[]) {
  const { stdout } = await rolecast(fixture, ['check', ...args, '--host', 'debian-12', '--host', 'rocky-9', '--format', 'json']);
  const { findings, coverage } = JSON.parse(stdout);
  const place = ({ file, line }: Found['related'][number]) => `${file}:${line}`;
  return {
    found: findings.map((each: Found) => [each.rule, place(each), ...each.related.map(place)].join(' ')),
    gaps: coverage.unchecked.map(({ kind }: { kind: string }) => kind),
  };
}

describe('a role that is called more than once', () => {
  const project = (second: string) => `
    #- site.yml
    - hosts: a
      roles: [{ role: db, engine: mysql }]
    - hosts: b
      ${second}
    #- roles/db/tasks/main.yml
    - include_vars: "{{ engine }}.yml"
    #- roles/db/vars/mysql.yml
    port: 3306
    #- roles/db/vars/postgres.yml
    port: 5432`;

  test.each(['.', 'site.yml', 'roles/db', 'roles/db/tasks/main.yml'])('is checked at each call in `check %s`', async (path) => {
    const { found } = await check(project('roles: [{ role: db, engine: mariadb }]'), path);
    expect(found).toEqual(['missing-file roles/db/tasks/main.yml:1 site.yml:4']);
    expect((await check(project('roles: [{ role: db, engine: postgres }]'), path)).found).toEqual([]);
  });

  test.each(['.', 'site.yml', 'roles/db'])('is listed in `check %s` where there are more routes than the limit', async (path) => {
    const layer = (at: number) =>
      `    #- roles/l${at}/meta/main.yml\n    dependencies: [${[1, 2, 3].map((n) => `{ role: ${at < 8 ? `l${at + 1}` : 'db'}, n: ${n} }`)}]`;
    const layers = [1, 2, 3, 4, 5, 6, 7, 8].map(layer).join('\n');
    expect((await check(project(`roles: [l1]\n${layers}`), path)).gaps).toContain('routes');
    expect((await check(project(`roles: [l7]\n${layers}`), path)).gaps).not.toContain('routes');
  });

  test.each([
    ["ansible_os_family == 'Debian'", "ansible_facts.os_family == 'RedHat'"],
    ["ansible_os_family == 'Windows'", 'true'],
  ])('is checked at a call that other systems get to: %s, %s', async (first, second) => {
    const calls = [first, second].map((condition) => `{ include_role: { name: web }, when: "${condition}" }`);
    const fixture = `#- site.yml\n- { hosts: all, tasks: [${calls}] }\n#- roles/web/tasks/main.yml\n- apt: { name: curl }`;
    expect((await check(fixture, '.')).found).toEqual(['wrong-module roles/web/tasks/main.yml:1 site.yml:1']);
  });

  test('is checked with the `vars` of an include', async () => {
    const { found } = await check(project('tasks: [{ include_role: { name: db }, vars: { engine: mariadb } }]'), '.');
    expect(found).toEqual(['missing-file roles/db/tasks/main.yml:1 site.yml:4']);
  });

  test.each([
    ['its play’s `vars`', 'vars: { engine: mariadb }\n      roles: [db]'],
    ['its play’s `vars_files`', 'vars_files: [b.yml]\n      roles: [db]\n    #- b.yml\n    engine: mariadb'],
    ['the `vars` of a block around it', 'tasks: [{ block: [import_role: { name: db }], vars: { engine: mariadb } }]'],
  ])('is checked with %s', async (_, second) => {
    expect((await check(project(second), '.')).found).toEqual([expect.stringMatching(/^missing-file roles.* site.yml:[45]$/)]);
  });

  test.each([
    [
      'a role that depends on it',
      'roles: [{ role: app, kind: postgres }, { role: app, kind: KIND }]\n    #- roles/app/meta/main.yml\n    dependencies: [{ role: db, engine: "{{ kind }}" }]',
      'roles/app/meta/main.yml:1 site.yml:4',
    ],
    [
      'a playbook that is imported twice',
      'tasks: []\n    - { import_playbook: b.yml, vars: { engine: postgres } }\n    - { import_playbook: b.yml, vars: { engine: KIND } }\n    #- b.yml\n    - { hosts: b, roles: [db] }',
      'b.yml:1 site.yml:6',
    ],
  ])('is checked on each route through %s', async (_, second, route) => {
    for (const path of ['.', 'site.yml']) {
      expect((await check(project(second.replace('KIND', 'mariadb')), path)).found).toEqual([
        `missing-file roles/db/tasks/main.yml:1 ${route}`,
      ]);
      expect((await check(project(second.replace('KIND', 'mysql')), path)).found).toEqual([]);
    }
  });

  test('is not checked as an imported playbook would call it by itself', async () => {
    const imported =
      'tasks: []\n    - { import_playbook: b.yml, vars: { engine: postgres } }\n    #- b.yml\n    - { hosts: b, roles: [db] }';
    expect((await check(`${project(imported)}\n    #- group_vars/b.yml\n    engine: mariadb`, '.')).found).toEqual([]);
  });

  test('is checked on a route that goes round in a circle', async () => {
    const again = '- { include_role: { name: db }, vars: { engine: mariadb }, when: again }\n    - include_vars';
    const fixture = project('tasks: []').replace('engine: mysql', 'vars: { engine: mysql }');
    const { found } = await check(fixture.replace('- include_vars', again), '.');
    expect(found).toEqual([expect.stringMatching(/^missing-file roles.db.tasks.main.yml:2/)]);
  });

  test('is checked at one call if the user names it', async () => {
    expect((await check(project('roles: [{ role: db, engine: mariadb }]'), 'roles/db', '--call-site', 'site.yml:2')).found).toEqual([]);
  });

  const calledIn = (path: string, engine: string) =>
    `${project('tasks: []')}\n    #- ${path}\n    - { hosts: c, roles: [{ role: db, engine: ${engine} }] }`;

  test.each(['tests/site.yml', 'tests.old/site.yml', 'docs/site.yml', 'old.yml'])('is not checked as %s calls it', async (path) => {
    const excluding = '\n    #- .rolecast.yml\n    exclude: [old.yml]';
    expect((await check(calledIn(path, 'mariadb') + excluding, '.')).found).toEqual([]);
  });

  test('is checked in full for a playbook that is named beside one of its files', async () => {
    const fixture = `${calledIn('other.yml', 'postgres')}\n    #- roles/db/defaults/main.yml\n    a: "{{ b c }}"`;
    expect((await check(fixture, 'other.yml', 'roles/db/tasks/main.yml')).found).toEqual(['jinja-syntax roles/db/defaults/main.yml:1']);
  });

  test('has a fault of all its calls reported once', async () => {
    const fixture = project('roles: [{ role: db, engine: postgres }]').replace(
      '- include_vars',
      '- apt: { name: git }\n    - include_vars',
    );
    expect((await check(fixture, '.')).found).toEqual(['wrong-module roles/db/tasks/main.yml:1']);
  });
});

describe('a value in the inventory', () => {
  const project = (file: string, text = 'engine: mariadb') => `
    #- ansible.cfg
    [defaults]
    inventory = hosts.ini
    #- hosts.ini
    [a]
    a[1:3]
    [b]
    b1
    b2
    #- site.yml
    - { hosts: a, roles: [db] }
    - { hosts: b, roles: [db] }
    #- roles/db/tasks/main.yml
    - debug: { msg: "{{ {'mysql': 1, 'postgres': 2}[engine] }}" }
    #- roles/db/defaults/main.yml
    engine: mysql
    #- ${file}
    ${text}`;

  test('is tried where a play names its group', async () => {
    const { found, gaps } = await check(project('group_vars/b.yml'), '.');
    expect([found, gaps]).toEqual([[expect.stringMatching(/ roles.* site.yml:2$/)], []]);
  });

  test('of one machine is listed as untried, and is tried with a limit', async () => {
    expect(await check(project('host_vars/a2.yml'), '.')).toEqual({ found: [], gaps: ['inventory'] });
    expect((await check(project('host_vars/a2.yml'), '.', '--limit', 'all')).found).toHaveLength(1);
  });

  test('is tried with a limit also where the machine shares its plan with another', async () => {
    const alike = `${project('host_vars/a2.yml', 'engine: postgres')}\n    #- host_vars/a3.yml\n    engine: postgres`;
    expect(await check(alike, '.', '--limit', 'all')).toEqual({ found: [], gaps: [] });
  });

  test('that nothing reads is not listed', async () => {
    expect((await check(project('host_vars/a2.yml', '{ ansible_host: 192.0.2.1, rack: 4 }'), '.')).gaps).toEqual([]);
  });
});

describe('a file outside any role', () => {
  const project = (condition: string, tasks: string) => `
    #- a.yml
    - { hosts: all, tasks: [ping: ] }
    #- b.yml
    - { hosts: all, tasks: [{ include_tasks: parts/base.yml, when: ${condition} }] }
    #- ansible.cfg
    #- parts/base.yml
    - ${tasks}`;

  test('is planned in the playbook that loads it', async () => {
    expect((await check(project('true', 'apt: { name: git }'), 'parts/base.yml')).found).toEqual(['wrong-module parts/base.yml:1']);
  });

  test('has its text checked where no plan gets to it', async () => {
    const { found } = await check(project('false', 'debug: { msg: "{{ a b }}" }'), 'parts/base.yml');
    expect(found).toEqual(['jinja-syntax parts/base.yml:1']);
  });
});

test('a role whose name only a real run knows is not called missing', async () => {
  const fixture = `
    #- site.yml
    - hosts: all
      roles: [db]
      tasks: [include_role: { name: "{{ chosen }}" }]
    #- roles/db/tasks/main.yml
    - ping:`;
  expect((await check(fixture, '.')).gaps).toEqual(['dynamic']);
});

test('an import that is commented out does not hide the calls of its playbook', async () => {
  const { found } = await check(
    `
    #- site.yml
    - { hosts: a, roles: [{ role: db, engine: mysql }] }
    # - import_playbook: old.yml
    #- old.yml
    - { hosts: a, roles: [{ role: db, engine: mariadb }] }
    #- roles/db/tasks/main.yml
    - include_vars: "{{ engine }}.yml"
    #- roles/db/vars/mysql.yml
    port: 3306`,
    '.',
  );
  expect(found).toEqual(['missing-file roles/db/tasks/main.yml:1 old.yml:1']);
});

test('a file is checked for the Ansible that its playbook’s hosts need', async () => {
  const errors = async (system: string) => {
    const fixture = `#- README.md\nOn ${system}.\n#- site.yml\n- { hosts: all, tasks: [import_tasks: tasks/a.yml] }\n#- tasks/a.yml\n- { ping: , vars: [a: 1] }`;
    const { findings } = JSON.parse((await rolecast(fixture, ['check', '.', '--format', 'json'])).stdout);
    return findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
  };
  expect([await errors('CentOS 7'), await errors('Debian 13')]).toEqual([[], ['invalid-structure']]);
});

test('a role that a loop calls is not checked for each item, and coverage says so', async () => {
  const project = (loop: string) => `
    #- site.yml
    - hosts: a
      tasks: [{ include_role: { name: db }${loop} }]
    #- roles/db/tasks/main.yml
    - ping:`;
  expect([(await check(project(', loop: [1, 2]'), '.')).gaps, (await check(project(''), '.')).gaps]).toEqual([['items'], []]);
});

test.each([
  ['apt', []],
  ['install-yum', ['rocky-9']],
  ['packages', ['debian-12', 'rocky-9']],
])('the task file %s, which nothing includes yet, fails on %j', async (name, hosts) => {
  const task = name === 'apt' ? 'apt: { name: curl }' : 'pacman: { name: curl }';
  const fixture = `#- tasks/main.yml\n- ping:\n#- tasks/${name}.yml\n- ${task}`;
  const args = ['check', `tasks/${name}.yml`, '--host', 'debian-12', '--host', 'rocky-9', '--format', 'json'];
  const { findings } = JSON.parse((await rolecast(fixture, args)).stdout);
  expect(findings.flatMap((each) => each.hosts)).toEqual(hosts);
});

test('a role with no `main` that no playbook calls is planned from each of its files', async () => {
  const files = ['configure', 'install'].map((name) => `#- roles/shared/tasks/${name}.yml\n- apt: { name: curl }`);
  expect(await check(files.join('\n'), '.')).toEqual({
    found: ['wrong-module roles/shared/tasks/configure.yml:1', 'wrong-module roles/shared/tasks/install.yml:1'],
    gaps: [],
  });
});

describe('a handler of another role or of the play', () => {
  const handlers = '[{ name: ssh, service: { name: ssh, state: restarted } }, { name: cron, service: { name: cron, state: restarted } }]';
  const project = (play: string, when = 'true') =>
    `#- site.yml\n- { hosts: all, ${play} }\n#- roles/a/tasks/main.yml\n- { command: id, notify: ssh, when: "${when}" }`;
  const shared = `\n#- roles/shared/handlers/main.yml\n${handlers}`;

  test.each([
    [project('roles: [shared, a]') + shared, 'roles/shared/handlers/main.yml'],
    [project('roles: [shared], tasks: [{ command: id, notify: ssh }]') + shared, 'roles/shared/handlers/main.yml'],
    [project(`roles: [a], handlers: ${handlers}`), 'site.yml'],
  ])('is checked where it is notified, and is a gap where nothing does: %#', async (fixture, file) => {
    expect(await check(fixture, '.')).toEqual({ found: [`no-such-service ${file}:1`], gaps: ['unreached'] });
  });

  test('is not checked on the hosts that skip the notifying task', async () => {
    expect((await check(project('roles: [shared, a]', "ansible_os_family == 'Debian'") + shared, '.')).found).toEqual([]);
  });
});

test.each([
  ['{ ping: }', 'web*', ['wrong-module site.yml:2']],
  ['{ ping: }', 'all:!db', ['wrong-module site.yml:2']],
  ['{ group_by: { key: "os_{{ ansible_os_family }}" } }', 'os_Deb*', []],
])('after %s, a play for `%s` is checked on the hosts that may be in it', async (first, pattern, found) => {
  const playbook = `#- site.yml\n- { hosts: db, tasks: [${first}] }\n- { hosts: "${pattern}", tasks: [{ apt: { name: curl } }] }`;
  expect(await check(playbook, '.')).toEqual({ found, gaps: [] });
});
