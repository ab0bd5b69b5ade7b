import { groupBy } from '../../base/cache';
import { dirName } from '../../base/paths';
import { TemplateError } from '../../jinja/errors';
import { repr } from '../../jinja/python';
import type { Templar } from '../../jinja/templar';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { hasTemplates } from '../../model/values';
import { mergeTables, tableOf, valuesTable, type Definition, type VarTable } from '../../model/variables';
import { hostTablesOf } from '../../project/inventory-source';
import { Evaluation } from '../scope/evaluation';
import { hostvarsAs } from '../scope/hostvars';
import type { Scope } from '../scope/scope';
import { systemsOfDelegate } from '../setup/delegates';
import { fleetsOf } from '../setup/fleets';
import { hostVariant } from '../setup/host-choice';
import { hostsOfKinds } from '../setup/hosts-of-target';
import type { Kind } from '../setup/machine-hosts';
import type { Scenario } from '../setup/scenario';
import { callSiteOn, setUp as setUpKinds, type Setup, type Target } from '../setup/setup';
import { PlanContext } from '../walk/context';
import { itemsOfLoop } from '../scope/loops';
import { planHost } from '../walk/plan-host';
import { allConditions, type HostPlan, type Step } from '../walk/steps';
import { provenanceOf, provenanceOfConditions, type Provenance } from './provenance';

// Machines with the same groups and system may still differ in their plans, by their names and their own variables. One of them is
// planned, and only the expressions that read such things are evaluated again for the others.

/** Something that a plan evaluated. Machines that give the same answers to all of them have the same plan. */
interface Question {
  readonly scope: Scope;
  readonly provenance: Provenance;
  answer(evaluation: Evaluation): string;
}

function shown(value: Value | TemplateError): string {
  return value instanceof TemplateError ? 'fails' : value instanceof Unknown ? 'unknown' : repr(value);
}

function aboutCondition(scope: Scope, condition: Condition): Question {
  return { scope, provenance: provenanceOfConditions(scope, [condition]), answer: (evaluation) => shown(evaluation.decide(condition)) };
}

/** `isDeciding`: the value itself is a part of the plan. Otherwise it matters only whether it can be made. */
function aboutValue(scope: Scope, raw: Value | undefined, isDeciding: boolean): Question[] {
  if (raw === undefined || !hasTemplates(raw)) return [];
  const answer = (evaluation: Evaluation): string =>
    ((value) => (isDeciding || value instanceof TemplateError ? shown(value) : ''))(evaluation.expand(raw));
  return [{ scope, provenance: provenanceOf(scope, (templar) => templar.expand(raw)), answer }];
}

/** A task that is delegated to the machine itself acts there. Of any other delegate, only the system matters. */
function aboutDelegate(scope: Scope, raw: Value | undefined, systemsOf: (delegate: Value) => string): Question[] {
  if (raw === undefined) return [];
  const where = (templar: Templar): string => {
    const delegate = templar.expand(raw);
    return templar.variable('inventory_hostname') === delegate ? 'itself' : systemsOf(delegate);
  };
  return [{ scope, provenance: provenanceOf(scope, where), answer: (evaluation) => shown(evaluation.attempt(where)) }];
}

function aboutLoop({ task, scope }: Step, isDeciding: boolean): Question[] {
  const { loop } = task;
  if (!loop || !hasTemplates(loop.value)) return [];
  const answer = (evaluation: Evaluation): string => {
    const items = itemsOfLoop(task, loop, evaluation);
    return items instanceof TemplateError ? 'fails' : isDeciding ? shown(evaluation.expand(loop.value)) : String(items.length);
  };
  return [{ scope, provenance: provenanceOf(scope, (templar) => templar.expand(loop.value)), answer }];
}

function questionsOf(step: Step, systemsOf: (delegate: Value) => string): Question[] {
  const { task, frame, module, runs } = step;
  const isDeciding = task.inclusion !== undefined || /^(include_vars|group_by)$/.test(module) || runs.some(({ packages }) => packages);
  return [
    ...aboutLoop(step, isDeciding || task.when.length > 0),
    ...runs.flatMap(({ scope, skippedBy }) => [
      ...[...allConditions(step), ...(skippedBy ? [] : [...task.that, ...task.failedWhen])].map((condition) =>
        aboutCondition(scope, condition),
      ),
      ...(skippedBy
        ? []
        : [...aboutValue(scope, task.args, isDeciding), ...aboutDelegate(scope, task.delegateTo ?? frame.delegateTo, systemsOf)]),
    ]),
  ];
}

/** Answers a plan's questions as another machine of its kind would. */
class Machines {
  /** The names whose values may differ between the machines. */
  private readonly own: ReadonlySet<string>;
  private readonly tables: ReadonlyMap<string, VarTable>;

  constructor(
    private readonly setup: Setup,
    private readonly plan: HostPlan,
    names: readonly string[],
  ) {
    const folder = dirName(setup.role ? (callSiteOn(setup, plan.host)?.playbook ?? setup.path) : setup.path);
    const tableFor = (name: string): VarTable =>
      mergeTables([
        ...hostTablesOf(setup.project, setup.inventory, folder, name),
        valuesTable([
          ['inventory_hostname', name],
          ['inventory_hostname_short', name.replace(/\..*/, '')],
        ]),
      ]);
    this.tables = new Map(names.map((name) => [name, tableFor(name)]));
    this.own = new Set([...this.tables.values()].flatMap((table) => [...table.keys()]));
  }

  private mayDiffer({ variables, facts }: Provenance): boolean {
    return (this.plan.host.real && facts.size > 0) || [...variables].some((name) => this.own.has(name));
  }

  /** Each with the tasks that set what it reads, which may lie on the way to the role. */
  get questions(): Question[] {
    const systemsOf = (delegate: Value): string =>
      String(systemsOfDelegate(this.setup, this.plan.host, delegate, undefined)?.hosts.map(({ id }) => id));
    const direct = this.plan.steps.flatMap((step) => questionsOf(step, systemsOf)).filter(({ provenance }) => this.mayDiffer(provenance));
    const setters = new Set(
      direct.flatMap(({ scope, provenance }) => [...provenance.variables].flatMap((name) => scope.binding(name)?.setter ?? [])),
    );
    const ofSetters = [...setters].flatMap((scope) =>
      scope.task ? allConditions({ frame: scope.frame, task: scope.task }).map((condition) => aboutCondition(scope, condition)) : [],
    );
    return [...direct, ...ofSetters.filter(({ provenance }) => this.mayDiffer(provenance))];
  }

  /** The scope as the machine would have it, as far as some variables go. */
  private scopeFor(machine: string, scope: Scope, names: ReadonlySet<string>, seen: readonly Scope[]): Scope {
    const changed = [...names].flatMap((name): Definition[] => {
      const { hostvars } = scope.hostScope;
      if (name === 'hostvars') return hostvars ? [{ name, value: hostvarsAs(scope, hostvars, machine) }] : [];
      const binding = scope.binding(name);
      const { level, setter } = binding ?? {};
      if (level === 'magic' || level === 'host var') return [this.tables.get(machine)?.get(name) ?? []].flat();
      const raw = setter?.task?.args.get(name);
      if (level !== 'set_fact' || !setter || raw === undefined || !hasTemplates(raw) || seen.includes(setter)) return [];
      const value = new Evaluation(this.scopeFor(machine, setter, names, [...seen, setter])).expand(raw);
      return value instanceof TemplateError ? [] : [{ name, value }];
    });
    return scope.with(tableOf(changed));
  }

  answers(machine: string, questions: readonly Question[]): string {
    const recorded = this.plan.host.real ? fleetsOf(this.setup.project, this.setup.inventory).declared.recorded.get(machine) : undefined;
    return questions
      .map(({ scope, provenance: { variables, facts }, answer }) => {
        const factsRead = recorded ? JSON.stringify([...facts].map((name) => (name === '*' ? machine : recorded.host.facts[name]))) : '';
        return answer(new Evaluation(this.scopeFor(machine, scope, variables, []))) + factsRead;
      })
      .join('\0');
  }
}

function withKinds(setup: Setup, kinds: readonly Kind[]): Setup {
  const chosen = hostsOfKinds(setup, kinds);
  return { ...setup, ...chosen, hosts: chosen.hosts.map((host) => hostVariant(host, setup.scenario)) };
}

/** The machines that answer as a kind's first one does come first. The others have yet to be planned. */
function partition(trial: Setup, context: PlanContext, kind: Kind, index: number): Kind[] {
  const ids = trial.fleet.members[index]?.hosts.map(({ id }) => id) ?? [];
  const askers = trial.hosts
    .filter(({ id }) => ids.includes(id))
    .map((host) => new Machines(trial, planHost(context, host), kind.machines))
    .map((machines) => ({ machines, questions: machines.questions }));
  const answersOf = (name: string): string => askers.map(({ machines, questions }) => machines.answers(name, questions)).join('\n');
  return [...groupBy(kind.machines, answersOf).values()].map((machines) => ({ ...kind, machines }));
}

/** Makes every choice for a target. Throws an `InputError` if the scenario names something that does not exist. */
export function setUp(target: Target, scenario: Scenario): Setup {
  const setup = setUpKinds(target, scenario);
  if (!setup.kinds?.some(({ machines }) => machines.length > 1)) return setup;
  const settled: Kind[] = [];
  let open = setup.scenario.eachMachine
    ? setup.kinds.flatMap((kind) => kind.machines.map((name) => ({ ...kind, machines: [name] })))
    : setup.kinds;
  while (open.length > 0) {
    settled.push(...open.filter(({ machines }) => machines.length === 1));
    const several = open.filter(({ machines }) => machines.length > 1);
    const trial = withKinds(setup, several);
    const context = new PlanContext(trial);
    const parts = several.map((kind, index) => partition(trial, context, kind, index));
    settled.push(...parts.flatMap((each) => each.slice(0, 1)));
    open = parts.flatMap((each) => each.slice(1));
  }
  const order = new Map([...(setup.inventory?.inventory.hosts.keys() ?? [])].map((name, index) => [name, index]));
  const placeOf = ({ machines: [name = ''] }: Kind): number => order.get(name) ?? 0;
  return withKinds(
    setup,
    settled.sort((a, b) => placeOf(a) - placeOf(b)),
  );
}
