import { cached, perObject } from '../../base/cache';
import type { FileEdit } from '../../base/file-edits';
import type { Location, Span } from '../../base/source';
import { extentOf, type AnyNode, type Expr, type NameExpr, type Statement } from '../../jinja/ast';
import { children, freeNames, stringIn } from '../../jinja/walk';
import { parseSite, type ExpressionSite } from '../../model/expressions';
import { locate, templateOf } from '../../model/values';
import { replaceInScalar } from '../../yaml/edit';
import type { YamlScalar } from '../../yaml/nodes';
import type { Fix } from '../engine/rule';

/** A part of an expression, with the site that holds it. */
export interface Subexpression<T extends Expr = Expr> {
  readonly site: ExpressionSite;
  readonly node: T;
}

type OfKind<K extends Expr['kind']> = Extract<Expr, { kind: K }>;

interface Tree {
  readonly parents: ReadonlyMap<AnyNode, AnyNode | undefined>;
  readonly nodes: readonly AnyNode[];
  readonly kinds: ReadonlySet<string>;
}

function treeFrom(roots: readonly AnyNode[]): Tree {
  const parents = new Map<AnyNode, AnyNode | undefined>();
  const add = (node: AnyNode, parent: AnyNode | undefined): void => {
    parents.set(node, parent);
    for (const child of children(node)) add(child, node);
  };
  for (const node of roots) add(node, undefined);
  const nodes = [...parents.keys()];
  return { parents, nodes, kinds: new Set(nodes.map(({ kind }) => kind)) };
}

const NO_TREE = treeFrom([]);
/** By the first node: equal texts share their syntax, also from one edit to the next. */
const trees = new WeakMap<AnyNode, Tree>();

function treeOf({ nodes, errors }: ExpressionSite): Tree {
  // What is half typed says too little to be judged.
  const first = errors.length === 0 ? nodes[0] : undefined;
  return first ? (trees.get(first) ?? cached(trees, first, () => treeFrom(nodes))) : NO_TREE;
}

export function nodesOf(site: ExpressionSite): readonly AnyNode[] {
  return treeOf(site).nodes;
}

export function parentOf(site: ExpressionSite, node: AnyNode): AnyNode | undefined {
  return treeOf(site).parents.get(node);
}

/** Makes a search for nodes of some kinds that runs once for each site. */
export function finderOf<K extends Expr['kind']>(
  kinds: readonly K[],
  accepts?: (node: OfKind<K>) => boolean,
): (site: ExpressionSite) => Subexpression<OfKind<K>>[] {
  const isWanted = (node: AnyNode): node is OfKind<K> => kinds.includes(node.kind as K) && (accepts?.(node as OfKind<K>) ?? true);
  const find = perObject((site: ExpressionSite) =>
    nodesOf(site)
      .filter(isWanted)
      .map((node) => ({ site, node })),
  );
  return (site) => {
    const present = treeOf(site).kinds;
    return kinds.some((kind) => present.has(kind)) ? find(site) : [];
  };
}

export const namesIn = finderOf(['name']);

/** The names that the site does not bind itself. */
export const freeNamesIn = perObject((site: ExpressionSite): Subexpression<NameExpr>[] =>
  site.mode === 'condition' || site.errors.length > 0
    ? namesIn(site)
    : freeNames({ body: site.nodes as Statement[], errors: [] }).map((node) => ({ site, node })),
);

export function beside<T extends Expr>({ site }: Pick<Subexpression, 'site'>, node: T): Subexpression<T> {
  return { site, node };
}

function siteOfScalar(scalar: YamlScalar, isCondition: boolean): ExpressionSite {
  const template = templateOf(scalar);
  return { template, ...parseSite(template, isCondition), isCondition, location: scalar, scalar, owner: undefined, keyword: '' };
}

/** The sites of a variable's value and of a condition, in a file that may not be among those checked. */
export const siteOfValue = perObject((scalar: YamlScalar) => siteOfScalar(scalar, false));
export const siteOfCondition = perObject((scalar: YamlScalar) => siteOfScalar(scalar, true));

/** The expression of a bare condition, or of a text that is one `{{ }}`. */
export function wholeOf(site: ExpressionSite): Subexpression | undefined {
  const [first, ...rest] = site.nodes.filter((node) => node.kind !== 'text' || node.text.trim() !== '');
  if (site.errors.length > 0 || !first || rest.length > 0) return undefined;
  return site.mode === 'condition' ? { site, node: first as Expr } : first.kind === 'output' ? { site, node: first.expression } : undefined;
}

export function locationOf({ site, node }: Subexpression, span: Span = node): Location {
  return locate(site.template, span) ?? site.location;
}

/** Its text on one line. White space inside a string stays. */
export function sourceOf({ site, node }: Subexpression, span: Span = node): string {
  return site.template.source
    .slice(span.start, span.end)
    .replace(/('[^'\n]*'|"[^"\n]*")|\s+/g, (_, string?: string) => string ?? ' ')
    .trim();
}

const isLoose = ({ kind }: Expr): boolean => ['unary', 'binary', 'logical', 'compare', 'conditional', 'test'].includes(kind);

/** Its text, in parentheses unless a filter or test can follow it as it is. */
export function asOperand(expr: Subexpression): string {
  return isLoose(expr.node) ? `(${sourceOf(expr)})` : sourceOf(expr, extentOf(expr.node));
}

export function rewrite({ scalar, location }: ExpressionSite, { start, end }: Span, text: string): FileEdit[] {
  return [{ path: location.file.path, edits: scalar ? replaceInScalar(scalar, { start, end }, text) : [{ start, end, text }] }];
}

/** A fix that guesses what a part of a site should be. */
export function changeTo(site: ExpressionSite, span: Span, text: string): Fix[] {
  return [{ title: `Change to \`${text}\``, safe: false, edits: rewrite(site, span, text) }];
}

/** Puts a filter, test or comparison after a part, whose own text stays as it is. Adds the parentheses that either side needs. */
export function append(expr: Subexpression, suffix: string): FileEdit[] {
  const { site, node } = expr;
  const { start, end } = extentOf(node);
  const written = site.template.source.slice(start, end);
  const operand = isLoose(node) && !node.outer ? `(${written})` : written;
  const needsParentheses = !suffix.startsWith('|') && takesWhatFollows(site, end);
  if (!needsParentheses && operand === written) return rewrite(site, { start: end, end }, ` ${suffix}`);
  return rewrite(site, { start, end }, needsParentheses ? `(${operand} ${suffix})` : `${operand} ${suffix}`);
}

/** Whether a test that ended here would take the next word for its argument, or be bound by the next operator. */
export function takesWhatFollows({ template }: ExpressionSite, offset: number): boolean {
  return /^\s*(\||(if|in|not|is)\b)/.test(template.source.slice(offset));
}

/** A Jinja string in the quotes that the site's YAML does not need escaped. */
export function quoted({ scalar }: ExpressionSite, text: string): string {
  return scalar?.style === 'single' || text.includes("'") ? `"${text}"` : `'${text}'`;
}

export function bareName(name: string): string {
  return name.replace(/^ansible\.(builtin|legacy)\./, '');
}

/** `object.key`, `object['key']` or `object.get('key')`. `key` is undefined where it is computed. */
export function accessOf(node: Expr): { object: Expr; key: string | undefined; keySpan: Span } | undefined {
  if (node.kind === 'attribute') return { object: node.object, key: node.name, keySpan: node.nameSpan };
  const getter = methodOf(node);
  const [object, index] = node.kind === 'item' ? [node.object, node.index] : getter?.name === 'get' ? [getter.object, getter.args[0]] : [];
  if (!object || !index) return undefined;
  const key = stringIn(index);
  return { object, key, keySpan: key === undefined ? index : { start: index.start + 1, end: index.end - 1 } };
}

export function methodOf(node: Expr): { object: Expr; name: string; args: readonly Expr[] } | undefined {
  return node.kind === 'call' && node.callee.kind === 'attribute'
    ? { object: node.callee.object, name: node.callee.name, args: node.args }
    : undefined;
}

/** `a.b[c]` gives `a`, `b` and `*`. */
export function pathOf(node: Expr): string[] | undefined {
  if (node.kind === 'name') return [node.name];
  const access = accessOf(node);
  const path = access && pathOf(access.object);
  return path && [...path, access.key ?? '*'];
}

/** Whether a `default` or an `is defined` stands right behind it, or behind a part of it. */
export function hasFallback({ site, node }: Subexpression): boolean {
  const parent = parentOf(site, node);
  if (parent?.kind === 'filter' || parent?.kind === 'test')
    return parent.input === node && /^(default|d|defined|undefined)$/.test(bareName(parent.name));
  return (parent?.kind === 'attribute' || parent?.kind === 'item') && parent.object === node && hasFallback({ site, node: parent });
}
