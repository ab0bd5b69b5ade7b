import { cached } from '../base/cache';
import { inputErrorAt } from '../base/errors';
import { LIMITS } from '../base/limits';
import { Float } from '../base/scalars';
import type { Location } from '../base/source';
import { expandHosts } from './host-ranges';
import type { Group, Inventory, InventoryHost, InventoryVariable } from './inventory';

interface GroupNode extends Group {
  location?: Location;
  priority: number;
  /** The longest way down from `all`. */
  depth: number;
  readonly hosts: Set<string>;
  readonly children: Set<GroupNode>;
  readonly parents: Set<GroupNode>;
}

/** Collects what the readers find. Once finished, it is the inventory. */
export class InventoryBuilder implements Inventory {
  dynamic = false;
  readonly groups = new Map<string, GroupNode>();
  readonly hosts = new Map<string, InventoryHost>();
  private listed = 0;
  private readonly members = new Map<string, string[]>();

  /** `forcesValidNames`: what a variable's name cannot have becomes `_` in a group's name. */
  constructor(private readonly forcesValidNames = false) {
    this.addChild('all', 'ungrouped');
  }

  private nameFor(written: string): string {
    return this.forcesValidNames ? written.replace(/^\p{Nd}|[^\p{L}\p{N}_]/gu, '_') : written;
  }

  hasGroup(written: string): boolean {
    return this.groups.has(this.nameFor(written));
  }

  addGroup(written: string, location?: Location): GroupNode {
    const name = this.nameFor(written);
    const group = this.groups.get(name) ?? {
      name,
      vars: [],
      priority: 1,
      depth: 0,
      hosts: new Set(),
      children: new Set(),
      parents: new Set(),
    };
    if (location) group.location ??= location;
    this.groups.set(name, group);
    return group;
  }

  addChild(parentName: string, childName: string): void {
    const [parent, child] = [this.addGroup(parentName), this.addGroup(childName)];
    parent.children.add(child);
    child.parents.add(parent);
  }

  addGroupVariable(groupName: string, variable: InventoryVariable): void {
    const group = this.addGroup(groupName);
    const { name, value, location } = variable;
    if (name !== 'ansible_group_priority') group.vars.push(variable);
    else {
      group.priority = value instanceof Float ? Math.trunc(value.value) : typeof value === 'object' ? NaN : Number(value);
      if (!Number.isInteger(group.priority)) throw inputErrorAt(location, '`ansible_group_priority` must be a whole number.');
    }
  }

  /** `pattern` is a host name, perhaps with ranges and a port: `web[01:20]:2222`. */
  addHosts(groupName: string, pattern: string, location: Location, vars: readonly InventoryVariable[]): void {
    const group = this.addGroup(groupName);
    const { names, port } = expandHosts(pattern, location);
    this.listed += names.length;
    for (const name of names) {
      const portVars = port === undefined ? [] : [{ name: 'ansible_port', value: port, location }];
      const host = this.hosts.get(name) ?? { name, location, groups: [], vars: portVars };
      this.hosts.set(name, host);
      for (const variable of vars) host.vars.push(variable);
      if (!group.hosts.has(name) && groupName !== 'all' && groupName !== 'ungrouped') host.groups.push(group.name);
      group.hosts.add(name);
    }
    if (this.hosts.size > LIMITS.inventoryHosts || this.listed > 10 * LIMITS.inventoryHosts) {
      throw inputErrorAt(location, `The inventory has more than the limit of ${LIMITS.inventoryHosts} hosts.`);
    }
  }

  finish(): Inventory {
    for (const { name, parents } of this.groups.values()) if (name !== 'all' && parents.size === 0) this.addChild('all', name);
    const ungrouped = this.addGroup('ungrouped').hosts;
    for (const { name, groups } of this.hosts.values()) {
      if (groups.length > 0) ungrouped.delete(name);
      else {
        groups.push('ungrouped');
        ungrouped.add(name);
      }
    }
    this.measureDepths();
    return this;
  }

  /** A group is measured once all its parents are, so one that is never reached lies in a cycle or below one. */
  private measureDepths(): void {
    const waiting = new Map([...this.groups.values()].map((group) => [group, group.parents.size]));
    const ready = [...waiting.keys()].filter((group) => group.parents.size === 0);
    for (const group of ready) {
      waiting.delete(group);
      for (const child of group.children) {
        child.depth = Math.max(child.depth, group.depth + 1);
        const left = (waiting.get(child) ?? 0) - 1;
        waiting.set(child, left);
        if (left === 0) ready.push(child);
      }
    }
    const climbed = new Set<GroupNode>();
    for (let [group] = waiting.keys(); group; group = [...group.parents].find((parent) => waiting.has(parent))) {
      const location = group.location ?? [...climbed].find((other) => other.location)?.location;
      if (climbed.has(group) && location) throw inputErrorAt(location, `The group \`${group.name}\` is among its own children.`);
      if (climbed.has(group)) return;
      climbed.add(group);
    }
  }

  hostsOf(name: string): string[] {
    return cached(this.members, name, () => this.findHostsOf(name));
  }

  private findHostsOf(name: string): string[] {
    const top = this.groups.get(name);
    const groups = new Set(top ? [top] : []);
    for (const group of groups) for (const child of group.children) groups.add(child);
    return [...new Set([...groups].flatMap((group) => [...group.hosts]))];
  }

  ancestry(groupNames: Iterable<string>): string[] {
    const names = new Set(['all', ...groupNames]);
    for (const name of names) for (const parent of this.groups.get(name)?.parents ?? []) names.add(parent.name);
    const ranked = [...names].map((name) => this.groups.get(name) ?? { name, depth: 1, priority: 1 });
    return ranked.sort((a, b) => a.depth - b.depth || a.priority - b.priority || (a.name < b.name ? -1 : 1)).map(({ name }) => name);
  }
}
