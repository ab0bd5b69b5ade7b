import type { Span } from '../../base/source';
import { textOf } from '../../model/values';
import { formatScalar } from '../../yaml/edit';
import type { YamlMap, YamlScalar } from '../../yaml/nodes';
import { isEntry } from '../../yaml/query';
import { PLACEHOLDER, type Cursor } from '../cursor';
import { escapeSnippet, type Proposal, type Suggestion } from './suggestion';

/** A key or a value without Jinja that is being typed. A word alone on its line may be either. */
export interface YamlSpot {
  readonly cursor: Cursor;
  readonly scalar: YamlScalar;
  readonly typed: string;
  readonly mayBeKey: boolean;
  readonly mayBeValue: boolean;
  /** Whether it stands right behind a dash, or in brackets. */
  readonly isItem: boolean;
  /** The other keys of its map, or items of its list. */
  readonly siblings: readonly string[];
}

const otherKeys = (map: YamlMap, key: YamlScalar): string[] =>
  map.written.flatMap((entry) => (entry.key === key ? [] : (textOf(entry.key) ?? [])));

export function yamlSpotOf(cursor: Cursor): YamlSpot | undefined {
  const { scalar, onKey, yamlPath, file } = cursor;
  const text = textOf(scalar);
  if (!scalar || !text?.includes(PLACEHOLDER) || cursor.site?.mode === 'condition' || scalar.tag === 'vault') return undefined;
  const holder = yamlPath.findLast((step) => !isEntry(step) && step.kind !== 'scalar');
  const isItem = !onKey && holder !== undefined && yamlPath.at(-2) === holder;
  const startsLine = /^[\s-]*$/.test(file.text.slice(file.lineSpan(file.positionAt(scalar.start).line).start, scalar.start));
  const siblings =
    !holder || isEntry(holder)
      ? []
      : holder.kind === 'map' && onKey
        ? otherKeys(holder, scalar)
        : holder.kind === 'seq' && isItem
          ? holder.items.flatMap((item) => (item === scalar ? [] : (textOf(item) ?? [])))
          : [];
  const mayBeKey = (onKey || startsLine) && /^\w[\w.+-]*$/.test(text);
  return {
    cursor,
    scalar,
    typed: text.replace(PLACEHOLDER, ''),
    mayBeKey,
    mayBeValue: !onKey && (isItem || !startsLine),
    isItem,
    siblings,
  };
}

function contentOf({ cursor, scalar }: YamlSpot, span?: Span): Span {
  return cursor.toCurrent(scalar.locate(span ?? { start: 0, end: textOf(scalar)?.length ?? 0 }));
}

/** Fits values into the scalar, or into a part of its text. Quotes are added where YAML would read another type. */
export function placeValues(spot: YamlSpot, proposals: readonly (Proposal & { isText?: boolean })[], part?: Span): Suggestion[] {
  const { cursor, scalar, siblings } = spot;
  const span = contentOf(spot, part);
  const quote = scalar.style === 'double' ? '"' : scalar.style === 'single' ? "'" : '';
  const closer = !part && cursor.toCurrent(scalar).end === span.end ? quote : '';
  return proposals
    .filter(({ label }) => !siblings.includes(label))
    .map((proposal) => {
      const { text = proposal.label, isText = true } = proposal;
      const isSafe =
        part !== undefined || !isText || (/^[A-Za-z_][\w./+-]*$/.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text));
      if (isSafe) return { ...proposal, span, text: text + closer };
      return {
        ...proposal,
        span,
        text: quote ? formatScalar(text, scalar.style).slice(1, -1) + closer : formatScalar(text, 'plain', true),
      };
    });
}

/** `text` of a proposal is what follows the key, as a snippet, and is left out where the colon is there already. */
export function placeKeys(spot: YamlSpot, proposals: readonly Proposal[]): Suggestion[] {
  const { cursor, scalar, siblings } = spot;
  const span = contentOf(spot);
  const isBare = scalar.style === 'plain' && !/^\s*:/.test(cursor.file.text.slice(span.end, span.end + 20));
  const indent = ' '.repeat(
    /^\s*(.*)$/s.exec(cursor.file.text.slice(cursor.file.lineSpan(cursor.file.positionAt(span.start).line).start, span.start))?.[1]
      ?.length ?? 0,
  );
  return proposals
    .filter(({ label }) => !siblings.includes(label))
    .map((proposal) => {
      const { label, text = ': ' } = proposal;
      if (!isBare) return { ...proposal, span, text: label, continues: false };
      return { ...proposal, span, text: escapeSnippet(label) + text.replaceAll('\n', `\n${indent}`), isSnippet: true };
    });
}

/** The word at the cursor in a text such as `name=a,b state=present`, and the option that it is a value of. */
export function wordOf({ cursor, scalar }: YamlSpot): { span: Span; option: string | undefined; isFirst: boolean } {
  const [text, index] = [textOf(scalar) ?? '', scalar.indexAt(cursor.offset)];
  const [, option, list = '', word = ''] =
    /(?:(\w+)=["']?)?([^\s=]*,)?([^\s=,"']*)$/.exec(text.slice(Math.max(0, index - 300), index)) ?? [];
  const start = index - word.length;
  return {
    span: { start, end: index + (/^[^\s=,"']*/.exec(text.slice(index))?.[0].length ?? 0) },
    option,
    isFirst: start === 0 && list === '',
  };
}
