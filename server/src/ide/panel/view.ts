import { baseName, relativePath, withoutFolder } from '../../base/paths';
import { counted } from '../../base/words';
import { sitesOf } from '../../model/expressions';
import type { Analysis } from '../../plan/query/analysis';
import { describePlaysLeftOut } from '../../plan/query/plays';
import { assumedIn } from '../../plan/query/variants';
import { problemsOf } from '../../plan/query/plan-json';
import { basisOf, type Setup } from '../../plan/query/setup';
import { describeSetup } from '../../plan/query/summary';
import { hostView, mergedColumns, singleColumns } from './columns';
import type { Marks } from './marks';
import type { Circumstance, Matrix, Notice, PlanView } from './messages';
import { placeOf } from './places';
import { tableOf, type Line } from './table';
import { listChoices } from './choice-list';
import { shownYaml } from './yaml-text';

const MAX_NAMED_GROUPS = 3;

function groupsText(groups: readonly string[]): string {
  return groups.length === 0 ? 'in no group' : `in ${groups.length > MAX_NAMED_GROUPS ? `${groups.length} groups` : groups.join(', ')}`;
}

function callSiteOf({ callSite, scenario, project }: Setup): Circumstance {
  if (!callSite) return { topic: 'callSite', text: 'the role alone', source: scenario.alone ? 'chosen' : 'no playbook calls it' };
  const playbook = relativePath(project.root, callSite.playbook);
  const source = scenario.callSite === undefined ? (callSite.id.startsWith(`${playbook}:`) ? undefined : `from ${playbook}`) : 'chosen';
  return { topic: 'callSite', text: `called at ${callSite.id.replace(/^roles\//, '')}`, source, place: placeOf(callSite.location) };
}

function circumstancesOf(setup: Setup): Circumstance[] {
  const { hosts, hostSource, groups, groupsFromPlays, semantics, ansible, role } = setup;
  const basis = basisOf(setup);
  return [
    { topic: 'hosts', text: counted(hosts.length, 'host'), source: basis === 'declared' ? hostSource : `${basis}: ${hostSource}` },
    setup.scenario.limit === undefined
      ? { topic: 'groups', text: groupsText(groups), source: groupsFromPlays && groups.length > 0 ? 'all that the plays name' : undefined }
      : { topic: 'groups', text: 'each in its own groups' },
    { topic: 'ansible', text: `Ansible ${semantics.version}`, source: ansible.source },
    ...(role ? [callSiteOf(setup)] : []),
  ];
}

function scenarioWords({ setup, plans: [plan] }: Analysis): string[] {
  const { name, limit, tags, skipTags, selinux, arch, vars, assume } = setup.scenario;
  const values = [...(vars?.values() ?? [])].map((each) => [each.name, (plan && shownYaml(plan.scope, each)) ?? '…'] as const);
  const choices = { name, limit, tags, skipTags, selinux, arch, tasksFrom: setup.tasksFrom, vars: values, assume: assume && [...assume] };
  return listChoices(choices).map(({ label }) => label);
}

/** The edited files whose last good version stands in for them. */
function staleNotices({ project }: Setup, path: string): Notice[] {
  const { workspace } = project;
  return [...new Set([path, ...workspace.changedSince(0)])]
    .filter((each) => /\.ya?ml$/.test(each) && project.mayRead(each))
    .flatMap((each) => {
      const current = workspace.document(each);
      if (!current || workspace.goodDocument(each) === current) return [];
      const fault = current.problems[0] ?? (current.root && sitesOf(current.root).find(({ errors }) => errors.length > 0)?.location);
      const message = `${baseName(each)} is half typed. This is the plan of its last good version.`;
      return [{ kind: 'stale', message, place: placeOf({ file: current.file, start: fault?.start ?? 0, end: fault?.end ?? 0 }) }];
    });
}

function noticesOf({ setup, plans }: Analysis, path: string): Notice[] {
  const assumed = assumedIn(plans);
  const notes = describeSetup(setup, [])
    .filter(([label]) => label === 'Note')
    .map(([, text]) => `${text}.`);
  const leftOut = describePlaysLeftOut(setup, plans);
  if (leftOut) notes.push(`None of these hosts is in ${leftOut}, so they are not shown.`);
  if (assumed.length > 0) notes.unshift(`The call site runs this role only with ${assumed.join(' and ')}, so that is assumed.`);
  return [
    ...staleNotices(setup, path),
    ...setup.hostErrors.map((message): Notice => ({
      kind: 'error',
      message: `A host is left out. ${withoutFolder(message, setup.project.root)}`,
    })),
    ...problemsOf(plans).map(({ kind, message, location }): Notice => ({
      kind: kind === 'refused' ? 'error' : 'info',
      message,
      place: placeOf(location),
    })),
    ...notes.map((message): Notice => ({ kind: 'info', message })),
  ];
}

/** `path` is the file that the panel follows. */
export function planView(analysis: Analysis, marks: Marks, path: string): PlanView {
  const { setup } = analysis;
  const table = tableOf(analysis);
  const hosts = table.plans.map(({ host }) => host);
  const ids = hosts.map(({ id }) => id);
  const matrixOf = (lines: readonly Line[]): Matrix => {
    const rows = lines.map((line) => marks.marked(line, ids));
    return { rows, merged: mergedColumns(setup, hosts, rows) };
  };
  return {
    state: 'ready',
    target: setup.path,
    root: setup.project.root,
    title: setup.role?.name ?? relativePath(setup.project.root, setup.path),
    kind: setup.role ? 'role' : 'playbook',
    entryPoint: setup.role && (setup.tasksFrom ?? 'main'),
    hasMachines: (setup.inventory?.inventory.hosts.size ?? 0) > 0,
    ansible: setup.semantics.version,
    groups: setup.groups,
    circumstances: circumstancesOf(setup),
    scenario: scenarioWords(analysis),
    notices: noticesOf(analysis, path),
    hosts: hosts.map(hostView),
    columns: singleColumns(setup, hosts),
    packages: matrixOf(table.packages),
    tasks: matrixOf(table.tasks),
  };
}
