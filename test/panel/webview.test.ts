import { describe, expect, it } from 'vitest';
import { collectPaths, isFromWebview, restoredState } from '../../client/src/extension/panel-validation';
import { listChoices } from '../../server/src/ide/panel/choice-list';
import { layOut } from '../../client/src/panel/layout';
import { filterRows, foldRows, rowAtLine } from '../../client/src/panel/rows';
import type { Choices } from '../../server/src/ide/panel/messages';
import { panelOf } from './support';

const { view, why } = panelOf(`
  - name: Outer
    block:
      - { name: Everywhere, debug: {} }
      - { name: Somewhere, debug: {}, when: on_debian }
  - { name: Refresh, apt: { update_cache: true } }
  #- vars/main.yml
  on_debian: "{{ ansible_os_family == 'Debian' }}"`);
const { rows } = view.tasks;

describe('rows', () => {
  const filtered = (filters: object) =>
    filterRows(rows, { search: '', onlyDifferences: false, onlyProblems: false, ...filters }).map(({ label }) => label);

  it('are filtered with their headings', () => {
    expect(filtered({ search: 'WHERE some' })).toEqual(['Outer', 'Somewhere']);
    expect(filtered({ search: 'outer' })).toEqual(['Outer', 'Everywhere', 'Somewhere']);
    expect(filtered({ search: 'apt' })).toEqual(['Refresh']);
    expect(filtered({ onlyDifferences: true })).toEqual(['Outer', 'Somewhere', 'Refresh']);
    expect(filtered({ onlyProblems: true })).toEqual(['Refresh']);
  });

  it('fold, but not over what a filter has found', () => {
    const folded = (filtering: boolean) =>
      foldRows(rows, new Set([rows[0]!.key]), filtering).map(({ row, expanded }) => [row.label, expanded]);
    expect(folded(false)).toEqual([
      ['Outer', false],
      ['Refresh', undefined],
    ]);
    expect(folded(true)).toHaveLength(4);
  });

  it('are found by line, the innermost first', () => {
    expect([1, 4, 5, 9].map((line) => rowAtLine(rows, '/project/tasks/main.yml', line)?.label)).toEqual([
      'Outer',
      'Somewhere',
      'Refresh',
      undefined,
    ]);
  });
});

it('sets column heads level while they fit, and upright after that', () => {
  const { columns } = panelOf('- debug: {}', { hosts: ['all'] }).view;
  const layout = (count: number) => layOut(columns.slice(0, count), 650, 250, (text) => text.length * 6);
  expect([6, 16].map((count) => layout(count).isUpright)).toEqual([false, true]);
  for (const { labelWidth, widths } of [layout(6), layout(16)])
    expect(widths.reduce((total, width) => total + width, labelWidth)).toBeLessThanOrEqual(650);
});

it('can take back each choice by itself', () => {
  const choices: Choices = {
    groups: [],
    vars: [
      ['a', '1'],
      ['b', '2'],
    ],
    selinux: 'disabled',
  };
  const listed = listChoices(choices);
  expect(listed.map(({ label }) => label)).toEqual(['no group', 'SELinux disabled', 'a: 1', 'b: 2']);
  for (const { label, undo } of listed)
    expect(listChoices({ ...choices, ...undo }).map((each) => each.label)).toEqual(
      listed.map((each) => each.label).filter((each) => each !== label),
    );
});

describe('the extension', () => {
  const ask = (kind: string, params: object) => ({ type: 'ask', id: 1, kind, params });

  it('takes well-formed messages', () => {
    expect(isFromWebview(ask('view', { findings: true, choices: [['/project', { vars: [['a', '1']], selinux: 'disabled' }]] }))).toBe(true);
    expect(isFromWebview({ type: 'open', focus: false, place: rows[0]!.place })).toBe(true);
  });

  it.each([
    null,
    'ready',
    { type: 'constructor' },
    { type: 'ready', extra: 1 },
    { type: 'pin', pinned: 'yes' },
    { type: 'open', focus: true, place: { path: '/a' } },
    ask('saveScenario', { name: 'a' }),
    ask('importHost', { file: '/a' }),
    ask('view', { findings: true, choices: [['/project', { inventory: '/a' }]] }),
    ask('why', { matrix: 'constructor', row: '', host: '' }),
  ])('refuses %j', (message) => expect(isFromWebview(message)).toBe(false));

  it('lets the webview open just the files that the server has named', () => {
    const paths = new Set<string>();
    collectPaths({ view, why: why('Somewhere') }, paths);
    expect([...paths].sort()).toEqual(['/project/tasks/main.yml', '/project/vars/main.yml']);
  });

  it('restores only a file to follow', () => {
    expect([{ uri: 'file:///a', pinned: true }, { uri: 'command:x', pinned: true }, 7].map(restoredState)).toEqual([
      { uri: 'file:///a', pinned: true },
      { uri: undefined, pinned: false },
      { uri: undefined, pinned: false },
    ]);
  });
});
