import { cached } from '../../base/cache';
import type { Location } from '../../base/source';
import { matchHosts, splitPattern } from '../../jinja/host-pattern';
import { Template } from '../../jinja/template';
import { literalParts } from '../../model/name-pattern';
import type { Play } from '../../model/playbook';
import { isController, machinesOf, type Machine } from '../../project/fleet/machines';
import type { Inventory } from '../../project/inventory';
import { patternText } from './play-pattern';

const isPlainName = (term: string): boolean => /^[\w.-]+$/.test(term) && term !== 'all';

/** Tells which machines a pattern means. A group that lists none, as in a dynamic inventory, gets one without a name. */
export class Roster {
  readonly machines: ReadonlyMap<string, Machine>;
  /** The names of each group's machines. */
  readonly groups: ReadonlyMap<string, readonly string[]>;
  private readonly matched = new Map<string, readonly Machine[]>();
  private readonly ofPlays = new Map<Play, ReadonlySet<Machine> | undefined>();
  private readonly nameless = new Map<string, Machine>();

  /** `declared` are the names whose systems are stated. */
  constructor(
    readonly inventory: Inventory | undefined,
    private readonly declared: readonly string[] = [],
  ) {
    this.machines = inventory ? machinesOf(inventory) : new Map();
    this.groups = new Map([...(inventory?.groups.keys() ?? [])].map((group) => [group, inventory?.hostsOf(group) ?? []]));
  }

  /** The listed machines that a pattern selects, in Ansible's order. */
  listed(pattern: string): readonly Machine[] {
    return cached(this.matched, pattern, () => matchHosts(pattern, this.groups).flatMap((name) => this.machines.get(name) ?? []));
  }

  /** Any machine of a group, or the one of that name. */
  anyOf(group: string, location: Location | undefined): Machine {
    return cached(this.nameless, group, () => {
      const groups = isController(group) ? [group] : (this.inventory?.ancestry([group]) ?? [...new Set(['all', group])]);
      return { name: undefined, groups, location };
    });
  }

  /** Undefined if a variable chooses them. */
  ofPlay(play: Play): ReadonlySet<Machine> | undefined {
    return cached(this.ofPlays, play, () => this.find(play));
  }

  private find({ hosts, node }: Play): Set<Machine> | undefined {
    const location = node.get('hosts');
    const written = [hosts].flat().map((item) => (item instanceof Template ? literalParts(item).join('*') : patternText(item)));
    const isUnknown = (term: string): boolean => !/\w/.test(term) && [hosts].flat().some((item) => item instanceof Template);
    // After `&` or `!`, a variable can only leave machines out.
    const terms = splitPattern(written.join(',')).filter((term) => !(isUnknown(term) && /^[&!]/.test(term)));
    if (terms.length === 0 || terms.some(isUnknown)) return undefined;
    const pattern = terms.join(',');
    const added = terms.filter((term) => !/^[&!]/.test(term)).map((term) => term.replace(/\[.*\]$/, ''));
    const unlisted = added.filter((term) => isPlainName(term) && this.listed(term).length === 0);
    const declared = this.declared
      .filter((name) => isPlainName(name) && !isController(name) && this.listed(name).length === 0)
      .filter((name) => matchHosts(pattern, new Map(this.anyOf(name, location).groups.map((group) => [group, [name]]))).length > 0);
    const machines = [...this.listed(pattern), ...[...new Set([...unlisted, ...declared])].map((name) => this.anyOf(name, location))];
    const isOpen = this.machines.size === 0 || this.inventory?.dynamic === true;
    const mayHaveMore = isOpen && added.includes('all') && (this.declared.length === 0 || this.declared.includes('all'));
    return new Set(machines.length === 0 || mayHaveMore ? [...machines, this.anyOf('all', location)] : machines);
  }
}
