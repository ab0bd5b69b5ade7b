import type { Scenario } from '../../server/src/plan/setup/scenario';

// Playbooks that act on nothing, so that real Ansible can run them too. A task runs unless its name starts with
// `skipped` or `fails`; `old:` and `new:` before that word limit it to the versions before or from 2.19.

const PLAY = '- hosts: all\n        gather_facts: false';

export const SEMANTICS_CASES: Record<string, { fixture: string; scenario?: Scenario; args?: string[] }> = {
  precedence: {
    fixture: `
      #- group_vars/all.yml
      {a: group, b: group}
      #- site.yml
      ${PLAY}
        vars: {b: play, c: play}
        vars_files: [[absent.yml, extra.yml]]
        roles:
          - {role: r, h: param, vars: {i: entry}}
        tasks:
          - assert: {that: ["z == 'default'", "e == 'role'", "h == 'fact'"]}
      #- vars/extra.yml
      {c: file, d: file}
      #- roles/r/defaults/main/1.yml
      {a: default, z: first, lazy: "{{ f }}"}
      #- roles/r/defaults/main/2.yml
      z: default
      #- roles/r/vars/main.yml
      {d: role, e: role, f: role}
      #- roles/r/vars/more.yml
      {f: included, g: included}
      #- roles/r/tasks/main.yml
      - assert: {that: ["a == 'group'", "b == 'play'", "c == 'file'", "d == 'role'", "lazy == 'role'"]}
      - block:
          - assert: {that: ["e == 'block'", "lazy == 'task'"]}
            vars: {f: task}
        vars: {e: block, f: block}
      - set_fact: g=fact h=fact i=fact stored={{ f }}
      - include_vars: more.yml
      - assert: {that: ["f == 'included'", "g == 'fact'", "h == 'param'", "i == 'fact'", "stored == 'role'"]}
        vars: {f: task}
      - include_tasks: g.yml
        vars: {g: passed, want: passed}
      - import_tasks: g2.yml
        vars: {g: passed}
      - include_vars: {file: more.yml, name: held}
      - assert: {that: "held.g == 'included'"}
      #- roles/r/tasks/g.yml
      - assert: {that: g == want}
      #- roles/r/tasks/g2.yml
      - assert: {that: "g == 'fact'"}
    `,
  },
  'what roles lend to a play': {
    fixture: `
      #- site.yml
      ${PLAY}
        pre_tasks:
          - assert: {that: ["late == 1", "imported == 1", "private is undefined", "shown is undefined"]}
        roles:
          - early
          - {role: late, when: false}
        tasks:
          - include_role: {name: private}
          - assert: {that: private is undefined}
          - include_role: {name: shown, public: true, defaults_from: other}
          - assert: {that: shown == 2}
          - import_role: {name: imported}
      #- roles/early/defaults/main.yml
      {own: early, beaten: early}
      #- roles/early/tasks/main.yml
      - assert: {that: ["own == 'early'", "beaten == 'late'", "role_name == 'early'"]}
      #- roles/late/defaults/main.yml
      {late: 1, own: late}
      #- roles/late/vars/main.yml
      beaten: late
      #- roles/late/tasks/main.yml
      - {name: skipped, debug: {}}
      #- roles/private/defaults/main.yml
      private: 1
      #- roles/shown/defaults/main.yml
      shown: 1
      #- roles/shown/defaults/other.yml
      shown: 2
      #- roles/imported/defaults/main.yml
      imported: 1
    `,
  },
  'dependencies run once': {
    fixture: `
      #- site.yml
      ${PLAY}
        roles:
          - {role: counter, when: false}
          - a
          - b
          - {role: counter, step: 10}
          - twice
          - twice
        tasks:
          - assert: {that: ["count | int == 11", "again | int == 2"]}
          - include_role: {name: a}
          - include_role: {name: a}
          - assert: {that: ["count | int == 11", "ran_a | int == 3"]}
      #- roles/a/meta/main.yml
      dependencies: [counter]
      #- roles/a/defaults/main.yml
      {from_parent: 1, step: 5}
      #- roles/a/tasks/main.yml
      - set_fact: {ran_a: "{{ ran_a | default(0) | int + 1 }}"}
      #- roles/b/meta/main.yml
      dependencies: [{role: counter}]
      #- roles/counter/defaults/main.yml
      step: 1
      #- roles/counter/tasks/main.yml
      - set_fact: {count: "{{ count | default(0) | int + step * from_parent }}"}
      #- roles/twice/meta/main.yml
      allow_duplicates: true
      #- roles/twice/tasks/main.yml
      - set_fact: {again: "{{ again | default(0) | int + 1 }}"}
    `,
  },
  'conditions on imports, includes and blocks': {
    fixture: `
      #- site.yml
      ${PLAY}
        tasks:
          - import_tasks: a.yml
            when: a is undefined
          - include_tasks: b.yml
            when: b is undefined
          - when: c is undefined
            block:
              - include_tasks: c.yml
            always:
              - {name: skipped, debug: {}}
          - {name: skipped, include_tasks: absent.yml, when: false}
          - {name: skipped, debug: {msg: "{{ [][0] }}"}, when: [false, "[][0]"]}
          - {name: "{{ nothing }}", debug: {var: nothing}}
      #- a.yml
      - set_fact: a=1
      - {name: skipped, debug: {}}
      #- b.yml
      - set_fact: b=1
      - debug:
      #- c.yml
      - set_fact: c=1
      - {name: skipped, debug: {}}
    `,
  },
  failures: {
    fixture: `
      #- site.yml
      ${PLAY}
        vars: {d: {}}
        tasks:
          - block:
              - {name: fails, fail: {}, ignore_errors: true, register: r}
              - assert: {that: r is failed}
              - {fail: {}, failed_when: false}
              - block:
                  - {name: fails, debug: {}, when: d.absent}
                  - {name: skipped, debug: {}}
                always:
                  - debug:
              - {name: skipped, debug: {}}
            rescue:
              - set_fact: {rescued: true}
            always:
              - assert: {that: [rescued, ansible_failed_task is defined]}
          - ignore_errors: true
            block:
              - {name: fails, debug: {msg: "{{ d.absent }}"}, failed_when: false}
              - {name: fails, debug: {}, failed_when: d == d}
              - {name: fails, debug: {}, changed_when: d.absent}
              - {name: fails, assert: {that: [true, false]}}
              - {name: fails, debug: {}, become_user: "{{ d.absent }}"}
              - {name: fails, include_vars: absent.yml}
              - {name: "new: fails", debug: {}, when: "'text'"}
              - {name: "old: skipped, new: fails", debug: {}, when: false, delegate_to: "{{ d.absent }}"}
    `,
  },
  loops: {
    fixture: `
      #- site.yml
      ${PLAY}
        vars: {d: {}, nested: [[1, 2], [3]]}
        ignore_errors: true
        tasks:
          - {set_fact: {seen: "{{ seen | default([]) + [item] }}"}, with_items: "{{ nested }}", when: item != 2}
          - assert: {that: "seen == [1, 3]"}
          - {name: skipped, debug: {}, loop: [], register: empty}
          - assert: {that: [empty is skipped, "empty.results == []"]}
          - {name: skipped, debug: {}, loop: "{{ d.absent }}", when: d.absent is defined, register: gone}
          - assert: {that: [gone is skipped, gone.results is undefined, gone is success]}
          - {name: fails, debug: {}, loop: "{{ d.absent }}", when: item is defined and false or true}
          - {name: fails, debug: {}, loop: text, when: false}
          - {debug: {}, with_items: text}
          - {debug: {}, loop: [a, b], when: item == 'a', register: some}
          - assert: {that: ["some.results | map(attribute='item') | list == ['a', 'b']", "some.results[1] is skipped", "some.results[0] is not skipped"]}
          - assert: {that: ["n == ansible_loop.index0", "ansible_loop.last == (x == 'b')"]}
            loop: [a, b]
            loop_control: {loop_var: x, index_var: n, extended: true}
          - {assert: {that: "item.key == 'k'"}, with_dict: {k: v}}
          - {assert: {that: "item | length == 2"}, with_nested: [[1], [2, 3]]}
          - {assert: {that: "item in ['1', '2']"}, with_sequence: start=1 end=2}
          - {include_tasks: each.yml, loop: [1, 2], when: item == 2}
      #- each.yml
      - assert: {that: item == 2}
    `,
  },
  'hidden files in a folder of variables': {
    fixture: `
      #- site.yml
      ${PLAY}
        tasks:
          - include_vars: {dir: all}
          - assert: {that: "[a, b, c is defined] == [1, 2, false]"}
          - {name: fails, include_vars: {dir: kept}, ignore_errors: true}
          - include_vars: {dir: kept, ignore_unknown_extensions: true}
      #- all/.a.yml
      a: 1
      #- all/.more/b.yml
      b: 2
      #- group_vars/all/.c.yml
      c: 3
      #- kept/.gitkeep
      #- kept/d.yml
      d: 4
    `,
  },
  'finding files': {
    fixture: `
      #- site.yml
      ${PLAY}
        vars: {d: {}}
        roles: [r]
      #- roles/r/tasks/main.yml
      - import_tasks: sub/s.yml
      - include_vars: "{{ item }}"
        with_first_found: ["{{ d.absent }}.yml", absent.yml, v.yml]
      - assert: {that: "v == 'vars'"}
      - name: skipped
        include_vars: "{{ item }}"
        with_first_found: [{files: [absent.yml], skip: true}]
      - {name: fails, debug: {}, with_first_found: [absent.yml], when: false, ignore_errors: true}
      - include_vars: "{{ lookup('first_found', params) }}"
        vars: {params: {files: [w.yml, v.yml], paths: [vars/one, vars/two]}}
      - assert: {that: "v == 'one'"}
      - include_vars: {dir: two, files_matching: "^w"}
      - assert:
          that:
            - v == 'two'
            - lookup('file', 'f.txt') == 'text'
            - lookup('template', 't.j2') | trim == 'two!'
            - query('fileglob', '*.txt') | map('basename') | list == ['f.txt']
            - query('first_found', ['absent'], errors='ignore') == []
      - include_tasks: "{{ role_path }}/tasks/t.yml"
      #- roles/r/tasks/sub/s.yml
      - include_tasks: t.yml
      - assert: {that: "t == 'top'"}
      - import_tasks: t.yml
      - assert: {that: "t == 'sub'"}
      - include_tasks: only.yml
      #- roles/r/tasks/sub/only.yml
      - debug:
      #- roles/r/tasks/t.yml
      - set_fact: t=top
      #- roles/r/tasks/sub/t.yml
      - set_fact: t=sub
      #- roles/r/tasks/v.yml
      v: tasks
      #- roles/r/vars/v.yml
      v: vars
      #- roles/r/vars/one/v.yml
      v: one
      #- roles/r/vars/two/w.yml
      v: two
      #- roles/r/files/f.txt
      text
      #- roles/r/templates/t.j2
      {{ v }}!
    `,
  },
  'task forms': {
    fixture: `
      #- site.yml
      ${PLAY}
        vars: {n: 1, verb: set_fact, key: made}
        module_defaults: {ansible.builtin.set_fact: {by_default: 1}}
        tasks:
          - set_fact: a="two words" b={{ n + 1 }} flag=yes
            args: {a: beaten, c: 3}
          - action: "{{ verb }} d=4"
          - action: {module: set_fact, e: 5}
          - set_fact: {"{{ key }}": 6, gone: "{{ omit }}"}
          - assert: {that: ["a == 'two words'", "b | int == 2", "c == 3", "d == '4'", "e == 5", "made == 6", "gone is undefined", "by_default == 1"]}
          - {name: "old: skipped", debug: {}, when: flag is string}
          - set_fact: {cached: 7, cacheable: true}
          - assert: {that: ansible_facts.cached == 7}
          - assert: that="n == 1"
          - {name: skipped, debug: {verbosity: 1}, register: quiet}
          - assert: {that: quiet is skipped}
    `,
  },
  handlers: {
    fixture: `
      #- site.yml
      ${PLAY}
        roles: [r]
        tasks:
          - {debug: {}, changed_when: true, notify: [second, topic, "r : own"]}
          - {debug: {}, notify: idle}
          - assert: {that: order is undefined}
          - meta: flush_handlers
          - assert: {that: "order == 'role,first,second'"}
        handlers:
          - {name: first, listen: topic, set_fact: {order: "{{ order }},first"}}
          - {name: second, set_fact: {order: "{{ order }},second"}}
          - {name: skipped, listen: idle, debug: {}}
      #- roles/r/handlers/main.yml
      - {name: own, set_fact: {order: role}}
    `,
  },
  'plays and their hosts': {
    scenario: { inventory: '/project/hosts', inventoryHost: 'node' },
    fixture: `
      #- hosts
      [web]
      node port=80
      [site:children]
      web
      [site:vars]
      level=site
      [db]
      #- group_vars/web.yml
      level: web
      #- host_vars/node.yml
      own: true
      #- site.yml
      - hosts: site:!db
        gather_facts: false
        tasks:
          - assert: {that: ["port == 80", "level == 'web'", own, "group_names == ['site', 'web']", "groups.web == ['node']", "groups.absent is undefined"]}
          - group_by: key=made
          - block:
              - meta: end_host
            always:
              - {name: skipped, debug: {}}
      - hosts: db
        gather_facts: false
        tasks:
          - {name: skipped, debug: {}}
      - import_playbook: more.yml
        vars: {passed: 1}
      #- more.yml
      - hosts: made
        gather_facts: false
        tasks:
          - assert: {that: [passed == 1, "'made' in group_names"]}
    `,
  },
  'tests of a role’s own files': {
    fixture: `
      #- site.yml
      ${PLAY}
        roles: [r]
      #- roles/r/vars/there.yml
      loaded: true
      #- roles/r/tasks/main.yml
      - include_vars: "{{ file }}"
        loop: [absent.yml, there.yml]
        vars: {file: "{{ role_path }}/vars/{{ item }}"}
        when: file is file
      - assert: {that: [loaded, "(role_path ~ '/vars') is directory", "(role_path ~ '/vars') is not file"]}
      - {name: skipped, debug: {}, when: "(role_path ~ '/templates/absent.j2') is exists"}
      - {debug: {}, when: "(role_path ~ '/tasks/../vars/there.yml') is exists"}
    `,
  },
  'what changed_when and failed_when see': {
    fixture: `
      #- site.yml
      ${PLAY}
        tasks:
          - {set_fact: {fresh: true}, changed_when: fresh}
          - {set_fact: {fresh: false}, failed_when: fresh}
          - {set_fact: {last: "{{ item }}"}, failed_when: last != item, loop: [a, b]}
          - {include_vars: more.yml, failed_when: loaded != 1}
          - {name: fails, set_fact: {count: 2}, failed_when: count == 2, ignore_errors: true}
      #- vars/more.yml
      loaded: 1
    `,
  },
  tags: {
    scenario: { tags: ['x'], skipTags: ['y'] },
    args: ['--tags', 'x', '--skip-tags', 'y'],
    fixture: `
      #- site.yml
      ${PLAY}
        tasks:
          - {name: skipped, debug: {}}
          - {debug: {}, tags: always}
          - {debug: {}, tags: "never, x"}
          - {name: skipped, debug: {}, tags: [x, y]}
          - {import_tasks: a.yml, tags: x}
          - {include_tasks: b.yml, tags: x}
          - {include_tasks: {file: c.yml, apply: {tags: x}}, tags: x}
      #- a.yml
      - debug:
      #- b.yml
      - {name: skipped, debug: {}}
      #- c.yml
      - debug:
    `,
  },
};
