import type { SourceFile, Span } from '../base/source';
import type { PackageMap } from '../model/package-map';
import type { TaskItem } from '../model/tasks';
import type { Analysis } from '../plan/analysis';
import { itemsIn, offsetInOlder } from '../plan/scopes-at';
import type { YamlDocument } from '../yaml/nodes';

/** What in a file can apply or not. While the file is half typed, these come from its last good version. */
export interface Subjects {
  readonly document: YamlDocument;
  readonly current: SourceFile;
  /** At the top level. */
  readonly items: readonly TaskItem[];
  readonly maps: readonly PackageMap[];
  /** Where a span of `document` is in `current`. */
  move(span: Span): Span;
}

export function subjectsIn({ setup: { project, role } }: Analysis, path: string): Subjects | undefined {
  const current = project.read(path);
  const document = path.endsWith('.j2') ? undefined : project.load(path);
  if (!current || !document) return undefined;
  const moved = (offset: number): number => (current === document.file ? offset : offsetInOlder(document.file.text, current.text, offset));
  const holdsTasks = !role || [...role.files('tasks'), ...role.files('handlers')].includes(path);
  return {
    document, current,
    items: holdsTasks ? itemsIn(document) : [],
    maps: (role?.packageMaps ?? []).filter(({ node }) => node.file === document.file),
    move: ({ start, end }) => ({ start: moved(start), end: moved(end) }),
  };
}

export function childrenOf(item: TaskItem): readonly TaskItem[] {
  return item.kind === 'block' ? [...item.body, ...item.rescue, ...item.always] : [];
}
