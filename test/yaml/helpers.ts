import { Float } from '../../server/src/base/scalars';
import { SourceFile } from '../../server/src/base/source';
import type { YamlNode } from '../../server/src/yaml/nodes';
import { parseYaml } from '../../server/src/yaml/parse';

export const parse = (text: string) => parseYaml(new SourceFile('/test.yml', text));

/** A tree as plain data, for keys that are text. */
export function plain(node: YamlNode | undefined): unknown {
  if (!node) return null;
  if (node.kind === 'seq') return node.items.map(plain);
  if (node.kind === 'map') return Object.fromEntries(node.entries.map(({ key, value }) => [String(key.value), plain(value)]));
  return node.value instanceof Float ? node.value.value : node.value;
}
