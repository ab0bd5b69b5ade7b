import { describe, expect, it } from 'vitest';
import { coverageOf } from '../support/coverage';
import { analyseFixture } from '../support/project';
import { findingsOf } from './harness';
import { reported } from './reported';

const hosts = ['debian-12', 'rocky-9'];
const VARIABLES = '#- vars/main.yml\nports: { http: 80 }\npaths: { Debian: /x }\n#- defaults/main.yml\nsite: {}\ntoken: ""';
const found = (...tasks: string[]) =>
  findingsOf([...tasks.map((task) => `- ${task}`), VARIABLES].join('\n'), { hosts }).map(({ severity, rule }) => `${severity} ${rule}`);

describe('a task that what is installed may keep from some systems', () => {
  const guarded = (task: string, condition = "'firewalld' in ansible_facts.packages") =>
    found('package_facts:', `{ ${task}, when: "${condition}" }`);

  it.each([
    ['template: { src: absent.j2, dest: /etc/a }', 'missing-file'],
    ['include_tasks: absent.yml', 'missing-file'],
    ['debug: { msg: "{{ ports.htttp }}" }', 'task-fails'],
    ['debug: { msg: "{{ ports.http + \'a\' }}" }', 'task-fails'],
  ])('has a warning if it fails wherever it runs: %s', (task, rule) => expect(guarded(task)).toEqual([`warning ${rule}`]));

  it.each(['debug: { msg: "{{ paths[ansible_os_family] }}" }', 'include_tasks: "{{ ansible_os_family }}.yml"', 'apt: { name: curl }'])(
    'has none if it fails by the system: %s',
    (task) => expect(guarded(task)).toEqual([]),
  );

  it('has none if the guard looks at the same variable', () => {
    expect(guarded('debug: { msg: "{{ ports.htttp }}" }', 'ports | length in ansible_facts.packages')).toEqual([]);
  });
});

describe('a task behind a look at a path', () => {
  const behind = (path: string) => found(`{ stat: { path: ${path} }, register: seen }`, '{ apt: { name: curl }, when: seen.stat.exists }');

  it('is kept from a system that lacks the path', () => expect(behind('/etc/apache2')).toEqual([]));
  it('may run where nothing is known of the path', () => expect(behind('/etc/dhcp/dhclient.conf')).toEqual(['warning wrong-module']));
});

describe('a fault that a real run may avoid', () => {
  const gaps = (...tasks: string[]) => {
    const analysis = analyseFixture([...tasks.map((task) => `- ${task}`), VARIABLES].join('\n'), { hosts });
    const { unchecked } = coverageOf(analysis).report(analysis.setup.project.workspace);
    return unchecked.filter(({ kind }) => kind === 'guarded').map(({ cause }) => cause);
  };
  const probes = ['{ name: List, package_facts: }', '{ name: Look, stat: { path: /opt/app }, register: app }'];
  const installed = "'ufw' in ansible_facts.packages";

  it.each([
    [`{ apt: { name: curl }, when: [app.stat.exists, "${installed}"] }`, 'what "List" finds'],
    [`{ debug: { msg: "{{ paths[ansible_os_family] }}" }, when: "${installed}" }`, 'what "List" finds'],
    [`debug: { msg: "{{ paths[ansible_os_family] if app.stat.exists else '' }}" }`, 'the result of "Look"'],
    [`{ package: { name: apache2 }, when: "${installed}" }`, 'what "List" finds'],
    [`{ service: { name: cron, state: started }, when: "${installed}" }`, 'what "List" finds'],
    ['{ block: [{ name: Try, command: app }], rescue: [{ apt: { name: curl } }] }', 'whether a task of the block fails'],
  ])('is no finding, and coverage names what decides it: %s', (task, guard) => {
    expect(found(...probes, task)).toEqual([]);
    expect(gaps(...probes, task)).toEqual([`This task can go wrong on Rocky. That depends on ${guard}.`]);
  });

  it.each([
    ['has a finding', '{ apt: { name: curl }, when: app.stat.exists }'],
    ['has one since it fails wherever it runs', `{ debug: { msg: "{{ ports.htttp }}" }, when: "${installed}" }`],
    ['is only an input', `debug: { msg: "{{ given if app.stat.exists else '' }}" }`],
    ['is ignored', `{ apt: { name: curl }, when: "${installed}", ignore_errors: true }`],
    ['is a name, and ignored', `{ package: { name: apache2 }, when: "${installed}", ignore_errors: true }`],
    ['is the role’s own refusal', `{ fail: , when: "${installed}" }`],
  ])('is not listed if it %s', (_, task) => expect(gaps(...probes, task)).toEqual([]));

  it.each([
    ['debian-12', 1],
    ['debian-9', 0],
  ])('is listed for a missing name only if the system is simulated: %s', (image, count) => {
    const tasks = `[{ package_facts: }, { package: { name: httpd }, when: "${installed}" }]`;
    const files = `#- hosts.ini\n[web]\nweb1\n#- group_vars/web.yml\nimage: ${image}\n#- site.yml\n- { hosts: web, roles: [app] }`;
    const analysis = analyseFixture(`${files}\n#- roles/app/tasks/main.yml\n${tasks}`, {}, 'roles/app');
    expect(coverageOf(analysis).gaps.filter(({ kind }) => kind === 'guarded')).toHaveLength(count);
  });
});

describe('after the role’s check of an option that is still blank', () => {
  const guard = 'assert: { that: [token != "", site.name is defined] }';

  it('another fault is found', () => expect(found(guard, 'debug: { msg: "{{ ports.htttp }}" }')).toEqual(['error task-fails']));

  it('the lack that it checks for is not', () => expect(found(guard, 'debug: { msg: "{{ site.name }}" }')).toEqual([]));
});

it.each([
  ['debug: { msg: "{{ ports.htttp }}" }', ['warning task-fails']],
  ['template: { src: absent.j2, dest: /etc/a }', ['warning missing-file']],
  ['debug: { msg: "{{ paths[ansible_os_family] }}" }', []],
])('a `rescue` excuses only a task that can succeed somewhere: %s', (task, expected) => {
  expect(found(`{ block: [{ ${task} }], rescue: [{ ping: }] }`)).toEqual(expected);
});

it('a file of a submodule that is not checked out is no fault', () => {
  const fixture = `
    #- site.yml
    - { hosts: all, tasks: [{ include_tasks: vendor/kit/tasks/a.yml }] }
    #- .gitmodules
    [submodule "kit"]
    path = vendor/kit`;
  expect(findingsOf(fixture, { hosts, path: 'site.yml' })).toEqual([]);
});

describe('a variable that a task has perhaps set to the name of the system', () => {
  const DETECT = `- hosts: all
  tasks:
    - { set_fact: { os: "{{ ansible_distribution }}" }, when: detect }`;
  const TASK = 'dnf: { name: curl }';
  const onDebian = async (site) => (await reported(`#- site.yml\n${DETECT}\n${site}`, '--host', 'debian-12')).map(({ rule }) => rule);

  it('keeps the host from a task for another system, and not from one for its own', async () => {
    expect(await onDebian(`    - { ${TASK}, when: "os == 'Rocky'" }`)).toEqual([]);
    expect(await onDebian(`    - { ${TASK}, when: "os == 'Debian'" }`)).toEqual(['wrong-module']);
    expect(await onDebian(`    - { ${TASK}, when: "os | default('Rocky') == 'Rocky'" }`)).toEqual(['wrong-module']);
  });

  it('does the same at the call of a role', async () => {
    const calling = (name) =>
      onDebian(`    - { include_role: { name: app }, when: "os == '${name}'" }\n#- roles/app/tasks/main.yml\n- ${TASK}`);
    expect([await calling('Rocky'), await calling('Debian')]).toEqual([[], ['wrong-module']]);
  });
});

it('a file that a result and the system choose together may be kept from a host', () => {
  const choosing = (test) =>
    found(
      '{ command: fetch, register: fetched }',
      `set_fact: { kind: "{{ 'deb' if ${test} in fetched.stdout else 'zip' }}" }`,
      'include_tasks: "from_{{ kind }}.yml"\n#- tasks/from_zip.yml\n- ping:\n#- tasks/from_deb.yml\n- apt: { deb: /a.deb }',
    );
  expect([choosing('ansible_os_family'), choosing("'new'")]).toEqual([[], ['warning wrong-module']]);
});

it('a folder to copy is named without its slash, and may have been looked for', () => {
  const folder = '{{ role_path }}/files/{{ ansible_os_family }}';
  const copying = (guard) =>
    findingsOf(
      `- { stat: { path: "${folder}" }, register: own }\n- { copy: { src: "${folder}/", dest: /etc }${guard} }\n#- files/Debian/a`,
      { hosts },
    );
  expect(copying('')).toMatchObject([{ hosts: ['rocky-9'], message: expect.stringContaining('there is no file `RedHat`') }]);
  expect(copying(', when: own.stat.exists')).toEqual([]);
});
