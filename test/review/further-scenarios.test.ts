import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

const SYSTEMS = ['--host', 'debian-12', '--host', 'rocky-9'];
const CODE = `
#- site.yml
- { hosts: web, roles: [r] }
- { hosts: db, tasks: [{ name: Store, command: echo store }] }
#- roles/r/defaults/main.yml
word: usual
#- roles/r/tasks/main.yml
- { name: Say, command: 'echo {{ word }}' }
- { name: Lead, command: echo lead, when: "'lead' in group_names" }
`;
const CONFIGURED = `
#- ansible.cfg
[defaults]
inventory = hosts.ini
#- hosts.ini
[web]
web1 word=inline
web2
web3
[db]
db1
[lead]
web1
#- host_vars/web2.yml
word: own
#- host_vars/web3/main.yml
word: below
${CODE}`;
const inventory = (name) => `#- inventories/${name}/hosts.ini\n[web]\n${name}1\n#- inventories/${name}/group_vars/all.yml\nword: old\n`;

const changesIn = ({ stdout }) => stdout.match(/^ +.*: [~+−] (Say|Lead).*?(?= {2}\S+:\d+$)/gm)?.map((line) => line.trim());

describe.each(['site.yml', 'roles/r', '.'])('rolecast diff %s after a change to what only some machines have', (path) => {
  const start = (fixture) => {
    const repo = repository(fixture);
    return { ...repo, diff: (...flags) => repo.rolecast('diff', path, '--base', 'HEAD', ...SYSTEMS, ...flags) };
  };

  it.each([
    ['host_vars/web2.yml', 'own', 'web2'],
    ['host_vars/web3/main.yml', 'below', 'web3'],
    ['hosts.ini', 'inline', 'web1'],
  ])('shows a new value in %s', async (file, word, machine) => {
    const { diff, replace } = start(CONFIGURED);
    replace(file, word, 'new');
    const result = await diff();
    expect([result.status, changesIn(result)]).toEqual([1, [`${machine}: ~ Say: command 'echo ${word}' → 'echo new'`]]);
    expect(result.stdout).toMatch(/: changes on 1 machine/);
    expect(result.stdout).not.toContain('not loaded');
  });

  it('shows what a machine gains with a group', async () => {
    const { diff, replace } = start(CONFIGURED);
    replace('hosts.ini', '[lead]', '[lead]\nweb2');
    expect(changesIn(await diff())).toEqual([expect.stringMatching(/^web2: \+ Lead/)]);
  });

  it('shows a new value in one of several inventories', async () => {
    const { diff, replace } = start(`#- ansible.cfg\n${inventory('live')}${inventory('trial')}${CODE}`);
    replace('inventories/live/group_vars/all.yml', 'old', 'new');
    expect(changesIn(await diff())).toEqual(["live1: ~ Say: command 'echo old' → 'echo new'"]);
  });

  it('finds no change in a new comment, a new machine or a machine that is gone', async () => {
    const { diff, replace } = start(CONFIGURED);
    replace('hosts.ini', 'web3', '# Replaced.\nweb4');
    expect(await diff()).toMatchObject({ status: 0, stderr: '' });
  });

  it('gives both sides the only inventory, where a limit needs one', async () => {
    const { diff, replace } = start(`#- ansible.cfg\n${inventory('live')}${CODE}`);
    replace('roles/r/tasks/main.yml', 'echo {{', 'say {{');
    expect(changesIn(await diff('--limit', 'live1'))).toEqual(["all hosts: ~ Say: command 'echo old' → 'say old'"]);
  });
});

describe('the machines that a change reaches, where their systems are not declared', () => {
  const headline = async ({ rolecast }) =>
    (await rolecast('diff', 'site.yml', '--base', 'HEAD')).stdout.split('\n')[0].replace(/.*\): /, '');

  it('are those of the plays that have it', async () => {
    const repo = repository(CONFIGURED);
    repo.replace('site.yml', 'echo store', 'echo new');
    expect(await headline(repo)).toBe('changes on 1 machine of db');
    expect(JSON.parse((await repo.rolecast('diff', 'site.yml', '--base', 'HEAD', '--format', 'json')).stdout).hosts[0].machines).toEqual([
      'db1',
    ]);
  });

  it('are counted apart for files', async () => {
    const repo = repository(CONFIGURED);
    repo.replace('site.yml', 'command: echo store', 'copy: { content: a, dest: /etc/a }');
    repo.replace('roles/r/tasks/main.yml', 'echo {{', 'say {{');
    expect(await headline(repo)).toMatch(/^a changes on 1 machine of db; changes on 4 machines of .* in all$/);
  });
});

describe.each(['playbooks/site.yml', 'roles/r', '.'])('rolecast diff %s where an extra var chooses the environment', (path) => {
  const project = (varsFile) => `
#- ansible.cfg
[defaults]
inventory = inventory
roles_path = roles
#- inventory/hosts.ini
[web_trial]
trial1
[web_live]
live1
#- inventory/host_vars/live1.yml
size: small
#- playbooks/site.yml
- hosts: web_{{ stage | default('trial') }}
  vars_files: ["${varsFile}"]
  roles: [r]
${['env/', 'playbooks/vars/of-', 'playbooks/'].map((start) => `#- ${start}trial.yml\nword: old\n#- ${start}live.yml\nword: old\n`).join('')}#- roles/r/defaults/main.yml
size: usual
#- roles/r/tasks/main.yml
- { name: Say, command: 'echo {{ word }} {{ size }}' }
`;
  const STAGE = "{{ stage | default('trial') }}";

  it.each([
    [`../env/${STAGE}.yml`, 'env/live.yml'],
    [`of-${STAGE}.yml`, 'playbooks/vars/of-live.yml'],
    [`{{ playbook_dir }}/${STAGE}.yml`, 'playbooks/live.yml'],
  ])('shows a change to the vars file %s of another', async (varsFile, changed) => {
    const { replace, rolecast } = repository(project(varsFile));
    replace(changed, 'old', 'new');
    const result = await rolecast('diff', path, '--base', 'HEAD', ...SYSTEMS);
    expect(changesIn(result)).toEqual(["all hosts, with stage: live: ~ Say: command 'echo old usual' → 'echo new usual'"]);
    expect(result.stdout).not.toContain('not loaded');
    expect((await rolecast('diff', path, '--base', 'HEAD', '-e', 'stage=trial')).status).toBe(0);
  });

  it('shows a change to a machine of another', async () => {
    const { replace, rolecast } = repository(project(`../env/${STAGE}.yml`));
    replace('inventory/host_vars/live1.yml', 'small', 'large');
    expect(changesIn(await rolecast('diff', path, '--base', 'HEAD', ...SYSTEMS))).toEqual([
      `live1${path === 'roles/r' ? '' : ', with stage: live'}: ~ Say: command 'echo old small' → 'echo old large'`,
    ]);
  });
});

it.each([
  ['web1\ndb1', 'changes on 1 machine of lead'],
  ['db1', 'only with other options'],
])('counts the machines of a play that are in the group which a change is behind: %j', async (leaders, headline) => {
  const fixture = CONFIGURED.replace('[lead]\nweb1', `[lead]\n${leaders}`).replace('roles: [r]', 'roles: [r], tasks: [apt: { name: vim }]');
  const { replace, rolecast } = repository(fixture);
  replace('roles/r/tasks/main.yml', 'echo lead', 'echo first');
  const { stdout } = await rolecast('diff', 'site.yml', '--base', 'HEAD');
  expect(stdout.split('\n')[0]).toContain(headline);
});
