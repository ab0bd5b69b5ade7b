import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { manualPages } from '../../server/src/rules/engine/manual';
import { RULES } from '../../server/src/rules/registry';
import { checker, findingsOf, show } from './harness';

describe.each(RULES)('the manual of $id', (rule) => {
  const { bad, good, scenario = {} } = rule.manual;

  test('has a bad example that the rule finds', () => {
    checker(rule)(bad, scenario, 'some');
  });

  test('has a good example that is quiet', () => {
    expect(
      findingsOf(good, scenario)
        .filter((finding) => finding.severity !== 'hint' || finding.rule === rule.id)
        .map(show),
    ).toEqual([]);
  });
});

test('rule ids are unique and in kebab-case', () => {
  const ids = RULES.map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index || !/^[a-z\d]+(-[a-z\d]+)*$/.test(id))).toEqual([]);
});

test('the pages are up to date (else: npm run docs)', () => {
  const pages = manualPages();
  const isCurrent = (path: string) => existsSync(path) && readFileSync(path, 'utf8').replaceAll('\r\n', '\n') === pages.get(path);
  const paths = new Set([...pages.keys(), ...readdirSync('docs/rules').map((name) => `docs/rules/${name}`)]);
  expect([...paths].filter((path) => !isCurrent(path))).toEqual([]);
});
