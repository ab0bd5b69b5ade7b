import { mismatchOf, settingRows } from '../../catalog/programs/settings';
import { argumentTexts } from '../../plan/query/effects';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { placeOfArgument } from '../visits/arguments';
import { wantedVisits } from '../visits/peers';
import { installerIn, mayBeInstalled } from '../visits/provided';
import { reportFailure } from '../visits/report';
import { installedVersion } from './installed-version';

const POLICIES = ['selinux-policy', 'container-selinux'] as const;

/** The packages that depend on container-selinux. Model-labelled. */
const BRINGS_CONTAINER_POLICY =
  /^(container-selinux|containerd|containers-common|container-tools|docker|podman|cri-o|buildah|moby-engine|runc|(k3s|rke2)-selinux|@)/;

function checkVersion(context: RuleContext, visit: Visit, name: string): void {
  const { host } = visit.plan;
  for (const policy of POLICIES) {
    const [row, shipped] = [settingRows(policy).get(name), installedVersion(visit.plan, policy)];
    if (!row || !shipped || !mismatchOf(row, shipped, host)) continue;
    const why = (): string => `the boolean \`${name}\` is newer than ${policy} there. Skip the task there`;
    reportFailure(context, visit, 'error', why, { key: name, location: placeOfArgument(visit.step, 'name'), modelLabelled: true });
  }
}

/** Only a plan that installs a container runtime too late shows that the host starts without one. */
function checkPolicyPackage(context: RuleContext, visit: Visit, name: string): void {
  if (!settingRows('container-selinux').has(name) || mayBeInstalled(visit, BRINGS_CONTAINER_POLICY)) return;
  const later = installerIn([visit.plan], BRINGS_CONTAINER_POLICY);
  if (!later) return;
  const why = `the boolean \`${name}\` comes with container-selinux, which is installed only later. Move the task after that`;
  const related = [{ location: later.task.node, message: 'It is installed here.' }];
  reportFailure(context, visit, 'warning', why, { location: placeOfArgument(visit.step, 'name'), related });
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
