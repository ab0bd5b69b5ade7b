import { describe, expect, test } from 'vitest';
import { describeAssumption } from '../../server/src/plan/variants/assumptions';
import { analyseFixture } from '../support/project';
import { planOf, verdicts } from './check';

describe('the call site', () => {
  const PROJECT = `
    #- site.yml
    - hosts: all
      roles: [base]
    - hosts: db
      tasks: [{set_fact: {on_db: true}}]
    - hosts: web
      roles:
        - {role: app, when: [app_enabled, "ansible_os_family != 'Suse'"], tls_port: 80}
    #- tests/test.yml
    - hosts: all
      roles: [{role: app, tls_port: 81}]
    #- roles/base/tasks/main.yml
    - set_fact: {prepared: true}
    #- roles/app/defaults/main.yml
    app_enabled: false
    #- roles/app/tasks/main.yml
    - {name: prepared, debug: {}, when: prepared is defined}
    - {name: param, debug: {}, when: tls_port | default(0) == 80}
    - {name: other group, debug: {}, when: on_db is defined}
  `;

  test('brings what the way to it has set, and reports only the role', () => {
    expect(verdicts(PROJECT, {}, 'roles/app')).toEqual({ prepared: 'runs', param: 'runs', 'other group': 'depends' });
    expect(planOf(PROJECT, {}, 'roles/app').assumptions.map(describeAssumption)).toEqual(['`app_enabled: true`']);
  });

  test('keeps a condition that the facts make false', () => {
    expect(Object.values(verdicts(PROJECT, { hosts: ['sles-15'] }, 'roles/app'))).toEqual(['skipped', 'skipped', 'skipped']);
  });

  test('is left out for a role alone, and is that of a test only when chosen', () => {
    expect(verdicts(PROJECT, { alone: true }, 'roles/app')).toMatchObject({ prepared: 'skipped', param: 'skipped' });
    expect(analyseFixture(PROJECT, { callSite: 'tests/test.yml:2' }, 'roles/app').setup.callSite?.playbook).toBe('/project/tests/test.yml');
    expect(analyseFixture(PROJECT, { callSite: 'site.yml:8' }, 'roles/app').setup.callSite?.id).toMatch(/^site.yml:/);
    expect(() => analyseFixture(PROJECT, { callSite: 'other.yml:8' }, 'roles/app')).toThrow('is not called at other.yml:8');
  });

  test('is found behind a templated name, whose option is then set', () => {
    const plan = planOf(
      `
      #- site.yml
      - hosts: all
        vars: {engine: a}
        tasks: [{include_role: {name: "engines/{{ engine }}"}}]
      #- roles/engines/a/tasks/main.yml
      - debug:
      #- roles/engines/b/tasks/main.yml
      - {debug: {}, when: engine == 'b'}
    `,
      {},
      'roles/engines/b',
    );
    expect(plan.steps.map(({ verdict }) => verdict)).toEqual(['runs']);
  });
});

test('a guard on the OS marks what follows as unsupported, and one on an input does not', () => {
  const isUnsupported = (that: string) =>
    planOf(`
    - assert: {that: "${that}"}
    - debug:
    #- defaults/main.yml
    {password: '', family: "{{ ansible_facts.os_family }}"}
  `).steps[1]!.unsupported !== undefined;
  expect(isUnsupported("family == 'RedHat'")).toBe(true);
  expect(isUnsupported("password != ''")).toBe(false);
});

test('variants switch on options and groups, but nothing that a role sets itself', () => {
  const { variants } = analyseFixture(
    `
    - {debug: {}, when: extra | bool}
    - {debug: {}, when: "'db' in group_names"}
    - {debug: {}, when: inventory_hostname in groups.web}
    - {debug: {}, when: backend == 'b'}
    - {debug: {}, when: backend == 'c'}
    - {debug: {}, when: is_coreos}
    - {debug: {}, when: "ansible_os_family == 'Suse' and other"}
    #- defaults/main.yml
    {extra: false, backend: a, is_coreos: false, other: false}
    #- vars/coreos.yml
    is_coreos: true
  `,
    { hosts: ['debian-12'] },
  );
  expect(variants.map(({ assumptions }) => assumptions.map(describeAssumption))).toEqual([
    ['`extra: true`', 'the host in the group `db`', 'the host in the group `web`', '`backend: b`'],
    ['`backend: c`'],
  ]);
});

test.each([
  ['meta/runtime.yml', 'requires_ansible: ">=2.18.0,<2.19.0"', '2.18'],
  ['meta/runtime.yml', 'requires_ansible: ">=2.15"', '2.22'],
  ['requirements.txt', 'ansible==9.5.1', '2.16'],
  ['requirements.txt', 'ansible<11', '2.17'],
  ['requirements.txt', 'ansible-core~=2.17.1', '2.17'],
  ['requirements.txt', 'ansible==2.9.6', '2.14'],
  ['requirements.txt', 'ansible-lint==6.0.0', '2.22'],
  ['.rolecast.yml', 'ansible: 2.19', '2.19'],
  ['.rolecast.yml', 'hosts: [centos-7]', '2.22'],
  ['meta/main.yml', 'galaxy_info: { platforms: [{ name: EL, versions: [7, 8] }] }', '2.16'],
  ['meta/main.yml', 'galaxy_info: { platforms: [{ name: EL, versions: [8, 9] }] }', '2.22'],
])('%s with %s means ansible-core %s', (file, text, version) => {
  expect(analyseFixture(`- debug:\n#- ${file}\n${text}`).setup.semantics.version).toBe(version);
});

test.each([
  ['#- .rolecast.yml\nhosts: [debian-1*]', '.rolecast.yml', ['debian-10', 'debian-11', 'debian-12', 'debian-13']],
  ['#- meta/main.yml\ngalaxy_info: {platforms: [{name: Ubuntu, versions: [jammy]}]}', 'galaxy_info.platforms', ['ubuntu-22.04']],
  ['#- molecule/default/molecule.yml\nplatforms:\n  - image: "docker-${DISTRO:-rockylinux9}-ansible"', 'Molecule images', ['rocky-9']],
  [
    '#- vars/fedora-coreos.yml\na: "{{ ansible_os_family == \'Alpine\' }}"',
    'the systems that the project names',
    ['alpine-3.23', 'alpine-3.24', 'fedora-coreos'],
  ],
])('claimed hosts come from %s', (file, source, ids) => {
  const { setup } = analyseFixture(`- debug:\n${file}`);
  expect([setup.hostSource, setup.hosts.map(({ id }) => id)]).toEqual([source, ids]);
});

test('roles are found in collections and on the paths of ansible.cfg', () => {
  expect(
    verdicts(
      `
    #- ansible.cfg
    [defaults]
    roles_path = vendor
    #- site.yml
    - hosts: all
      collections: [acme.tools]
      roles: [vendored, acme.tools.full, short]
    #- vendor/vendored/tasks/main.yaml
    - {name: vendored, debug: {}}
    #- collections/ansible_collections/acme/tools/roles/full/tasks/main.yml
    - {name: full, debug: {}}
    #- collections/ansible_collections/acme/tools/roles/short/tasks/main
    - {name: short, debug: {}}
  `,
      {},
      'site.yml',
    ),
  ).toEqual({ vendored: 'runs', full: 'runs', short: 'runs' });
});

test('argument_specs fails a wrong choice, and waits for a required option', () => {
  const first = (defaults: string) =>
    planOf(`
    - debug:
    #- defaults/main.yml
    ${defaults}
    #- meta/argument_specs.yml
    argument_specs: {main: {options: {mode: {required: true, choices: [a, b]}}}}
  `).steps.map(({ verdict }) => verdict);
  expect([first('mode: a'), first('mode: c'), first('other: 1')]).toEqual([['runs'], ['fails', 'runs'], ['depends', 'runs']]);
});

test('argument_specs checks the options inside an option too', () => {
  const first = (defaults: string) =>
    planOf(`
    - debug:
    #- defaults/main.yml
    backup: ${defaults}
    #- meta/argument_specs.yml
    argument_specs: {main: {options: {backup: {type: dict, options: {mode: {required: true, choices: [a, b]}}}}}}
  `).steps.map(({ verdict }) => verdict);
  expect([first('{mode: a}'), first('{mode: c}'), first('{}')]).toEqual([['runs'], ['fails', 'runs'], ['fails', 'runs']]);
});

test('ansible.cfg can merge dicts, and can allow conditions that are no booleans', () => {
  const fixture = (config: string) => `
    #- ansible.cfg
    [defaults]
    ${config}
    #- defaults/main.yml
    d: {a: 1}
    #- vars/main.yml
    d: {b: 2}
    #- tasks/main.yml
    - {name: merged, debug: {}, when: d.a is defined}
    - {name: loose, debug: {}, when: d}
  `;
  expect(verdicts(fixture(''))).toEqual({ merged: 'skipped', loose: 'fails' });
  expect(verdicts(fixture('hash_behaviour = merge'))).toMatchObject({ merged: 'runs' });
  expect(verdicts(fixture('allow_broken_conditionals = true'))).toMatchObject({ loose: 'runs' });
});

test('jinja2_native keeps types under the old dialect', () => {
  const fixture = (config: string) =>
    `- {name: t, debug: {}, when: n == 2, vars: {n: "{{ 1 + 1 }}"}}\n#- ansible.cfg\n[defaults]\n${config}`;
  expect([verdicts(fixture(''), { ansible: '2.17' }).t, verdicts(fixture('jinja2_native = true'), { ansible: '2.17' }).t]).toEqual([
    'skipped',
    'runs',
  ]);
});

test('varnames sees what tasks have set since it last looked', () => {
  const count = (name: string, n: number) => `- { name: ${name}, debug: {}, when: "q('varnames', '^old_') | length == ${n}" }`;
  const role = `${count('before', 1)}\n- set_fact: { old_port: 1 }\n${count('after', 2)}\n#- defaults/main.yml\nold_name: a\nname: b`;
  expect(verdicts(role, { hosts: ['debian-12', 'rocky-9'] })).toMatchObject({ before: 'runs', after: 'runs' });
});

test.each([
  [`"{{ target | default('web') }}"`, '', ['web']],
  [`["{{ first | default('web') }}[0]", db, "{{ unknown }}"]`, '', ['web', 'db']],
  ['"app_{{ stage }}"', ', vars: { stage: test }', ['app_test']],
])('with no group chosen, the host is in those that `hosts: %s` comes to', (hosts, more, groups) => {
  const { setup, plans } = analyseFixture(
    `#- site.yml\n- { hosts: ${hosts}, tasks: [{ ping: }]${more} }`,
    { hosts: ['debian-12'] },
    'site.yml',
  );
  expect([setup.groups, plans[0]!.steps.length]).toEqual([groups, 1]);
});
