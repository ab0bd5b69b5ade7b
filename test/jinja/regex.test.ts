import { expect, test } from 'vitest';
import { compileRegex } from '../../server/src/jinja/regex';

test('subjects that a pattern cannot tell apart each get their own match', () => {
  const regex = compileRegex('([a-z]+-?)+(\\d+)$');
  expect(['web-1', 'app-2', 'app-x'].map((name) => regex.find(name)?.groups[2])).toEqual(['1', '2', undefined]);
});

test('a quick search does not spare the clock for another subject of its length', async () => {
  const regex = compileRegex('(a+)+$');
  expect(regex.find('a'.repeat(51))?.index).toBe(0);
  await expect(async () => regex.find(`${'a'.repeat(50)}!`)).rejects.toMatchObject({ cause: { kind: 'limit' } });
});
