import type { SourceFile, Span } from '../base/source';
import type { PackageMap } from '../model/package-map';
import { itemsIn } from '../model/playbook';
import type { TaskItem } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import type { YamlDocument } from '../yaml/nodes';

/** What in a file can apply or not. While the file is half typed, these come from its last good version. */
export interface Subjects {
  readonly document: YamlDocument;
  readonly current: SourceFile;
  /** At the top level. */
  readonly items: readonly TaskItem[];
  readonly maps: readonly PackageMap[];
  /** Where a span of `document` is in `current`. It is empty if its lines are gone. */
  move(span: Span): Span;
}

/** By whole lines, since a line that is typed above another often starts like it. */
function mover(older: SourceFile, newer: SourceFile): Subjects['move'] {
  if (older === newer) return (span) => span;
  const shift = newer.lineCount - older.lineCount;
  const isSame = (line: number, by: number): boolean => older.slice(older.lineSpan(line)) === newer.slice(newer.lineSpan(line + by));
  let [firstChanged, firstOfTail] = [0, older.lineCount];
  while (firstChanged < older.lineCount && isSame(firstChanged, 0)) firstChanged++;
  while (Math.min(firstOfTail, firstOfTail + shift) > firstChanged && isSame(firstOfTail - 1, shift)) firstOfTail--;
  const moved = (offset: number): number => {
    const { line, character } = older.positionAt(offset);
    if (line >= firstOfTail) return newer.offsetAt({ line: line + shift, character });
    return newer.offsetAt(line < firstOfTail + shift ? { line, character } : { line: firstOfTail + shift, character: 0 });
  };
  return ({ start, end }) => ({ start: moved(start), end: moved(end) });
}

export function subjectsIn({ setup: { project, role } }: Analysis, path: string): Subjects | undefined {
  const current = project.read(path);
  const document = path.endsWith('.j2') ? undefined : project.load(path);
  if (!current || !document) return undefined;
  const holdsTasks = !role || [...role.files('tasks'), ...role.files('handlers')].includes(path);
  return {
    document,
    current,
    items: holdsTasks ? itemsIn(document) : [],
    maps: (role?.packageMaps ?? []).filter(({ node }) => node.file === document.file),
    move: mover(document.file, current),
  };
}
