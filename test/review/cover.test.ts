import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { coverOf } from '../../server/src/review/cover';
import { smallestCover } from '../../server/src/review/set-cover';
import { analyseFixture, rolecast } from '../support/project';

const ROLE = `
  - include_vars: "{{ ansible_facts.os_family }}.yml"
  - { name: Install, package: { name: "{{ server }}" } }
  - { name: Ubuntu only, ping: , when: ansible_facts.distribution == 'Ubuntu' }
  - { name: Arch only, include_tasks: arch.yml, when: ansible_facts.os_family == 'Archlinux' }
  #- tasks/arch.yml
  - ping:
  #- vars/Debian.yml
  server: apache2
  #- vars/RedHat.yml
  server: httpd
  #- vars/Archlinux.yml
  server: apache
`;
const chosen = (fixture: string, hosts: string[]) =>
  coverOf(analyseFixture(fixture, { hosts }))
    .hosts.map(({ host }) => host.id)
    .sort();

describe('covering hosts', () => {
  it('are few, and mainstream where there is a choice', () => {
    expect(chosen(ROLE, ['debian-12', 'ubuntu-20.04', 'ubuntu-24.04', 'centos-7', 'rocky-9'])).toEqual(['rocky-9', 'ubuntu-24.04']);
  });

  it('include one that skips a conditional task', () => {
    expect(chosen("- { ping: , when: ansible_facts.os_family == 'Debian' }", ['debian-12', 'debian-13', 'rocky-9'])).toEqual([
      'debian-12',
      'rocky-9',
    ]);
  });

  it('leave out one that the role refuses', () => {
    const role = "- assert: { that: ansible_facts.os_family == 'Debian' }\n- { ping: , when: ansible_facts.os_family == 'RedHat' }";
    expect(chosen(role, ['rocky-9', 'debian-12'])).toEqual(['debian-12']);
  });

  it('come with what each adds, and what none covers', async () => {
    const args = ['cover', '.', '--host', 'ubuntu-24.04,rocky-9,rhel-9'];
    expect((await rolecast(ROLE, args)).stdout).toMatch(
      /2 of 3 hosts[^]*installs httpd\n {2}or, in its place: rhel-9[^]*No host\n {2}runs "Arch only"/,
    );
    const { version, uncovered } = JSON.parse((await rolecast(ROLE, [...args, '--format', 'json'])).stdout);
    expect(version).toBe(1);
    expect(uncovered).toEqual([
      { kind: 'task-file', name: 'tasks/arch.yml' },
      { kind: 'vars-file', name: 'vars/Archlinux.yml' },
      { kind: 'task', name: 'Arch only', file: 'tasks/main.yml', line: 4 },
    ]);
  });

  it('are as few, and as mainstream, as a search of every subset finds', () => {
    const items = [0, 1, 2, 3, 4, 5, 6];
    const cost = (some: number[]) => some.reduce((sum, item) => sum + 100 + (item % 3), 0);
    fc.assert(
      fc.property(fc.array(fc.subarray(items, { minLength: 1, maxLength: 3 }), { maxLength: 12 }), (needs) => {
        const covers = (some: number[]) => needs.every((need) => need.some((item) => some.includes(item)));
        const subsets = Array.from({ length: 2 ** items.length }, (_, bits) => items.filter((item) => bits & (1 << item)));
        const found = smallestCover(needs, (item) => item % 3);
        expect(covers(found)).toBe(true);
        expect(cost(found)).toBe(Math.min(...subsets.filter(covers).map(cost)));
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});
