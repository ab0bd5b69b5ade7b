import type { Location } from '../base/source';
import type { Value } from '../jinja/values';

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
