import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import { canManage, type Host } from '../../catalog/hosts';
import { builtinName } from '../../model/task-action';
import { mapOf } from '../../model/values';
import { hasEffect } from '../../plan/query/effects';
import { isChecked, mayRun, type Member } from '../../plan/query/setup';
import type { RuleContext } from '../engine/context';
import { wordHosts } from '../engine/host-wording';
import type { Rule } from '../engine/rule';
import { chosenPython } from '../visits/arguments';

/** Where the role or the project claims the system; else the start of the tasks, or of the playbook. */
function placeOfClaim({ setup, project, role }: RuleContext, { evidence }: Member): Location | undefined {
  const rootOf = (path: string | undefined): ReturnType<typeof project.load> => (path === undefined ? undefined : project.load(path));
  const platforms = mapOf(mapOf(rootOf(role?.entryFiles('meta')[0])?.root)?.get('galaxy_info'))?.entry('platforms')?.key;
  if (platforms && setup.hostSource === 'galaxy_info.platforms') return platforms;
  const root = rootOf(role ? role.entryFiles('tasks')[0] : setup.path)?.root;
  return evidence[0]?.location ?? (root && { file: root.file, start: root.start, end: root.start + 1 });
}

/** Whether the project names another interpreter for the host, or installs one with `raw`, which needs none. */
function getsAnotherPython({ plans }: RuleContext, host: Host): boolean {
  const plan = plans.find((each) => each.host.id === host.id);
  if (!plan) return false;
  const python = chosenPython(plan.scope);
  return (
    typeof python !== 'string' ||
    !/^(auto\w*|\/usr\/bin\/python[23]?|\/usr\/libexec\/platform-python)$/.test(python) ||
    hasEffect(
      plan.log,
      'package',
      ({ name }) => /^python3\.?\d/.test(name),
      ({ module }) => builtinName(module) === 'raw',
    )
  );
}

/** Whether both the system and an Ansible that cannot manage it are stated. Where one is assumed, it is the assumption that is wrong. */
function isContradiction({ setup }: RuleContext, members: readonly Member[]): boolean {
  const { hostSource, scenario } = setup;
  // A host that a flag asks about is no claim.
  if (hostSource === 'chosen') return false;
  if (scenario.ansible !== undefined) return true;
  // The users of a published role bring their own Ansible and Python.
  return hostSource !== 'galaxy_info.platforms' && members.some(({ basis }) => basis === 'declared');
}

export const unmanageableHost: Rule = {
  id: 'unmanageable-host',
  manual: {
    summary: "A claimed host whose Python is too old for the project's Ansible.",
    why: `
      No module runs there until a newer Python is installed. Unless the host was chosen by a flag, a setting or \`.rolecast.yml\`, it gets no
      other finding. If you run an older Ansible, name it in \`.rolecast.yml\` (\`ansible: "2.16"\`). It is a hint where the
      system is only inferred, or is one of a role’s platforms: its users bring their own Ansible and Python.`,
    falseAlarms: 'The host may have a newer Python beside that of the system. Name it in `ansible_python_interpreter`.',
    bad: `
      - ping:
      #- meta/main.yml
      galaxy_info:
        min_ansible_version: "2.18"
        platforms:
          - { name: EL, versions: ["7", "9"] }`,
    good: `
      - ping:
      #- meta/main.yml
      galaxy_info:
        min_ansible_version: "2.18"
        platforms:
          - { name: EL, versions: ["9"] }`,
  },
  isOfProject: true,
  check(context) {
    const { setup } = context;
    const { hosts, semantics } = setup;
    const claimed = setup.fleet.members.filter(({ basis, standsInFor }) => basis !== 'guessed' && standsInFor === undefined);
    if (!claimed.some((member) => context.wants(placeOfClaim(context, member)?.file.path ?? ''))) return;
    const isTooOld = perObject((host: Host) => !canManage(host, semantics) && !getsAnotherPython(context, host));
    // Where the evidence allows a newer system too, the machine is presumably that one.
    const members = claimed.filter(({ basis, hosts: allowed }) =>
      basis === 'declared' ? allowed.some(isTooOld) : allowed.every(isTooOld),
    );
    const tooOld = hosts.filter((host) => members.some((member) => mayRun(member, host)) && isTooOld(host));
    const location = members[0] && tooOld.length > 0 ? placeOfClaim(context, members[0]) : undefined;
    if (!location) return;
    const where = wordHosts(
      tooOld.map(({ id }) => id),
      hosts,
    );
    const isSkipped = tooOld.some((host) => !isChecked(setup, host));
    const message =
      `ansible-core ${semantics.version} needs Python ${semantics.minTargetPython.join('.')}, and the system's is older on ${where}` +
      `${isSkipped ? ', so little else is checked there' : ''}. Install a newer Python there, or name the Ansible that you run in \`.rolecast.yml\`.`;
    context.report({ location, severity: isContradiction(context, members) ? 'warning' : 'hint', message });
  },
};
