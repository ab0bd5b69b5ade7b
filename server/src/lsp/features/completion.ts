import { CompletionItemKind, InsertTextFormat, InsertTextMode } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import type { Span } from '../../base/source';
import { complete, mayOpenAt, TRIGGER_CHARACTERS } from '../../ide/completion/complete';
import { plainText, type Suggestion, type SuggestionKind } from '../../ide/completion/suggestion';
import { typingCursorAt, type Cursor } from '../../ide/cursor';
import { mannersFor, markup, memoryOf, plansFor } from '../answering';
import { rangeOf, textEditOf } from '../convert';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = {
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS, resolveProvider: true },
};

const KINDS: Record<SuggestionKind, lsp.CompletionItemKind> = {
  variable: CompletionItemKind.Variable,
  fact: CompletionItemKind.Constant,
  field: CompletionItemKind.Field,
  value: CompletionItemKind.EnumMember,
  function: CompletionItemKind.Function,
  keyword: CompletionItemKind.Keyword,
  snippet: CompletionItemKind.Snippet,
  file: CompletionItemKind.File,
  module: CompletionItemKind.Module,
  property: CompletionItemKind.Property,
};

const SUGGEST_AGAIN = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

function itemWriter(
  server: Server,
  { file, offset }: Cursor,
  list: number,
  shared: Span | undefined,
): (suggestion: Suggestion, index: number) => lsp.CompletionItem {
  const { snippetSupport, labelDetailsSupport } = server.client.textDocument?.completion?.completionItem ?? {};
  const indent = /^ */.exec(file.slice(file.lineSpan(file.positionAt(offset).line)))?.[0] ?? '';
  return (suggestion, index) => {
    const { label, kind, span, detail, filterText, continues, closing } = suggestion;
    const isSnippet = suggestion.isSnippet && snippetSupport;
    const newText = isSnippet ? suggestion.text : plainText(suggestion, indent).replaceAll('\n', file.eol);
    return {
      label,
      filterText,
      kind: KINDS[kind],
      sortText: String(index).padStart(4, '0'),
      ...(span.start === shared?.start && span.end === shared.end
        ? newText !== label && { textEditText: newText }
        : { textEdit: { range: rangeOf(file, span), newText } }),
      ...(labelDetailsSupport ? { labelDetails: { description: detail } } : { detail }),
      ...(isSnippet ? { insertTextFormat: InsertTextFormat.Snippet } : newText.includes('\n') && { insertTextMode: InsertTextMode.asIs }),
      ...(closing && { additionalTextEdits: [textEditOf(file, closing)] }),
      ...(continues && server.isVsCode && { command: SUGGEST_AGAIN }),
      ...(suggestion.doc && { data: [list, index] }),
    };
  };
}

export function register(server: Server): void {
  memoryOf(server);
  /** The last list, whose docs are made when the user looks at an item. */
  let last: { list: number; suggestions: readonly Suggestion[] } = { list: 0, suggestions: [] };

  server.connection.onCompletion(
    server.guard('completion', async (params: lsp.CompletionParams, token) => {
      const place = server.convert.cursor(params);
      const trigger = params.context?.triggerCharacter;
      const cursor = place && mayOpenAt(place.file, place.offset, trigger) && typingCursorAt(server.session, place.path, place.offset);
      if (!cursor) return null;
      const ready = await plansFor(server, cursor, 'completion', token);
      const suggestions = complete(server.workspace, cursor, ready, mannersFor(server, cursor.file.path), trigger);
      if (suggestions.length === 0) return null;
      last = { list: last.list + 1, suggestions };
      const isIncomplete = ready?.state === 'partial' || suggestions.some(({ isNarrowed }) => isNarrowed);
      // Most items replace the same word, and a range for each would double the size of the answer.
      const shared = server.client.textDocument?.completion?.completionList?.itemDefaults?.includes('editRange')
        ? suggestions[0]?.span
        : undefined;
      const items = suggestions.map(itemWriter(server, cursor, last.list, shared));
      return { isIncomplete, items, ...(shared && { itemDefaults: { editRange: rangeOf(cursor.file, shared) } }) };
    }),
  );

  server.connection.onCompletionResolve(async (item) => {
    const [list, index] = Array.isArray(item.data) ? (item.data as unknown[]) : [];
    const doc =
      list === last.list && typeof index === 'number'
        ? await server.attempt('completion docs', () => last.suggestions[index]?.doc?.())
        : undefined;
    return doc
      ? { ...item, documentation: markup(doc, server.client.textDocument?.completion?.completionItem?.documentationFormat) }
      : item;
  });
}
