import { cached, perObject } from '../../base/cache';
import { escapeRegExp } from '../../base/words';
import { TemplateError } from '../../jinja/errors';
import { Templar } from '../../jinja/templar';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { combineTables } from '../../model/hash-merge';
import { parseYamlValue } from '../../model/values';
import { mergeTables, NO_VARS, valuesTable, type VarTable } from '../../model/variables';
import { machinesOf } from '../../project/fleet/machines';
import { inventoryVariables } from '../../project/inventory-source';
import { yamlPaths, type Project } from '../../project/project';
import type { Setup } from '../setup/setup';
import type { Level } from './layers';
import { membershipMagic } from './magic-variables';
import type { Scope } from './scope';

// `hostvars` of a static inventory. Of other machines only the inventory's variables are known: their tasks are not followed.

const CAUSE: Cause = { kind: 'inventory', text: 'the inventory (hostvars)' };
const MAY_BE_SET = new Unknown(CAUSE, { maybeUndefined: true });
const OF_THE_RUN = /^(ansible_|inventory_|playbook_dir$|discovered_|module_setup$|gather_subset$|omit$)/;

const settable = (): Map<string, boolean> => new Map();

/** Whether a task may give a host the variable: by `set_fact`, `register`, `add_host` or a vars file. It may say yes too often. */
function mayBeSet(project: Project, name: string): boolean {
  return cached(project.derive(settable), name, () => {
    const written = new RegExp(`(?<![\\w.])${escapeRegExp(name)}["']?\\s*(:|=(?!=))|register:\\s*["']?${escapeRegExp(name)}\\b`);
    const inventory = project.ansibleConfig?.inventory ?? [];
    const maySet = (path: string): boolean => !/\/(group_vars|host_vars|defaults)\//.test(path) && !inventory.includes(path);
    return yamlPaths(project).some((path) => {
      const text = maySet(path) ? (project.read(path)?.text ?? '') : '';
      return (/\/vars\//.test(path) || /set_fact|register|add_host/.test(text)) && written.test(text);
    });
  });
}

function delegatesFacts(project: Project): boolean {
  return yamlPaths(project).some((path) => project.read(path)?.text.includes('delegate_facts'));
}

function openDict(get: (key: string) => Value | undefined): Dict {
  const known = new Map<string, Value | undefined>();
  const dict = new Dict();
  dict.open = { cause: CAUSE, get: (key) => (typeof key === 'string' ? cached(known, key, () => get(key)) : MAY_BE_SET) };
  return dict;
}

function attempt(evaluate: () => Value): Value {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof TemplateError) return MAY_BE_SET;
    throw error;
  }
}

/** What the inventory says of each machine, as plays in one folder see it. */
export class Hostvars {
  readonly all = openDict((name) => this.of(name) ?? MAY_BE_SET);
  private readonly tables = new Map<string, { table: VarTable; isWhole: boolean }>();

  constructor(
    private readonly setup: Setup,
    private readonly playbookFolder: string | undefined,
  ) {}

  /** A machine's variables before templating. Not whole if some may come from elsewhere. */
  private tableOf(name: string): { table: VarTable; isWhole: boolean } {
    return cached(this.tables, name, () => {
      const { project, inventory: source, scenario } = this.setup;
      const groups = (source && machinesOf(source.inventory).get(name)?.groups.slice(1)) ?? [];
      const { groupTables, hostTables, unreadable } = inventoryVariables(project, source, this.playbookFolder, groups, name);
      const magic = membershipMagic({
        groups: new Map(groups.flatMap((group) => (group === 'ungrouped' ? [] : [[group, undefined]]))),
        unknownGroup: undefined,
        inventory: source?.inventory,
        name,
        project,
      });
      const own = combineTables([...groupTables, ...hostTables, scenario.vars ?? NO_VARS], project.ansibleConfig?.hashMerge === true);
      const table = mergeTables([own, magic, valuesTable([['hostvars', this.all]])]);
      // Only the user can say that this inventory is the one that is run.
      return { table, isWhole: unreadable.length === 0 && (scenario.limit ?? scenario.inventoryHost) !== undefined };
    });
  }

  /** `isOwn`: the tasks of this machine are followed, and have not set the variable. */
  variable(machine: string, name: string, isOwn = false): Value | undefined {
    const { project, semantics } = this.setup;
    const { table, isWhole } = this.tableOf(machine);
    const find = (each: string): Value | undefined => {
      const value = table.get(each)?.value;
      if (!(isOwn && each === name && !project.derive(delegatesFacts)) && !OF_THE_RUN.test(each) && mayBeSet(project, each))
        return MAY_BE_SET;
      return value === undefined && (!isWhole || OF_THE_RUN.test(each)) ? MAY_BE_SET : value;
    };
    if (find(name) === undefined) return undefined;
    const templar = new Templar({ find, names: () => table.keys() }, { dialect: semantics.dialect, parseYaml: parseYamlValue });
    return attempt(() => templar.variable(name));
  }

  private of(machine: string): Dict | undefined {
    return this.setup.inventory?.inventory.hosts.has(machine) ? openDict((name) => this.variable(machine, name)) : undefined;
  }
}

const SET_BY_THE_RUN: ReadonlySet<Level> = new Set(['set_fact', 'include_vars', 'fact']);

/** A machine's entry, with what its tasks have set by the time of a scope. */
function ownVariables(scope: Scope, hostvars: Hostvars, machine: string): Dict {
  return openDict((name) => {
    const bindings = scope.bindings(name);
    const at = bindings.findIndex(({ level }) => SET_BY_THE_RUN.has(level) || level === 'extra var');
    if (at < 0) return scope.hostScope.uncertain ? MAY_BE_SET : hostvars.variable(machine, name, true);
    // A play's or role's variable of the same name may hide it here, and is no part of `hostvars`.
    const { definition, doubt } = bindings[at] ?? {};
    return attempt(() =>
      at === 0 ? scope.templar().variable(name) : doubt || !definition ? MAY_BE_SET : scope.templar().expand(definition.value),
    );
  });
}

/** `hostvars` as `machine` sees it in a scope. */
export function hostvarsAs(scope: Scope, hostvars: Hostvars, machine: string): Dict {
  return openDict((name) => (name === machine ? ownVariables(scope, hostvars, machine) : hostvars.all.get(name)));
}

/** For a scope of a machine of the inventory; undefined for a simulated host, whose own entry is not known. */
export const hostvarsIn = perObject((scope: Scope): Dict | undefined => {
  const { hostvars, machine } = scope.hostScope;
  return hostvars && machine !== undefined ? hostvarsAs(scope, hostvars, machine) : undefined;
});
