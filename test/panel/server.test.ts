import { describe, expect, it } from 'vitest';
import type { PlanJson } from '../../server/src/plan/query/plan-json';
import { rolecast } from '../support/project';
import { openPanel as openPanelOn, picture } from './support';

const TASKS = 'tasks/main.yml';
const ROLE = `
  - { name: Probe, command: probe, register: probe }
  - { name: Debug, package: { name: gdb }, when: debug_on }
  - { name: Repair, debug: {}, when: probe.rc != 0 }
  #- tasks/upgrade.yml
  - { name: Upgrade, debug: {}, when: ansible_os_family == 'Debian' }
  #- defaults/main.yml
  debug_on: false
  #- web1.json
  { "ansible_facts": { "ansible_distribution": "Debian", "ansible_os_family": "Debian", "ansible_distribution_version": "12" } }
  #- notes.txt
  Nothing.`;
const CONFIG = '# Ours.\nhosts: [debian-12, rocky-9]\n';

const openPanel = () => openPanelOn(`${ROLE}\n  #- .rolecast.yml\n${CONFIG.replace(/^(?=.)/gm, '  ')}`);

describe('rolecast/panel', () => {
  it('follows unsaved edits, and says when it shows the last good version', async () => {
    const { editor, view } = await openPanel();
    expect(picture((await view()).tasks.rows)).toEqual(['rr Probe', 'ss Debug', 'dd Repair']);
    await editor.replace(TASKS, 'debug_on', 'not debug_on');
    await editor.until(() => editor.sent('rolecast/panelChanged').length || undefined);
    expect((await view()).tasks.rows[1]!.cells).toBe('rr');
    await editor.replace(TASKS, 'not debug_on', 'not (');
    expect(await view()).toMatchObject({ notices: [{ kind: 'stale', place: { line: 2 } }], tasks: { rows: [{}, { cells: 'rr' }, {}] } });
  });

  it('shares its choices with the other features until it is closed', async () => {
    const { editor, ask, view } = await openPanel();
    const packages = async () =>
      (await editor.connection.sendRequest<PlanJson>('rolecast/plan', { uri: editor.uri(TASKS) })).hosts[0]!.packages.map(
        ({ name }) => name,
      );
    await view({ vars: [['debug_on', 'true']] });
    expect(await packages()).toEqual(['gdb']);
    await ask('close', {});
    expect(await packages()).toEqual([]);
  });

  it('has states for a file that is not Ansible, and for a choice that cannot be met', async () => {
    const { view } = await openPanel();
    expect(await view({}, 'notes.txt')).toEqual({ state: 'empty' });
    expect(await view({ hosts: ['debain-12'] })).toMatchObject({
      state: 'error',
      target: '/project',
      message: expect.stringContaining('Did you mean "debian-12"'),
    });
    expect(await view({ vars: [['debug_on', '[']] })).toMatchObject({
      state: 'error',
      message: expect.stringContaining('debug_on is not valid YAML'),
    });
    expect(await view()).toMatchObject({ state: 'ready' });
  });

  it('saves the choices as a scenario that gives the same plan', async () => {
    const { ask, view, config } = await openPanel();
    const chosen = await view({ vars: [['debug_on', 'true']], assume: [['probe.rc != 0', false]], groups: ['db'] });
    await ask('saveScenario', { name: 'debugging' });
    expect(config()).toContain(CONFIG);
    expect(picture(chosen.tasks.rows)).toEqual(['rr Probe', 'rr Debug', 'ss Repair']);
    expect((await view({ name: 'debugging' })).tasks.rows).toEqual(chosen.tasks.rows);
  });

  it('writes expectations that rolecast test finds true', async () => {
    const { ask, view, config } = await openPanel();
    const { packages, tasks } = await view({ vars: [['debug_on', 'true']] });
    await ask('expect', { matrix: 'packages', row: packages.rows[0]!.key, hosts: ['debian-12'] });
    await expect(ask('expect', { matrix: 'tasks', row: tasks.rows[2]!.key, hosts: ['debian-12'] })).rejects.toThrow(
      'A test cannot say this',
    );
    await ask(
      'expect',
      { matrix: 'tasks', row: (await view({}, 'tasks/upgrade.yml')).tasks.rows[0]!.key, hosts: ['rocky-9'] },
      'tasks/upgrade.yml',
    );
    expect(config()).toMatch(/installs: \[gdb\][^]*tasks_from: upgrade[^]*skips: \[Upgrade\]/);
    const { status, stdout } = await rolecast(`${ROLE}\n  #- .rolecast.yml\n${config().replace(/^(?=.)/gm, '  ')}`, ['test']);
    expect([status, stdout]).toEqual([0, expect.stringContaining('2 passed')]);
  });

  it('compares two entry points, and names the covering hosts', async () => {
    const { ask } = await openPanel();
    const { sections } = await ask('compare', { comparison: { of: 'entryPoints', before: 'main', after: 'upgrade' } });
    const tasks = sections
      .find(({ title }) => title === 'Tasks')!
      .groups.flatMap(({ changes }) => changes.map(({ change, label }) => `${change} ${label}`));
    expect(tasks).toEqual(expect.arrayContaining(['added Upgrade', 'removed Probe', 'removed Repair']));
    expect(await ask('cover', {})).toHaveLength(1);
    expect(await ask('cover', {}, 'tasks/upgrade.yml')).toHaveLength(2);
  });
});
