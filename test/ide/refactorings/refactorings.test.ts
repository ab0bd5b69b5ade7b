import { describe, expect, it } from 'vitest';
import { SourceFile } from '../../../server/src/base/source';
import { HOSTS } from '../../../server/src/catalog/hosts';
import { chosenHosts, conditionFor, hostChoices } from '../../../server/src/ide/refactorings/host-choices';
import { onEveryHost } from '../../../server/src/ide/refactorings/proof';
import type { Answers } from '../../../server/src/ide/refactorings/refactoring';
import { findOffer, offersAt, refactor } from '../../../server/src/ide/refactorings/registry';
import { Session } from '../../../server/src/ide/session';
import { workspaceAfter } from '../../../server/src/review/counterpart';
import { MemoryFileSystem } from '../../../server/src/project/memory-file-system';
import { Workspace } from '../../../server/src/project/workspace';
import { analyseFixture, parseFixture, ROOT } from '../../support/project';

/** `$0` is the cursor, and `$1` the end of a selection. */
function open(fixture: string, eol = '\n') {
  const { files, cursor } = parseFixture(fixture);
  const { path, offset } = cursor!;
  const inEol = (at: number) => files[path]!.slice(0, at).replaceAll('\n', eol).length;
  const span = { start: inEol(offset), end: inEol(Math.max(offset, files[path]!.indexOf('$1'))) };
  const texts = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace('$1', '').replaceAll('\n', eol)]));
  return {
    path,
    span,
    session: new Session(new Workspace(new MemoryFileSystem(texts), [ROOT]), {
      hosts: ['debian-12', 'ubuntu-24.04', 'rocky-9', 'fedora-42'],
    }),
  };
}

function run(id: string, fixture: string, answers: Answers = {}, eol = '\n') {
  const { session, path, span } = open(fixture, eol);
  const work = refactor(session, path, findOffer(session, id, path, span), answers);
  for (;;) {
    const { done, value } = work.next();
    if (!done) continue;
    const after = workspaceAfter(session.workspace, value.edits);
    return { note: value.note, texts: Object.fromEntries(value.edits.map((edit) => [edit.path, after.source(edit.path)!.text])) };
  }
}

/** `after` holds the files that change. Each case also runs with Windows line ends. */
function check(id: string, before: string, after: string, answers: Answers = {}) {
  const { files } = parseFixture(after);
  const { texts, note } = run(id, before, answers);
  expect(texts).toEqual(files);
  expect(run(id, before, answers, '\r\n').texts).toEqual(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')])),
  );
  return note;
}

function offered(fixture: string) {
  const { session, path, span } = open(fixture);
  return offersAt(session, path, span).map(({ refactoring }) => refactoring.id);
}

const CONSUMER = `#- tasks/main.yml\n- package:\n    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"\n`;
const withMap = (entries: string) => `${CONSUMER}#- vars/main.yml\npkgs:\n${entries}`;
const mapFile = (entries: string) => `#- vars/main.yml\npkgs:\n${entries}`;

describe('split-and', () => {
  it('makes a list, without needless parentheses', () =>
    check(
      'split-and',
      '- debug:\n  when: x is defined $0and (x == 1 or x == 2)  # why',
      '- debug:\n  when:\n    - x is defined\n    - x == 1 or x == 2  # why',
    ));

  it('splits an item, and a folded text', () => {
    check(
      'split-and',
      `- debug:\n  when:\n  - "'a' in group_names $0and true"\n  - true`,
      `- debug:\n  when:\n  - "'a' in group_names"\n  - "true"\n  - true`,
    );
    check(
      'split-and',
      '- debug:\n  when: >-\n    1 == 1 $0and\n    2 == 2\n  tags: a',
      '- debug:\n  when:\n    - 1 == 1\n    - 2 == 2\n  tags: a',
    );
  });

  it('keeps a guard in a map with what it guards', () => {
    check(
      'split-and',
      withMap(`  a:\n    - "{{ $0ansible_os_family == 'Debian' and x is defined and x.y == 1 }}"`),
      mapFile(`  a:\n    - "{{ ansible_os_family == 'Debian' }}"\n    - "{{ x is defined and x.y == 1 }}"`),
    );
    expect(() => run('split-and', withMap('  a:\n    - "{{ $0x is defined and x.y }}"'))).toThrow('guards the other');
  });

  it('refuses what only the old dialect would break', () => {
    expect(() =>
      run(
        'split-and',
        `${withMap(`  a:\n    - "{{ $0ansible_os_family == 'Debian' and by_os[ansible_os_family] }}"`)}\nby_os: {Debian: true}`,
      ),
    ).toThrow(/with ansible-core 2.18: "package" would fail/);
  });

  it('looks behind the options', () => {
    expect(() =>
      run('split-and', '#- defaults/main.yml\non_: false\nword: a\n#- tasks/main.yml\n- debug:\n  when: on_ $0and word and 1 == 1'),
    ).toThrow(/with `on_: true`: "debug" would fail/);
  });

  it.each(['when: a $0and b or c', 'when: not (a $0and b)', 'when: &w a $0and b', 'tags: "{{ a $0and b }}"', 'when: a $0and'])(
    'is not offered at %s',
    (line) => expect(offered(`- debug:\n  ${line}`)).not.toContain('split-and'),
  );
});

describe('use-ansible-facts', () => {
  const BEFORE = `
    - name: On {{ $0ansible_distribution }}
      debug: msg={{ ansible_hostname }}
      when: 'ansible_os_family == "Debian" and ansible_user is defined'
      tags: ["{{ ansible_system }}"]`;

  it('changes one use, or all', () => {
    check('use-ansible-facts', BEFORE, BEFORE.replace('$0ansible_distribution', "ansible_facts['distribution']"));
    check(
      'use-ansible-facts-in-file',
      BEFORE,
      `
      - name: On {{ ansible_facts['distribution'] }}
        debug: msg={{ ansible_facts['hostname'] }}
        when: 'ansible_facts["os_family"] == "Debian" and ansible_user is defined'
        tags: ["{{ ansible_facts['system'] }}"]`,
    );
  });

  it('works in a template', () =>
    check('use-ansible-facts', '- debug:\n#- templates/a.j2\n{{ $0ansible_fqdn }}', "#- templates/a.j2\n{{ ansible_facts['fqdn'] }}"));

  it('refuses where the project sets the variable', () => {
    expect(() => run('use-ansible-facts', '- set_fact: {ansible_os_family: RedHat}\n- debug: {var: $0ansible_os_family}')).toThrow(
      'tasks/main.yml:1 sets `ansible_os_family`',
    );
  });

  it('is not offered for a connection variable', () => expect(offered('- debug:\n    var: $0ansible_user')).toEqual([]));
});

describe('extract-tasks', () => {
  it('takes all of a file’s first task where the selection starts inside it', () => {
    const { texts } = run('extract-tasks', '# About\n- name: a\n  $0ping:\n- ping:$1\n', { name: 'x' });
    expect(Object.values(texts)).toEqual(['---\n- name: a\n  ping:\n- ping:\n', '# About\n- name: X\n  import_tasks: x.yml\n']);
  });

  it('moves tasks out of a block with their comments', () =>
    check(
      'extract-tasks',
      `
    - block:
        - debug:
        # About it.
    $0    - name: Set up the user
          user: {name: a}

        - command: id
    $1    - ping:`,
      `
    #- tasks/set-up-the-user.yml
    ---
    # About it.
    - name: Set up the user
      user: {name: a}

    - command: id
    #- tasks/main.yml
    - block:
        - debug:
        - name: Set up the user
          import_tasks: set-up-the-user.yml
        - ping:`,
    ));

  it('puts those of a play under tasks/', () =>
    check(
      'extract-tasks',
      '#- site.yml\n- hosts: all\n  tasks:\n    $0- ansible.builtin.ping:$1',
      '#- tasks/ping.yml\n---\n- ansible.builtin.ping:\n#- site.yml\n- hosts: all\n  tasks:\n    - name: Ping\n      ansible.builtin.import_tasks: tasks/ping.yml',
      { name: 'ping' },
    ));

  it('refuses a name that is taken or leaves the folder, and to part an anchor from its alias', () => {
    expect(() => run('extract-tasks', '$0- ping:$1', { name: 'main' })).toThrow('exists already');
    expect(() => run('extract-tasks', '$0- ping:$1', { name: 'a/../../b' })).toThrow('no name for a task file');
    expect(() => run('extract-tasks', '$0- debug: &a {msg: a}$1\n- debug: *a')).toThrow('no longer be valid YAML');
  });

  it.each(['$0- ping:', '- debug:\n    $0msg$1: a'])('is not offered at %s', (text) =>
    expect(offered(text)).not.toContain('extract-tasks'),
  );
});

describe('only-on and not-on', () => {
  const DEBIAN = { hosts: hostChoices().find(({ hosts, kind }) => kind === 'distribution' && hosts.includes('debian-12'))!.hosts };

  it('guards a task, and its handler goes with it', () =>
    check(
      'only-on',
      '#- handlers/main.yml\n- name: h\n  ping:\n#- tasks/main.yml\n- $0command: id\n  notify: h\n  when: true',
      "- command: id\n  notify: h\n  when:\n    - ansible_facts['distribution'] == 'Debian'\n    - true",
      DEBIAN,
    ));

  it('guards an entry of a map', () => {
    check(
      'not-on',
      withMap('  $0a: []  # why\n  b: []'),
      mapFile(`  a:  # why\n    - "{{ ansible_facts['distribution'] != 'Debian' }}"\n  b: []`),
      DEBIAN,
    );
    check(
      'only-on',
      withMap('  $0a:\n  - "{{ true }}"'),
      mapFile(`  a:\n  - "{{ ansible_facts['distribution'] == 'Debian' }}"\n  - "{{ true }}"`),
      DEBIAN,
    );
  });

  it('refuses in a play that gathers no facts', () => {
    const play = '#- site.yml\n- hosts: all\n  gather_facts: false\n  tasks:\n    - $0ping:';
    expect(() => run('only-on', play, DEBIAN)).toThrow('gathers no facts');
  });

  it('refuses where a later task needs the result', () => {
    expect(() => run('not-on', '- $0command: id\n  register: out\n- debug: {msg: "{{ out.stdout }}"}', DEBIAN)).toThrow(
      /"debug" would fail.*\(on Debian/,
    );
  });

  it.each([
    [['debian-12'], "ansible_distribution == 'Debian' and ansible_distribution_major_version == '12'"],
    [['rocky-9'], "ansible_distribution == 'Rocky' and ansible_distribution_major_version == '9'"],
    [['rocky-10', 'almalinux-10'], "ansible_distribution in ['AlmaLinux', 'Rocky'] and ansible_distribution_major_version | int >= 10"],
  ])('writes a plain condition for %s', (hosts, condition) => {
    check('only-on', '- $0ping:  # ansible_os_family', `- ping:  # ansible_os_family\n  when: ${condition}`, { hosts });
  });

  it('can write a condition for each choice', () => {
    for (const { label, hosts } of hostChoices()) {
      const chosen = HOSTS.filter(({ id }) => hosts.includes(id));
      const analysis = onEveryHost({ ...analyseFixture('- ping:').setup, hosts: chosen });
      expect(conditionFor(analysis, chosenHosts(analysis, hosts), analysis.setup.hosts, new SourceFile('', '')), label).toBeTypeOf(
        'string',
      );
    }
  });

  it('refuses a shared value', () => expect(() => run('only-on', withMap('  $0a: &x []\n  b: *x'), DEBIAN)).toThrow('anchor'));
});

describe('add-package', () => {
  const ADDED = mapFile(
    `  apache2:\n    - "{{ ansible_facts['os_family'] == 'Debian' }}"\n  curl: []\n  httpd:\n    - "{{ ansible_facts['os_family'] == 'RedHat' }}"\n  tar: []`,
  );

  it('adds each name in its sorted place', () => void check('add-package', withMap('  $0curl: []\n  tar: []'), ADDED, { name: 'httpd' }));
  it('takes the name from a key with no value', () => void check('add-package', withMap('  curl: []\n  tar: []\n  apache2:$0'), ADDED));

  it('says what it does not know', () => {
    expect(check('add-package', withMap('  $0curl: []'), mapFile('  curl: []\n  zzz: []'), { name: 'zzz' })).toContain(
      'does not know its name',
    );
  });

  it('refuses what is there already', () => expect(() => run('add-package', withMap('  $0curl: []'), { name: 'curl' })).toThrow('already'));
  it('is not offered in another dict', () => expect(offered(`${withMap('  a: []')}\nother:\n  $0a: []`)).toEqual([]));
});

describe('vars-files-to-map', () => {
  const role = (use: string) => `
    #- tasks/main.yml
    - include_vars: "{{ ansible_os_family }}.yml"
    - package: {name: "{{ ${use} }}"}
    #- vars/Debian.yml
    service: apache2
    $0web_packages:
      - curl
      - apache2  # the server
    #- vars/RedHat.yml
    ---
    web_packages: [httpd, curl]
    #- vars/Solaris.yml
    web_packages: [apache24]`;

  it('moves the lists that some host loads', () => {
    expect(
      check(
        'vars-files-to-map',
        role('web_packages'),
        `
      #- vars/Debian.yml
      service: apache2
      #- vars/RedHat.yml
      ---
      {}
      #- vars/main.yml
      ---
      pkgs:
        # the server
        apache2:
          - "{{ ansible_os_family == 'Debian' }}"
        curl: []
        httpd:
          - "{{ ansible_os_family == 'RedHat' }}"
      web_packages: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"`,
      ),
    ).toContain('Solaris.yml');
  });

  it('says where a failure becomes an empty list', () => {
    const guarded = role('web_packages')
      .replace('.yml"', `.yml"\n      when: ansible_os_family in ['Debian', 'RedHat']`)
      .replace('- package: {name:', '- set_fact: {wanted:');
    expect(run('vars-files-to-map', guarded).note).toMatch(/RedHat family.* the role failed for lack of `web_packages`/);
  });

  it('lets a copy of the list be sorted', () => {
    expect(
      run('vars-files-to-map', role('copy').replace('- package:', '- set_fact: {copy: "{{ web_packages }}"}\n    - package:')).texts,
    ).toHaveProperty([`${ROOT}/vars/main.yml`]);
  });

  it('refuses where the order matters', () =>
    expect(() => run('vars-files-to-map', role('web_packages[0]'))).toThrow(/`apache2` would now be installed \(on Debian family\)/));
});

describe('install-tasks-to-map', () => {
  const tasks = (extra = '') => `
    - name: On Debian
      $0apt: name=apache2,curl update_cache=yes
      when: ansible_os_family == 'Debian'
      become: true

    # EL has another name.
    - dnf: {name: "{{ item }}"${extra}}
      loop: [httpd, curl]
      when: [ansible_pkg_mgr == 'dnf', want is defined, want]
      become: true
    - ping:`;

  it('makes one task and a map', () =>
    check(
      'install-tasks-to-map',
      tasks(),
      `
    - name: Install packages
      package:
        name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
        state: present
        update_cache: "{{ true if ansible_os_family == 'Debian' else omit }}"
      when: pkgs.values() | select('all') | list | length > 0
      become: true
    - ping:
    #- vars/main.yml
    ---
    pkgs:
      apache2:
        - "{{ ansible_os_family == 'Debian' }}"
      curl:
        - "{{ ansible_os_family == 'Debian' or (ansible_pkg_mgr == 'dnf' and want is defined and want) }}"
      # EL has another name.
      httpd:
        - "{{ ansible_pkg_mgr == 'dnf' and want is defined and want }}"`,
    ));

  it('adds to the variables that the role has', () => {
    const { texts } = run(
      'install-tasks-to-map',
      '#- vars/main.yml\npkgs: 1\n#- tasks/main.yml\n- $0package: name=a\n- package: name=b\n  when: ansible_os_family == "Suse"',
    );
    expect(texts[`${ROOT}/vars/main.yml`]).toBe(`pkgs: 1\n\nproject_pkgs:\n  a: []\n  b:\n    - "{{ ansible_os_family == 'Suse' }}"\n`);
  });

  it("keeps a playbook's map in the task", () => {
    const { texts } = run(
      'install-tasks-to-map',
      '#- site.yml\n- hosts: all\n  tasks:\n    - $0package: name=a\n    - package: name=b\n      when: wanted is defined',
    );
    expect(texts[`${ROOT}/site.yml`]).toContain(
      '      vars:\n        pkgs:\n          a: []\n          b:\n            - "{{ wanted is defined }}"\n',
    );
  });

  it('refuses where one undefined name would take the whole map down', () => {
    expect(() => run('install-tasks-to-map', '- $0package: name=a\n- package: name=b\n  when: wanted')).toThrow(
      'whether `a` is installed would depend on',
    );
  });

  it('refuses an option that one task cannot keep', () =>
    expect(() => run('install-tasks-to-map', tasks(', enablerepo: epel'))).toThrow('`enablerepo`'));

  it('is not offered across another task', () => {
    expect(offered('- $0apt: name=a\n  when: a\n- ping:\n- dnf: name=b\n  when: b')).not.toContain('install-tasks-to-map');
  });
});

describe('structured-to-conditions', () => {
  const role = (query: string, more = '') => `
    #- defaults/main.yml
    want: false
    #- tasks/main.yml
    - name: Install
      vars:
        query: "${query}"
      package:
        name: "{{ pkgs | dict2items | community.general.json_query(query) }}"
    ${more}
    #- vars/main.yml
    $0pkgs:
      a: &debian  # first
        os:
          families: [Debian]
      b: *debian
      # Everywhere.
      c: {}
      d:
        enabled: "{{ want }}"`;
  const BY_FAMILY = "(os == null || contains(os.families, '{{ ansible_os_family }}'))";
  const QUERY = `[? value | (enabled == null || enabled) && ${BY_FAMILY}].key`;

  it('changes the map and its task, and drops the schema check', () => {
    expect(
      check(
        'structured-to-conditions',
        role(QUERY, '- ansible.utils.validate: {data: "{{ pkgs }}"}'),
        `
      #- tasks/main.yml
      - name: Install
        package:
          name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
      #- vars/main.yml
      pkgs:
        a:  # first
          - "{{ ansible_os_family == 'Debian' }}"
        b:
          - "{{ ansible_os_family == 'Debian' }}"
        # Everywhere.
        c: []
        d:
          - "{{ want }}"`,
      ),
    ).toContain('was removed');
  });

  it('adds a package to the structured form, and limits one', () => {
    const vars = (id: string, fixture: string, answers: Answers) => run(id, fixture, answers).texts[`${ROOT}/vars/main.yml`];
    expect(vars('add-package', role(QUERY), { name: 'httpd' })).toContain('  apache2:\n    os:\n      families: [Debian]\n  b: *debian');
    expect(vars('not-on', role(QUERY).replace('$0', '').replace('d:\n', '$0d:\n'), { hosts: ['ubuntu-*'] })).toContain(
      `enabled: "{{ ansible_facts['distribution'] != 'Ubuntu' and want }}"`,
    );
  });

  it('refuses where the task reads the map in its own way', () => {
    expect(() => run('structured-to-conditions', role(`[? value | enabled == null && ${BY_FAMILY}].key`))).toThrow(
      /with `want: true`: `d` would now be installed/,
    );
  });

  it('refuses where something else reads it', () => {
    expect(() => run('structured-to-conditions', role(QUERY, '- debug: {var: pkgs.a.os}'))).toThrow('tasks/main.yml:6 also reads `pkgs`');
  });
});
