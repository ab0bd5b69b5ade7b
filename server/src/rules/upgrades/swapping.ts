import { perObject } from '../../base/cache';
import type { FileEdit } from '../../base/file-edits';
import type { Host } from '../../catalog/hosts';
import { bareName, conflictsOf, type Conflict } from '../../catalog/names/lookup';
import { TextCache } from '../../jinja/cache';
import { textOf } from '../../model/values';
import { mayBeNamed } from '../../plan/query/effects';
import type { PackageAction } from '../../plan/query/steps';
import { addEntry, replaceInScalar } from '../../yaml/edit';
import type { RuleContext, Visit } from '../engine/rule';
import { mayBeOn } from '../visits/arguments';
import { scriptOf } from '../visits/commands';
import { visitsToTask } from '../visits/peers';

// What the rules about replacing one package by another have in common.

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
export const covers = (removed: string, name: string): boolean => mayBeNamed({ name: removed }, name);

export function removedBy({ run }: Visit): string[] {
  return (run.packages ?? []).filter(({ state }) => state === 'absent').map(nameOf);
}

/** apt, apk and pacman settle a conflict by themselves, or have no such option. */
export function usesDnf({ plan, run }: Visit): boolean {
  return /^dnf/.test(String(plan.host.facts.pkg_mgr)) && (run.packages ?? []).some(({ manager }) => /^(dnf5?|yum)$/.test(manager));
}

export const mayErase = (visit: Visit): boolean => mayBeOn(visit.run, 'allowerasing') || scriptOf(visit).includes('--allowerasing');

/** Whether the option suits every host that the task runs on. */
export function takesErasing(context: RuleContext, visit: Visit): boolean {
  return visitsToTask(context, visit).every((each) => each.run.skippedBy || usesDnf(each));
}

export function allowErasing(context: RuleContext, visit: Visit): FileEdit | undefined {
  const { task } = visit.step;
  const { path } = task.node.file;
  const given = task.node.get(task.module);
  const byCommand = visit.run.packages?.[0]?.byCommand;
  if (!given || task.arguments.has('allowerasing') || !takesErasing(context, visit)) return undefined;
  if (given.kind === 'map' && !byCommand) return { path, edits: addEntry(given, 'allowerasing', 'true') };
  const text = given.kind === 'map' ? given.get('cmd') : given;
  const [before, option] = byCommand
    ? [/^.*?\b(dnf5?|yum)\s[^;&|\n]*?\binstall\b/s, ' --allowerasing']
    : [/^.*=.*\S/s, ' allowerasing=true'];
  const end = before.exec(textOf(text) ?? '')?.[0].length;
  return text?.kind === 'scalar' && end ? { path, edits: replaceInScalar(text, { start: end, end }, option) } : undefined;
}
