import { groupBy } from '../../base/cache';
import { compileRegex, type Regex } from '../../jinja/regex';
import { splitLines } from '../../jinja/trace';
import type { Arguments } from './arguments';
import { Content, EMPTY, knownLine, linesFrom, terminated, withoutBreak, type Line } from './content';

// `lineinfile`, `blockinfile` and `replace`. A line that an edit leaves alone stays the same object.

/** Throws an `Unknown` if it needs an argument that is not known, and a `TemplateError` for a bad regular expression. */
export type Editor = (lines: readonly Line[], args: Arguments) => readonly Line[];

const regexOf = (pattern: string | undefined): Regex | undefined => (pattern === undefined ? undefined : compileRegex(pattern));

/** Python reads a file with any line ending as `\n`, and so a module that changes it writes all of it that way. */
export function inTextMode(edit: Editor): Editor {
  return (lines, args) => {
    const read = lines.map((line) => (line.text.endsWith('\r\n') ? { ...line, text: `${withoutBreak(line)}\n` } : line));
    const edited = edit(read, args);
    return new Content(edited).text === new Content(read).text ? lines : edited;
  };
}

function inserted(lines: readonly Line[], at: number, added: readonly Line[]): Line[] {
  return [...lines.slice(0, at).map((line, index) => (index === at - 1 ? terminated(line) : line)), ...added, ...lines.slice(at)];
}

function withFinalBreak({ lines }: Content, args: Arguments): Line[] {
  return lines.length === 0 ? [knownLine('\n', args.origin())] : lines.map(terminated);
}

export const lineInFile = inTextMode((lines, args) => {
  const [regex, search] = [regexOf(args.text('regexp', 'regex')), args.text('search_string')];
  const wanted = args.content('line', 'value');
  const isSought = ({ text }: Line): boolean => (regex ? regex.find(text) !== undefined : search !== undefined && text.includes(search));
  const isWanted = (line: Line): boolean => withoutBreak(line) === wanted?.text;
  if (args.text('state') === 'absent') return lines.filter((line) => !(regex || search !== undefined ? isSought(line) : isWanted(line)));
  if (!wanted) return lines;

  const pick = (test: (line: Line) => boolean): number => (args.flag('firstmatch') ? lines.findIndex(test) : lines.findLastIndex(test));
  const [found, origin] = [pick(isSought), args.origin('line', 'value')];
  const old = lines[found];
  if (old) {
    const match = args.flag('backrefs') ? regex?.find(old.text) : undefined;
    const expanded = match && regex?.expander(wanted.text)(match);
    const added = expanded === undefined ? wanted : new Content(linesFrom(expanded, [wanted, new Content([old])], origin));
    return lines.toSpliced(found, 1, ...withFinalBreak(added, args).map((line) => (old.certain ? line : { ...line, certain: false })));
  }
  const present = lines.findLastIndex((line) => line.certain && isWanted(line));
  if (present >= 0) return lines.map((line, at) => (at === present ? terminated(line) : line));
  if (args.flag('backrefs')) return lines;

  const added = [...withFinalBreak(wanted, args), ...(wanted.text.endsWith('\n') ? [knownLine('\n', origin)] : [])];
  const [after, before] = [args.text('insertafter'), args.text('insertbefore')];
  if (after === 'BOF' || before === 'BOF') return inserted(lines, 0, added);
  const anchor = regexOf(after === 'EOF' ? undefined : (after ?? before));
  const at = anchor ? pick(({ text }) => anchor.find(text) !== undefined) : -1;
  if (at < 0) return inserted(lines, lines.length, added);
  const last = lines[at];
  // Ansible adds no line break to a last line that it inserts after.
  if (after !== undefined && last && !last.text.endsWith('\n'))
    return [...lines.slice(0, at), ...linesFrom(last.text + new Content(added).text, [new Content([last]), wanted], origin)];
  return inserted(lines, after === undefined ? at : at + 1, added);
});

/** Where a block goes that the file does not have yet. */
function placeOfBlock(lines: readonly Line[], args: Arguments): number {
  const [after, before] = [args.text('insertafter'), args.text('insertbefore')];
  const pattern = after === 'EOF' ? undefined : (after ?? before);
  if (before === 'BOF' || pattern === undefined) return before === 'BOF' ? 0 : lines.length;
  const regex = compileRegex(pattern);
  let at = lines.findLastIndex(({ text }) => regex.find(text) !== undefined);
  if (/^\(\?[a-z]*m/.test(pattern)) {
    const { text } = new Content(lines);
    const match = regex.find(text);
    at = match ? text.slice(0, match.index + (after === undefined ? 0 : (match.groups[0]?.length ?? 0))).split('\n').length - 1 : -1;
  }
  return at < 0 ? lines.length : Math.min(lines.length, after === undefined ? at : at + 1);
}

export const blockInFile: Editor = (lines, args) => {
  const marker = args.content('marker');
  const markerFor = (name: string, fallback: string): Line[] => {
    const text = (marker?.text ?? '# {mark} ANSIBLE MANAGED BLOCK').replaceAll('{mark}', () => args.text(name) ?? fallback);
    return linesFrom(`${text}\n`, [marker ?? EMPTY], args.origin('marker'));
  };
  const [begin, end] = [markerFor('marker_begin', 'BEGIN'), markerFor('marker_end', 'END')];
  const ends = [begin, end].map(([first]) => lines.findLastIndex(({ text }) => text === first?.text));
  const isThere = !ends.includes(-1);
  const at = isThere ? Math.min(...ends) : placeOfBlock(lines, args);
  const rest = isThere ? lines.toSpliced(at, Math.max(...ends) - at + 1) : lines;
  if (args.text('state') === 'absent') return inserted(rest, at, []);
  const block = args.content('block', 'content')?.lines ?? [];
  const gap = (option: string, neighbour: Line | undefined): Line[] =>
    args.flag(option) && neighbour && terminated(neighbour).text !== '\n' ? [knownLine('\n', args.origin(option))] : [];
  return inserted(rest, at, [
    ...gap('prepend_newline', rest[at - 1]),
    ...(block.length > 0 ? [...begin, ...block.map(terminated), ...end] : []),
    ...gap('append_newline', rest[at]),
  ]);
};

/** The part of a text between `after` and `before`. */
function sectionOf(text: string, args: Arguments): { start: number; end: number } | undefined {
  const [after = '', before = ''] = [args.text('after'), args.text('before')];
  if (after === '' && before === '') return { start: 0, end: text.length };
  const regex = compileRegex(`(?P<lead>${after})(?P<section>${after && before ? '.*?' : '.*'})${before}`, 's');
  const match = regex.find(text);
  const [lead = 0, section = 0] = ['lead', 'section'].map((name) => match?.groups[regex.groupNumber(name)]?.length);
  return match && { start: match.index + lead, end: match.index + lead + section };
}

export const replaceInFile = inTextMode((lines, args) => {
  const old = new Content(lines);
  const [section, replacement] = [sectionOf(old.text, args), args.content('replace') ?? EMPTY];
  const pattern = args.text('regexp');
  if (!section || pattern === undefined) return lines;
  const replaced = compileRegex(pattern, 'm').replace(old.text.slice(section.start, section.end), replacement.text).text;
  const unchanged = groupBy(lines, ({ text }) => text);
  return splitLines(old.text.slice(0, section.start) + replaced + old.text.slice(section.end)).flatMap(
    (text) => unchanged.get(text)?.shift() ?? linesFrom(text, [old, replacement], args.origin('replace')),
  );
});
