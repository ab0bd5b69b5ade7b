import { inputErrorAt } from '../base/errors';
import { isEmpty, rawValue } from '../model/values';
import type { YamlEntry, YamlMap, YamlNode, YamlScalar } from '../yaml/nodes';
import type { InventoryVariable } from './inventory';
import type { InventoryBuilder } from './inventory-builder';

export function readYamlInventory(root: YamlMap, builder: InventoryBuilder): void {
  for (const { key, value } of root.entries) readGroup(key, value, builder);
}

/** Returns the group's name. Ansible skips, with a warning, a group that is no mapping and a key that it does not know. */
function readGroup(key: YamlScalar, body: YamlNode | undefined, builder: InventoryBuilder): string | undefined {
  if (body && body.kind !== 'map' && !isEmpty(body)) return undefined;
  const name = nameOf(key, 'group');
  builder.addGroup(name, key);
  for (const section of body?.kind === 'map' ? body.entries : []) {
    if (section.key.value === 'vars') {
      for (const variable of variablesOf(section)) builder.addGroupVariable(name, variable);
    } else if (section.key.value === 'hosts') {
      for (const host of membersOf(section)) {
        builder.addHosts(name, nameOf(host.key, 'host'), host.key, host.entry ? variablesOf(host.entry) : []);
      }
    } else if (section.key.value === 'children') {
      for (const child of membersOf(section)) {
        const childName = readGroup(child.key, child.entry?.value, builder);
        if (childName !== undefined) builder.addChild(name, childName);
      }
    }
  }
  return name;
}

function nameOf(key: YamlScalar, what: string): string {
  if (typeof key.value === 'string' && key.value !== '') return key.value;
  throw inputErrorAt(key, `The name of a ${what} must be text. Put \`${key.file.slice(key)}\` in quotes.`);
}

/** One name may stand in place of a mapping. */
function membersOf({ key, value }: YamlEntry): { key: YamlScalar; entry?: YamlEntry }[] {
  if (value.kind === 'map') return value.entries.map((entry) => ({ key: entry.key, entry }));
  if (value.kind === 'scalar') return isEmpty(value) ? [] : [{ key: value }];
  throw inputErrorAt(key, `\`${String(key.value)}\` must be a mapping, not a list: write \`name:\` in place of \`- name\`.`);
}

function variablesOf({ key, value }: YamlEntry): InventoryVariable[] {
  if (isEmpty(value) || (value.kind === 'scalar' && !value.value)) return [];
  if (value.kind !== 'map') throw inputErrorAt(key, `The variables under \`${String(key.value)}\` must be a mapping of \`name: value\`.`);
  return value.entries.map((entry) => {
    const name = typeof entry.key.value === 'string' ? entry.key.value : entry.key.file.slice(entry.key);
    return { name, value: rawValue(entry.value), location: entry.key };
  });
}
