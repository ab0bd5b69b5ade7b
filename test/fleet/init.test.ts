import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { putFile, rolecastIn, temporaryFolder } from '../support/on-disk';
import { parseFixture, ROOT } from '../support/project';
import { factsOf } from './support';

async function init(fixture: string, ...flags: string[]) {
  const cwd = temporaryFolder();
  for (const [path, text] of Object.entries(parseFixture(fixture).files)) putFile(path.replace(ROOT, cwd), text);
  const { stdout, stderr } = await rolecastIn(cwd, ['init', ...flags]);
  const text = readFileSync(`${cwd}/.rolecast.yml`, 'utf8');
  return { stdout: stdout + stderr, text, config: parse(text) };
}

const DEPLOYMENT = `
#- hosts.ini
[web]
web[1:3]
[db]
db1
#- site.yml
- { hosts: web, tasks: [apt: { name: git }] }
- { hosts: db, tasks: [dnf: { name: git }] }
`;

test('writes each group’s systems, and says why', async () => {
  const { stdout, config } = await init(`${DEPLOYMENT}#- README.md\nDebian 12 and Rocky 9`);
  expect(config).toEqual({ version: 1, defaults: { inventory: 'hosts.ini' }, fleet: { all: 'debian-12', db: 'rocky-9' } });
  expect(stdout).toContain('db: rocky-9\n    From the README (README.md:1), `dnf` with no guard (site.yml:2).');
});

test('takes the output of setup --tree in one step', async () => {
  const facts = Object.entries({ web1: 'debian-13', web2: 'debian-13', web3: 'ubuntu-24.04', db1: 'rocky-8' });
  const { config } = await init(DEPLOYMENT + facts.map(([name, id]) => `#- facts/${name}\n${factsOf(id)}\n`).join(''), '--facts', 'facts');
  expect(config.fleet).toEqual({ db: 'rocky-8', web1: 'debian-13', web2: 'debian-13', web3: 'ubuntu-24.04' });
});

test('leaves a guess as a comment', async () => {
  const { config, text } = await init('#- hosts.ini\n[web]\nweb1\n#- site.yml\n- { hosts: web, tasks: [ping: ] }');
  expect([config.fleet, text]).toEqual([undefined, expect.stringContaining('# all: ')]);
});

test('lists the platforms of a role as hosts', async () => {
  const { config } = await init('- ping:\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: Debian, versions: [bookworm, trixie] }] }');
  expect(config.hosts).toEqual(['debian-12', 'debian-13']);
});

test('leaves `hosts` as a comment where the roles are for different systems', async () => {
  const roles = (second: string) =>
    `#- galaxy.yml\n#- roles/a/tasks/main.yml\n- apt: { name: git }\n#- roles/b/tasks/main.yml\n- ${second}: { name: git }`;
  const mixed = await init(roles('pacman'));
  expect([mixed.config, mixed.text.includes('  # - arch\n')]).toEqual([{ version: 1 }, true]);
  expect((await init(roles('apt'))).config.hosts).toContain('debian-13');
});

test('never overwrites', async () => {
  expect((await init(`${DEPLOYMENT}#- .rolecast.yml\n# Mine`)).text).toBe('# Mine\n');
});
