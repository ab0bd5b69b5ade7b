import { groupBy } from '../../base/cache';
import { escapeMarkdown, markdownTable } from '../../base/markdown';
import { relativePath } from '../../base/paths';
import { lineOf, type Location, type Span } from '../../base/source';
import { clipped, oneLine } from '../../base/words';
import type { Host } from '../../catalog/hosts';
import type { Surroundings } from '../surroundings';

/** A headline, then blocks of Markdown. What is false or empty is left out. */
export type Blocks = readonly (string | false | undefined)[];

export interface Card {
  /** In the document that the cursor was read from. */
  readonly span: Span;
  readonly blocks: Blocks;
}

export interface HostRow {
  readonly host: Host;
  /** Markdown that is safe in a table. */
  readonly text: string;
  /** What tells hosts apart, where the text is cut short. */
  readonly key?: string;
}

const MAX_ROWS = 40;

export const MARKS = { runs: '✓', skipped: '–', fails: '✗', depends: '?' } as const;

export function joinBlocks(blocks: Blocks): string {
  return blocks.flatMap((block) => (block ? block.trimEnd() : [])).join('\n\n');
}

export function shorten(text: string, length = 80): string {
  return clipped(oneLine(text), length);
}

export function hostsMarkdown(around: Surroundings, hosts: readonly Host[]): string {
  return escapeMarkdown(around.describe(hosts));
}

/** Equal hosts together, in the order of the rows. */
export function groupRows(around: Surroundings, rows: readonly HostRow[]): [hosts: string, text: string][] {
  return [...groupBy(rows, ({ key, text }) => key ?? text).values()].map((same) => [
    hostsMarkdown(
      around,
      same.map(({ host }) => host),
    ),
    same[0]?.text ?? '',
  ]);
}

export function hostTable(around: Surroundings, heading: string, rows: readonly HostRow[]): string | undefined {
  const groups = groupRows(around, rows);
  const rest = groups.length > MAX_ROWS ? [['…', `${groups.length - MAX_ROWS} more`]] : [];
  // VS Code puts no space between columns.
  const cells = [...groups.slice(0, MAX_ROWS), ...rest].map(([hosts, text = '']) => [`${hosts}&nbsp;`, text]);
  return groups.length > 0 ? markdownTable(['Hosts', heading], cells).replace('| --- | --- |', '| :-- | :-- |') : undefined;
}

/** A file of the role by its path in the role, and any other by its path in the project. */
export function fileLink({ setup: { role, project }, manners }: Surroundings, path: string, line?: number): string {
  const shown = relativePath(role && path.startsWith(`${role.path}/`) ? role.path : project.root, path);
  const uri = manners.uriOf(path).replace(/[()|<>\s\\]/g, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `[${escapeMarkdown(line === undefined ? shown : `${shown}:${line}`)}](${uri}${line === undefined ? '' : `#L${line}`})`;
}

export function locationLink(around: Surroundings, location: Location): string {
  return fileLink(around, location.file.path, lineOf(location));
}
