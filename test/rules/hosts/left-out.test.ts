import { describe, expect, test } from 'vitest';
import { analyse } from '../../../server/src/plan/query/analysis';
import { targetAt } from '../../../server/src/plan/query/setup';
import { checkAnalysis } from '../../../server/src/rules/engine/check';
import { emptyOnHost } from '../../../server/src/rules/hosts/empty-on-host';
import { nothingInstalled } from '../../../server/src/rules/hosts/nothing-installed';
import { missingFile } from '../../../server/src/rules/hosts/missing-file';
import { taskFails } from '../../../server/src/rules/hosts/task-fails';
import { undefinedOnHost } from '../../../server/src/rules/hosts/undefined-on-host';
import { unusedOsFile } from '../../../server/src/rules/hosts/unused-os-file';
import { wrongArchitecture } from '../../../server/src/rules/hosts/wrong-architecture';
import { openFixture, ROOT } from '../../support/project';
import { checker } from '../harness';

const on = (...hosts: string[]) => ({ hosts });
const both = on('debian-12', 'rocky-9');

describe('missing-file', () => {
  const check = checker(missingFile, taskFails);

  test.each(['include_vars', 'include_tasks'])('says that %s does not take the empty list of `first_found`', (module) => {
    const task = `- ${module}: "{{ lookup('first_found', params) }}"\n  vars: { params: { files: ["{{ ansible_os_family }}.yml"], paths: [vars, tasks], skip: true } }`;
    const file = module === 'include_vars' ? '#- vars/Debian.yml\na: 1' : '#- tasks/Debian.yml\n- ping:';
    check(`${task}\n${file}`, both, [{ hosts: ['rocky-9'], message: 'gives an empty list', fixed: false }]);
  });

  test('finds the same each time where a condition rules a name out', () => {
    const { workspace } = openFixture(`
      - { include_tasks: hook.yml, vars: { hooks: "{{ own_hooks }}" }, when: own_hooks | length > 0 }
      #- defaults/main.yml
      own_hooks: []
      #- tasks/hook.yml
      - include_tasks: by-{{ kind }}.yml
        vars: { kind: "{{ 'role' if item.role is defined else 'none' }}" }
        when: item.role is defined
        loop: "{{ hooks }}"
      #- tasks/by-role.yml
      - ping:`);
    const found = () => checkAnalysis(analyse(targetAt(workspace, ROOT, ROOT), both)).filter(({ rule }) => rule === 'missing-file');
    expect([found(), found()]).toEqual([[], []]);
  });

  test('says that a file which is included by its path does not find its role’s templates', () =>
    check(
      `
      #- site.yml
      - { hosts: all, tasks: [include_tasks: roles/r/tasks/main.yml] }
      #- roles/r/tasks/main.yml
      - template: { src: motd, dest: /etc/motd }
      #- roles/r/templates/motd
      hello`,
      { ...both, path: 'site.yml' },
      [{ message: 'included by its path does not find the role’s `motd`' }],
    ));

  test.each([
    ['[{ name: a, url: b }, { name: c, image: d }]', "there is no key 'url' in the item that has `name`, `image`."],
    ['[{ name: c, image: d }]', "there is no key 'url'."],
  ])('tells which item lacks a key, if others have it: %s', (items, message) =>
    check(`- { debug: { msg: '{{ item.url }}' }, loop: ${items} }`, both, [{ message }]),
  );

  test('says that a template lies among the files to copy', () =>
    check('- template: { src: motd, dest: /etc/motd }\n#- files/motd\nhello', both, [
      { message: '`motd` is in `files`, where `template` does not look. Move it to `templates`' },
    ]));

  test.each([
    ['includes', "- template: { src: a.j2, dest: /etc/a }\n#- templates/a.j2\n{% include ansible_os_family + '.j2' %}"],
    ['looks up', `- copy: { content: "{{ lookup('template', ansible_os_family + '.j2') }}", dest: /etc/a }`],
  ])('finds the template that a task %s for some hosts only', (_, tasks) => {
    const fixture = `${tasks}\n#- templates/Debian.j2\na`;
    check(fixture, both, [{ severity: 'error', hosts: ['rocky-9'], message: 'there is no file `RedHat.j2`' }]);
    check(`${fixture}\n#- templates/RedHat.j2\nb`, both, []);
  });

  test('finds a template that is included by a name which no file has', () => {
    const includes = (text: string) =>
      `- template: { src: web/a.j2, dest: /etc/a }\n#- templates/web/a.j2\n${text}\n#- templates/web/b.j2\nb`;
    check(includes("{% include 'c.j2' %}"), both, [{ at: 'c.j2', severity: 'warning' }]);
    check(includes("{% include 'c.j2' ignore missing %}"), both, []);
    check(includes("{% include ['c.j2', 'b.j2'] %}"), both, []);
  });

  // As ansible-core 2.20 does.
  describe.each([
    ['the module', 'template: { src: web/a.j2, dest: /etc/a }'],
    ['the lookup', `copy: { content: "{{ lookup('template', 'web/a.j2') }}", dest: /etc/a }`],
  ])('a template that is included under %s', (_, task) => {
    const includes = (name: string) =>
      `- ${task}\n#- templates/web/a.j2\n{% include ${name} %}\n#- templates/web/b.j2\n{{ 1 + 'a' }}\n#- templates/top.j2\ntop`;

    test.each(["'b.j2'", "'./b.j2'", "'/b.j2'", "'/web/b.j2'", "['../top.j2', 'b.j2']"])('is found as %s', (name) =>
      check(includes(name), both, [{ at: "1 + 'a'" }]),
    );

    test.each([
      ["'../top.j2'", 'a name with `..`'],
      ["'web/../top.j2'", 'a name with `..`'],
      ["role_path ~ '/templates/top.j2'", 'its full path'],
    ])('is not found as %s', (name, message) => check(includes(name), both, [{ at: name, severity: 'error', message }]));
  });

  test('of two included templates with one name, the lookup takes the one beside, and the module the other', () => {
    const files = "#- templates/web/a.j2\n{% include 'b.j2' %}\n#- templates/web/b.j2\n{{ 1 + 'a' }}\n#- templates/b.j2\n{{ 2 + 'a' }}";
    check(`- template: { src: web/a.j2, dest: /etc/a }\n${files}`, both, [{ at: "2 + 'a'" }]);
    check(`- debug: { msg: "{{ lookup('template', 'web/a.j2') }}" }\n${files}`, both, [{ at: "1 + 'a'" }]);
  });

  test('leaves the template of an example to whoever copies it', () => {
    const playbook = `- { hosts: all, tasks: [{ debug: { msg: "{{ lookup('template', 'app.j2') }}" } }] }`;
    check(`#- site.yml\n${playbook}`, { ...both, path: 'site.yml' }, ['app.j2']);
    check(`#- ansible.cfg\n[defaults]\n#- examples/site.yml\n${playbook}`, { ...both, path: 'examples/site.yml' }, []);
  });

  test('leaves a looked-up file to the user, unless other hosts have theirs', () => {
    const reads = (terms: string) => `- copy: { content: "{{ lookup('file', ${terms}) }}", dest: /etc/a }\n#- files/Debian.txt\na`;
    check(reads("'key.pub'"), both, []);
    check(reads("ansible_os_family + '.txt'"), both, [{ hosts: ['rocky-9'] }]);
    check(reads("ansible_os_family + '.txt', errors='ignore'"), both, []);
  });

  test('follows a template that lies beside the one which includes it', () => {
    const fixture =
      "- template: { src: web/a.j2, dest: /etc/a }\n#- templates/web/a.j2\n{% include 'b.j2' %}\n#- templates/web/b.j2\n{{ 1 + 'a' }}";
    check(fixture, both, [{ at: "1 + 'a'" }]);
  });

  test('copies the file of the nearest system, for each host that lacks one', () => {
    check(
      `
      - include_vars: "{{ ansible_distribution }}.yml"
      #- vars/Debian.yml
      port: 1
      #- vars/RedHat.yml
      port: 2`,
      on('debian-12', 'rhel-9', 'rocky-9', 'almalinux-9'),
      [{ severity: 'error', hosts: ['rocky-9', 'almalinux-9'], fixed: 'port: 2\n\nport: 2' }],
    );
  });

  test.each([
    ['a task file', '- include_tasks: "setup-{{ ansible_os_family }}.yml"', 'tasks/setup-Debian.yml'],
    ['a folder for each system', '- include_tasks: "{{ ansible_os_family | lower }}/main.yml"', 'tasks/debian/main.yml'],
    [
      'with_first_found',
      '- { include_tasks: "{{ item }}", with_first_found: ["{{ ansible_os_family }}.yml", other.yml] }',
      'tasks/Debian.yml',
    ],
    ['the lookup', `- include_tasks: "{{ lookup('first_found', [ansible_os_family ~ '.yml']) }}"`, 'tasks/Debian.yml'],
    ['a template', '- template: { src: "{{ ansible_os_family }}.j2", dest: /etc/a }', 'templates/Debian.j2'],
    ['a file to copy', '- copy: src=a.{{ ansible_pkg_mgr }} dest=/etc/a', 'files/a.apt'],
    ['a script', '- script: "{{ ansible_os_family }}.sh --now"', 'files/Debian.sh'],
  ])('finds %s', (_, task, path) => {
    check(`${task}\n#- ${path}\n- ping:`, both, [{ severity: 'error', hosts: ['rocky-9'], fixed: '- ping:' }]);
  });

  test('names a file by itself, not by its place on this machine', () => {
    check('- template: { src: "{{ role_path }}/templates/a.j2", dest: /a }', both, [{ message: 'no file `a.j2`' }]);
  });

  test('needs no host that has the file', () => {
    check(
      '- include_vars: "{{ ansible_distribution }}-{{ ansible_distribution_major_version }}.yml"\n#- vars/Debian-12.yml\na: 1',
      on('debian-13'),
      [{ fixed: 'a: 1' }],
    );
  });

  test('follows a name that a vars file gives', () => {
    check(
      `
      - include_vars: "{{ ansible_os_family }}.yml"
      - template: { src: "{{ conf }}", dest: /etc/a }
      #- vars/Debian.yml
      conf: deb.j2
      #- vars/RedHat.yml
      conf: rpm.j2
      #- templates/deb.j2
      text`,
      both,
      [{ hosts: ['rocky-9'], message: 'rpm.j2' }],
    );
  });

  test.each([
    ['an unsupported host', `- assert: { that: ansible_os_family == 'Debian' }\n- include_vars: "{{ ansible_os_family }}.yml"`],
    ['skip', '- include_vars: "{{ item }}"\n  with_first_found: [{ files: ["{{ ansible_os_family }}.yml"], skip: true }]'],
    ['an ignored error', '- { include_vars: "{{ ansible_os_family }}.yml", ignore_errors: true }'],
    ['a file on the host', '- copy: { src: "{{ ansible_os_family }}", dest: /a, remote_src: true }'],
    ['a file that the user names', '- copy: { src: "{{ licence }}", dest: /a }\n#- defaults/main.yml\nlicence: my.lic'],
    [
      'an include that leads back out of tasks/tasks',
      '- import_tasks: a.yml\n#- tasks/a.yml\n- include_tasks: ../b.yml\n#- tasks/b.yml\n- ping:',
    ],
  ])('is quiet for %s', (_, tasks) => {
    check(`${tasks}\n#- vars/Debian.yml\na: 1`, both, []);
  });

  test('is a hint for a distribution that the role never names', () => {
    check('- include_vars: "{{ ansible_distribution }}.yml"\n#- vars/Debian.yml\na: 1', {}, [{ severity: 'hint' }]);
  });
});

describe('unused-os-file', () => {
  const check = checker(unusedOsFile);
  const role = (names: string, ...files: string[]) =>
    [
      `- include_vars: "{{ item }}"\n  with_first_found: [${names}, default.yml]`,
      ...['default', 'Debian', ...files].map((name) => `#- vars/${name}.yml\nfor: ${name}`),
    ].join('\n');
  const [family, distribution] = ['"{{ ansible_os_family }}.yml"', '"{{ ansible_distribution }}.yml"'];
  const release = '"{{ ansible_distribution }}-{{ ansible_distribution_major_version }}.yml"';

  test.each([
    ['the wrong case', role(family, 'Redhat'), 'rhel-9', 'Rename'],
    ['the wrong case, on a host that is not checked', role(family, 'SUSE'), 'rocky-9', '`Suse.yml`'],
    ['a common name', role(family, 'Arch'), 'arch', '`Archlinux.yml`'],
    ['a distribution where the family is asked for', role(family, 'Ubuntu'), 'ubuntu-24.04', 'looks for `Debian.yml`'],
    ['the whole version', role(`${release}, ${family}`, 'Ubuntu-24.04'), 'ubuntu-24.04', '`Ubuntu-24.yml`'],
    ['the family first', role(`${family}, ${distribution}`, 'Ubuntu'), 'ubuntu-24.04', 'tried first'],
    ['the release last', role(`${family}, ${release}`, 'Debian-13'), 'debian-13', 'tried first'],
  ])('finds %s', (_, fixture, host, message) => {
    check(fixture, on('debian-12', host), [{ severity: 'warning', message }]);
  });

  test('is quiet for fallbacks, and for systems and releases that are not checked', () => {
    check(
      role(`${release}, ${family}`, 'Debian-12', 'Debian-8', 'Debian-13', 'FreeBSD', 'RedHat', 'Suse'),
      on('debian-12', 'ubuntu-24.04'),
      [],
    );
  });
});

describe('undefined-on-host', () => {
  const check = checker(undefinedOnHost, taskFails);
  const files = '#- vars/Debian.yml\nowner: www\nports: { http: 80 }\n#- vars/RedHat.yml\nports: { https: 443 }';
  const load = '- include_vars: "{{ ansible_os_family }}.yml"';

  test('reports the first use of a variable, and defines it', () => {
    check(`${load}\n- debug: { msg: "{{ owner }}" }\n- debug: { msg: "{{ owner }}!" }\n${files}`, both, [
      { at: 'owner', severity: 'error', hosts: ['rocky-9'], fixed: 'owner: www' },
    ]);
  });

  test('needs no host that has it', () => {
    check(`${load}\n- debug: { msg: "{{ owner }}" }\n${files}`, on('rocky-9'), [{ severity: 'error' }]);
  });

  test('looks into templates', () => {
    check(
      `${load}\n- template: { src: a.j2, dest: /a }\n${files}\n#- templates/a.j2\n{{ ansible_managed }} {{ input }}\nuser {{ owner }}`,
      both,
      ['owner'],
    );
  });

  test('finds a key that one system’s value lacks', () => {
    check(`${load}\n- debug: { msg: "{{ ports.http }}" }\n${files}`, both, [{ at: 'ports.http', hosts: ['rocky-9'] }]);
  });

  test('creates the file that a skipping first_found looks for', () => {
    check(
      `
      - include_vars: "{{ item }}"
        with_first_found: [{ files: ["{{ ansible_os_family }}.yml"], skip: true }]
      - debug: { msg: "{{ a }}" }
      - debug: { msg: "{{ b }}" }
      #- vars/Debian.yml
      a: 1
      b: 2`,
      both,
      [{ at: 'a', fixed: 'b: 2' }],
    );
  });

  test('finds a fact that is set in some branches', () => {
    check(`- { set_fact: { a: 1 }, when: ansible_os_family == 'Debian' }\n- debug: { msg: "{{ a }}" }`, on('rocky-9'), ['a']);
  });

  test('adds the key of a new release', () => {
    check(
      `
      - debug: { msg: "{{ tools[ansible_distribution][ansible_distribution_major_version] }}" }
      #- defaults/main.yml
      tools:
        Debian:
          "10": [old]
          "12":
            - new  # renamed`,
      on('debian-12', 'debian-13'),
      [{ message: 'no key `13`', fixed: '    "13":\n      - new' }],
    );
  });

  test.each([`lookup('vars', 'port_' ~ ansible_os_family | lower)`, `vars['port_' ~ ansible_os_family | lower]`])(
    'finds a name built by %s',
    (expression) => {
      check(`- debug: { msg: "{{ ${expression} }}" }\n#- vars/main.yml\nport_debian: 1`, both, [
        { hosts: ['rocky-9'], message: 'port_redhat' },
      ]);
    },
  );

  test('tries another architecture', () => {
    check('- debug: { msg: "{{ sums[ansible_architecture] }}" }\n#- vars/main.yml\nsums: { x86_64: a }', both, [
      { severity: 'warning', message: 'aarch64' },
    ]);
  });

  test('finds facts that only some hosts have', () => {
    check('- debug: { msg: "{{ ansible_userspace_architecture }}" }', on('debian-12', 'raspbian-12'), [{ hosts: ['raspbian-12'] }]);
    check('- debug: { msg: "{{ ansible_lsb.codename }}" }', both, [{ hosts: ['rocky-9'], severity: 'warning' }]);
    check(`- { debug: , when: ansible_facts.lsb.id == 'Raspbian' }`, both, [{ hosts: ['rocky-9'] }]);
    check(`- { debug: { msg: "{{ ansible_lsb.id }}" }, when: ansible_lsb.id is defined }`, both, []);
  });

  test('finds a version that has no second part', () => {
    check(`- debug: { msg: "{{ ansible_distribution_version.split('.')[1] }}" }`, on('rocky-9', 'centos-stream-9'), [
      { hosts: ['centos-stream-9'] },
    ]);
  });

  test.each([
    ['a default', `- debug: { msg: "{{ owner | default('') }}" }`],
    ['a guard', '- { debug: { msg: "{{ owner }}" }, when: owner is defined }'],
    ['an input', '- debug: { msg: "{{ password }}" }'],
    ['a check of its own', '- { fail: , when: owner is undefined }\n- debug: { msg: "{{ owner }}" }'],
    [
      'a probe of the system',
      '- { stat: { path: /etc/debian_version }, register: deb }\n- { debug: { msg: "{{ owner }}" }, when: deb.stat.exists }',
    ],
  ])('is quiet after %s', (_, tasks) => {
    check(`${load}\n${tasks}\n${files}`, both, []);
  });
});

describe('hosts that fall through', () => {
  test('get an empty name', () => {
    checker(emptyOnHost)(
      `
      - service: { name: "{{ names.get(ansible_os_family) }}", state: started }
      #- vars/main.yml
      names: { Debian: cron }`,
      both,
      [{ hosts: ['rocky-9'] }],
    );
  });

  test('are not those for which the same item of a loop is empty', () => {
    const fixture = `
      - file: { path: "{{ item }}", state: directory }
        loop: ["{{ root }}", "/srv/{{ ansible_os_family }}"]
      #- defaults/main.yml
      root: ''`;
    checker(emptyOnHost)(fixture, both, []);
  });

  test('get no package, unless the role stops', () => {
    const tasks = `- { include_tasks: deb.yml, when: ansible_os_family == 'Debian' }\n- service: { name: nginx, state: started }\n#- tasks/deb.yml\n- apt: name=nginx`;
    checker(nothingInstalled)(tasks, both, [{ at: "ansible_os_family == 'Debian'", hosts: ['rocky-9'] }]);
    checker(nothingInstalled)(`- assert: { that: ansible_os_family == 'Debian' }\n${tasks}`, both, []);
  });
});

describe('wrong-architecture', () => {
  const check = checker(wrongArchitecture);
  const arm = { hosts: ['debian-12'], arch: 'aarch64' };

  test.each([
    '- get_url: { url: "https://example.org/tool-linux-amd64.tgz", dest: /tmp }',
    '- apt_repository: { repo: "deb [arch=amd64 signed-by=/k] https://example.org stable main" }',
  ])('finds %s only on another processor', (task) => {
    check(task, arm, [{ severity: 'warning' }]);
    check(task, on('debian-12'), []);
  });

  test('finds a part of a URL that comes out empty', () => {
    check(
      `
      - get_url: { url: "https://example.org/tool-{{ cpu }}", dest: /tmp }
      #- defaults/main.yml
      cpu: "{% if ansible_architecture == 'x86_64' %}amd64{% endif %}"`,
      arm,
      [{ message: '`cpu` comes out empty' }],
    );
  });

  test('finds the kernel’s name in a repository', () => {
    check('- deb822_repository: { name: a, architectures: "{{ ansible_architecture }}" }', arm, [{ message: '`arm64`' }]);
  });
});

describe('task-fails', () => {
  const check = checker(taskFails);

  test('points to the innermost cause', () => {
    check('- debug: { msg: "{{ a }}" }\n#- vars/main.yml\na: "x{{ 1 / 0 }}"', both, [{ at: '1 / 0', severity: 'error' }]);
  });

  test('finds a value of the wrong kind on one system', () => {
    check(
      `
      - include_vars: "{{ ansible_os_family }}.yml"
      - debug: { msg: "{{ extra + ['a'] }}" }
      #- vars/Debian.yml
      extra: []
      #- vars/RedHat.yml
      extra:`,
      both,
      [{ severity: 'error', hosts: ['rocky-9'] }],
    );
  });

  test('knows that the keys of a set_fact cannot see each other', () => {
    check('- set_fact: { a: 1, b: "{{ a }}" }', both, [{ severity: 'error' }]);
  });

  test('is a hint for a placeholder, and quiet behind a check of it', () => {
    const tasks = '- debug: { msg: "{{ servers[0] }}" }\n#- defaults/main.yml\nservers: []';
    check(tasks, both, [{ severity: 'hint' }]);
    check(`- assert: { that: servers | length > 0 }\n${tasks}`, both, []);
  });

  test('takes `undef()` and `omit` in a default for a request to the user', () => {
    const task = '- debug: { msg: x }\n  loop: "{{ nodes }}"\n#- defaults/main.yml\n';
    check(`${task}nodes: "{{ undef(hint='Set it') }}"`, both, []);
    check(`${task}nodes: "{{ cluster | default(omit) }}"`, both, [{ severity: 'hint' }]);
  });

  test('is only a warning for a variable that an extra var is to replace', () => {
    check('- debug: { msg: "{{ on }}" }\n#- vars/main.yml\n"on": "{{ on | bool }}"', both, [{ severity: 'warning' }]);
  });

  test('is a hint for an empty part of a fact that holds the user’s settings', () => {
    check('- set_fact: { site: { clusters: [] } }\n- debug: { msg: "{{ site.clusters | first }}" }', both, [{ severity: 'hint' }]);
  });

  test('is a hint for a blank in a vars file', () => {
    check('- include_vars: input.yml\n- debug: { msg: "{{ address | length }}" }\n#- vars/input.yml\naddress:', both, [
      { severity: 'hint' },
    ]);
  });

  test('is a hint for a group that the project’s inventory lacks', () => {
    const fixture = `
      - debug: { msg: "{{ groups[wanted] }}" }
        vars: { wanted: mon }
      #- ansible.cfg
      [defaults]
      inventory = hosts
      #- hosts
      one`;
    check(fixture, both, [{ severity: 'hint' }]);
  });

  test('takes wrong arguments that read no variable for an error', () => {
    check('- debug: { msg: a, var: b }', both, [{ severity: 'error' }]);
  });

  test('hides what no_log hides', () => {
    check(`- { debug: { msg: "{{ 'secret' + 1 }}" }, no_log: true }`, both, [{ message: /^(?!.*secret)/ }]);
  });
});
