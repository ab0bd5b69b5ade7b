import { describe, expect, test } from 'vitest';
import { parseFixture, rolecast, ROOT } from '../support/project';

/** Two copies of a role, the second with `from` replaced by `to` everywhere. */
async function diff(role: string, from: string | RegExp, to: string, ...args: string[]) {
  const files = Object.entries(parseFixture(role).files).map(([path, text]) => [path.slice(ROOT.length + 1), text] as const);
  const copy = (name: string, edit: (text: string) => string) =>
    files.map(([path, text]) => `#- roles/${name}/${path}\n${edit(text)}`).join('');
  const fixture = copy('old', (text) => text) + copy('new', (text) => text.replaceAll(from, to));
  const { status, stdout, stderr } = await rolecast(fixture, ['diff', 'roles/new', '--other', 'roles/old', '--host', 'debian-12', ...args]);
  return { status, text: stderr + stdout.replace(/^.*?\): /, '').replace(/ {2}roles\/new\/\S+$/gm, '') };
}

const PROBE = '- { name: Probe, command: probe, register: r }\n';
const OFF = '#- defaults/main.yml\nextra: false\nmode: slow\n';

describe('a change is shown', () => {
  test.each<[string, string, string | RegExp, string, string]>([
    ['a keyword', '- { name: T, ping: , become_user: app }', 'app', 'web', "~ T: become_user 'app' → 'web'"],
    [
      'a keyword that a rescue inherits',
      '- { block: [ping: ], rescue: [{ name: R, ping: }], become: yes }',
      'yes',
      'no',
      '~ R: become True → False',
    ],
    [
      'a keyword of many tasks, once',
      `- { become: yes, block: [${'ping: , '.repeat(5)}] }`,
      'yes',
      'no',
      'become True → False (and in 4 other tasks)',
    ],
    ['the order', '- { name: A, ping: }\n- { name: B, ping: }\n- { name: C, ping: }', /(.*A.*\n)([^]*)/g, '$2$1', '~ A now runs after C'],
    ['a condition on a result', `${PROBE}- { name: T, ping: , when: r.rc == 0 }`, '==', '!=', '~ T: when r.rc == 0 → r.rc != 0'],
    ['failed_when', '- { name: T, command: x, register: r, failed_when: r.rc > 1 }', '1', '2', 'failed_when r.rc > 1 → r.rc > 2'],
    [
      'a partly known argument',
      `${PROBE}- { name: T, file: { path: "{{ r.stdout }}/old" } }`,
      '/old',
      '',
      "path '{{ r.stdout }}/old' → '{{ r.stdout }}'",
    ],
    [
      'one behind a variable',
      `${PROBE}- { name: T, file: { path: "{{ p }}" } }\n#- vars/main.yml\np: "{{ r.stdout }}/old"`,
      '/old',
      '',
      "path, through p: '{{ r.stdout }}/old' → '{{ r.stdout }}'",
    ],
    [
      'one behind a marker in a file',
      `${PROBE}- template: { src: t.j2, dest: /f }\n#- templates/t.j2\n{% set x = r.rc + 1 %}{{ x }}`,
      '+',
      '-',
      '~ /f changes in a part that is not shown',
    ],
    [
      'a reader that a renamed register leaves behind',
      `${PROBE}- { name: S, command: x, register: r } #\n- { name: T, command: "{{ r.rc }}" }`,
      'r } #',
      's } #',
      '~ S: register r → s',
    ],
    [
      'a package that moves to another task',
      '- { name: A, apt: { name: [a, b] } }\n- { name: B, apt: { name: [c] } }',
      /, b]|c]/g,
      ']',
      '− b',
    ],
    ['a script', '- { name: T, script: s.sh }\n#- files/s.sh\necho old', 'old', 'new', '~ T: the file it takes'],
    [
      'a vaulted value',
      '- { name: T, command: "{{ v }}" }\n#- vars/main.yml\nv: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3131',
      '3131',
      '3232',
      '~ T: command, through v:',
    ],
    ['a plugin', '- ping:\n#- library/m.py\nold', 'old', 'new', 'library/m.py has changed, and is a plugin'],
    [
      'a task behind an option',
      `- { package: { name: git }, when: extra }\n${OFF}`,
      'git',
      'curl',
      'debian-12, with extra: true:\n    + curl\n    − git',
    ],
    [
      'a branch of a template',
      `- template: { src: t.j2, dest: /f }\n${OFF}#- templates/t.j2\n{% if mode == 'fast' %}\nold\n{% endif %}`,
      'old',
      'new',
      'with mode: fast: ~ /f\n      @@ -1,1 +1,1 @@\n      -old\n      +new',
    ],
    [
      'a file behind an include',
      `- { include_tasks: a.yml, when: extra }\n${OFF}#- tasks/a.yml\n- include_tasks: b.yml\n#- tasks/b.yml\n- { name: T, command: old }`,
      'old',
      'new',
      "with extra: true: ~ T: command 'old' → 'new'",
    ],
    [
      'a file that an option names',
      `- include_tasks: "{{ mode }}.yml"\n${OFF}#- tasks/slow.yml\n- ping:\n#- tasks/fast.yml\n- { name: T, command: old }`,
      'old',
      'new',
      'with mode: fast: ~ T',
    ],
    [
      'a task after an early end',
      `- { meta: end_host, when: not extra }\n- { name: T, command: old }\n${OFF}`,
      'old',
      'new',
      'with extra: true: ~ T',
    ],
    [
      'a loop over an empty option',
      '- { name: T, command: "old {{ item }}", loop: "{{ users }}" }\n#- defaults/main.yml\nusers: []',
      'old',
      'new',
      '? T has changed, which could show with other values of users',
    ],
    [
      'a template that a result names',
      `${PROBE}- template: { src: "{{ r.stdout }}.j2", dest: /f }\n#- templates/t.j2\nold`,
      'old',
      'new',
      '? t.j2 has changed',
    ],
    [
      'a file that another module takes',
      '- synchronize: { src: site/, dest: /srv }\n#- files/site/index.html\nold',
      'old',
      'new',
      '? index.html has changed',
    ],
    [
      'a looked-up template',
      `${PROBE}- { name: T, command: "{{ lookup('template', 't.j2') }}" }\n#- templates/t.j2\nold {{ r.rc }}`,
      'old',
      'new',
      '~ T: command old {{ r.rc }} → new {{ r.rc }}',
    ],
    ['a handler that nothing notifies yet', '- ping:\n#- handlers/main.yml\n- { name: H, command: old }', 'old', 'new', '? H has changed'],
    [
      'a variable that only a skipped task reads',
      `- { name: T, command: "{{ v }}", when: extra }\n${OFF}#- vars/main.yml\nv: "{{ w }}"\nw: old`,
      'old',
      'new',
      'with extra: true: ~ T',
    ],
    [
      'a file that only a skipped task looks up',
      `- { name: T, command: "{{ v }}", when: extra }\n${OFF}v: "{{ lookup('file', 'f') }}"\n#- files/f\nold`,
      'old',
      'new',
      'with extra: true: ~ T',
    ],
    ['a task that only a tag runs', '- { name: T, command: old, tags: [never, wipe] }', 'old', 'new', 'with the tag wipe: ~ T'],
    ['a task that is tagged `never` alone', '- { name: T, command: old, tags: never }', 'old', 'new', '? T has changed'],
  ])('%s', async (_, role, from, to, text) => {
    expect(await diff(role, from, to)).toEqual({ status: 1, text: expect.stringContaining(text) });
  });
});

describe('no change', () => {
  test.each<[string, string, string | RegExp, string]>([
    ['key=value to YAML', '- service: name=a enabled=yes\n- file: path=/a mode=0644', /(\w+)=(\S+) (\w+)=(\S+)/g, '{ $1: $2, $3: $4 }'],
    ['with_items to loop', '- { command: "{{ item }}", with_items: [a, b] }', 'with_items', 'loop'],
    ['a renamed fact', `${PROBE}- set_fact: { old: "{{ r.rc }}" }\n- command: "{{ old }}"`, 'old', 'fresh'],
    [
      'a renamed local',
      `${PROBE}- template: { src: t.j2, dest: /f }\n#- templates/t.j2\n{% for old in r.stdout_lines %}{{ old }}{% endfor %}`,
      'old',
      'fresh',
    ],
    [
      'a task for another system',
      "- { command: old, when: extra and ansible_os_family == 'Suse' }\n#- defaults/main.yml\nextra: false",
      'old',
      'new',
    ],
  ])('%s', async (_, role, from, to) => {
    expect(await diff(role, from, to)).toEqual({ status: 0, text: 'no change on 1 host\n' });
  });

  test('says which changed files it has not read', async () => {
    const role = '- include_vars: "{{ ansible_os_family }}.yml"\n#- vars/Debian.yml\na: 1\n#- vars/Suse.yml\na: old';
    expect(await diff(role, 'old', 'new')).toEqual({
      status: 0,
      text: expect.stringContaining('not loaded, rendered or copied on these hosts: roles/new/vars/Suse.yml'),
    });
  });
});

test('a patch hides secrets, and says that one has changed', async () => {
  const role = `
    - template: { src: t.j2, dest: /f }
    - { copy: { content: "hush-old", dest: /g }, no_log: true }
    #- defaults/main.yml
    db_password: sesame-old
    #- templates/t.j2
    auth {{ db_password | b64encode }} {{ db_password }}`;
  for (const format of ['text', 'json', 'markdown'])
    expect((await diff(role, 'old', 'new', '--format', format)).text).not.toMatch(/sesame|c2VzYW1l|hush/);
  expect((await diff(role, 'old', 'new')).text).toMatch(/\/f changes in a part that is hidden\n.*\/g changes in a part/);
});

test('a patch cannot end its Markdown fence', async () => {
  const { text } = await diff('- copy: { src: f, dest: /f }\n#- files/f\n```\nold', 'old', '<b>', '--format', 'markdown');
  expect(text).toContain('  ````diff\n  @@ -1,2 +1,2 @@\n   ```\n  -old\n  +<b>\n  ````\n');
});

describe('a move', () => {
  const PROJECT = `
    #- site.yml
    - { hosts: all, roles: [app] }
    #- roles/app/tasks/main.yml
    - include_vars: "{{ item }}"
      with_first_found: ["{{ ansible_distribution | lower }}-{{ ansible_distribution_major_version }}.yml", default.yml]
    - { name: Install, apt: { name: [curl, software-properties-common] } }
    - { name: Configure, copy: { content: "user {{ user }}\\n", dest: /etc/app.conf } }
    - { name: Add users, debug: , when: users }
    #- roles/app/defaults/main.yml
    users: [ann]
    #- roles/app/vars/debian-12.yml
    user: www
    #- roles/app/vars/default.yml
    user: nobody`;

  test.each(['roles/app', 'site.yml', '.'])('of %s to another release starts with what breaks', async (path) => {
    const { status, stdout } = await rolecast(PROJECT, [
      'diff',
      path,
      '--host',
      'debian-12',
      '--other-host',
      'debian-13',
      '--ansible',
      '2.18',
    ]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/\(debian-12 → debian-13\): 1 thing newly breaks\n\nNewly breaks\n.*software-properties-common/);
    expect(stdout).toContain('roles/app/vars/debian-13.yml does not exist; the old release has debian-12.yml');
    expect(stdout).toMatch(/-user www\n +\+user nobody[^]*~ user "www" → "nobody"/);
  });

  test('to another Ansible', async () => {
    const { stdout } = await rolecast(PROJECT, [
      'diff',
      'site.yml',
      '--host',
      'debian-12',
      '--ansible',
      '2.16',
      '--other-ansible',
      '2.20',
      '--format',
      'json',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      before: 'ansible-core 2.16',
      hosts: [
        {
          tasks: [{ name: 'Add users', before: 'runs', after: 'fails' }],
          files: [],
          findings: expect.arrayContaining([expect.objectContaining({ change: 'added', severity: 'error' })]),
        },
      ],
    });
  });

  test.each([
    ['--other-host', 'debian-13'],
    ['--host', 'debian-12', '--other-host', 'debian-99'],
    ['--other-ansible', '9'],
    ['--other-ansible', '2.20', '--base', 'HEAD'],
  ])('refuses %s %s', async (...flags) =>
    expect(await rolecast(PROJECT, ['diff', 'site.yml', ...flags])).toMatchObject({ status: 2, stdout: '' }),
  );
});
