import { cached, perObject } from '../../base/cache';
import { withBudget } from '../../jinja/budget';
import { TemplateError } from '../../jinja/errors';
import { Unknown, unmodelled, type Cause } from '../../jinja/unknown';
import type { Dict } from '../../jinja/values';
import { Arguments } from './arguments';
import { Content, markerLine, terminated, type Line } from './content';
import { iniFile } from './ini-edits';
import { blockInFile, lineInFile, replaceInFile, type Editor } from './line-edits';
import { REPOSITORY_MODULES } from './repository-files';

const EDITORS = new Map<string, Editor>([
  ['lineinfile', lineInFile],
  ['blockinfile', blockInFile],
  ['replace', replaceInFile],
  ['ini_file', iniFile],
  ...[...REPOSITORY_MODULES].map(([module, { edit }]) => [module, edit] as const),
]);

export function isEditor(module: string): boolean {
  return EDITORS.has(module);
}

/** Both the lines that an edit would take away and those that it would add, each marked. */
function eitherWay(before: readonly Line[], after: readonly Line[], doubt: Cause): readonly Line[] {
  if (new Content(before).text === new Content(after).text) return before;
  const gap = { marker: '‹maybe›', reason: doubt, certain: true };
  const maybe = (line: Line): Line =>
    line.certain ? { ...terminated(line), text: gap.marker + terminated(line).text, gaps: [gap, ...line.gaps], certain: false } : line;
  const [old, kept] = [new Set(before), new Set(after)];
  const lines: Line[] = [];
  let at = 0;
  const passRemoved = (): void => {
    for (let line = before[at]; line && !kept.has(line); line = before[++at]) lines.push(maybe(line));
  };
  for (const line of after) {
    passRemoved();
    if (old.has(line)) at++;
    lines.push(old.has(line) ? line : maybe(line));
  }
  passRemoved();
  return lines;
}

function apply(content: Content, args: Arguments, doubt: Cause | undefined): Content {
  const { module } = args.step;
  try {
    const open = args.run.args?.open;
    if (open) throw new Unknown(open.cause);
    const edit = EDITORS.get(module);
    if (!edit) throw unmodelled('what it does on the host');
    const lines = withBudget(() => edit(content.lines, args));
    return lines === content.lines ? content : new Content(doubt ? eitherWay(content.lines, lines, doubt) : lines);
  } catch (error) {
    if (!(error instanceof Unknown || error instanceof TemplateError)) throw error;
    const cause: Cause = error instanceof Unknown ? error.cause : { kind: 'unmodelled', text: error.message };
    const lines = content.lines.map((line) => ({ ...terminated(line), certain: false }));
    return new Content([...lines, markerLine(`then changed by ${module}; that depends on ${cause.text}`, cause, args.origin())]);
  }
}

const editsOf = perObject<Content, WeakMap<Dict, Content>>(() => new WeakMap());

/** `doubt` is why the edit may not be made. Hosts share their arguments, and so the result. */
export function edited(content: Content, args: Arguments, doubt: Cause | undefined): Content {
  const key = args.run.args;
  return doubt || !key ? apply(content, args, doubt) : cached(editsOf(content), key, () => apply(content, args, undefined));
}
