/** The packages that tasks have installed so far. Adding to them copies nothing. */
export class Installed {
  constructor(
    private readonly latest: ReadonlySet<string> = new Set(),
    private readonly earlier?: Installed,
  ) {}

  with(names: ReadonlySet<string>): Installed {
    return names.size === 0 ? this : new Installed(names, this);
  }

  has(name: string): boolean {
    if (this.latest.has(name)) return true;
    for (let each = this.earlier; each; each = each.earlier) if (each.latest.has(name)) return true;
    return false;
  }

  *[Symbol.iterator](): Iterator<string> {
    yield* this.latest;
    for (let each = this.earlier; each; each = each.earlier) yield* each.latest;
  }
}
