import { joinPath } from '../../base/paths';
import { type Location } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { type Cause } from '../../jinja/unknown';
import { type Value } from '../../jinja/values';
import type { FileKind } from '../../model/keyword-loader';
import { loadErrorsIn } from '../../model/load-errors';
import { flattenTasks, tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { hasTemplates } from '../../model/values';
import { NO_VARS, varsOf } from '../../model/variables';
import type { Role } from '../../project/role';
import { filesBelow } from '../../project/yaml-files';
import type { YamlNode } from '../../yaml/nodes';
import { expandQuietly } from '../scope/evaluation';
import type { Fault } from '../scope/fault';
import { expandOnLoading, TooEarly, type LoadStage } from '../scope/load-time';
import type { Scope } from '../scope/scope';
import { enterTaskFile, trailOf, type Frame } from '../scope/frame';
import type { HostRun } from './host-run';
import { reportUnread } from './include-vars';
import { resolve } from './inclusions';
import { type RoleRun } from '../scope/role-run';
import type { Walker } from './walker';

// What Ansible reads, and may refuse, before it runs the tasks in it.

export function reportLoadErrors(host: HostRun, root: YamlNode | undefined, kind: FileKind): void {
  const { semantics, project } = host.context.setup;
  const errors = root ? loadErrorsIn(root, kind, semantics, project.ansibleConfig?.invalidTaskAttributeFails) : [];
  for (const { location, message, outcome } of errors)
    if (!outcome) host.report('refused', location, message, { aborts: root?.kind === 'seq' });
}

export function refuseImport(host: HostRun, task: Task, { location, message, aborts = false }: Fault): void {
  host.report('refused', location ?? task.node, message, { aborts });
}

/** For tasks that are not reached. Ansible loads what they import all the same. */
export function loadOnly(walker: Walker, items: readonly TaskItem[], frame: Frame): void {
  const { host } = walker;
  for (const task of walker.isLean(frame) ? [] : flattenTasks(items)) {
    const name = task.inclusion?.dynamic === false && !hasTemplates(task.args) ? task.args.get(task.inclusion.argument) : undefined;
    const resolution = name === undefined ? undefined : resolve(host, task, frame, task.args, name);
    if (resolution?.kind === 'fault') refuseImport(host, task, resolution.fault);
    if (resolution?.kind !== 'tasks' || trailOf(frame).some(({ path }) => path === resolution.path)) continue;
    if (walker.mayGoOn(task.node, 1))
      loadOnly(walker, tasksOf(host.load(resolution.path)?.root), enterTaskFile(frame, task, resolution, NO_VARS));
  }
}

/** The name of an import or role. Where Ansible refuses it, the plan takes the host's value, so that the rest is checked. */
export function nameOnLoading(
  host: HostRun,
  scope: Scope,
  raw: Value,
  stage: LoadStage,
  place: Location,
  advice: string,
): Value | undefined {
  const value = expandOnLoading(scope, raw, stage);
  if (!(value instanceof TooEarly || value instanceof TemplateError)) return value;
  const why = value instanceof TooEarly ? `this is read before the play runs, and ${value.reason}. Use \`${advice}\`` : value.message;
  const tooEarly = value instanceof TooEarly ? value.variable : undefined;
  host.report('refused', place, why, { aborts: host.context.setup.semantics.earlyImportAborts, tooEarly });
  return expandQuietly(scope, raw);
}

/** With `playbook_vars_root`, a role's own `group_vars` and `host_vars` apply. Which of them do is not modelled. */
function passOverInventoryOf(host: HostRun, role: Role): void {
  const files = ['group_vars', 'host_vars'].flatMap((folder) => filesBelow(host.project.workspace, joinPath(role.path, folder)));
  const names = files.flatMap((file) => [...varsOf(host.load(file)?.root).keys()]);
  if (names.length > 0) host.loseTrack({ kind: 'unmodelled', text: `the inventory variables of the role ${role.name}` }, names);
}

export function checkRoleFiles(walker: Walker, run: RoleRun): void {
  const { host } = walker;
  if (host.reads) for (const path of run.loadedFiles) host.reads.files.add(path);
  for (const { file, problems } of run.unreadableFiles) {
    reportUnread(host, file.path);
    const isOfVariables = problems[0]?.kind === 'vault' && /^\/(vars|defaults)\//.test(file.path.slice(run.role.path.length));
    const cause: Cause = { kind: isOfVariables ? 'vault' : 'include', text: `a file of ${run.role.name} that cannot be read` };
    (isOfVariables ? host : walker).loseTrack(cause);
  }
  if (host.project.ansibleConfig?.readsVarsOfRoles) passOverInventoryOf(host, run.role);
}
