import { cached, KeyedCache, perObject } from '../../base/cache';
import { isSecretName } from '../../base/secret-patterns';
import { Secrets } from '../../base/secrets';
import { TemplateError } from '../../jinja/errors';
import { mayHoldSecret, SecretTracker } from '../../jinja/secret-tracker';
import { Templar, type TemplarOptions } from '../../jinja/templar';
import type { Template } from '../../jinja/template';
import type { Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { ExpressionSite } from '../../model/expressions';
import type { Condition } from '../../model/keywords';
import { lowerItem, type Task } from '../../model/tasks';
import type { Definition } from '../../model/variables';
import { Evaluation } from '../scope/evaluation';
import { trailOf, type Frame } from '../scope/frame';
import type { Binding } from '../scope/layers';
import { readTemplate } from '../scope/lookups';
import { namesBehindArguments, namesBehindValue, namesInCondition, readsOf } from '../scope/reads';
import { recordReads, type Scope } from '../scope/scope';
import { hiddenNames, isNoLog, mayHoldSecrets } from '../scope/secrets';
import { expressionShown } from '../walk/debug';
import { conditionsOf, type HostPlan, type Run, type Step } from '../walk/steps';

// Plans hold real values, and the walk spends nothing on secrets. What is about to be shown is evaluated again, under watch.

export { maskedValue } from '../../jinja/secret-tracker';

type Evaluate = (templar: Templar) => unknown;

function quietly<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

/** The loops whose items a task may see, the outermost first. */
function loopsAround({ task, frame }: Scope): Value[] {
  const includes = trailOf(frame).flatMap(({ kind, node }) => (kind !== 'play' && node?.kind === 'map' ? (lowerItem(node) ?? []) : []));
  return [...includes.reverse(), task].flatMap((item) => (item?.kind === 'task' && item.loop ? [item.loop.value] : []));
}

/** A templar like `plain` that notes in `secrets` all that it meets. */
function watching(scope: Scope, plain: Templar, secrets: Secrets): { templar: Templar; tracker: SecretTracker } {
  const { variables } = plain;
  const hidesAll = isNoLog(scope);
  const seen = new Set<string>();
  const tracker = new SecretTracker(secrets, (template) => quietly(() => templar.expand(template)));
  let hasSeenLoops = false;
  const note = (name: string, raw: Value): void => {
    const [first, ...others] = scope.bindings(name);
    if (!first || first.level === 'fact' || first.level === 'magic') return;
    if (first.level === 'loop' && !hasSeenLoops) {
      hasSeenLoops = true;
      for (const loop of loopsAround(scope)) tracker.search(quietly(() => templar.expand(loop)) ?? null);
    }
    const certain = others.findIndex(({ doubt }) => !doubt);
    const possible = first.doubt ? [first, ...others.slice(0, certain < 0 ? undefined : certain + 1)] : [first];
    for (const binding of possible) if (isFact(binding)) secrets.addAll(secretsOfFact(binding));
    if (hidesAll || isSecretName(name) || possible.some(({ definition }) => definition.secret)) tracker.hide(raw);
    else tracker.search(raw);
  };
  const find = (name: string): Value | undefined => {
    const raw = variables.find(name);
    if (raw !== undefined && !seen.has(name) && seen.add(name)) note(name, raw);
    return raw;
  };
  const lookup: TemplarOptions['lookup'] = (name, terms, options, by) => {
    const result = plain.options.lookup?.(name, terms, options, by);
    // With variables of its own, a template is rendered by another templar.
    for (const term of name === 'template' && !seen.has(`\0${String(terms[0])}`) ? terms : []) {
      seen.add(`\0${String(term)}`);
      const template = typeof term === 'string' ? readTemplate(scope, term) : undefined;
      if (template) templar.renderPartly(template);
    }
    return result;
  };
  const templar: Templar = new Templar(
    { find, names: (pattern) => variables.names(pattern), ...(variables.keyed === undefined ? {} : { keyed: variables.keyed }) },
    { ...plain.options, lookup, memo: undefined, watcher: tracker },
  );
  return { templar, tracker };
}

function watch(scope: Scope, evaluations: readonly ((templar: Templar, tracker: SecretTracker) => unknown)[]): Secrets {
  const secrets = new Secrets();
  const evaluation = new Evaluation(scope);
  const watched = perObject((plain: Templar) => watching(scope, plain, secrets));
  for (const evaluate of evaluations) {
    evaluation.attempt((plain) => {
      const { templar, tracker } = watched(plain);
      const result = evaluate(templar, tracker);
      if (result !== undefined) tracker.search(result as Value);
    });
  }
  return secrets;
}

/** The secrets that an evaluation reads or makes, however indirectly. It may fail; what it met until then counts. */
export function secretsBehind(scope: Scope, evaluate: Evaluate): Secrets {
  return watch(scope, [evaluate]);
}

/** Whether the wording of a cause can hold a value, such as the name of a file or the term of a lookup. */
export function mayQuoteValues({ kind }: Cause): boolean {
  return kind === 'lookup' || kind === 'include' || kind === 'unmodelled' || kind === 'inventory';
}

const ofFact = new WeakMap<Definition, Secrets>();

type Fact = Binding & { readonly setter: Scope };

/** Whether a task made the value, which then no longer shows what it was made from. */
function isFact(binding: Binding | undefined): binding is Fact {
  return binding?.level === 'set_fact' && binding.setter !== undefined;
}

/** A registered result may repeat any of the task's arguments and items. */
function madeFrom({ definition: { name }, setter: { task } }: Fact): Value[] {
  const own = task?.register === name ? undefined : task?.args.get(name);
  return own !== undefined ? [own] : [task?.args ?? null, task?.loop?.value ?? null, ...(task?.computedArgs ?? [])];
}

function watchFact(fact: Fact): Secrets {
  const raws = madeFrom(fact);
  return isWorthWatching(fact.setter, raws, [])
    ? watch(
        fact.setter,
        raws.map((raw) => (templar: Templar) => templar.expand(raw)),
      )
    : new Secrets();
}

/** What went into a `set_fact` or a result. A loop can make a long chain of them, so this does not recurse along it. */
function secretsOfFact(fact: Fact): Secrets {
  return cached(ofFact, fact.definition, () => {
    const reads = new Map<string, Value | undefined>();
    return recordReads(reads, () => {
      const chain = new Map([[fact.definition, fact]]);
      for (const each of chain.values()) {
        for (const name of madeFrom(each).flatMap((raw) => [...namesBehindValue(each.setter, raw)])) {
          const earlier = each.setter.binding(name);
          if (isFact(earlier) && !ofFact.has(earlier.definition)) chain.set(earlier.definition, earlier);
        }
      }
      for (const each of [...chain.values()].reverse()) cached(ofFact, each.definition, () => watchFact(each));
      // These were read at other moments, and must not count as reads of an outcome that is being learnt.
      reads.clear();
      return ofFact.get(fact.definition) ?? new Secrets();
    });
  });
}

const runKey = perObject<Frame, (task: Task) => object>(() => perObject(() => ({})));

/** False if no secret can be in reach of some values and conditions. The plan has evaluated the same, so this is quick. */
function isWorthWatching(scope: Scope, raws: readonly Value[], conditions: readonly Pick<Condition, 'value'>[]): boolean {
  const all = [...new Set([...raws, ...loopsAround(scope)])];
  if (mayHoldSecrets(scope) || all.some(mayHoldSecret) || conditions.some(({ value }) => mayHoldSecret(value))) return true;
  return [...readsOf(scope, all, conditions)].some(([name, raw]) => {
    const binding = raw === undefined ? undefined : scope.binding(name);
    if (raw === undefined || !binding || binding.level === 'fact' || binding.level === 'magic') return false;
    return isSecretName(name) || mayHoldSecret(raw) || binding.doubt !== undefined || (isFact(binding) && !secretsOfFact(binding).isEmpty);
  });
}

function watchRun(step: Step, { scope, args }: Run): Secrets {
  const { task, frame } = step;
  const hidesAll = isNoLog(scope);
  const inArguments = (raw: Value) => (templar: Templar, tracker: SecretTracker) => {
    if (hidesAll) tracker.hide(raw);
    else tracker.search(raw);
    return templar.expand(raw);
  };
  const conditions = [...conditionsOf(step), ...task.that, ...task.failedWhen, ...task.changedWhen, ...task.until];
  const shown = step.module === 'debug' ? expressionShown(args) : undefined;
  const given = [task.loop?.value, task.args, shown, ...task.computedArgs, ...frame.moduleDefaults, task.moduleDefaults];
  const raws = [...given.filter((raw) => raw !== undefined), ...task.settings.map(({ value }) => value)];
  if (!isWorthWatching(scope, raws, conditions)) return new Secrets();
  return watch(scope, [
    ...raws.map(inArguments),
    ...conditions.map(
      ({ value }) =>
        (templar: Templar) =>
          templar.condition(value),
    ),
  ]);
}

const siteKey = perObject<Template, object>(() => ({}));

const keyUnder = perObject<object, KeyedCache<object>>(() => new KeyedCache());

/** Hosts meet the same secrets if they read the same values, and `no_log` hides the same variables on them. */
function shared(key: object, scope: Scope, compute: () => Secrets): Secrets {
  const { outcomes } = scope.hostScope;
  if (!outcomes) return compute();
  return outcomes.of(mayHoldSecrets(scope) ? keyUnder(key).get([isNoLog(scope), ...hiddenNames(scope)], () => ({})) : key, scope, compute);
}

const ofRun = new WeakMap<Run, Secrets>();

/** The secrets behind a run's loop, conditions and arguments. With `no_log`, that is every value that it reads or is given. */
export function secretsOfRun(step: Step, run: Run): Secrets {
  return cached(ofRun, run, () => {
    return shared(runKey(step.frame)(step.task), run.scope, () => watchRun(step, run));
  });
}

/** The secrets behind a piece of Jinja as it is written: a condition, a YAML string or a template file. */
export function secretsOfSite(scope: Scope, site: ExpressionSite): Secrets {
  const { mode, scalar, template } = site;
  const evaluate: Evaluate = (templar) =>
    mode === 'condition' ? templar.condition(template) : scalar ? templar.expand(template) : templar.renderPartly(template);
  const isQuiet = (): boolean => scalar !== undefined && mode === 'text' && !isWorthWatching(scope, [template], []);
  return shared(siteKey(template), scope, () => (isQuiet() ? new Secrets() : secretsBehind(scope, evaluate)));
}

export const secretsOfStep = perObject((step: Step) => Secrets.union(step.runs.map((run) => secretsOfRun(step, run))));

/** The variables that a plan's `no_log` tasks read, however indirectly. */
export const namesReadUnderNoLog = perObject(({ steps }: HostPlan): ReadonlySet<string> => {
  const namesOf = (step: Step, run: Run): string[] =>
    isNoLog(run.scope) ? [...namesBehindArguments(step, run), ...step.task.when.flatMap((each) => namesInCondition(run.scope, each))] : [];
  return new Set(steps.flatMap((step) => step.runs.flatMap((run) => namesOf(step, run))));
});
