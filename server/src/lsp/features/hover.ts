import type * as lsp from 'vscode-languageserver';
import { cursorAt } from '../../ide/cursor';
import { hover } from '../../ide/hover/hover';
import { mannersFor, markup, memoryOf, plansFor } from '../answering';
import { rangeOf } from '../convert';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = { hoverProvider: true };

export function register(server: Server): void {
  memoryOf(server);
  server.connection.onHover(
    server.guard('hover', async (params: lsp.HoverParams, token) => {
      const place = server.convert.cursor(params);
      const cursor = place && cursorAt(server.session, place.path, place.offset);
      if (!cursor || !/\S/.test(cursor.file.text.slice(Math.max(0, cursor.offset - 1), cursor.offset + 1))) return null;
      const found = hover(server.workspace, cursor, await plansFor(server, cursor, 'hover', token), mannersFor(server, cursor.file.path));
      return (
        found && {
          range: rangeOf(cursor.file, found.span),
          contents: markup(found.markdown, server.client.textDocument?.hover?.contentFormat),
        }
      );
    }),
  );
}
