import * as vscode from 'vscode';
import type { Errands, ExportFormat, Place } from '../../../server/src/ide/panel/messages';
import { serverPath, type Ask } from './panel-link';

// The panel's actions that need a dialog of VS Code's, or that write a file.

const FORMATS: readonly { format: ExportFormat; title: string; extension: string }[] = [
  { format: 'markdown', title: 'Markdown', extension: 'md' },
  { format: 'csv', title: 'CSV', extension: 'csv' },
  { format: 'json', title: 'JSON', extension: 'json' },
];
const STATUS_MILLISECONDS = 4000;

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage('Rolecast: copied to the clipboard', STATUS_MILLISECONDS);
}

export async function exportRows(ask: Ask, selection: Omit<Errands['export']['params'], 'format'>): Promise<void> {
  const items = [false, true].flatMap((save) =>
    FORMATS.map((each) => ({ ...each, save, label: save ? `Save as ${each.title}…` : `Copy as ${each.title}` })),
  );
  const picked = await vscode.window.showQuickPick(items, { title: `Export the ${selection.matrix} that the filters let through` });
  if (!picked) return;
  const text = await ask('export', { ...selection, format: picked.format });
  if (!picked.save) return copy(text);
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const defaultUri = folder && vscode.Uri.joinPath(folder, `${selection.matrix}.${picked.extension}`);
  const uri = await vscode.window.showSaveDialog({ defaultUri, filters: { [picked.title]: [picked.extension] } });
  if (uri) await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
}

/** Saves `.rolecast.yml` after the server has edited it, unless that would save the user's own edits too. */
async function editConfig<T>(
  edit: () => Promise<T>,
  placeOf: (answer: T) => Place,
  done: string,
  show: (place: Place) => Promise<void>,
): Promise<T> {
  const dirty = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
  const answer = await edit();
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(placeOf(answer).path));
  if (!dirty.includes(document)) await document.save();
  void vscode.window.showInformationMessage(done, 'Show').then((choice) => choice && show(placeOf(answer)));
  return answer;
}

type Show = (place: Place) => Promise<void>;

/** The name, unless the user gave up. */
export async function saveScenario(ask: Ask, show: Show): Promise<string | undefined> {
  const name = await vscode.window.showInputBox({
    title: 'Save the choices as a scenario',
    prompt: 'Its name in .rolecast.yml. A scenario that has this name already is replaced.',
    validateInput: (text) => (/^\w[\w.-]*$/.test(text) ? undefined : 'Use letters, digits, dots, dashes and underscores.'),
  });
  if (name !== undefined)
    await editConfig(
      () => ask('saveScenario', { name }),
      (place) => place,
      `The scenario ${name} is in .rolecast.yml.`,
      show,
    );
  return name;
}

export async function writeExpectation(ask: Ask, cell: Errands['expect']['params'], show: Show): Promise<void> {
  await editConfig(
    () => ask('expect', cell),
    (place) => place,
    'The expectation is among the tests in .rolecast.yml.',
    show,
  );
}

/** The new host's id, unless the user gave up. */
export async function importHost(ask: Ask, show: Show): Promise<string | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const [uri] =
    (await vscode.window.showOpenDialog({ title: 'The output of "ansible HOST -m setup"', openLabel: 'Import', defaultUri })) ?? [];
  if (!uri) return undefined;
  return (
    await editConfig(
      () => ask('importHost', { file: serverPath(uri) }),
      ({ place }) => place,
      'The host is among the custom hosts in .rolecast.yml.',
      show,
    )
  ).id;
}

/** Offers the project's task files, for a panel that has nothing to follow yet. */
export async function pickRole(): Promise<vscode.Uri | undefined> {
  const files = await vscode.workspace.findFiles('**/tasks/main.{yml,yaml}', '**/node_modules/**', 2000);
  const items = files.map((uri) => ({ uri, label: uri.path.split('/').at(-3) ?? '', description: vscode.workspace.asRelativePath(uri) }));
  const placeHolder = items.length > 0 ? 'The role to plan' : 'This workspace has no role with a tasks/main.yml';
  return (
    await vscode.window.showQuickPick(
      items.sort((a, b) => a.description.localeCompare(b.description)),
      { placeHolder, matchOnDescription: true },
    )
  )?.uri;
}
