import { canManage, type Host } from '../../catalog/hosts';
import { taskTitle } from '../../model/tasks';
import { Analysis } from '../../plan/query/analysis';
import { reasonOf } from '../../plan/query/explain';
import { claimsOf, mayRun, setUp, systemIdOf, type Member, type Setup } from '../../plan/query/setup';
import type { HostPlan } from '../../plan/query/steps';
import { fatalStepOf } from '../../plan/query/stops';
import { checking } from '../../rules/engine/check';
import type { Finding } from '../../rules/engine/rule';
import { byFamily } from './columns';
import type { Place, SupportRow } from './messages';
import { placeOf } from './places';
import { platformsOf } from '../../project/fleet/code-clues';
import { imagesOfRole } from '../../project/fleet/project-clues';

// What a role claims, what it is tested on, and where it works.

function outcomeOn({ semantics }: Setup, plan: HostPlan, findings: readonly Finding[]): Pick<SupportRow, 'outcome' | 'reason' | 'place'> {
  const stop = fatalStepOf(plan);
  if (stop) {
    const outcome = stop.deciding.fault?.kind === 'guard' ? 'refused' : 'fails';
    return { outcome, reason: `"${taskTitle(stop.task)}": ${reasonOf(stop)}`, place: placeOf(stop.task.node) };
  }
  const own = findings.filter(({ hosts, severity }) => hosts.includes(plan.host.id) || (hosts.length === 0 && severity === 'error'));
  const worst = own.find(({ severity }) => severity === 'error') ?? own.find(({ severity }) => severity === 'warning');
  if (worst) return { outcome: worst.severity === 'error' ? 'error' : 'warning', reason: worst.message, place: placeOf(worst.location) };
  const [problem] = plan.problems;
  if (problem)
    return { outcome: problem.kind === 'refused' ? 'fails' : 'unknown', reason: problem.message, place: placeOf(problem.location) };
  return canManage(plan.host, semantics)
    ? { outcome: 'works' }
    : { outcome: 'warning', reason: `ansible-core ${semantics.version} needs a newer Python than the system's.` };
}

/** A row for every host of the catalog, and for the claimed or tested systems that have none. It yields after each plan. */
export function* supportRows(setup: Setup, onError: (rule: string, error: unknown) => void): Generator<void, SupportRow[]> {
  if (!setup.role) return [];
  const { claimed, tested } = claimsOf(setup.role);
  const everywhere = new Analysis(setUp(setup, { ...setup.scenario, hosts: ['all'], limit: undefined, ansible: setup.semantics.version }));
  const findings = yield* checking(everywhere, { defaultsOnly: true, withoutBaseline: true, onError });
  const placeIn = (members: readonly Member[], isMeant: (member: Member) => boolean): Place | undefined =>
    placeOf(members.find(isMeant)?.evidence[0]?.location);
  const runs =
    (host: Host) =>
    (member: Member): boolean =>
      member.standsInFor === undefined && mayRun(member, host);
  const simulated = everywhere.plans
    .toSorted((a, b) => byFamily(a.host, b.host))
    .map((plan): SupportRow => {
      const { host } = plan;
      return {
        title: host.title,
        host: host.id,
        isPlanned: setup.hosts.some((each) => systemIdOf(each) === host.id),
        claimed: placeIn(claimed, runs(host)),
        tested: placeIn(tested, runs(host)),
        ...outcomeOn(setup, plan, findings),
      };
    });
  const [claims, tests] = [platformsOf(setup.role), imagesOfRole(setup.project, setup.role.path)];
  const others = [...new Set([...claims, ...tests].flatMap(({ missing }) => missing ?? []))].map((title): SupportRow => {
    const [claim, test] = [claims, tests].map((clues) => placeOf(clues.find(({ missing }) => missing === title)?.evidence.location));
    return { title, isPlanned: false, claimed: claim, tested: test, outcome: 'unknown', reason: 'It has no simulated host.' };
  });
  return [...simulated, ...others];
}
