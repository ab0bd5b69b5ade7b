import { describe, expect, test } from 'vitest';
import { loud, reported } from './reported';

// What a checkout shows besides its playbooks, and what only looks like a playbook or a role.

describe('an extra var', () => {
  const SITES = {
    'task-fails': `#- site.yml\n- hosts: all\n  vars: { kind: "{{ kind | default('a') }}" }\n  tasks: [{ debug: { msg: "{{ kind }}" } }]\n`,
    'refused-to-start': `#- site.yml\n- hosts: all\n- import_playbook: "{{ kind }}.yml"\n#- group_vars/all.yml\nkind: a\n#- a.yml\n- hosts: all\n`,
  };

  test.each([
    '#- README.md\nRun `ansible-playbook site.yml -e @mine.yml`.',
    '#- Makefile\nall:\n\tansible-playbook site.yml --extra-vars=@./given.yml\n#- given.yml\nkind: b',
    '#- run.sh\nansible-playbook site.yml -e "other=1 kind=$1"',
    `#- run.sh\nansible-playbook site.yml --extra-vars '{"kind": "b"}'`,
  ])('that the project passes ends a recursive loop, and a read that comes too early: %s', async (command) => {
    for (const [rule, site] of Object.entries(SITES)) expect(await reported(site + command)).toMatchObject([{ rule, severity: 'hint' }]);
  });

  test.each([
    '',
    '#- run.sh\nansible-playbook site.yml -e other_kind=1',
    '#- README.md\nRun `ansible-playbook site.yml -e @given.yml`.\n#- given.yml\nother: b',
    '#- tests/run.sh\nansible-playbook ../site.yml -e kind=b',
  ])('of another name, or of a test, does not: %s', async (command) => {
    for (const [rule, site] of Object.entries(SITES)) expect(await loud(site + command)).toEqual([rule]);
  });

  test.each([
    ['tests', 'warning'],
    ['scripts', 'hint'],
  ])('in %s, beside a project in a subfolder, leaves a %s', async (folder, severity) => {
    const site = `#- .git/HEAD\nref: refs/heads/main\n#- ansible/ansible.cfg\n[defaults]\n${SITES['task-fails'].replace('site.yml', 'ansible/site.yml')}`;
    expect(await reported(`${site}#- ${folder}/run.sh\nansible-playbook ansible/site.yml -e kind=b`)).toMatchObject([{ severity }]);
  });
});

describe('a short module name', () => {
  const play = (listed, task, more = '') => loud(`#- site.yml\n- hosts: all\n  collections: [${listed}]\n  tasks:\n    - ${task}\n${more}`);
  const FOREIGN = 'user: { username: a, state: exists }';

  test('may be that of a collection which is listed', async () => {
    expect(await play('awx.awx', FOREIGN)).toEqual([]);
    expect(await play('', `{ block: [{ ${FOREIGN} }], collections: [awx.awx] }`)).toEqual([]);
    expect(await loud(`#- roles/app/meta/main.yml\ncollections: [awx.awx]\n#- roles/app/tasks/main.yml\n- ${FOREIGN}`)).toEqual([]);
  });

  test('is Ansible’s own if no listed collection has it, or if its option is a slip', async () => {
    const installed = (module) => `#- collections/ansible_collections/awx/awx/plugins/modules/${module}.py`;
    expect(await play('community.general, ansible.builtin', 'user: { username: a }')).toEqual(['rejected-option']);
    expect(await play('awx.awx', 'user: { username: a }', installed('team'))).toEqual(['rejected-option']);
    expect(await play('awx.awx', 'user: { username: a }', installed('user'))).toEqual([]);
    expect(await play('awx.awx', 'user: { name: a, shelll: b }')).toEqual(['rejected-option']);
    expect(await play('awx.awx', 'ansible.builtin.user: { username: a }')).toEqual(['rejected-option']);
  });
});

test('a rulebook is no playbook, though it has `hosts`', async () => {
  const beside = (keys) => loud(`#- site.yml\n- hosts: all\n#- rulebooks/web.yml\n- hosts: all\n  ${keys.join('\n  ')}`);
  expect(await beside(['sources: [{ ansible.eda.range: { limit: 5 } }]', 'rules: [{ condition: event.i == 1 }]'])).toEqual([]);
  expect(await beside(['rules: [web]'])).toEqual(['invalid-structure']);
  expect(await beside(['sources: [a]', 'tasks: [{ ping: }]'])).toEqual(['invalid-structure']);
});

test('a folder of documentation is no role, though it lies in `roles`', async () => {
  const play = '- hosts: all\n  tasks: [{ import_role: { name: web, tasks_from: env } }]';
  const real = '#- roles/web/tasks/main.yml\n- ping:\n#- roles/web/tasks/env.yml\n- ping:';
  expect(await loud(`${real}\n#- manual/roles/web/index.rst\n#- manual/roles/web/examples/site.yml\n${play}`)).toEqual([]);
  expect(await loud(`#- roles/web/README.md\n#- site.yml\n${play}`)).toEqual(['refused-to-start']);
});

test('a script that runs Ansible may enable a repository first', async () => {
  const withScript = (first) =>
    loud(
      `#- site.yml\n- hosts: all\n  tasks: [{ dnf: { name: htop } }]\n#- run.sh\n${first}\nansible-playbook site.yml`,
      '--host',
      'rocky-9',
    );
  expect([await withScript('dnf install epel-release'), await withScript('')]).toEqual([[], ['no-such-package']]);
});

test('a program around the project may give a variable that is like another', async () => {
  const withProgram = (name) =>
    loud(
      '#- .git/HEAD\n#- ansible/ansible.cfg\n#- ansible/site.yml\n- hosts: all\n  vars: { deploy_user: a }\n' +
        `  tasks: [{ debug: { msg: "{{ deploy_users }}" } }]\n#- tool/main.py\nrun({'${name}': []})`,
    );
  expect([await withProgram('deploy_users'), await withProgram('other')]).toEqual([[], ['misspelt-variable']]);
});

test('a collection is templated with the settings of the checkout around it', async () => {
  const withSetting = (setting) =>
    loud(
      `#- .git/HEAD\n#- ansible.cfg\n[defaults]\n${setting}\n#- web/galaxy.yml\nnamespace: a\nname: b\n` +
        '#- web/roles/app/tasks/main.yml\n- template: { src: a.j2, dest: /a }\n' +
        '#- web/roles/app/templates/a.j2\n{% for a in [1] %}{% continue %}{% endfor %}',
    );
  expect([await withSetting('jinja2_extensions = jinja2.ext.loopcontrols'), await withSetting('')]).toEqual([[], ['jinja-syntax']]);
});

test('an example inventory need not have every group, unless the user chooses it', async () => {
  const project = (path) =>
    `#- ansible.cfg\n[defaults]\ninventory = ${path}\n#- ${path}\n[web]\nweb1\n` +
    `#- vms.yml\n- hosts: vms\n#- site.yml\n- hosts: web\n  tasks: [{ debug: { msg: "{{ groups['vms'] | length }}" } }]`;
  expect(await loud(project('examples/hosts.ini'))).toEqual([]);
  expect(await loud(project('examples/hosts.ini'), '-i', 'examples/hosts.ini')).toEqual(['group-may-be-absent']);
  expect(await loud(project('staging/hosts.ini'))).toEqual(['group-may-be-absent']);
});
