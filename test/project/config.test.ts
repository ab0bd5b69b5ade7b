import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EMPTY_CONFIG, readConfig } from '../../server/src/project/config';
import { parse, plain } from '../yaml/helpers';

test('reads every part', () => {
  const { config, problems } = readConfig(
    parse(`
ansible: 2.20
hosts: debian-*
custom_hosts:
  next: { like: ubuntu-24.04, version: 24.10, facts: { virtualization_type: kvm } }
scenarios:
  db: { groups: db, vars: { port: 1 }, skip_tags: [slow], call_site: "site.yml:3" }
rules: { a: off, b: hint }
tests:
  - { path: roles/db, scenario: db, never_installs: telnet }
`),
  );
  expect(problems).toEqual([]);
  expect(config).toMatchObject({
    ansible: '2.20',
    hosts: ['debian-*'],
    tests: [{ name: 'roles/db', scenario: 'db', neverInstalls: ['telnet'] }],
  });
  expect(config.customHosts.get('next')).toMatchObject({ like: 'ubuntu-24.04', version: '24.10', facts: { virtualization_type: 'kvm' } });
  expect(config.scenarios.get('db')).toMatchObject({ groups: ['db'], skipTags: ['slow'], callSite: 'site.yml:3' });
  expect(plain(config.scenarios.get('db')!.vars)).toEqual({ port: 1 });
  expect([...config.rules]).toEqual([
    ['a', 'off'],
    ['b', 'hint'],
  ]);
});

test.each([
  ['scenario: {}', 'scenario', 'Did you mean `scenarios`?'],
  ['rules: { a: warn }', 'warn', '`warning`'],
  ['ansible: 2.9', '2.9', '2.14'],
  ['defaults: { call_site: site.yml }', 'site.yml', 'FILE:LINE'],
  ['custom_hosts:\n  x:\n    title: X', 'x', 'needs the key `like`'],
  ['tests: [{ path: r, scenario: { grops: a } }]', 'grops', '`groups`'],
  ['tests: [{ path: r, scenario: nope }]', 'nope', 'no scenario'],
])('reports %j, and keeps the rest', (text, underlined, message) => {
  const { config, problems } = readConfig(parse(`${text}\nhosts: [debian-12]`));
  expect(problems.map((problem) => [problem.file.slice(problem), problem.message])).toEqual([
    [underlined, expect.stringContaining(message)],
  ]);
  expect(config.hosts).toEqual(['debian-12']);
});

test('refuses a newer format', () => {
  expect(readConfig(parse('version: 2\nhosts: all'))).toMatchObject({
    config: EMPTY_CONFIG,
    problems: [{ message: expect.stringContaining('Update') }],
  });
});

test('the examples in the manual are valid', () => {
  const examples = [...readFileSync('docs/configuration.md', 'utf8').matchAll(/```yaml\r?\n([^]*?)```/g)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, example] of examples) expect(readConfig(parse(example!)).problems).toEqual([]);
});
