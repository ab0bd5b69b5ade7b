import { describe, expect, test } from 'vitest';
import { isSecretName } from '../../server/src/base/secret-patterns';
import { Secrets } from '../../server/src/base/secrets';
import { findingsOf } from '../rules/harness';
import { rolecast } from '../support/project';

const HOST = ['--host', 'debian-12'];

test('names of secrets', () => {
  const secret =
    'password db_password mysql_pwd apiToken X-Api-Key PGPASSWORD Authorization secret_key_base db_password_prod requirepass token2';
  const open =
    'password_file update_password proxy_pass server_tokens kube_token_dir NOPASSWD key ssh_public_key bypass secret_name passive';
  expect(secret.split(' ').filter((name) => !isSecretName(name))).toEqual([]);
  expect(open.split(' ').filter(isSecretName)).toEqual([]);
});

test.each([
  ['git+https://ci:s3@cret@git.example.org/a.git', 'git+https://ci:‹secret›@git.example.org/a.git'],
  ['https://example.org/?a=1&access_token=abcd&b=2', 'https://example.org/?a=1&access_token=‹secret›&b=2'],
  ['curl -H "Authorization: Basic dTpw" x', 'curl -H "Authorization: Basic ‹secret›" x'],
  ['login --password abcd --user me', 'login --password ‹secret› --user me'],
  ['user = me\npassword = "a b"\n', 'user = me\npassword = "‹secret›"\n'],
  ['useToken: false,', undefined],
  ['passwd: files\nPasswordAuthentication no\n%sudo ALL=NOPASSWD: ALL\nssh://git@example.org/a\nkey_password: "{{ a }}"', undefined],
])('credentials in %j', (text, masked) => expect(new Secrets().mask(text)).toBe(masked ?? text));

test('a secret that is one sign leaves punctuation alone, and one that is a word leaves the names of variables', () => {
  const said = (password: string) =>
    findingsOf(
      `- { debug: , when: [wanted_by_postgresql, "password ~ '_x'"] }\n#- defaults/main.yml\nwanted_by_postgresql: false\npassword: "${password}"`,
      { hosts: ['debian-12'] },
    ).map(({ message }) => message.replace(/\(.*\)/, ''));
  expect(said('other')).toEqual([expect.stringContaining('`wanted_by_postgresql: true`')]);
  expect([said('.'), said('postgres')]).toEqual([said('other'), said('other')]);
  const secrets = new Secrets();
  secrets.add('postgres');
  expect(secrets.mask('postgres_x postgres_y postgres', (word) => word !== 'postgres_y')).toBe('postgres_x ‹secret›_y ‹secret›');
});

test('a secret that is a word leaves the names of modules and collections', () => {
  const finding = findingsOf('- community.postgresql.postgresql_user: { name: app, password: postgres, priv: ALL }').at(-1);
  expect(finding?.message).toMatch(/`postgresql_user` was removed in community.postgresql 4.*`postgresql_privs`/);
});

describe('a secret is followed through expressions', () => {
  // Plain words, which only the plan can tell from other text.
  const ROLE = `
    - set_fact: { copy: "{{ password | b64encode }}", open: "{{ users[0].name | upper }}" }
    - set_fact: { all: "{{ all | default([]) + [item.password | reverse] }}" }
      loop: "{{ users }}"
    - set_fact: { kept: "{{ plain }}" }
      no_log: true
    - debug: { msg: "{{ password }}!" }
      register: said
    #- defaults/main.yml
    password: swordfish
    pin_password: 987654
    plain: marlin
    indirect: { token: "{{ plain }}" }
    users: [{ name: shop, password: haddock }]
    url: "https://ci:{{ plain }}@example.org/a"`;

  test.each([
    ["'-p' ~ password ~ ' db'", "'-p‹secret› db'"],
    ["'Basic ' ~ (('me:' ~ password) | b64encode)", "'Basic ‹secret›'"],
    ["'x' ~ password[:3]", "'x‹secret›'"],
    ['password.upper()', "'‹secret›'"],
    ["password | hash('sha1')", "'‹secret›'"],
    ["lookup('vars', 'pass' ~ 'word')", "'‹secret›'"],
    ['users | to_json', `'[{"name": "shop", "password": "‹secret›"}]'`],
    ['users | to_json | b64encode', "'‹secret›'"],
    ["users | map(attribute='name') | join | upper", "'SHOP'"],
    ['indirect', "{'token': '‹secret›'}"],
    ['url', "'https://ci:‹secret›@example.org/a'"],
    ["url | urlsplit('password')", "'‹secret›'"],
    ["url | urlsplit('hostname')", "'example.org'"],
    ['[copy, all, open, kept | upper]', "['‹secret›', ['‹secret›'], 'SHOP', '‹secret›']"],
    ['said.msg', "'‹secret›!'"],
    ['pin_password + 1', "'‹secret›'"],
    ['password | length', '9'],
    ['plain', "'marlin'"],
  ])('%s', async (source, shown) => expect((await rolecast(ROLE, ['eval', source, ...HOST])).stdout).toBe(`${shown}\n`));
});

test('a secret stays out of the fault in what a debug shows', async () => {
  const role = '- debug: { var: "[shown] | combine({})" }\n#- defaults/main.yml\npassword: swordfish\nshown: "{{ password | upper }}"';
  const { stdout } = await rolecast(role, ['plan', '.', ...HOST, '--format', 'json']);
  expect(JSON.parse(stdout).hosts[0].tasks).toMatchObject([{ verdict: 'fails', reason: expect.stringContaining('‹secret›') }]);
  expect(stdout).not.toContain('SWORDFISH');
});

describe('planted secrets', () => {
  const role = (name: string, word: string) => `
    #- roles/${name}/tasks/main.yml
    - name: Probe by key
      debug: { msg: "{{ {'a': 1}[key_a] }}" }
      no_log: true
    - name: Probe what no_log reads
      ping:
      when: key_a | length > 1
    - name: Probe the version
      ping:
      when: db_password is version('1', '>')
    - name: Probe the package
      package: { name: "{{ key_b }}" }
      no_log: true
    - set_fact: { kept: "{{ key_c }}", encoded: "{{ db_password | replace('a', 'aa') }}" }
      no_log: true
    - name: Probe the agent
      pip: { name: "agent-{{ kept }}", virtualenv: /opt/agent }
    - name: Probe the users
      command: "adduser {{ item.name }} {{ item.password }} {{ encoded }}"
      loop: "{{ users }}"
      when: item.password != '' and item
    - name: Probe the header
      uri: { url: "https://ci:decoyurl${word}@example.org/", headers: { Authorization: Bearer decoyheader${word} } }
      when: ansible_os_family == 'Redhat' or users
    - name: Probe inline
      command: login decoyinline${word} {{ ansible_os_familly }}
      no_log: true
    - name: Probe the file
      template: { src: app.conf.j2, dest: /etc/app.conf }
    - name: Probe the guard
      fail: { msg: "{{ db_password }} is too weak" }
    #- roles/${name}/templates/app.conf.j2
    login {{ db_password }} {{ users[0].password | lower }}
    #- roles/${name}/defaults/main.yml
    db_password: decoyolder${word}
    db_password: decoy phrase${word}
    key_a: decoya${word}
    key_b: decoyb${word}
    key_c: decoyc${word}
    users: [{ name: shop, password: decoyuser${word} }]`;
  const PROJECT =
    role('old', 'one') +
    role('new', 'two') +
    `
    #- .rolecast.yml
    tests: [{ path: roles/new, hosts: debian-12, nothing_fails: true, installs: [agent] }]`;
  const formats = (command: string, all: string) => all.split(' ').map((format) => `${command} --format ${format}`);

  test.each([
    ...formats('check .', 'text json sarif github gitlab'),
    ...formats('plan roles/new', 'text json markdown'),
    ...formats('diff roles/new --other roles/old', 'text json markdown'),
    ...formats('cover roles/new', 'text json'),
    ...formats('render roles/new', 'text json'),
    ...formats('diff roles/new --other-host rocky-9', 'text json markdown'),
    ...formats('test', 'text json junit'),
    'check . --coverage',
    'plan roles/new --explain Probe',
  ])('%s shows none', async (line) => {
    const { stdout, stderr } = await rolecast(PROJECT, [...line.split(' '), ...(line.startsWith('test') ? [] : HOST)]);
    expect(stdout).not.toBe('');
    expect((stdout + stderr).match(/.{0,60}(decoy|phrase).*/g)).toBeNull();
  });

  test('one that is written in a file is hidden wherever it turns up', async () => {
    const { stdout } = await rolecast('- { name: Use Tr0ub4dor, ping: }\n#- defaults/main.yml\napi_token: Tr0ub4dor', [
      'plan',
      '.',
      ...HOST,
    ]);
    expect(stdout).toContain('Use ‹secret›');
  });

  test.each(['useToken: false,', 'token=false,', 'password=null,', 'password=:false,'])(
    '`%s` in a file leaves JSON valid',
    async (line) => {
      const role = `- template: { src: a.j2, dest: /etc/a }\n- apt: { name: tar }\n#- templates/a.j2\n${line}`;
      const { stdout } = await rolecast(role, ['check', '.', '--host', 'rocky-9', '--format', 'json']);
      expect(JSON.parse(stdout).findings).toMatchObject([{ rule: 'wrong-module' }]);
    },
  );

  test('a weak one does not hide the same word elsewhere', async () => {
    const { stdout } = await rolecast('- apt: { name: postgresql }\n#- defaults/main.yml\ndb_password: postgres', ['plan', '.', ...HOST]);
    expect(stdout).toContain('postgresql');
  });
});

test.each(['text', 'json', 'markdown'])('a name is no command for a terminal or a runner, in %s', async (format) => {
  const role = '- { name: "a\\e[31m \\x9b \\u202e ##[error]b", ping: }\n- { name: "::error::c", ping: }';
  const { stdout } = await rolecast(role, ['plan', '.', ...HOST, '--format', format]);
  expect(stdout.replaceAll('\n', ' ')).not.toMatch(/[\p{Cc}\u202e]|##\[/u);
  expect(stdout).not.toMatch(/^\s*::/m);
  if (format === 'json') expect(JSON.parse(stdout).hosts[0].tasks[0].name).toBe('a\u001b[31m \u009b \u202e ##[error]b');
});

test('masks the letters of a secret that a template loops over', async () => {
  const { stdout } = await rolecast(
    `
    - template: { src: a.j2, dest: /etc/a }
    #- defaults/main.yml
    api_token: QZXW
    #- templates/a.j2
    {% for letter in api_token %}{{ letter }}-{% endfor %}`,
    ['render', '.', '--host', 'debian-12'],
  );
  expect(stdout).toContain('‹secret›');
  expect(stdout).not.toMatch(/[QZXW]/);
});
