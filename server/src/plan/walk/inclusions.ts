import { baseName, shownName } from '../../base/paths';
import { definedCandidatesOf } from '../../jinja/join';
import { firstUnknown, str, toBoolean } from '../../jinja/python';
import { isTemplated } from '../../jinja/template';
import { Unknown, type Cause } from '../../jinja/unknown';
import type { Dict, Value } from '../../jinja/values';
import { builtinName } from '../../model/task-action';
import { assignedNames, flattenTasks, tasksOf, type Task } from '../../model/tasks';
import { hasTemplates } from '../../model/values';
import { expandQuietly } from '../scope/evaluation';
import { trailOf, type Frame } from '../scope/frame';
import type { Scope } from '../scope/scope';
import type { HostRun } from './host-run';
import { onController } from '../scope/lookups';
import { madeAtRunTime } from './made-files';
import { rolePartsOf } from '../scope/role-run';
import type { Fault } from '../scope/fault';
import type { Included } from './steps';
import type { Attempt } from './attempt';

/** What an include or import brings in; a cause if that cannot be followed; a fault if Ansible would fail. */
export type Resolution = Included | { readonly kind: 'unknown'; readonly cause: Cause } | { readonly kind: 'fault'; readonly fault: Fault };

/** Roles from Galaxy are seldom checked in, so one that is not found is no fault. */
export function absentRole(name: string): Cause {
  return { kind: 'include', text: `the role ${name}, which is not in the project` };
}

function missing(what: string, name: string, aborts = false): Resolution {
  return {
    kind: 'fault',
    fault: { kind: 'missing-file', phase: 'action', message: `there is no ${what} ${shownName(name)}`, names: [name], aborts },
  };
}

function resolveFile(host: HostRun, task: Task, frame: Frame, name: string): Resolution {
  const found = host.context.findTaskFile(name, task, frame);
  if (found === 'outside') return { kind: 'unknown', cause: onController(name).cause };
  if (found === 'missing') {
    const made = task.inclusion?.dynamic ? madeAtRunTime(host, task, frame, name) : undefined;
    return made ? { kind: 'unknown', cause: made.cause } : missing('task file', name);
  }
  const document = host.load(found.path);
  const [problem] = document?.problems ?? [];
  if (!document) return missing('task file', name);
  if (!problem) return { kind: 'tasks', name, path: found.path };
  const location = { file: document.file, start: problem.start, end: problem.end };
  if (problem.kind === 'limit') host.report('limit', location, problem.message);
  if (problem.kind === 'limit' || problem.kind === 'vault')
    return { kind: 'unknown', cause: { kind: problem.kind, text: `${baseName(name)}, which cannot be read` } };
  return {
    kind: 'fault',
    fault: { kind: 'bad-file', phase: 'action', message: `${baseName(name)} is not valid: ${problem.message}`, location, aborts: true },
  };
}

function resolveRole(host: HostRun, task: Task, frame: Frame, name: string, args: Dict): Resolution {
  const role = host.context.findRole(name, frame, task);
  if (!role) return { kind: 'unknown', cause: absentRole(name) };
  const parts = rolePartsOf((key) => (args.get(key) === undefined || args.get(key) === null ? undefined : str(args.get(key) ?? '')));
  const unknown = firstUnknown(['tasks_from', 'vars_from', 'defaults_from', 'handlers_from'].map((key) => args.get(key) ?? null));
  if (unknown) return { kind: 'unknown', cause: unknown.cause };
  for (const part of ['tasks', 'vars', 'defaults', 'handlers'] as const) {
    const from = parts[part];
    if (from === undefined || role.entryFiles(part, from).length > 0) continue;
    if (role.files(part).length > 0 || (host.context.setup.semantics.requiresRoleFiles && from !== 'main'))
      return missing(`${part} file in the role ${name} named`, from, true);
  }
  return { kind: 'role', role, parts };
}

export function resolve(host: HostRun, task: Task, frame: Frame, args: Dict, name: Value): Resolution {
  if (name instanceof Unknown) return { kind: 'unknown', cause: name.cause };
  return task.inclusion?.of === 'role' ? resolveRole(host, task, frame, str(name), args) : resolveFile(host, task, frame, str(name).trim());
}

/** An option of `include_role` or `import_role` that is on unless it is switched off. */
export function isEnabled(scope: Scope, task: Task, option: 'allow_duplicates' | 'rolespec_validate'): boolean {
  return toBoolean(expandQuietly(scope, task.args.get(option)) ?? true) !== false;
}

/** The variables that whatever could not be followed may have set. */
export function namesAtRisk(task: Task, frame: Frame): string[] {
  const [role] = frame.roles;
  return task.inclusion?.of === 'tasks' && role ? [...role.assigned('tasks')] : [];
}

function maySetAnyName(task: Task): boolean {
  const module = builtinName(task.module);
  if (module === 'set_fact') return task.computedArgs.length > 0 || assignedNames(task).some(isTemplated);
  return task.inclusion !== undefined || module === 'include_vars';
}

/** In the place of going round a cycle of includes again: what its files set is unknown, and any name if their text does not tell. */
export function forgetCycle(host: HostRun, call: Task, frame: Frame, cause: Cause): void {
  const trail = trailOf(frame);
  const cycle = trail.slice(0, trail.findIndex(({ node }) => node === call.node) + 1);
  const isFollowed = ({ node }: Task): boolean => cycle.some((each) => each.node === node && each.path !== undefined);
  const tasks = cycle.flatMap(({ path }) => (path === undefined ? [] : flattenTasks(tasksOf(host.load(path)?.root))));
  const names = tasks.flatMap(assignedNames);
  if (isFollowed(call) && tasks.every((task) => (isFollowed(task) && !hasTemplates(task.args)) || !maySetAnyName(task)))
    host.forget(cause, names);
  else host.loseTrack(cause, [...names, ...(frame.roles[0]?.assigned('tasks') ?? [])]);
}

/** The action of `include_tasks` and `include_role`. */
export function resolveInclusion({ host, task, frame, run }: Attempt, args: Dict): void {
  const name = args.get(task.inclusion?.argument ?? '') ?? '';
  const included: Included[] = [];
  if (name instanceof Unknown) run.outcomeDoubt = name.cause;
  for (const candidate of (name instanceof Unknown && definedCandidatesOf(name)) || [name]) {
    const resolution = resolve(host, task, frame, args, candidate);
    if (resolution.kind === 'fault') run.fault = resolution.fault;
    else if (resolution.kind === 'unknown') {
      run.outcomeDoubt = resolution.cause;
      host.loseTrack(resolution.cause, namesAtRisk(task, frame));
    } else included.push(resolution);
  }
  if (run.fault && (!frame.rescued || run.fault.aborts)) host.loseTrack({ kind: 'include', text: 'a file that could not be included' });
  run.included = included;
}
