import { expect, it } from 'vitest';
import { immutableOs } from '../../../server/src/rules/hosts/immutable-os';
import { checker } from '../harness';

const check = checker(immutableOs);
const hosts = { hosts: ['fedora-42', 'fedora-coreos'] };
const KEYWORDS = '  register: res\n  until: res is succeeded\n  retries: 3\n';

it('gives the twin task the retries of the first', () => {
  check(`- package: { name: tar }\n${KEYWORDS}`, hosts, [{ fixed: `state: present\n${KEYWORDS}` }]);
});

it('offers no twin where another task reads the result, which the skipped twin would replace', () => {
  const [finding] = check(`- package: { name: tar }\n${KEYWORDS}- ping:\n  when: res is changed`, hosts, ['package']);
  expect(finding!.fixes.map(({ title }) => title)).toEqual([expect.stringMatching(/^Run the task only/)]);
});
