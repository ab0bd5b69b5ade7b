import { mismatchOf, settingRows } from '../../catalog/programs/settings';
import { argumentTexts, effectsBefore, effectsIn, gapIn, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import type { RuleContext, Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { placeOfArgument } from '../visits/arguments';
import { wantedVisits } from '../visits/peers';
import { installedVersion } from './installed-version';

const POLICIES = ['selinux-policy', 'container-selinux'] as const;

/** The packages that depend on container-selinux. Model-labelled. */
const BRINGS_CONTAINER_POLICY =
  /^(container-selinux|containerd|containers-common|container-tools|docker|podman|cri-o|buildah|moby-engine|runc|(k3s|rke2)-selinux|@)/;

const bringsPolicy = ({ action, name }: Effect<'package'>): boolean =>
  action === 'install' && (name.startsWith(UNKNOWN_PART) || BRINGS_CONTAINER_POLICY.test(name));

function checkVersion(context: RuleContext, visit: Visit, name: string): void {
  const { host } = visit.plan;
  for (const policy of POLICIES) {
    const [row, shipped] = [settingRows(policy).get(name), installedVersion(visit.plan, policy)];
    if (!row || !shipped || !mismatchOf(row, shipped, host)) continue;
    context.reportOn(visit, {
      key: name,
      location: placeOfArgument(visit.step, 'name'),
      severity: 'error',
      modelLabelled: true,
      message: (hosts) => `Fails on ${hosts}: the boolean \`${name}\` is newer than ${policy} there. Skip the task there.`,
    });
  }
}

/** Only a plan that installs a container runtime too late shows that the host starts without one. */
function checkPolicyPackage(context: RuleContext, visit: Visit, name: string): void {
  if (!settingRows('container-selinux').has(name) || gapIn(visit.step.before) || effectsBefore(visit, 'package').some(bringsPolicy)) return;
  const later = effectsIn(visit.plan.log, 'package').find((effect) => bringsPolicy(effect) && !effect.name.startsWith(UNKNOWN_PART));
  if (!later) return;
  context.reportOn(visit, {
    key: name,
    location: placeOfArgument(visit.step, 'name'),
    severity: 'warning',
    message: (hosts) =>
      `Fails on ${hosts}: the boolean \`${name}\` comes with container-selinux, which is installed only later. Move the task after that.`,
    related: [{ location: later.step.task.node, message: 'It is installed here.' }],
  });
}

export const noSuchBoolean: Rule = {
  id: 'no-such-boolean',
  manual: {
    summary: 'An SELinux boolean that the host’s policy does not have, or not yet.',
    why: '`seboolean` fails on it. The `container_*` booleans come with the package container-selinux, and some only with its newer versions.',
    falseAlarms: 'An image that already has a container runtime, or a policy module of your own.',
    bad: `
      - ansible.posix.seboolean:
          name: container_manage_cgroup
          state: true
      - package:
          name: podman`,
    good: `
      - package:
          name: podman
      - ansible.posix.seboolean:
          name: container_manage_cgroup
          state: true
        when: ansible_facts.selinux.status == 'enabled'`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    for (const visit of wantedVisits(context, 'seboolean')) {
      const { step, run } = visit;
      if (run.obstacle || run.skippedBy || run.delegate !== undefined) continue;
      for (const name of argumentTexts(step, run, 'name')) {
        checkVersion(context, visit, name);
        checkPolicyPackage(context, visit, name);
      }
    }
  },
};
