import { perObject } from '../../base/cache';
import type { FileEdit } from '../../base/file-edits';
import { baseName } from '../../base/paths';
import type { Host } from '../../catalog/hosts';
import { bareName, conflictsOf, type Conflict } from '../../catalog/names/lookup';
import { TextCache } from '../../jinja/cache';
import type { Task } from '../../model/tasks';
import { scriptText } from '../../plan/query/effects';
import { trailOf } from '../../plan/query/scope';
import type { PackageAction, Step } from '../../plan/query/steps';
import { addEntry, replaceInScalar } from '../../yaml/edit';
import type { RuleContext, Visit } from '../engine/context';
import { mayBeOn } from '../visits/arguments';
import { visitsToTask } from '../visits/peers';

// What the rules about replacing one package by another have in common.

export const UPGRADE_WORD = /upgrad|updat|migrat/i;

/** Whether the task's file, or one that leads to it, is named for an upgrade. */
export function isInUpgrade({ step }: Visit): boolean {
  return namesUpgrade(step.task) || leadsThroughUpgrade(step.frame);
}

const isUpgradePath = (path = ''): boolean => UPGRADE_WORD.test(baseName(path)) || /\/upgrades?\//.test(path);
const namesUpgrade = perObject(({ node, name }: Task) => isUpgradePath(node.file.path) || /upgrad|migrat/i.test(name));
const leadsThroughUpgrade = perObject((frame: Step['frame']) =>
  trailOf(frame).some(({ path, node }) => isUpgradePath(path) || isUpgradePath(node?.file.path)),
);

/** `openvswitch` of `openvswitch3.1`, `postgresql-server` of `postgresql15-server`. */
export function withoutNumbers(name: string): string {
  return name.replace(/-?\d+(\.\d+)*/g, '');
}

const conflictsOn = perObject((host: Host) => new TextCache((name) => conflictsOf(name, host), 100_000));

export const rivalsOf = (name: string, host: Host): readonly Conflict[] => conflictsOn(host).get(name);

export function nameOf({ name, manager }: Pick<PackageAction, 'name' | 'manager'>): string {
  return /[\d=<>:.]/.test(name) ? (bareName(name, manager.replace('-get', '')) ?? name) : name;
}

/** Whether a name or glob that a task removes takes a package with it. */
export function covers(removed: string, name: string): boolean {
  if (!removed.includes('*')) return removed === name;
  const [head = '', ...rest] = removed.split('*');
  return name.startsWith(head) && rest.every((part) => name.includes(part, head.length));
}

export function removedBy({ run }: Visit): string[] {
  return (run.packages ?? []).filter(({ state }) => state === 'absent').map(nameOf);
}

/** apt, apk and pacman settle a conflict by themselves, or have no such option. */
export function usesDnf({ plan, run }: Visit): boolean {
  return /^dnf/.test(String(plan.host.facts.pkg_mgr)) && (run.packages ?? []).some(({ manager }) => /^(dnf5?|yum)$/.test(manager));
}

export function mayErase(visit: Visit): boolean {
  return (
    mayBeOn(visit.run, 'allowerasing') ||
    (visit.run.packages?.[0]?.byCommand === true && scriptText(visit.step, visit.run).includes('--allowerasing'))
  );
}

/** Undefined where the task also runs on a host whose module would refuse the option. */
export function allowErasing(context: RuleContext, visit: Visit): FileEdit | undefined {
  const { task } = visit.step;
  const given = task.node.get(task.module);
  const path = task.node.file.path;
  if (!given || task.arguments.has('allowerasing') || !visitsToTask(context, visit).every((each) => each.run.skippedBy || usesDnf(each)))
    return undefined;
  if (!visit.run.packages?.[0]?.byCommand) {
    if (given.kind === 'map') return { path, edits: addEntry(given, 'allowerasing', 'true') };
    const end = given.kind === 'scalar' ? String(given.value).trimEnd().length : 0;
    return given.kind === 'scalar' && String(given.value).includes('=')
      ? { path, edits: replaceInScalar(given, { start: end, end }, ' allowerasing=true') }
      : undefined;
  }
  const script = given.kind === 'map' ? given.get('cmd') : given;
  const verb = script?.kind === 'scalar' ? /\b(dnf5?|yum)\s[^;&|\n]*?\binstall\b/.exec(String(script.value)) : null;
  const end = verb ? verb.index + verb[0].length : 0;
  return script?.kind === 'scalar' && verb ? { path, edits: replaceInScalar(script, { start: end, end }, ' --allowerasing') } : undefined;
}
