import { distinctCalls, replacesDefault, withConfig, type Scenario } from '../../plan/query/setup';
import { entryPointName } from '../../project/call-finder';
import { routesTo } from '../../project/call-routes';
import { findCallSite, type CallSite } from '../../project/call-sites';
import { isTestFile } from '../../project/project';
import type { Role } from '../../project/role';
import { isPublished, isThirdParty } from '../../project/third-party';
import { isDocumentation } from '../../project/unused';
import { isExcluded } from './filter';

/** A call without hops is that of a published role's users, who give it nothing. */
export const isOfUsers = ({ hops }: CallSite): boolean => hops.length === 0;

export const choicesFor = (site: CallSite): Scenario => (isOfUsers(site) ? { alone: true } : { callSite: site.id, route: site });

/** The calls that give an entry point other values than the one at which it is planned. None if the user has chosen that. */
export function furtherCalls(role: Role, scenario: Scenario): CallSite[] {
  const { project } = role;
  const { alone, callSite, tasksFrom } = withConfig(project, scenario);
  const isOfEntry = (site: CallSite): boolean => site.tasksFrom === entryPointName(tasksFrom);
  const first = alone || callSite !== undefined ? undefined : findCallSite(role, isOfEntry);
  if (!first) return [];
  const counts = (site: CallSite): boolean =>
    isOfEntry(site) && !isExcluded(project, site.playbook) && !isDocumentation(project, site.playbook);
  const calls = distinctCalls([first, ...routesTo(role).filter(counts)], scenario);
  const isOffered = tasksFrom === undefined && isPublished(project) && !isThirdParty(role) && !isTestFile(project, `${role.path}/tasks`);
  const ofUsers = isOffered && calls.every((site) => replacesDefault(site, scenario)) ? [{ ...first, hops: [] }] : [];
  return [...ofUsers, ...calls.slice(1)];
}
