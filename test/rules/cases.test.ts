import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rolecast } from '../support/project';

const CASES = 'test/rules/cases';

/** These break only given something that the role does not show, so a hint counts. */
const GUESSES = /^seed-(conflict-|remove-then-install|retry-budget|stale-registered|task-file-missing|hostvars-includes)/;

interface Found {
  rule: string;
  severity: string;
  file: string;
  line: number;
  hosts: string[];
  message: string;
}

async function check(folder: string, args: string[]): Promise<Found[]> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => statSync(join(folder, path)).isFile());
  const fixture = files.map((path) => `#- ${path.replaceAll('\\', '/')}\n${readFileSync(join(folder, path), 'utf8')}`).join('');
  const { stdout, stderr } = await rolecast(fixture, ['check', '.', '--format', 'json', ...args]);
  expect(stderr).toBe('');
  return JSON.parse(stdout).findings;
}

describe.each(readdirSync(CASES).filter((name) => name !== 'README.md'))('%s', (name) => {
  const { hosts, args, expect: expected } = JSON.parse(readFileSync(join(CASES, name, 'case.json'), 'utf8'));
  const flags = [...hosts.flatMap((id: string) => ['--host', id]), ...args];

  test('is found, and its mended form is quiet', async () => {
    const [broken, fixed] = [await check(join(CASES, name, 'broken'), flags), await check(join(CASES, name, 'fixed'), flags)];
    const count = (findings: Found[], rule: string) => findings.filter((each) => each.rule === rule).length;
    const isCatch = ({ rule, severity, file, line, hosts: named }: Found) =>
      (severity !== 'hint' || expected.hosts.length === 0 || GUESSES.test(name)) &&
      count(broken, rule) > count(fixed, rule) &&
      expected.at.some((at: { file: string; lines: number[] }) => at.file === file && at.lines[0]! <= line && line <= at.lines[1]!) &&
      (named.length === 0 || expected.hosts.length === 0 || named.some((id) => expected.hosts.includes(id)));
    expect(broken.some(isCatch), JSON.stringify(broken, undefined, 1)).toBe(true);
    expect(fixed.filter(({ severity }) => severity !== 'hint')).toEqual([]);
  });
});
