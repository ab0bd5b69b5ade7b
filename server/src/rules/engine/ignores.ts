import { perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import type { Workspace } from '../../project/workspace';
import { yamlDocumentAt } from '../../project/yaml-files';
import { isEntry, nodePathAt } from '../../yaml/query';
import type { Finding } from './findings';

/** A comment such as `# rolecast: ignore[rule, rule]`. */
export interface Directive {
  /** Empty for all rules. */
  readonly rules: readonly string[];
  /** The line that it is on, or, if it stands alone, the next that is no comment. Undefined for the whole file. */
  readonly line: number | undefined;
  /** The line that it is on. In a template, the lines from there to `line` may only look like comments. */
  readonly ownLine: number;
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
    const ownLine = file.positionAt(match.index).line;
    let line = ownLine;
    while (line < file.lineCount && ONLY_A_COMMENT.test(file.slice(file.lineSpan(line)))) line++;
    const end = match.index + whole.length - (match[3] === undefined ? 0 : 1);
    return { rules: list.split(/[\s,]+/).filter(Boolean), line: isForFile ? undefined : line, ownLine, start: end - list.length, end };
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
  return directives.some(({ line, ownLine }) => line === undefined || lines.some((each) => ownLine <= each && each <= line));
}
