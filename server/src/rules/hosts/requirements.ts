import { hasPythonLibrary } from '../../catalog/host-traits';
import type { Host } from '../../catalog/hosts';
import { effectsBefore, effectsIn, gapIn, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import type { HostPlan, Step } from '../../plan/query/steps';
import type { Visit } from '../engine/context';

// Whether the tasks so far have installed what a module needs.

/** Whether the host comes with no Python library at all. */
export const isBare = (host: Host): boolean => hasPythonLibrary(host, 'yaml')?.value === false;

const installs =
  (pattern: RegExp) =>
  ({ action, name }: Effect<'package'>): boolean =>
    action === 'install' && pattern.test(name);

export function isInstalledBefore(visit: Visit, pattern: RegExp): boolean {
  return effectsBefore(visit, 'package').some(installs(pattern));
}

/** Whether an earlier task installs it, or may: by an unknown name, a requirements file or a script. */
export function isProvided(visit: Visit, pattern: RegExp): boolean {
  return (
    gapIn(visit.step.before) !== undefined ||
    effectsBefore(visit, 'package').some(
      (effect) => installs(pattern)(effect) || (effect.action === 'install' && effect.name.includes(UNKNOWN_PART)),
    ) ||
    effectsBefore(visit, 'script').length > 0
  );
}

export function installerIn(plans: readonly HostPlan[], pattern: RegExp): Step | undefined {
  for (const { log } of plans) {
    const installer = effectsIn(log, 'package').find(installs(pattern));
    if (installer) return installer.step;
  }
  return undefined;
}
