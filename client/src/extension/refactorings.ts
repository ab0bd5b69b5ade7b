import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  REFACTOR,
  REFACTORING_QUESTIONS,
  type Answers,
  type Question,
  type RefactorParams,
} from '../../../server/src/lsp/refactoring-protocol';

interface HostItem extends vscode.QuickPickItem {
  readonly hosts: readonly string[];
}

const HEADINGS = { family: 'Families', distribution: 'Distributions', release: 'Releases' };

/** Undefined if the user gives up. */
async function ask(question: Question): Promise<Answers | undefined> {
  if (question.key === 'name') {
    const { prompt, value } = question;
    const name = await vscode.window.showInputBox({ prompt, value, valueSelection: [0, value.replace(/\.ya?ml$/, '').length] });
    return name ? { name } : undefined;
  }
  const items = question.choices.flatMap(({ label, kind, hosts }, index): HostItem[] => [
    ...(question.choices[index - 1]?.kind === kind ? [] : [{ label: HEADINGS[kind], kind: vscode.QuickPickItemKind.Separator, hosts: [] }]),
    { label, hosts },
  ]);
  const picked = await vscode.window.showQuickPick(items, { title: question.prompt, canPickMany: true });
  return picked && (picked.length > 0 || question.optional) ? { hosts: picked.flatMap(({ hosts }) => hosts) } : undefined;
}

/** Asks for the name or hosts that a refactoring needs, before its command goes to the server. */
export function askBeforeRefactoring(client: LanguageClient): void {
  const { middleware } = client;
  const earlier = middleware.executeCommand;
  middleware.executeCommand = async (command, args, next) => {
    if (command !== REFACTOR) return earlier ? earlier(command, args, next) : next(command, args);
    let params = args[0] as RefactorParams;
    // The command itself says what is wrong with its arguments.
    const questions = await client.sendRequest<Question[] | null>(REFACTORING_QUESTIONS, params).catch(() => null);
    for (const question of (questions ?? []).filter(({ key }) => params[key] === undefined)) {
      const answer = await ask(question);
      if (!answer) return undefined;
      params = { ...params, ...answer };
    }
    return next(command, [params]);
  };
}
