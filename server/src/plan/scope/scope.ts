import { KeyedCache, perObject } from '../../base/cache';
import { LIMITS } from '../../base/limits';
import type { Host } from '../../catalog/hosts';
import { isGlobal } from '../../jinja/globals';
import type { Regex } from '../../jinja/regex';
import { Templar, type Variables } from '../../jinja/templar';
import type { Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { mergeHashes } from '../../model/hash-merge';
import type { Task } from '../../model/tasks';
import { hasTemplates, parseYamlValue } from '../../model/values';
import { mergeTables, NO_VARS, type Definition, type VarTable } from '../../model/variables';
import { mayHavePlugin } from '../../project/own-plugins';
import { DELEGATED_FACTS, withDelegatedFacts } from './delegated-facts';
import type { Facts } from './fact-variables';
import type { Frame } from './frame';
import type { History } from './history';
import { hostvarsIn } from './hostvars';
import type { Binding, Layer, Level } from './layers';
import { pathKind, projectLookup, readIncluded, searchPathOf } from './lookups';
import { FALLBACK_MAGIC } from './magic-variables';
import { namesMatching } from './matching-names';
import { anything, namesakeOf, perhapsAssigned } from './shared-unknowns';
import type { HostScope } from './host-scope';

const FACTS = 'ansible_facts';
const FACT_KEY = `${FACTS}.`;

/** What could not be followed leaves none of these behind. */
const NEVER_LENT = new Set(['omit', 'vars', 'item']);

/** Returns true to stop the search. */
type Visit = (definition: Definition, level: Level, doubt?: Cause, setter?: Scope) => boolean;

function inTable(table: VarTable, level: Level, name: string, visit: Visit): boolean {
  const definition = table.size === 0 ? undefined : table.get(name);
  return definition !== undefined && visit(definition, level);
}

function inLayers(layers: readonly Layer[], name: string, visit: Visit): boolean {
  for (let at = 0; at < layers.length; at++) {
    const { table, level } = layers[at] as Layer;
    const definition = table.get(name);
    if (definition && visit(definition, level)) return true;
  }
  return false;
}

function inFacts(facts: Facts, name: string, visit: Visit): boolean {
  const definition = facts.table.get(name) ?? facts.certain(name);
  return definition !== undefined && visit(definition, 'fact');
}

function inHistory(history: History, time: number, level: Level, name: string, visit: Visit): boolean {
  for (let version = history.at(name, time); version; version = version.otherwise)
    if (visit(version.definition, level, version.doubt, version.setter)) return true;
  return false;
}

function holdsResult(binding: Binding | undefined): boolean {
  return binding?.level === 'set_fact' && hasTemplates(binding.setter?.task?.args.get(binding.definition.name) ?? null);
}

/** Ansible gathers each of these levels into one dict before it merges anything, so within them a value replaces another. */
const UNMERGED: Partial<Record<Level, string>> = {
  'task var': 'task',
  'block var': 'task',
  'include param': 'include',
  'play var': 'play',
};

function mergeable(bindings: readonly Binding[]): Binding[] {
  const groups = bindings.map(({ level }) => UNMERGED[level]);
  return bindings.filter((_, at) => groups[at] === undefined || groups[at] !== groups[at - 1]);
}

function environmentOf(frame: Frame, task: Task): Value {
  return environments(frame).get([task], () => [...frame.environment, task.environment ?? []].flat());
}

const environments = perObject<Frame, KeyedCache<Value>>(() => new KeyedCache());

// `find` is the hottest path of the planner, so its visitor is made once and reports through these.
let found: Definition | undefined;
let foundInDoubt = false;
const takeFirst: Visit = (definition, _level, doubt) => {
  found = definition;
  foundInDoubt = doubt !== undefined;
  return true;
};

let recording: Map<string, Value | undefined> | undefined;

export const isRecording = (): boolean => recording !== undefined;

/** Notes in `reads` what any scope is asked for while `compute` runs, with the first answer for each name. */
export function recordReads<T>(reads: Map<string, Value | undefined>, compute: () => T): T {
  try {
    return recordReadsApart(reads, compute);
  } finally {
    if (recording) for (const [name, raw] of reads) if (!recording.has(name)) recording.set(name, raw);
  }
}

/** As `recordReads`, for what is evaluated in another scope, so that it does not count among the reads of what is around it. */
export function recordReadsApart<T>(reads: Map<string, Value | undefined>, compute: () => T): T {
  const outer = recording;
  recording = reads;
  try {
    return compute();
  } finally {
    recording = outer;
  }
}

/** The variables that a task sees on one host at one moment. It never changes, so it can be asked again long after the plan was made. */
export class Scope implements Variables {
  constructor(
    readonly hostScope: HostScope,
    readonly frame: Frame,
    private readonly time: number,
    readonly task: Task | undefined,
    /** Loop variables, and whatever else is laid over all the rest. */
    readonly locals: VarTable = NO_VARS,
  ) {}

  get keyed(): string {
    return FACTS;
  }

  get host(): Host {
    return this.hostScope.host;
  }

  with(locals: VarTable): Scope {
    return new Scope(
      this.hostScope,
      this.frame,
      this.time,
      this.task,
      this.locals.size === 0 ? locals : mergeTables([this.locals, locals]),
    );
  }

  /** With a cause, any name that nothing defines is unknown. Without one, what could not be followed has defined nothing. */
  withUncertainty(uncertain: Cause | undefined): Scope {
    const hostScope = { ...this.hostScope, uncertain, outcomes: undefined };
    return new Scope(hostScope, this.frame, this.time, this.task, this.locals);
  }

  /** Ansible's precedence, highest first. */
  private search(name: string, visit: Visit): boolean {
    const { hostScope, frame, time, task } = this;
    hostScope.reads?.names.add(name);
    const { role } = frame;
    const taskVars = task?.vars ?? NO_VARS;
    const areParams = taskVars.size > 0 && task?.inclusion?.dynamic === true;
    const mayBeAssigned = hostScope.context.assigned.has(name);
    return (
      inTable(this.locals, 'loop', name, visit) ||
      inLayers(hostScope.top, name, visit) ||
      (role !== undefined && inTable(role.magic, 'magic', name, visit)) ||
      (areParams && inTable(taskVars, 'include param', name, visit)) ||
      inLayers(frame.params, name, visit) ||
      (role !== undefined && inLayers(role.params, name, visit)) ||
      (mayBeAssigned && inHistory(hostScope.setFacts, time, 'set_fact', name, visit)) ||
      (mayBeAssigned && inHistory(hostScope.includedVars, time, 'include_vars', name, visit)) ||
      (!areParams && inTable(taskVars, 'task var', name, visit)) ||
      inLayers(frame.vars, name, visit) ||
      (role !== undefined && inLayers(role.vars, name, visit)) ||
      inLayers(hostScope.play, name, visit) ||
      inFacts(hostScope.facts, name, visit) ||
      inLayers(hostScope.inventory, name, visit) ||
      (role !== undefined && inLayers(role.defaults, name, visit)) ||
      inLayers(hostScope.playDefaults, name, visit)
    );
  }

  /** The definition of a name that wins. */
  binding(name: string): Binding | undefined {
    let first: Binding | undefined;
    this.search(name, (definition, level, doubt, setter) => {
      first = { definition, level, doubt, setter };
      return true;
    });
    return first;
  }

  defines(name: string): boolean {
    return this.search(name, () => true);
  }

  /** The definitions of a name that are in scope: the one that wins, then those that it overrides, up to one past the limit. */
  bindings(name: string): Binding[] {
    const bindings: Binding[] = [];
    this.search(name, (definition, level, doubt, setter) => {
      if (!bindings.some((each) => each.definition === definition)) bindings.push({ definition, level, doubt, setter });
      return bindings.length > LIMITS.doubtfulAssignments;
    });
    return bindings;
  }

  private unbound(name: string): Value | undefined {
    if (isGlobal(name)) return namesakeOf(name);
    const { facts, uncertain, reads } = this.hostScope;
    const possible = FALLBACK_MAGIC.get(name) ?? facts.possible(name);
    if (possible || !uncertain || NEVER_LENT.has(name)) return possible?.value;
    // An encrypted file is taken to define only the names that nothing else does, on any host.
    const [role] = uncertain.kind === 'vault' ? this.frame.roles : [];
    if (role && reads) for (const file of role.yamlFiles) reads.files.add(file);
    return role?.assigned('vars').has(name) || role?.assigned('tasks').has(name) ? undefined : anything(uncertain);
  }

  /** A variable before templating. */
  find(name: string): Value | undefined {
    const raw = name[FACTS.length] === '.' && name.startsWith(FACT_KEY) ? this.fact(name.slice(FACT_KEY.length)) : this.resolve(name);
    if (recording && !recording.has(name)) recording.set(name, raw);
    return raw;
  }

  private fact(key: string): Value | undefined {
    const facts = this.resolve(FACTS);
    return facts instanceof Dict && (facts === this.hostScope.facts.dict || !hasTemplates(facts)) ? facts.get(key) : undefined;
  }

  private resolve(name: string): Value | undefined {
    // It is Ansible's own, and hides a variable of that name.
    if (name === 'environment' && this.task && !this.locals.has(name)) return environmentOf(this.frame, this.task);
    if (!this.search(name, takeFirst) || !found) return name === 'ansible_search_path' ? searchPathOf(this) : this.unbound(name);
    if (name === 'hostvars' && !this.locals.has(name))
      return withDelegatedFacts(hostvarsIn(this) ?? found.value, this.find(DELEGATED_FACTS));
    const merges = this.hostScope.mergesHashes && found.value instanceof Dict && name !== FACTS && !this.locals.has(name);
    return foundInDoubt || merges ? this.combined(name, merges) : found.value;
  }

  /** Of a name whose first definition does not hide the others. */
  private combined(name: string, merges: boolean): Value | undefined {
    const bindings = merges ? mergeable(this.bindings(name)) : this.bindings(name);
    const certain = merges ? -1 : bindings.findIndex(({ doubt }) => !doubt);
    const candidates = certain < 0 ? bindings : bindings.slice(0, certain + 1);
    const [latest] = bindings;
    if (latest?.doubt && candidates.length > LIMITS.doubtfulAssignments) return anything(latest.doubt);
    return candidates.reduceRight<Value | undefined>(
      (lower, { definition, doubt }) => {
        const value = merges ? mergeHashes(lower, definition.value) : definition.value;
        return doubt ? perhapsAssigned({ name, value }, lower, doubt) : value;
      },
      merges ? undefined : this.unbound(name),
    );
  }

  names(pattern?: Regex): Set<string> {
    const { hostScope, frame, time, task } = this;
    recording?.set(EVERY_NAME, undefined);
    hostScope.reads?.names.add(EVERY_NAME);
    const layers = [
      hostScope.play,
      hostScope.playDefaults,
      frame.role?.params ?? [],
      frame.role?.vars ?? [],
      frame.role?.defaults ?? [],
    ].flat();
    const around = [...frame.params, ...frame.vars].map(({ table }) => table);
    const tables = [
      this.locals,
      task?.vars ?? NO_VARS,
      ...around,
      hostScope.facts.table,
      ...hostScope.changing,
      frame.role?.magic ?? NO_VARS,
      ...layers.map(({ table }) => table),
    ];
    const mayBeAssigned = !pattern || namesMatching(hostScope.context.assigned, pattern).length > 0;
    const names = new Set(mayBeAssigned ? [...hostScope.setFacts.namesAt(time), ...hostScope.includedVars.namesAt(time)] : []);
    for (const table of tables) for (const name of pattern ? namesMatching(table, pattern) : table.keys()) names.add(name);
    names.delete(DELEGATED_FACTS);
    return names;
  }

  /** An evaluator over these variables. Its methods throw a `TemplateError`. */
  templar(variables: Variables = this): Templar {
    const { setup, memo } = this.hostScope.context;
    return new Templar(variables, {
      dialect: setup.semantics.dialect,
      parseYaml: parseYamlValue,
      lookup: (name, terms, options, templar) => projectLookup(this, { name, terms, options, templar }),
      pathKind: (path) => pathKind(setup.project, path),
      readTemplate: (name, outermost) => readIncluded(this, name, outermost, 'lookup'),
      mayHavePlugin: (kind, name) => mayHavePlugin(setup.project, kind, name),
      holdsResult: (name) => holdsResult(this.binding(name)),
      memo,
    });
  }
}

/** Stands among the names that were read, when all of them were listed. */
export const EVERY_NAME = '*';
