import { describe, expect, it } from 'vitest';
import { stepViews } from '../../server/src/ide/panel/action';
import { comparisonView } from '../../server/src/ide/panel/comparison';
import { exportText } from '../../server/src/ide/panel/export';
import type { ClauseView } from '../../server/src/ide/panel/messages';
import { optionsView } from '../../server/src/ide/panel/options';
import { finish, type Analysis } from '../../server/src/plan/query/analysis';
import { HOSTS, panelOf } from './support';

const compareHosts = (analysis: Analysis) =>
  finish(comparisonView(analysis, { of: 'hosts', before: HOSTS[0]!, after: HOSTS[2]! }, undefined));

const outline = (clauses: readonly ClauseView[], depth = 0): string[] =>
  clauses.flatMap((each) => [
    `${'  '.repeat(depth)}${each.outcome} ${each.operator ?? each.text}${each.deciding ? ' <' : ''}`,
    ...outline(each.children, depth + 1),
  ]);

describe('why', () => {
  it('is a tree with the deciding clause marked, and each value linked to its origin', () => {
    const { clauses } = panelOf(`
      - name: Task
        debug: {}
        when:
          - ansible_os_family == 'Suse' or enabled
          - size > 3 and enabled
      #- defaults/main.yml
      enabled: true
      size: 2`).why('Task');
    expect(outline(clauses)).toEqual([
      'true or',
      "  false ansible_os_family == 'Suse'",
      '  true enabled',
      'false and',
      '  false size > 3 <',
      '  unused enabled',
    ]);
    expect(clauses[1]!.children[0]!.readings).toMatchObject([
      { text: 'size', value: '2', origin: 'role default', place: { path: '/project/defaults/main.yml', line: 2 } },
    ]);
  });

  it('explains the place that a row stands for, where a file is brought in twice', () => {
    const { view, why } = panelOf(`
      - { name: First, include_tasks: part.yml, when: ansible_os_family == 'Debian' }
      - { name: Second, include_tasks: part.yml }
      #- tasks/part.yml
      - { name: Part, debug: {} }`);
    expect(view.tasks.rows.filter(({ label }) => label === 'Part').map(({ cells }) => cells)).toEqual(['rr-', 'rrr']);
    expect(why('Part', 'rocky-9')).toMatchObject({
      verdict: 'skipped',
      summary: expect.stringContaining('"First" is skipped'),
      expectation: undefined,
    });
  });

  it('offers to settle what depends on a result, an include or an input', () => {
    const role = `
      - { command: probe, register: probe }
      - { name: Gate, include_tasks: part.yml, when: probe.rc == 0 }
      - { name: Greet, debug: { msg: "{{ who }}" } }
      #- tasks/part.yml
      - { name: Part, debug: {} }`;
    const { why } = panelOf(role);
    for (const label of ['Gate', 'Part']) expect(why(label).offers).toEqual([{ kind: 'condition', condition: 'probe.rc == 0' }]);
    expect(why('Greet').offers).toEqual([{ kind: 'variable', name: 'who' }]);
    const settled = panelOf(role, { assume: [['probe.rc == 0', true]], vars: [['who', 'you']] });
    expect(['Gate', 'Part', 'Greet'].map((label) => settled.why(label).verdict)).toEqual(['runs', 'runs', 'runs']);
  });
});

describe('what a task does', () => {
  const { analysis, why, table } = panelOf(`
    - { name: Load, include_vars: "{{ ansible_os_family }}.yml" }
    - { name: Probe, command: probe, register: probe }
    - { name: Write, template: { src: app.j2, dest: "{{ folder }}/app.conf" } }
    - { name: Each, file: { path: "{{ item }}" }, loop: [a, b], when: item != 'b' }
    #- vars/Debian.yml
    folder: /etc/app
    #- vars/RedHat.yml
    folder: /etc
    #- templates/app.j2
    # {{ ansible_managed }}
    os={{ ansible_distribution }} id={{ probe.stdout }}`);

  it('has its arguments, vars files, loop items and template as far as it is known', () => {
    expect(why('Load').action!.runs[0]!.loaded).toMatchObject([{ path: '/project/vars/Debian.yml' }]);
    expect(why('Write').action!.runs).toMatchObject([
      {
        args: [
          ['src', 'app.j2'],
          ['dest', '/etc/app/app.conf'],
        ],
        template: { text: expect.stringMatching(/^# Ansible managed\nos=Debian id=‹.*probe.stdout.*›\n$/) },
      },
    ]);
    expect(why('Each').action!.runs.map(({ item, verdict }) => [item, verdict])).toEqual([
      ['a', 'runs'],
      ['b', 'skipped'],
    ]);
  });

  it('is summed up in run order', () => {
    expect(stepViews(table, table.plans[2]!).map(({ summary }) => summary)).toEqual([
      'loads vars/RedHat.yml',
      'probe',
      'src: app.j2 · dest: /etc/app.conf',
      '2 items, such as path: a',
    ]);
  });

  it('is compared between hosts by value', () => {
    const { sections } = compareHosts(analysis);
    expect(sections.map(({ title }) => title)).toEqual(['Files', 'Arguments', 'Variables']);
    expect(
      sections[1]!.groups[0]!.changes.map(
        ({ label, detail }) => label + detail.map((part) => (typeof part === 'string' ? part : part.code)).join(''),
      ),
    ).toEqual(["Load: include_vars 'Debian.yml' → 'RedHat.yml'", "Write: dest '/etc/app/app.conf' → '/etc/app.conf'"]);
  });
});

it('shows and exports no value of a no_log task, and no vaulted one', () => {
  const { analysis, table, view, why } = panelOf(`
    - { name: Set, set_fact: { token: "{{ 'hunter' ~ ansible_distribution }}" }, no_log: true }
    - { name: Load, include_vars: private.yml, no_log: true }
    - { name: Loop, user: { name: "{{ item }}" }, loop: "{{ accounts }}", when: item != wanted, no_log: true }
    - { name: Packages, package: { name: "{{ accounts + (['curl'] if ansible_os_family == 'Debian' else []) }}" }, no_log: true }
    - { name: Curl, package: { name: curl }, when: ansible_os_family == 'Debian' }
    - { name: Broken, command: "{{ accounts[0] | int(base=99) // 0 }}", no_log: true }
    - { name: Use, uri: { url: "https://example.org", headers: { auth: "{{ header }}" } }, when: header != key }
    - { name: Items, debug: { var: item }, loop: ["{{ token }}"], when: item != '' }
    - { name: Render, template: { src: app.j2, dest: /etc/app } }
    - { name: Vault, debug: { msg: "{{ vaulted }}" }, when: vaulted != '' }
    - { name: Refuse, fail: { msg: "bad {{ token }}" } }
    #- defaults/main.yml
    accounts: [hunter1, hunter2]
    wanted: hunter2
    header: "Bearer {{ token }}"
    vaulted: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      68756e746572
    #- vars/private.yml
    key: hunter3
    #- templates/app.j2
    {{ header }} {{ key }} {{ vaulted }} {{ ansible_distribution }}`);
  const rows = [...view.packages.rows, ...view.tasks.rows];
  const shown = {
    view,
    options: optionsView(analysis),
    steps: table.plans.map((plan) => stepViews(table, plan)),
    why: rows.flatMap(({ label }) => HOSTS.map((host) => why(label, host))),
    compared: compareHosts(analysis),
    exported: exportText(view, { format: 'json', matrix: 'tasks', rows: rows.map(({ key }) => key), merge: false }),
  };
  expect(JSON.stringify(shown).match(/.{0,80}(hunter|68756e).{0,20}/gi)).toBeNull();
  expect(why('Use').action!.runs[0]!.args).toEqual([
    ['url', 'https://example.org'],
    ['headers', '‹hidden by no_log›'],
  ]);
  expect(why('Render').action!.runs[0]!.template!.text).toContain('Debian');
});
