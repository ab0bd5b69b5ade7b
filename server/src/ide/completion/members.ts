import { cached } from '../../base/cache';
import { FACT_DOCS } from '../../catalog/facts';
import { accessPath } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { methodsOf } from '../../jinja/methods/methods';
import { typeName } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import { Dict, isMarker, type Value } from '../../jinja/values';
import { showValue } from '../../plan/query/clauses';
import type { Viewpoint } from '../../plan/query/scopes-at';
import { factOf, isHidden, membersOf, shownValue } from '../expression-values';
import { registeredAt } from '../registered';
import { hostsOf, type Surroundings } from '../surroundings';
import { jinjaString, typedIn, type JinjaSpot } from './jinja-spot';
import { bindingsIn, docOf, SYSTEM_FACTS } from './operands';
import { groupProposals } from './project-index';
import type { Proposal } from './suggestion';

const INTERFACE = 'address interface gateway netmask network prefix macaddress mtu type';

/** The keys of what only a real run fills in. Model-labelled: they are only offered, and no finding rests on them. */
const UNSEEN_KEYS = new Map(
  Object.entries({
    default_ipv4: `${INTERFACE} broadcast alias`,
    default_ipv6: 'address interface gateway prefix scope macaddress mtu type',
    date_time:
      'date time epoch epoch_int iso8601 iso8601_basic iso8601_basic_short iso8601_micro year month day hour minute second weekday tz tz_offset',
    lsb: 'id release major_release codename description',
    dns: 'nameservers search options domain',
    memory_mb: 'real nocache swap',
    env: 'HOME PATH USER SHELL LANG',
    python: 'executable',
    systemd: 'version features',
    loop: 'index index0 revindex revindex0 first last length previtem nextitem',
  }).map(([name, keys]) => [name, keys.split(' ')]),
);

/** An expression's value on each host, and for each item of the loops around it. What `no_log` hides is left out. */
export function valuesOf(
  { around, template, scopesOf }: JinjaSpot,
  node: Expr,
  views = around.reached,
): { view: Viewpoint; value: Value }[] {
  return views.flatMap((view) =>
    scopesOf(view).flatMap((scope) => {
      const value = shownValue(scope, node, template);
      return value instanceof TemplateError || isMarker(value) || isHidden(scope, node, template) ? [] : [{ view, value }];
    }),
  );
}

/** `str`, `list`, `dict`..., or `result` for what a task registered. */
export function typeOf(spot: JinjaSpot, node: Expr): string | undefined {
  const registered = registeredAt(spot.around, node);
  if (registered) return registered.field?.type ?? 'result';
  const value = valuesOf(spot, node, spot.around.reached.slice(0, 1))[0]?.value;
  return value === undefined ? undefined : value instanceof Unknown ? value.traits.type : typeName(value);
}

export function groupsOf({ cursor, setup: { project, groups, inventory } }: Surroundings, typed: string, withAll = false): Proposal[] {
  return groupProposals(project, cursor.file, typed, [...groups, ...(inventory?.inventory.groups.keys() ?? []), 'all']).filter(
    ({ label }) => withAll || label !== 'all',
  );
}

/** The keys of dicts, each with the hosts that have it. */
function keyProposals({ around }: JinjaSpot, values: readonly { view: Viewpoint; value: Value }[]): Proposal[] {
  const byKey = new Map<string, { views: Set<Viewpoint>; members: Set<Value> }>();
  for (const { view, value } of values) {
    for (const [key, member] of value instanceof Dict ? value.entries() : []) {
      const seen =
        typeof key === 'string' ? cached(byKey, key, () => ({ views: new Set<Viewpoint>(), members: new Set<Value>() })) : undefined;
      seen?.views.add(view);
      seen?.members.add(member);
    }
  }
  return [...byKey].map(([label, { views, members }]) => {
    const [member = null] = members;
    const everywhere =
      members.size === 1 && typeof member !== 'object'
        ? showValue(member, 30)
        : member instanceof Unknown || isMarker(member)
          ? undefined
          : typeName(member);
    return {
      label,
      kind: 'field',
      rank: 1,
      detail: views.size < around.reached.length ? `on ${around.describe(hostsOf([...views]))}` : everywhere,
    };
  });
}

/** The keys of the items of a list, for `selectattr` and `map`. */
export function itemKeyProposals(spot: JinjaSpot, list: Expr): Proposal[] {
  const fields = registeredAt(spot.around, list)?.field?.fields ?? [];
  return [
    ...[...fields].map(([label, { type, doc }]): Proposal => ({ label, kind: 'field', rank: 0, detail: type, doc: () => doc })),
    ...keyProposals(
      spot,
      valuesOf(spot, list).flatMap(({ view, value }) =>
        membersOf(value)
          .slice(0, 50)
          .map((member) => ({ view, value: member })),
      ),
    ),
  ];
}

function factKeys(): Proposal[] {
  return [...FACT_DOCS].map(([label, { type }]) => ({
    label,
    kind: 'fact',
    rank: SYSTEM_FACTS.includes(label) ? SYSTEM_FACTS.indexOf(label) / 10 : 1,
    detail: type,
  }));
}

/** Another host has facts and inventory variables, but not the defaults of roles. */
function hostVariables({ around, scopesOf }: JinjaSpot): Proposal[] {
  const own = [...bindingsIn(around.reached, scopesOf)].filter(([, binding]) =>
    /^(group var|host var|set_fact|include_vars)$/.test(binding.level),
  );
  const names = [...own.map(([name]) => name), 'ansible_facts', 'ansible_host', 'inventory_hostname', 'group_names'];
  return [
    ...names.map((label): Proposal => ({ label, kind: 'variable', rank: 0 })),
    ...factKeys().map((each) => ({ ...each, label: `ansible_${each.label}`, rank: each.rank + 1 })),
  ];
}

/** What can follow `object.` or stand in `object['']`. */
export function memberProposals(spot: JinjaSpot, object: Expr, typed: string): Proposal[] {
  const { around, scopesOf } = spot;
  const [path, fact] = [accessPath(object) ?? [], factOf(object)];
  if (path.join() === 'groups') return groupsOf(around, typed, true);
  if (path.join() === 'hostvars')
    return [...(around.setup.inventory?.inventory.hosts.keys() ?? [])].map((label) => ({ label, kind: 'value', rank: 0, detail: 'host' }));
  if (path[0] === 'hostvars' && path.length === 2) return hostVariables(spot);
  const fields = registeredAt(around, object)?.fields;
  if (fields)
    return [...fields].map(([label, { type, doc, always }]) => ({
      label,
      kind: 'field',
      rank: 0,
      detail: always ? type : `${type}, not always there`,
      doc: () => doc,
    }));
  const unseen = UNSEEN_KEYS.get(fact ?? (/^(ansible_)?loop$/.test(path.join()) ? 'loop' : '')) ?? [];
  const written = typedIn(spot, object.outer ?? object);
  return [
    ...(fact === '' ? factKeys() : []),
    ...keyProposals(spot, valuesOf(spot, object)),
    ...unseen.map((label): Proposal => ({ label, kind: 'field', rank: 1 })),
  ].map((each) => ({
    ...each,
    doc: docOf(
      around,
      /^[A-Za-z_]\w*$/.test(each.label) && !methodsOf('dict').has(each.label)
        ? `${written}.${each.label}`
        : `${written}[${jinjaString(each.label)}]`,
      scopesOf,
    ),
  }));
}

export function methodProposals(spot: JinjaSpot, object: Expr, isCalled: boolean): Proposal[] {
  const type = factOf(object) === '' ? '' : (typeOf(spot, object) ?? '');
  return [...methodsOf(/^(str|list|dict)$/.test(type) ? type : '')]
    .filter(([, { mutates }]) => !mutates)
    .map(([name, { signature, doc }]) => ({
      label: `${name}()`,
      filterText: name,
      kind: 'function',
      rank: 5,
      detail: signature ? `(${signature})` : undefined,
      doc: () => doc,
      text: isCalled ? name : `${name}(${signature ? '$1' : ''})`,
      isSnippet: !isCalled && signature !== '',
    }));
}
