import { cached, perObject } from '../base/cache';
import type { Span } from '../base/source';
import type { Host } from '../catalog/hosts';
import { childrenOf, flattenTasks, type Task, type TaskItem } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { entryApplies, stepsFor } from '../plan/query/applies';
import { consumerOf } from '../plan/query/explain-package';
import { hostVariant } from '../plan/query/setup';
import { planHost, type HostPlan } from '../plan/query/steps';
import { subjectsIn } from './glance-subjects';
import { isTemplateFile } from '../project/template-files';
import { idleBranches } from './preview';

/** What one host leaves out of a file. */
export interface Skipped {
  /** It does not load the file at all. */
  readonly wholeFile: boolean;
  /** In the file's current text. */
  readonly spans: readonly Span[];
}

const NOTHING: Skipped = { wholeFile: false, spans: [] };
const extraPlans = perObject<Analysis, Map<string, HostPlan>>(() => new Map());

/** A pinned host need not be one of those that are planned. */
function planOn(analysis: Analysis, host: Host): HostPlan {
  return (
    analysis.plans.find((plan) => plan.host.id === host.id) ??
    cached(extraPlans(analysis), host.id, () => planHost(analysis.context, hostVariant(host, analysis.setup.scenario)))
  );
}

/** Whether an include that only a real run can resolve may bring in any file. */
function mayLoadAnything({ problems, steps }: HostPlan): boolean {
  return (
    problems.length > 0 ||
    steps.some(
      ({ task, module, verdict, runs }) =>
        (verdict === 'depends' || verdict === 'fails') &&
        (task.inclusion || module === 'include_vars') &&
        runs.every(({ included, loaded }) => !included?.length && !loaded?.length),
    )
  );
}

const importsRole = ({ inclusion }: Task): boolean => inclusion?.of === 'role' && !inclusion.dynamic;

function loadsVars(plan: HostPlan, path: string): boolean {
  return plan.steps.some(({ runs }) => runs.some(({ loaded }) => loaded?.includes(path)));
}

/** Without a host, only what a template has that no host takes. */
export function skippedOn(analysis: Analysis, path: string, host: Host | undefined): Skipped {
  const template = isTemplateFile(path) ? analysis.setup.project.read(path) : undefined;
  if (template) return { wholeFile: false, spans: idleBranches(host ? [planOn(analysis, host)] : analysis.plans, template) };
  const subjects = host && subjectsIn(analysis, path);
  if (!subjects) return NOTHING;
  const plan = planOn(analysis, host);
  const everyPlan = [plan, ...analysis.plans];
  const unmetIsSkipped = !mayLoadAnything(plan);
  const wholeFile: Skipped = { wholeFile: true, spans: [{ start: 0, end: subjects.current.text.length }] };

  // A vars file that no host includes may still be read some other way, as by `vars_from`.
  if (unmetIsSkipped && !loadsVars(plan, path) && everyPlan.some((each) => loadsVars(each, path)) && !isAlwaysLoaded(analysis, path))
    return wholeFile;
  const isHandlers = analysis.setup.role?.files('handlers').includes(path) === true;
  const isTaskFile = analysis.setup.role !== undefined && !isHandlers && subjects.items.length > 0;
  if (unmetIsSkipped && isTaskFile && subjects.items.every((item) => stepsFor(plan, item).length === 0)) return wholeFile;

  const skippedIn = (items: readonly TaskItem[]): Span[] =>
    items.flatMap((item) => {
      const steps = stepsFor(plan, item);
      // The plan of a playbook's own tasks may leave out the roles that it imports.
      const isKnown =
        (steps.length > 0 || unmetIsSkipped) && !(analysis.setup.scenario.ownTasksOnly && flattenTasks([item]).some(importsRole));
      return isKnown && steps.every(({ verdict }) => verdict === 'skipped') ? [item.node] : skippedIn(childrenOf(item));
    });
  const entries = subjects.maps.flatMap((map) => {
    const isConsumed = everyPlan.some((each) => consumerOf(each, map));
    return map.node.entries.filter((entry) => entryApplies(plan, map, entry, isConsumed).verdict === 'skipped').map(({ span }) => span);
  });
  return { wholeFile: false, spans: [...skippedIn(subjects.items), ...entries].map(subjects.move) };
}

function isAlwaysLoaded({ setup: { role } }: Analysis, path: string): boolean {
  return role !== undefined && [...role.entryFiles('vars'), ...role.entryFiles('defaults')].includes(path);
}
