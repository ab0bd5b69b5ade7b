import { cached, perObject } from '../../base/cache';
import { LIMITS } from '../../base/limits';
import type { Location, SourceFile } from '../../base/source';
import { selinuxStatus, textFact, type Host } from '../../catalog/hosts';
import type { Task } from '../../model/tasks';
import { isThirdParty } from '../../project/third-party';
import type { Assumption } from './assumptions';
import type { PlanContext } from '../walk/context';
import { planHost } from '../walk/plan-host';
import { isChecked, type Setup } from '../setup/setup';
import type { HostPlan } from '../walk/steps';
import { OptionSearch } from './option-search';

// A plan uses the defaults. A check also looks behind them, with a few more plans in which what is off is switched on.

const FEW_HOSTS = 6;
const USES_SELINUX =
  /ansible_selinux|facts\W+(get\W+)?selinux|\b(selinux_permissive|seboolean|sefcontext|seport|selogin|semanage|semodule|[sg]etsebool|setenforce|chcon)\b|[\s.]selinux:/;
const READS_ARCHITECTURE = /ansible_(architecture|machine)\b|facts\W+(architecture|machine)\b/;

const mentionsIn = perObject<SourceFile, Map<RegExp, boolean>>(() => new Map());

/** The changes to a host that the target's own `files` could notice. */
function hostChanges({ scenario, hosts, fleet }: Setup, files: readonly SourceFile[], host: Host): Assumption[] {
  const mentions = (pattern: RegExp): boolean => files.some((file) => cached(mentionsIn(file), pattern, () => pattern.test(file.text)));
  if (host.real || fleet.isDeployment) return [];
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

const usesSelinux = perObject(({ node }: Task) => USES_SELINUX.test(node.file.slice(node)));

/** Yields each further plan as it is made. Returns the tasks and entries that stayed off because there were too many rounds. */
export function* planVariants(context: PlanContext, defaults: readonly HostPlan[]): Generator<HostPlan, Location[]> {
  const { setup } = context;
  // Somebody else's role is judged only as the project calls it.
  if (context.options.furtherCall || (setup.role && setup.callSite && isThirdParty(setup.role))) return [];
  const plans = defaults.filter(({ host, steps }) => isChecked(setup, host) && !steps[0]?.unsupported);
  const search = new OptionSearch(setup);
  for (const plan of plans) search.learn(plan, []);
  search.addEntries(plans);
  const withSelinuxTasks: HostPlan[] = [];
  for (let count = 0; count < LIMITS.optionSets; count++) {
    const round = search.nextRound();
    if (!round) break;
    const made: HostPlan[] = [];
    for (const { host } of plans) {
      if (!round.hosts.has(host)) continue;
      const plan = planHost(context, host, round.assumptions);
      if (search.learn(plan, round.assumptions).some(({ task }) => usesSelinux(task))) withSelinuxTasks.push(plan);
      made.push(plan);
      yield plan;
    }
    search.endRound(round, made);
  }
  const files = setup.project.readAll(setup.role?.yamlFiles ?? [setup.path]);
  for (const { host } of plans) {
    for (const change of hostChanges(setup, files, host)) {
      yield planHost(context, host, [change]);
      for (const plan of change.kind === 'selinux' ? withSelinuxTasks : [])
        if (plan.host === host) yield planHost(context, host, [change, ...plan.assumptions]);
    }
  }
  return search.remaining;
}
