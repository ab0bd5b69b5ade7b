import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

const project = (task) => `
#- ansible.cfg
#- playbooks/p.yml
- hosts: all
  vars: { stack: ../conf/app, port: "{{ lookup('ini', 'port', file=playbook_dir ~ '/../conf/ports.ini') }}" }
  tasks:
    - { command: ls, register: found }
    - ${task}
#- conf/app/a.conf
old
#- conf/ports.ini
old
#- conf/other/b.conf
old
`;

async function diff(task, changed, target) {
  const { replace, rolecast } = repository(project(task));
  replace(changed, 'old', 'new');
  return rolecast('diff', target, '--base', 'HEAD', '--host', 'debian-12');
}

describe.each(['playbooks/p.yml', '.'])('diff %s, after a change to a file that no plan looks into', (target) => {
  const TASKS = [
    'synchronize: { src: ../conf/app/, dest: /srv }',
    'synchronize: { src: "{{ stack }}", dest: /srv }',
    'synchronize: { src: "{{ playbook_dir }}/../conf/app/*.conf", dest: /srv }',
    '{ synchronize: { src: ../conf/app/, dest: /srv }, when: found.rc == 0 }',
    'assemble: { src: ../conf/app, dest: /etc/app, remote_src: false }',
    'kubernetes.core.k8s: { src: ../conf/app/a.conf }',
    'kubernetes.core.k8s: { template: ../conf/app/a.conf }',
    'ansible.posix.patch: { src: ../conf/app/a.conf, dest: /etc/app }',
    '{ copy: { src: "../conf/app/{{ item }}", dest: /srv/ }, loop: "{{ found.stdout_lines }}" }',
    `debug: { msg: "{{ lookup('ini', 'port section=other file=../conf/app/a.conf') }}" }`,
    `debug: { msg: "{{ lookup('ansible.builtin.csvfile', 'web', file='../conf/app/a.conf') }}" }`,
    `debug: { msg: "{{ lookup('pipe', 'sha1sum ../conf/app/a.conf') }}" }`,
    '{ debug: { var: item }, with_community.general.filetree: "{{ playbook_dir }}/../conf/app/" }',
  ];

  it.each(TASKS)('says that it may differ: %s', async (task) => {
    const { status, stdout } = await diff(task, 'conf/app/a.conf', target);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/\? .*a\.conf has changed/)]);
  });

  it.each(TASKS)('finds no change in a folder beside it: %s', async (task) => {
    expect((await diff(task, 'conf/other/b.conf', target)).status).toBe(0);
  });

  it("follows a lookup in a variable's value", async () => {
    const { stdout } = await diff('command: serve {{ port }}', 'conf/ports.ini', target);
    expect(stdout).toContain('conf/ports.ini has changed, and is named in a lookup that Rolecast does not run');
  });

  it('shows a file that a wildcard takes', async () => {
    const { stdout } = await diff('{ copy: { src: "{{ item }}", dest: /srv/ }, with_fileglob: ../conf/app/* }', 'conf/app/a.conf', target);
    expect(stdout).toContain('~ /srv/a.conf');
  });
});

it("names a changed file that is spelt out and has no effect, in a project's all-clear", async () => {
  const { status, stdout } = await diff('debug: { msg: See b.conf }', 'conf/other/b.conf', '.');
  expect([status, stdout]).toEqual([0, expect.stringContaining('Changed, with no effect in these plans: conf/other/b.conf.')]);
});

it('takes no address for a file', async () => {
  const { replace, rolecast } = repository('#- tasks/main.yml\n- ufw: { rule: allow, src: "{{ network }}" }\n#- files/spare.txt\nold');
  replace('files/spare.txt', 'old', 'new');
  expect((await rolecast('diff', '.', '--base', 'HEAD', '--host', 'debian-12')).status).toBe(0);
});

it("gives no file's name to the list that a task loops over", async () => {
  const { replace, rolecast } = repository(`
#- roles/r/defaults/main.yml
sites: []
#- roles/r/tasks/main.yml
- { name: Write, template: { src: '{{ item }}.j2', dest: /etc/site }, with_items: '{{ sites }}' }
#- roles/r/templates/proxy.j2
old
`);
  replace('roles/r/templates/proxy.j2', 'old', 'new');
  const { status, stdout } = await rolecast('diff', 'roles/r', '--base', 'HEAD', '--host', 'debian-12');
  expect(status).toBe(1);
  expect(stdout).toContain('proxy.j2 has changed, which could show with other values of sites');
  expect(stdout).not.toContain('sites: proxy');
});
