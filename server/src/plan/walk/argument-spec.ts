import { perObject } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { brief, firstUnknown, str, toBoolean } from '../../jinja/python';
import { Dict, Undefined, type Value } from '../../jinja/values';
import { optionsOf, type RoleOption } from '../../model/role-meta';
import { syntheticTask, type Task } from '../../model/tasks';
import { rawValue } from '../../model/values';
import type { YamlEntry } from '../../yaml/nodes';
import { Evaluation, inputCause } from '../scope/evaluation';
import type { Frame } from '../scope/frame';
import type { HostRun } from './host-run';
import type { RoleRun } from '../scope/role-run';
import { newRun, type Step } from './steps';

const taskFor = perObject((spec: YamlEntry): Task | undefined =>
  spec.value.kind === 'map' ? syntheticTask(spec.value, "Validate the role's arguments", 'validate_argument_spec') : undefined,
);

function complaint({ name, type, choices }: RoleOption, value: Value): string | undefined {
  if (value === null || value instanceof Undefined || firstUnknown(value)) return undefined;
  const isCollection = Array.isArray(value) || value instanceof Dict;
  const hasWrongType =
    (type === 'bool' && toBoolean(value) === undefined) ||
    (type === 'int' && (isCollection || (typeof value === 'string' && !/^\s*[-+]?[\d_]+(\.0*)?\s*$/.test(value)))) ||
    (type === 'dict' && Array.isArray(value)) ||
    (type === 'list' && value instanceof Dict);
  if (hasWrongType) return `${name} is ${brief(value)}, which is no ${type}`;
  const allowed = choices.map((choice) => str(rawValue(choice)));
  const isAllowed = (each: Value): boolean => allowed.includes(str(each)) || toBoolean(each) !== undefined;
  if (allowed.length === 0 || (type === 'list' && !Array.isArray(value)) || [value].flat().every(isAllowed)) return undefined;
  return `${name} is ${brief(value)}, and must be one of ${allowed.join(', ')}`;
}

type Given = readonly [option: RoleOption, value: Value | undefined];

/** An option with its value, then the `options` inside it with theirs. Undefined stands for a value that is not given. */
function withInnerOptions(option: RoleOption, value: Value | undefined): Given[] {
  const holders = [value ?? []].flat().filter((each) => each instanceof Dict);
  const inner = holders.flatMap((holder) =>
    optionsOf(option.node).flatMap((each) => withInnerOptions({ ...each, name: `${option.name}.${each.name}` }, holder.get(each.name))),
  );
  return [[option, value], ...inner];
}

/** The task that Ansible puts first in a role with `argument_specs`. It is in the plan only where it does not simply pass. */
export function validateArguments(host: HostRun, { role, parts, call }: RoleRun, frame: Frame): Step | undefined {
  const spec = call?.kind === 'task' && call.args.get('rolespec_validate') === false ? undefined : role.argumentSpec(parts.tasks);
  const task = spec && taskFor(spec);
  if (!spec || !task) return undefined;
  host.reads?.files.add(spec.key.file.path);
  const scope = host.scope(frame, task);
  const evaluation = new Evaluation(scope);
  const { falseAt, doubt, error } = evaluation.all(frame.conditions);
  if (falseAt || error) return undefined;
  const run = newRun(scope, undefined, 'depends', frame.doubt ?? doubt);
  const given = optionsOf(spec.value).flatMap((option) => {
    const value = scope.find(option.name) === undefined ? undefined : evaluation.attempt((templar) => templar.variable(option.name));
    return value instanceof TemplateError ? [] : withInnerOptions(option, value);
  });
  for (const [option, value] of given) {
    const message = value === undefined ? undefined : complaint(option, value);
    if (value === undefined && option.required) run.input ??= inputCause(option.name);
    if (message) run.fault ??= { kind: 'arguments', phase: 'action', message, location: option.key };
  }
  if (!run.fault && !run.input) return undefined;
  if (run.fault && !run.doubt) run.verdict = 'fails';
  const onFailure = frame.rescued ? 'rescued' : 'stops';
  return {
    task,
    frame,
    scope,
    module: task.module,
    verdict: run.verdict,
    runs: [run],
    deciding: run,
    onFailure,
    unsupported: host.state.unsupported,
    before: host.state.log,
  };
}
