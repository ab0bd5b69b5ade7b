import { relativePath } from '../../base/paths';
import { describeHosts } from '../../catalog/host-groups';
import { canManage } from '../../catalog/hosts';
import { assumedIn } from '../variants/assumptions';
import type { Setup } from '../setup/setup';
import type { HostPlan } from '../walk/steps';

export function targetTitle({ role, tasksFrom, project, path }: Setup): string {
  return role ? role.name + (tasksFrom ? ` (${tasksFrom})` : '') : relativePath(project.root, path);
}

/** The choices behind a plan, as labelled lines for people. */
export function describeSetup(setup: Setup, plans: readonly HostPlan[]): [label: string, text: string][] {
  const { role, callSite, project, semantics, hosts, groups, inventory } = setup;
  const assumed = assumedIn(plans);
  const call = callSite ? `${callSite.id}, from ${relativePath(project.root, callSite.playbook)}` : 'none (the role alone)';
  const tooOld = hosts.filter((host) => !canManage(host, semantics)).map(({ id }) => id);
  const lines: [string, string | false | undefined][] = [
    ['Call site', role && call + (assumed.length > 0 ? `, with ${assumed.join(' and ')}` : '')],
    ['Ansible', `${semantics.version} (${setup.ansibleSource})`],
    ['Hosts', `${hosts.length} (${setup.hostSource})`],
    ['Groups', groups.length > 0 ? groups.join(', ') + (setup.groupsFromPlays ? ' (all that the plays name)' : '') : 'none'],
    ['Inventory', inventory && inventory.paths.map((path) => relativePath(project.root, path)).join(', ')],
    [
      'Note',
      tooOld.length > 0 && `ansible-core ${semantics.version} needs a newer Python than the system's on ${describeHosts(tooOld, hosts)}`,
    ],
  ];
  return lines.flatMap(([label, text]) => (text ? [[label, text] as [string, string]] : []));
}
