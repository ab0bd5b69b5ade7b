import { describe, expect, it } from 'vitest';
import { reasonOf } from '../../server/src/plan/query/explain';
import { analyseFixture } from '../support/project';

const reasons = (fixture: string, scenario = {}) =>
  analyseFixture(fixture, { hosts: ['debian-12'], ...scenario })
    .plans[0]!.steps.slice(1)
    .map((step) => `${step.verdict}: ${reasonOf(step)}`);

describe('assumed conditions', () => {
  const role = `
    - { command: probe, register: probe }
    - { debug: {}, when: probe.rc  ==  0 }
    - { debug: {}, when: wanted }
    - { debug: {}, when: ansible_os_family == 'Suse' }
    #- .rolecast.yml
    scenarios:
      broken:
        assume: { probe.rc == 0: false }`;

  it('settle what only a real run knows, and nothing that the plan can decide', () => {
    expect(
      reasons(role, {
        assume: new Map([
          ['probe.rc == 0', true],
          ['wanted', true],
          ["ansible_os_family == 'Suse'", true],
        ]),
      }),
    ).toEqual([
      'runs: `probe.rc == 0` is assumed to be true',
      'runs: `wanted` is assumed to be true',
      "skipped: `ansible_os_family == 'Suse'` is false (ansible_os_family is 'Debian')",
    ]);
  });

  it('come from a saved scenario, and add up with those given', () => {
    expect(reasons(role, { name: 'broken', assume: new Map([['wanted', false]]) }).slice(0, 2)).toEqual([
      'skipped: `probe.rc == 0` is assumed to be false',
      'skipped: `wanted` is assumed to be false',
    ]);
  });
});

it('hides a value that is made from one that a no_log task set', () => {
  expect(
    reasons(`
    - { set_fact: { token: hunter2 }, no_log: true }
    - { debug: {}, when: header == '' }
    #- defaults/main.yml
    header: "Bearer {{ token }}"`),
  ).toEqual(["skipped: `header == ''` is false (header is hidden)"]);
});
