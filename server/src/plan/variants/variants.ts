import { cached, groupBy, perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import { selinuxStatus, textFact, type Host } from '../../catalog/hosts';
import type { Assumption } from './assumptions';
import type { PlanContext } from '../walk/context';
import { planHost } from '../walk/plan-host';
import { isChecked, type Setup } from '../setup/setup';
import type { HostPlan } from '../walk/steps';
import { Wishes } from './wishes';

// A plan uses the defaults. A check also looks behind them, with a few more plans in which what is off is switched on.

const MAX_ROUNDS = 4;
const FEW_HOSTS = 6;
const USES_SELINUX =
  /ansible_selinux|facts\W+(get\W+)?selinux|\b(selinux_permissive|seboolean|sefcontext|seport|selogin|semanage|semodule|[sg]etsebool|setenforce|chcon)\b|[\s.]selinux:/;
const READS_ARCHITECTURE = /ansible_(architecture|machine)\b|facts\W+(architecture|machine)\b/;

const mentionsIn = perObject<SourceFile, Map<RegExp, boolean>>(() => new Map());

/** The changes to a host that the target's own text could notice. */
function hostChanges({ scenario, role, project, path, hosts }: Setup, host: Host): Assumption[] {
  const mentions = (pattern: RegExp): boolean =>
    (role?.yamlFiles ?? [path])
      .flatMap((file) => project.read(file) ?? [])
      .some((file) => cached(mentionsIn(file), pattern, () => pattern.test(file.text)));
  if (host.real) return [];
  const changes: Assumption[] = [];
  if (!scenario.selinux && selinuxStatus(host) === 'enabled' && mentions(USES_SELINUX)) {
    changes.push({ kind: 'selinux', name: 'disabled' });
  }
  // A map by architecture seldom differs between the releases of a family, so one of them stands for all.
  const isUsual = (each: Host): boolean => each.mainstream && textFact(each.facts, 'architecture') === 'x86_64';
  const isTried =
    hosts.length <= FEW_HOSTS
      ? textFact(host.facts, 'architecture') === 'x86_64'
      : hosts.findLast((each) => isUsual(each) && each.facts.os_family === host.facts.os_family) === host;
  if (!scenario.arch && isTried && mentions(READS_ARCHITECTURE)) changes.push({ kind: 'arch', name: 'aarch64' });
  return changes;
}

/** Later rounds try the other values of options, and among many hosts only on the last of each family and package manager. */
function oneOfEachKind(hosts: readonly Host[]): readonly Host[] {
  const kinds = groupBy(hosts, ({ facts }) => `${textFact(facts, 'os_family')} ${textFact(facts, 'pkg_mgr')}`);
  return hosts.length <= FEW_HOSTS
    ? hosts
    : [...kinds.values()].flatMap((kind) => kind.findLast((host) => host.mainstream) ?? kind.slice(-1));
}

/** Yields each further plan as it is made. */
export function* planVariants(context: PlanContext, plans: readonly HostPlan[]): Generator<HostPlan> {
  const { setup } = context;
  const wishes = new Wishes(setup);
  for (const plan of plans) wishes.collect(plan, []);
  if (plans[0]) wishes.collectEntries(plans[0]);
  const hosts = plans.filter(({ host, steps }) => isChecked(setup, host) && !steps[0]?.unsupported).map(({ host }) => host);
  let widest: Assumption[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const assumptions = wishes.grant();
    if (assumptions.length === 0) break;
    wishes.forgetEntries();
    if (round === 0) widest = assumptions;
    for (const host of round === 0 ? hosts : oneOfEachKind(hosts)) {
      const plan = planHost(context, host, assumptions);
      wishes.collect(plan, assumptions);
      yield plan;
    }
  }
  for (const host of hosts) {
    for (const change of hostChanges(setup, host)) {
      yield planHost(context, host, [change]);
      if (widest.length > 0 && change.kind === 'selinux') yield planHost(context, host, [change, ...widest]);
    }
  }
}
