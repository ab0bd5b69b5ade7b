import * as vscode from 'vscode';
import type { Errands, ExportFormat, Place } from '../../../server/src/ide/panel/messages';
import { serverPath, withoutLinks, type Ask } from './panel-link';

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

type Show = (place: Place) => Promise<void>;

/** Saves what the server has edited, unless that would save the user's own edits too. */
export async function editConfig<T extends Place | { place: Place; files: readonly string[] }>(
  edit: () => Promise<T>,
  done: (answer: T) => string,
  show: Show,
): Promise<T> {
  const dirty = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
  const answer = await edit();
  const { place, files } = 'files' in answer ? answer : { place: answer as Place, files: [(answer as Place).path] };
  for (const path of files) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(path));
    if (!dirty.includes(document)) await document.save();
  }
  void vscode.window.showInformationMessage(withoutLinks(done(answer)), 'Show').then((choice) => choice && show(place));
  return answer;
}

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
      () => `The scenario ${name} is in .rolecast.yml.`,
      show,
    );
  return name;
}

export async function writeExpectation(ask: Ask, cell: Errands['expect']['params'], show: Show): Promise<void> {
  await editConfig(
    () => ask('expect', cell),
    () => 'The expectation is among the tests in .rolecast.yml.',
    show,
  );
}

const MAX_NAMES = 5;
const named = (names: readonly string[]): string =>
  names.length > MAX_NAMES ? `${names.slice(0, MAX_NAMES).join(', ')} and ${names.length - MAX_NAMES} more` : names.join(', ');

/** Undefined if the user gave up. */
async function askAboutImport(ask: Ask, file: string): Promise<Errands['importHosts']['params'] | undefined> {
  const { names, taken, hasPrivateFacts, isInWorkspace } = await ask('machines', { file });
  const ways = [
    {
      copy: true,
      label: 'Import a copy with only the facts that planning uses',
      detail: 'It goes in .rolecast/hosts, and is fit to commit.',
    },
    { copy: false, label: 'Use the file as it is', detail: 'It can hold the environment, keys and addresses of a machine.' },
  ];
  const way =
    isInWorkspace && hasPrivateFacts
      ? await vscode.window.showQuickPick(ways, { title: `Import ${named(names)}` })
      : { copy: !isInWorkspace };
  if (!way || taken.length === 0) return way && { file, copy: way.copy };
  const answers = [
    { ifTaken: 'keep both', label: 'Keep both', detail: 'The new one gets a number.' },
    { ifTaken: 'replace', label: 'Replace' },
  ] as const;
  const answer = await vscode.window.showQuickPick(answers, { title: `.rolecast.yml has ${named(taken)} already` });
  return answer && { file, copy: way.copy, ifTaken: answer.ifTaken };
}

/** The ids of the new hosts, unless the user gave up. */
export async function importHosts(ask: Ask, show: Show): Promise<readonly string[] | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const [uri] =
    (await vscode.window.showOpenDialog({ title: 'The output of "ansible HOSTS -m setup"', openLabel: 'Import', defaultUri })) ?? [];
  const params = uri && (await askAboutImport(ask, serverPath(uri)));
  return (
    params &&
    (
      await editConfig(
        () => ask('importHosts', params),
        ({ ids }) => `.rolecast.yml now has ${named(ids)}.`,
        show,
      )
    ).ids
  );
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
