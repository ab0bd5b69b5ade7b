import { expect, test } from 'vitest';
import { packages, planOf, reasons, verdicts } from './check';

test('a result is unknown, but a false condition beside it still decides', () => {
  expect(
    verdicts(`
    - {command: probe, register: r}
    - {name: alone, debug: {}, when: r.stdout == 'x'}
    - {name: beside, debug: {}, when: [r.stdout == 'x', ansible_os_family == 'Suse']}
    - {name: argument, debug: {msg: "{{ r.stdout }}"}}
    - {name: succeeded, debug: {}, when: r is succeeded}
  `),
  ).toEqual({ alone: 'depends', beside: 'skipped', argument: 'runs', succeeded: 'runs' });
});

test('a set_fact that may not run leaves both values possible', () => {
  expect(
    verdicts(`
    #- defaults/main.yml
    mode: a
    #- tasks/main.yml
    - {command: probe, register: r}
    - {set_fact: {mode: b}, when: r is changed}
    - {name: either, debug: {}, when: "mode in ['a', 'b']"}
    - {name: one, debug: {}, when: mode == 'b'}
    - {name: neither, debug: {}, when: mode == 'c'}
  `),
  ).toEqual({ either: 'runs', one: 'depends', neither: 'skipped' });
});

test('inside an include that may not run, its own facts are certain; afterwards they are not', () => {
  const fixture = `
    - {command: probe, register: r}
    - {include_tasks: a.yml, when: r is changed}
    - {name: after, debug: {}, when: pkg is defined}
    #- tasks/a.yml
    - set_fact: pkg=tar
    - {name: inside, package: {name: "{{ pkg }}"}}
    - {name: never, debug: {}, when: pkg != 'tar'}
  `;
  expect(verdicts(fixture)).toEqual({ inside: 'depends', never: 'skipped', after: 'depends' });
  expect(packages(fixture)).toEqual(['tar present apt depends']);
});

test('nothing is known of a value that an unknown number of items builds', () => {
  expect(
    verdicts(`
    - {command: list, register: r}
    - {set_fact: {seen: "{{ seen | default([]) + [1] }}"}, loop: "{{ r.stdout_lines }}"}
    - {name: many, debug: {}, when: "seen | default([]) | length > 1"}
  `),
  ).toEqual({ many: 'depends' });
});

test('a name that nothing defines is an input; one that the role sets for other hosts is a fault', () => {
  const fixture = `
    - {include_vars: RedHat.yml, when: ansible_os_family == 'RedHat'}
    - {name: input, debug: {msg: "{{ token }}"}}
    - {name: unset, debug: {}, when: token is defined}
    - {name: fault, debug: {msg: "{{ unit }}"}}
    #- vars/RedHat.yml
    unit: httpd
  `;
  expect(verdicts(fixture)).toEqual({ input: 'depends', unset: 'skipped', fault: 'fails' });
  expect(reasons(fixture).input).toBe('depends on token, which nothing defines');
});

test.each([
  ["{{ lookup('env', 'HOME') }}", "lookup('env', 'HOME')"],
  ["{{ lookup('pipe', 'id') }}", 'pipe'],
  ["{{ lookup('file', '/etc/passwd') }}", 'outside the project'],
  ['{{ ansible_fqdn }}', 'ansible_fqdn'],
  ['{{ secret }}', 'vaulted'],
  ['{{ 1 | homemade }}', 'homemade'],
  ['{{ groups.web[0] }}', 'inventory'],
])('%s is unknown, with its cause', (value, cause) => {
  expect(
    reasons(`
    - {name: t, debug: {}, when: v == 'x', vars: {v: "${value}"}}
    #- defaults/main.yml
    secret: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      6162
    #- filter_plugins/mine.py
    {'homemade': homemade}
  `).t,
  ).toContain(cause);
});

test('after a role that is not in the project, any name may be defined', () => {
  expect(
    verdicts(`
    - {name: t, debug: {}, when: theirs is defined}
    #- meta/main.yml
    dependencies: [someone.else]
  `),
  ).toEqual({ t: 'depends' });
});

test('a guard that may end the host puts what follows in doubt', () => {
  expect(
    verdicts(`
    - {stat: {path: /etc/done}, register: r}
    - {meta: end_host, when: r.stat.exists}
    - {name: later, debug: {}}
  `),
  ).toEqual({ later: 'depends' });
});

test('a rescue and a notified handler depend on the run', () => {
  expect(
    verdicts(`
    - block: [{name: body, command: x, notify: restart}]
      rescue: [{name: rescue, debug: {}}]
    #- handlers/main.yml
    - {name: restart, debug: {}}
    - {name: idle, debug: {}}
  `),
  ).toEqual({ body: 'runs', rescue: 'depends', restart: 'depends', idle: 'skipped' });
});

test('a host answers for its release files', () => {
  const fixture = `
    - {raw: cat /etc/os-release, register: release}
    - {stat: {path: /run/ostree-booted}, register: marker}
    - {name: debian, debug: {}, when: "'ID=debian' in release.stdout_lines"}
    - {name: ostree, debug: {}, when: marker.stat.exists}
  `;
  expect(verdicts(fixture)).toEqual({ debian: 'runs', ostree: 'skipped' });
  expect(verdicts(fixture, { hosts: ['fedora-coreos'] })).toEqual({ debian: 'skipped', ostree: 'runs' });
});

test('the facts of service_facts have no prefix, and are unknown', () => {
  expect(
    verdicts(`
    - service_facts:
    - {name: bare, debug: {}, when: "'a.service' in services"}
    - {name: there, debug: {}, when: ansible_facts.services is defined}
  `),
  ).toEqual({ bare: 'depends', there: 'runs' });
});

test('facts are unset until a playbook gathers them', () => {
  expect(
    verdicts(
      `
    #- site.yml
    - hosts: all
      gather_facts: false
      tasks:
        - {name: before, debug: {}, when: ansible_os_family is defined}
        - setup:
        - {name: after, debug: {}, when: ansible_os_family == 'Debian'}
  `,
      {},
      'site.yml',
    ),
  ).toEqual({ before: 'skipped', after: 'runs' });
});

test('membership is known from the chosen groups, and a position is not', () => {
  expect(
    verdicts(
      `
    - {name: in, debug: {}, when: "inventory_hostname in groups['web']"}
    - {name: out, debug: {}, when: "inventory_hostname in groups['db'] | default([])"}
    - {name: or absent, debug: {}, when: "inventory_hostname in groups['db']"}
    - {name: first, debug: {}, when: "inventory_hostname == groups['web'][0]"}
  `,
      { groups: ['web'] },
    ),
  ).toEqual({ in: 'runs', out: 'skipped', 'or absent': 'depends', first: 'depends' });
});

test('a reason names the deciding clause and its values, but not under no_log', () => {
  expect(
    reasons(`
    - {name: shown, debug: {}, when: "ansible_os_family == 'Debian' and ansible_distribution_major_version | int > 12"}
    - {name: hidden, debug: {}, when: word == 'x', vars: {word: hunter2}, no_log: true}
  `),
  ).toEqual({
    shown: "`ansible_distribution_major_version | int > 12` is false (ansible_distribution_major_version is '12')",
    hidden: "`word == 'x'` is false (word is hidden)",
  });
});

test('what a no_log task set stays hidden, through other variables too', () => {
  const shown = reasons(`
    - {set_fact: {word: hunter2}, no_log: true}
    - {set_fact: {copied: "{{ word }}"}}
    - {name: derived, debug: {}, when: longer == 'x', vars: {longer: "{{ word }}!"}}
    - {name: copied, debug: {}, when: copied == 'x'}
    - {name: item, debug: {}, when: item == 'x', loop: ["{{ word }}"]}
  `);
  expect([shown.derived, shown.copied, shown.item]).toEqual(
    ['longer', 'copied', 'item'].map((name) => `\`${name} == 'x'\` is false (${name} is hidden)`),
  );
});

test('a missing input may send a block to its rescue, and may leave an ignored set_fact undone', () => {
  expect(
    verdicts(`
    - block: [{debug: {msg: "{{ token }}"}}, {name: rest, debug: {}}]
      rescue: [{debug: {}}]
    - {name: after, debug: {}}
    - {set_fact: {copy: "{{ token }}"}, ignore_errors: true}
    - {name: copied, debug: {}, when: copy is defined}
  `),
  ).toEqual({ rest: 'depends', after: 'runs', copied: 'depends' });
});

test('a lookup of a file that is not there may fail, or may find what an earlier task made', () => {
  expect(verdicts(`- {name: t, debug: {msg: "{{ lookup('file', 'made.txt') }}"}}`)).toEqual({ t: 'depends' });
});

test('break_when ends a loop', () => {
  expect(
    verdicts(`
    - {set_fact: {last: "{{ item }}"}, loop: [1, 2, 3], loop_control: {break_when: last == 2}}
    - {name: t, debug: {}, when: last == 2}
  `),
  ).toEqual({ t: 'runs' });
});

test('an include is followed once for many items that are in doubt, and for each that is not', () => {
  const visits = (when: string) =>
    planOf(`
    - {command: probe, register: r}
    - {include_tasks: a.yml, loop: [1, 2, 3, 4, 5], when: "${when}"}
    #- tasks/a.yml
    - {name: inside, debug: {}, when: item != 1}
  `)
      .steps.filter(({ task }) => task.name === 'inside')
      .map(({ verdict }) => verdict);
  expect(visits('r is changed')).toEqual(['depends']);
  expect(visits('item < 5')).toEqual(['skipped', 'runs', 'runs', 'runs']);
});

test.each(['2.17', '2.20'])('a missing input among the names of a first_found lookup leaves it open, on %s', (ansible) => {
  const fixture = `
    - name: load
      include_vars: "{{ lookup('first_found', params) }}"
      vars: {params: {files: [absent.yml, "{{ family }}.yml"]}}
  `;
  expect(verdicts(fixture, { ansible })).toEqual({ load: 'depends' });
});

test('the keys of a fact that differ from machine to machine are unknown, not absent', () => {
  const fixture = `
    - {name: interpreter, command: "{{ ansible_python.executable }} -V"}
    - {name: policy, debug: {}, when: ansible_facts.selinux.policyvers > 30}
    - {name: absent, debug: {}, when: ansible_python.nothing is defined}
  `;
  expect(verdicts(fixture, { hosts: ['rocky-9'] })).toEqual({ interpreter: 'runs', policy: 'depends', absent: 'skipped' });
});

test('an inventory is not the last word on a group that tasks fill', () => {
  const fixture = `
    #- ansible.cfg
    [defaults]
    inventory = hosts
    #- hosts
    [db]
    one
    #- site.yml
    - hosts: all
      tasks:
        - {name: before, debug: {}, when: "'primary' in group_names"}
        - add_host: {name: one, groups: "primary, db"}
        - {name: joined, debug: {}, when: "'primary' in group_names"}
        - {name: added, debug: {}, when: "groups['primary'] | length > 0"}
        - {name: sorted, debug: {}, when: "groups['os_debian'] | length > 0"}
        - {name: closed, debug: {}, when: "groups['web'] is defined"}
    #- roles/sort/tasks/main.yml
    - group_by: key=os_{{ ansible_os_family | lower }}
  `;
  expect(verdicts(fixture, {}, 'site.yml')).toEqual({
    before: 'skipped',
    joined: 'depends',
    added: 'depends',
    sorted: 'depends',
    closed: 'skipped',
  });
});

test.each([
  ['{}', "x | combine({'k' ~ item: item}, recursive=true)", 'x.absent is defined'],
  ['[]', '[x, x]', 'x | length > 1'],
  ['[]', 'x + [item]', '7 in x'],
])('a loop that may or may not build on %s with %s ends', (start, next, question) => {
  const afterRounds = (rounds: number) =>
    verdicts(`
      - {command: probe, register: r}
      - set_fact: {x: ${start}}
      - {set_fact: {x: "{{ ${next} }}"}, loop: "{{ range(${rounds}) | list }}", when: item | string in r.stdout}
      - {name: ask, debug: {}, when: "${question}"}
    `).ask;
  expect(afterRounds(40)).toBe(start === '{}' ? 'skipped' : 'depends');
  expect(afterRounds(400)).toBe('depends');
});

test('after a vars file that is missing, the defaults that it would have replaced are unknown', () => {
  const fixture = `
    - {name: load, include_vars: "{{ ansible_os_family }}.yml"}
    - {name: use, debug: {}, when: server == 'httpd'}
    #- defaults/main.yml
    server: httpd
    #- vars/Suse.yml
    server: apache2
  `;
  expect(verdicts(fixture)).toEqual({ load: 'fails', use: 'depends' });
});

test('a lookup of a folder is unknown, and is past no limit', () => {
  const plan = planOf(`- {name: read, debug: {}, when: "lookup('file', '') == 'x'"}`);
  expect([plan.steps[0]!.verdict, plan.problems]).toEqual(['depends', []]);
});

test('a file that a task of the role writes is unknown, not missing', () => {
  const fixture = `
    - {template: {src: a.j2, dest: "{{ role_path }}/vars/made.yml"}, delegate_to: localhost}
    - {copy: {content: '[]', dest: steps.yml}, delegate_to: localhost}
    - {copy: {content: '', dest: /etc/app/absent.yml}}
    - {name: missing, include_vars: absent.yml, ignore_errors: true}
    - {name: vars, include_vars: made.yml}
    - {name: tasks, include_tasks: steps.yml}
  `;
  expect(verdicts(fixture)).toEqual({ missing: 'fails', vars: 'depends', tasks: 'depends' });
});

test('the name of a function is the user’s variable unless it is called, and a variable hides the function', () => {
  expect(
    verdicts(`
    - {name: printed, debug: {msg: "{{ namespace }}"}}
    - {name: compared, debug: {}, when: namespace == 'prod'}
    - {name: called, debug: {}, when: namespace(a=1).a == 2}
    - {name: given, debug: {}, when: namespace == 'prod', vars: {namespace: prod}}
    - {name: hidden, debug: {}, when: namespace(a=1).a == 2, vars: {namespace: prod}}
  `),
  ).toEqual({ printed: 'runs', compared: 'depends', called: 'skipped', given: 'runs', hidden: 'fails' });
});

test.each([
  ['what it sets', 'debug: {}', 'skipped'],
  ['any name, if it loads variables', 'include_vars: more.yml', 'depends'],
  ['any name, if it includes more', 'include_tasks: other.yml', 'depends'],
])('a file that may include itself again leaves unknown %s', (_what, action, other) => {
  expect(
    verdicts(`
    - include_tasks: retry.yml
    - {name: count, debug: {}, when: tries | int < 3}
    - {name: other, debug: {}, when: proxy is defined}
    #- tasks/retry.yml
    - set_fact: {tries: "{{ tries | default(0) | int + 1 }}"}
    - {${action}, when: tries | int > 5}
    - {command: probe, register: r}
    - {include_tasks: retry.yml, when: r.stdout == ''}
  `),
  ).toMatchObject({ count: 'depends', other });
});

test('so does a cycle of a playbook’s task files', () => {
  const fixture = `
    #- site.yml
    - {hosts: all, tasks: [{include_tasks: a.yml}, {name: count, debug: {}, when: tries | int < 3}]}
    #- a.yml
    - set_fact: {tries: "{{ tries | default(0) | int + 1 }}"}
    - include_tasks: b.yml
    #- b.yml
    - {command: probe, register: r}
    - {include_tasks: a.yml, when: r.stdout == ''}`;
  expect(verdicts(fixture, {}, 'site.yml').count).toBe('depends');
});
