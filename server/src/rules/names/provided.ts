import { cached } from '../../base/cache';
import { isInside } from '../../base/paths';
import { packageModule } from '../../catalog/modules';
import { flattenTasks, tasksOf } from '../../model/tasks';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import type { RuleContext } from '../engine/context';
import { addedBy } from './added-repositories';
import { deedsBefore, followsTheUnknown, installedBy, isRemoval, mentions, type Deed } from './past';
import { statusOf, type Use } from './uses';

// Whether a service, account, program or path that a stock host lacks has been put there.

/** `nginx` of `nginx-full`, `php` of `php8.2-fpm`, `mysql` of the URL of its package. */
function isRelated(installed: string, name: string): boolean {
  const [stem] = /^[a-z]{3,}/.exec(installed.replace(/.*\//, '').toLowerCase()) ?? [];
  return stem !== undefined && (name.toLowerCase().includes(stem) || stem.startsWith(name.replace(/d$/, '')));
}

function isBroughtByPackage({ kind, name, status: { providedBy }, plan: { host } }: Use, deeds: readonly Deed[]): boolean {
  let hasOtherSources = false;
  return deeds.some((deed) => {
    hasOtherSources ||= addedBy(deed).includes('other');
    const isOpen = deed.run.unknownPackages !== undefined || (packageModule(deed.step.module) !== undefined && !deed.run.args);
    if (isOpen && (providedBy !== undefined || hasOtherSources)) return true;
    return [...installedBy(deed), ...(deed.run.args?.has('deb') ? [String(deed.run.args.get('deb'))] : [])].some((installed) => {
      if (providedBy?.includes(installed) || (kind === 'program' && installed === name)) return true;
      const isForeign = hasOtherSources || deed.step.module === 'pip' || statusOf('package', installed, host).status === 'unknown';
      return isForeign && isRelated(installed, name);
    });
  });
}

const madeByRoles = (): Map<string, string[]> => new Map();

/** The task files with a task that names both a module and a name. */
function filesThatMake(project: Project, modules: RegExp, name: string): string[] {
  return cached(project.derive(madeByRoles), `${modules.source} ${name}`, () =>
    project.files.filter((path) => {
      if (!/\/tasks\/.*\.ya?ml$/.test(path) || !project.read(path)?.text.includes(name)) return false;
      return flattenTasks(tasksOf(project.load(path)?.root)).some(
        ({ module, arguments: given }) =>
          modules.test(module.replace(/.*\./, '')) &&
          ['name', 'path', 'dest'].some((key) =>
            [given.get(key)?.value].some((value) => typeof value === 'string' && mentions(value, name)),
          ),
      );
    }),
  );
}

export interface Makers {
  /** Whether an earlier task makes it. */
  makes(deed: Deed): boolean;
  /** The modules that can. On the way to a role their tasks are not planned, so the other roles are searched for them. */
  readonly modules: RegExp;
  /** What to search for, if not the name. */
  readonly text?: string;
}

export function isProvided(context: RuleContext, use: Use, { makes, modules, text = use.name }: Makers): boolean {
  // A script can install what it goes on to use.
  const own = COMMAND_MODULES.has(use.step.module) ? [use] : [];
  const inDefaultPlan = context.plans.find((plan) => plan !== use.plan && plan.host.id === use.plan.host.id)?.steps ?? [];
  const ofOtherRoles = inDefaultPlan.filter((step) => step.frame.roles[0] !== context.role && step.verdict !== 'skipped');
  const deeds = [...ofOtherRoles.flatMap((step) => step.runs.map((run) => ({ step, run }))), ...deedsBefore(use)];
  if (followsTheUnknown(use, deeds) || isBroughtByPackage(use, [...deeds, ...own]) || deeds.some((deed) => !isRemoval(deed) && makes(deed)))
    return true;
  const { role, setup, project } = context;
  return (
    role !== undefined && setup.callSite !== undefined && filesThatMake(project, modules, text).some((path) => !isInside(role.path, path))
  );
}
