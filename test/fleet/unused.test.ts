import { describe, expect, test } from 'vitest';
import { rolecast } from '../support/project';

const FAULT = '- file: { path: /a, stat: absent }';
const called = ['a', 'b', 'c'].map((name) => `#- roles/${name}/tasks/main.yml\n- ping:\n`).join('');
const project = (more: string) => `#- site.yml\n- { hosts: all, roles: [a, b, c] }\n${called}${more}`;
const old = `#- roles/old/tasks/main.yml\n${FAULT}\n`;

async function said(fixture: string, path = '.'): Promise<string[]> {
  const { findings } = JSON.parse((await rolecast(fixture, ['check', path, '--format', 'json'])).stdout);
  return findings.map(({ severity, message }: { severity: string; message: string }) => `${severity}: ${message.replace(/.*[.?] /, '')}`);
}
const loudest = async (fixture: string, path?: string) => (await said(fixture, path)).map((each) => each.replace(/:.*/, ''));

test.each([
  [old, 'Nothing calls this role.'],
  [`${old}#- other.yml\n- hosts: all\n  roles:\n    # - old\n    - a`, 'Nothing calls this role.'],
  [`${old}#- other.yml\n- { hosts: all, tags: [old], tasks: [user: { name: old }] }`, 'Nothing calls this role.'],
  [`${old}#- other.yml\n- hosts:\n    - old\n  roles: [a]`, 'Nothing calls this role.'],
  [`${old}#- roles/older/meta/main.yml\ndependencies: [{ role: old }]`, 'Nothing calls this role.'],
  [`#- roles/a/tasks/old.yml\n${FAULT}`, 'Nothing includes this file.'],
  [`#- roles/a/tasks/old.yml\n${FAULT}\n#- group_vars/all.yml\nprefix: old`, 'Nothing includes this file.'],
  [`#- roles/a/examples/use.yml\n- hosts: all\n  tasks:\n    ${FAULT}`, 'It is only an example or a test of the role.'],
])('a fault in code that the playbooks never run is a hint (%#)', async (more, why) => {
  expect(await said(project(more))).toEqual([`hint: ${why}`]);
});

test.each(['roles/old', 'roles/old/tasks/main.yml'])('whoever names %s gets its faults in full', async (path) => {
  expect(await loudest(project(old), path)).toEqual(['error']);
});

test.each([
  ['a playbook that cannot be read lists it', '#- broken.yml\n- host: all\n  roles:\n    - a\n    - old'],
  [
    'a variable may choose it',
    '#- group_vars/all.yml\nchosen: old\n#- any.yml\n- hosts: all\n  tasks:\n    - include_role: { name: "{{ chosen }}" }',
  ],
  ['a script names it', '#- run.sh\nansible all -m include_role -a name=old'],
  ['it has tests', '#- roles/old/molecule/default/molecule.yml\ndriver: { name: docker }'],
  ['the project is a collection', '#- galaxy.yml\nnamespace: a'],
  ['the rule has a level of the user’s', '#- .rolecast.yml\nrules: { rejected-option: error }'],
])('a role that no play calls is still judged where %s', async (_, more) => {
  expect(await said(project(old + more))).toContain('error: Did you mean `state`?');
});

test('so is one in a project whose playbooks call few of its roles', async () => {
  expect(await loudest(`#- site.yml\n- { hosts: all, roles: [a] }\n${called}${old}`)).toEqual(['error']);
});

describe('a role among many that nothing calls', () => {
  const stored = (folder: string) =>
    ['p', 'q', 'r', 's', 't', 'u', 'v'].map((name) => `#- ${folder}/${name}/tasks/main.yml\n- ping:\n`).join('');
  const fixture = (folder: string, settings: string) =>
    project(`${stored(folder)}#- ${folder}/old/tasks/main.yml\n${FAULT}\n#- hosts\nweb1\n#- ansible.cfg\n[defaults]\n${settings}`);

  test('is unused in a folder where Ansible does not look', async () =>
    expect(await loudest(fixture('attic', 'inventory = hosts'))).toEqual(['hint']));

  test.each([
    ['beside the roles that run', 'roles', 'inventory = hosts'],
    ['on the path of roles', 'attic', 'inventory = hosts\nroles_path = attic'],
    ['without an inventory', 'store', ''],
  ])('may be for others to call %s', async (_, folder, settings) => expect(await loudest(fixture(folder, settings))).toEqual(['error']));
});

test('code in a folder for what is retired gives hints, unless that is named or used', async () => {
  const play = '- hosts: all\n  tasks:\n    - command: ls | wc\n';
  const project = (site) => `#- ansible.cfg\n#- site.yml\n${site}#- deprecated/first.yml\n${play}`;
  const severities = async (fixture, path) =>
    JSON.parse((await rolecast(fixture, ['check', path, '--format', 'json'])).stdout).findings.map(({ severity }) => severity);
  const idle = '- hosts: all\n  tasks: []\n';
  expect(await severities(project(idle), '.')).toEqual(['hint']);
  for (const folder of ['0-DEPRECATED-PLAYS', 'roles-archive', 'old_playbooks'])
    expect(await severities(project(idle).replace('deprecated', folder), '.')).toEqual(['hint']);
  expect(await severities(project(idle).replace('deprecated', 'mail-archive'), '.')).toEqual(['warning']);
  expect(await severities(project(idle), 'deprecated')).toEqual(['warning']);
  expect(await severities(project('- import_playbook: deprecated/first.yml\n'), '.')).toEqual(['warning']);
});

describe('a template with a fault', () => {
  const roles = (tasks: string, more = '') =>
    `#- galaxy.yml\nnamespace: a\n#- roles/a/tasks/main.yml\n${tasks}\n#- roles/a/templates/old.conf.j2\n# {{{ fold\n${more}`;
  const other = '- template: { src: new.j2, dest: /a }';

  test('is a hint if nothing names it', async () =>
    expect(await said(roles(other, '#- roles/a/templates/new.j2\na'))).toEqual(['hint: No task names this template.']));

  test('is an error for whoever names the role', async () => expect(await loudest(roles('- ping:'), 'roles/a')).toEqual(['error']));

  test.each([
    ['a task names it', '- template: { src: old.conf.j2, dest: /a }', ''],
    ['a task computes a name', '- template: { src: "{{ chosen }}.j2", dest: /a }', ''],
    ['a lookup may take it', '- debug: { msg: "{{ lookup(\'template\', chosen) }}" }', ''],
    ['a template includes others', other, '#- roles/a/templates/new.j2\n{% include chosen %}'],
    ['another role names it', '- ping:', '#- roles/b/defaults/main.yml\nsource: ../a/templates/old.conf.j2'],
  ])('is an error where %s', async (_, tasks, more) => expect(await loudest(roles(tasks, more))).toContain('error'));
});

test('the command line offers no guess in code that never runs', async () => {
  const fixesAt = async (path: string) =>
    JSON.parse((await rolecast(project(old), ['check', path, '--format', 'json'])).stdout).findings[0].fixes;
  expect([await fixesAt('.'), await fixesAt('roles/old')]).toEqual([[], [{ title: 'Change to `state`', safe: false }]]);
});
