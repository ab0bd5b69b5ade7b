import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { toBoolean } from '../../jinja/python';
import type { Value } from '../../jinja/values';
import { rawOf } from '../../model/keywords';
import type { Play } from '../../model/playbook';
import { tasksOf } from '../../model/tasks';
import { unsimulatedPlay, unsimulatedRole } from '../../model/unsimulated';
import { hasTemplates, splitAtCommas } from '../../model/values';
import { yamlPaths, type Project } from '../../project/project';
import type { Gathered } from '../scope/fact-variables';
import { quietlyOnLoading } from '../scope/load-time';
import type { RoleRun } from '../scope/role-run';
import type { Setup } from '../setup/setup';
import type { HostRun } from './host-run';

// Whether a host has facts, and whether they are those of the simulated system.

export const isSimulated = (gathered: Gathered): boolean => typeof gathered === 'boolean' || gathered === 'absent';

const importsOrDelegates = perObject((file: SourceFile) => file.text.match(/import_playbook:.*|\bdelegate_facts\b/g) ?? []);

/** Whether a host may have facts that no play of the planned playbook gathered for it. */
const mayHaveEarlierFacts = perObject(({ project, path }: Setup): boolean => {
  if (!/(^|\.)memory$/.test(project.ansibleConfig?.factCache.plugin ?? 'memory')) return true;
  const stem = baseName(path).replace(/\.ya?ml$/, '');
  return yamlPaths(project).some((each) => {
    const file = project.read(each);
    return file !== undefined && importsOrDelegates(file).some((text) => text === 'delegate_facts' || text.includes(stem));
  });
});

function set(host: HostRun, gathered: Gathered): void {
  if (host.state.gathered !== gathered) host.update({ gathered });
}

function isEverySubset(subsets: Value): boolean {
  // These two bring facts of their own names only.
  const telling = splitAtCommas(subsets).filter((name) => name !== '!facter' && name !== '!ohai' && name !== null);
  return telling.every((name) => name === 'all');
}

/** After `setup`. Facts that are there already stay. */
export function gather(host: HostRun, subsets: Value = null, isFiltered = false): void {
  const { gathered, someUngathered } = host.state;
  const isPartial = (gathered !== true || someUngathered) && (isFiltered || !isEverySubset(subsets));
  if (gathered !== true || isPartial !== someUngathered) host.update({ gathered: true, someUngathered: isPartial });
}

/** `gatherFacts` is what a play says, if anything. */
export function mayGather({ ansibleConfig }: Project, gatherFacts: Value | undefined): boolean {
  return toBoolean(gatherFacts ?? ansibleConfig?.gathering !== 'explicit') !== false;
}

/** At the start of a play. */
export function gatherFor(host: HostRun, play: Play): void {
  const { state, context, project } = host;
  const platform = platformOfPlay(play);
  if (platform) return set(host, platform);
  const raw = play.gatherFacts;
  const wanted = hasTemplates(raw ?? null) ? quietlyOnLoading(host.scope(host.playFrame), raw) : raw;
  if (mayGather(project, wanted)) return gather(host, rawOf(play.node, 'gather_subset'));
  if (state.gathered === true) return;
  const isFirst = state.time === 0 || state.gathered === 'absent';
  set(host, isFirst && !context.setup.role && !state.uncertain && !mayHaveEarlierFacts(context.setup) ? 'absent' : false);
}

const platformOfPlay = perObject((play: Play) => unsimulatedPlay(play)?.platform);

const platformOfRole = perObject(({ role, parts }: RoleRun) => {
  const [entry] = role.entryFiles('tasks', parts.tasks);
  return unsimulatedRole(role.meta, tasksOf(entry === undefined ? undefined : role.project.load(entry)?.root));
});

/** At the start of the role that is planned. */
export function gatherForRole(host: HostRun, run: RoleRun): void {
  const { play } = host.playFrame;
  const platform = (play && platformOfPlay(play)) ?? platformOfRole(run);
  if (platform) set(host, platform);
}
