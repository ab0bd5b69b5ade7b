import { cached, perObject } from '../../base/cache';
import { bareName } from '../../catalog/names/lookup';
import type { Dict } from '../../jinja/values';
import { COMMAND_MODULES, mayAct, type PackageAction, type Run, type Step } from '../../plan/query/steps';
import type { Visit } from '../engine/context';
import { scriptOf } from '../hosts/commands';

// What has been done to a host before a task: by the role, by what it depends on, and on the way to it.

export interface Deed {
  readonly step: Step;
  readonly run: Run;
}

/** The runs that may have acted before this one, the earliest first. */
export function deedsBefore({ plan, step, run }: Visit): Deed[] {
  const deeds: Deed[] = [];
  for (const steps of [plan.earlier, plan.steps]) {
    for (const each of steps) {
      for (const other of each.runs) {
        if (each === step && other === run) return deeds;
        if (mayAct(other) || (!other.skippedBy && other.input)) deeds.push({ step: each, run: other });
      }
    }
  }
  return deeds;
}

/** Whether a role or task file that could not be followed has run, and so anything may have been done. */
export function followsTheUnknown({ step }: Visit, deeds: readonly Deed[]): boolean {
  return (
    step.scope.hostScope.uncertain?.text.startsWith('the role ') === true ||
    deeds.some((deed) => deed.step.task.inclusion && deed.run.outcomeDoubt)
  );
}

function writtenText({ task }: Step, args: Dict | undefined): string {
  const texts = (args?.values() ?? []).flat().filter((value) => typeof value === 'string');
  const unknown = [...task.arguments].filter(([key]) => typeof args?.get(key) !== 'string' && !Array.isArray(args?.get(key)));
  return [texts.join('\n'), ...unknown.map(([, { location }]) => location.file.slice(location))].join('\n');
}

/** By the arguments, which most hosts share, or else by the task. */
const texts = perObject<object, Map<object, string>>(() => new Map());

/** The arguments as one text. Those that only a real run knows are as written. */
export function textOfDeed({ step, run }: Deed): string {
  if (COMMAND_MODULES.has(step.module) && run.args) return scriptOf(step, run);
  return cached(texts(run.args ?? step.task), step.task, () => writtenText(step, run.args));
}

export function isRemoval({ run }: Deed): boolean {
  const state = run.args?.get('state');
  return state === 'absent' || state === 'removed' || state === 'disabled';
}

const installedIn = perObject((packages: readonly PackageAction[]) =>
  packages.filter(({ state }) => state !== 'absent').map(({ name, manager }) => bareName(name, manager) ?? name),
);

/** Without versions. What is no plain name, such as a file or a group, is as given. */
export function installedBy({ run }: Deed): readonly string[] {
  return run.packages ? installedIn(run.packages) : [];
}

/** Whether a text has a name as a word of its own. */
export function mentions(text: string, name: string): boolean {
  for (let start = text.indexOf(name); start >= 0 && name !== ''; start = text.indexOf(name, start + 1)) {
    if (!/[\w-]/.test(text.charAt(start - 1) + text.charAt(start + name.length))) return true;
  }
  return false;
}
