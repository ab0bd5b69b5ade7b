import { expect, it } from 'vitest';
import { exportText } from '../../server/src/ide/panel/export';
import type { ExportFormat } from '../../server/src/ide/panel/messages';
import { panelOf } from './support';

const { view } = panelOf(`
  - name: Group
    block:
      - { name: '=SUM(1,"2")', debug: {}, when: ansible_os_family == 'Debian' }
      - { name: '<img src=x> | [a](b)', debug: {} }
  - { name: ' @cmd', debug: {} }`);
const exported = (format: ExportFormat, rows = view.tasks.rows, merge = true) =>
  exportText(view, { format, matrix: 'tasks', merge, rows: rows.map(({ key }) => key) });

it('writes Markdown in which names stay text', () => {
  expect(
    exported('markdown')
      .split('\n')
      .filter((line) => line.startsWith('|')),
  ).toEqual([
    '| Task | debian-12, ubuntu-24.04 | rocky-9 |',
    '| --- | --- | --- |',
    '| **Group** |  |  |',
    '| &emsp;=SUM\\(1,"2"\\) | ✓ | · |',
    '| &emsp;\\<img src=x\\> \\| \\[a\\]\\(b\\) | ✓ | ✓ |',
    '|  @\u200bcmd | ✓ | ✓ |',
  ]);
  expect(exported('markdown', [], false)).toContain('| Task | debian-12 | ubuntu-24.04 | rocky-9 |');
});

it('writes CSV with a column for each host, and no formulas', () => {
  expect(exported('csv').split('\r\n')).toEqual([
    'task,module,file,line,debian-12,ubuntu-24.04,rocky-9',
    `"'=SUM(1,""2"")",debug,tasks/main.yml,3,runs,runs,skipped`,
    '<img src=x> | [a](b),debug,tasks/main.yml,4,runs,runs,runs',
    "' @cmd,debug,tasks/main.yml,5,runs,runs,runs",
    '',
  ]);
});

it('writes JSON of just the rows that are asked for', () => {
  expect(JSON.parse(exported('json', view.tasks.rows.slice(0, 2)))).toEqual({
    version: 1,
    target: '.',
    hosts: ['debian-12', 'ubuntu-24.04', 'rocky-9'],
    tasks: [
      {
        name: '=SUM(1,"2")',
        module: 'debug',
        file: 'tasks/main.yml',
        line: 3,
        verdicts: { 'debian-12': 'runs', 'ubuntu-24.04': 'runs', 'rocky-9': 'skipped' },
      },
    ],
  });
});
