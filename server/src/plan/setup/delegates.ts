import type { Host } from '../../catalog/hosts';
import type { Expr } from '../../jinja/ast';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import { soleExpression } from '../../model/expressions';
import type { Systems } from '../../project/fleet/infer';
import { mayGrowAtRunTime } from '../../project/made-groups';
import { fleetsOf } from './fleets';
import { callSiteOn, type Setup } from './setup';

// Which systems a delegated task acts on.

/** `db` for `groups.db` and `groups['db']`. */
function groupOf(node: Expr): string | undefined {
  if ((node.kind !== 'attribute' && node.kind !== 'item') || node.object.kind !== 'name' || node.object.name !== 'groups') return undefined;
  if (node.kind === 'attribute') return node.name;
  return node.index.kind === 'literal' && typeof node.index.value === 'string' ? node.index.value : undefined;
}

/** Without a limit, a plan does not know the order of a group. One that is picked from it is still one of its machines. */
function machinesPickedBy({ project, inventory }: Setup, written: Value | undefined): readonly string[] {
  const node = written instanceof Template ? soleExpression(written, false) : undefined;
  const list =
    node?.kind === 'item' ? node.object : node?.kind === 'filter' && /^(first|last|random)$/.test(node.name) ? node.input : undefined;
  const group = list && groupOf(list);
  if (group === undefined || inventory?.inventory.dynamic !== false || mayGrowAtRunTime(project, group)) return [];
  return fleetsOf(project, inventory).roster.groups.get(group) ?? [];
}

/** The systems that a delegate may run; `written` is the `delegate_to` that gave it. Undefined unless they are known, and simulated. */
export function systemsOfDelegate(setup: Setup, host: Host, delegate: Value, written: Value | undefined): Systems | undefined {
  if (setup.scenario.alone) return undefined;
  const playbook = setup.role ? callSiteOn(setup, host)?.playbook : setup.path;
  const fleets = fleetsOf(setup.project, setup.inventory);
  const machines = typeof delegate === 'string' ? [delegate] : machinesPickedBy(setup, written);
  const all = [...new Set(machines.map((name) => fleets.ofDelegate(name, playbook === undefined ? [] : [playbook])))];
  const known = all.flatMap((systems) => (systems && systems.basis !== 'guessed' && systems.standsInFor === undefined ? [systems] : []));
  if (known.length === 0 || known.length < all.length) return undefined;
  return {
    hosts: [...new Set(known.flatMap(({ hosts }) => hosts))],
    basis: known.every(({ basis }) => basis === 'declared') ? 'declared' : 'inferred',
    evidence: known.flatMap(({ evidence }) => evidence),
  };
}
