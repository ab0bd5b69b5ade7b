import { perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import { isTemplateFile } from '../../project/template-files';
import type { Workspace } from '../../project/workspace';
import { yamlDocumentAt } from '../../project/yaml-files';
import { parseYaml } from '../../yaml/parse';
import { isEntry, nodePathAt } from '../../yaml/query';
import { fixIn, type Finding, type Fix } from './findings';

/** A comment such as `# rolecast: ignore[rule, rule]`. */
export interface Directive {
  /** Empty for all rules. */
  readonly rules: readonly string[];
  /** The line that it is on, or, if it stands alone, the next that is no comment. Undefined for the whole file. */
  readonly line: number | undefined;
  /** Where its list of rules starts and ends. */
  readonly start: number;
  readonly end: number;
}

const DIRECTIVE = /(#-?[ \t]*rolecast:[ \t]*ignore)(-file)?(?![\w-])(?:\[([^\]\r\n]*)\])?/g;
const ONLY_A_COMMENT = /^\s*(?:\{?#|$)/;

export const directivesIn = perObject((file: SourceFile): readonly Directive[] => {
  if (!file.text.includes('rolecast:')) return [];
  return [...file.text.matchAll(DIRECTIVE)].map((match) => {
    const [whole, , isForFile, list = ''] = match;
    let { line } = file.positionAt(match.index);
    while (line < file.lineCount && ONLY_A_COMMENT.test(file.slice(file.lineSpan(line)))) line++;
    const end = match.index + whole.length - (match[3] === undefined ? 0 : 1);
    return { rules: list.split(/[\s,]+/).filter(Boolean), line: isForFile ? undefined : line, start: end - list.length, end };
  });
});

/** Whether a comment on the finding's line, or on the first line of a task or entry around it, switches its rule off. */
export function isIgnored(workspace: Workspace, { rule, location }: Finding): boolean {
  const { file, start } = location;
  const directives = directivesIn(file).filter(({ rules }) => rules.length === 0 || rules.includes(rule));
  if (directives.length === 0) return false;
  const path = nodePathAt(yamlDocumentAt(workspace, file.path)?.root, start);
  const starts = path.flatMap((step, index) => {
    const parent = path[index - 1];
    return isEntry(step) ? [step.span.start] : parent && !isEntry(parent) && parent.kind === 'seq' ? [step.start] : [];
  });
  const lines = [start, ...starts].map((offset) => file.positionAt(offset).line);
  return directives.some(({ line }) => line === undefined || lines.includes(line));
}

/** Adds the comment that silences a finding. */
export function ignoreFix(finding: Finding): Fix {
  const { rule, location } = finding;
  const { file } = location;
  const title = `Ignore \`${rule}\` here`;
  const isTemplate = isTemplateFile(file.path);
  const line = file.positionAt(isTemplate ? location.start : commentPlace(file, location.start)).line;
  const existing = directivesIn(file).find((each) => each.line === line && each.rules.length > 0);
  if (existing) return fixIn(location, title, false, [{ start: existing.end, end: existing.end, text: `, ${rule}` }]);
  const span = file.lineSpan(line);
  const start = span.start === 0 && file.text.startsWith('\ufeff') ? 1 : span.start;
  const comment = `rolecast: ignore[${rule}]`;
  if (!isTemplate)
    return fixIn(location, title, false, [
      { start, end: start, text: `${/^ */.exec(file.text.slice(start, span.end))?.[0] ?? ''}# ${comment}${file.eol}` },
    ]);
  // Ansible drops the line end after a comment, so the output stays as it is. Inside a tag no comment can stand, so the whole file is exempted.
  const before = file.text.slice(0, start);
  const isInTag =
    Math.max(before.lastIndexOf('{{'), before.lastIndexOf('{%')) > Math.max(before.lastIndexOf('}}'), before.lastIndexOf('%}'));
  if (!isInTag) return fixIn(location, title, false, [{ start, end: start, text: `{# ${comment} #}${file.eol}` }]);
  const top = file.text.startsWith('#jinja2:') ? file.lineSpan(1).start : 0;
  return fixIn(location, `Ignore \`${rule}\` in this file`, false, [
    { start: top, end: top, text: `{# rolecast: ignore-file[${rule}] #}${file.eol}` },
  ]);
}

/** A comment cannot stand inside a scalar of several lines, so it goes above the line where the scalar starts. */
function commentPlace(file: SourceFile, offset: number): number {
  const path = nodePathAt(parseYaml(file).root, offset);
  const last = path.at(-1);
  return last && !isEntry(last) && last.kind === 'scalar' ? last.start : offset;
}
