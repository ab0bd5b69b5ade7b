import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../server/src/base/limits';
import { applyEdits, lineOf, type Location } from '../../../server/src/base/source';
import { definitionsOf } from '../../../server/src/ide/navigation/definition';
import { ansibleProjectOf } from '../../../server/src/ide/ansible-files';
import { outlineOf, type OutlineSymbol } from '../../../server/src/ide/navigation/outline';
import { highlightsOf, linksIn, referencesTo } from '../../../server/src/ide/navigation/references';
import { prepareRename, rename, renameNote } from '../../../server/src/ide/navigation/rename';
import { subjectAt } from '../../../server/src/ide/navigation/subject';
import { workspaceSymbols } from '../../../server/src/ide/navigation/workspace-symbols';
import { Session } from '../../../server/src/ide/session';
import { projectFor } from '../../../server/src/project/project';
import { openFixture, ROOT } from '../../support/project';

function open(fixture: string) {
  const { workspace, cursor, files } = openFixture(fixture);
  const session = new Session(workspace, { hosts: ['debian-12', 'ubuntu-24.04', 'rocky-9'] });
  return {
    session,
    files,
    workspace,
    project: projectFor(workspace, ROOT),
    subject: (cursor && subjectAt(session, cursor.path, cursor.offset))!,
  };
}

const short = (path: string) => path.slice(ROOT.length + 1);
const show = (location: Location) => `${short(location.file.path)}:${lineOf(location)} ${location.file.slice(location)}`.trim();

function definitions(fixture: string) {
  const { session, subject } = open(fixture);
  return definitionsOf(session, subject).map(show);
}

const PER_OS = `
  #- defaults/main.yml
  service: none
  settings: {tls: {port: 443}}
  alias: "{{ settings.tls }}"
  #- vars/Debian.yml
  service: apache2
  #- vars/RedHat.yml
  service: httpd
  #- vars/Solaris.yml
  service: apache24
  #- templates/a.j2
  text
  #- handlers/main.yml
  - name: restart web
    debug:
    listen: web changed
  #- tasks/other.yml
  - debug:
  #- tasks/main.yml
  - include_vars: "{{ ansible_os_family }}.yml"
`;
const withTask = (text: string) => `${PER_OS}  ${text.replaceAll('\n', '\n  ')}`;

describe('definition', () => {
  it.each([
    ['- debug: msg={{ ser$0vice }}', ['vars/Debian.yml:1 service', 'vars/RedHat.yml:1 service', 'defaults/main.yml:1 service']],
    ['- debug:\n  when: settings.tls["po$0rt"]', ['defaults/main.yml:2 port']],
    ['- debug:\n  when: alias.po$0rt', ['defaults/main.yml:2 port']],
    ['- command: id\n  register: out\n- debug: {var: out.r$0c}', ['tasks/main.yml:3 out']],
    ['- set_fact: a=1\n- debug: {msg: "{{ hostvars[inventory_hostname].$0a }}"}', ['tasks/main.yml:2 a']],
    ['- debug: {msg: "{{ it$0em }}"}\n  with_items: [1]', ['tasks/main.yml:3 with_items']],
    ['- debug: {msg: "{{ user.i$0d }}"}\n  loop: [{id: 1}]\n  loop_control: {loop_var: user}', ['tasks/main.yml:3 id']],
    ['- debug: {msg: "{% for x in [1] %}{{ $0x }}{% endfor %}"}', ['tasks/main.yml:2 x']],
    ['- include_vars: "{{ ansible_os_family }}.y$0ml"', ['vars/Debian.yml:1', 'vars/RedHat.yml:1']],
    [
      '- include_vars: "{{ it$0em }}"\n  with_first_found: ["{{ ansible_distribution }}.yml", RedHat.yml]',
      ['vars/RedHat.yml:1', 'vars/Debian.yml:1'],
    ],
    ['- import_tasks: ot$0her.yml', ['tasks/other.yml:1']],
    ['- template: src=a$0.j2 dest=/a', ['templates/a.j2:1']],
    ["- debug: {msg: \"{{ lookup('template', 'a$0.j2') }}\"}", ['templates/a.j2:1']],
    ['- command: id\n  notify: restart$0 web', ['handlers/main.yml:1 restart web']],
    ['- command: id\n  notify: [web$0 changed]', ['handlers/main.yml:3 web changed']],
    ['- debug:\n    msg: "{{ sett$0ings |', ['defaults/main.yml:2 settings']],
    ['- debug:\n  when: ansible_os$0_family', []],
  ])('%s', (task, expected) => expect(definitions(withTask(task))).toEqual(expected));

  it('goes from a template to what its task sees', () => {
    expect(
      definitions(`
      #- tasks/main.yml
      - template: {src: a.j2, dest: /a}
        vars: {port: 1}
      #- templates/a.j2
      {{ po$0rt }}`),
    ).toEqual(['tasks/main.yml:2 port']);
  });

  const ROLES = '\n#- roles/web/tasks/main.yml\n- debug:\n#- roles/web/tasks/extra.yml\n- debug:\n#- more.yml\n- hosts: all\n';
  it.each([
    ['#- site.yml\n- hosts: all\n  roles: [w$0eb]', 'roles/web/tasks/main.yml:1'],
    ['#- site.yml\n- import_playbook: mo$0re.yml', 'more.yml:1'],
    ['#- site.yml\n- hosts: all\n  tasks:\n    - include_role: {name: web, tasks_from: ex$0tra}', 'roles/web/tasks/extra.yml:1'],
    ['#- roles/app/meta/main.yml\ndependencies:\n  - role: w$0eb', 'roles/web/tasks/main.yml:1'],
  ])('%s', (text, expected) => expect(definitions(text + ROLES)).toEqual([expected]));

  it('is silent in YAML that is not Ansible', () => {
    expect(open('#- chart.yml\nna$0me: x').subject).toBeUndefined();
    const { session } = open(`${PER_OS}  #- docker-compose.yml\n  services: {}`);
    expect(ansibleProjectOf(session, `${ROOT}/docker-compose.yml`)).toBeUndefined();
  });
});

describe('references', () => {
  it('finds definitions and uses, and not what only has the same spelling', () => {
    const { subject } = open(withTask('- service: {name: "{{ ser$0vice }} {{ x.service }}"} # service'));
    expect(referencesTo(subject).map(show)).toEqual(
      ['defaults/main.yml:1', 'tasks/main.yml:2', 'vars/Debian.yml:1', 'vars/RedHat.yml:1', 'vars/Solaris.yml:1'].map(
        (each) => `${each} service`,
      ),
    );
    expect(highlightsOf(subject).map(show)).toEqual(['tasks/main.yml:2 service']);
  });

  it('finds keys, handlers and files', () => {
    const found = (text: string) => referencesTo(open(withTask(text)).subject).map(show);
    expect(found('- debug: {var: settings.t$0ls}')).toEqual(['defaults/main.yml:2 tls', 'defaults/main.yml:3 tls', 'tasks/main.yml:2 tls']);
    expect(found('- debug:\n  notify: re$0start web')).toEqual(['handlers/main.yml:1 restart web', 'tasks/main.yml:3 restart web']);
    expect(found('- import_tasks: o$0ther.yml\n- include_tasks: ./other.yml')).toEqual([
      'tasks/main.yml:2 other.yml',
      'tasks/main.yml:3 ./other.yml',
    ]);
  });

  it('links the files that exist', () => {
    const { project } = open(withTask('- template: {src: "a.j2"}\n- template: {src: gone.j2}\n- copy: {src: /etc/passwd}'));
    expect(
      linksIn(project, project.read(`${ROOT}/tasks/main.yml`)!).map(({ location, target }) => [show(location), short(target)]),
    ).toEqual([['tasks/main.yml:2 a.j2', 'templates/a.j2']]);
  });
});

describe('rename', () => {
  /** `OLD` is renamed; a name that is written out must stay. */
  function check(fixture: string, old: string, name: string) {
    const { subject, files } = open(fixture.replaceAll('OLD', old));
    expect(prepareRename(subject)).toBe(old);
    for (const edit of rename(subject, name)) files[edit.path] = applyEdits(files[edit.path]!, 'edits' in edit ? edit.edits : []);
    expect(files).toEqual(open(fixture.replaceAll('OLD', name)).files);
  }

  describe('in a project that lacks a role', () => {
    const project = (name: string, tasks = '[]', playbook = 'site.yml') =>
      `#- group_vars/all.yml\n$0${name}: 1\n#- ansible.cfg\n#- ${playbook}\n- { hosts: all, roles: [acme.web-proxy], tasks: ${tasks} }`;
    const reading = (name: string) => `[debug: { var: ${name} }]`;

    it.each([project('port'), project('web_proxy_port', reading('web_proxy_port'))])('refuses what may be for it: %j', (fixture) =>
      expect(() => prepareRename(open(fixture).subject)).toThrow('it may be for the role acme.web-proxy (site.yml:1)'),
    );

    it('changes what is the project’s own', () => check(project('OLD', reading('OLD')), 'port', 'own_port'));
    it('goes on where only a test calls it', () => check(project('OLD', '[]', 'tests/test.yml'), 'port', 'own_port'));
  });

  it('names the scripts that pass a variable, and the files beside the project that set it', () => {
    const { subject } = open(`
      #- .git/HEAD
      #- ansible/ansible.cfg
      #- ansible/site.yml
      - { hosts: all, vars: { $0port: 1 } }
      #- ansible/deploy.sh
      ansible-playbook site.yml -e '{"port": 2}'
      #- ansible/serve.sh
      port=3
      #- .github/workflows/ci.yml
      run: ansible-playbook site.yml -e port=4
      #- etc/globals.yml
      port: 5`);
    expect(renameNote(subject)).toContain('stays as it is in deploy.sh, ../.github/workflows/ci.yml, ../etc/globals.yml,');
  });

  it('changes a variable in a template that is longer than a YAML value may be', () =>
    check(
      `#- defaults/main.yml\n$0OLD: 80\n#- templates/a.j2\n${'text\n'.repeat(LIMITS.expressionLength / 4)}{{ OLD }}`,
      'port',
      'web_port',
    ));

  it('changes a variable wherever Ansible would see it', () =>
    check(
      `
    #- roles/web/defaults/main.yml
    $0OLD: 80
    url: 'x:{{ OLD }} ''{{ OLD }}'' port'
    other: {port: 1}
    raw: !unsafe "{{ port }}"
    #- roles/web/meta/argument_specs.yml
    argument_specs: {main: {options: {OLD: {type: int}, url: {default: "{{ OLD }}"}}}}
    #- roles/web/tasks/main.yml
    - set_fact: OLD={{ OLD + 1 }}
    - debug: var=other[OLD]
    - assert: that="OLD > 1"
    - set_fact: {"x_{{ OLD }}": 1}
    - wait_for:
        port: "{{ hostvars[h].OLD or hostvars[h]['OLD'] or vars['OLD'] or lookup('vars', 'OLD') or other.port }}"
        msg: >-
          {{ groups.all | map('extract', hostvars, 'OLD') }} {{ groups.all | map('extract', hostvars, morekeys=['OLD', 'port']) }}
          {{ groups.all | map('extract', hostvars) | map(attribute='OLD') }} {{ lookup('vars', 'x_' ~ y) }}
      when: OLD is defined
    #- roles/web/templates/a.j2
    {{ OLD }} {% for port in [OLD] %}{{ port }}{% endfor %} {# port #}
    #- site.yml
    - hosts: all
      vars: {"OLD": 1}
      roles:
        - {role: web, vars: {OLD: 2}}
    #- inventory/hosts.ini
    a OLD=1
    [all:vars]
    OLD=2
    #- inventory/more.yml
    all: {children: {port: {hosts: {b: {OLD: 1}}}}}
    #- inventory/group_vars/all
    OLD: 3`,
      'port',
      'web_port',
    ));

  it("keeps a template's own name to the template", () =>
    check(
      `
    #- defaults/main.yml
    user: a
    #- templates/a.j2
    {{ user }}{% for $0OLD in [user] %}{{ OLD.name }}{% endfor %}`,
      'user',
      'each',
    ));

  it('changes a handler and its notifications', () =>
    check(
      `
    #- roles/web/handlers/main.yml
    - name: $0OLD
      debug:
    #- roles/web/tasks/main.yml
    - name: restart web
      command: id
      notify: ['OLD', "web : OLD"]`,
      'restart web',
      'Restart the server',
    ));

  const BASE = '#- defaults/main.yml\n$0web_port: 1\ntaken: 2\n#- tasks/main.yml\n- debug:\n';
  it.each([
    ['    msg: "{{ vars[prefix ~ \'_port\'] }}"', /vars\[prefix ~ '_port'\]` in tasks\/main.yml:2 computes/],
    ['    msg: "{{ lookup(\'vars\', item) }}"\n  loop: [web_port]', /computes/],
    ['    msg: "{{ hostvars[h][key] }}"', /computes/],
    ["    msg: \"{{ q('varnames', '^web_') }}\"", /computes/],
    ['    msg: "{% for h in hostvars.values() %}{{ h.web_port }}{% endfor %}"', /may read it from `hostvars`/],
    ['    msg: "{{ web_port | }}"', /syntax error/],
    ['    var: "{{ item }}"\n  loop: [taken, web_port.real]', /the braces in tasks\/main.yml:2 print an expression/],
    ['- debug: var={{ item }}\n  with_items: "{{ shown }}"\n#- vars/main.yml\nshown: [web_port]', /print an expression/],
    ['    var: "web_{{ part }}"', /print an expression/],
    ['- assert: { that: "{{ item }} is defined" }\n  loop: [web_port]', /print an expression/],
    ['  when: "{{ test }}"\n  vars: { test: web_port > 1 }', /print an expression/],
    ['- set_fact: {"{{ item }}_port": 1}', /name is computed/],
    ['#- vars/a.yml\na: [web_port', /vars\/a.yml mentions it, and has a syntax error/],
    ['#- vars/a.yml\n$ANSIBLE_VAULT;1.1;AES256\n00', /vars\/a.yml is vaulted/],
    ['#- action_plugins/a.py\ntask_vars["web_port"]', /the plugin action_plugins\/a.py:1/],
    ['#- templates/a.j2\n{% if x %}{% set web_port = 1 %}{% endif %}{{ web_port }}', /only in some cases/],
  ])('refuses at once: %s', (text, reason) => expect(() => prepareRename(open(BASE + text).subject)).toThrow(reason));

  it.each([
    '    msg: "{{ lookup(\'vars\', item) }}"\n  loop: [taken]',
    "    msg: \"{{ q('varnames', '^db_') }}\"",
    '    var: "{{ item }}"\n  loop: [taken, taken.web_port]\n  tags: web_port',
    '    msg: "{{ item }}"\n  loop: [web_port]',
    '    msg: "{% for key in [\'taken\'] %}{{ vars[key] }}{% endfor %}"',
  ])('goes ahead where a computed name cannot be this one: %s', (text) =>
    expect(rename(open(BASE + text).subject, 'port_of_web')).toHaveLength(1),
  );

  it.each([
    ['taken', /already defined in defaults\/main.yml:2/],
    ['a-b', /no variable name/],
    ['groups', /reserved/],
    ['yes', /reserved/],
  ])('refuses the new name %s', (name, reason) => expect(() => rename(open(BASE).subject, name)).toThrow(reason));

  it.each([
    ['ansible_os$0_family', /a fact/],
    ['it$0em', /loop_var/],
    ['in$0put', /nothing in the project defines it/],
    ['a.k$0ey', /A key/],
  ])('refuses %s', (text, reason) => expect(() => prepareRename(open(`- debug:\n  when: ${text}`).subject)).toThrow(reason));
});

describe('symbols', () => {
  const PROJECT = `
    #- site.yml
    - name: Web
      hosts: web
      vars: {port: 1}
      roles: [web]
      tasks:
        - when: a or b
          block:
            - name: Ask
              ansible.builtin.command: id
              register: out
          rescue:
            - include_tasks: x.yml
    #- roles/web/vars/main.yml
    pkgs:
      curl: []
      httpd: ["{{ a == 1 }}", "{{ b }}"]
    password: secret`;
  const lines = (symbols: readonly OutlineSymbol[], indent = ''): string[] =>
    symbols.flatMap(({ kind, name, detail, children }) => [
      `${indent}${kind} ${name}${detail && ` (${detail})`}`,
      ...lines(children, `${indent}  `),
    ]);

  it('outlines a playbook and a package map', () => {
    const { project } = open(PROJECT);
    expect(lines(outlineOf(project, `${ROOT}/site.yml`))).toEqual([
      'play Web (hosts: web)',
      '  variable port',
      '  section roles',
      '    role web (role)',
      '  section tasks',
      '    block block (when a or b)',
      '      task Ask (command)',
      '        variable out',
      '      section rescue',
      '        include include_tasks x.yml',
    ]);
    expect(lines(outlineOf(project, `${ROOT}/roles/web/vars/main.yml`))).toEqual([
      'map pkgs (2 packages)',
      '  package curl (always)',
      '  package httpd (a == 1 and b)',
      'variable password',
    ]);
  });

  it('searches the project', () => {
    const found = (query: string) =>
      workspaceSymbols(open(PROJECT).project, query).map(({ kind, name, container }) => `${kind} ${name} ${container}`.trim());
    expect(found('WEB')).toEqual(['role web', 'play Web site.yml']);
    expect(found('http')).toEqual(['package httpd web']);
  });
});
