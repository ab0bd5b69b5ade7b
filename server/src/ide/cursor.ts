import { applyEdits, SourceFile, touches, type Span, type TextEdit } from '../base/source';
import type { AnyNode } from '../jinja/ast';
import { children } from '../jinja/walk';
import { siteAt, templateFileSite, type ExpressionSite } from '../model/expressions';
import { itemsIn } from '../model/playbook';
import type { TaskItem } from '../model/tasks';
import { originOf, textOf } from '../model/values';
import { itemAt, offsetInOlder, viewpointAt, viewpointOfTemplate, type Viewpoint } from '../plan/query/scopes-at';
import type { HostPlan } from '../plan/query/steps';
import { isTemplateFile } from '../project/template-files';
import type { YamlDocument, YamlScalar } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { isEntry, nodePathAt, type PathStep } from '../yaml/query';
import type { Session } from './session';

/** Stands for what is not typed yet. It is a word in YAML and in Jinja. */
export const PLACEHOLDER = 'zqxj';

/** What is at an offset of a file's current text. Where that text is half typed, the nodes are those of a mended copy. */
export interface Cursor {
  /** The current text. */
  readonly file: SourceFile;
  /** The same in the current text and in the copy, since mending only inserts at or after it. */
  readonly offset: number;
  /** Undefined in a template file. */
  readonly document: YamlDocument | undefined;
  /** From the root down; see `nodePathAt`. */
  readonly yamlPath: readonly PathStep[];
  /** The keys of the entries whose values hold the cursor, outermost first. */
  readonly keys: readonly string[];
  readonly scalar: YamlScalar | undefined;
  /** Whether `scalar` is a key. */
  readonly onKey: boolean;
  /** The innermost task or block. */
  readonly owner: TaskItem | undefined;
  readonly site: ExpressionSite | undefined;
  /** The cursor's place in `site.template.source`. */
  readonly index: number;
  /** The Jinja nodes that hold the cursor, outermost first. */
  readonly nodes: readonly AnyNode[];
  /** A span of `document` or of a located template, in the current text. */
  toCurrent(span: Span): Span;
}

/** The quote and brackets that a line opens at the start of a YAML value and does not close. */
function missingClosers(line: string): string {
  const open: string[] = [];
  for (let at = 0; at < line.length; at++) {
    const [char, awaited] = [line.charAt(at), open.at(-1)];
    if (awaited === '"' || awaited === "'") {
      if (awaited === '"' ? char === '\\' : line.startsWith("''", at)) at++;
      else if (char === awaited) open.pop();
    } else if (char === awaited) open.pop();
    else if (`"'[{`.includes(char) && (awaited ? /[[{,:]\s*$/ : /(^|[-:] )\s*$/).test(line.slice(Math.max(0, at - 80), at))) {
      open.push(char === '[' ? ']' : char === '{' ? '}' : char);
    }
  }
  return open.reverse().join('');
}

/** Ways to give a half-typed line a shape, the least change first. */
function mendings(file: SourceFile, offset: number, placeholder: string): TextEdit[][] {
  const line = file.lineSpan(file.positionAt(offset).line);
  const atCursor = { start: offset, end: offset, text: placeholder };
  const atEnd = (text: string): TextEdit[] => [atCursor, { start: Math.max(offset, line.end), end: Math.max(offset, line.end), text }];
  const text = file.text.slice(line.start, offset) + placeholder + file.text.slice(offset, line.end);
  const closers = missingClosers(text);
  const ways = [[atCursor], ...(closers ? [atEnd(closers)] : [])];
  // A quote that is left open may pair with one further down, and then nothing looks wrong.
  if (/^["']/.test(closers) && /["']/.test(file.text.slice(line.end))) ways.reverse();
  return /^[\s-]*[\w.+-]+\s*$/.test(text) ? [...ways, atEnd(':')] : ways;
}

function mend(file: SourceFile, offset: number, placeholder: string): { document: YamlDocument; inserted: readonly TextEdit[] } {
  const attempt = (inserted: TextEdit[]): ReturnType<typeof mend> => ({
    document: parseYaml(new SourceFile(file.path, applyEdits(file.text, inserted))),
    inserted,
  });
  const [first = [], ...others] = mendings(file, offset, placeholder);
  let best = attempt(first);
  for (const inserted of others) {
    if (best.document.problems.length === 0) break;
    const next = attempt(inserted);
    if (next.document.problems.length < best.document.problems.length) best = next;
  }
  return best;
}

function without(inserted: readonly TextEdit[], offset: number): number {
  return inserted.reduce((at, { start, text }) => (at > start ? Math.max(start, at - text.length) : at), offset);
}

/** Of two nodes that touch an index, the one that starts there is meant. */
export function jinjaPathAt(roots: readonly AnyNode[], index: number): AnyNode[] {
  const path: AnyNode[] = [];
  const holds = (node: AnyNode): boolean => touches(('outer' in node ? node.outer : undefined) ?? node, index);
  for (let node = roots.findLast(holds); node; node = children(node).findLast(holds)) path.push(node);
  return path;
}

function describe(file: SourceFile, offset: number, parsed: YamlDocument | SourceFile, inserted: readonly TextEdit[]): Cursor {
  const document = parsed instanceof SourceFile ? undefined : parsed;
  const yamlPath = nodePathAt(document?.root, offset);
  const last = yamlPath.at(-1);
  const scalar = last && !isEntry(last) && last.kind === 'scalar' ? last : undefined;
  const entries = yamlPath.filter(isEntry);
  const onKey = scalar !== undefined && entries.at(-1)?.key === scalar;
  const site = parsed instanceof SourceFile ? templateFileSite(parsed) : siteAt(parsed.root, offset);
  const index = originOf(site?.template)?.indexAt(offset) ?? 0;
  return {
    file,
    offset,
    document,
    yamlPath,
    scalar,
    onKey,
    site,
    index,
    keys: (onKey ? entries.slice(0, -1) : entries).map(({ key }) => textOf(key) ?? ''),
    owner: document && itemAt(itemsIn(document), offset),
    nodes: jinjaPathAt(site?.nodes ?? [], index),
    toCurrent: ({ start, end }) => ({ start: without(inserted, start), end: without(inserted, end) }),
  };
}

/** For reading: hover and navigation. While the YAML is sound, `document` is the workspace's own. */
export function cursorAt({ workspace }: Session, path: string, offset: number): Cursor | undefined {
  const file = workspace.source(path);
  if (!file || workspace.isTooLarge(path)) return undefined;
  const document = isTemplateFile(path) ? undefined : workspace.document(path);
  if (!document || document.problems.length === 0) return describe(file, offset, document ?? file, []);
  const mended = mend(file, offset, '');
  return describe(file, offset, mended.document, mended.inserted);
}

/** For completion: `PLACEHOLDER` is put at the cursor, so that there is always a word there. */
export function typingCursorAt({ workspace }: Session, path: string, offset: number): Cursor | undefined {
  const file = workspace.source(path);
  if (!file || workspace.isTooLarge(path)) return undefined;
  if (isTemplateFile(path)) {
    const inserted = [{ start: offset, end: offset, text: PLACEHOLDER }];
    return describe(file, offset, new SourceFile(path, applyEdits(file.text, inserted)), inserted);
  }
  const { document, inserted } = mend(file, offset, PLACEHOLDER);
  return describe(file, offset, document, inserted);
}

/** What each host sees at the cursor. `planned` is the version of the file that the plans were made from. */
export function viewpointsIn(plans: readonly HostPlan[], planned: YamlDocument | undefined, { file, offset }: Cursor): Viewpoint[] {
  if (isTemplateFile(file.path)) return plans.map((plan) => viewpointOfTemplate(plan, file.path));
  if (!planned) return plans.map((plan) => ({ plan, scope: plan.scope, step: undefined, reached: false }));
  const older = offsetInOlder(file.text, planned.file.text, offset);
  return plans.map((plan) => viewpointAt(plan, planned, older));
}

/** One for each host; none in a file that is not Ansible's. It waits for the plans. */
export function viewpointsAt(session: Session, cursor: Cursor): Viewpoint[] {
  const { path } = cursor.file;
  const analysis = session.analysisFor(path);
  return analysis ? viewpointsIn(analysis.plans, isTemplateFile(path) ? undefined : analysis.setup.project.load(path), cursor) : [];
}
