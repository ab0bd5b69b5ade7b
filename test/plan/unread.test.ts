import { describe, expect, test } from 'vitest';
import { planOf, verdicts } from './check';

describe.each([
  ['Vault', '$ANSIBLE_VAULT;1.1;AES256\n3132'],
  ['git-crypt', '\0GITCRYPT\0abc'],
])('a file that %s encrypted', (_name, text) => {
  const project = (path: string) => `
#- site.yml
- hosts: "{{ target | default('all') }}"
  vars_files: ${path.startsWith('vars') ? `[${path}]` : '[]'}
  roles: [web]
#- ${path}
${text}
#- roles/web/defaults/main.yml
enabled: true
#- roles/web/vars/RedHat.yml
repository: epel
#- roles/web/tasks/main.yml
- {name: by a default, debug: , when: enabled}
- {name: by another host's file, debug: , when: repository is defined}
- {name: by nothing, debug: , when: password is defined}`;

  test.each(['group_vars/all.yml', 'vars/secrets.yml'])('as %s defines only what nothing else does, and the plan says so', (path) => {
    expect(verdicts(project(path), {}, 'site.yml')).toEqual({
      'by a default': 'runs',
      "by another host's file": 'skipped',
      'by nothing': 'depends',
    });
    expect(planOf(project(path), {}, 'site.yml').problems).toMatchObject([
      { kind: 'unresolved', message: expect.stringContaining('only names that nothing else defines') },
    ]);
  });
});

test('SOPS leaves the names of a file known, and its values unknown', () => {
  const fixture = `
    - {name: defined, debug: , when: token is defined}
    - {name: value, debug: , when: token | length > 40}
    - {name: other, debug: , when: password is defined}
    #- defaults/main.yml
    token: ENC[AES256_GCM,data:abcd,iv:ef,tag:gh,type:str]`;
  expect(verdicts(fixture)).toEqual({ defined: 'runs', value: 'depends', other: 'skipped' });
});

describe('a platform that is not simulated', () => {
  const tasks = `[
    {name: feature, ansible.windows.win_feature: {name: IIS}},
    {name: by a fact, debug: , when: ansible_os_family == 'Windows'},
    {name: by a module, dnf: {name: git}},
    {name: off, debug: , when: false}]`.replaceAll('\n', '');
  const expected = { feature: 'runs', 'by a fact': 'depends', 'by a module': 'runs', off: 'skipped' };

  test('lends a role no facts and no verdict of the simulated host', () => {
    expect(verdicts(tasks)).toEqual(expected);
  });

  test('ends with its play', () => {
    const playbook = `#- site.yml\n- {hosts: all, tasks: ${tasks}}\n- {hosts: all, tasks: [{name: later, dnf: {name: git}}]}`;
    expect(verdicts(playbook, {}, 'site.yml')).toEqual({ ...expected, later: 'fails' });
  });
});

describe('facts that nothing has gathered', () => {
  const playbook = `
#- site.yml
- hosts: all
  gather_facts: false
  tasks:
    - {name: tested, debug: , when: ansible_facts.os_family is defined}
    - {name: used, debug: , when: ansible_facts.os_family == 'Debian'}`;

  test('are unset, and a use of them is no failure', () => {
    expect(verdicts(playbook, {}, 'site.yml')).toEqual({ tested: 'skipped', used: 'depends' });
  });

  test.each(['#- ansible.cfg\n[defaults]\nfact_caching = redis', '#- all.yml\n- import_playbook: site.yml'])(
    'are unknown beside %j',
    (file) => {
      expect(verdicts(`${playbook}\n${file}`, {}, 'site.yml')).toEqual({ tested: 'depends', used: 'depends' });
    },
  );
});

test('group_vars in a role are unknown where playbook_vars_root makes them count', () => {
  const fixture = `- {name: it, debug: , when: shade is defined}\n#- group_vars/all.yml\nshade: dark\n#- ansible.cfg\n[defaults]\nplaybook_vars_root = all`;
  expect(verdicts(fixture)).toEqual({ it: 'depends' });
});

test('what a play on the controller sets is not taken for granted in a play on other machines', () => {
  const playbook = `
#- site.yml
- {hosts: localhost, tasks: [{set_fact: {tier: local}}]}
- {hosts: all, vars: {tier: web}, tasks: [{name: it, debug: , when: tier == 'local'}]}`;
  expect(verdicts(playbook, { ownTasksOnly: true }, 'site.yml').it).toBe('depends');
});
