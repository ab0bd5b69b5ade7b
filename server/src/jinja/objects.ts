import { decided } from './coerce';
import { typeError } from './errors';
import { equals, repr } from './python';
import { Callable, PyObject, Undefined, type Dict, type Value } from './values';

export class Namespace extends PyObject {
  readonly typeName = 'Namespace';

  constructor(readonly members: Dict) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.members.get(name);
  }

  override repr(): string {
    return `<Namespace ${repr(this.members)}>`;
  }
}

/** The `loop` of a `for`. Calling it runs a recursive loop on other items. */
export class Loop extends Callable {
  index = 0;
  private lastSeen: Value[] | undefined;

  constructor(
    private readonly items: readonly Value[],
    private readonly depth: number,
    recurse: ((items: Value) => Value) | undefined,
  ) {
    super('loop', ([inner = null]) => {
      if (!recurse) throw typeError("only a loop marked 'recursive' can be called");
      return recurse(inner);
    });
  }

  private neighbour(name: string, at: number): Value {
    const item = this.items[at];
    return item === undefined ? new Undefined(name, { container: this, key: name }) : item;
  }

  private changed(values: Value[]): boolean {
    const before = this.lastSeen;
    this.lastSeen = values;
    return !before || !decided(equals(before, values));
  }

  override attribute(name: string): Value | undefined {
    const {
      index,
      items: { length },
    } = this;
    switch (name) {
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'revindex':
        return length - index;
      case 'revindex0':
        return length - index - 1;
      case 'first':
        return index === 0;
      case 'last':
        return index === length - 1;
      case 'length':
        return length;
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return this.neighbour(name, index - 1);
      case 'nextitem':
        return this.neighbour(name, index + 1);
      case 'cycle':
        return new Callable(name, (values) => values[index % values.length] ?? null);
      case 'changed':
        return new Callable(name, (values) => this.changed(values));
      default:
        return undefined;
    }
  }
}

export class Cycler extends PyObject {
  readonly typeName = 'Cycler';
  private at = 0;

  constructor(private readonly items: readonly Value[]) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const item = (at: number): Value => this.items[at % this.items.length] ?? null;
    if (name === 'next') return new Callable(name, () => item(this.at++));
    if (name === 'reset') return new Callable(name, () => ((this.at = 0), null));
    return name === 'current' ? item(this.at) : undefined;
  }
}
