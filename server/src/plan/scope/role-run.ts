import { cached, perObject } from '../../base/cache';
import type { Semantics } from '../../catalog/semantics';
import { repr } from '../../jinja/python';
import { isTemplated, Template } from '../../jinja/template';
import { Dict, type Value } from '../../jinja/values';
import { combineTables } from '../../model/hash-merge';
import type { RoleCall } from '../../model/role-meta';
import { literalArgument, type Task } from '../../model/tasks';
import { textOf } from '../../model/values';
import { NO_VARS, valuesTable, type VarTable } from '../../model/variables';
import { ROLE_PARTS, type Role } from '../../project/role';
import { collectionOf, findRole } from '../../project/role-lookup';
import type { YamlDocument } from '../../yaml/nodes';
import { layersOf, type Layer } from './layers';

/** What `tasks_from` and its like choose. */
export type RoleParts = Readonly<Partial<Record<'tasks' | 'vars' | 'defaults' | 'handlers', string | undefined>>>;

export function rolePartsOf(argument: (name: string) => string | undefined): RoleParts {
  return {
    tasks: argument('tasks_from'),
    vars: argument('vars_from'),
    defaults: argument('defaults_from'),
    handlers: argument('handlers_from'),
  };
}

export const writtenParts = perObject((call: RoleCall | Task) =>
  rolePartsOf((name) => (call.kind === 'task' ? literalArgument(call, name) : undefined)),
);

export function runKey({ path }: Role, { tasks, vars, defaults, handlers }: RoleParts): string {
  return (tasks ?? vars ?? defaults ?? handlers) === undefined ? path : [path, tasks, vars, defaults, handlers].join('\0');
}

export interface RoleContext {
  readonly semantics: Semantics;
  readonly playbookFolder: string;
  readonly collections: readonly string[];
}

/** Variables that a play's roles give to all its tasks. */
export interface Lent {
  readonly vars: readonly Layer[];
  readonly defaults: readonly Layer[];
}

/** A list of tables, which goes when one of them does. */
interface Merge {
  readonly followedBy: (table: VarTable) => Merge;
  table?: VarTable;
}

const newMerge = (): Merge => ({ followedBy: perObject(newMerge) });
const [REPLACING, MERGING] = [newMerge(), newMerge()];

/** Each role of a play is planned in a context of its own, after each edit, and all of them merge the same thousands of variables. */
function mergedOnce({ project }: Role, tables: readonly VarTable[]): VarTable {
  const mergesHashes = project.ansibleConfig?.hashMerge === true;
  const filled = tables.filter(({ size }) => size > 0);
  const merge = filled.reduce((some, table) => some.followedBy(table), mergesHashes ? MERGING : REPLACING);
  return (merge.table ??= combineTables(filled, mergesHashes));
}

/** Equal for values that Python takes to be equal, however they are written. */
function canonical(value: Value): unknown {
  if (value instanceof Template) return repr(value.source);
  if (Array.isArray(value)) return value.map(canonical);
  return value instanceof Dict
    ? {
        dict: value
          .entries()
          .map(([key, each]) => JSON.stringify([repr(key), canonical(each)]))
          .sort(),
      }
    : repr(value);
}

export const canonicalTable = (table: VarTable): unknown =>
  canonical(new Dict([...table.values()].map(({ name, value }) => [name, value])));

function calledAs(call: RoleCall | Task | undefined): string {
  return (call?.kind === 'task' ? literalArgument(call, call.inclusion?.argument ?? '') : textOf(call?.nameNode)) ?? '';
}

interface Dependency {
  readonly role: Role;
  readonly call: RoleCall;
}

/** A role as one place calls it. It is the same on every host, and shared by them. */
export class RoleRun {
  readonly params: readonly Layer[];
  readonly vars: readonly Layer[];
  readonly defaults: readonly Layer[];
  readonly magic: VarTable;
  readonly collection: string | undefined;
  /** As its call spells it, without a collection. */
  readonly name: string;
  /** Those that its own call gives it. */
  readonly ownParams: VarTable;
  /** Two calls with the same key are one, to Ansible, and the second does not run. */
  readonly key: string;
  private readonly entryVars: VarTable;
  private allDependencies: Dependency[] | undefined;
  private files: string[] | undefined;
  private unreadable: YamlDocument[] | undefined;
  private readonly children = new Map<object, Map<string, RoleRun>>();

  constructor(
    readonly role: Role,
    readonly call: RoleCall | Task | undefined,
    readonly parts: RoleParts,
    /** The role that depends on it or includes it. */
    readonly parent: RoleRun | undefined,
    readonly context: RoleContext,
  ) {
    const own = call?.kind === 'role' ? call : undefined;
    const keywords = call?.kind === 'task' ? call : own?.keywords;
    this.entryVars = keywords?.vars ?? NO_VARS;
    const dependencies = this.dependencies().reverse();
    const chain = this.chain();
    const [entry, ownVars] = [this.entryVars, role.variables('vars', parts.vars)];
    this.ownParams = own?.params ?? NO_VARS;
    this.collection = collectionOf(role, parent?.collection ? `${parent.collection}.${role.name}` : calledAs(call));
    this.name = this.collection !== undefined || calledAs(call) === '' || isTemplated(calledAs(call)) ? role.name : calledAs(call);
    this.params = [...layersOf('role param', this.ownParams), ...(parent?.params ?? [])];
    this.vars = layersOf(
      'role var',
      ...(context.semantics.roleEntryVarsPrivate ? [entry, ownVars] : [ownVars, entry]),
      mergedOnce(role, this.ofDependencies('vars')),
      ...chain.flatMap((each) => [each.role.variables('vars', each.parts.vars), each.entryVars]),
    );
    this.defaults = layersOf(
      'role default',
      ...new Set([
        ...[this, ...chain].map((each) => each.role.variables('defaults', each.parts.defaults)),
        ...dependencies.map((each) => each.variables('defaults')),
      ]),
    );
    // A role that only depends on this one is no parent in this sense.
    const includers = [this, ...chain].flatMap((each) => (each.call?.kind === 'task' && each.parent ? [each.parent] : []));
    this.magic = valuesTable([
      ['role_path', role.path],
      ['role_name', this.name],
      ['ansible_role_name', this.fullName],
      ['ansible_collection_name', this.collection ?? null],
      ...(includers.length > 0
        ? ([
            ['ansible_parent_role_names', includers.map((each) => each.fullName)],
            ['ansible_parent_role_paths', includers.map((each) => each.role.path)],
          ] as [string, string[]][])
        : []),
    ]);
    this.key = JSON.stringify([
      role.path,
      this.name,
      parts,
      call?.kind === 'task',
      canonicalTable(this.ownParams),
      canonicalTable(this.entryVars),
      own?.keywords?.when.map(({ value }) => canonical(value)) ?? [],
      own?.keywords?.tags.map(canonical) ?? [],
    ]);
  }

  /** Whether an include or import leads to it. */
  get isIncluded(): boolean {
    return this.call?.kind === 'task' || (this.parent?.isIncluded ?? false);
  }

  /** With its collection. */
  get fullName(): string {
    return this.collection ? `${this.collection}.${this.name}` : this.name;
  }

  /** Its meta and task files. Its vars files count as read only once one of their variables is. */
  get loadedFiles(): readonly string[] {
    return (this.files ??= [...this.role.entryFiles('meta'), ...this.role.entryFiles('tasks', this.parts.tasks)]);
  }

  get unreadableFiles(): readonly YamlDocument[] {
    const { role, parts } = this;
    return (this.unreadable ??= ROLE_PARTS.flatMap((part) => role.entryFiles(part, part === 'meta' ? undefined : parts[part]))
      .flatMap((path) => role.project.load(path) ?? [])
      .filter(({ problems }) => problems.length > 0));
  }

  private chain(): RoleRun[] {
    return this.parent ? [this.parent, ...this.parent.chain()] : [];
  }

  /** All that it depends on, directly or not, in the order in which they run. */
  dependencies(): Role[] {
    return this.findDependencies().map(({ role }) => role);
  }

  /** Lowest precedence first. */
  private ofDependencies(part: 'vars' | 'defaults'): VarTable[] {
    const leaks = part === 'vars' && !this.context.semantics.roleEntryVarsPrivate;
    return this.findDependencies().flatMap(({ role, call }) =>
      leaks && call.keywords ? [call.keywords.vars, role.variables(part)] : [role.variables(part)],
    );
  }

  private findDependencies(): readonly Dependency[] {
    if (this.allDependencies) return this.allDependencies;
    const seen = new Set([this.role]);
    const below = (role: Role): Dependency[] =>
      role.meta.dependencies.flatMap((call) => {
        const dependency = findRole(role.project, textOf(call.nameNode) ?? '', { ...this.context, from: role });
        return dependency && !seen.has(dependency) && seen.add(dependency) ? [...below(dependency), { role: dependency, call }] : [];
      });
    return (this.allDependencies = below(this.role));
  }

  child(role: Role, call: RoleCall | Task, parts: RoleParts): RoleRun {
    const byTarget = cached(this.children, call, () => new Map<string, RoleRun>());
    return cached(byTarget, runKey(role, parts), () => new RoleRun(role, call, parts, this, this.context));
  }

  /** Lowest precedence first. */
  lends(part: 'vars' | 'defaults'): VarTable[] {
    const leaked = part === 'vars' && !this.context.semantics.roleEntryVarsPrivate ? [this.entryVars] : [];
    return [...this.ofDependencies(part), ...leaked, this.role.variables(part, this.parts[part])];
  }
}

/** Later roles win. */
export function lentBy(roles: readonly RoleRun[]): Lent {
  const [first] = roles;
  if (!first) return { vars: [], defaults: [] };
  const merged = (part: 'vars' | 'defaults'): VarTable =>
    mergedOnce(first.role, [...new Set(roles.flatMap((role) => role.lends(part)).reverse())].reverse());
  return { vars: layersOf('role var', merged('vars')), defaults: layersOf('role default', merged('defaults')) };
}
