import { isUtf8 } from 'node:buffer';
import { cached, groupBy } from '../base/cache';
import { messageOf } from '../base/errors';
import type { FileEdit } from '../base/file-edits';
import { isInside } from '../base/paths';
import { lineOf, meet, type Span, type TextEdit } from '../base/source';
import { decodeText } from '../base/text';
import { projectFor } from '../project/project';
import { isThirdParty } from '../project/third-party';
import type { Workspace } from '../project/workspace';
import { replaceFile } from '../project/write-file';
import { yamlDocumentAt } from '../project/yaml-files';
import { textsAfter } from '../review/counterpart';
import { isExcluded } from '../rules/engine/filter';
import type { Finding, Fix } from '../rules/engine/rule';
import { effectOfEdits } from '../yaml/edit-effect';
import type { Outcome } from './check-run';
import type { Job } from './check-targets';

const MAX_ROUNDS = 100;

export interface Applied {
  readonly finding: Finding;
  readonly fix: Fix;
}

export interface Fixing {
  readonly unsafe: boolean;
  check(workspace: Workspace, jobs: readonly Job[]): Outcome[];
  /** Checks all that the outcomes leave out. A fix may have made a playbook of a file that could not be read as one. */
  complete(workspace: Workspace, outcomes: readonly Outcome[]): Outcome[];
  /** The findings that the user would be shown. */
  shown(outcomes: readonly Outcome[]): Finding[];
}

export interface Fixed {
  readonly texts: ReadonlyMap<string, string>;
  readonly applied: readonly Applied[];
  /** With the new texts, and what a check of it gives. */
  readonly workspace: Workspace;
  readonly outcomes: readonly Outcome[];
}

/** Whether `--fix` may write a file: it is in a project of the `paths` that were named, and is the project's own. */
export function writableFiles(workspace: Workspace, paths: readonly string[]): (path: string) => boolean {
  const folders = paths.flatMap((named) => [named, projectFor(workspace, named).root]).map((folder) => workspace.realPath(folder));
  // The next `ansible-galaxy install` would undo the fix, and no diff would show it.
  const isInstalled = (path: string): boolean => {
    const role = projectFor(workspace, path).roleOf(path);
    return role !== undefined && isThirdParty(role);
  };
  const known = new Map<string, boolean>();
  return (path) =>
    cached(known, path, () => {
      const real = workspace.realPath(path);
      return (
        folders.some((folder) => isInside(folder, real)) &&
        !isExcluded(projectFor(workspace, path), path) &&
        ![path, real].some(isInstalled) &&
        isUtf8(workspace.fileSystem.read(path) ?? new Uint8Array())
      );
    });
}

const WHOLE_FILE: Span = { start: 0, end: Infinity };
const textEditsOf = (edit: FileEdit): readonly TextEdit[] => ('edits' in edit ? edit.edits : []);

/** Equal for a fix that is offered again because it did not end its finding. */
const attemptKey = ({ finding: { rule, location }, fix }: Applied): string =>
  `${rule}\0${location.file.path}\0${lineOf(location)}\0${fix.title}`;

/** One that only takes text away ends by itself, and may well be due again on the line that has moved up. */
const addsText = ({ fix }: Applied): boolean => fix.edits.flatMap(textEditsOf).some(({ start, end, text }) => text.length > end - start);

/** As many fixes as do not touch each other, and have not been tried. The rest are found again in the next round. */
function apart(workspace: Workspace, findings: readonly Finding[], unsafe: boolean, tried: ReadonlySet<string>): Applied[] {
  const taken = new Map<string, { path: string; spans: Span[] }>();
  const placesIn = (path: string): { path: string; spans: Span[] } => cached(taken, workspace.realPath(path), () => ({ path, spans: [] }));
  const spansOf = (edit: FileEdit): readonly Span[] => ('create' in edit ? [WHOLE_FILE] : edit.edits);
  const isFree = (edit: FileEdit): boolean => {
    const { path, spans } = placesIn(edit.path);
    return path === edit.path && 'create' in edit !== workspace.isFile(path) && !spansOf(edit).some((a) => spans.some((b) => meet(a, b)));
  };
  const offered = findings.flatMap((finding) => {
    const fix = finding.fixes.find(({ safe }) => safe || unsafe);
    return fix && !tried.has(attemptKey({ finding, fix })) ? [{ finding, fix }] : [];
  });
  const isAlone = ({ path }: FileEdit): boolean => placesIn(path).spans.length === 0;
  const chosen: Applied[] = [];
  for (const each of [...offered.filter(({ fix }) => !fix.comesLast), ...offered.filter(({ fix }) => fix.comesLast)]) {
    const { edits, comesLast } = each.fix;
    if (!edits.every((edit) => isFree(edit) && (!comesLast || isAlone(edit)))) continue;
    for (const edit of edits) placesIn(edit.path).spans.push(...spansOf(edit));
    chosen.push(each);
  }
  return chosen;
}

/** Each fix has been verified alone. Where they break YAML together, half of them wait for the next round. */
function compatible(workspace: Workspace, chosen: readonly Applied[]): readonly Applied[] {
  const byFile = groupBy(
    chosen.flatMap(({ fix }) => fix.edits),
    ({ path }) => path,
  );
  for (const [path, edits] of byFile) {
    const document = edits.length < 2 ? undefined : yamlDocumentAt(workspace, path);
    if (!document || effectOfEdits(document, edits.flatMap(textEditsOf)) !== 'spills') continue;
    const inFile = chosen.filter(({ fix }) => fix.edits.some((edit) => edit.path === path));
    const waiting = new Set(inFile.slice(Math.floor(inFile.length / 2)));
    return compatible(
      workspace,
      chosen.filter((each) => !waiting.has(each)),
    );
  }
  return chosen;
}

/** Applies fixes in memory until none is left, or they go round in a circle. */
export function fixUntilStable(start: Workspace, first: readonly Outcome[], fixing: Fixing): Fixed {
  const texts = new Map<string, string>();
  const applied: Applied[] = [];
  const seen = new Set<string>();
  const hasFixes = ({ findings }: Outcome): boolean => findings.some(({ fixes }) => fixes.some(({ safe }) => safe || fixing.unsafe));
  let [workspace, outcomes, isComplete] = [start, first, true];
  for (let round = 0; ; round++) {
    const tried = new Set(applied.filter(addsText).map(attemptKey));
    const chosen = round < MAX_ROUNDS ? compatible(workspace, apart(workspace, fixing.shown(outcomes), fixing.unsafe, tried)) : [];
    const changed = textsAfter(
      workspace,
      chosen.flatMap(({ fix }) => fix.edits),
    );
    const state = JSON.stringify([...changed]);
    if (chosen.length > 0 && !seen.has(state)) {
      seen.add(state);
      for (const [path, text] of changed) texts.set(path, text);
      applied.push(...chosen);
      workspace = workspace.withEdits(changed);
      // Only what had something to fix is checked again, until that is done.
      outcomes = fixing.check(
        workspace,
        outcomes.filter(hasFixes).map(({ job }) => job),
      );
      isComplete = false;
    } else if (isComplete) return { texts, applied, workspace, outcomes };
    else [outcomes, isComplete] = [fixing.complete(workspace, outcomes), true];
  }
}

const UTF8_BOM = Buffer.from('\ufeff');

/** Writes the new texts through links, and returns why for each file that it could not write. */
export function writeTexts(original: Workspace, texts: ReadonlyMap<string, string>): Map<string, string> {
  const failures = new Map<string, string>();
  for (const [path, text] of texts) {
    const bytes = original.fileSystem.read(path);
    const now = bytes && decodeText(bytes).text;
    const bom = bytes && UTF8_BOM.equals(bytes.subarray(0, UTF8_BOM.length)) ? '\ufeff' : '';
    try {
      if (now === text) continue;
      if (now !== original.source(path)?.text) failures.set(path, 'it changed while it was being checked');
      else replaceFile(original.realPath(path), bom + text);
    } catch (error) {
      failures.set(path, messageOf(error));
    }
  }
  return failures;
}
