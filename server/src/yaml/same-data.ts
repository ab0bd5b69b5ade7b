import { Float } from '../base/scalars';
import type { YamlNode } from './nodes';

/** Whether Ansible loads two nodes as the same data: with the same types, tags and order of keys. `1` is not `1.0`, nor `80` `"80"`. */
export function sameData(a: YamlNode, b: YamlNode): boolean {
  // Aliases can repeat a node a billion times.
  const equal = new Map<YamlNode, YamlNode>();
  const same = (one: YamlNode, other: YamlNode | undefined): boolean => {
    if (one === other || (other && equal.get(one) === other)) return true;
    if (!other || !sameMembers(one, other)) return false;
    equal.set(one, other);
    return true;
  };
  const sameMembers = (one: YamlNode, other: YamlNode): boolean => {
    if (one.kind === 'seq')
      return other.kind === 'seq' && one.items.length === other.items.length && one.items.every((item, at) => same(item, other.items[at]));
    if (one.kind === 'map') {
      if (other.kind !== 'map' || one.entries.length !== other.entries.length) return false;
      return one.entries.every(({ key, value }, at) => same(key, other.entries[at]?.key) && same(value, other.entries[at]?.value));
    }
    if (other.kind !== 'scalar' || one.tag !== other.tag) return false;
    return one.value instanceof Float && other.value instanceof Float
      ? Object.is(one.value.value, other.value.value)
      : one.value === other.value;
  };
  return same(a, b);
}
