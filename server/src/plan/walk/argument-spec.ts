import { KeyedCache, perObject } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { str } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { violationsOf, type Violation } from '../../model/argument-spec';
import type { Play } from '../../model/playbook';
import { syntheticTask, type Task } from '../../model/tasks';
import { mapOf, rawValue, textOf } from '../../model/values';
import { NO_VARS, type VarTable } from '../../model/variables';
import type { YamlMap, YamlNode } from '../../yaml/nodes';
import { Evaluation, expandQuietly } from '../scope/evaluation';
import { inputCause } from '../scope/shared-unknowns';
import type { Frame } from '../scope/frame';
import type { RoleRun } from '../scope/role-run';
import type { Scope } from '../scope/scope';
import type { HostRun } from './host-run';
import { isEnabled } from './inclusions';
import { ignoresErrors } from './rescue';
import { newRun, type Run, type Step } from './steps';
import { isSelectedByTags } from './tags';
import type { Attempt } from './attempt';

const NO_OPTIONS = new Dict();
const UNEVALUATED = new Unknown({ kind: 'unmodelled', text: 'an argument that cannot be evaluated' });

const taskFor = perObject((spec: YamlMap): Task => syntheticTask(spec, "Validate the role's arguments", 'validate_argument_spec'));

/** Hosts share their options and values, and so what comes of them. */
const knownViolations = perObject<Dict, KeyedCache<Violation[]>>(() => new KeyedCache(64));

/** Where the spec describes an option, or else the nearest one around it. */
function placeIn(options: YamlNode | undefined, [name = '', ...rest]: readonly string[]): YamlNode | undefined {
  const entry = mapOf(options)?.entry(name);
  return entry && (placeIn(mapOf(entry.value)?.get('options'), rest) ?? entry.key);
}

/** An option has the value of the variable of its name, unless `provided` has it. A missing one is the user's to give. */
function validate(run: Run, options: Dict, provided: readonly [string, Value][], written: YamlNode | undefined): void {
  const { scope } = run;
  const { role, scenario } = scope.hostScope.context.setup;
  // A playbook on a named machine, with its inventory and extra vars, leaves the user nothing to add.
  const isWholeRun = !role && (scenario.inventoryHost ?? scenario.limit) !== undefined;
  const names = options.keys().map(str);
  const given = [...names.flatMap((name) => (scope.find(name) === undefined ? [] : [[name, valueOf(scope, name)] as const])), ...provided];
  const violations = knownViolations(options).get(
    given.flatMap(([name, value]) => [name, value]),
    () => violationsOf(options, new Dict(given)),
  );
  for (const { kind, path, message } of violations) {
    const [name = ''] = path;
    if (kind === 'missing' && path.length === 1 && !isWholeRun) run.input ??= inputCause(name);
    else {
      const location = placeIn(written, path) ?? scope.binding(name)?.definition.location;
      run.fault ??= { kind: 'arguments', phase: 'action', message, location, names: kind === 'spec' ? [] : [name] };
    }
  }
}

function valueOf(scope: Scope, name: string): Value {
  const value = new Evaluation(scope).attempt((templar) => templar.variable(name));
  return value instanceof TemplateError ? UNEVALUATED : value;
}

/** The task that Ansible puts first where there is a spec. It is in the plan only where it does not simply pass. */
function validation(host: HostRun, spec: YamlNode | undefined, frame: Frame, params: VarTable): Step | undefined {
  if (spec?.kind !== 'map' || spec.entries.length === 0) return undefined;
  host.reads?.files.add(spec.file.path);
  const task = taskFor(spec);
  const scope = host.scope(frame, task);
  const { falseAt, doubt, error } = new Evaluation(scope).all(frame.conditions);
  if (falseAt || error || !isSelectedByTags(scope, [...frame.tags, 'always'], host.state.assumptions)) return undefined;
  const written = spec.get('options');
  const raw = written ? rawValue(written) : NO_OPTIONS;
  const options = expandQuietly(scope, raw) ?? raw;
  const run = newRun(scope, undefined, 'depends', frame.doubt ?? doubt);
  const provided = [...params.keys()].map((name): [string, Value] => [name, valueOf(scope, name)]);
  if (options instanceof Dict) validate(run, options, provided, written);
  else if (raw === null)
    run.fault = {
      kind: 'arguments',
      phase: 'action',
      message: '`options` must be a mapping, or be left out',
      location: spec.entry('options')?.key,
    };
  if (!run.fault && !run.input) return undefined;
  if (run.fault && !run.doubt) run.verdict = 'fails';
  const { unsupported, log: before } = host.state;
  const onFailure = ignoresErrors(scope, frame.ignoreErrors) ? 'ignored' : frame.rescued ? 'rescued' : 'stops';
  return { task, frame, scope, module: task.module, verdict: run.verdict, runs: [run], deciding: run, onFailure, unsupported, before };
}

/** By the role's `argument_specs`. Each parameter of its call must be one of the options. */
export function validateArguments(host: HostRun, { role, parts, call, ownParams }: RoleRun, frame: Frame): Step | undefined {
  const spec = role.argumentSpec(parts.tasks)?.value;
  const isWanted = spec !== undefined && (call?.kind !== 'task' || isEnabled(host.scope(frame), call, 'rolespec_validate'));
  return isWanted ? validation(host, spec, frame, ownParams) : undefined;
}

/** By a play's `validate_argspec`, which names a spec in `PLAYBOOK.meta.yml`. */
export function validatePlayArguments(host: HostRun, play: Play, frame: Frame): Step | undefined {
  const node = play.node.get('validate_argspec');
  const wanted = node && host.context.setup.semantics.hasPlayArgumentSpec ? expandQuietly(host.scope(frame), rawValue(node)) : undefined;
  if (!node || !wanted || wanted instanceof Unknown) return undefined;
  const name = typeof wanted === 'string' ? wanted : (textOf(play.node.get('name')) ?? '');
  const stem = play.node.file.path.replace(/\.(ya?ml|json)$/, '');
  const file = ['.yml', '.yaml', '.json', ''].map((ending) => host.load(`${stem}.meta${ending}`)).find(Boolean);
  const spec = mapOf(mapOf(file?.root)?.get('argument_specs'))?.get(name);
  if (mapOf(spec)?.get('options')?.kind === 'map') return validation(host, spec, frame, NO_VARS);
  host.refusePlay(node, `the playbook's .meta.yml has no argument spec named "${name}", with options.`);
  return undefined;
}

/** The action `validate_argument_spec`, where a task calls it by itself. */
export function validateAction({ run, task }: Attempt, args: Dict): void {
  const [options, provided] = [args.get('argument_spec'), args.get('provided_arguments') ?? NO_OPTIONS];
  if (!(options instanceof Dict) || !(provided instanceof Dict) || provided.open) return;
  const given = provided.entries().map(([name, value]): [string, Value] => [str(name), value]);
  validate(run, options, given, task.arguments.get('argument_spec')?.node);
}
