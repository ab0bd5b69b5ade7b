import type { Cause } from '../../jinja/unknown';
import type { Definition, VarTable } from '../../model/variables';
import type { Scope } from './scope';

/** Ansible's levels of variable precedence, lowest first. */
export type Level =
  | 'role default'
  | 'group var'
  | 'host var'
  | 'fact'
  | 'play var'
  | 'vars file'
  | 'role var'
  | 'block var'
  | 'task var'
  | 'include_vars'
  | 'set_fact'
  | 'role param'
  | 'include param'
  | 'extra var'
  | 'assumed'
  | 'magic'
  | 'loop';

/** A role's defaults and the inventory, which is there to replace them. */
export function isUsersLevel(level: Level | undefined): boolean {
  return level === 'role default' || level === 'group var' || level === 'host var';
}

/** Where options have their values: at the users' levels, and in a play. */
export function isOptionLevel(level: Level | undefined): boolean {
  return isUsersLevel(level) || level === 'play var' || level === 'vars file';
}

/** Given for one run, by `-e` or by a variant. */
export function isGivenLevel(level: Level | undefined): boolean {
  return level === 'extra var' || level === 'assumed';
}

export interface Layer {
  readonly level: Level;
  readonly table: VarTable;
  /** A vars file whose name needs the host, so that it is not there yet when the playbook is loaded. */
  readonly needsHost?: boolean;
}

export interface Binding {
  readonly level: Level;
  readonly definition: Definition;
  /** Set if the task that made it may not have run, so that the next binding may be the one in force. */
  readonly doubt?: Cause | undefined;
  /** The scope of the task that set or registered it. */
  readonly setter?: Scope | undefined;
}

/** Lists of layers have the winner first, and no empty table. */
export function layersOf(level: Level, ...tables: readonly VarTable[]): Layer[] {
  return tables.filter((table) => table.size > 0).map((table) => ({ level, table }));
}

export function over(level: Level, table: VarTable, below: readonly Layer[]): readonly Layer[] {
  return table.size === 0 ? below : [{ level, table }, ...below];
}
