import { scenarioOf } from '../../server/src/ide/panel/choices';
import { Marks } from '../../server/src/ide/panel/marks';
import type { Choices, Column, PlanView, Requests, Row } from '../../server/src/ide/panel/messages';
import { tableOf } from '../../server/src/ide/panel/table';
import { planView } from '../../server/src/ide/panel/view';
import { whyView } from '../../server/src/ide/panel/why';
import { checkAnalysis } from '../../server/src/rules/engine/check';
import { analyseFixture, ROOT } from '../support/project';
import { startEditor } from '../lsp/support/editor';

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

/** The panel's requests over LSP, about the role or playbook that holds `followed`. */
export async function openPanel(fixture: string, followed = 'tasks/main.yml', options: Parameters<typeof startEditor>[1] = {}) {
  const editor = await startEditor(fixture, options);
  await editor.open(followed);
  if (fixture.includes('#- .rolecast.yml')) await editor.open('.rolecast.yml');
  editor.connection.onRequest('workspace/applyEdit', async ({ edit }) => (await editor.apply(edit), { applied: true }));
  const ask = <K extends keyof Requests>(kind: K, params: Requests[K]['params'], path = followed): Promise<Requests[K]['answer']> =>
    editor.connection.sendRequest('rolecast/panel', { kind, params, uri: editor.uri(path) });
  const target = (await ask('target', {}))!;
  const view = async (choices: Choices = {}, path = followed) =>
    (await ask('view', { findings: true, choices: [[target, choices]] }, path)) as PlanView;
  return { editor, ask, view, config: () => editor.document('.rolecast.yml').getText() };
}
