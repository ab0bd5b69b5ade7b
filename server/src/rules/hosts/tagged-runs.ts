import { baseName } from '../../base/paths';
import type { Value } from '../../jinja/values';
import { varsOf } from '../../model/variables';
import type { HostPlan, Step } from '../../plan/query/steps';
import { RuleContext } from '../engine/context';
import { hasFallback, locationOf } from '../expressions/subexpressions';
import { expressionsOf } from '../expressions/expression-index';
import { namesTriedBy } from './file-choice';

// A role that loads its vars files with `tags: always` is meant to be run in parts.

const tagsOf = ({ frame, task }: Step): readonly Value[] => [...frame.tags, ...task.tags];

/** Finds a variable that `always` passes over for a more exact file, and that the host gets only from a task which `--tags` leaves out. */
function checkPlan(context: RuleContext, plan: HostPlan): void {
  const loaders = plan.steps.filter(({ module, verdict }) => module === 'include_vars' && verdict === 'runs');
  const always = loaders.filter((step) => tagsOf(step).includes('always'));
  if (always.length === 0 || always.length === loaders.length) return;
  const tried = new Set(always.flatMap((step) => namesTriedBy(step, step.deciding)));
  for (const loader of loaders.filter((step) => !always.includes(step))) {
    const paths = loader.deciding.loaded?.filter((path) => tried.has(baseName(path))) ?? [];
    const definitions = paths.flatMap((path) => [...varsOf(context.project.load(path)?.root).values()]);
    const lacking = definitions.filter(({ name }) => loader.scope.bindings(name).length === 0);
    for (const { name, location } of lacking) {
      for (const expr of expressionsOf(context)
        .reach.usesOf(name)
        .filter((each) => each.site.owner && !hasFallback(each))) {
        const step = expressionsOf(context)
          .reach.visits(expr, plan, 'evaluated')
          .find(({ certain }) => certain)?.step;
        const tag = step && tagsOf(step).findLast((each) => !tagsOf(loader).includes(each));
        if (!location || typeof tag !== 'string' || step?.scope.bindings(name)[0]?.setter?.task !== loader.task) continue;
        const from = baseName(location.file.path);
        context.reportOn(
          { plan, step },
          {
            key: name,
            location: locationOf(expr),
            severity: 'warning',
            message: (hosts) =>
              `Fails on ${hosts} with \`--tags ${tag}\`: \`${name}\` is in \`${from}\`, but the task tagged \`always\` loads another file there. Define it in that file too.`,
            related: [{ location, message: 'A full run gets it here.' }],
          },
        );
        break;
      }
    }
  }
}

export function checkTaggedRuns(context: RuleContext): void {
  for (const plan of context.plans) checkPlan(context, plan);
}
