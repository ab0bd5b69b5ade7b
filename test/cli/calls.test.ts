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

  test('is checked with the `vars` of an include', async () => {
    const { found } = await check(project('tasks: [{ include_role: { name: db }, vars: { engine: mariadb } }]'), '.');
    expect(found).toEqual(['missing-file roles/db/tasks/main.yml:1 site.yml:4']);
  });

  test('is checked at one call if the user names it', async () => {
    expect((await check(project('roles: [{ role: db, engine: mariadb }]'), 'roles/db', '--call-site', 'site.yml:2')).found).toEqual([]);
  });

  test('has a fault of all its calls reported once', async () => {
    const fixture = project('roles: [{ role: db, engine: postgres }]').replace(
      '- include_vars',
      '- apt: { name: git }\n    - include_vars',
    );
    expect((await check(fixture, '.')).found).toEqual(['wrong-module roles/db/tasks/main.yml:1']);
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
