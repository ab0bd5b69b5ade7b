/** Which plays and roles are for Windows or network devices. */
import { perObject } from '../base/cache';
import type { Location } from '../base/source';
import {
  PLATFORM_VARIABLES,
  platformOfGalaxyName,
  platformOfModule,
  platformOfVariable,
  type UnsimulatedPlatform,
} from '../catalog/unsimulated';
import type { Play } from './playbook';
import type { RoleMeta } from './role-meta';
import type { TaskItem } from './tasks';
import { textOf } from './values';

export interface Unsimulated {
  readonly platform: UnsimulatedPlatform;
  /** What shows it. */
  readonly location: Location;
}

/** By a task that every host reaches, and that only such a machine can run. */
const unsimulatedTasks = perObject((items: readonly TaskItem[]): Unsimulated | undefined => {
  for (const item of items) {
    if (item.node.get('when') ?? item.node.get('delegate_to') ?? item.node.get('ignore_errors')) continue;
    const platform = item.kind === 'task' ? platformOfModule(item.module) : undefined;
    if (platform) return { platform, location: item.node };
    const inner = item.kind === 'block' && item.rescue.length === 0 ? unsimulatedTasks(item.body) : undefined;
    if (inner) return inner;
  }
  return undefined;
});

/** By the tasks of its entry point, or by claiming no other platform. */
export function unsimulatedRole({ platforms }: RoleMeta, tasks: readonly TaskItem[]): UnsimulatedPlatform | undefined {
  const claimed = platforms.map(({ name }) => platformOfGalaxyName(name));
  return unsimulatedTasks(tasks)?.platform ?? (claimed.every(Boolean) ? claimed[0] : undefined);
}

/** `inventoryValue` gives a variable's value where all the play's machines agree on it. The play's roles are not looked into. */
export function unsimulatedPlay(play: Play, inventoryValue: (name: string) => unknown = () => undefined): Unsimulated | undefined {
  for (const name of PLATFORM_VARIABLES) {
    // A variable beats the keyword of the same name.
    const value = play.vars.get(name)?.value ?? inventoryValue(name) ?? textOf(play.node.get(name.replace('ansible_', '')));
    const platform = typeof value === 'string' ? platformOfVariable(name, value) : undefined;
    if (platform) return { platform, location: play.node };
  }
  return unsimulatedTasks(play.preTasks) ?? unsimulatedTasks(play.tasks) ?? unsimulatedTasks(play.postTasks);
}
