import { expect, it } from 'vitest';
import { findingsOf } from './harness';

const BY_FAMILY = '"{{ paths[ansible_facts.os_family] }}"';
const VARS = '#- vars/main.yml\npaths: { Debian: /x }';
const found = (fixture: string, hosts: string[] | undefined = ['debian-12', 'rocky-9']) =>
  findingsOf(fixture, { hosts }).map(({ severity, rule, hosts: ids }) => `${severity} ${rule} ${ids.join()}`);

it.each([
  ['a role’s default', `- ping:\n- ping:\n${VARS}\n#- defaults/main.yml\nansible_python_interpreter: ${BY_FAMILY}`],
  ['a block', `- { block: [{ ping: }], vars: { ansible_become_user: ${BY_FAMILY} } }\n${VARS}`],
])('a connection variable of %s that fails on some systems is one finding', (_name, fixture) => {
  expect(found(fixture)).toEqual(['error undefined-on-host rocky-9']);
});

it.each([
  ['lacks an input', '- { ping: , vars: { ansible_become_password: "{{ vault_password }}" } }'],
  ['is a delegate’s', `- { ping: , delegate_to: other, vars: { ansible_user: ${BY_FAMILY} } }\n${VARS}`],
  ['is for Python, where none runs', `- { raw: id, vars: { ansible_python_interpreter: ${BY_FAMILY} } }\n${VARS}`],
])('a connection variable that %s is none', (_name, fixture) => expect(found(fixture)).toEqual([]));

it.each([`become_user: ${BY_FAMILY}`, `delegate_to: ${BY_FAMILY}`, `vars: { ansible_user: ${BY_FAMILY} }`])(
  'a fault by the OS in `%s` is judged as one in an argument is',
  (keyword) => {
    const guessed = (task: string) =>
      findingsOf(`#- site.yml\n- { hosts: all, vars: { paths: { Debian: /x } }, tasks: [{ ${task} }] }`, { path: 'site.yml' });
    const severities = (task: string) => guessed(task).map(({ severity }) => severity);
    expect(severities(`ping: , ${keyword}`)).toEqual(severities(`ping: { data: ${BY_FAMILY} }`));
  },
);
