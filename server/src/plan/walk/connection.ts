import { perObject } from '../../base/cache';
import { collect, joined } from '../../base/lists';
import { TextCache } from '../../jinja/cache';
import { TemplateError } from '../../jinja/errors';
import { Template } from '../../jinja/template';
import { hasTemplates } from '../../model/values';
import type { VarTable } from '../../model/variables';
import { Evaluation, valueFault } from '../scope/evaluation';
import type { Fault } from '../scope/fault';
import type { Frame } from '../scope/frame';
import type { HostScope } from '../scope/host-scope';
import type { Layer } from '../scope/layers';
import type { Attempt } from './attempt';
import type { PlanContext } from './context';

// The variables that Ansible templates for every task, whatever the connection plugin, as seen on ansible-core 2.15, 2.17 and 2.20.

/** Each is read only where the other name is not defined. */
const PREFERRED = new Map([
  ['ansible_host', 'ansible_ssh_host'],
  ['ansible_user', 'ansible_ssh_user'],
  ['ansible_password', 'ansible_ssh_pass'],
  ['ansible_port', 'ansible_ssh_port'],
  ['ansible_pipelining', 'ansible_ssh_pipelining'],
  ['ansible_timeout', 'ansible_ssh_timeout'],
  ['ansible_private_key_file', 'ansible_ssh_private_key_file'],
  ['ansible_become_pass', 'ansible_become_password'],
]);

const OF_SHELL = ['ansible_remote_tmp', 'ansible_async_dir'];
const INTERPRETER = 'ansible_python_interpreter';

const NAMES: readonly string[] = [
  ...[...PREFERRED].flat(),
  ...'connection connection_user module_compression network_os shell_type shell_executable'.split(' ').map((name) => `ansible_${name}`),
  ...['', '_method', '_user', '_exe', '_flags'].map((suffix) => `ansible_become${suffix}`),
  ...OF_SHELL,
  INTERPRETER,
];

/** The actions that start no Python on the host. */
const WITHOUT_PYTHON: ReadonlySet<string> = new Set(
  'add_host assert debug fail group_by include_vars pause raw script set_fact set_stats validate_argument_spec'.split(' '),
);

// Few projects template any of them, so a task asks only for those that some table around it does.
const inTable = perObject((table: VarTable) => NAMES.filter((name) => hasTemplates(table.get(name)?.value ?? null)));
const inLayers = perObject((layers: readonly Layer[]) => collect(layers, ({ table }) => inTable(table)));
const inFrame = perObject(({ params, vars, role }: Frame) =>
  collect(role ? [params, vars, role.params, role.vars, role.defaults] : [params, vars], inLayers),
);

/** Tasks come in long rows with one host scope, and seldom assign a name that no task has before. */
const lastIn = perObject<PlanContext, { hostScope?: HostScope; assigned?: number; names: readonly string[] }>(() => ({ names: [] }));

function inHostScope(hostScope: HostScope): readonly string[] {
  const { top, play, inventory, playDefaults, reads, context } = hostScope;
  const { assigned } = context;
  const last = lastIn(context);
  if (last.hostScope === hostScope && last.assigned === assigned.size) return last.names;
  for (const name of NAMES) reads?.names.add(name);
  last.hostScope = hostScope;
  last.assigned = assigned.size;
  return (last.names = joined(
    collect([top, play, inventory, playDefaults], inLayers),
    NAMES.filter((name) => assigned.has(name)),
  ));
}

const referenceTo = new TextCache((name) => new Template(`{{ ${name} }}`));

function isRead(name: string, { run: { scope }, task, module }: Attempt): boolean {
  const preferred = PREFERRED.get(name);
  if (!hasTemplates(scope.find(name) ?? null) || (preferred && scope.defines(preferred))) return false;
  if (task.inclusion) return name !== INTERPRETER && !OF_SHELL.includes(name);
  return name !== INTERPRETER || !WITHOUT_PYTHON.has(module);
}

/** An input that only the connection lacks is taken to be given. A delegated task connects with the other host's variables. */
export function connectionFault(attempt: Attempt): Fault | undefined {
  const { task, frame, module, run } = attempt;
  if (module === 'meta' || (task.delegateTo ?? frame.delegateTo) !== undefined) return undefined;
  const written = joined(joined(inHostScope(run.scope.hostScope), inFrame(frame)), task.vars.size > 0 ? inTable(task.vars) : []);
  for (const name of written.length > 1 ? NAMES.filter((each) => written.includes(each)) : written) {
    if (!isRead(name, attempt)) continue;
    const value = new Evaluation(run.scope).expand(referenceTo.get(name));
    if (value instanceof TemplateError) return valueFault(value, referenceTo.get(name));
  }
  return undefined;
}
