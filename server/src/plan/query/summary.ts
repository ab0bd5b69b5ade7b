import { fileAndLine, relativePath } from '../../base/paths';
import { counted, firstFew } from '../../base/words';
import { describeHosts } from '../../catalog/host-groups';
import { canManage, HOSTS } from '../../catalog/hosts';
import { playOf } from '../../project/call-sites';
import { basisOf } from '../../project/fleet/fleet';
import { systemIdOf } from '../setup/machine-hosts';
import { certainGroupsIn } from '../setup/play-pattern';
import { assumedIn } from '../variants/assumptions';
import type { Setup } from '../setup/setup';
import type { HostPlan } from '../walk/steps';
import { describePlaysLeftOut } from './plays';

export function targetTitle({ role, tasksFrom, project, path }: Setup): string {
  return role ? role.name + (tasksFrom ? ` (${tasksFrom})` : '') : relativePath(project.root, path);
}

const EVIDENCE_SHOWN = 2;

/** Only where nobody has stated them. */
function describeBasis(setup: Setup): string | undefined {
  const { members, unsimulated } = setup.fleet;
  const missing =
    unsimulated.length > 0
      ? [
          `not simulated: ${firstFew(
            unsimulated.map(({ name }) => name),
            EVIDENCE_SHOWN,
          )}`,
        ]
      : [];
  const evidence = members.flatMap((member) => (member.basis === 'inferred' ? member.evidence : []));
  const pieces = [
    ...new Map(evidence.map(({ text, location }) => [text, `${text} (${fileAndLine(setup.project.root, location)})`])).values(),
  ];
  const inferred = pieces.length > 0 ? [`inferred from ${firstFew(pieces, EVIDENCE_SHOWN)}`] : [];
  const guessed = basisOf(setup) === 'guessed' ? [`${pieces.length > 0 ? 'others ' : ''}guessed; \`rolecast init\` settles that`] : [];
  return [...inferred, ...guessed, ...missing].join('; ');
}

function describeGroups({ groups, groupsFromPlays, callSite, scenario, inventory }: Setup): string {
  const machine = inventory?.inventory.hosts.get(scenario.inventoryHost ?? '');
  if (machine) return `${[...groups, ...machine.groups].join(', ')} (as ${machine.name})`;
  if (groups.length > 0) return groups.join(', ') + (groupsFromPlays ? ' (all that the plays name)' : '');
  const play = callSite && !scenario.groups && scenario.inventoryHost === undefined ? playOf(callSite) : undefined;
  const ofPlay = play ? certainGroupsIn(play.hosts) : [];
  return ofPlay.length > 0 ? `${ofPlay.join(', ')} (as the play has it)` : 'none';
}

/** The choices behind a plan, as labelled lines for people. */
export function describeSetup(setup: Setup, plans: readonly HostPlan[]): [label: string, text: string][] {
  const { role, callSite, project, semantics, hosts, inventory } = setup;
  const assumed = assumedIn(plans);
  const call = callSite ? `${callSite.id}, from ${relativePath(project.root, callSite.playbook)}` : 'none (the role alone)';
  const tooOld = [...new Set(hosts.filter((host) => !canManage(host, semantics)).map(systemIdOf))];
  const lines: [string, string | false | undefined][] = [
    ['Call site', role && call + (assumed.length > 0 ? `, with ${assumed.join(' and ')}` : '')],
    ['Ansible', `${semantics.version} (${setup.ansible.source})`],
    ['Note', setup.ansible.note],
    [
      'Hosts',
      setup.kinds
        ? counted(new Set(setup.kinds.flatMap(({ machines }) => machines)).size, 'machine')
        : `${hosts.length} (${setup.hostSource})`,
    ],
    ['Systems', describeBasis(setup)],
    ['Groups', !setup.kinds && describeGroups(setup)],
    ['Left out', describePlaysLeftOut(setup, plans)],
    ['Inventory', inventory && inventory.paths.map((path) => relativePath(project.root, path)).join(', ')],
    [
      'Note',
      tooOld.length > 0 &&
        `ansible-core ${semantics.version} needs a newer Python than the system's on ${describeHosts(tooOld, setup.kinds ? HOSTS : hosts)}`,
    ],
  ];
  return lines.flatMap(([label, text]) => (text ? [[label, text] as [string, string]] : []));
}
