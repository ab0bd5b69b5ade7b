import { describe, expect, test } from 'vitest';
import { verdicts } from './check';

const asks = (condition: string) => `{name: asks, debug: , when: "${condition}"}`;

describe('facts that may not be gathered', () => {
  const verdictAfter = (...plays: string[]) =>
    verdicts(
      `#- site.yml\n${plays.join('\n')}\n- {hosts: all, gather_facts: false, tasks: [${asks('ansible_mounts is defined')}]}`,
      {},
      'site.yml',
    ).asks;
  const setup = (options: string) => `- {hosts: all, gather_facts: false, tasks: [{setup: {${options}}}]}`;

  test.each([
    '- {hosts: all, gather_subset: min}',
    "- {hosts: all, gather_subset: [all, '!hardware']}",
    setup("gather_subset: '!all,network'"),
    setup('filter: ansible_distribution'),
  ])('are in doubt after %s', (play) => expect(verdictAfter(play)).toBe('depends'));

  test.each([
    ['- {hosts: all}'],
    ["- {hosts: all, gather_subset: [all, '!facter']}"],
    ['- {hosts: all}', setup('gather_subset: min')],
    ['- {hosts: all, gather_subset: min}', setup('')],
  ])('are there after %s %s', (...plays) => expect(verdictAfter(...plays)).toBe('runs'));
});

describe('a module that returns facts', () => {
  test.each([
    ['mount_facts: ', 'aggregate_mounts == []'],
    ['hostname: {name: web}', "ansible_facts.hostname == 'web'"],
    ['community.general.listen_ports_facts: ', 'tcp_listen is defined'],
    ['survey: ', 'raid_level is defined'],
  ])('%s leaves open whether %s', (action, condition) => {
    const library = '#- library/survey.py\nmodule.exit_json(ansible_facts=found)';
    expect(verdicts(`- {${action}}\n- ${asks(condition)}\n${library}`).asks).toBe('depends');
  });

  test('is no other module of the project', () => {
    expect(verdicts(`- {reload: }\n- ${asks('raid_level is defined')}\n#- library/reload.py\nmodule.exit_json()`).asks).toBe('skipped');
  });

  test('counts on the way to a role', () => {
    const fixture = `
      #- site.yml
      - {hosts: all, pre_tasks: [{survey: }], roles: [disks]}
      #- library/survey.py
      module.exit_json(ansible_facts=found)
      #- roles/disks/tasks/main.yml
      - ${asks('raid_level is defined')}`;
    expect(verdicts(fixture, {}, 'roles/disks').asks).toBe('depends');
  });
});
