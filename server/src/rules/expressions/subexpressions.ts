import { perObject } from '../../base/cache';
import type { FileEdit } from '../../base/file-edits';
import type { Location, Span } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import { extentOf, type AnyNode, type Expr, type NameExpr, type Statement } from '../../jinja/ast';
import { children, freeNames } from '../../jinja/walk';
import { errorsWithSource, parseSite, type ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { locate, templateOf } from '../../model/values';
import { replaceInScalar } from '../../yaml/edit';
import type { YamlScalar } from '../../yaml/nodes';
import type { Fix } from '../engine/rule';

const isLoose = ({ kind }: Expr): boolean => ['unary', 'binary', 'logical', 'compare', 'conditional', 'test'].includes(kind);

/** A part of an expression, with the site that holds it. Spans are into the site's source. */
export class Subexpression<T extends Expr = Expr> {
  constructor(
    readonly site: ExpressionSite,
    readonly node: T,
  ) {}

  /** Another part of the same site. */
  at<U extends Expr>(node: U): Subexpression<U> {
    return new Subexpression(this.site, node);
  }

  get parent(): AnyNode | undefined {
    return parentOf(this.site, this.node);
  }

  get location(): Location {
    return this.locate(this.node);
  }

  locate(span: Span): Location {
    return locate(this.site.template, span) ?? this.site.location;
  }

  get source(): string {
    return this.sourceOf(this.node);
  }

  /** On one line. White space inside a string stays. */
  sourceOf({ start, end }: Span): string {
    const text = this.site.template.source.slice(start, end);
    return text.replace(/('[^'\n]*'|"[^"\n]*")|\s+/g, (_, string?: string) => string ?? ' ').trim();
  }

  /** Its text, in parentheses unless a filter or test can follow it as it is. */
  get operand(): string {
    return isLoose(this.node) ? `(${this.source})` : this.sourceOf(extentOf(this.node));
  }

  /** Whether a `default` or an `is defined` stands right behind it, or behind a part of it. */
  get hasFallback(): boolean {
    const { parent, node } = this;
    if (parent?.kind === 'filter' || parent?.kind === 'test')
      return parent.input === node && /^(default|d|defined|undefined)$/.test(builtinName(parent.name));
    return (parent?.kind === 'attribute' || parent?.kind === 'item') && parent.object === node && this.at(parent).hasFallback;
  }

  /** Whether a test in its place would take the next word for its argument, or be bound by the next operator. */
  get needsParentheses(): boolean {
    return /^\s*(\||(if|in|not|is)\b)/.test(this.site.template.source.slice(extentOf(this.node).end));
  }

  /** A Jinja string in the quotes that the site's YAML does not need escaped. */
  quoted(text: string): string {
    return this.site.scalar?.style === 'single' || text.includes("'") ? `"${text}"` : `'${text}'`;
  }

  rewrite(text: string, { start, end }: Span = this.node): FileEdit {
    const { scalar, location } = this.site;
    return { path: location.file.path, edits: scalar ? replaceInScalar(scalar, { start, end }, text) : [{ start, end, text }] };
  }

  /** A fix that puts a text in its place. None if that would break Jinja which is sound. */
  replace(title: string, text: string, span: Span = this.node, safe = false): Fix[] {
    const { scalar, template, errors } = this.site;
    if (scalar && errors.length === 0) {
      const after = template.source.slice(0, span.start) + text + template.source.slice(span.end);
      if (errorsWithSource(this.site, after).length > 0) return [];
    }
    return [{ title, safe, edits: [this.rewrite(text, span)] }];
  }

  changeTo(text: string, span: Span = this.node): Fix[] {
    return this.replace(`Change to \`${text}\``, text, span);
  }

  /** A fix that puts a filter, test or comparison after it. Its own text stays as it is, in the parentheses that either side needs. */
  append(suffix: string, safe = false): Fix[] {
    const { start, end } = extentOf(this.node);
    const written = this.site.template.source.slice(start, end);
    const appended = `${isLoose(this.node) && !this.node.outer ? `(${written})` : written} ${suffix}`;
    const text = !suffix.startsWith('|') && this.needsParentheses ? `(${appended})` : appended;
    const kept = text === `${written} ${suffix}` ? written.length : 0;
    return this.replace(`Add \`${suffix}\``, text.slice(kept), { start: start + kept, end }, safe);
  }
}

type OfKind<K extends Expr['kind']> = Extract<Expr, { kind: K }>;

interface Tree {
  readonly parents: ReadonlyMap<AnyNode, AnyNode | undefined>;
  readonly nodes: readonly AnyNode[];
}

function treeFrom(roots: readonly AnyNode[]): Tree {
  const parents = new Map<AnyNode, AnyNode | undefined>();
  const add = (node: AnyNode, parent: AnyNode | undefined): void => {
    parents.set(node, parent);
    for (const child of children(node)) add(child, node);
  };
  for (const node of roots) add(node, undefined);
  return { parents, nodes: [...parents.keys()] };
}

const NO_TREE = treeFrom([]);
/** By the first node: equal texts share their syntax, also from one edit to the next. */
const trees = untilSwept<AnyNode, { tree?: Tree }>(() => ({}));

function treeOf({ nodes, errors }: ExpressionSite): Tree {
  // What is half typed says too little to be judged.
  const first = errors.length === 0 ? nodes[0] : undefined;
  return first ? (trees(first).tree ??= treeFrom(nodes)) : NO_TREE;
}

export function nodesOf(site: ExpressionSite): readonly AnyNode[] {
  return treeOf(site).nodes;
}

export function parentOf(site: ExpressionSite, node: AnyNode): AnyNode | undefined {
  return treeOf(site).parents.get(node);
}

/** Makes a search for nodes of some kinds. */
export function finderOf<K extends Expr['kind']>(
  kinds: readonly K[],
  accepts?: (node: OfKind<K>) => boolean,
): (site: ExpressionSite) => Subexpression<OfKind<K>>[] {
  const isWanted = (node: AnyNode): node is OfKind<K> => kinds.includes(node.kind as K) && (accepts?.(node as OfKind<K>) ?? true);
  return (site) =>
    nodesOf(site)
      .filter(isWanted)
      .map((node) => new Subexpression(site, node));
}

export const namesIn = untilSwept(finderOf(['name']));
export const accessesIn = finderOf(['attribute', 'item']);

/** The names that the site does not bind itself. */
export const freeNamesIn = untilSwept((site: ExpressionSite): Subexpression<NameExpr>[] =>
  site.mode === 'condition' || site.errors.length > 0
    ? namesIn(site)
    : freeNames({ body: site.nodes as Statement[], errors: [] }).map((node) => new Subexpression(site, node)),
);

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
  const node = site.mode === 'condition' ? (first as Expr) : first.kind === 'output' ? first.expression : undefined;
  return node && new Subexpression(site, node);
}
