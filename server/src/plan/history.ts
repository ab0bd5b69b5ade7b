import type { Cause } from '../jinja/unknown';
import type { Definition } from '../model/variables';

export interface Version {
  readonly definition: Definition;
  readonly time: number;
  /** Set if the assignment may not have happened; `otherwise` is then what holds without it. */
  readonly doubt: Cause | undefined;
  readonly otherwise: Version | undefined;
  readonly previous: Version | undefined;
}

/** Variables that tasks set. Every version is kept, so that a scope is only a point in time and nothing is copied. */
export class History {
  constructor(private readonly latest = new Map<string, Version>()) {}

  clone(): History {
    return new History(new Map(this.latest));
  }

  at(name: string, time: number): Version | undefined {
    let version = this.latest.get(name);
    while (version && version.time > time) version = version.previous;
    return version;
  }

  namesAt(time: number): string[] {
    return [...this.latest.keys()].filter((name) => this.at(name, time));
  }

  set(definition: Definition, time: number, doubt: Cause | undefined): void {
    const previous = this.latest.get(definition.name);
    this.latest.set(definition.name, { definition, time, doubt, otherwise: doubt && previous, previous });
  }

  namesSetAfter(time: number): string[] {
    return [...this.latest].flatMap(([name, version]) => (version.time > time ? [name] : []));
  }

  /** Puts in doubt, from `time` on, all that was set after `since`. */
  doubtSince(since: number, time: number, doubt: Cause): void {
    for (const [name, version] of this.latest) {
      if (version.time <= since) continue;
      const before = this.at(name, since);
      const chain = (each: Version | undefined): Version | undefined =>
        each && each.time > since ? { ...each, doubt, otherwise: each.doubt ? chain(each.otherwise) : before } : before;
      this.latest.set(name, { ...version, ...chain(version), time, previous: version });
    }
  }
}
