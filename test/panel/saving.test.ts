import { describe, expect, it } from 'vitest';
import { openPanel } from './support';

const machine = (name: string, hostname: string, distribution: string, version: string) =>
  `${name} | SUCCESS => ${JSON.stringify({
    ansible_facts: {
      ansible_hostname: hostname,
      ansible_distribution: distribution,
      ansible_distribution_version: version,
      ansible_env: { API_TOKEN: 'hunter2' },
    },
  })}`;
const ROLE = `
- { name: Show, command: 'echo {{ x | to_json }} {{ x | type_debug }} {{ ansible_distribution }}' }
#- tasks/upgrade.yml
- { name: Upgrade, ping: }
#- a.txt
${machine('localhost', 'alpha', 'Debian', '12')}
#- b.txt
${machine('localhost', 'beta', 'Ubuntu', '24.04')}
#- apps.txt
${machine('app2', 'app2', 'Ubuntu', '24.04')}
${machine('app1', 'app1', 'Debian', '12')}
#- other.txt
${machine('app1', 'app1', 'Fedora', '42')}
#- notes.txt
Nothing.
#- .rolecast.yml
hosts: [debian-12]`;

describe('saving a scenario', () => {
  it.each([
    '8.0',
    '8.10',
    '"8.0"',
    '12345678901234567890123',
    '1.0e+30',
    '-0.0',
    '.inf',
    '010',
    '2024-01-01',
    '"no"',
    '~',
    '!unsafe "{{ y }}"',
    '{ 2: b, 1: a, "0": [1.0, true] }',
    '{ b: 1, a: { "10": x, "9": y } }',
    '"{{ 1 + 1 }}"',
  ])('plans as was shown: %s', async (text) => {
    const { ask, view } = await openPanel(ROLE);
    const shown = async (choices: object) => (await view(choices), (await ask('steps', { host: 'debian-12' }))[0]!.summary);
    // Each is saved over a value that JSON could take for the same.
    for (const value of ['8', '{ a: { "9": y, "10": x }, b: 1 }', text]) {
      const before = await shown({ vars: [['x', value]] });
      await ask('saveScenario', { name: 'it' });
      expect(await shown({ name: 'it' })).toBe(before);
    }
  });

  it('changes only the items that differ', async () => {
    const config = (groups: string, x: string) => `hosts: [debian-12]\nscenarios:\n  it:\n    groups:\n${groups}    vars:\n      x:\n${x}`;
    const saved = config('      - a # one\n      # two\n      - b\n      - c # three\n', '        - 1.0 # four\n        - 2 # five\n');
    const panel = await openPanel(ROLE.replace('hosts: [debian-12]', saved));
    await panel.view({ groups: ['c', 'd', 'b'], vars: [['x', '[0, 1.0]']] });
    await panel.ask('saveScenario', { name: 'it' });
    expect(panel.config()).toBe(config('      # two\n      - b\n      - c # three\n      - d\n', '        - 0\n        - 1.0 # four\n'));
  });

  it('leaves out the entry point that only the open file implies', async () => {
    const { ask, view, config } = await openPanel(ROLE);
    await view({ groups: ['db'] }, 'tasks/upgrade.yml');
    await ask('saveScenario', { name: 'it' }, 'tasks/upgrade.yml');
    expect(config()).toBe('hosts: [debian-12]\nscenarios:\n  it:\n    groups: [db]\n');
  });

  it('names a call site so that a new comment above it does not break the scenario', async () => {
    const site = '- { name: One, hosts: all, roles: [{ role: web, x: 1 }] }\n- { name: Two, hosts: all, roles: [{ role: web, x: 2 }] }';
    const tasks = 'roles/web/tasks/main.yml';
    const { editor, ask, view } = await openPanel(
      `#- ${tasks}\n- command: echo {{ x }}\n#- site.yml\n${site}\n#- .rolecast.yml\nhosts: [debian-12]`,
      tasks,
    );
    await view({ callSite: 'site.yml:2' });
    await ask('saveScenario', { name: 'it' });
    await editor.open('site.yml', `# New.\n${site}\n`);
    await view({ name: 'it' });
    expect((await ask('steps', { host: 'debian-12' }))[0]!.summary).toBe('echo 2');
  });
});

describe('importing machines', () => {
  async function importing() {
    const panel = await openPanel(ROLE);
    const systemOf = async (host: string) => (await panel.ask('steps', { host }))[0]!.summary.replace(/.* /, '');
    await panel.view({ vars: [['x', '1']] });
    return {
      ...panel,
      systemOf,
      add: async (file: string, more = {}) => (await panel.ask('importHosts', { file: `/project/${file}`, ...more })).ids,
    };
  }

  it('keeps apart two that both call themselves localhost', async () => {
    const { add, systemOf } = await importing();
    expect([...(await add('a.txt')), ...(await add('b.txt'))]).toEqual(['alpha', 'beta']);
    expect([await systemOf('alpha'), await systemOf('beta')]).toEqual(['Debian', 'Ubuntu']);
  });

  it('takes all of a file, each with its own facts, and replaces one only when told to', async () => {
    const { ask, add, systemOf } = await importing();
    expect(await add('apps.txt')).toEqual(['app2', 'app1']);
    expect([await systemOf('app1'), await systemOf('app2')]).toEqual(['Debian', 'Ubuntu']);
    expect(await ask('machines', { file: '/project/other.txt' })).toMatchObject({ taken: ['app1'], hasPrivateFacts: true });
    await expect(add('other.txt')).rejects.toThrow('has a host app1 already');
    expect(await add('other.txt', { ifTaken: 'keep both' })).toEqual(['app1-2']);
    expect([await systemOf('app1'), await systemOf('app1-2')]).toEqual(['Debian', 'Fedora']);
    await add('other.txt', { ifTaken: 'replace' });
    expect(await systemOf('app1')).toBe('Fedora');
  });

  it('can name a copy without the environment', async () => {
    const { editor, add, systemOf, config } = await importing();
    await add('a.txt', { copy: true });
    expect(config()).toContain('file: .rolecast/hosts/alpha.json');
    expect(editor.document('.rolecast/hosts/alpha.json').getText()).not.toContain('hunter2');
    expect(await systemOf('alpha')).toBe('Debian');
  });

  it('refuses a file that has no facts, or that .rolecast.yml could not name', async () => {
    const { add, config } = await importing();
    await expect(add('notes.txt')).rejects.toThrow('notes.txt');
    await expect(add('../elsewhere/a.txt')).rejects.toThrow('outside the workspace');
    expect(config()).toBe('hosts: [debian-12]\n');
  });
});
