import type { SourceFile } from '../../base/source';
import { headerOf } from '../../jinja/lexer';
import { isTemplateFile } from '../../project/template-files';
import { parseYaml } from '../../yaml/parse';
import { isEntry, nodePathAt } from '../../yaml/query';
import { fixIn, type Finding, type Fix } from './findings';
import { directivesIn } from './ignores';

/** A comment cannot stand inside a scalar of several lines, so it goes above the line where the scalar starts. */
function commentPlace(file: SourceFile, offset: number): number {
  const last = nodePathAt(parseYaml(file).root, offset).at(-1);
  return last && !isEntry(last) && last.kind === 'scalar' ? last.start : offset;
}

/**
 * A comment of one line that prints nothing, to put in at `start`. Ansible drops the line end after it, and it strips the blanks that the
 * tags around it did. Undefined where the template's own settings allow none.
 */
function jinjaComment({ text, eol }: SourceFile, start: number, comment: string): string | undefined {
  const [before, after] = [text.slice(0, start), text.slice(start)];
  const { settings } = headerOf(text) ?? {};
  const stripsBefore = /^\s*\{[{%#]-/.test(after);
  const stripsAfter = /-[}%#]\}$/.test(before.trimEnd());
  const keepsLineEnd = /^false$/i.test(settings?.get('trim_blocks') ?? '');
  if (settings?.has('comment_start_string') || (keepsLineEnd && !stripsBefore && !stripsAfter && /^\s/.test(after))) return undefined;
  return `{#${stripsBefore ? '-' : ''} ${comment} ${stripsAfter || keepsLineEnd ? '-' : ''}#}${eol}`;
}

/** Inside a tag, or what is printed raw, no comment can stand. */
function isInTagOrRaw(before: string): boolean {
  const last = (...marks: string[]): number => Math.max(...marks.map((mark) => before.lastIndexOf(mark)));
  const lastRawTag = [...before.matchAll(/\{%[-+]?\s*(raw|endraw)\b/g)].at(-1)?.[1];
  return last('{{', '{%') > last('}}', '%}') || lastRawTag === 'raw';
}

/** Adds the comment that silences a finding. */
export function ignoreFixes({ rule, location }: Finding): Fix[] {
  const { file } = location;
  const insert = (start: number, text: string | undefined, where = 'here'): Fix[] =>
    text === undefined ? [] : [fixIn(location, `Ignore \`${rule}\` ${where}`, false, [{ start, end: start, text }])];
  const isTemplate = isTemplateFile(file.path);
  const line = file.positionAt(isTemplate ? location.start : commentPlace(file, location.start)).line;
  const existing = directivesIn(file).find((each) => each.line === line && each.rules.length > 0);
  if (existing) return insert(existing.end, `, ${rule}`);
  const span = file.lineSpan(line);
  const start = span.start === 0 && file.text.startsWith('\ufeff') ? 1 : span.start;
  const comment = `rolecast: ignore[${rule}]`;
  if (!isTemplate) return insert(start, `${/^ */.exec(file.text.slice(start, span.end))?.[0] ?? ''}# ${comment}${file.eol}`);
  if (!isInTagOrRaw(file.text.slice(0, start))) return insert(start, jinjaComment(file, start, comment));
  const top = headerOf(file.text)?.length ?? 0;
  return insert(top, jinjaComment(file, top, `rolecast: ignore-file[${rule}]`), 'in this file');
}
