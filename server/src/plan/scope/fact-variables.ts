import { cached, KeyedCache, perObject } from '../../base/cache';
import { FACT_DOCS, factPresence, MAGIC_VARIABLES, unrecordedKeys } from '../../catalog/facts';
import { factsFor, type Host } from '../../catalog/hosts';
import type { Semantics } from '../../catalog/semantics';
import type { UnsimulatedPlatform } from '../../catalog/unsimulated';
import { sharedName } from '../../jinja/cache';
import { fromJs } from '../../jinja/json';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { NO_VARS, valuesTable, type Definition, type VarTable } from '../../model/variables';
import type { HostState } from '../walk/host-state';

const PREFIX = 'ansible_';
const MAX_UNLISTED_FACTS = 5000;

const unknownFacts = new Map<string, Definition>();

/** One object for each name, so that what was computed from it on one host serves the next. */
function unknownFact(name: string, certain: boolean): Definition {
  if (unknownFacts.size > MAX_UNLISTED_FACTS) unknownFacts.clear();
  return cached(unknownFacts, `${certain}${name}`, () => {
    const cause = { kind: 'fact', text: `the real host's ${PREFIX}${name}`, variable: PREFIX + name } as const;
    return { name: PREFIX + name, value: new Unknown(cause, { type: FACT_DOCS.get(name)?.type, maybeUndefined: !certain }) };
  });
}

/**
 * True once a host's facts have been gathered. Before that they are unknown, since a cache may hold them, or `absent` where nothing can.
 * A platform that is not simulated has facts of which nothing is known.
 */
export type Gathered = boolean | 'absent' | UnsimulatedPlatform;

const NOT_GATHERED = new Unknown({ kind: 'fact', text: 'a fact cache, since no facts have been gathered yet' }, { maybeUndefined: true });
const NOT_SIMULATED = new Unknown({ kind: 'fact', text: 'the facts of a platform that is not simulated' }, { maybeUndefined: true });

export type Facts = Pick<FactVariables, 'gathered' | 'table' | 'dict' | 'certain' | 'possible'>;

/** A host's facts as variables, in both spellings. */
export class FactVariables {
  readonly table: VarTable;
  readonly dict: Dict;
  private readonly extended = new WeakMap<object, FactVariables>();

  constructor(
    private readonly host: Host,
    private readonly known: ReadonlyMap<string, Value>,
    readonly gathered: Gathered,
    private readonly isPartial: boolean,
    private readonly injected: boolean,
    /** Those of modules other than `setup`, which become variables without a prefix. */
    added: ReadonlyMap<string, Value> = new Map(),
  ) {
    const facts = new Dict([...known, ...added]);
    if (!host.real || gathered !== true) {
      facts.open = {
        cause: { kind: 'fact', text: "the real host's facts" },
        get: (key) => (typeof key === 'string' ? this.unrecorded(key)?.value : undefined),
      };
    }
    const topLevel = injected ? [...[...known].map(([name, value]): [string, Value] => [sharedName(PREFIX + name), value]), ...added] : [];
    this.dict = facts;
    this.table = valuesTable([...topLevel, ['ansible_facts', facts]]);
  }

  private unrecorded(name: string): Definition | undefined {
    if (this.gathered === 'absent') return undefined;
    if (this.gathered !== true) return { name: PREFIX + name, value: this.gathered ? NOT_SIMULATED : NOT_GATHERED };
    const presence = factPresence(this.host, name);
    return presence === 'absent' ? undefined : unknownFact(name, presence === 'present' && !this.isPartial);
  }

  /** A fact that every real host has, though the simulated one cannot say what it is. */
  certain(variable: string): Definition | undefined {
    return variable.startsWith(PREFIX) && FACT_DOCS.has(variable.slice(PREFIX.length)) ? this.possible(variable) : undefined;
  }

  /** Any other `ansible_*` name may be a fact too, unless something defines it. */
  possible(variable: string): Definition | undefined {
    if (!this.injected || !variable.startsWith(PREFIX)) return undefined;
    const name = variable.slice(PREFIX.length);
    const isNoFact = this.gathered !== true && MAGIC_VARIABLES.has(variable) && !FACT_DOCS.has(name);
    return isNoFact ? undefined : this.unrecorded(name);
  }

  with(added: ReadonlyMap<string, Value>): FactVariables {
    return added.size === 0
      ? this
      : cached(this.extended, added, () => new FactVariables(this.host, this.known, this.gathered, this.isPartial, this.injected, added));
  }
}

/** What there is while a playbook is loaded. */
export const NO_FACTS: Facts = { gathered: true, table: NO_VARS, dict: new Dict(), certain: () => undefined, possible: () => undefined };

const sharedValues = new Map<string, Value>();

/** Equal facts of different hosts are one object, for the same reason. */
function sharedValue({ real }: Host, name: string, json: unknown): Value {
  if (typeof json !== 'object' || json === null) return fromJs(json);
  const make = (): Value => {
    const value = fromJs(json);
    for (const [key, type] of real ? [] : unrecordedKeys(name, json)) {
      const cause = { kind: 'fact', text: `the real host's ${PREFIX}${name}.${key}`, variable: PREFIX + name } as const;
      if (value instanceof Dict && !value.has(key)) value.set(key, new Unknown(cause, { type }));
    }
    return value;
  };
  const text = JSON.stringify([real, name, json]);
  return text.length < 220 && sharedValues.size < MAX_UNLISTED_FACTS ? cached(sharedValues, text, make) : make();
}

const variablesOfHost = perObject<Host, KeyedCache<FactVariables>>(() => new KeyedCache());

export function factVariables(
  host: Host,
  semantics: Semantics,
  { gathered, someUngathered }: Pick<HostState, 'gathered' | 'someUngathered'>,
  injected: boolean,
): FactVariables {
  return variablesOfHost(host).get([semantics, gathered, someUngathered, injected], () => {
    const facts = gathered === true ? Object.entries(factsFor(host, semantics)) : [];
    return new FactVariables(
      host,
      new Map(facts.map(([name, value]) => [name, sharedValue(host, name, value)])),
      gathered,
      someUngathered,
      injected,
    );
  });
}
