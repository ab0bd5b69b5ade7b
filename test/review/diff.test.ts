import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

const TASKS = 'roles/web/tasks/main.yml';
const PROJECT = `
  #- .rolecast.yml
  hosts: [debian-12, debian-13, rocky-9]
  #- site.yml
  - hosts: all
    roles:
      - { role: web, web_port: 80 }
  #- ${TASKS}
  - name: Install
    package: { name: [nginx, curl] }
  - name: Helpers
    apt: { name: software-properties-common }
    when: ansible_facts.os_family == 'Debian'
  - name: Configure
    copy: { dest: /etc/web.conf, content: "port {{ web_port | default(1) }}" }
`;

const start = (fixture = PROJECT) => {
  const repo = repository(fixture);
  return { ...repo, diff: (...args: string[]) => repo.rolecast('diff', 'roles/web', '--base', 'HEAD', ...args) };
};

describe('rolecast diff', { timeout: 60_000 }, () => {
  it('finds no difference in comments, line ends and moved tasks', async () => {
    const { diff, replace, put } = start();
    replace(TASKS, '- name: Install\n  package: { name: [nginx, curl] }', '# Packages\n- import_tasks: install.yml');
    put('roles/web/tasks/install.yml', '- name: Install\r\n  ansible.builtin.package:\r\n    name: [curl, nginx]\r\n');
    expect(await diff()).toEqual({ status: 0, stderr: '', stdout: 'web (HEAD → working tree): no change on 3 hosts\n' });
  });

  const ROLE = '#- meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: ["9"] }] }\n#- defaults/main.yml\nwanted: false';
  const changing = async (task, old, text, ...flags) => {
    const repo = repository(`${ROLE}\n#- tasks/main.yml\n- name: Say\n  ${task}`);
    repo.replace('tasks/main.yml', old, text);
    return (await repo.rolecast('diff', '.', '--base', 'HEAD', ...flags)).stdout;
  };

  it.each([
    ["ansible_architecture == 'aarch64'", 'with the architecture aarch64 and wanted: true'],
    ["ansible_selinux.status == 'disabled'", 'with SELinux disabled and wanted: true'],
  ])('shows, once, a change that takes an option and a host on which %s', async (test, under) => {
    const stdout = await changing(`command: "echo {{ 'old' if ${test} else 'same' }}"\n  when: wanted`, 'old', 'new');
    expect(stdout).toContain(`all hosts, ${under}: ~ Say`);
    expect(stdout).not.toContain('May differ');
  });

  it('does not repeat a change for another architecture', async () => {
    const stdout = await changing('command: "fetch v1 {{ ansible_architecture }}"', 'v1', 'v2');
    expect(stdout).toContain('v2 x86_64');
    expect(stdout).not.toContain('aarch64');
  });

  it('says that a change names a system which was not compared, unless the hosts were chosen', async () => {
    const change = ["ping:\n  when: ansible_distribution != 'OracleLinux'", "!= 'OracleLinux'", "!= 'Amazon'"];
    expect(await changing(...change)).toMatch(/no change .*, in what was compared\n.* names Amazon and OracleLinux, which none/);
    expect(await changing(...change, '--host', 'rocky-9')).toMatch(/no change on 1 host\n$/);
  });

  it('names a variable whose new value shows in no plan, but not one that is only spelt anew or renamed', async () => {
    const repo = repository(`${ROLE}\nport: 80\nurl: "h:{{port}}"\nold_name: 1\n#- tasks/main.yml\n- ping:`);
    const stdout = async () => (await repo.rolecast('diff', '.', '--base', 'HEAD')).stdout;
    repo.replace('defaults/main.yml', '{{port}}', '{{ port }}');
    repo.replace('defaults/main.yml', 'old_name', 'new_name');
    expect(await stdout()).toMatch(/no change on \d hosts?\n$/);
    repo.commit();
    repo.replace('defaults/main.yml', '80', '8080');
    expect(await stdout()).toMatch(/no change .*, in what was compared\n +Changed in value, with no effect in these plans: port\.\n$/);
  });

  it('sees a change to a dotfile that an option turns on, and none in the clutter beside it', async () => {
    const task = '- template: { src: .bashrc.j2, dest: /root/.bashrc }\n  when: wanted';
    const repo = repository(
      `${ROLE}\n#- tasks/main.yml\n- import_tasks: x.yml\n#- tasks/x.yml\n${task}\n#- templates/.bashrc.j2\nold\n#- templates/.vimrc\nold`,
    );
    const stdout = async () => (await repo.rolecast('diff', '.', '--base', 'HEAD')).stdout;
    for (const name of ['.gitkeep', '.DS_Store', '..bashrc.j2.swp']) repo.put(`templates/${name}`, 'x');
    expect(await stdout()).toMatch(/no change on \d hosts?\n$/);
    repo.replace('templates/.vimrc', 'old', 'new');
    expect(await stdout()).toContain('not loaded, rendered or copied on these hosts: templates/.vimrc.');
    repo.replace('templates/.bashrc.j2', 'old', 'new');
    expect(await stdout()).toMatch(/with wanted: true.*\/root\/\.bashrc/);
  });

  it('lists what changes, each under its hosts', async () => {
    const { diff, replace } = start();
    replace(TASKS, "== 'Debian'", "== 'Debian' and ansible_facts.distribution_major_version != '13'");
    replace(TASKS, 'curl', 'wget');
    replace('site.yml', '80', '8080');
    const { status, stdout } = await diff();
    expect(status).toBe(1);
    expect(stdout.replace(/(?<=gone\)).*/, '')).toBe(`web (HEAD → working tree): changes on 3 of 3 hosts

Packages
  all hosts:
    − curl
    + wget
  debian-13: − software-properties-common

Files
  all hosts: ~ /etc/web.conf  ${TASKS}:6
      @@ -1,1 +1,1 @@
      -port 80
      +port 8080

Tasks
  debian-13: − Helpers

Variables
  all hosts: ~ web_port 80 → 8080  site.yml:3

Findings
  debian-13: − no-such-package (error, gone)
`);
  });

  it('puts a new failure in the headline, and gives versioned JSON', async () => {
    const { diff, replace } = start();
    replace(TASKS, "  when: ansible_facts.os_family == 'Debian'\n", '');
    expect((await diff()).stdout).toMatch(
      /changes on 1 of 3 hosts, new failures on 1\n\nNewly breaks\n +rocky-9:\s+✗ Helpers now fails, and the run stops there: /,
    );
    expect(JSON.parse((await diff('--format', 'json')).stdout)).toMatchObject({
      version: 1,
      before: 'HEAD',
      changed: true,
      hosts: [
        { host: 'debian-12', changed: false, tasks: [] },
        {},
        { host: 'rocky-9', tasks: [{ name: 'Helpers', change: 'added', before: null, after: 'fails', file: TASKS, line: 3 }] },
      ],
    });
  });

  it('gives the reach of a change in a fleet', async () => {
    const { rolecast, replace } = start(`
      #- .rolecast.yml
      fleet: { all: debian-12 }
      #- ansible.cfg
      [defaults]
      inventory = hosts.ini
      #- hosts.ini
      [web]
      web[1:12]
      [db]
      db1
      #- host_vars/web7.yml
      workers: 8
      #- site.yml
      - { hosts: web, roles: [web] }
      - { hosts: db, tasks: [ping: ] }
      #- ${TASKS}
      - { template: { src: nginx.conf.j2, dest: /etc/nginx/nginx.conf }, notify: Reload }
      #- roles/web/handlers/main.yml
      - { name: Reload, command: nginx -s reload }
      #- roles/web/templates/nginx.conf.j2
      user www; workers {{ workers | default(2) }};`);
    const headline = async (path: string) => (await rolecast('diff', path, '--base', 'HEAD')).stdout.split('\n')[0];
    replace('host_vars/web7.yml', '8', '9');
    expect(await headline('site.yml')).toContain(': nginx.conf changes on 1 machine of web; 1 handler would fire');
    replace('roles/web/templates/nginx.conf.j2', 'www', 'nginx');
    for (const path of ['site.yml', 'roles/web'])
      expect(await headline(path)).toContain(': nginx.conf changes on 12 machines of web; 1 handler would fire');
  });

  it('takes a setting of ansible.cfg for a change, and not a comment', async () => {
    const { diff, put } = start(`${PROJECT}  #- ansible.cfg\n  [privilege_escalation]\n  become = no`);
    put('ansible.cfg', '[privilege_escalation]\n; Not here\nbecome=no\n');
    expect((await diff()).status).toBe(0);
    put('ansible.cfg', '[privilege_escalation]\nbecome = yes\n');
    expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringContaining('? ansible.cfg has changed') });
  });

  it('tells a renamed task from a new one', async () => {
    const { diff, replace } = start();
    replace(TASKS, 'Configure', 'Set up');
    expect((await diff()).stdout).toContain('Tasks\n  all hosts: ~ Set up (was named Configure)');
  });

  it('does not call a task gone that is only reached less often', async () => {
    const { diff, put } = start(
      `#- ${TASKS}\n- import_tasks: get.yml\n- import_tasks: get.yml\n#- roles/web/tasks/get.yml\n- { name: Fetch, ping: }`,
    );
    put(TASKS, '- import_tasks: get.yml\n');
    expect((await diff()).stdout).toContain('Tasks\n  all hosts: ~ Fetch is reached less often\n');
  });

  it('shows no secret in any format', async () => {
    const tasks = (word: string, wasHidden: boolean) => `
      #- ${TASKS}
      - { name: Always, command: login ${word}, no_log: true }
      - { name: Once, command: login ${word}, no_log: ${wasHidden} }
      - { name: Remember, set_fact: { word: ${word} }, no_log: true }
      - { name: Use, command: "login {{ word }}" }
      - { name: Named, user: { name: app, password: ${word} } }
      - { name: Private, pip: { name: ${word} }, no_log: true }
      - { name: Public, pip: { name: requests }, no_log: ${!wasHidden} }
    `;
    const { diff, write } = start(tasks('sesame1', true));
    write(tasks('sesame2', false));
    for (const format of ['text', 'json', 'markdown']) {
      const { stdout } = await diff('--format', format);
      expect(stdout).not.toMatch(/sesame|requests/);
      for (const name of ['Always', 'Once', 'Remember', 'Use', 'Named', 'Private']) expect(stdout).toContain(name);
    }
  });

  it('plans both sides on the hosts and in the scenario of today', async () => {
    const { diff, put } = start();
    put('.rolecast.yml', 'scenarios:\n  new: { hosts: [next], inventory: hosts.ini }\ncustom_hosts:\n  next: { like: debian-13 }\n');
    put('hosts.ini', '[web]\na\n');
    expect(await diff('--scenario', 'new')).toMatchObject({ status: 0, stdout: expect.stringContaining('on 1 host') });
  });

  it('handles a role that is new, and one that is gone', async () => {
    const { diff, rolecast, put, remove } = start();
    put('roles/db/tasks/main.yml', '- package: { name: postgresql }\n');
    expect((await rolecast('diff', 'roles/db', '--base', 'HEAD')).stdout).toMatch(/It is new since HEAD[^]*all hosts: \+ postgresql/);
    remove('roles/web');
    expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringMatching(/removed since HEAD[^]*− nginx/) });
    expect(await rolecast('diff', 'roles/bd', '--base', 'HEAD')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('does not exist'),
    });
  });

  it('follows a call that moved down its file, and names one that moved to another', async () => {
    const { diff, put, remove } = start();
    put('site.yml', '- hosts: all\n  roles:\n    - { role: web, web_port: 443 }\n    - { role: web, web_port: 80 }\n');
    expect((await diff('--call-site', 'site.yml:4')).status).toBe(0);
    remove('site.yml');
    put('web.yml', '- hosts: all\n  roles: [{ role: web, web_port: 80 }]\n');
    expect(await diff()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('as site.yml calls it before, and as web.yml calls it after'),
    });
  });

  it('refuses a broken working tree, and only notes a broken base', async () => {
    const { diff, put, commit } = start();
    put(TASKS, '- name: [\n');
    expect(await diff()).toMatchObject({ status: 2, stderr: expect.stringContaining(`${TASKS}:`) });
    commit();
    put(TASKS, '- ping:\n');
    expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringContaining('Not planned in HEAD') });
  });

  it('says once that a host is too old for the new Ansible', async () => {
    const { rolecast, put } = start();
    put('.rolecast.yml', 'hosts: [debian-12, opensuse-leap-15.6]');
    for (const path of ['.', 'site.yml']) {
      const { stdout } = await rolecast('diff', path, '--ansible', '2.16', '--other-ansible', '2.22');
      expect([stdout.includes('1 thing newly breaks'), stdout.match(/unmanageable-host/g)?.length]).toEqual([true, 1]);
    }
  });

  it('keeps the patch release that the project pins on both sides of a move to another host', async () => {
    const { rolecast, put } = start();
    put('requirements.txt', 'ansible-core==2.15.3\n');
    put(TASKS, `- ping:\n  when: "'{{ ansible_distribution }}' == 'Debian'"\n`);
    const { stdout } = await rolecast('diff', 'roles/web', '--host', 'debian-12', '--other-host', 'ubuntu-22.04');
    expect(stdout).toContain('ubuntu-22.04: − ping');
  });

  it('blames neither side of a move for a role that both lack, and gives no plain all-clear', async () => {
    const { rolecast, put } = start();
    put('site.yml', '- { hosts: all, roles: [absent] }');
    const { stdout } = await rolecast('diff', 'site.yml', '--host', 'debian-12', '--other-host', 'debian-13');
    expect(stdout).toMatch(/, in what was compared\n {2}Not planned: site.yml:1: /);
  });

  it('names a missing role once', async () => {
    const { rolecast, put } = start(PROJECT.replace('- { role: web,', '- absent\n      - { role: web,'));
    put(TASKS, '- ping:');
    const { stdout, stderr } = await rolecast('diff', 'site.yml', '--base', 'HEAD');
    expect([stdout.match(/the role absent/g)?.length, stderr]).toEqual([1, '']);
  });

  it('names an unread file of the other role where it is', async () => {
    const { rolecast, put } = start();
    put('roles/old/tasks/main.yml', '- ping:');
    put('roles/old/tasks/extra.yml', '- ping:');
    expect((await rolecast('diff', 'roles/web', '--other', 'roles/old')).stdout).toContain('on these hosts: roles/old/tasks/extra.yml.');
  });

  it('compares two roles, two entry points, and a playbook', async () => {
    const { rolecast, put, replace } = start();
    put('roles/old/tasks/main.yml', '- name: Install\n  package: { name: [nginx, lynx] }\n');
    put('roles/web/tasks/upgrade.yml', '- name: Install\n  package: { name: [nginx, curl], state: latest }\n');
    expect((await rolecast('diff', 'roles/web', '--other', 'roles/old')).stdout).toMatch(
      /\(roles\/old → roles\/web\)[^]*\+ curl\n {4}− lynx/,
    );
    expect((await rolecast('diff', 'roles/web', '--other-tasks-from', 'upgrade')).stdout).toMatch(
      /\(upgrade → main\)[^]*~ nginx \(latest → present\)/,
    );
    replace(TASKS, 'curl', 'wget');
    expect((await rolecast('diff', 'site.yml', '--base', 'main')).stdout).toContain('+ wget');
    for (const flags of [[], ['--base', 'HEAD', '--other', 'roles/old']])
      expect((await rolecast('diff', 'roles/web', ...flags)).status).toBe(2);
  });

  it("writes Markdown of bounded size, in which a role's text stays text", async () => {
    const { diff, put } = start();
    const many = Array.from({ length: 900 }, (_, index) => `- { name: Task number ${index}, ping: }\n`).join('');
    put(TASKS, `- name: "</details> \`x\` @all\\n# [a](b)"\n  debug:\n${many}`);
    const { stdout } = await diff('--format', 'markdown');
    expect(stdout).toContain('### `web`: changes on 3 of 3 hosts\n\n**Packages**');
    expect(stdout).toContain('``</details> `x` @all # [a](b)``');
    expect(stdout).toMatch(/<details><summary><b>Tasks<\/b>: 904 changes[^]*… and \d+ more/);
    expect(stdout.length).toBeLessThan(20_000);
  });
});
