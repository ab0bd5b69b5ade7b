import { LIMITS } from '../../base/limits';
import type { Location } from '../../base/source';
import { isThirdParty } from '../../project/third-party';
import type { PlanContext } from '../walk/context';
import { planHost } from '../walk/plan-host';
import { isChecked } from '../setup/setup';
import type { HostPlan } from '../walk/steps';
import { hostChanges, standsForFamily, usesSelinux } from './host-changes';
import { OptionSearch } from './option-search';

// A plan uses the defaults. A check also looks behind them, with a few more plans in which what is off is switched on.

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
      if (change.kind === 'arch' && !standsForFamily(setup, host)) continue;
      yield planHost(context, host, [change]);
      for (const plan of change.kind === 'selinux' ? withSelinuxTasks : [])
        if (plan.host === host) yield planHost(context, host, [change, ...plan.assumptions]);
    }
  }
  return search.remaining;
}
