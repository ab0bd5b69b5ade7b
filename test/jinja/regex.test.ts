import { expect, test } from 'vitest';
import { compileRegex } from '../../server/src/jinja/regex';

test('subjects that a pattern cannot tell apart each get their own match', () => {
  const regex = compileRegex('([a-z]+-?)+(\\d+)$');
  expect(['web-1', 'app-2', 'app-x'].map((name) => regex.find(name)?.groups[2])).toEqual(['1', '2', undefined]);
});

test('a quick search does not spare the clock for another subject of its length', async () => {
  // A compiled pattern remembers its runaways, and other tests have had some with theirs.
  const regex = compileRegex('(q+)+$');
  expect(regex.find('q'.repeat(51))?.index).toBe(0);
  await expect(async () => regex.find(`${'q'.repeat(50)}!`)).rejects.toMatchObject({ cause: { kind: 'limit' } });
});
