import { cached } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Cause } from '../../jinja/unknown';
import type { Definition } from '../../model/variables';
import type { Scope } from './scope';

export interface Version {
  readonly definition: Definition;
  /** The scope of the task that made it. */
  readonly setter: Scope | undefined;
  readonly time: number;
  /** Set if the assignment may not have happened; `otherwise` is then what holds without it. */
  readonly doubt: Cause | undefined;
  readonly otherwise: Version | undefined;
  readonly previous: Version | undefined;
}

export interface Stretch {
  readonly since: number;
  readonly until: number;
  readonly doubt: Cause;
}

/** Another history as it was at one moment, with some stretches of it in doubt. */
class Past {
  private readonly doubted = new Map<string, Version | undefined>();

  constructor(
    readonly history: History,
    private readonly time: number,
    private readonly stretches: readonly Stretch[],
  ) {}

  latest(name: string): Version | undefined {
    const version = this.history.at(name, this.time);
    return version && this.stretches.length > 0 ? cached(this.doubted, name, () => this.history.inDoubt(version, this.stretches)) : version;
  }
}

/** Variables that tasks set. Every version is kept, so that a scope is only a point in time and nothing is copied. */
export class History {
  private readonly own = new Map<string, Version>();
  /** Its own versions, in the order of time. */
  private readonly log: Version[] = [];

  constructor(
    private readonly past?: Past,
    /** The names that a `no_log` task has ever set. */
    public secrets: readonly string[] = [],
  ) {}

  /** A history that goes on by itself from `time`, with what was set during `stretches` in doubt. */
  fork(time: number, stretches: readonly Stretch[] = []): History {
    const addsNothing = this.past && this.own.size === 0 && stretches.length === 0;
    return new History(addsNothing ? this.past : new Past(this, time, stretches), this.secrets);
  }

  /** The tables of names that it looks in. They may hold names that were set after a fork. */
  private get tables(): readonly ReadonlyMap<string, unknown>[] {
    return [this.own, ...(this.past?.history.tables ?? [])];
  }

  at(name: string, time: number): Version | undefined {
    let version = this.own.get(name) ?? this.past?.latest(name);
    while (version && version.time > time) version = version.previous;
    return version;
  }

  namesAt(time: number): string[] {
    return collect(this.tables, (table) => [...table.keys()]).filter((name) => this.at(name, time));
  }

  namesSetAfter(time: number): string[] {
    return this.latestAfter(time).map(({ definition }) => definition.name);
  }

  /** The versions that were set after `time`, and still hold. */
  latestAfter(time: number): Version[] {
    const first = this.log.findLastIndex((version) => version.time <= time) + 1;
    return this.log.slice(first).filter((version) => this.own.get(version.definition.name) === version);
  }

  private add(version: Version): void {
    this.own.set(version.definition.name, version);
    this.log.push(version);
  }

  set(definition: Definition, time: number, doubt: Cause | undefined, setter: Scope | undefined): void {
    if (definition.secret && !this.secrets.includes(definition.name)) this.secrets = [...this.secrets, definition.name];
    const previous = this.at(definition.name, time);
    this.add({ definition, setter, time, doubt, otherwise: doubt && previous, previous });
  }

  /** Takes back what was set after `time`. A task that fails keeps none of the variables that its own conditions saw. */
  undo(time: number, isKept: (name: string) => boolean): void {
    const undone = this.log.splice(this.log.findLastIndex((version) => version.time <= time) + 1);
    for (const { definition, previous } of undone.toReversed()) {
      if (isKept(definition.name)) continue;
      if (previous) this.own.set(definition.name, previous);
      else this.own.delete(definition.name);
    }
    this.log.push(...undone.filter(({ definition }) => isKept(definition.name)));
  }

  /** A version as it stands if the stretches may not have happened. */
  inDoubt(version: Version, stretches: readonly Stretch[]): Version {
    const { definition, setter, time, previous } = version;
    const stretch = stretches.find(({ since, until }) => since < time && time <= until);
    if (!stretch) return version;
    const otherwise = version.doubt ? version.otherwise : this.at(definition.name, stretch.since);
    return { definition, setter, time, doubt: stretch.doubt, otherwise: otherwise && this.inDoubt(otherwise, stretches), previous };
  }

  /** Puts in doubt, from `time` on, what was set during a stretch. */
  doubt(stretch: Stretch, time: number): void {
    for (const version of this.latestAfter(stretch.since)) {
      const { definition, setter, doubt, otherwise } = this.inDoubt(version, [stretch]);
      this.add({ definition, setter, time, doubt, otherwise, previous: version });
    }
  }
}
