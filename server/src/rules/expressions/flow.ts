import { cached, groupBy, KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { contains, type SourceFile } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import { accessOf, methodOf } from '../../jinja/access-paths';
import type { AnyNode, Expr, NameExpr } from '../../jinja/ast';
import { isTemplated } from '../../jinja/template';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { isDefaultFilter } from '../../model/expressions';
import { itemsIn, playsOf } from '../../model/playbook';
import { builtinName } from '../../model/task-action';
import { childrenOf, type Task, type TaskItem } from '../../model/tasks';
import { textOf } from '../../model/values';
import { varsOf, type Definition } from '../../model/variables';
import type { Scope } from '../../plan/query/scope';
import type { YamlDocument, YamlNode } from '../../yaml/nodes';
import { sitesIn } from '../engine/file-context';
import { nodesOf, parentOf, siteOfValue, Subexpression, wholeOf } from './subexpressions';

/** Where a value is written: as YAML, or in an expression. */
export type Written = YamlNode | Subexpression;

export const isSubexpression = (written: Written): written is Subexpression => written instanceof Subexpression;

/** A definition in a file. That of a `register` has its task and no node. */
export interface Assignment extends Omit<Definition, 'value'> {
  readonly task?: Task;
}

const MAX_DEPTH = 8;
const MAX_VALUES = 400;
const KEEPS_MEMBERS = new Set(['list', 'unique', 'sort', 'flatten', 'mandatory']);

function assignmentsOf(item: TaskItem): Assignment[] {
  if (item.kind === 'block') return [...item.vars.values(), ...childrenOf(item).flatMap(assignmentsOf)];
  const facts = builtinName(item.module) === 'set_fact' ? [...item.arguments] : [];
  const others = [item.register, item.loop?.variable, item.loop?.indexVariable, ...item.projections.keys()].flatMap((name) =>
    name ? [{ name, task: item }] : [],
  );
  const given = [...item.vars.values(), ...(item.inclusion?.variables?.values() ?? [])];
  return [...given, ...others, ...facts.map(([name, { node, key }]) => ({ name, task: item, node, location: key }))];
}

const assignmentsIn = perObject((document: YamlDocument): Assignment[] => {
  const { root, file } = document;
  if (root?.kind === 'map') return /\/meta\/[^/]+$/.test(file.path) ? [] : [...varsOf(root).values()];
  const ofPlays = playsOf(root).flatMap(({ node }) => [...varsOf(node.get('vars')).values()]);
  return [...ofPlays, ...itemsIn(document).flatMap(assignmentsOf)];
});

const sitesByScalar = perObject(
  (document: YamlDocument) => new Map(sitesIn({ file: document.file, document }).map((site) => [site.scalar, site])),
);

const settersIn = untilSwept((site: ExpressionSite) => nodesOf(site).filter((node) => node.kind === 'set'));

/** Follows values back through variables to where they are written, on whichever host. It reads syntax and evaluates nothing. */
export class Flow {
  /** By name, in the files that are checked. */
  readonly assignments: ReadonlyMap<string, readonly Assignment[]>;
  private readonly inScope = new Map<string, readonly Assignment[]>();
  /** Variables that are built from each other lead to the same place in very many ways. */
  private readonly followed = new KeyedCache<readonly Written[]>();
  private readonly byFile: ReadonlyMap<SourceFile, YamlDocument>;

  constructor(
    documents: readonly YamlDocument[],
    /** Supplies what other roles, the play and the inventory define. */
    private readonly scope: Scope | undefined,
  ) {
    this.assignments = groupBy(collect(documents, assignmentsIn), ({ name }) => name);
    this.byFile = new Map(documents.map((document) => [document.file, document]));
  }

  definitionsOf(name: string): readonly Assignment[] {
    return cached(this.inScope, name, () => {
      const binding = this.scope?.binding(name);
      if (binding?.level === 'extra var') return [binding.definition];
      return this.assignments.get(name) ?? (binding && binding.level !== 'fact' && binding.level !== 'magic' ? [binding.definition] : []);
    });
  }

  /** The tasks that register a name. None if something else sets it too. */
  registrarsOf(name: string): Task[] {
    const tasks = this.definitionsOf(name).map(({ task }) => task);
    return tasks.every((task): task is Task => task?.register === name) ? tasks : [];
  }

  /** The constant texts that go into it: strings, and what a template prints between its statements. */
  texts(written: Written): string[] {
    return this.values(written).flatMap((value) => {
      if (!isSubexpression(value) && (value.kind !== 'scalar' || typeof value.value !== 'string')) return [];
      const nodes = isSubexpression(value) ? nodesOf(value.site).filter((node) => contains(value.node, node)) : nodesOf(siteOfValue(value));
      return nodes.flatMap((node) => (node.kind === 'text' ? node.text : node.kind === 'literal' ? (stringIn(node) ?? []) : []));
    });
  }

  /** A scalar that is one `{{ }}` stands for its expression. */
  open(node: YamlNode): Written {
    if (node.kind !== 'scalar' || typeof node.value !== 'string' || node.tag || !isTemplated(node.value)) return node;
    const document = this.byFile.get(node.file);
    return wholeOf((document && sitesByScalar(document).get(node)) ?? siteOfValue(node)) ?? node;
  }

  /** What a name stands for, one step back. Empty if that is not written anywhere, or not for each of its definitions. */
  behind(expr: Subexpression<NameExpr>, depth = 0): readonly Written[] {
    const { site } = expr;
    const { name } = expr.node;
    const isTarget = (target: Expr): boolean => target.kind === 'name' && target.name === name;
    for (let outer: AnyNode | undefined = expr.node; outer; outer = parentOf(site, outer)) {
      if (outer.kind === 'for' && isTarget(outer.target) && expr.node.start > outer.iterable.end)
        return this.members(expr.at(outer.iterable), depth + 1);
    }
    const setters = site.mode === 'text' ? settersIn(site).filter(({ target, end }) => isTarget(target) && end <= expr.node.start) : [];
    if (setters.length > 0) return setters.map(({ value }) => expr.at(value));
    const loop = site.owner?.kind === 'task' ? site.owner.loop : undefined;
    if (loop?.variable === name)
      return /^(|items|list)$/.test(builtinName(loop.lookup ?? '')) ? this.members(this.open(loop.node), depth + 1) : [];
    const own = site.owner?.vars.get(name);
    const nodes = (own ? [own] : this.definitionsOf(name)).map(({ node }) => node);
    return nodes.every((node) => node !== undefined) ? nodes.map((node) => this.open(node)) : [];
  }

  /** The values that it can have. What cannot be followed further stands for itself. */
  values(written: Written, depth = 0): readonly Written[] {
    if (!isSubexpression(written) || depth >= MAX_DEPTH) return [written];
    return this.followed.get(['values', depth, written.site, written.node], () => {
      const next = this.stepBack(written, depth).slice(0, MAX_VALUES >> depth);
      return next.length === 0 ? [written] : [...new Set(collect(next, (each) => this.values(each, depth + 1)))];
    });
  }

  private stepBack(expr: Subexpression, depth: number): readonly Written[] {
    const { node } = expr;
    const all = (...nodes: (Expr | undefined)[]): Subexpression[] => nodes.flatMap((each) => (each ? [expr.at(each)] : []));
    if (node.kind === 'name') return this.behind(expr.at(node), depth);
    if (node.kind === 'conditional') return all(node.then, node.otherwise);
    if (node.kind === 'filter') return isDefaultFilter(node.name) ? all(node.input, node.args[0]) : [];
    const access = accessOf(node);
    if (!access) return [];
    return this.values(expr.at(access.object), depth + 1).flatMap((container) =>
      this.entries(container)
        .filter(({ name }) => access.key === undefined || name === access.key)
        .map(({ value }) => value),
    );
  }

  /** Of a mapping that is written out. */
  entries(written: Written): { name: string | undefined; key: Written; value: Written }[] {
    if (!isSubexpression(written))
      return written.kind === 'map' ? written.entries.map(({ key, value }) => ({ name: textOf(key), key, value: this.open(value) })) : [];
    const entries = written.node.kind === 'dict' ? written.node.entries : [];
    return entries.map(({ key, value }) => ({ name: stringIn(key), key: written.at(key), value: written.at(value) }));
  }

  /** What iterating over it gives: a list's items, or a mapping's keys. */
  members(written: Written, depth = 0): readonly Written[] {
    if (depth >= MAX_DEPTH) return [];
    const key = isSubexpression(written) ? [written.site, written.node] : [written];
    return this.followed.get(['members', depth, ...key], () => [...new Set(this.findMembers(written, depth))]);
  }

  /** The keys that are written out in the mappings of a list, such as a loop's. */
  keysOfItems(list: YamlNode): (string | undefined)[] {
    return this.members(this.open(list)).flatMap((item) => this.entries(item).map(({ name }) => name));
  }

  private findMembers(written: Written, depth: number): Written[] {
    return collect(this.values(written, depth), (value): readonly Written[] => {
      if (!isSubexpression(value) && value.kind === 'seq') return value.items.map((item) => this.open(item));
      if (!isSubexpression(value) || value.node.kind === 'dict') return this.entries(value).map(({ key }) => key);
      const { node } = value;
      if ('items' in node) return node.items.map((item) => value.at(item));
      return partsOf(node).flatMap((part) => this.members(value.at(part), depth + 2));
    });
  }
}

/** The lists whose members an expression hands on. */
function partsOf(node: Expr): readonly Expr[] {
  if (node.kind === 'binary') return node.operator === '+' ? [node.left, node.right] : [];
  if (node.kind === 'filter')
    return builtinName(node.name) === 'union' ? [node.input, ...node.args] : KEEPS_MEMBERS.has(builtinName(node.name)) ? [node.input] : [];
  const method = methodOf(node);
  return method?.name === 'keys' ? [method.object] : [];
}
