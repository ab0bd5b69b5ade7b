import { ErrorCodes, ResponseError } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import type { SourceFile, Span } from '../base/source';
import { spanOf } from './convert';
import type { Server } from './server';

export interface ActionRequest {
  readonly path: string;
  readonly file: SourceFile;
  readonly span: Span;
  readonly context: lsp.CodeActionContext;
}

export interface ActionProvider {
  /** It is not asked when the client wants only other kinds. */
  readonly kinds: readonly string[];
  provide(request: ActionRequest, token: lsp.CancellationToken): lsp.CodeAction[] | Promise<lsp.CodeAction[]>;
  /** Fills in the edit of an action that came with `data` alone. For a client that cannot ask for it later, it is called at once. */
  resolve?(action: lsp.CodeAction, token: lsp.CancellationToken): lsp.CodeAction | Promise<lsp.CodeAction>;
}

export type CommandHandler = (args: readonly unknown[], token: lsp.CancellationToken) => unknown;

const isKindOf = (kind: string, general: string): boolean => kind === general || kind.startsWith(`${general}.`) || general === '';

/** The protocol has one handler for code actions and one for commands. Here several features share them. */
export class Actions {
  private readonly providers: ActionProvider[] = [];
  private readonly commands = new Map<string, CommandHandler>();

  constructor(private readonly server: Server) {}

  addProvider(provider: ActionProvider): void {
    this.providers.push(provider);
  }

  addCommand(id: string, handler: CommandHandler): void {
    this.commands.set(id, handler);
  }

  /** To be called when every feature has added its own. */
  listen(): lsp.ServerCapabilities {
    const { server } = this;
    server.connection.onCodeAction(server.guard('codeAction', (params, token) => this.provide(params, token)));
    server.connection.onCodeActionResolve(
      async (action, token) => (await server.attempt('codeAction/resolve', () => this.resolve(action, token))) ?? action,
    );
    server.connection.onExecuteCommand(
      server.guard('executeCommand', ({ command, arguments: args = [] }, token) => {
        const handler = this.commands.get(command);
        if (!handler) throw new ResponseError(ErrorCodes.InvalidParams, `There is no command "${command}".`);
        return handler(args, token);
      }),
    );
    return {
      codeActionProvider: { codeActionKinds: [...new Set(this.providers.flatMap(({ kinds }) => kinds))], resolveProvider: true },
      executeCommandProvider: { commands: [...this.commands.keys()] },
    };
  }

  private async provide({ textDocument, range, context }: lsp.CodeActionParams, token: lsp.CancellationToken): Promise<lsp.CodeAction[]> {
    const { server } = this;
    const file = server.convert.file(textDocument);
    if (!file) return [];
    const request = { path: file.path, file, span: spanOf(file, range), context };
    const { only = [''] } = context;
    const resolvesLater = server.client.textDocument?.codeAction?.resolveSupport?.properties.includes('edit') === true;
    const actions: lsp.CodeAction[] = [];
    for (const [index, provider] of this.providers.entries()) {
      if (!provider.kinds.some((kind) => only.some((wanted) => isKindOf(kind, wanted) || isKindOf(wanted, kind)))) continue;
      for (const action of (await server.attempt('codeAction', () => provider.provide(request, token))) ?? []) {
        if (!only.some((wanted) => isKindOf(action.kind ?? '', wanted))) continue;
        if (action.data === undefined || !provider.resolve) actions.push(action);
        else if (resolvesLater) actions.push({ ...action, data: { provider: index, data: action.data } });
        else actions.push(...(await this.resolveNow(provider, action, token)));
      }
    }
    // An edit to the document in the meantime has moved what the actions point at.
    return server.convert.file(textDocument) === file ? actions : [];
  }

  private async resolveNow(provider: ActionProvider, action: lsp.CodeAction, token: lsp.CancellationToken): Promise<lsp.CodeAction[]> {
    const resolved = await this.server.attempt('codeAction', () => provider.resolve?.(action, token));
    return resolved && (resolved.edit ?? resolved.command) ? [{ ...resolved, data: undefined }] : [];
  }

  private resolve(action: lsp.CodeAction, token: lsp.CancellationToken): lsp.CodeAction | Promise<lsp.CodeAction> {
    const { provider, data } = (action.data ?? {}) as { provider?: unknown; data?: unknown };
    return (typeof provider === 'number' ? this.providers[provider]?.resolve?.({ ...action, data }, token) : undefined) ?? action;
  }
}
