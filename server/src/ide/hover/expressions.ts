import { codeSpan, escapeMarkdown } from '../../base/markdown';
import { touches, type Span } from '../../base/source';
import { accessPath } from '../../jinja/access-paths';
import type { AnyNode, Expr } from '../../jinja/ast';
import { FUNCTION_DOCS, pluginDoc, type PluginDoc } from '../../jinja/docs';
import { isLookupFunction } from '../../jinja/globals';
import { truthy } from '../../jinja/python';
import type { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import type { ExpressionSite } from '../../model/expressions';
import { CONDITION_KEYWORDS } from '../../model/keywords';
import { locate } from '../../model/values';
import { Evaluation, type Scope } from '../../plan/query/scope';
import type { Viewpoint } from '../../plan/query/scopes-at';
import { factOf, isHidden, scopesIn } from '../expression-values';
import { hostsOf, preferring, type Surroundings } from '../surroundings';
import { hostsMarkdown, hostTable, MARKS, shorten, type Blocks, type Card } from './layout';
import { valueBlocks, valueRows, variableBlocks, type Subject } from './variables';
import { secretsBehind } from '../../plan/query/secrets';

const STATEMENTS = new Set([
  'text',
  'output',
  'if',
  'for',
  'set',
  'with',
  'macro',
  'callBlock',
  'filterBlock',
  'block',
  'include',
  'extends',
  'import',
]);

export function isExpression(node: AnyNode | undefined): node is Expr {
  return node !== undefined && !STATEMENTS.has(node.kind);
}

function isTest(node: AnyNode): boolean {
  return (
    node.kind === 'compare' ||
    node.kind === 'test' ||
    (node.kind === 'unary' && node.operator === 'not') ||
    (node.kind === 'logical' && (isTest(node.left) || isTest(node.right)))
  );
}

const titleOf = ({ source }: Template, { start, end }: Span): string => codeSpan(shorten(source.slice(start, end)));

/** `true`, `false`, or Markdown that says why it is neither. */
function truthOn(scope: Scope, { node, template }: Subject): string {
  if (isHidden(scope, node, template)) return 'hidden by `no_log`';
  const truth = new Evaluation(scope).attempt((templar) => truthy(templar.evaluate(node, template)));
  if (typeof truth === 'boolean') return String(truth);
  const mask = (text: string): string => secretsBehind(scope, (templar) => templar.evaluate(node, template)).mask(text);
  return truth instanceof Unknown
    ? `depends on ${escapeMarkdown(mask(truth.cause.text))}`
    : `${MARKS.fails} ${escapeMarkdown(shorten(mask(truth.message), 160))}`;
}

function truthBlocks(around: Surroundings, subject: Subject): [headline: string, table: string | undefined] {
  const rows = subject.views.map((view) => {
    const truths = [...new Set(subject.scopesOf(view).map((scope) => truthOn(scope, subject)))];
    return { host: view.plan.host, text: truths.length > 1 ? `${truths.sort().reverse().join(' or ')}, by item` : (truths[0] ?? '') };
  });
  const title = titleOf(subject.template, subject.node);
  const on = (text: string): typeof rows => rows.filter((row) => row.text === text);
  const [word, some] = on('true').length > 0 ? ['true', on('true')] : ['false', on('false')];
  if (some.length === 0) return valueBlocks(around, title, rows);
  const undecided = rows.filter(({ text }) => text !== 'true' && text !== 'false');
  const rest = undecided.length === 0 && some.length < rows.length ? ', and false elsewhere' : '';
  const table = undecided.length > 0 ? hostTable(around, 'Value', [...on('true'), ...on('false'), ...undecided]) : undefined;
  return [
    `${title} is ${word} on **${hostsMarkdown(
      around,
      some.map(({ host }) => host),
    )}**${rest}`,
    table,
  ];
}

export function pluginBlocks(kind: string, { signature, doc, since }: PluginDoc): Blocks {
  return [`${codeSpan(signature)} ${kind}`, doc + (since === undefined ? '' : ` From ansible-core 2.${since}.`)];
}

/** The filter, test or lookup that a string names, as in `select('match', ...)` or `lookup('env', ...)`. */
export function pluginKindNamedBy(node: Expr, parent: AnyNode | undefined): 'filter' | 'test' | 'lookup' | undefined {
  if (parent?.kind === 'call')
    return parent.callee.kind === 'name' && isLookupFunction(parent.callee.name) && parent.args[0] === node ? 'lookup' : undefined;
  if (parent?.kind !== 'filter') return undefined;
  const position = parent.args.indexOf(node);
  if (parent.name === 'map' && position === 0) return 'filter';
  return /^(select|reject)(attr)?$/.test(parent.name) && position === (parent.name.endsWith('attr') ? 1 : 0) ? 'test' : undefined;
}

function docAt(node: Expr, parent: AnyNode | undefined, index: number): { span: Span; blocks: Blocks } | undefined {
  const found = (kind: string, span: Span, doc: PluginDoc | undefined): ReturnType<typeof docAt> =>
    doc && { span, blocks: pluginBlocks(kind, doc) };
  if ((node.kind === 'filter' || node.kind === 'test') && touches(node.nameSpan, index))
    return found(node.kind, node.nameSpan, pluginDoc(node.kind, node.name));
  if (node.kind === 'name' && parent?.kind === 'call' && parent.callee === node)
    return found('function', node, FUNCTION_DOCS.get(node.name));
  const kind = pluginKindNamedBy(node, parent);
  return kind && node.kind === 'literal' && typeof node.value === 'string' ? found(kind, node, pluginDoc(kind, node.value)) : undefined;
}

/** The hosts that evaluate a site: a task's arguments are not templated where it is skipped. */
function viewsFor(around: Surroundings, site: ExpressionSite): readonly Viewpoint[] {
  const comesFirst = /^(when|loop|with_\w+|vars)$/.test(site.keyword) || (around.task === undefined && site.scalar !== undefined);
  return comesFirst ? around.reached : preferring(around.reached, ({ step }) => step?.verdict !== 'skipped');
}

/** The node that the user means: all of `ansible_facts['x']` from any of its parts, and a comparison from its constants. */
function meant(path: readonly Expr[]): Expr | undefined {
  const isConstant = (node: Expr): boolean =>
    node.kind === 'literal' || ((node.kind === 'list' || node.kind === 'tuple') && node.items.every(isConstant));
  const at = path.findLastIndex((node) => !isConstant(node));
  const [node, parent] = [path[at], path[at - 1]];
  if (!node || !parent) return node;
  return factOf(parent) !== undefined && factOf(node) === '' ? parent : parent.kind === 'call' && parent.callee === node ? parent : node;
}

/** On any part of a condition or template. */
export function expressionCard(around: Surroundings): Card | undefined {
  const { site, nodes, index } = around.cursor;
  const last = nodes.at(-1);
  const path = last?.kind === 'output' ? [last.expression] : nodes.filter(isExpression);
  const innermost = path.at(-1);
  if (!site || !innermost || innermost.kind === 'missing') return undefined;
  const { template } = site;
  const doc = docAt(innermost, nodes.at(-2), index);
  const node = meant(path);
  const span = node && locate(template, doc?.span ?? node);
  if (!node || !span) return undefined;
  const views = viewsFor(around, site);
  const subjectOf = (each: Expr): Subject => ({
    node: each,
    template,
    views,
    scopesOf: scopesIn(around, { template, roots: site.nodes, nodes, index }),
  });
  const isAssigned = nodes.some((each) => (each.kind === 'set' || each.kind === 'for') && touches(each.target, index));
  if (isAssigned) return undefined;
  const elsewhere = around.views.filter((view) => !views.includes(view));
  const footer = elsewhere.length > 0 && `Not evaluated on ${hostsMarkdown(around, hostsOf(elsewhere))}.`;
  if (accessPath(node) && !doc) {
    const test = path.slice(0, path.indexOf(node)).findLast(isTest);
    return { span, blocks: [...variableBlocks(around, subjectOf(node), test && `${truthBlocks(around, subjectOf(test))[0]}.`), footer] };
  }
  const isCondition = isTest(node) || (node === site.nodes[0] && CONDITION_KEYWORDS.has(site.keyword));
  const value = isCondition
    ? truthBlocks(around, subjectOf(node))
    : valueBlocks(around, titleOf(template, node), valueRows(subjectOf(node)));
  return { span, blocks: [...(doc?.blocks ?? []), ...value, footer] };
}
