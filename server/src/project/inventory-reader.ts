import { inputErrorAt } from '../base/errors';
import { LIMITS } from '../base/limits';
import { extension } from '../base/paths';
import type { SourceFile } from '../base/source';
import { parseYaml } from '../yaml/parse';
import type { Inventory } from './inventory';
import { InventoryBuilder } from './inventory-builder';
import { readIniInventory } from './inventory-ini';
import { readYamlInventory } from './inventory-yaml';
import { YAML_EXTENSIONS } from './yaml-files';

/** Reads INI, YAML and JSON inventories as one. Nothing is run. Throws an `InputError` for a file that Ansible would refuse. */
export function readInventory(files: SourceFile[], forcesValidNames = false): Inventory {
  const builder = new InventoryBuilder(forcesValidNames);
  for (const file of files) readSource(file, builder);
  return builder.finish();
}

function readSource(file: SourceFile, builder: InventoryBuilder): void {
  const suffix = extension(file.path);
  if (/^(?:#!|\$ANSIBLE_VAULT;|.ELF)/.test(file.text) || suffix === '.toml') {
    builder.dynamic = true;
    return;
  }
  if (Buffer.byteLength(file.text) > LIMITS.fileBytes) {
    throw inputErrorAt({ file, start: 0, end: 0 }, `The inventory is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`);
  }
  // Ansible tries YAML before INI for a file without an extension too, and INI for whatever YAML does not read.
  const document = suffix === '' || YAML_EXTENSIONS.includes(suffix) ? parseYaml(file) : undefined;
  const root = document?.root;
  const [problem] = document?.problems ?? [];
  const meantAsYaml = root?.kind === 'map' && (!problem || /^[^\s#;[][^\s=]*:[ \t]*$|^---/m.test(file.text) || root.flow);
  if (problem && (meantAsYaml || (suffix !== '' && !/^\[[^\s\]]+\]/m.test(file.text)))) {
    throw inputErrorAt({ file, ...problem }, problem.message);
  }
  if (meantAsYaml) {
    if (root.get('plugin')?.kind === 'scalar') builder.dynamic = true;
    else readYamlInventory(root, builder);
  } else if (root?.kind === 'seq' && !root.flow) {
    throw inputErrorAt(root, 'An inventory is a mapping of group names, such as `all:`, and this is a list.');
  } else if (root || !document || problem) readIniInventory(file, builder);
}
