import type { VarTable } from '../../model/variables';
import type { Frame } from './frame';
import type { Scope } from './scope';
import type { HostScope } from './host-scope';

/** Larger tables are remembered, so as not to go through them again. */
const FEW_NAMES = 4;

/**
 * The names that may differ between two scopes of one role in one play. Any other is a plain default or var of a role, or undefined, and
 * need not be asked for again.
 */
export class Changing {
  private readonly names = new Set<string>();
  private readonly tables = new Set<VarTable>();
  private hostScope: HostScope | undefined;
  private frame: Frame | undefined;
  private scope: Scope | undefined;

  /** `assigned` grows by itself, with every name that a task sets on any host. */
  constructor(private readonly assigned: ReadonlySet<string>) {}

  /** Grows whenever there is a further name. */
  get version(): number {
    return this.names.size + this.assigned.size;
  }

  has(name: string): boolean {
    return this.names.has(name) || this.assigned.has(name) || name.startsWith('ansible_') || name === 'environment';
  }

  /** Call it before asking about a scope. */
  note(scope: Scope): void {
    if (scope === this.scope) return;
    const { hostScope, frame, task, locals } = (this.scope = scope);
    if (hostScope !== this.hostScope) for (const table of (this.hostScope = hostScope).changing) this.add(table);
    if (frame !== this.frame) {
      this.frame = frame;
      for (const { table } of frame.params) this.add(table);
      for (const { table } of frame.vars) this.add(table);
    }
    if (task) this.add(task.vars);
    this.add(locals);
  }

  private add(table: VarTable): void {
    if (table.size === 0 || (table.size > FEW_NAMES && this.tables.has(table))) return;
    if (table.size > FEW_NAMES) this.tables.add(table);
    for (const name of table.keys()) this.names.add(name);
  }
}
