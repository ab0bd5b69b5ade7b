import { cached, perObject } from '../../base/cache';
import { traitOfFact, type Trait } from '../../catalog/probes';
import { TemplateError } from '../../jinja/errors';
import type { Templar } from '../../jinja/templar';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import type { Definition } from '../../model/variables';
import { Evaluation } from '../scope/evaluation';
import { trailOf } from '../scope/frame';
import { isGivenLevel, isOptionLevel, type Binding } from '../scope/layers';
import { recordReads, type Scope } from '../scope/scope';
import { isNamesake } from '../scope/shared-unknowns';
import { deferredStep } from '../walk/deferred-step';
import { itemsOfLoop } from '../scope/loops';
import { allConditions, type Run, type Step } from '../walk/steps';
import { probeOf, type Probe } from './probes';

export type { Trait } from '../../catalog/probes';
export type { Probe, Subject } from './probes';

/** Where a value came from, through other variables, `set_fact`, `include_vars` and loops, and through the conditions of those tasks. */
export interface Provenance {
  readonly variables: ReadonlySet<string>;
  /** Without the prefix `ansible_`. `*` stands for all of `ansible_facts`. */
  readonly facts: ReadonlySet<string>;
  /** The variables that nothing defines. */
  readonly inputs: ReadonlySet<string>;
  /** The variables that are the user's to set: defaults, and those of plays and inventories. */
  readonly options: ReadonlySet<string>;
  /** The tasks whose registered results it read. */
  readonly probes: ReadonlySet<Probe>;
  /** What its facts and probes say of the kind of system. Empty if it cannot depend on that. */
  readonly traits: ReadonlySet<Trait>;
}

const FACT_NAME = /^ansible_(?:facts(?:\.|$))?/;

class Tracer implements Provenance {
  readonly variables = new Set<string>();
  readonly facts = new Set<string>();
  readonly inputs = new Set<string>();
  readonly options = new Set<string>();
  readonly probes = new Set<Probe>();
  readonly traits = new Set<Trait>();
  private readonly seen = new Set<Definition | Scope>();

  /** Follows all that `evaluate` reads. */
  trace(scope: Scope, evaluate: (evaluation: Evaluation) => unknown): this {
    const reads = new Map<string, Value | undefined>();
    recordReads(reads, () => evaluate(new Evaluation(scope)));
    const isKeyed = [...reads.keys()].some((name) => name.startsWith('ansible_facts.'));
    for (const [name, raw] of reads) if (name !== 'ansible_facts' || !isKeyed) this.variable(scope, name, raw);
    return this;
  }

  conditions(scope: Scope, conditions: readonly Pick<Condition, 'value'>[]): this {
    return this.trace(scope, (evaluation) => conditions.forEach((condition) => evaluation.decide(condition)));
  }

  private fact(name: string): void {
    const fact = name.replace(FACT_NAME, '') || '*';
    const trait = fact === '*' ? 'os' : traitOfFact(fact);
    this.facts.add(fact);
    if (trait) this.traits.add(trait);
  }

  private variable(scope: Scope, name: string, raw: Value | undefined): void {
    if (isNamesake(name, raw)) return;
    this.variables.add(name.replace(/\..*/, ''));
    if (name.startsWith('ansible_facts')) return this.fact(name);
    const bindings = scope.bindings(name);
    if (bindings.length === 0 && FACT_NAME.test(name) && traitOfFact(name.replace(FACT_NAME, ''))) this.fact(name);
    else if (bindings.length === 0 && raw === undefined) this.inputs.add(name);
    const certain = bindings.findIndex(({ doubt }) => !doubt);
    for (const binding of certain < 0 ? bindings : bindings.slice(0, certain + 1)) this.binding(scope, binding);
  }

  private binding(scope: Scope, { level, definition, setter }: Binding): void {
    if (this.seen.has(definition)) return;
    this.seen.add(definition);
    if (level === 'fact') this.fact(definition.name);
    else if (isOptionLevel(level) || isGivenLevel(level)) this.options.add(definition.name);
    else if (level === 'loop') this.loops(scope);
    else if (setter) this.assignment(setter, definition.name);
  }

  private loops(scope: Scope): void {
    const { task, frame } = scope;
    if (task?.loop) this.trace(scope, (evaluation) => task.loop && itemsOfLoop(task, task.loop, evaluation));
    for (const { task: include } of trailOf(frame)) {
      const loop = include?.loop;
      if (loop) this.trace(scope, (evaluation) => evaluation.expand(loop.value));
    }
  }

  /** `setter` is the scope of the task that set the variable. */
  private assignment(setter: Scope, name: string): void {
    const { task, frame } = setter;
    if (!task) return;
    const step = task.register === name ? deferredStep(setter).step : undefined;
    const probe = step && probeOf(step);
    if (probe) this.probes.add(probe);
    for (const trait of probe?.traits ?? []) this.traits.add(trait);
    if (!probe) this.trace(setter, (evaluation) => evaluation.expand(task.args.get(name) ?? task.args));
    if (this.seen.has(setter)) return;
    this.seen.add(setter);
    this.conditions(setter, allConditions({ frame, task }));
    this.fileChoices(setter);
  }

  /** What chose the task files around a task, as `{{ ansible_os_family }}.yml` does. */
  fileChoices(scope: Scope): this {
    for (const { task: include } of trailOf(scope.frame)) if (include) this.trace(scope, (evaluation) => evaluation.expand(include.args));
    return this;
  }
}

/** Of any evaluation, such as a part of an expression or a template. It may fail; what it read until then counts. */
export function provenanceOf(scope: Scope, evaluate: (templar: Templar) => unknown): Provenance {
  return new Tracer().trace(scope, (evaluation) => evaluation.attempt(evaluate));
}

export function provenanceOfVariable(scope: Scope, name: string): Provenance {
  return provenanceOf(scope, (templar) => templar.variable(name));
}

export function provenanceOfConditions(scope: Scope, conditions: readonly Pick<Condition, 'value'>[]): Provenance {
  return new Tracer().conditions(scope, conditions);
}

const ofRuns = perObject<Run, Map<string, Provenance>>(() => new Map());

/** Of what decides whether a run happens: its conditions, those around it, and the choice of the files that it is in. */
export function provenanceOfGuards(step: Step, run: Run): Provenance {
  return cached(ofRuns(run), 'guards', () => new Tracer().conditions(run.scope, allConditions(step)).fileChoices(run.scope));
}

/** Of a run's loop and arguments. */
export function provenanceOfArguments({ task }: Step, run: Run): Provenance {
  return cached(ofRuns(run), 'arguments', () =>
    new Tracer().trace(run.scope, (evaluation) => {
      for (const raw of [task.args, ...task.computedArgs]) if (evaluation.expand(raw) instanceof TemplateError) break;
    }),
  );
}

/** Whether it could come out otherwise on another operating system. The architecture is no part of that. */
export function dependsOnSystem({ traits }: Provenance): boolean {
  return traits.size > (traits.has('architecture') ? 1 : 0);
}
