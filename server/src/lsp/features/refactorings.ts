import { CodeActionKind, MessageType } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import type { Answers, Offer } from '../../ide/refactorings/refactoring';
import { findOffer, offersAt, refactor, type Outcome } from '../../ide/refactorings/registry';
import type { ActionRequest } from '../actions';
import { rangeOf, spanOf } from '../convert';
import { proved } from '../proving';
import { REFACTOR, REFACTORING_QUESTIONS, type RefactorParams } from '../refactoring-protocol';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = {};

const SHOW = 'rolecast.showRefactoringMessage';
const KINDS = { rewrite: CodeActionKind.RefactorRewrite, extract: CodeActionKind.RefactorExtract };

function readParams(value: unknown): RefactorParams {
  const { id, uri, range, name = '', hosts = [] } = (value ?? {}) as Partial<RefactorParams>;
  const hasRange = [range?.start, range?.end].every((each) => Number.isInteger(each?.line) && Number.isInteger(each?.character));
  const hasAnswers = typeof name === 'string' && Array.isArray(hosts) && hosts.every((each) => typeof each === 'string');
  if (typeof id === 'string' && typeof uri === 'string' && hasRange && hasAnswers) return value as RefactorParams;
  throw new InputError(`${REFACTOR} takes { "id", "uri", "range" }, and perhaps "name" (a text) and "hosts" (a list of ids).`);
}

class Refactorings {
  constructor(private readonly server: Server) {}

  provide({ path, file, span }: ActionRequest): lsp.CodeAction[] {
    const { session, convert, client } = this.server;
    // For any other client the edit would have to be proved on each move of the cursor.
    const resolves = client.textDocument?.codeAction?.resolveSupport?.properties.includes('edit') === true;
    return offersAt(session, path, span).map(({ refactoring: { id, kind }, offer: { title, questions } }) => {
      const params: RefactorParams = { id, uri: convert.uri(path), range: rangeOf(file, span) };
      return {
        title,
        kind: KINDS[kind],
        ...(resolves && !questions ? { data: params } : { command: { title, command: REFACTOR, arguments: [params] } }),
      };
    });
  }

  offerFor(params: RefactorParams): { path: string; offer: Offer } {
    const file = this.server.convert.file(params);
    if (!file) throw new InputError(`There is no file ${params.uri}.`);
    return { path: file.path, offer: findOffer(this.server.session, params.id, file.path, spanOf(file, params.range)) };
  }

  /** Undefined if it was cancelled. */
  private async work(params: RefactorParams, token: lsp.CancellationToken): Promise<Outcome | undefined> {
    const { server } = this;
    const { path, offer } = this.offerFor(params);
    const outcome = (await proved(server, refactor(server.session, path, offer, params), token))?.value;
    if (outcome && !server.convert.canApply(outcome.edits))
      throw new InputError('It needs a new file, and this editor does not let a server make one.');
    return outcome;
  }

  /** Editors resolve an action to preview it, so a refusal or a note waits in a command until it is really chosen. */
  async resolve(action: lsp.CodeAction, token: lsp.CancellationToken): Promise<lsp.CodeAction> {
    const params = readParams(action.data);
    const showing = (text: string, isRefusal: boolean): lsp.Command => ({
      title: action.title,
      command: SHOW,
      arguments: [text, isRefusal],
    });
    try {
      const outcome = await this.work(params, token);
      if (!outcome) return action;
      return {
        ...action,
        edit: this.server.convert.workspaceEdit(outcome.edits),
        ...(outcome.note && { command: showing(outcome.note, false) }),
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...action, command: showing(error.message, true) };
    }
  }

  tell([text, isRefusal]: readonly unknown[]): void {
    this.server.show(isRefusal ? MessageType.Warning : MessageType.Info, `${isRefusal ? 'Rolecast changed nothing. ' : ''}${String(text)}`);
  }

  /** The protocol can offer a choice of one, which serves for hosts. Undefined if the user declines. */
  private async answersFor(params: RefactorParams): Promise<Answers | undefined> {
    const question = this.offerFor(params)
      .offer.questions?.()
      .find(({ key, optional }) => !optional && params[key] === undefined);
    if (question?.key !== 'hosts') return {};
    const chosen = await this.server.connection.window.showInformationMessage(
      question.prompt,
      ...question.choices.map(({ label }) => ({ title: label })),
    );
    const hosts = question.choices.find(({ label }) => label === chosen?.title)?.hosts;
    return hosts && { hosts };
  }

  async execute(params: RefactorParams, token: lsp.CancellationToken): Promise<{ applied: boolean; reason?: string }> {
    const { connection, convert } = this.server;
    try {
      const answers = await this.answersFor(params);
      const outcome = answers && (await this.work({ ...params, ...answers }, token));
      if (!outcome) return { applied: false };
      this.server.log(`${params.id}: compared on ${outcome.hosts} hosts, with the defaults and ${outcome.options} other sets of options.`);
      const result = await connection.workspace.applyEdit({
        label: this.offerFor(params).offer.title,
        edit: convert.workspaceEdit(outcome.edits),
      });
      const applied = result?.applied !== false;
      if (applied && outcome.note) this.tell([outcome.note, false]);
      return { applied };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.tell([error.message, true]);
      return { applied: false, reason: error.message };
    }
  }
}

export function register(server: Server): void {
  const refactorings = new Refactorings(server);
  server.actions.addProvider({
    kinds: Object.values(KINDS),
    provide: (request) => refactorings.provide(request),
    resolve: (action, token) => refactorings.resolve(action, token),
  });
  server.actions.addCommand(REFACTOR, ([params], token) => refactorings.execute(readParams(params), token));
  server.actions.addCommand(SHOW, (args) => refactorings.tell(args));
  server.connection.onRequest(
    REFACTORING_QUESTIONS,
    server.guard(REFACTORING_QUESTIONS, (params: unknown) => refactorings.offerFor(readParams(params)).offer.questions?.() ?? []),
  );
}
