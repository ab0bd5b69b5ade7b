import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Basis, Place, SystemsView } from '../../../server/src/ide/panel/messages';
import { editConfig } from './panel-dialogs';
import { askAbout, messageOf, withoutIcons, withoutLinks, type Ask } from './panel-link';

const MEANINGS: Record<Basis, string> = {
  declared: 'They are declared, so a finding on one can be an error.',
  inferred: "Some are inferred from the project's files, so a finding on one is a warning at most.",
  guessed: 'Nothing tells some of them, so there only what breaks on every system is reported.',
};
/** Lets a burst of keystrokes pass. */
const REFRESH_MILLISECONDS = 300;

async function show({ path, line, column }: Place): Promise<void> {
  const position = new vscode.Position(line - 1, column - 1);
  await vscode.window.showTextDocument(vscode.Uri.file(path), { selection: new vscode.Range(position, position) });
}

/** Asks which systems some groups run, and writes that under `fleet`. Without `given` it asks for the group too. */
export async function setSystem(ask: Ask, given: readonly string[] | undefined): Promise<void> {
  const { groups, members, available, isChosen } = await ask('systems', {});
  const items = groups.map((name) => ({
    name,
    label: withoutIcons(name),
    description: withoutIcons(members.find((member) => member.names.includes(name))?.systems ?? ''),
  }));
  const names = given?.length
    ? given
    : [(await vscode.window.showQuickPick(items, { title: 'Set the system of which group?' }))?.name ?? []].flat();
  if (names.length === 0) return;
  const own = members.filter((member) => member.names.some((name) => names.includes(name)));
  const isOwn = (id: string): boolean => own.some(({ hosts, basis }) => basis !== 'guessed' && hosts.includes(id));
  const isDeclared = own.every(({ basis }) => basis === 'declared');
  const hosts = available
    .toSorted((a, b) => Number(isOwn(b.id)) - Number(isOwn(a.id)))
    .map(({ id, title }) => ({ label: id, description: title, picked: isDeclared && isOwn(id) }));
  const picked = await vscode.window.showQuickPick(hosts, {
    title: `Which systems does ${names.join(', ')} run?`,
    canPickMany: true,
    matchOnDescription: true,
  });
  if (!picked?.length) return;
  const overruled = isChosen ? ' The hosts that the settings or the panel choose still come first.' : '';
  const edit = (): Promise<Place> => ask('setSystem', { names, hosts: picked.map(({ label }) => label) });
  await editConfig(edit, () => `.rolecast.yml now says what ${names.join(', ')} runs.${overruled}`, show);
}

interface Item extends vscode.QuickPickItem {
  readonly act?: () => Promise<unknown> | Thenable<unknown>;
}

function evidenceItems(ask: Ask, { members, source }: SystemsView): Item[] {
  return [
    ...members.flatMap(({ who, names, asksWhich, systems, basis, evidence }): Item[] => [
      { label: basis, kind: vscode.QuickPickItemKind.Separator },
      {
        label: `$(server) ${withoutIcons(who ? `${who}: ${systems}` : systems)}`,
        description: evidence.length > 0 ? undefined : basis === 'guessed' ? 'no evidence' : `from ${source}`,
        act: () => setSystem(ask, asksWhich ? undefined : names),
      },
      ...evidence.map(({ text, place }) => ({
        label: `$(blank) ${withoutIcons(text.replaceAll('`', ''))}`,
        description: withoutIcons(`${vscode.workspace.asRelativePath(place.path)}:${place.line}`),
        act: () => show(place),
      })),
    ]),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    { label: "$(edit) Set a group's system…", act: () => setSystem(ask, undefined) },
  ];
}

/** The systems of the open file, in the status bar. `onDidPlan` gives the URI of each document that has been planned. */
export function registerSystems(client: LanguageClient, onDidPlan: vscode.Event<string>): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('rolecast.systems', vscode.StatusBarAlignment.Right, 102);
  item.name = 'Rolecast: Systems';
  item.command = 'rolecast.showSystems';
  const activeUri = (): string | undefined => vscode.window.activeTextEditor?.document.uri.toString();
  /** For a command that is run from the walkthrough or the panel, where no editor is active. */
  let lastPlanned: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  const refresh = async (): Promise<void> => {
    const uri = activeUri();
    const ask = askAbout(client, uri);
    const isPlanned = uri !== undefined && client.isRunning() && (await ask('target', {}).catch(() => null));
    const view = isPlanned ? await ask('systems', {}).catch(messageOf) : undefined;
    if (uri !== activeUri()) return;
    if (view === undefined) return item.hide();
    lastPlanned = uri;
    item.text = typeof view === 'string' ? '$(warning) Not checked' : `$(server) ${withoutIcons(view.summary)} · ${view.basis}`;
    item.tooltip = withoutIcons(
      typeof view === 'string' ? view : `Rolecast checks this file on these systems. ${MEANINGS[view.basis]} Click for the evidence.`,
    );
    item.show();
  };
  const refreshSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(refresh, REFRESH_MILLISECONDS);
  };
  const command = (id: string, act: (ask: Ask, names: string[] | undefined) => Promise<unknown>): vscode.Disposable =>
    vscode.commands.registerCommand(id, (uri: unknown, names: unknown) =>
      act(
        askAbout(client, typeof uri === 'string' ? uri : (activeUri() ?? lastPlanned)),
        Array.isArray(names) ? names.map(String) : undefined,
      ).catch((error: unknown) => void vscode.window.showErrorMessage(`Rolecast: ${withoutLinks(messageOf(error))}`)),
    );
  return vscode.Disposable.from(
    item,
    onDidPlan((uri) => uri === activeUri() && refreshSoon()),
    vscode.window.onDidChangeActiveTextEditor(refreshSoon),
    command('rolecast.setSystem', setSystem),
    command('rolecast.showSystems', async (ask) => {
      const view = await ask('systems', {});
      const placeHolder = MEANINGS[view.basis];
      const picked = await vscode.window.showQuickPick(evidenceItems(ask, view), {
        title: 'The systems that this file is checked on',
        placeHolder,
      });
      await picked?.act?.();
    }),
  );
}
