import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { findingsOf } from '../rules/harness';
import { analyseFixture, rolecast } from '../support/project';

const stores = (count: number) => Array.from({ length: count }, (_, n) => `- { name: s${n}, debug: , when: "store == 's${n}'" }`);
const analyse = (tasks: string[], hosts = ['debian-12']) =>
  analyseFixture([...tasks, '#- defaults/main.yml', 'store: none', 'early: false', 'late: false'].join('\n'), { hosts });

function tasksThatRun(analysis: ReturnType<typeof analyse>) {
  const runs = analysis.variants.flatMap(({ host, steps }) =>
    steps.filter(({ verdict }) => verdict === 'runs').map(({ task }) => `${task.name} on ${host.id}`),
  );
  return [...new Set(runs)].sort();
}

describe('variants', () => {
  it.each([
    ['- { name: a, debug: , when: early and not late }', '- { name: b, debug: , when: late }'],
    [
      '- { name: a, debug: , when: [early, "\'masters\' not in group_names"] }',
      '- { name: b, debug: , when: "\'masters\' in group_names" }',
    ],
  ])('try a task by itself that the changes for another keep off: %s', (...tasks) => {
    for (const each of [tasks, tasks.toReversed()]) expect(tasksThatRun(analyse(each))).toEqual(['a on debian-12', 'b on debian-12']);
  });

  it('change back an option that was only set for another task', () => {
    const main = ['- { include_tasks: more.yml, when: early }', '- { name: b, debug: , when: late }'];
    const { variants } = analyse([...main, '#- tasks/more.yml', '- { name: a, debug: , when: not late }']);
    const opening = variants.filter(({ steps }) => steps.some(({ task, verdict }) => task.name === 'a' && verdict === 'runs'));
    expect(opening.map(({ assumptions }) => assumptions)).toEqual([[{ kind: 'variable', name: 'early', value: true }]]);
  });

  it('try the defaults of a role that is named after Ansible', () => {
    const role = '#- roles/ansible_node/tasks/main.yml\n- { name: a, debug: , when: ansible_node_remove }';
    const analysis = analyseFixture(
      `${role}\n#- roles/ansible_node/defaults/main.yml\nansible_node_remove: false`,
      { hosts: ['debian-12'] },
      'roles/ansible_node',
    );
    expect(tasksThatRun(analysis)).toEqual(['a on debian-12']);
  });

  it('try every value of an option on every host, whatever the order', () => {
    const [forward, backward] = [stores(9), stores(9).reverse()].map((tasks) => analyse(tasks, ['debian-*', 'ubuntu-*']));
    expect(tasksThatRun(forward!)).toHaveLength(9 * forward!.plans.length);
    expect(tasksThatRun(backward!)).toEqual(tasksThatRun(forward!));
    expect(forward!.pastVariantLimit).toEqual([]);
  });

  it.each([
    '- { set_fact: { a: 1, ready: true }, when: false }',
    '- register: ready\n  ping:\n  tags: never',
    '- { ping: , register: ready, tags: never }',
  ])('take for no option what a task sets: %s', (task) =>
    expect(analyse([task, '- { debug: , when: ready is defined and late }']).variants).toEqual([]),
  );

  it.each(['- file:\n    path: /a\n    late: true\n  register: made', '- { debug: { msg: "Set late=true" }, register: said }'])(
    'try an option whose name is only a key or a word in a task: %s',
    (task) => expect(tasksThatRun(analyse([task, '- { name: a, debug: , when: late }']))).toContain('a on debian-12'),
  );

  it.each([
    ['"{{ store }}"', ['a on debian-12']],
    ['"{{ store ~ ansible_os_family }}"', []],
  ])('go by the options behind a variable that is %s', (value, opened) => {
    const role = `- { name: a, debug: , when: derived | length > 40 }\n#- defaults/main.yml\nstore: none\nderived: ${value}`;
    const { variants } = analyseFixture(role, { hosts: ['debian-12'] });
    expect(variants.flatMap(({ host, steps }) => (steps[0]?.verdict === 'depends' ? `a on ${host.id}` : []))).toEqual(opened);
  });

  it.each([
    ['Debian', ['a on debian-12']],
    ['{{ ansible_os_family }}', []],
  ])('try an option of the vars file %s only if no fact chooses it', (name, opened) => {
    const playbook = `#- site.yml\n- { hosts: all, vars_files: ["vars/${name}.yml"], tasks: [{ name: a, debug: , when: late }] }\n#- vars/Debian.yml\nlate: false`;
    expect(tasksThatRun(analyseFixture(playbook, { hosts: ['debian-12'] }, 'site.yml'))).toEqual(opened);
  });

  it.each(['loop: "{{ sites }}"', 'with_items: ["{{ sites }}"]', 'loop: "{{ all_sites | unique }}"', 'with_dict: "{{ ports }}"'])(
    'give items to a loop that is empty by default: %s',
    (loop) => {
      const role = `- { apt: { name: curl }, ${loop} }\n#- defaults/main.yml\nsites: []\nports: {}\nall_sites: "{{ sites + [] }}"`;
      expect(findingsOf(role, { hosts: ['debian-12', 'rocky-9'] })).toMatchObject([
        { rule: 'wrong-module', severity: 'warning', hosts: ['rocky-9'], message: expect.stringMatching(/with `(sites|ports)` set/) },
      ]);
    },
  );

  it.each([
    ["chosen == 'b'", []],
    ["joined == 'b-b'", ['options']],
    ['ansible_check_mode', ['options']],
    ['true", loop: "{{ joined.split(\'-\')[2:] }}', ['options']],
    ['late', []],
    ['false', []],
    ['true", tags: "never', ['options']],
    ["ansible_os_family == 'Suse' and chosen == 'b'", []],
  ])('leave a task under `%s` with the gaps %j', async (condition, gaps) => {
    const role = `- set_fact: { chosen: "{{ store }}", joined: "{{ store }}-{{ store }}" }\n- { ping: , when: "${condition}" }\n#- defaults/main.yml\nstore: a\nlate: false`;
    const { stdout } = await rolecast(role, ['check', '.', '--host', 'debian-12', '--format', 'json']);
    expect(JSON.parse(stdout).coverage.unchecked.map(({ kind }: { kind: string }) => kind)).toEqual(gaps);
  });

  describe('of a task that runs on request', () => {
    const hosts = ['debian-12', 'rocky-9'];
    const apt = 'apt: { name: curl }';

    it.each([
      [`- { ${apt}, tags: [never, wipe] }`, 'with the tag `wipe`:'],
      [`- { ${apt}, tags: "wipe, never", when: late }`, 'with the tag `wipe` and `late: true`:'],
      [`- { block: [${apt}], tags: [never, wipe] }\n- { ping: , tags: [never, other] }`, 'with the tag `wipe`:'],
      [`- { include_tasks: more.yml, tags: [wipe, never] }\n#- tasks/more.yml\n- ${apt}`, 'with the tag `wipe`:'],
      [`- { ${apt}, when: late }\n- { ping: , tags: [never, wipe] }`, 'with `late: true`:'],
      [`- { block: [{ ${apt}, tags: never }], tags: web }`, undefined],
    ])('name what it takes: %s', (tasks, words) =>
      expect(findingsOf(`${tasks}\n#- defaults/main.yml\nlate: false`, { hosts })).toMatchObject(
        words ? [{ rule: 'wrong-module', severity: 'warning', hosts: ['rocky-9'], message: expect.stringContaining(words) }] : [],
      ),
    );

    it('see the tag in `ansible_run_tags`', () => {
      const tasks = ['- { ping: , tags: [never, wipe] }', `- { name: a, debug: , when: "ansible_run_tags | join == 'allwipe'" }`];
      expect(tasksThatRun(analyse(tasks))).toContain('a on debian-12');
    });

    it('are not made where the user has chosen tags', () =>
      expect(analyseFixture(`- { ${apt}, tags: [never, wipe] }`, { hosts, tags: ['web'] }).variants).toEqual([]));
  });

  it('are planned only on the hosts whose facts allow the task', () => {
    const analysis = analyse([`- { name: a, debug: , when: [late, "ansible_os_family == 'RedHat'"] }`], ['debian-12', 'rocky-9']);
    expect(analysis.variants.map(({ host }) => host.id)).toEqual(['rocky-9']);
  });

  it('give a task a plan of its own where another option hides it', () => {
    const analysis = analyse([
      '- { name: a, set_fact: { done: true }, when: early }',
      '- { name: go, include_tasks: more.yml, when: done is not defined }',
      '#- tasks/more.yml',
      '- { name: b, debug: , when: late }',
    ]);
    expect(tasksThatRun(analysis)).toEqual(expect.arrayContaining(['a on debian-12', 'b on debian-12']));
  });

  it.each(['end_role', 'end_host'])('go past an %s that the defaults take', (action) => {
    const analysis = analyse([`- { meta: ${action}, when: not early }`, '- { name: a, debug: }', '- { name: b, debug: , when: late }']);
    expect(tasksThatRun(analysis)).toEqual(['a on debian-12', 'b on debian-12']);
  });

  it.each([
    ['tasks/main.yml\n- { include_role: { name: web }, vars: { late: true } }', true],
    ['vars/main.yml\nlate: true', true],
    ['vars/Suse.yml\nlate: true', false],
    ['tasks/main.yml\n- set_fact: { late: true }', false],
  ])('take a default for an option, or not, beside another role’s %j', (file, isOption) => {
    const roles = `#- roles/web/tasks/main.yml\n- { name: a, debug: , when: late }\n#- roles/web/defaults/main.yml\nlate: false\n#- roles/other/${file}`;
    expect(analyseFixture(roles, { hosts: ['debian-12'], alone: true }, 'roles/web').variants).toHaveLength(Number(isOption));
  });

  it.each([
    `{ set_fact: { flag: "{{ store == 'b' }}" } }\n- { apt: { name: curl }, when: flag }`,
    '{ apt: { name: curl }, with_nested: ["{{ nobody }}", [1, 2]] }',
    '{ apt: { name: curl }, with_subelements: ["{{ nobody }}", keys] }',
    `{ apt: { name: curl }, loop: "{{ users | selectattr('admin') }}" }`,
    '{ apt: { name: curl }, loop: "{{ users }}", when: item.admin }',
  ])('find the option behind %s', (tasks) => {
    const role = `- ${tasks}\n#- defaults/main.yml\n{ store: a, nobody: [], users: [{ admin: false }] }`;
    expect(findingsOf(role, { hosts: ['debian-12', 'rocky-9'] })).toMatchObject([{ rule: 'wrong-module', hosts: ['rocky-9'] }]);
  });

  it('say what their limit leaves out', () => {
    expect(analyse(stores(LIMITS.optionSets + 3)).pastVariantLimit).toHaveLength(3);
  });
});

describe('an option that chooses a task file', () => {
  const files = (...names: string[]) => names.map((name) => `#- tasks/${name}.yml\n- { name: ${name}, debug: }`);
  const opened = (tasks: string[], hosts?: string[]) => tasksThatRun(analyse(tasks, hosts)).filter((name) => !name.startsWith(' '));

  it.each([
    'include_tasks: "by-{{ store }}.yml"',
    'include_tasks: "by-{{ given | default(\'none\') }}.yml"',
    '{ include_tasks: "by-{{ given }}.yml", when: given is defined }',
    'include_tasks: "{{ \'by\' if ansible_os_family }}-{{ store }}.yml"',
    'include_tasks: "{{ given }}/absent.yml"\n- include_tasks: "by-{{ given }}.yml"',
    '{ include_tasks: { file: "by-{{ alias }}.yml" }, vars: { alias: "{{ store }}" } }',
  ])('is tried with each: %s', (task) => {
    expect(opened([`- ${task}`, ...files('by-none', 'by-a', 'by-b', 'other')])).toEqual(
      expect.arrayContaining(['by-a on debian-12', 'by-b on debian-12']),
    );
    expect(opened([`- ${task}`, ...files('by-none', 'by-a', 'other')])).not.toContain('other on debian-12');
  });

  it('is not set to the name of a file that another task includes', () => {
    const tasks = ['- include_tasks: "{{ store }}.yml"', '- { include_tasks: helper.yml, when: false }', ...files('none', 'a', 'helper')];
    expect(opened(tasks)).toEqual(['a on debian-12']);
  });

  it('is set to it where the role shows that the option takes it', () => {
    const tasks = ['- { include_tasks: "{{ store }}.yml", when: "store in [\'none\', \'b\']" }', '- { include_tasks: b.yml, when: false }'];
    expect(opened([...tasks, ...files('none', 'b')])).toEqual(['b on debian-12']);
  });

  it('is not set to the name of a file that another option chooses', () => {
    const tasks = ['- include_tasks: "by-{{ store }}.yml"', '- { include_tasks: "by-{{ engine }}.yml", when: false }'];
    expect(opened([...tasks, ...files('by-none', 'by-hand')])).toEqual([]);
  });

  it('is not set to the name of an entry point', async () => {
    const main = '- include_tasks: "by-{{ store }}.yml"\n- include_tasks: "after-{{ store }}.yml"';
    const others = ['by-none', 'after-none', 'by-hand'].map((name) => `#- roles/app/tasks/${name}.yml\n- ping:`).join('\n');
    const role = `#- roles/app/tasks/main.yml\n${main}\n${others}\n#- roles/app/defaults/main.yml\nstore: none`;
    const findings = async (tasks) => {
      const site = `#- site.yml\n- hosts: all\n  roles: [app]\n  tasks: [${tasks}]`;
      return JSON.parse((await rolecast(`${site}\n${role}`, ['check', '.', '--host', 'debian-12', '--format', 'json'])).stdout).findings;
    };
    expect(await findings('')).toMatchObject([{ message: expect.stringContaining('`store: hand`') }]);
    expect(await findings('{ import_role: { name: app, tasks_from: by-hand } }')).toEqual([]);
  });

  it('is tried together with the others that have no value', () => {
    const tasks = ['- include_tasks: "{{ cloud }}/{{ action }}.yml"', ...files('aws/create', 'aws/delete', 'gcp/create')];
    expect(opened(tasks).toSorted()).toEqual(['aws/create on debian-12', 'aws/delete on debian-12', 'gcp/create on debian-12']);
  });

  it.each([
    ["lookup('env', 'ACTION') | default('none', true)", [], ['with `action: deploy`']],
    ['ansible_hostname', ['dynamic', 'unreached'], []],
  ])('may have a default that only a real run knows, unless that is a fact: %s', async (value, gaps, messages) => {
    const role = '- include_tasks: "{{ action }}.yml"\n#- tasks/deploy.yml\n- template: { src: absent.j2, dest: /etc/a }';
    const { stdout } = await rolecast(`${role}\n#- defaults/main.yml\naction: "{{ ${value} }}"`, [
      'check',
      '.',
      '--host',
      'debian-12',
      '--format',
      'json',
    ]);
    const { findings, coverage } = JSON.parse(stdout);
    expect(findings.map(({ message }) => message)).toEqual(messages.map((each) => expect.stringContaining(each)));
    expect(coverage.unchecked.map(({ kind }) => kind)).toEqual(gaps);
  });

  it('names a system only on that system', () => {
    const tasks = ['- include_tasks: "{{ store }}.yml"', ...files('none', 'debian', 'rocky', 'solaris')];
    expect(opened(tasks, ['debian-12', 'rocky-9'])).toEqual(['debian on debian-12', 'rocky on rocky-9']);
  });

  it('is named by a finding, and leaves no gap', async () => {
    const role = '- include_tasks: "{{ action }}.yml"\n#- tasks/deploy.yml\n- template: { src: absent.j2, dest: /etc/a }';
    const { stdout } = await rolecast(role, ['check', '.', '--host', 'debian-12', '--format', 'json']);
    expect(JSON.parse(stdout)).toMatchObject({
      findings: [{ rule: 'missing-file', severity: 'warning', message: expect.stringContaining('with `action: deploy`') }],
      coverage: { unchecked: [] },
    });
  });
});
