import { str } from '../../jinja/python';
import type { Value } from '../../jinja/values';
import { quietlyOnLoading } from '../scope/load-time';
import type { Scope } from '../scope/scope';
import { isTag, type Assumption } from '../variants/assumptions';

/** Whether `--tags` and `--skip-tags` leave a task in the run. With neither, only `never` takes one out, and an assumed tag brings it back. */
export function isSelectedByTags(scope: Scope, rawTags: readonly Value[], assumptions: readonly Assumption[]): boolean {
  const { tags: only = [], skipTags: skip = [] } = scope.hostScope.context.setup.scenario;
  if (only.length === 0 && skip.length === 0)
    return (
      !rawTags.includes('never') || rawTags.includes('always') || assumptions.some((each) => isTag(each) && rawTags.includes(each.name))
    );
  const own = rawTags.flatMap((raw) => quietlyOnLoading(scope, raw) ?? []).map(str);
  const tags = new Set(own.length > 0 ? own : ['untagged']);
  const wanted = only.length > 0 ? only : ['all'];
  const selected =
    tags.has('always') ||
    wanted.some((tag) => tags.has(tag)) ||
    (!tags.has('never') && (wanted.includes('all') || (wanted.includes('tagged') && own.length > 0)));
  if (skip.includes('all')) return selected && tags.has('always') && !skip.includes('always');
  return selected && !skip.some((tag) => tags.has(tag)) && !(skip.includes('tagged') && own.length > 0);
}
