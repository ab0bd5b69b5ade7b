import { expect, test } from 'vitest';
import { completeAt, hoverAt } from '../ide/asking';

const debians = { hosts: ['debian-12', 'debian-13'] };

test('completion offers an index’s names, with the hosts that have them', () => {
  const { item, labels } = completeAt('- apt:\n    name: powerl$0', debians);
  expect(item('powerline-go').detail).toBe('Debian 13');
  expect(labels.indexOf('powerline')).toBeLessThan(labels.indexOf('powerline-go'));
});

test('hover gives the version on each host, and the index’s date', () => {
  expect(hoverAt('- apt:\n    name: ngi$0nx', debians)).toMatch(
    /Version `1\.22\.\S+` on Debian 12; `1\.26\.\S+` on Debian 13, by the index of \d{4}-/,
  );
  expect(hoverAt('- apt:\n    name: daily$0strips', debians)).toContain('Debian 13: removed in Debian 13');
});
