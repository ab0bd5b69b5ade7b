import { distinctCalls, withConfig, type Scenario } from '../../plan/query/setup';
import { entryPointName } from '../../project/call-finder';
import { routesTo } from '../../project/call-routes';
import { findCallSite, type CallSite } from '../../project/call-sites';
import type { Role } from '../../project/role';
import { isDocumentation } from '../../project/unused';
import { isExcluded } from './filter';

/** The calls that give an entry point other values than the one at which it is planned. None if the user has chosen that. */
export function furtherCalls(role: Role, scenario: Scenario): CallSite[] {
  const { project } = role;
  const { alone, callSite, tasksFrom } = withConfig(project, scenario);
  const isOfEntry = (site: CallSite): boolean => site.tasksFrom === entryPointName(tasksFrom);
  const first = alone || callSite !== undefined ? undefined : findCallSite(role, isOfEntry);
  if (!first) return [];
  const counts = (site: CallSite): boolean =>
    isOfEntry(site) && !isExcluded(project, site.playbook) && !isDocumentation(project, site.playbook);
  return distinctCalls([first, ...routesTo(role).filter(counts)], scenario).slice(1);
}
