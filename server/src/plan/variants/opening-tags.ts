import { tagsOf, type Condition } from '../../model/keywords';
import { mapOf } from '../../model/values';
import { trailOf } from '../scope/frame';
import { conditionsOf, type Step } from '../walk/steps';
import { merge, type Assumption } from './assumptions';
import { assumptionsFor } from './solver';

// A task that is tagged `never` and something else runs on request, as with `--tags all,wipe`.

/** The tag that is written beside `never`. With none, the task is as good as commented out. */
function tagBesideNever({ task, frame }: Step): string | undefined {
  const tags = task.tags.includes('never') ? task.tags : frame.tags;
  const at = tags.lastIndexOf('never');
  return [tags[at + 1], tags[at - 1]].find((tag): tag is string => typeof tag === 'string' && tag !== 'never');
}

/** The changes that would meet the conditions of a task that its tags leave out, and run it. None where the user has chosen the tags. */
export function assumptionsForTags(step: Step, conditions: readonly Condition[] = conditionsOf(step)): Assumption[] | undefined {
  const { scope, skippedBy } = step.deciding;
  const { tags, skipTags } = scope.hostScope.context.setup.scenario;
  const name = skippedBy !== 'tags' || tags?.length || skipTags?.length ? undefined : tagBesideNever(step);
  if (name === undefined) return undefined;
  const others = assumptionsFor(scope, conditions);
  return others && merge([{ kind: 'tag', name }], others);
}

/** Whether a step, or an include that leads to it, has a tag. */
export function isBehindTag({ task, frame }: Step, name: string): boolean {
  const ofIncludes = trailOf(frame).flatMap(({ node }) => tagsOf(mapOf(node)?.get('tags')));
  return [...task.tags, ...frame.tags, ...ofIncludes].includes(name);
}
