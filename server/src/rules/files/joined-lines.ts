import type { SourceFile } from '../../base/source';
import type { AnyNode } from '../../jinja/ast';
import { isMentioned } from '../../project/unused';
import type { FileContext } from '../engine/file-context';
import { fixIn } from '../engine/findings';

// Ansible has Jinja drop the line break after a `{% %}` tag, so a setting whose line ends in one runs into the next.

interface Setting {
  readonly indent: string;
  readonly key: string;
  /** `=`, `:`, or empty for white space. */
  readonly sign: string;
  readonly value: string;
}

const SETTING = /^([ \t]*)(?:\{% *if [^%]*%\})?([A-Za-z_][\w.-]*)(?:[ \t]*(=)(?!=)[ \t]*|(:)[ \t]+|[ \t]+)(\S.*)/;
/** Not `+%}`, which keeps the line break, nor `-%}`, which drops it on purpose. */
const ENDS_IN_TAG = /[^+-]%\}$/;
const LONE_TAG = /^\{%\s*(\w+)[^%]*%\}$/;
/** In these, a line break is only white space. */
const FREE_FORM_FILE = /\.(html?|xml|xslt?|svg|css|[jt]s|php|lua|sql|md|rst|txt)(\.j2)?$/;

function settingIn(line: string): Setting | undefined {
  const [, indent, key, equals, colon, value] = SETTING.exec(line) ?? [];
  return indent === undefined || key === undefined || value === undefined ? undefined : { indent, key, sign: equals ?? colon ?? '', value };
}

/** The lines on which an `if` or a `for` starts whose text goes to the file as it is. */
function linesWithBlocks(file: SourceFile, nodes: readonly AnyNode[]): number[] {
  return nodes.flatMap((node) => {
    if (node.kind !== 'if' && node.kind !== 'for') return [];
    const bodies = node.kind === 'if' ? node.branches.flatMap(({ body }) => body) : node.body;
    return [file.positionAt(node.start).line, ...linesWithBlocks(file, [...bodies, ...node.otherwise])];
  });
}

/** The line that may be printed next. At the end of a loop, that is the same one. */
function lineAfter(lines: readonly string[], at: number): string {
  const next = lines.slice(at + 1).find((line) => !/^(if|for|endif)$/.test(LONE_TAG.exec(line)?.[1] ?? '')) ?? '';
  const isWholeLoop = LONE_TAG.exec(next)?.[1] === 'endfor' && LONE_TAG.exec(lines[at - 1] ?? '')?.[1] === 'for';
  return isWholeLoop && !lines[at]?.includes('loop.') ? (lines[at] ?? '') : next;
}

function runsInto(first: Setting, second: Setting, { text }: SourceFile): boolean {
  const printed = first.value.replace(/\{%.*?%\}/g, '');
  if (first.indent !== second.indent || first.sign !== second.sign || /^\s*$|[,;{[(\\]\s*$|\\n/.test(printed)) return false;
  // With a blank between them, words and assignments may be meant for one line. In an INI file they never are.
  return (first.indent === '' && !printed.endsWith(' ')) || (first.sign === '=' && /^\[\w[^\]\n]*\]\s*$/m.test(text));
}

export function checkJoinedLines({ file, sites, project, role, report }: FileContext): void {
  const { text, path } = file;
  if (FREE_FORM_FILE.test(path)) return;
  const lines = text.split(/\r?\n/);
  const mayKeepBreaks = (): boolean =>
    role
      ? [file, ...project.readAll(role.yamlFiles)].some((each) => each.text.includes('trim_blocks'))
      : text.includes('trim_blocks') || isMentioned(project, 'trim_blocks');
  for (const at of new Set(sites.all.flatMap(({ nodes }) => linesWithBlocks(file, nodes)))) {
    const line = lines[at] ?? '';
    const first = ENDS_IN_TAG.test(line) ? settingIn(line) : undefined;
    const second = first && settingIn(lineAfter(lines, at));
    if (!first || !second || !runsInto(first, second, file) || mayKeepBreaks()) continue;
    const { end } = file.lineSpan(at);
    const tag = line.slice(line.lastIndexOf('{%'));
    // The break after a tag that opens a block would be printed only with the block.
    const opens = /^\{%\s*(if|for)\s/.test(tag);
    const [start, added] = opens ? [end - tag.length, file.eol] : [end - '%}'.length, '+'];
    const way = opens ? 'Put the tag on a line of its own' : 'Keep the break with `+%}`';
    report({
      location: { file, start: end - tag.length, end },
      severity: 'warning',
      message: `Jinja drops the line break after this tag, so the \`${second.key}\` that follows lands on this line. ${way}.`,
      fixes: [fixIn({ file }, way, false, [{ start, end: start, text: added }])],
    });
  }
}
