import { cached, perObject } from '../../base/cache';
import { FACT_DOCS, MAGIC_VARIABLES } from '../../catalog/facts';
import type { Semantics } from '../../catalog/semantics';
import { PartialList, Unknown, type Cause, type TypeName } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { valuesTable, type VarTable } from '../../model/variables';
import type { Inventory } from '../../project/inventory';
import { makesGroups, mayGrowAtRunTime } from '../../project/made-groups';
import type { Project } from '../../project/project';

const ofInventory = (text: string): Cause => ({ kind: 'inventory', text: `the inventory (${text})` });

/** The simulated host's name, which is not known but equals itself. */
const SELF = new Unknown(ofInventory('inventory_hostname'), { type: 'str', symbolic: true });
const PLAY_HOSTS = new PartialList(ofInventory("the play's hosts"), [{ value: SELF, doubt: undefined }], true);
const HOSTVARS = new Unknown(ofInventory('hostvars'), { type: 'dict' });

function causeOf(name: string): Cause {
  return FACT_DOCS.has(name)
    ? { kind: 'fact', text: `the real host's ${name}`, variable: name }
    : { kind: 'inventory', text: `how Ansible is run (${name})`, variable: name };
}

function ofController(name: string, type: TypeName): [string, Value] {
  return [name, new Unknown(causeOf(name), { type })];
}

/** Connection variables and the like, which an inventory may set and which are otherwise not known. */
export const FALLBACK_MAGIC: VarTable = valuesTable(
  [...MAGIC_VARIABLES.keys()]
    .filter(
      (name) => /^(ansible_|inventory_(dir|file))/.test(name) && !/^ansible_(loop|index_var|failed_|parent_role|role_name$)/.test(name),
    )
    .map((name) => [name, new Unknown(causeOf(name), { maybeUndefined: true })]),
);

/** The same for every host and play. */
export const runMagic = perObject((semantics: Semantics): VarTable => {
  // The patch release is not known. Checks against it nearly always set a floor, which the last release of a line passes.
  const full = `${semantics.version}.99`;
  return valuesTable([
    [
      'ansible_version',
      new Dict([
        ['full', full],
        ['string', full],
        ['major', 2],
        ['minor', semantics.minor],
        ['revision', 99],
      ]),
    ],
    ['ansible_check_mode', false],
    ['hostvars', HOSTVARS],
    ...['ansible_play_hosts', 'ansible_play_hosts_all', 'ansible_play_batch', 'play_hosts'].map((name): [string, Value] => [
      name,
      PLAY_HOSTS,
    ]),
    ofController('ansible_playbook_python', 'str'),
    ofController('ansible_forks', 'int'),
    ofController('ansible_inventory_sources', 'list'),
  ]);
});

export const UNKNOWN_PLAYBOOK_DIR = ofController('playbook_dir', 'str')[1];

export interface Membership {
  readonly groups: ReadonlyMap<string, Cause | undefined>;
  readonly unknownGroup: Cause | undefined;
  readonly inventory: Inventory | undefined;
  /** Its name in the inventory, if it stands for one of its hosts. */
  readonly name: string | undefined;
  readonly project: Project;
}

function groupNames({ groups, unknownGroup }: Membership): Value {
  const sorted = [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
  const doubt = unknownGroup ?? sorted.find(([, each]) => each)?.[1];
  if (doubt)
    return new PartialList(
      doubt,
      sorted.map(([value, each]) => ({ value, doubt: each })),
      unknownGroup !== undefined,
    );
  return sorted.length > 0 ? sorted.map(([name]) => name) : ['ungrouped'];
}

function membersOf(group: string, { groups, unknownGroup, inventory, name, project }: Membership): Value | undefined {
  const listed = inventory?.dynamic === false && inventory.groups.has(group) ? inventory.hostsOf(group) : undefined;
  const isClosed = inventory?.dynamic === false && !mayGrowAtRunTime(project, group);
  const isMember = group === 'all' || groups.has(group) || (group === 'ungrouped' && name !== undefined && groups.size === 0);
  const doubt = isMember ? groups.get(group) : unknownGroup;
  if (isClosed && name !== undefined && listed?.includes(name) === isMember && !doubt) return listed;
  if (isClosed && !listed && !isMember && !doubt) return group === 'ungrouped' ? [] : undefined;
  const self = name ?? SELF;
  const isAdded = (isMember || doubt !== undefined) && !listed?.includes(name ?? '');
  const members = [...(listed ?? []).map((value) => ({ value, doubt: undefined })), ...(isAdded ? [{ value: self, doubt }] : [])];
  const open = isMember || !listed || !isClosed;
  return new PartialList(
    ofInventory(`the hosts of ${group}`),
    members,
    open,
    isMember || doubt ? [] : [self],
    !listed && !(isMember && !doubt),
  );
}

const MAX_MEMBERSHIPS = 200;
const NO_INVENTORY = {};
const tablesOf = perObject<object, Map<string, VarTable>>(() => new Map());

/** Shared by the hosts that are in the same groups. */
export function membershipMagic(membership: Membership): VarTable {
  const { groups, unknownGroup, inventory, name } = membership;
  const tables = tablesOf(inventory ?? NO_INVENTORY);
  if (tables.size > MAX_MEMBERSHIPS) tables.clear();
  return cached(
    tables,
    JSON.stringify([name, unknownGroup?.text, [...groups].map(([group, doubt]) => [group, doubt?.text]).sort()]),
    () => {
      const members = new Map<string, Value | undefined>();
      const byGroup = new Dict();
      byGroup.open = {
        cause: ofInventory('groups'),
        get: (key) => (typeof key === 'string' ? cached(members, key, () => membersOf(key, membership)) : undefined),
      };
      const isClosed = name !== undefined && inventory?.dynamic === false && !unknownGroup && !makesGroups(membership.project);
      const names = isClosed ? new Set([...inventory.groups.keys(), ...groups.keys()]) : [];
      return valuesTable([
        ['group_names', groupNames(membership)],
        ['groups', isClosed ? new Dict([...names].map((group) => [group, byGroup.get(group) ?? []])) : byGroup],
        ['inventory_hostname', name ?? SELF],
        ['inventory_hostname_short', name?.replace(/\..*/, '') ?? new Unknown(SELF.cause, { type: 'str' })],
      ]);
    },
  );
}
