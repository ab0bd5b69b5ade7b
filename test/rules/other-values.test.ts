import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { putFile, rolecastIn, temporaryFolder } from '../support/on-disk';
import { loud, reported } from './reported';

const DEBIAN = ['--host', 'debian-12'];
const severities = async (fixture, ...flags) => (await reported(fixture, ...flags)).map(({ rule, severity }) => `${severity} ${rule}`);

describe('a value that a real run may have otherwise', () => {
  const role = '#- roles/r/tasks/main.yml\n- debug: { msg: "{{ site.name }}" }\n#- roles/r/defaults/main.yml\n';

  test('may come from a vars file that is kept out of the project', async () => {
    const project = (files) => `#- site.yml\n- { hosts: all, roles: [r], vars_files: [${files}] }\n${role}site: 1`;
    expect(await severities(project(''), ...DEBIAN)).toEqual(['warning task-fails']);
    expect(await severities(project('secrets.yml'), ...DEBIAN)).toEqual(['hint task-fails']);
  });

  test('may be merged with its default by settings that the project installs', async () => {
    const project = `#- site.yml\n- { hosts: all, roles: [r], vars: { site: { port: 1 } } }\n${role}site: { name: a }\n`;
    const settings = (behaviour) => `#- roles/r/templates/ansible.cfg.j2\n[defaults]\nhash_behaviour = ${behaviour}`;
    expect(await severities(project + settings('replace'), ...DEBIAN)).toEqual(['error task-fails']);
    expect(await severities(project + settings('merge'), ...DEBIAN)).toEqual(['hint task-fails']);
  });

  test('is asked for by a play’s variable without a value', async () => {
    const play = (value) =>
      `#- site.yml\n- hosts: all\n  vars:\n    release: ${value}\n  tasks:\n    - debug: { msg: "{{ 'ros-' + release }}" }`;
    expect([await loud(play('1'), ...DEBIAN), await loud(play(''), ...DEBIAN)]).toEqual([['task-fails'], []]);
  });

  test('is an input that a `set_fact` reads in its own condition', async () => {
    expect(await loud('- { set_fact: { cached: true }, when: cached | bool }', ...DEBIAN)).toEqual([]);
  });

  test('is chosen by a group that a role’s hosts are all in', async () => {
    const role = `- debug: { msg: "{{ {'server': 1}[kind] }}" }\n#- vars/main.yml\nkind: "{{ 'server' if 'servers' in group_names else '' }}"`;
    expect([await loud(role, ...DEBIAN), await loud(role, ...DEBIAN, '--group', 'web')]).toEqual([[], ['task-fails']]);
  });

  test('is among the groups that a machine has besides those of the play', async () => {
    const task = `debug: { msg: "{{ group_names | reject('eq', 'web') | first }}" }`;
    const project = (more) =>
      `#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n#- hosts.ini\n[web]\nweb1\n${more}\n#- site.yml\n- hosts: web\n  tasks:\n    - ${task}`;
    expect(await loud(project('[rack1]\nweb1'), ...DEBIAN)).toEqual([]);
    expect(await loud(project(''), ...DEBIAN, '--as', 'web1')).toEqual(['task-fails']);
  });
});

describe('a vars file that is missing for a host', () => {
  const loads = '{ include_vars: "{{ item }}", with_first_found: ["{{ ansible_distribution }}.yml"] }';
  const rest = '\n- package: { name: "{{ server }}" }\n#- defaults/main.yml\nserver: httpd\n#- vars/Debian.yml\nserver: apache2';

  test.each([`- ${loads}`, `- { block: [${loads}], rescue: [fail: { msg: Unknown }] }`])('is the only fault of %s', async (task) => {
    expect(await loud(task + rest, ...DEBIAN, '--host', 'ubuntu-24.04')).toEqual(['missing-file']);
  });

  test('leaves the defaults in force where a rescue goes on', async () => {
    const task = `- { block: [${loads}], rescue: [debug: { msg: Unknown }] }`;
    expect(await loud(task + rest, ...DEBIAN, '--host', 'ubuntu-24.04')).toEqual(['no-such-package']);
  });
});

test('`..` after the path of a linked role leads out of the link’s target', async () => {
  const root = temporaryFolder();
  putFile(join(root, '.git/HEAD'), '');
  putFile(join(root, 'roles/r/tasks/main.yml'), '- include_vars: "{{ role_path }}/../../cloud/defaults.yml"\n');
  putFile(join(root, 'cloud/defaults.yml'), 'zone: a\n');
  putFile(join(root, 'cloud/site.yml'), '- { hosts: all, roles: [r] }\n');
  symlinkSync(join(root, 'roles'), join(root, 'cloud/roles'), 'junction');
  const { status, stdout } = await rolecastIn(root, ['check', 'cloud/site.yml', ...DEBIAN]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('No findings')]);
});
