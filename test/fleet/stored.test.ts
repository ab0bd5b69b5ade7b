import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyseFixture, rolecast } from '../support/project';
import { factsOf } from './support';

const PROJECT = `
#- .rolecast.yml
${readFileSync('test/fleet/fixtures/version-1.yml', 'utf8')}
#- hosts/web1.json
localhost | SUCCESS => ${factsOf('rocky-9', { hostname: 'another' })}
#- hosts.ini
[db]
db1
#- site.yml
- { hosts: web, roles: [app] }
- { hosts: db, roles: [app] }
#- roles/app/tasks/main.yml
- package: { name: git }`;

test('version 1 of .rolecast.yml opens whole, with its host file and its call site by line', async () => {
  const { setup } = analyseFixture(PROJECT, { name: 'database' }, 'roles/app');
  expect([setup.project.configResult.problems, setup.hostErrors, setup.callSite?.id]).toEqual([[], [], 'site.yml:2']);
  expect(setup.hosts.map(({ id, like }) => `${id} ${like}`)).toEqual(['debian-12 debian-12', 'fedora-next fedora-44', 'web1 rocky-9']);
  expect(await rolecast(PROJECT, ['test'])).toMatchObject({ status: 0, stderr: '' });
});
