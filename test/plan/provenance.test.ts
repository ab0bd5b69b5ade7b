import { describe, expect, it } from 'vitest';
import { dependsOnSystem, provenanceOfArguments, provenanceOfGuards } from '../../server/src/plan/query/provenance';
import { mayBeReached } from '../../server/src/plan/query/reach';
import { planOf } from './check';

function last(fixture: string) {
  const plan = planOf(fixture);
  const step = plan.steps.at(-1)!;
  return { plan, step, run: step.deciding };
}

describe('the provenance of arguments', () => {
  it('reaches through set_fact, loops and defaults', () => {
    const { step, run } = last(`
      - set_fact: { chosen: "{{ names[ansible_facts.os_family] }}" }
      - debug: { msg: "{{ item }} {{ suffix }}" }
        loop: "{{ chosen }}"
      #- defaults/main.yml
      names: { Debian: [a] }`);
    const { facts, inputs, options, traits } = provenanceOfArguments(step, run);
    expect([facts, inputs, options, traits].map((each) => [...each])).toEqual([['os_family'], ['suffix'], ['names'], ['os']]);
  });

  it.each([
    ['include_vars: "{{ ansible_os_family }}.yml"', true],
    ['include_vars: Debian.yml', false],
    ["{ set_fact: { a: 1 }, when: ansible_pkg_mgr == 'apt' }", true],
    ['set_fact: { a: "{{ ansible_hostname }}" }', false],
    ['set_fact: { a: "{{ ansible_architecture }}" }', false],
  ])('after %s depends on the system: %s', (task, expected) => {
    const { step, run } = last(`- ${task}\n- debug: { msg: "{{ a }}" }\n#- vars/Debian.yml\na: 1`);
    expect(dependsOnSystem(provenanceOfArguments(step, run))).toBe(expected);
  });
});

describe('a task behind a probe', () => {
  it.each([
    ['stat: { path: /etc/myapp/snapshot }', []],
    ['stat: { path: /etc/redhat-release }', ['os']],
    ['stat: { path: /etc/apache2 }', ['software']],
    ['command: /usr/local/bin/python-release-notes', []],
    ['command: /usr/sbin/getenforce', ['selinux']],
    ['shell: command -v dnf', ['os']],
  ])('%s tells %j', (probe, traits) => {
    const visit = last(`- { ${probe}, register: seen }\n- set_fact: { go: "{{ seen.answer }}" }\n- { debug: , when: go }`);
    expect([...provenanceOfGuards(visit.step, visit.run).traits]).toEqual(traits);
    expect(mayBeReached(visit)).toBe(traits.length === 0);
  });
});
