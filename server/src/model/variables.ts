import { perObject } from '../base/cache';
import type { Location } from '../base/source';
import { sharedName } from '../jinja/cache';
import type { Value } from '../jinja/values';
import type { YamlEntry, YamlNode } from '../yaml/nodes';
import { itemsOf, rawValue, textOf } from './values';

export interface Definition {
  readonly name: string;
  /** Not yet templated. */
  readonly value: Value;
  /** Where the name is written. Facts and extra vars have none. */
  readonly location?: Location | undefined;
  /** The value as written. */
  readonly node?: YamlNode | undefined;
  /** Set by a task that has `no_log`. */
  readonly secret?: boolean;
}

export type VarTable = ReadonlyMap<string, Definition>;

export const NO_VARS: VarTable = new Map();

class WrittenDefinition implements Definition {
  readonly name: string;
  readonly location: Location;
  readonly node: YamlNode;
  private raw: Value | undefined;

  constructor({ key, value }: YamlEntry) {
    this.name = sharedName(textOf(key) ?? '');
    this.location = key;
    this.node = value;
  }

  get value(): Value {
    if (this.raw === undefined) this.raw = rawValue(this.node);
    return this.raw;
  }
}

export function tableOf(definitions: Iterable<Definition>): VarTable {
  const table = new Map<string, Definition>();
  for (const definition of definitions) table.set(definition.name, definition);
  return table;
}

export function entriesTable(entries: readonly YamlEntry[]): VarTable {
  return entries.length === 0 ? NO_VARS : tableOf(entries.map((entry) => new WrittenDefinition(entry)));
}

const nodeTable = perObject((node: YamlNode) => entriesTable(itemsOf(node).flatMap((item) => (item.kind === 'map' ? item.entries : []))));

/** The variables of a map, or of a list of maps. */
export function varsOf(node: YamlNode | undefined): VarTable {
  return node ? nodeTable(node) : NO_VARS;
}

export function valuesTable(values: Iterable<readonly [string, Value]>): VarTable {
  const table = new Map<string, Definition>();
  for (const [name, value] of values) table.set(name, { name, value });
  return table;
}

/** Later tables win. */
export function mergeTables(tables: readonly VarTable[]): VarTable {
  const filled = tables.filter((table) => table.size > 0);
  if (filled.length <= 1) return filled[0] ?? NO_VARS;
  const merged = new Map<string, Definition>();
  for (const table of filled) for (const [name, definition] of table) merged.set(name, definition);
  return merged;
}
