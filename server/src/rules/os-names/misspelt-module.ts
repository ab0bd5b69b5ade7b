import { BUILTIN_MODULES } from '../../catalog/modules';
import { CORE } from '../../catalog/module-specs';
import { meantBy, swapsNeighbours } from '../../model/spelling';
import type { Task } from '../../model/tasks';
import { mayHavePlugin } from '../../project/own-plugins';
import { rolesToFetch } from '../../project/third-party';
import type { RuleContext } from '../engine/rule';
import { respell } from '../fixes/fix';
import { mayBeInListedCollection } from '../modules/listed-collections';
import { wantedTasks } from '../modules/refusals';
import { pluginCalled } from '../modules/releases';

/** A short name is also looked for in the roles that are called, and in the collections that a play or role lists. */
function mayComeFromElsewhere(context: RuleContext, name: string): boolean {
  const { project } = context;
  return mayBeInListedCollection(context, name) || project.derive(rolesToFetch).length > 0 || mayHavePlugin(project, 'module', name);
}

/** Any other unknown name may be that of a module which is installed on the controller. One in core's own collection is a load error. */
function moduleMeantBy(context: RuleContext, { module }: Task): string | undefined {
  const at = module.lastIndexOf('.');
  const [collection, name] = [module.slice(0, Math.max(at, 0)), module.slice(at + 1)];
  if (BUILTIN_MODULES.has(name)) return meantBy(collection, [CORE]) && `${CORE}.${name}`;
  const plugin = collection === CORE ? undefined : pluginCalled(context, 'module', module);
  const meant = plugin?.collection === CORE && plugin.stage === 'current' ? meantBy(name, BUILTIN_MODULES) : undefined;
  if (meant === undefined) return undefined;
  // Nobody names a module as one of Ansible's with two letters swapped.
  const isSlip = swapsNeighbours(name, meant) || !mayComeFromElsewhere(context, name);
  return isSlip ? module.slice(0, at + 1) + meant : undefined;
}

/** Reports the modules that are one letter away from one of ansible-core's. */
export function checkModuleNames(context: RuleContext): void {
  for (const task of wantedTasks(context)) {
    const meant = moduleMeantBy(context, task);
    if (!meant) continue;
    const { module, moduleLocation: location } = task;
    context.report({
      location,
      severity: 'warning',
      message: `There is no module \`${module}\`, so Ansible refuses to load the task. Did you mean \`${meant}\`?`,
      fixes: () => respell(location, module, meant),
    });
  }
}
