import { fileAndLine, relativePath } from '../base/paths';
import { lineOf, type Location } from '../base/source';
import { counted } from '../base/words';
import { remarkText, type Remark, type TestResult } from '../review/expectations';
import type { Terminal } from './command';
import { printable, styled, type Style } from './terminal-text';

const MARKS: Record<TestResult['status'], [Style, string]> = {
  passed: ['green', '✓'],
  failed: ['red', '✗'],
  undecided: ['yellow', '?'],
  error: ['red', '!'],
};

const countOf = (results: readonly TestResult[], ...statuses: TestResult['status'][]): number =>
  results.filter(({ status }) => statuses.includes(status)).length;

function places({ claim, location }: Remark, cwd: string): string {
  return `at ${fileAndLine(cwd, claim.location)}${location ? `, because of ${fileAndLine(cwd, location)}` : ''}`;
}

export function testText(results: readonly TestResult[], terminal: Terminal): string {
  const lines = results.map((result) => {
    const hosts = result.hosts.length > 0 ? styled(terminal, 'dim', ` (${counted(result.hosts.length, 'host')})`) : '';
    const remarks = result.remarks.map(
      (remark) =>
        `    ${printable(remarkText(remark, result))}\n      ${styled(terminal, 'dim', printable(places(remark, terminal.cwd)))}\n`,
    );
    return `${styled(terminal, ...MARKS[result.status])} ${printable(result.test.name)}${hosts}\n${remarks.join('')}`;
  });
  const undecided = countOf(results, 'undecided');
  const failed = `${results.length - countOf(results, 'passed')} failed${undecided > 0 ? ` (${undecided} that only a real run can decide)` : ''}`;
  return `${lines.join('')}\n${countOf(results, 'passed')} passed, ${failed}\n`;
}

/** Fields may be added here, and never changed or removed. */
export function testJson(results: readonly TestResult[], cwd: string): string {
  const place = (location: Location): object => ({ file: relativePath(cwd, location.file.path), line: lineOf(location) });
  const tests = results.map(({ test, status, hosts, remarks }) => ({
    name: test.name,
    ...place(test.node),
    status,
    hosts,
    remarks: remarks.map(({ kind, claim, hosts: on, message, location }) => ({
      kind,
      expectation: claim.text,
      ...place(claim.location),
      hosts: on,
      message,
      cause: location ? place(location) : null,
    })),
  }));
  const passed = countOf(results, 'passed');
  return `${JSON.stringify({ version: 1, passed, failed: results.length - passed, tests })}\n`;
}

/** XML has no way to write most control characters, a lone surrogate, U+FFFE or U+FFFF. */
function xml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function junitCase(result: TestResult, cwd: string): string {
  const { test, status, remarks } = result;
  const body = remarks.map((remark) => xml(`${remarkText(remark, result)} (${places(remark, cwd)})`)).join('\n');
  const first = remarks.find(({ kind }) => kind === status);
  const tag = status === 'error' ? 'error' : 'failure';
  const inner = first
    ? `<${tag} type="${status}" message="${xml(remarkText(first, result))}">${body}</${tag}>`
    : body && `<system-out>${body}</system-out>`;
  const attributes = `name="${xml(test.name)}" classname="${xml(test.path)}" file="${xml(relativePath(cwd, test.node.file.path))}" line="${lineOf(test.node)}"`;
  return inner ? `    <testcase ${attributes}>\n      ${inner}\n    </testcase>\n` : `    <testcase ${attributes}/>\n`;
}

export function testJunit(results: readonly TestResult[], cwd: string): string {
  const counts = `name="rolecast" tests="${results.length}" failures="${countOf(results, 'failed', 'undecided')}" errors="${countOf(results, 'error')}"`;
  const cases = results.map((result) => junitCase(result, cwd)).join('');
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n  <testsuite ${counts}>\n${cases}  </testsuite>\n</testsuites>\n`;
}
