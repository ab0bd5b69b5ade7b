import { groupBy, KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { dirName, resolvePath } from '../../base/paths';
import { traitOfFact } from '../../catalog/probes';
import { parseTemplate } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import { freeNames } from '../../jinja/walk';
import { soleExpression } from '../../model/expressions';
import type { Play } from '../../model/playbook';
import { builtinName, FREE_FORM } from '../../model/task-action';
import { literalArgument, type Task } from '../../model/tasks';
import { hasTemplates, textOf } from '../../model/values';
import { mergeTables, tableOf, varsOf, type Definition, type VarTable } from '../../model/variables';
import { settersBefore } from '../../project/call-setters';
import { conditionsAt, type CallSite, type Hop } from '../../project/call-sites';
import { settersOfRolesBefore } from '../../project/earlier-roles';
import { dataFileCandidates, firstExisting, pathOf } from '../../project/file-lookup';
import { inventoryVariables, type InventorySource } from '../../project/inventory-source';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import { canonicalTable } from '../scope/role-run';
import { certainGroupsIn } from './play-pattern';
import { withConfig, type Scenario } from './scenario';
import { chooseInventory } from './setup';

// A role that works as one play calls it may break on what another gives it.

const wordsOfValue = perObject(
  ({ node, value }: Definition) => (node && hasTemplates(value) ? node.file.slice(node).match(/\w+/g) : null) ?? [],
);

function tablesOfPlay(project: Project, inventory: InventorySource | undefined, play: Play): readonly VarTable[] {
  const folder = dirName(play.node.file.path);
  const named = certainGroupsIn(play.hosts);
  const groups = (inventory?.inventory.ancestry(named) ?? named).filter((group) => group !== 'all');
  const varsFiles = play.varsFiles.flat().map((node) => varsOf(project.load(resolvePath(folder, textOf(node) ?? ''))?.root));
  return [...inventoryVariables(project, inventory, folder, groups, '').groupTables, play.vars, ...varsFiles];
}

/** Lowest precedence first. */
function tablesAt(project: Project, inventory: InventorySource | undefined, { item }: Hop): readonly (VarTable | undefined)[] {
  if (item.kind === 'play') return tablesOfPlay(project, inventory, item);
  return item.kind === 'role' ? [item.keywords?.vars, item.params] : [item.vars];
}

const tableOfSetFact = perObject((task: Task) =>
  tableOf([...task.arguments].map(([name, { value, node }]): Definition => ({ name, value, node }))),
);

/** What a `set_fact` sets, or an `include_vars` that spells out its file. */
function tableSetBy(project: Project, task: Task): VarTable | undefined {
  if (builtinName(task.module) === 'set_fact') return tableOfSetFact(task);
  const [name, { path }] = [literalArgument(task, 'file') ?? literalArgument(task, FREE_FORM), task.node.file];
  const folders = [project.roleOf(path)?.path ?? [], dirName(path), project.root].flat();
  const found = name && pathOf(firstExisting(project, dataFileCandidates(name, 'vars', folders)));
  return found ? varsOf(project.load(found)?.root) : undefined;
}

/** Whether a value is plain, or is made only of a role's plain defaults and vars. */
function isConstantIn(role: Role | undefined, value: Value): boolean {
  if (!role || !(value instanceof Template)) return !hasTemplates(value);
  const isPlain = (name: string): boolean => {
    const definition = role.variables('vars').get(name) ?? role.variables('defaults').get(name);
    return definition !== undefined && !hasTemplates(definition.value);
  };
  return freeNames(parseTemplate(value.source)).every(({ name }) => isPlain(name));
}

const readsFacts = perObject((condition: Template) => {
  const expression = soleExpression(condition, true);
  return (
    !!expression &&
    [...freeNames({ expression, errors: [] })].some(
      ({ name }) => name === 'ansible_facts' || (name.startsWith('ansible_') && traitOfFact(name.slice('ansible_'.length))),
    )
  );
});

/** The conditions on the way that keep some systems from a call. */
function testsOfSystem({ hops }: CallSite): string[] {
  return hops.flatMap(conditionsAt).flatMap(({ value }) => (value instanceof Template && readsFacts(value) ? value.source : []));
}

/** Leaves out a call if every system that gets to it gets to an earlier one too. */
function forOtherSystems(sites: readonly CallSite[]): CallSite[] {
  const kept = new Map<CallSite, readonly string[]>();
  for (const site of sites) {
    const tests = testsOfSystem(site);
    if (![...kept.values()].some((earlier) => earlier.every((test) => tests.includes(test)))) kept.set(site, tests);
  }
  return [...kept.keys()];
}

/** Whether the way to a call gives a value of its own to one of the role's defaults. */
export function replacesDefault({ role, hops }: CallSite, scenario: Scenario): boolean {
  const { project } = role;
  const inventory = chooseInventory(project, withConfig(project, scenario));
  const defaults = [...role.variables('defaults').keys()];
  return hops.flatMap((hop) => tablesAt(project, inventory, hop)).some((table) => defaults.some((name) => table?.has(name)));
}

/** Of the calls that give an entry point the same values, as far as it or they mention their names, the first for each system. */
export function distinctCalls(sites: readonly CallSite[], scenario: Scenario): CallSite[] {
  const project = sites[0]?.role.project;
  if (!project || sites.length === 1) return [...sites];
  const inventory = chooseInventory(project, withConfig(project, scenario));
  const wordsOf = perObject(
    (role: Role) => new Set(collect(project.readAll([...role.yamlFiles, ...role.templateFiles]), ({ text }) => text.match(/\w+/g) ?? [])),
  );
  const valuesFor = (role: Role, all: VarTable): string => {
    const mentioned = wordsOf(role);
    const read = new Set([...all.values()].filter(({ name }) => mentioned.has(name)));
    for (const definition of read) for (const word of wordsOfValue(definition)) read.add(all.get(word) ?? definition);
    return JSON.stringify(canonicalTable(tableOf([...read])));
  };
  // Most routes differ only in hops that give nothing.
  const known = new KeyedCache<string>();
  const setBy = perObject((task: Task) => tableSetBy(project, task));
  // Whatever else other roles work out is mostly known only to a real run, and would set nearly every call apart.
  const constantsSetBy = perObject((task: Task) => {
    const setter = project.roleOf(task.node.file.path);
    return tableOf([...(setBy(task)?.values() ?? [])].filter(({ value }) => isConstantIn(setter, value)));
  });
  const keyOf = ({ role, tasksFrom, hops }: CallSite): string => {
    const given = hops.flatMap((hop) => tablesAt(project, inventory, hop));
    // Some given values win over what tasks set, and others lose.
    const set = [...settersOfRolesBefore(project, hops).map(constantsSetBy), ...settersBefore(project, hops).flat().map(setBy)];
    const values = [given, [...given, ...set]].map((all) => {
      const tables = all.filter((table): table is VarTable => !!table?.size);
      return known.get([role, ...tables], () => valuesFor(role, mergeTables(tables)));
    });
    return [role.path, tasksFrom, ...values].join('\0');
  };
  return [...groupBy(sites, keyOf).values()].flatMap(forOtherSystems);
}
