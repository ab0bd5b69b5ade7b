import { perObject } from '../base/cache';
import type { Span } from '../base/source';
import type { AnyNode, Expr, FilterExpr, Statement } from '../jinja/ast';
import { freeNames, stringIn, walk } from '../jinja/walk';
import type { ExpressionSite } from '../model/expressions';
import { builtinName } from '../model/task-action';

// Spans are into the site's template.

export interface NameUse extends Span {
  readonly name: string;
  /** Through `hostvars`, `vars` or a lookup, and not as a bare name. */
  readonly indirect: boolean;
}

/** A read of variables whose names are not written out. */
export interface ComputedUse extends Span {
  /** What gives the name. With `byPattern`, a regular expression for it. */
  readonly key: Expr;
  readonly byPattern: boolean;
}

const DICT_METHODS = new Set(['get', 'keys', 'values', 'items']);
const isName = (node: Expr | undefined, name: string): boolean => node?.kind === 'name' && node.name === name;

/** Whether an expression is the table of one host's variables. */
export function isVariableTable(node: Expr): boolean {
  if (node.kind === 'item' || node.kind === 'attribute') return isName(node.object, 'hostvars');
  if (node.kind === 'call') return node.callee.kind === 'attribute' && node.callee.name === 'get' && isName(node.callee.object, 'hostvars');
  return isName(node, 'vars');
}

const keywordOf = (node: FilterExpr, wanted: string): Expr | undefined => node.keywords.find(({ name }) => name === wanted)?.value;

function tableArgument(node: FilterExpr): Expr | undefined {
  return /(^|\.)(map|extract)$/.test(node.name)
    ? [...node.args, keywordOf(node, 'container')].find((each) => isName(each, 'hostvars'))
    : undefined;
}

/** What `extract` takes from each host's variables. */
function extractedKey(node: FilterExpr): Expr | undefined {
  const table = tableArgument(node);
  return table && (keywordOf(node, 'morekeys') ?? (node.args.includes(table) ? node.args[node.args.indexOf(table) + 1] : undefined));
}

/** Whether it is a list of such tables, as in `groups.web | map('extract', hostvars)`. */
export function isListOfTables(node: Expr): boolean {
  if (node.kind === 'call')
    return node.callee.kind === 'attribute' && node.callee.name === 'values' && isName(node.callee.object, 'hostvars');
  if (node.kind !== 'filter') return false;
  if (node.name === 'map') return tableArgument(node) !== undefined && extractedKey(node) === undefined;
  return /^(list|sort|unique|reverse|selectattr|rejectattr)$/.test(node.name) && isListOfTables(node.input);
}

/** The expressions by which a node names variables. */
function keysOf(node: AnyNode): readonly (Expr | undefined)[] {
  if (node.kind === 'item') return isVariableTable(node.object) ? [node.index] : [];
  if (node.kind === 'compare') return node.operator.endsWith('in') && isVariableTable(node.right) ? [node.left] : [];
  if (node.kind === 'call' && node.callee.kind === 'attribute')
    return node.callee.name === 'get' && isVariableTable(node.callee.object) ? [node.args[0]] : [];
  if (node.kind === 'call') return lookupOf(node) === 'vars' ? node.args.slice(1) : [];
  if (node.kind !== 'filter') return [];
  const key = extractedKey(node);
  if (key) return [key.kind === 'list' ? key.items[0] : key];
  if (!isListOfTables(node.input)) return [];
  return [/^(selectattr|rejectattr|groupby)$/.test(node.name) ? node.args[0] : keywordOf(node, 'attribute')];
}

function lookupOf(node: AnyNode): string | undefined {
  const isLookup = node.kind === 'call' && node.callee.kind === 'name' && /^(lookup|query|q)$/.test(node.callee.name);
  return isLookup ? builtinName(stringIn(node.args[0]) ?? '') : undefined;
}

export const usesIn = perObject((site: ExpressionSite): { names: readonly NameUse[]; computed: readonly ComputedUse[] } => {
  const { source } = site.template;
  const free = freeNames({ body: site.nodes as readonly Statement[], errors: [] });
  const names: NameUse[] = free.map(({ name, start, end }) => ({ name, start, end, indirect: false }));
  const computed: ComputedUse[] = [];
  if (!/var(s|names)/.test(source)) return { names, computed };
  walk(site.nodes, (node) => {
    const { start, end } = node;
    if (node.kind === 'attribute' && isVariableTable(node.object) && !DICT_METHODS.has(node.name))
      names.push({ name: node.name, ...node.nameSpan, indirect: true });
    if (node.kind === 'call' && lookupOf(node) === 'varnames')
      computed.push(...node.args.slice(1).map((key) => ({ start, end, key, byPattern: true })));
    for (const key of keysOf(node)) {
      // `attribute='name.key'` goes on into the variable.
      const name = /^\w+(?=\.|$)/.exec(stringIn(key) ?? '')?.[0];
      if (key && name && source.startsWith(name, key.start + 1))
        names.push({ name, start: key.start + 1, end: key.start + 1 + name.length, indirect: true });
      else if (key) computed.push({ start, end, key, byPattern: false });
    }
  });
  return { names, computed };
});

/** `a.b['c']` as its names. */
export function keyPath(node: AnyNode): (string | undefined)[] | undefined {
  if (node.kind === 'name') return [node.name];
  if (node.kind !== 'attribute' && node.kind !== 'item') return undefined;
  const outer = keyPath(node.object);
  const keyOf = (index: Expr): string | undefined => (index.kind === 'literal' ? String(index.value) : undefined);
  return outer && [...outer, node.kind === 'attribute' ? node.name : keyOf(node.index)];
}

/** Where the last key of `a.b` or `a['b']` is written. */
export function keySpan(node: AnyNode): Span | undefined {
  if (node.kind === 'attribute') return node.nameSpan;
  return node.kind === 'item' && stringIn(node.index) !== undefined ? { start: node.index.start + 1, end: node.index.end - 1 } : undefined;
}
