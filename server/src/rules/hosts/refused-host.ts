import { provenanceOfConditions, provenanceOfGuards } from '../../plan/query/provenance';
import { claimsOf, hostInfo, mayRun, type Evidence } from '../../plan/query/setup';
import { isOwnStep, type HostPlan, type Step } from '../../plan/query/steps';
import { fatalStepOf } from '../../plan/query/stops';
import type { Rule, RuleContext } from '../engine/rule';
import { isLeftToFill } from '../placeholders';

/** The project's own guard that certainly stops a host for the system that it is. */
function refusalIn({ setup }: RuleContext, plan: HostPlan): Step | undefined {
  const step = fatalStepOf(plan);
  const fault = step?.deciding.fault;
  if (!step || fault?.kind !== 'guard' || !isOwnStep(setup, step)) return undefined;
  const provenance = fault.condition
    ? provenanceOfConditions(step.deciding.scope, [fault.condition])
    : provenanceOfGuards(step, step.deciding);
  // A guard that only applies to one system, and asks for an option there, refuses no system.
  const awaitsUser = provenance.inputs.size > 0 || [...provenance.options].some((name) => isLeftToFill(step.scope, name));
  return provenance.traits.has('os') && !awaitsUser ? step : undefined;
}

export const refusedHost: Rule = {
  id: 'refused-host',
  manual: {
    summary: 'A system that the project claims, and that its own `assert` or `fail` turns away.',
    why:
      'Either the claim or the guard is out of date. Nothing after the guard is checked on that host, so this is the only finding for it. ' +
      'It is a hint where the claim also covers hosts that pass, as `versions: [all]` does, and for a host that was only chosen for this run.',
    bad: `
      - assert:
          that: ansible_facts.distribution_release in ['bookworm']
      #- meta/main.yml
      galaxy_info:
        platforms:
          - { name: Debian, versions: [bookworm, trixie] }`,
    good: `
      - assert:
          that: ansible_facts.distribution_release in ['bookworm', 'trixie']
      #- meta/main.yml
      galaxy_info:
        platforms:
          - { name: Debian, versions: [bookworm, trixie] }`,
  },
  check(context) {
    const { setup, role } = context;
    const refusals = new Map(context.plans.map((plan) => [plan.host.id, refusalIn(context, plan)]));
    for (const plan of context.plans) {
      const guard = refusals.get(plan.host.id);
      if (!guard || hostInfo(setup, plan.host).basis !== 'declared') continue;
      const members = [...setup.fleet.members, ...(role ? claimsOf(role).claimed : [])];
      const claims = members.filter((member) => mayRun(member, plan.host)).flatMap(({ evidence }) => evidence);
      const isWhollyRefused = (claim: Evidence): boolean =>
        members
          .filter(({ evidence }) => evidence.includes(claim))
          .every(({ hosts }) => hosts.every(({ id }) => refusals.get(id) !== undefined || !refusals.has(id)));
      const claim = claims.find(isWhollyRefused);
      const way = claim ? 'Let it pass, or drop the claim' : 'Nothing after it is checked there';
      const location = guard.deciding.fault?.condition?.node ?? guard.task.moduleLocation;
      const message = (hosts: string): string =>
        `This guard stops the run on ${hosts}${claim ? ', which the project claims' : ''}. ${way}.`;
      const related = claim && [{ location: claim.location, message: 'It is claimed here.' }];
      context.reportOn({ plan }, { key: way, location, severity: claim ? 'warning' : 'hint', message, related });
    }
  },
};
