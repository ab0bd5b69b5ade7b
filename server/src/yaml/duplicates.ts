import { groupBy, perObject } from '../base/cache';
import type { YamlEntry, YamlMap, YamlNode } from './nodes';

export interface Duplicate {
  readonly map: YamlMap;
  readonly lost: YamlEntry;
  /** The next entry with the same key. */
  readonly kept: YamlEntry;
}

/** The keys that a mapping has twice, at any depth. */
export const duplicatesIn = perObject((root: YamlNode): Duplicate[] => {
  const duplicates: Duplicate[] = [];
  const nodes = new Set([root]);
  for (const node of nodes) {
    if (node.kind === 'scalar') continue;
    for (const child of node.kind === 'seq' ? node.items : node.written.map(({ value }) => value))
      if (child.kind !== 'scalar') nodes.add(child);
    if (node.kind !== 'map' || new Set(node.written.map(({ key }) => key.value)).size === node.written.length) continue;
    for (const [key, same] of groupBy(node.written, (entry) => entry.key.value)) {
      if (key !== '<<')
        same.forEach((lost, index) => duplicates.push(...same.slice(index + 1, index + 2).map((kept) => ({ map: node, lost, kept }))));
    }
  }
  return duplicates;
});
