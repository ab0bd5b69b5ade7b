import { inputErrorAt } from '../base/errors';
import { LIMITS } from '../base/limits';
import { extension } from '../base/paths';
import type { Location, SourceFile } from '../base/source';
import type { Value } from '../jinja/values';
import { parseYaml } from '../yaml/parse';
import { InventoryBuilder } from './inventory-builder';
import { readIniInventory } from './inventory-ini';
import { readYamlInventory } from './inventory-yaml';

export interface InventoryVariable {
  readonly name: string;
  /** As loaded: text with Jinja in it is a `Template`. */
  readonly value: Value;
  readonly location: Location;
}

export interface Group {
  readonly name: string;
  /** Absent for an `all` or `ungrouped` that no file names. */
  readonly location?: Location;
  /** In the order read: of two with one name, the later wins. */
  readonly vars: InventoryVariable[];
}

export interface InventoryHost {
  readonly name: string;
  readonly location: Location;
  /** The groups that list the host itself, without `all`; `ungrouped` if there are none. */
  readonly groups: string[];
  readonly vars: InventoryVariable[];
}

export interface Inventory {
  /** Part of it comes from a script, a plugin or a file that is not read, so there may be more hosts and groups. */
  readonly dynamic: boolean;
  readonly groups: ReadonlyMap<string, Group>;
  readonly hosts: ReadonlyMap<string, InventoryHost>;
  /** As `groups[group]` lists them, with the hosts of its children. */
  hostsOf(group: string): string[];
  /** These groups and all their ancestors, from `all` to the one whose variables win. Unknown names are kept. */
  ancestry(groupNames: Iterable<string>): string[];
}

const YAML_EXTENSIONS = ['.yml', '.yaml', '.json'];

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
