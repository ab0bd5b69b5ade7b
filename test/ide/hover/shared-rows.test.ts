import { expect, it } from 'vitest';
import { glancesIn } from '../../../server/src/ide/glance';
import { analyseFixture, ROOT } from '../../support/project';
import { hoverAt, HOSTS } from '../asking';

it('gives as the reason of a row only a value that decides on all its hosts', () => {
  const hover = hoverAt(
    `
    - name: $0Old
      ping:
      when: ansible_os_family == 'Debian' and ansible_distribution_major_version == '11' or false`,
    { hosts: ['debian-12', 'rocky-9'] },
  );
  expect(hover).toContain('is false');
  expect(hover).not.toContain("'12'");
});

it('names both the hosts and the group of a package in its hint', () => {
  const analysis = analyseFixture(
    `
    - package: { name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}" }
    #- vars/main.yml
    pkgs:
      conntrack: ["{{ ansible_distribution != 'Ubuntu' }}", "{{ 'k8s_cluster' in group_names }}"]`,
    { hosts: HOSTS },
  );
  const label = (length?: number) => {
    const work = glancesIn(analysis, `${ROOT}/vars/main.yml`, undefined, length);
    for (;;) {
      const { done, value } = work.next();
      if (done) return value[0]!.label;
    }
  };
  expect([label(), label(40), label(30)]).toEqual([
    'all but Ubuntu · only in group k8s_cluster',
    'all but Ubuntu · in k8s_cluster',
    '4 of 5 hosts · in k8s_cluster',
  ]);
});
