import { cached, perObject } from '../../base/cache';
import { sharedName } from '../../jinja/cache';
import { TemplateError } from '../../jinja/errors';
import { join } from '../../jinja/join';
import { firstUnknown, str, toBoolean } from '../../jinja/python';
import { isTemplated, Template } from '../../jinja/template';
import { Unknown, weightier, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { FREE_FORM } from '../../model/task-action';
import { variableNameFault } from '../../model/variable-names';
import type { Definition } from '../../model/variables';
import { hasTemplates, splitAtCommas } from '../../model/values';
import { DELEGATED_FACTS, withFactsOf } from '../scope/delegated-facts';
import { templateFault } from '../scope/evaluation';
import { validateAction } from './argument-spec';
import { debug } from './debug';
import { isSimulated } from './gathering';
import { includeVars } from './include-vars';
import { resolveInclusion } from './inclusions';
import { callModule } from './modules';
import { isNoLog, readsSecret } from '../scope/secrets';
import { anything } from '../scope/shared-unknowns';
import { withKeysExpanded } from '../scope/templated-keys';
import { firstHostOf } from './targeting';
import type { Attempt } from './attempt';

// What Ansible does by itself, without a module on the host.

function asBoolean(value: Value): Value {
  const word = typeof value === 'string' ? value.toLowerCase() : '';
  return word === 'true' || word === 'yes' ? true : word === 'false' || word === 'no' ? false : value;
}

const candidatesAsBooleans = perObject((value: Unknown): Value => {
  const { candidates = [] } = value.traits;
  const isChanged = candidates.some((each) => asBoolean(each) !== each);
  return isChanged ? candidates.map(asBoolean).reduce((a, b) => join(a, b, value.cause)) : value;
});

function storedValue({ host, repeated, run }: Attempt, value: Value): Value {
  // After any number of items, nothing can be said of a value that each of them builds on.
  if (repeated && run.doubt && typeof value === 'object' && value !== null) return anything(run.doubt);
  if (!host.context.setup.semantics.setFactConvertsBooleans) return value;
  return value instanceof Unknown ? candidatesAsBooleans(value) : asBoolean(value);
}

/** Every host of the play sets them in turn, so they are known only if all set the same, or there is no other. */
function setOnDelegate({ host, task, frame, run, effectDoubt }: Attempt, definitions: readonly Definition[]): void {
  if (typeof run.delegate !== 'string' || run.fault) return;
  const playHosts = run.scope.find('ansible_play_hosts_all');
  const isAlone = (Array.isArray(playHosts) && playHosts.length === 1) || (task.runOnce ?? frame.runOnce) === true;
  const isSame = isAlone || !hasTemplates(task.args);
  const facts = definitions.map(({ name, value }) => [name, isSame ? value : anything(BY_LAST_HOST)] as const);
  const value = withFactsOf(host.scope(frame).find(DELEGATED_FACTS), run.delegate, facts);
  host.state.assign('facts', [{ name: DELEGATED_FACTS, value }], effectDoubt);
}

const BY_LAST_HOST: Cause = { kind: 'inventory', text: 'which host is the last to set a delegated fact' };

const returnedFacts = new WeakMap<Dict, Dict>();

/** Hosts share their arguments, and so this. */
function factsOf(args: Dict, definitions: readonly Definition[]): Dict {
  const make = (): Dict => new Dict(definitions.map(({ name, value }) => [name, value]));
  return definitions.every(({ name, value }) => args.get(name) === value) ? cached(returnedFacts, args, make) : make();
}

function setFact(attempt: Attempt, args: Dict): void {
  const { host, task, run, evaluation, effectDoubt } = attempt;
  const definitions: Definition[] = [];
  const { semantics } = host.context.setup;
  const secret = isNoLog(run.scope);
  if (args.open) host.loseTrack(args.open.cause);
  for (const [key, value] of args.entries()) {
    const name = isTemplated(str(key)) ? evaluation.expand(new Template(str(key))) : key;
    const argument = task.arguments.get(str(key));
    if (name instanceof TemplateError) run.fault = templateFault(name, 'arguments');
    else if (name instanceof Unknown) host.loseTrack(name.cause);
    else if (variableNameFault(str(name), semantics))
      run.fault = { kind: 'arguments', phase: 'action', message: variableNameFault(str(name), semantics) ?? '', location: argument?.key };
    else if (name !== 'cacheable')
      definitions.push({
        name: sharedName(str(name)),
        value: storedValue(attempt, withKeysExpanded(value, evaluation)),
        location: argument?.key ?? task.node,
        node: argument?.node,
        secret: secret || readsSecret(run.scope, argument?.value ?? null),
      });
  }
  if (task.arguments.size + task.computedArgs.length === (task.arguments.has('cacheable') ? 1 : 0))
    run.fault = { kind: 'arguments', phase: 'action', message: 'it sets no variable' };
  host.state.assign('facts', definitions, effectDoubt);
  if (!run.fault && !args.open && (task.register ?? task.projections.size))
    attempt.returned = [['ansible_facts', factsOf(args, definitions)]];
  if (attempt.setsElsewhere) return setOnDelegate(attempt, definitions);
  if (!toBoolean(args.get('cacheable') ?? false)) return;
  const doubt = weightier(run.doubt, effectDoubt);
  const facts = definitions.map(({ name, value }) => [name.replace(/^ansible_/, ''), doubt ? anything(doubt) : value] as const);
  host.update({ addedFacts: new Map([...host.state.addedFacts, ...facts]) });
}

/** `that` may also be `k=v` text, or a template that yields the list. */
function assertionsOf({ task, evaluation }: Attempt, args: Dict): readonly Condition[] {
  const [first] = task.that;
  const isOneTemplate =
    task.that.length === 1 &&
    first?.value instanceof Template &&
    task.arguments.get('that')?.node === first.node &&
    /^\{\{.*\}\}$/s.test(first.value.source.trim());
  const computed = isOneTemplate ? evaluation.expand(first.value) : args.get('that');
  if (computed instanceof TemplateError || computed === undefined || (isOneTemplate && !Array.isArray(computed))) return task.that;
  return [computed].flat().map((each) => ({ node: first?.node ?? task.node, value: typeof each === 'string' ? new Template(each) : each }));
}

function assert(attempt: Attempt, args: Dict): void {
  const { task, run, evaluation } = attempt;
  if (!task.args.has('that') && !args.has('that') && !args.open)
    run.fault = { kind: 'arguments', phase: 'action', message: 'assert needs that' };
  const { falseAt, doubt, error } = evaluation.all(assertionsOf(attempt, args));
  if (falseAt)
    run.fault = { kind: 'guard', phase: 'action', message: 'its assertion is false', location: falseAt.node, condition: falseAt };
  else if (error) run.fault = templateFault(error.error, 'action', error.condition);
  if (doubt && !falseAt) run.outcomeDoubt = doubt;
  if (doubt ?? error) return;
  const message = falseAt
    ? (args.get('fail_msg') ?? args.get('msg') ?? 'Assertion failed')
    : (args.get('success_msg') ?? 'All assertions passed');
  attempt.returned = [['msg', message]];
  if (!falseAt) return;
  const assertion = falseAt.value instanceof Template ? falseAt.value.source : falseAt.value;
  attempt.returned = [...attempt.returned, ['evaluated_to', false], ['assertion', assertion]];
}

function fail(attempt: Attempt, args: Dict): void {
  attempt.returned = [['msg', args.get('msg') ?? 'Failed as requested from task']];
  attempt.run.fault = { kind: 'guard', phase: 'action', message: 'it is there to stop the run' };
}

function joinGroups({ host }: Attempt, names: Value[], doubt: Cause | undefined): void {
  const unknown = firstUnknown(names);
  if (unknown) return host.update({ unknownGroup: unknown.cause });
  const groups = new Map(host.state.groups);
  const invalid = host.project.ansibleConfig?.forceValidGroupNames ? /^[\d\W]|\W/g : undefined;
  const groupName = (each: Value): string => (invalid ? str(each).replace(invalid, '_') : str(each).replaceAll(' ', '-'));
  for (const name of names.map(groupName)) if (name !== 'all' && (!groups.has(name) || !doubt)) groups.set(name, doubt);
  host.update({ groups });
}

function groupBy(attempt: Attempt, args: Dict): void {
  joinGroups(attempt, [args.get('key') ?? args.get(FREE_FORM) ?? [], args.get('parents') ?? []].flat(), attempt.run.doubt);
}

const ADDED: Cause = { kind: 'inventory', text: 'which hosts add_host adds' };

const ADD_HOST_OPTIONS = new Set<Value>(['name', 'hostname', 'host', 'groups', 'groupname', 'group', FREE_FORM]);

/** The host that it adds may be this one. It runs for the first host of the play only. */
function addHost(attempt: Attempt, args: Dict): void {
  const { host, task, run } = attempt;
  const [added, own] = [args.get('name') ?? args.get('hostname') ?? args.get('host'), run.scope.find('inventory_hostname')];
  const isSure = typeof added === 'string' && typeof own === 'string' && (!hasTemplates(task.args) || firstHostOf(host) === 'self');
  if (isSure && added.replace(/:\d+$/, '') !== own) return;
  const names = splitAtCommas(args.get('groups') ?? args.get('groupname') ?? args.get('group') ?? []);
  joinGroups(attempt, names, isSure ? run.doubt : ADDED);
  if (!isSure) return;
  // They are variables of the inventory, whose place in the order of precedence is just below the facts.
  const variables = args
    .entries()
    .flatMap(([name, value]) => (ADD_HOST_OPTIONS.has(name) ? [] : [[str(name), run.doubt ? anything(run.doubt) : value] as const]));
  if (variables.length > 0) host.update({ addedFacts: new Map([...host.state.addedFacts, ...variables]) });
}

function meta({ host, frame, run }: Attempt, args: Dict): void {
  const what = str(args.get(FREE_FORM) ?? '').trim();
  if (what === 'end_role' && !host.context.setup.semantics.hasEndRole) {
    run.fault = { kind: 'arguments', phase: 'action', message: 'meta: end_role needs ansible-core 2.18' };
  } else if (what === 'flush_handlers' && frame.inHandlers) {
    run.fault = { kind: 'arguments', phase: 'action', message: 'a handler cannot flush the handlers' };
  } else if (what === 'clear_facts' && !run.doubt && isSimulated(host.state.gathered))
    host.update({ gathered: 'absent', addedFacts: new Map() });
  else if (/^end_(host|play|batch|role)$/.test(what)) {
    const ended = what === 'end_role' ? 'roleEnded' : 'ended';
    if (!host.state.ended) host.state.endedAt = host.state.time;
    if (run.doubt) host.state[ended] = weightier(host.state[ended], run.doubt);
    else host.halt = what === 'end_role' ? 'end_role' : 'end_host';
  }
}

const ACTIONS = new Map<string, (attempt: Attempt, args: Dict) => void>([
  ['set_fact', setFact],
  ['include_vars', includeVars],
  ['assert', assert],
  ['debug', debug],
  ['fail', fail],
  ['group_by', groupBy],
  ['add_host', addHost],
  ['meta', meta],
  ['validate_argument_spec', validateAction],
]);

export function act(attempt: Attempt, args: Dict): void {
  (attempt.task.inclusion ? resolveInclusion : (ACTIONS.get(attempt.module) ?? callModule))(attempt, args);
}
