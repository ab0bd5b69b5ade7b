import { cached, perObject } from '../../base/cache';
import { BUILTIN_MODULES } from '../../catalog/modules';
import { factsSetBy } from '../../catalog/results';
import { str } from '../../jinja/python';
import { Unknown, type Cause, type TypeName } from '../../jinja/unknown';
import type { Dict } from '../../jinja/values';
import { taskTitle, type Task } from '../../model/tasks';
import { returnsFacts } from '../../project/own-plugins';
import type { Project } from '../../project/project';
import { anything } from '../scope/shared-unknowns';
import type { Attempt } from './attempt';
import { gather, isSimulated } from './gathering';

// The facts that a module leaves on its host.

const causeOf = perObject((task: Task): Cause => ({ kind: 'result', text: `what "${taskTitle(task)}" finds` }));

const findings = perObject<Task, Map<TypeName, Unknown>>(() => new Map());

/** Whether a module that is not Ansible's own is known to return facts, of whatever names. */
export function setsOtherFacts(project: Project, module: string): boolean {
  return !BUILTIN_MODULES.has(module) && (module.endsWith('_facts') || returnsFacts(project, module));
}

export function addFacts(attempt: Attempt, args: Dict): void {
  const { module, host, task, run } = attempt;
  if (attempt.setsElsewhere) return;
  if (module === 'setup' && run.delegate === undefined && isSimulated(host.state.gathered))
    gather(host, args.get('gather_subset'), args.has('filter'));
  // A delegate's facts become the host's, and any module that is not Ansible's own may return some.
  if (host.state.gathered === 'absent' && (module === 'setup' || !BUILTIN_MODULES.has(module))) host.update({ gathered: false });
  if (run.fault) return;
  const written = factsSetBy(module);
  if (!written && setsOtherFacts(host.project, module)) host.loseTrack(causeOf(task));
  const added = Object.entries(written ?? {}).flatMap(([pattern, type]) => {
    const name = pattern.replace('*', str(args.get('database') ?? ''));
    const value = run.doubt ? anything(causeOf(task)) : cached(findings(task), type, () => new Unknown(causeOf(task), { type }));
    return name.includes('?') ? [] : [[name, value] as const];
  });
  if (added.length > 0) host.update({ addedFacts: new Map([...host.state.addedFacts, ...added]) });
}
