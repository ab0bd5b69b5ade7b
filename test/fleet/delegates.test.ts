import { expect, test } from 'vitest';
import { checkFiles } from '../rules/harness';
import { parseFixture } from '../support/project';

const FLEET = '#- .rolecast.yml\nfleet: { all: debian-12, db: rocky-9 }';

function checked(task: string, more = FLEET, scenario = {}) {
  const fixture = `#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n#- hosts.ini\n[web]\nweb1 peer=db1\nweb2 peer=web1\n[db]\ndb1
#- site.yml\n- hosts: web\n  tasks:\n    - { ${task} }\n${more}`;
  const { findings, analysis } = checkFiles(parseFixture(fixture).files, { path: 'site.yml', ...scenario });
  return {
    findings,
    said: findings.map(({ severity, rule }) => `${severity} ${rule}`),
    steps: analysis.plans.map(({ steps }) => steps.at(-1)!),
  };
}

test.each(['db1', '"{{ groups.db[0] }}"', `"{{ groups['db'] | first }}"`])(
  'a module is judged on the system of the delegate %s',
  (delegate) => {
    const { findings, said, steps } = checked(`apt: { name: git }, delegate_to: ${delegate}`);
    expect([said, steps[0]!.verdict]).toEqual([['error wrong-module'], 'fails']);
    expect(findings[0]!.message).toMatch(/Fails on its delegate( db1)?, which runs Rocky Linux 9/);
    expect(checked(`dnf: { name: git }, delegate_to: ${delegate}`).said).toEqual([]);
  },
);

test('`package` hands over to the delegate’s backend', () => {
  const { said, steps } = checked('package: { name: git, enablerepo: crb }, delegate_to: db1');
  expect([said, steps[0]!.deciding.backend]).toEqual([[], 'dnf']);
  expect(checked('package: { name: git, cache_valid_time: 60 }, delegate_to: db1').said).toEqual(['error rejected-option']);
});

test.each(['localhost', 'elsewhere.example.org', '"{{ chosen }}"'])('the system of %s is not that of the fleet', (delegate) => {
  expect(checked(`dnf: { name: git }, delegate_to: ${delegate}`).said).toEqual([]);
  const { said, steps } = checked(`package: { name: git, enablerepo: crb }, delegate_to: ${delegate}`);
  expect([said, steps[0]!.deciding.backend]).toEqual([[], undefined]);
});

test('the controller’s system may be declared', () => {
  const fleet = '#- .rolecast.yml\nfleet: { all: debian-12, localhost: macos-15 }';
  expect(checked('apt: { name: git }, delegate_to: 127.0.0.1', fleet).said).toEqual(['error wrong-module']);
});

test('a delegate’s inferred system gives a warning, and only by its own evidence', () => {
  const task = 'apt: { name: git }, delegate_to: db1';
  expect(checked(task, '#- group_vars/db.yml\nimage: rocky-9').said).toEqual(['warning wrong-module']);
  expect(checked(task, '#- README.md\nOn Rocky Linux 9.').said).toEqual([]);
});

test('machines whose delegates run different systems get plans of their own', () => {
  const { steps } = checked('apt: { name: git }, delegate_to: "{{ peer }}"', FLEET, { limit: 'web' });
  expect(steps.map(({ verdict }) => verdict)).toEqual(['fails', 'runs']);
});
