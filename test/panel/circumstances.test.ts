import { describe, expect, it } from 'vitest';
import { layOut } from '../../client/src/panel/layout';
import { pathLabel } from '../../client/src/panel/path-label';
import { filterRows } from '../../client/src/panel/rows';
import { exportText } from '../../server/src/ide/panel/export';
import { stepViews } from '../../server/src/ide/panel/action';
import { hoverAt } from '../ide/asking';
import { heads, openPanel, panelOf } from './support';

describe('after a failure that ends the run', () => {
  const ROLE = `
    - block:
        - { name: Refuse, fail: , when: ansible_os_family == 'RedHat' }
        - { name: Install, package: { name: vim } }
      always:
        - { name: Tidy, ping: }
    - name: Later
      block:
        - { name: Last, ping: }`;
  const { view, why, table } = panelOf(ROLE);

  it('marks the cells, and parts the columns', () => {
    expect(view.tasks.rows.filter(({ stopped }) => stopped).map(({ label, stopped }) => `${stopped} ${label}`)).toEqual([
      '--x Install',
      '--x Later',
      '--x Last',
    ]);
    expect(view.packages.rows).toMatchObject([{ cells: 'rrr', stopped: '--x' }]);
    expect(stepViews(table, table.plans[2]!).map(({ isStopped }) => isStopped)).toEqual([false, true, false, true]);
  });

  it('says so in Why and in a hover, and offers no test that would fail', () => {
    expect(why('vim', 'rocky-9')).toMatchObject({ stop: { event: '"Refuse" fails', place: { line: 2 } }, expectation: undefined });
    expect(why('vim', 'debian-12')).toMatchObject({ stop: undefined, expectation: 'installs: vim' });
    expect(hoverAt(ROLE.replace('Last', () => '$0Last'))).toMatch(/Rocky.* the run stops earlier, since "Refuse" fails/);
  });

  it('cuts the name of the task only in a hover', () => {
    const title = `Refuse ${'very '.repeat(20)}old hosts`;
    const role = ROLE.replace('Refuse', title);
    expect(panelOf(role).why('vim', 'rocky-9')).toMatchObject({ stop: { event: `"${title}" fails` } });
    expect(hoverAt(role.replace('Last', () => '$0Last'))).toMatch(/since "Refuse( very){5,11}[^"]*…" fails/);
  });

  it('says so in every export', () => {
    const text = (format: 'markdown' | 'csv' | 'json') => exportText(view, { format, matrix: 'packages', merge: true, rows: ['+vim'] });
    expect(text('markdown')).toMatch(/\| vim \| ✓ \| \(✓\) \|[^]*in brackets: the run stops earlier/);
    expect(text('csv')).toContain('runs,runs,"runs, but the run stops earlier"');
    expect(JSON.parse(text('json')).packages[0].stopsEarlier).toEqual(['rocky-9']);
  });
});

describe('where Ansible refuses to start', () => {
  const ROLE = `
    - { name: Install, package: { name: vim } }
    - import_tasks: absent.yml`;

  it('marks what comes before the fault too, and says why', () => {
    const { view, why } = panelOf(ROLE);
    expect(view.packages.rows).toMatchObject([{ cells: 'rrr', stopped: 'xxx' }]);
    expect(why('vim', 'debian-12')).toMatchObject({
      stop: { event: 'Ansible refuses to start', reason: 'there is no task file absent.yml', place: { line: 2 } },
      expectation: undefined,
    });
    expect(hoverAt(ROLE.replace('Install', () => '$0Install'))).toMatch(/the run stops earlier, since Ansible refuses to start/);
  });
});

describe('a named scenario', () => {
  const ROLE = `
    - { name: One, ping: , tags: [one] }
    - { name: Two, package: { name: vim }, tags: [two] }
    #- web1.json
    { "ansible_facts": { "ansible_distribution": "Debian", "ansible_os_family": "Debian", "ansible_distribution_version": "12", "ansible_pkg_mgr": "apt" } }
    #- .rolecast.yml
    hosts: [debian-12, debian-13, web1]
    custom_hosts: { web1: { file: web1.json } }
    scenarios:
      lax: { hosts: [rocky-9], selinux: permissive, tags: [one], vars: { php: 8.0 } }`;

  it('shows in What if, and its hosts and tags can be taken back', async () => {
    const { ask, view } = await openPanel(ROLE);
    await view({ name: 'lax' });
    expect((await ask('options', {})).inherited).toMatchObject({ hosts: ['rocky-9'], selinux: 'permissive', tags: ['one'] });
    const taken = await view({ name: 'lax', hosts: [], tags: [] });
    expect(taken.tasks.rows.map(({ cells }) => cells)).toEqual(['rrr', 'rrr']);
  });

  it('is named in a Markdown export, with what it sets', async () => {
    const { ask, view } = await openPanel(ROLE);
    await view({ name: 'lax', arch: 'aarch64' });
    expect(await ask('export', { format: 'markdown', matrix: 'tasks', rows: [], merge: true })).toContain(
      'scenario lax, SELinux permissive, aarch64, tags one, php: 8.0',
    );
  });

  it('leaves an imported machine a column of its own', async () => {
    expect(heads((await (await openPanel(ROLE)).view()).tasks.merged)).toEqual(['Debian 12, 13', 'web1']);
  });

  it('gives each test from the panel a name of its own, and what the settings say', async () => {
    const { ask, view, editor } = await openPanel(ROLE, undefined, { settings: { extraVars: { n: 1 } } });
    for (const [choices, host] of [
      [{}, 'debian-12'],
      [{}, 'debian-13'],
      [{ groups: ['db'] }, 'debian-13'],
    ] as const) {
      await view(choices);
      await ask('expect', { matrix: 'packages', row: '+vim', hosts: [host] });
    }
    const tests = await editor.connection.sendRequest<{ name: string }[]>('rolecast/tests', { uri: editor.uri('.rolecast.yml') });
    expect(tests.map(({ name }) => name)).toEqual([
      'project on debian-12, n set',
      'project on debian-13, n set',
      'project on debian-13, in db, n set',
    ]);
  });
});

describe('a long plan', () => {
  const { view } = panelOf(
    `
    #- site.yml
    - { hosts: all, roles: [preinstall, node] }
    #- roles/preinstall/tasks/main.yml
    - { name: Disable swap, ping: }
    - package: { name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}" }
    #- roles/preinstall/vars/main.yml
    pkgs: { vim: [], gcc: ["{{ 'builders' in group_names }}"] }
    #- roles/node/tasks/main.yml
    - { name: Check swap, ping: }`,
    {},
    'site.yml',
  );

  it('finds a role and a task together', () => {
    const found = filterRows(view.tasks.rows, { search: 'preinstall swap', onlyDifferences: false, onlyProblems: false });
    expect(found.map(({ label }) => label)).toEqual(['all', 'preinstall', 'Disable swap']);
  });

  it('says what turns a package on', () => expect(view.packages.rows[0]).toMatchObject({ label: 'gcc', needs: 'in group builders' }));

  it('leaves deep labels room in a narrow panel, and the width that the user gives them', () => {
    const columns = Array.from({ length: 20 }, () => view.columns[0]!);
    const labels = (chosen?: number) => layOut(columns, 640, 600, (text) => text.length * 6, 96, chosen).labelWidth;
    expect(labels() - 96).toBeGreaterThanOrEqual(250);
    expect(labels(480)).toBe(480);
  });

  it('shows that a file is in another role', () => {
    const home = { root: '/p', target: '/p/roles/web' };
    expect(['web', 'base'].map((role) => pathLabel(`/p/roles/${role}/vars/main.yml`, home))).toEqual([
      'vars/main.yml',
      'roles/base/vars/main.yml',
    ]);
  });
});

it("offers a variable that only a play's `hosts` reads", async () => {
  const { ask } = await openPanel('#- site.yml\n- { hosts: "web:&{{ env }}", tasks: [ping: ] }', 'site.yml');
  expect((await ask('options', {})).variables.map(({ name }) => name)).toEqual(['env']);
});
