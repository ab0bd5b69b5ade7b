import { scenarioOf } from '../../server/src/ide/panel/choices';
import { Marks } from '../../server/src/ide/panel/marks';
import type { Choices, Column, Row } from '../../server/src/ide/panel/messages';
import { tableOf } from '../../server/src/ide/panel/table';
import { planView } from '../../server/src/ide/panel/view';
import { whyView } from '../../server/src/ide/panel/why';
import { checkAnalysis } from '../../server/src/rules/engine/check';
import { analyseFixture, ROOT } from '../support/project';

export const HOSTS = ['debian-12', 'ubuntu-24.04', 'rocky-9'];

/** The panel's view models for a fixture. */
export function panelOf(fixture: string, choices: Choices = {}, path = '.') {
  const analysis = analyseFixture(fixture, scenarioOf({ hosts: HOSTS, ...choices }), path);
  const table = tableOf(analysis);
  const marks = new Marks(checkAnalysis(analysis));
  const view = planView(analysis, marks, `${ROOT}/tasks/main.yml`);
  const cell = (label: string) => {
    const matrix = view.packages.rows.some((row) => row.label === label) ? 'packages' : 'tasks';
    return { matrix, row: view[matrix].rows.find((row) => row.label === label)!.key } as const;
  };
  return { analysis, table, view, cell, why: (label: string, host = HOSTS[0]!) => whyView(table, marks, { ...cell(label), host }) };
}

/** A line for each row: its cells, then its label at its depth. */
export const picture = (rows: readonly Row[]) => rows.map(({ cells, depth, label }) => `${cells} ${'  '.repeat(depth)}${label}`);

export const heads = (columns: readonly Column[]) =>
  columns.map(({ names }) => names.map(({ product, versions }) => `${product} ${versions}`.trim()).join(' + '));
