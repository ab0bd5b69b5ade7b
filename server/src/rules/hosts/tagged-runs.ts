import { baseName } from '../../base/paths';
import type { Value } from '../../jinja/values';
import { varsOf, type Definition } from '../../model/variables';
import type { HostPlan, Step } from '../../plan/query/steps';
import type { RuleContext } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { namesTriedBy } from './file-choice';

// A role that loads its vars files with `tags: always` is meant to be run in parts.

const tagsOf = ({ frame, task }: Step): readonly Value[] => [...frame.tags, ...task.tags];

/** The first use of a variable that a run with some tag gets to, and that leaves out the task which loads it. */
function checkVariable(context: RuleContext, plan: HostPlan, loader: Step, { name, location }: Definition): void {
  const { reach } = expressionsOf(context);
  for (const expr of reach.usesOf(name).filter((each) => each.site.owner && !each.hasFallback)) {
    const step = reach.visits(expr, plan, 'evaluated').find(({ certain }) => certain)?.step;
    const tag = step && tagsOf(step).findLast((each) => !tagsOf(loader).includes(each));
    if (!location || typeof tag !== 'string' || step?.scope.binding(name)?.setter?.task !== loader.task) continue;
    const why = `\`${name}\` is in \`${baseName(location.file.path)}\`, but the task tagged \`always\` loads another file there`;
    const message = (hosts: string): string => `Fails on ${hosts} with \`--tags ${tag}\`: ${why}. Define it in that file too.`;
    const related = [{ location, message: 'A full run gets it here.' }];
    return context.reportOn({ plan, step }, { key: name, location: expr.location, severity: 'warning', message, related });
  }
}

/** Finds a variable that `always` passes over for a more exact file, and that the host gets only from a task which `--tags` leaves out. */
export function checkTaggedRuns(context: RuleContext): void {
  for (const plan of context.plans) {
    const loaders = plan.steps.filter(({ module, verdict }) => module === 'include_vars' && verdict === 'runs');
    const always = loaders.filter((step) => tagsOf(step).includes('always'));
    if (always.length === 0 || always.length === loaders.length) continue;
    for (const loader of loaders.filter((step) => !always.includes(step))) {
      const ofRole = always.filter(({ frame }) => frame.role === loader.frame.role);
      const tried = new Set(ofRole.flatMap((step) => namesTriedBy(step, step.deciding)));
      const paths = loader.deciding.loaded?.filter((path) => tried.has(baseName(path))) ?? [];
      for (const definition of paths.flatMap((path) => [...varsOf(context.project.load(path)?.root).values()]))
        if (!loader.scope.defines(definition.name)) checkVariable(context, plan, loader, definition);
    }
  }
}
