import { describe, expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { openPanel } from './support';

const TASKS = 'roles/web/tasks/main.yml';
const DEPLOYMENT = `
  #- ansible.cfg
  [defaults]
  inventory = hosts.ini
  #- hosts.ini
  [web]
  web1
  web2
  [db]
  db1
  #- group_vars/web.yml
  wants_tls: true
  #- Vagrantfile
  Vagrant.configure("2") { |config| config.vm.box = "debian/bookworm64" }
  #- site.yml
  - { hosts: all, roles: [web] }
  #- ${TASKS}
  - { name: TLS, package: { name: openssl }, when: wants_tls | default(false) }
  - { name: Extra, include_role: { name: elsewhere } }
  - { name: Web, package: { name: httpd } }`;

describe('a deployment', () => {
  it('says on what basis its systems are checked, and takes a group’s system', async () => {
    const { ask, config, view } = await openPanel(DEPLOYMENT, TASKS);
    const before = await ask('systems', {});
    expect(before).toMatchObject({ summary: 'Debian 12', basis: 'inferred', groups: expect.arrayContaining(['web', 'db', 'all']) });
    expect(before.members[0]).toMatchObject({ who: 'web (2 machines)', evidence: [{ place: { path: '/project/Vagrantfile' } }] });
    await ask('setSystem', { names: ['db'], hosts: ['rocky-9'] });
    expect(config()).toBe('version: 1\nfleet:\n  db: rocky-9\n');
    expect((await ask('systems', {})).members.map(({ who, systems, basis }) => `${who}: ${systems}, ${basis}`).sort()).toEqual([
      'db1: Rocky 9, declared',
      expect.stringMatching(/^web \(2 machines\): Debian 12.*, inferred$/),
    ]);
    expect((await view()).tasks.merged.map(({ who }) => who)).toEqual(['web (2)', expect.stringMatching(/^db/)]);
  });

  it('names many groups with the same evidence in one row', async () => {
    const { ask } = await openPanel(DEPLOYMENT.replace('[db]', ['[a]', 'a1', '[b]', 'b1', '[c]', 'c1', '[db]'].join('\n  ')), TASKS);
    const { members, groups } = await ask('systems', {});
    expect(members).toMatchObject([{ who: 'web (2 machines) and 4 more', asksWhich: true }]);
    expect(groups).toEqual(expect.arrayContaining(['a', 'b', 'c', 'db', 'web']));
  });

  it('has a column for each kind of machine, with its own variables, and tests that hold for them', async () => {
    const { ask, view, editor } = await openPanel(DEPLOYMENT, TASKS);
    const { tasks, hosts } = await view({ limit: 'all' });
    expect(tasks.merged.map(({ who, names, hosts: [at] }) => `${who} ${names[0]!.product} ${tasks.rows[0]!.cells[at!]}`)).toEqual([
      'web (2) Debian r',
      'db1 Debian s',
    ]);
    await ask('expect', { matrix: 'packages', row: '+openssl', hosts: [hosts[0]!.id] });
    const uri = editor.uri('.rolecast.yml');
    const [test] = await editor.connection.sendRequest<{ id: string }[]>('rolecast/tests', { uri });
    expect(await editor.connection.sendRequest('rolecast/runTest', { uri, id: test!.id })).toMatchObject({ status: 'passed' });
  });

  it('lists what was not checked', async () => {
    const { ask, view } = await openPanel(DEPLOYMENT, TASKS);
    expect((await view()).unchecked).toBe(1);
    expect(await ask('unchecked', {})).toMatchObject([{ cause: expect.stringContaining('elsewhere'), place: { line: 2 } }]);
  });

  it('lets a finding on an inferred system be answered with "This group does not run that"', async () => {
    const boxes = DEPLOYMENT.replace(
      '"debian/bookworm64" }',
      '"debian/bookworm64" }\n  Vagrant.configure("2") { |config| config.vm.box = "rockylinux/9" }',
    );
    const { editor, config } = await openPanel(boxes.replace('hosts: all', 'hosts: web').replace(/.*elsewhere.*\n/, ''), TASKS);
    const { range } = (await editor.diagnostics(TASKS)).find(({ code }) => code === 'no-such-package')!;
    const actions = await editor.connection.sendRequest<lsp.CodeAction[]>('textDocument/codeAction', {
      textDocument: { uri: editor.uri(TASKS) },
      range,
      context: { diagnostics: [] },
    });
    await editor.apply(actions.find(({ title }) => title === 'This group does not run that (web: Debian 12)')!.edit!);
    expect(config()).toContain('web: rocky-9');
    await editor.until(
      () =>
        editor
          .published(TASKS)
          .at(-1)!
          .diagnostics.every(({ code }) => code !== 'no-such-package') || undefined,
    );
  });
});

it('sets what a role claims, what it is tested on and where it works side by side', async () => {
  const { ask } = await openPanel(`
    - { name: Only Linux, assert: { that: ansible_facts.os_family != 'Suse' } }
    - { name: Install, apt: { name: curl } }
    #- meta/main.yml
    galaxy_info:
      platforms: [{ name: Debian, versions: [bookworm] }, { name: Fedora, versions: ['42'] }, { name: Solaris, versions: ['11.4'] }]
    #- molecule/default/molecule.yml
    platforms:
      - name: a
        image: debian:12
      - name: b
        image: ubuntu:24.04`);
  const rows = (await ask('support', {})).filter(({ claimed, tested, host }) => claimed ?? tested ?? host === 'opensuse-tumbleweed');
  expect(rows.map(({ host, title, claimed, tested, outcome }) => [host ?? title, Boolean(claimed), Boolean(tested), outcome])).toEqual([
    ['debian-12', true, true, 'works'],
    ['ubuntu-24.04', false, true, 'works'],
    ['fedora-42', true, false, 'fails'],
    ['opensuse-tumbleweed', false, false, 'refused'],
    ['Solaris 11.4', true, false, 'unknown'],
  ]);
});
