import { isUtf8 } from 'node:buffer';
import { messageOf } from '../base/errors';
import type { FileEdit } from '../base/file-edits';
import { isInside } from '../base/paths';
import { meet, SourceFile } from '../base/source';
import { decodeText } from '../base/text';
import { textsAfter } from '../review/compare';
import { projectFor } from '../project/project';
import { isTemplateFile } from '../project/template-files';
import type { Workspace } from '../project/workspace';
import type { Finding, Fix } from '../rules/engine/rule';
import { isExcluded } from '../rules/engine/filter';
import { parseYaml } from '../yaml/parse';
import type { Outcome } from './check-run';
import type { Job } from './check-targets';
import { replaceFile } from './write-file';

const MAX_ROUNDS = 100;

export interface Applied {
  readonly finding: Finding;
  readonly fix: Fix;
}

export interface Fixing {
  /** The paths of the call. Only their projects are written to. */
  readonly paths: readonly string[];
  readonly unsafe: boolean;
  check(workspace: Workspace, jobs: readonly Job[]): Outcome[];
  /** The findings that the user would be shown. */
  shown(outcomes: readonly Outcome[]): Finding[];
}

function mayWrite(workspace: Workspace, paths: readonly string[], path: string): boolean {
  const isIn = (named: string): boolean =>
    [named, projectFor(workspace, named).root].some((folder) => isInside(workspace.realPath(folder), workspace.realPath(path)));
  const bytes = workspace.fileSystem.read(path);
  return paths.some(isIn) && !isExcluded(projectFor(workspace, path), path) && (!bytes || isUtf8(bytes));
}

function collide(a: FileEdit, b: FileEdit): boolean {
  return a.path === b.path && ('create' in a || 'create' in b || a.edits.some((x) => b.edits.some((y) => meet(x, y))));
}

function breaksYaml(workspace: Workspace, texts: ReadonlyMap<string, string>): boolean {
  return [...texts].some(
    ([path, text]) =>
      !isTemplateFile(path) && parseYaml(new SourceFile(path, text)).problems.length > (workspace.document(path)?.problems.length ?? 0),
  );
}

/** As many fixes as do not touch each other. The rest are found again in the next round. */
function chooseFixes(workspace: Workspace, findings: readonly Finding[], { paths, unsafe }: Fixing): Applied[] {
  const chosen: Applied[] = [];
  const edits: FileEdit[] = [];
  const isAllowed = (edit: FileEdit): boolean => mayWrite(workspace, paths, edit.path) && 'create' in edit !== workspace.isFile(edit.path);
  for (const finding of findings) {
    const fix = finding.fixes.find(({ safe }) => safe || unsafe);
    if (!fix?.edits.every(isAllowed) || fix.edits.some((edit) => edits.some((other) => collide(edit, other)))) continue;
    if (
      breaksYaml(
        workspace,
        textsAfter(workspace, [...edits.filter(({ path }) => fix.edits.some((edit) => edit.path === path)), ...fix.edits]),
      )
    )
      continue;
    chosen.push({ finding, fix });
    edits.push(...fix.edits);
  }
  return chosen;
}

/** Applies fixes in memory until none is left, or they go round in a circle. */
export function fixUntilStable(
  start: Workspace,
  first: readonly Outcome[],
  fixing: Fixing,
): { texts: Map<string, string>; applied: Applied[] } {
  const texts = new Map<string, string>();
  const applied: Applied[] = [];
  const seen = new Set<string>();
  let [workspace, outcomes] = [start, first];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const chosen = chooseFixes(workspace, fixing.shown(outcomes), fixing);
    if (chosen.length === 0 && outcomes.length === first.length) break;
    const changed = textsAfter(
      workspace,
      chosen.flatMap(({ fix }) => fix.edits),
    );
    const state = JSON.stringify([...changed]);
    if (chosen.length > 0 && seen.has(state)) break;
    seen.add(state);
    for (const [path, text] of changed) texts.set(path, text);
    applied.push(...chosen);
    workspace = workspace.withEdits(changed);
    // Only what still has something to fix is checked again, and at the end everything once more.
    const again =
      chosen.length === 0
        ? first
        : outcomes.filter(({ findings }) => findings.some(({ fixes }) => fixes.some(({ safe }) => safe || fixing.unsafe)));
    outcomes = fixing.check(
      workspace,
      again.map(({ job }) => job),
    );
  }
  return { texts, applied };
}

/** Writes the new texts through links, and returns why for each file that it could not write. */
export function writeTexts(original: Workspace, texts: ReadonlyMap<string, string>): Map<string, string> {
  const failures = new Map<string, string>();
  for (const [path, text] of texts) {
    const bytes = original.fileSystem.read(path);
    const now = bytes && decodeText(bytes);
    try {
      if (now?.text === text) continue;
      if (now?.text !== original.source(path)?.text) failures.set(path, 'it changed while it was being checked');
      else replaceFile(original.realPath(path), bytes?.[0] === 0xef && bytes[1] === 0xbb ? `\ufeff${text}` : text);
    } catch (error) {
      failures.set(path, messageOf(error));
    }
  }
  return failures;
}
