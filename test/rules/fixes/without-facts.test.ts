import { describe, expect, it } from 'vitest';
import { findingsOf } from '../harness';

const hosts = ['debian-12', 'rocky-9', 'fedora-coreos'];
const titlesOf = (fixture: string, path: string) =>
  findingsOf(fixture, { hosts, path }).flatMap(({ fixes }) => fixes.map(({ title }) => title));

describe.each([
  '{ package: { name: [apache2, tar] } }',
  '{ apt: { name: tar } }',
  '{ seboolean: { name: httpd_can_network_connect, state: true } }',
  '{ package: { name: htop } }',
])('a fix for %s writes a condition on facts', (task) => {
  const play = (gathers: boolean, body: string) => `#- site.yml\n- { hosts: all, gather_facts: ${gathers}, ${body} }\n`;
  const role = (gathers: boolean, more = '') => `${play(gathers, 'roles: [web]')}#- roles/web/tasks/main.yml\n- ${task}\n${more}`;

  it('in a play only once they are gathered', () => {
    const usual = titlesOf(play(true, `tasks: [${task}]`), 'site.yml');
    expect(usual).not.toEqual([]);
    expect(titlesOf(play(false, `tasks: [setup: , ${task}]`), 'site.yml')).toEqual(usual);
    expect(titlesOf(play(false, `tasks: [${task}]`), 'site.yml')).toEqual([]);
  });

  it('not after a task has replaced `ansible_facts`', () => {
    expect(titlesOf(play(true, `tasks: [set_fact: { ansible_facts: { a: 1 } }, ${task}]`), 'site.yml')).toEqual([]);
  });

  it('in a role whose play gathers none only if the role relies on them', () => {
    const usual = titlesOf(role(true), 'roles/web');
    expect(usual).not.toEqual([]);
    expect(titlesOf(role(false, `- { ping: , when: "ansible_facts['system'] == 'Linux'" }`), 'roles/web')).toEqual(usual);
    expect(titlesOf(role(false), 'roles/web')).toEqual([]);
  });

  it('in a role after a play that has surely gathered them for its hosts', () => {
    const after = (earlier, own = 'web') =>
      titlesOf(
        `#- site.yml\n- hosts: ${earlier}\n- { hosts: ${own}, gather_facts: false, roles: [web] }\n#- roles/web/tasks/main.yml\n- ${task}`,
        'roles/web',
      );
    const usual = titlesOf(role(true), 'roles/web');
    expect([after('all'), after('web'), after('db'), after('all', 'localhost')]).toEqual([usual, usual, [], []]);
  });
});
