import { Float } from '../base/scalars';
import type { Value } from './values';

/** Fewer keys are found faster by going through them. */
const INDEXED_FROM = 9;

/** What stands for a key in a JS Map or Set, so that keys that Python finds equal collide. */
export function slotOf(key: Value): unknown {
  if (typeof key === 'string' || typeof key === 'number') return key;
  if (typeof key === 'boolean') return Number(key);
  if (key instanceof Float) return key.value;
  if (Array.isArray(key)) {
    return `\0(${key
      .map(slotOf)
      .map((slot) => (typeof slot === 'string' ? JSON.stringify(slot) : String(slot)))
      .join()})`;
  }
  return key;
}

/** A dict's keys, in order. Copies and expansions of a dict share them until one gains or loses a key. */
export class Keys {
  #isShared = false;
  #index: Map<unknown, number> | undefined;

  constructor(
    readonly all: Value[] = [],
    private readonly slots: unknown[] = [],
  ) {}

  /** -1 if it is absent. */
  positionOf(key: Value): number {
    const { slots } = this;
    if (slots.length < INDEXED_FROM) return slots.indexOf(slotOf(key));
    this.#index ??= new Map(slots.map((slot, position) => [slot, position]));
    return this.#index.get(slotOf(key)) ?? -1;
  }

  shared(): Keys {
    this.#isShared = true;
    return this;
  }

  /** The keys that are safe to change. */
  own(): Keys {
    return this.#isShared ? new Keys([...this.all], [...this.slots]) : this;
  }

  add(key: Value): void {
    const slot = slotOf(key);
    this.#index?.set(slot, this.slots.length);
    this.all.push(key);
    this.slots.push(slot);
  }

  remove(position: number): void {
    const [slot] = this.slots.splice(position, 1);
    this.all.splice(position, 1);
    if (position === this.slots.length) this.#index?.delete(slot);
    else this.#index = undefined;
  }
}
