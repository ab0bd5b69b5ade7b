import { KeyedCache } from '../../base/cache';
import { itemsIn } from '../../model/playbook';
import { flattenTasks } from '../../model/tasks';
import { varsOf } from '../../model/variables';
import { MAKES_GROUPS } from '../../project/made-groups';
import { sameData } from '../../yaml/same-data';
import type { YamlDocument, YamlNode } from '../../yaml/nodes';
import type { Reads } from '../scope/host-scope';
import { EVERY_NAME } from '../scope/scope';
import type { Setup } from '../setup/setup';

// Whether edits have changed what the way to a role has read. Most keystrokes do not, and walking it again can take a second.

/** What a walk has rested on. */
export interface Footing {
  /** What is evaluated on demand adds to them later, so every change since the walk counts. */
  readonly reads: Reads;
  readonly revision: number;
  /** The files that were open, as they were. Of the others, any change counts. */
  readonly open: ReadonlyMap<string, YamlDocument | undefined>;
}

export function footingOf({ project: { workspace } }: Setup, reads: Reads): Footing {
  const paths = workspace.openPaths.filter((path) => !path.endsWith('.j2'));
  return { reads, revision: workspace.revision, open: new Map(paths.map((path) => [path, workspace.goodDocument(path)])) };
}

function changesVariables(before: YamlNode | undefined, now: YamlNode | undefined, { names }: Reads): boolean {
  const [old, current] = [varsOf(before), varsOf(now)];
  return [...old.keys(), ...current.keys()].some((name) => {
    const [was, is] = [old.get(name)?.node, current.get(name)?.node];
    return was && is ? names.has(name) && !sameData(was, is) : names.has(name) || names.has(EVERY_NAME);
  });
}

/** A role that is imported anywhere in a play lends its variables to the tasks before it too. */
function importsIn(document: YamlDocument): string {
  const { file } = document;
  const imports = flattenTasks(itemsIn(document)).filter(({ inclusion }) => inclusion?.dynamic === false);
  // The `collections` of a block say where its imports are looked for.
  return imports.length > 0 && /\bcollections["']?\s*:/.test(file.text)
    ? file.text
    : imports.map(({ node }) => file.slice(node)).join('\n');
}

function matters({ project, inventory }: Setup, { reads, open }: Footing, path: string): boolean {
  const isSetting = path === project.configPath || path === project.ansibleConfig?.file?.path || inventory?.files.includes(path);
  if (reads.files.has(path) || isSetting || /\.(cfg|py)$|\/(meta|group_vars|host_vars)\/|\/galaxy\.yml$/.test(path)) return true;
  if (path.endsWith('.j2')) return false;
  const [before, now] = [open.get(path), project.workspace.goodDocument(path)];
  if (!before || !now || before.problems.length + now.problems.length > 0) return true;
  if (before.root?.kind === 'map' || now.root?.kind === 'map')
    return before.root?.kind !== now.root?.kind || changesVariables(before.root, now.root, reads);
  return [before, now].some(({ file }) => MAKES_GROUPS.test(file.text)) || importsIn(before) !== importsIn(now);
}

const staleness = (): KeyedCache<boolean> => new KeyedCache();

export function isStale(setup: Setup, footing: Footing): boolean {
  const { project } = setup;
  const { reads, revision } = footing;
  if (revision === project.workspace.revision) return false;
  // The hosts share what was read, so they share the answer.
  const key = [reads, revision, reads.names.size + reads.files.size];
  return project.derive(staleness).get(key, () => project.workspace.changedSince(revision).some((path) => matters(setup, footing, path)));
}
