import { expect, test } from 'vitest';
import { findingsOf } from '../harness';

const deployment = (name, more = '') =>
  `#- hosts.ini\n[web]\nweb1\n#- site.yml\n- { hosts: web, roles: [app] }\n#- roles/app/tasks/main.yml\n` +
  `- { apt: { name: ${name} }, when: "ansible_distribution == 'Debian'" }\n${more}`;
const severities = (fixture) =>
  findingsOf(fixture, { path: 'roles/app' }).flatMap(({ rule, severity }) => (rule === 'no-such-package' ? [severity] : []));

test.each(['php7.0-curl', 'python-yaml'])('%s may be there, where nothing names the release', (name) => {
  expect(severities(deployment(name))).toEqual(['hint']);
  expect(severities(deployment(name, '#- README.md\nOn Debian 13.'))).toEqual(['warning']);
});

test('a name of another family was never there', () => {
  expect(severities(deployment('httpd-tools'))).toEqual(['warning']);
});
