import { groupBy } from '../../base/cache';
import type { Workspace } from '../../project/workspace';
import { inFileOrder, type Finding } from './findings';

// Which findings a report of many files shows.

/** Of a file and the symbolic links to it, one is enough: the file itself, if it has the finding. */
export function withoutLinkedCopies<F extends Finding>(workspace: Workspace, findings: readonly F[]): F[] {
  const pathOf = ({ location }: F): string => location.file.path;
  const keyOf = (finding: F): string => [finding.rule, workspace.realPath(pathOf(finding)), finding.location.start].join('\0');
  const copies = [...groupBy(findings, keyOf).values()].flatMap((same) => {
    const paths = same.map(pathOf);
    const kept = paths.find((path) => workspace.realPath(path) === path) ?? paths[0];
    return same.filter((finding) => pathOf(finding) !== kept);
  });
  const dropped = new Set(copies);
  return findings.filter((finding) => !dropped.has(finding));
}

export const MAX_HINTS = 20;

/** Keeps all errors and warnings, and hints up to the limit: one of each rule in turn, and repeated messages last, so that none crowds out the others. */
export function withFewHints(findings: readonly Finding[]): { shown: Finding[]; hidden: number } {
  const hints = findings.filter(({ severity }) => severity === 'hint');
  const firsts = new Set([...groupBy(hints, ({ message }) => message).values()].map(([first]) => first));
  const ranked = [...groupBy(hints, (each) => `${each.rule} ${firsts.has(each)}`).values()].flatMap((same) =>
    same.map((finding, turn) => ({ finding, turn: turn + (firsts.has(finding) ? 0 : hints.length) })),
  );
  const hidden = new Set(
    ranked
      .sort((a, b) => a.turn - b.turn)
      .slice(MAX_HINTS)
      .map(({ finding }) => finding),
  );
  return { shown: inFileOrder(findings.filter((finding) => !hidden.has(finding))), hidden: hidden.size };
}
