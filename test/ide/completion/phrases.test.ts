import { expect, it } from 'vitest';
import { completeAt } from '../asking';

const DEBIAN_13 = "ansible_facts['distribution'] == 'Debian' and ansible_facts['distribution_major_version'] | int >= 13";

it('offers EL, without the rest of its family', () => {
  const { accept, item } = completeAt('- ping:\n  when: $0', { hosts: ['rocky-8', 'rocky-9', 'rhel-10', 'fedora-42'] });
  expect(accept('EL 9 and later')).toMatch(/^when: ansible_facts\['distribution'\] in \['\w+', .*\] and .* \| int >= 9$/);
  expect(item('EL 9 and later').doc!()).toMatch(/True on (?!.*Fedora).*9/);
});

it.each([
  ['Debian $0', ' ', DEBIAN_13],
  ['debian 13$0', undefined, DEBIAN_13],
  ['Debian 13 and $0', ' ', DEBIAN_13],
  ['x and Debian 1$0', undefined, `x and ${DEBIAN_13}`],
])('goes on past the space in %s', (typed, trigger, written) =>
  expect(completeAt(`- ping:\n  when: ${typed}`, { trigger }).accept('Debian 13 and later')).toBe(`when: ${written}`),
);

it.each(['when: other $0', 'name: Debian $0'])('stays closed at %s', (line) =>
  expect(completeAt(`- ping:\n  ${line}`, { trigger: ' ' }).labels).toEqual([]),
);
