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

export interface Stretch {
  readonly since: number;
  readonly until: number;
  readonly doubt: Cause;
}

/** Variables that tasks set. Every version is kept, so that a scope is only a point in time and nothing is copied. */
export class History {
  constructor(
    private readonly latest = new Map<string, Version>(),
    public hasSecrets = false,
  ) {}

  get size(): number {
    return this.latest.size;
  }

  names(): Iterable<string> {
    return this.latest.keys();
  }

  clone(): History {
    return new History(new Map(this.latest), this.hasSecrets);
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
    this.hasSecrets ||= definition.secret === true;
    const previous = this.latest.get(definition.name);
    this.latest.set(definition.name, { definition, time, doubt, otherwise: doubt && previous, previous });
  }

  namesSetAfter(time: number): string[] {
    return [...this.latest].flatMap(([name, version]) => (version.time > time ? [name] : []));
  }

  /** Puts in doubt, from `time` on, what was set during some stretches of time. */
  doubtDuring(stretches: readonly Stretch[], time: number): void {
    const earliest = Math.min(...stretches.map(({ since }) => since));
    for (const [name, version] of this.latest) {
      if (version.time <= earliest) continue;
      const chain = (each: Version | undefined): Version | undefined => {
        const stretch = each && stretches.find(({ since, until }) => since < each.time && each.time <= until);
        return each && stretch ? { ...each, doubt: stretch.doubt, otherwise: chain(each.doubt ? each.otherwise : this.at(name, stretch.since)) } : each;
      };
      const doubted = chain(version);
      if (doubted && doubted !== version) this.latest.set(name, { ...doubted, time, previous: version });
    }
  }
}
