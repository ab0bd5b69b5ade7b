import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

const PROJECT = `
#- ansible.cfg
#- README.md
Notes.
#- web.yml
- { hosts: web, roles: [shared, web] }
#- all.yml
- import_playbook: db.yml
#- db.yml
- { hosts: db, roles: [db], tasks: [{ name: Send, copy: { src: conf/db.ini, dest: /etc/db.ini } }] }
#- conf/db.ini
size = old
#- group_vars/db.yml
size: old
#- roles/shared/defaults/main.yml
port: 80
#- roles/web/tasks/main.yml
- { name: Serve, command: 'serve {{ port }}' }
#- roles/db/tasks/main.yml
- { name: Store, command: 'store {{ size }}' }
#- roles/spare/meta/main.yml
dependencies: [shared]
#- roles/spare/tasks/main.yml
- { name: Wait, command: 'wait {{ port }}' }
`;

function start(fixture = PROJECT) {
  const repo = repository(fixture);
  const diff = (...flags) => repo.rolecast('diff', '.', '--base', 'HEAD', '--host', 'debian-12', ...flags);
  const summary = async () => {
    const { status, stdout } = await diff('--format', 'json');
    const { compared, hosts } = JSON.parse(stdout);
    const changes = hosts.flatMap((host) => [...host.tasks, ...host.arguments, ...host.files].map(({ name, dest }) => name ?? dest));
    return { status, compared, changes };
  };
  return { ...repo, diff, summary };
}

describe('rolecast diff of a project against a commit', () => {
  it.each([
    ['roles/web/tasks/main.yml', 'serve {{', ['web.yml', 'roles/web'], ['Serve']],
    ['roles/shared/defaults/main.yml', '80', ['web.yml', 'roles/shared', 'roles/spare'], ['Serve', 'Wait']],
    ['db.yml', '/etc/db.ini', ['all.yml'], ['Send', '/etc/db.ini', '/etc/db.ini1']],
    ['conf/db.ini', 'old', ['all.yml'], ['/etc/db.ini']],
    ['group_vars/db.yml', 'old', ['all.yml', 'web.yml', 'roles/spare'], ['Store']],
  ])('compares what a change to %s may affect, and shows each change once', async (path, text, compared, changes) => {
    const { replace, summary } = start();
    replace(
      path,
      text,
      text.replace(/\w+( \{\{)?$/, (end) => end.replace(/\w+/, '$&1')),
    );
    const result = await summary();
    expect({ ...result, changes: result.changes.sort() }).toEqual({ status: 1, compared, changes: changes.toSorted() });
  });

  it('says which changed files nothing names', async () => {
    const { replace, diff } = start();
    replace('README.md', 'Notes', 'More');
    replace('web.yml', '- {', '# A comment.\n- {');
    const { status, stdout } = await diff();
    expect([status, stdout.replace(/^.*? (?=\(HEAD)/, '')]).toEqual([
      0,
      '(HEAD → working tree): no role or playbook is affected\n  Changed, and named by no role or playbook: README.md.\n',
    ]);
  });

  it('shows a playbook that is new, and a role that is gone', async () => {
    const { put, remove, summary } = start();
    put('new.yml', '- { hosts: web, tasks: [{ name: Greet, command: echo }] }');
    remove('roles/spare');
    expect(await summary()).toEqual({ status: 1, compared: ['new.yml', 'roles/spare'], changes: ['Greet', 'Wait'] });
  });

  it.each([
    ['a name that is all template', "include_role: { name: '{{ chosen }}' }, vars: { other: 1 }"],
    ['a path', "include_vars: '{{ playbook_dir }}/roles/shared/{{ part }}/main.yml'"],
  ])('follows %s to a role', async (_, task) => {
    const { replace, summary } = start(`${PROJECT}#- more.yml\n- { hosts: web, tasks: [{ ${task} }] }`);
    replace('roles/shared/defaults/main.yml', '80', '81');
    expect((await summary()).compared).toContain('more.yml');
  });

  it('keeps to the folder that is named', async () => {
    const { replace, rolecast } = start();
    replace('roles/shared/defaults/main.yml', '80', '81');
    const { stdout } = await rolecast('diff', 'roles', '--base', 'HEAD', '--host', 'debian-12');
    expect(stdout).toMatch(/~ Serve: [^]*\nCompared: shared, spare, web\.\n$/);
  });

  it('fails over a file that the change has broken, and not over one that was broken before', async () => {
    const { put, replace, commit, diff } = start();
    put('roles/web/tasks/main.yml', '- name: [');
    expect(await diff()).toMatchObject({ status: 2, stderr: expect.stringMatching(/^roles\/web\/tasks\/main.yml:1: .*\n$/) });
    commit();
    replace('group_vars/db.yml', 'old', 'new');
    expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringContaining('Not planned: roles/web/tasks/main.yml:1') });
  });

  it('refuses an entry point', async () => {
    expect(await start().diff('--tasks-from', 'other')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('belongs to one role'),
    });
  });

  it.each(['text', 'markdown'])('counts the notes that %s leaves out, and puts new gaps first', async (format) => {
    const imports = (count) => Array.from({ length: count }, (_, at) => `- import_playbook: '{{ base }}/absent${at}.yml'\n`).join('');
    const { put, diff } = start(`${PROJECT}#- more.yml\n- { hosts: web, roles: [web] }\n${imports(12)}`);
    put('more.yml', `- { hosts: web, roles: [web] }\n${imports(13)}`);
    const { stdout } = await diff('--format', format);
    expect(stdout.match(/Not planned.*/g)[0]).toContain('absent12');
    expect(stdout).toMatch(/… and \d+ more notes/);
  });

  it('gives one note to the roles that both versions lack, and one to their encrypted files', async () => {
    const vault = (name) => `#- group_vars/all/${name}.yml\n$ANSIBLE_VAULT;1.1;AES256\n3030\n`;
    const { replace, diff } = start(`${PROJECT}${vault('keys')}${vault('users')}#- more.yml\n- { hosts: web, roles: [ntp, swap] }`);
    replace('more.yml', 'swap', 'swap, mail');
    expect(JSON.parse((await diff('--format', 'json')).stdout).notes).toEqual([
      'Not planned in working tree: more.yml:1: What follows may depend on the role mail, which is not in the project.',
      'Encrypted, and taken to define only names that nothing else defines: group_vars/all/keys.yml, group_vars/all/users.yml.',
      'Roles that are not in the project, on which later tasks may depend: ntp, swap.',
    ]);
  });
});

it("names a variable without effect in a project's all-clear, though only one playbook has it", async () => {
  const { replace, diff } = start(PROJECT.replace('size: old', 'size: old\nunused: 1'));
  replace('group_vars/db.yml', 'unused: 1', 'unused: 2');
  const { status, stdout } = await diff();
  expect([status, stdout]).toEqual([0, expect.stringContaining('Changed in value, with no effect in these plans: unused.')]);
});

it.each([
  ['new.yml', 'Tasks\n  debian-12: + Need a user (fails: '],
  ['web.yml', 'Newly breaks\n  debian-12: ✗ Need a user now fails'],
])('takes a guard on an input for a break only where something ran before: %s', async (path, line) => {
  const { put, diff } = start();
  put(path, '- { hosts: web, tasks: [{ name: Need a user, assert: { that: user is defined } }] }');
  const { stdout } = await diff();
  expect(stdout).toContain(line);
  expect(stdout.includes('new failures')).toBe(path === 'web.yml');
});

it('names a changed file once, though a linked folder gives it two names', async () => {
  const { top, put, commit, diff } = start(`${PROJECT}#- group_vars/idle.yml\nsize: old\n#- more/site.yml\n- { hosts: web, roles: [web] }`);
  symlinkSync('../group_vars', `${top}/more/group_vars`);
  commit();
  put('group_vars/idle.yml', 'size: new');
  expect((await diff()).stdout.match(/idle\.yml/g)).toHaveLength(1);
});

it('takes a new role that asks for an argument for no break', async () => {
  const { write, diff } = start();
  write(`
#- roles/new/defaults/main.yml
ports:
#- roles/new/meta/argument_specs.yml
argument_specs: { main: { options: { ports: { type: list, required: true } } } }
#- roles/new/tasks/main.yml
- { name: Open, command: 'open {{ ports | first }}' }
`);
  const { stdout } = await diff();
  expect(stdout).toContain('+ Open (fails: ');
  expect(stdout).not.toContain('Newly breaks');
});
