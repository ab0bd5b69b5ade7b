import { touches, type Span } from '../../base/source';
import type { AnyNode, AttributeExpr, Expr, FilterExpr, LiteralExpr, NameExpr, TestExpr } from '../../jinja/ast';
import { FILTER_DOCS, LOOKUP_DOCS, pluginDoc, TEST_DOCS } from '../../jinja/docs';
import { isDictMethod } from '../../jinja/methods/methods';
import { PLACEHOLDER } from '../cursor';
import { isExpression, pluginKindNamedBy } from '../hover/expressions';
import { conditionProposals } from './conditions';
import { jinjaString, parentOf, placeJinja, stringAt, typedIn, type JinjaSpot } from './jinja-spot';
import { groupsOf, itemKeyProposals, memberProposals, methodProposals, typeOf } from './members';
import { operandProposals } from './operands';
import { parameterProposals, pluginProposals } from './plugins';
import type { Proposal, Suggestion } from './suggestion';
import { elementProposals, valueProposals, type ValueProposal } from './values';

const DOCS = { filter: FILTER_DOCS, test: TEST_DOCS, lookup: LOOKUP_DOCS };
const COMPARING_TESTS = /(^|\.)(version|version_compare|eq|equalto|ne|in|match|search|[gl][et])$/;
const SET_FILTERS = /(^|\.)(intersect|difference|union)$/;
const keywords = (words: string): Proposal[] => words.split(',').map((label) => ({ label, kind: 'keyword', rank: 0 }));

const isCalled = ({ template }: JinjaSpot, { end }: Span): boolean => template.source[end] === '(';

/** The constants that make sense in the place of a node, by what it is compared with or looked up in. */
function constantsFor(spot: JinjaSpot, node: Expr, typed: string): ValueProposal[] {
  const parent = parentOf(spot, node);
  const asText = (proposals: readonly Proposal[]): ValueProposal[] => proposals.map((each) => ({ ...each, isText: true }));
  if (parent?.kind === 'list' || parent?.kind === 'tuple') {
    const listed = parent.items.flatMap((item) => (item !== node && item.kind === 'literal' ? [String(item.value)] : []));
    return constantsFor(spot, parent, typed).filter(({ label }) => !listed.includes(label));
  }
  if (parent?.kind === 'item' && parent.index === node) return asText(memberProposals(spot, parent.object, typed));
  if (parent?.kind === 'compare') {
    if (parent.left !== node) return valueProposals(spot, parent.left, typed);
    return parent.operator.endsWith('in') ? elementProposals(spot, parent.right, typed) : valueProposals(spot, parent.right, typed);
  }
  if (parent?.kind === 'call' && parent.callee.kind === 'attribute' && parent.args[0] === node) {
    const { name, object } = parent.callee;
    return name === 'get'
      ? asText(memberProposals(spot, object, typed))
      : /^(starts|ends)with$/.test(name)
        ? valueProposals(spot, object, typed)
        : [];
  }
  const kind = pluginKindNamedBy(node, parent);
  if (kind) return asText(pluginProposals(kind, DOCS[kind], spot.around, { bare: true }));
  if (parent?.kind !== 'test' && parent?.kind !== 'filter') return [];
  const position = parent.args.indexOf(node);
  if (parent.kind === 'test' && position === 1 && parent.name.includes('version')) return asText(keywords('>=,<,>,<=,==,!='));
  if (parent.kind === 'test') return position === 0 && COMPARING_TESTS.test(parent.name) ? valueProposals(spot, parent.input, typed) : [];
  if (position === 0 && SET_FILTERS.test(parent.name)) return elementProposals(spot, parent.input, typed);
  const namesKey =
    (position === 0 && /^((select|reject)attr|groupby)$/.test(parent.name)) ||
    parent.keywords.some(({ name, value }) => name === 'attribute' && value === node);
  return namesKey ? asText(itemKeyProposals(spot, parent.input)) : [];
}

/** Whether a whole condition can stand in the place of a node. */
function takesCondition(spot: JinjaSpot, node: Expr): boolean {
  const parent = parentOf(spot, node);
  if (!parent || parent.kind === 'output') return spot.isCondition;
  if (parent.kind === 'conditional') return parent.test === node;
  return parent.kind === 'if' || parent.kind === 'logical' || (parent.kind === 'unary' && parent.operator === 'not');
}

function inString(spot: JinjaSpot, node: LiteralExpr): Suggestion[] {
  const { inside, closer } = stringAt(spot, node);
  const typed = typedIn(spot, inside);
  if (takesCondition(spot, node)) {
    // A condition that begins with a string is mostly about a group.
    const quote = spot.template.source.charAt(node.start);
    const groups = groupsOf(spot.around, typed).map((each) => ({ ...each, text: `${each.label}${quote} in group_names` }));
    return placeJinja(spot, { start: inside.start, end: closer ? inside.end : node.end }, groups, true);
  }
  const proposals = constantsFor(spot, node, typed).filter(({ isText, label }) => isText && !/['"\\\n]/.test(label));
  return placeJinja(
    spot,
    inside,
    proposals.map((each) => ({ ...each, text: each.label + closer })),
    true,
  );
}

function atName(spot: JinjaSpot, node: NameExpr): Suggestion[] {
  const parent = parentOf(spot, node);
  const isAssigned = (each: AnyNode): boolean => (each.kind === 'set' || each.kind === 'for') && touches(each.target, spot.index);
  if (spot.nodes.some(isAssigned)) return [];
  const isContainer = parent?.kind === 'compare' && parent.right === node && parent.operator.endsWith('in');
  const constants = constantsFor(spot, node, '').map((each): Proposal => {
    const text = each.isText ? jinjaString(each.label) : each.label;
    const written = isContainer ? `[${text}]` : text;
    return { ...each, label: written, text: written, filterText: each.label, rank: each.rank / 10 };
  });
  const isAboutGroups = isContainer && parent.left.kind === 'literal';
  const operands = operandProposals(spot, isCalled(spot, node)).map((each) =>
    isAboutGroups && each.label === 'group_names' ? { ...each, rank: -1 } : each,
  );
  const isArgument = (parent?.kind === 'filter' || parent?.kind === 'test') && parent.args.includes(node);
  return placeJinja(spot, node, [
    ...(isAboutGroups ? [] : constants),
    ...operands,
    ...(isArgument
      ? parameterProposals(
          pluginDoc(parent.kind, parent.name),
          parent.keywords.map(({ name }) => name),
        )
      : []),
    ...(takesCondition(spot, node) ? conditionProposals(spot.around, parent && 'operator' in parent ? parent.operator : undefined) : []),
  ]);
}

function afterDot(spot: JinjaSpot, node: AttributeExpr): Suggestion[] {
  const members = memberProposals(spot, node.object, typedIn(spot, node.nameSpan));
  const isPlain = ({ label }: Proposal): boolean => /^[A-Za-z_]\w*$/.test(label) && !isDictMethod(label);
  const bracketed = members
    .filter((each) => !isPlain(each))
    .map((each) => ({ ...each, text: `[${jinjaString(each.label)}]`, filterText: `.${each.label}` }));
  return [
    ...placeJinja(spot, node.nameSpan, [...members.filter(isPlain), ...methodProposals(spot, node.object, isCalled(spot, node))]),
    ...placeJinja(spot, { start: node.nameSpan.start - 1, end: node.nameSpan.end }, bracketed),
  ];
}

function atPlugin(spot: JinjaSpot, node: FilterExpr | TestExpr): Suggestion[] {
  const { name, nameSpan, kind } = node;
  const prefix = /^ansible\.(builtin|legacy)\./.exec(name)?.[0] ?? '';
  const proposals = pluginProposals(kind, DOCS[kind], spot.around, { bare: isCalled(spot, nameSpan), input: typeOf(spot, node.input) });
  const negation = kind === 'test' && !node.negated ? [{ label: 'not', kind: 'keyword', rank: 0.05 } as const] : [];
  return placeJinja(
    spot,
    { start: nameSpan.start + prefix.length, end: nameSpan.end },
    prefix ? proposals.filter(({ label }) => !label.includes('.')) : [...proposals, ...negation],
  );
}

/** Where the parser had no use for the word: the name of a statement, or an operator. */
function atKeyword(spot: JinjaSpot): Suggestion[] {
  const {
    template: { source },
    index,
    around,
  } = spot;
  const start = index - (/\w*$/.exec(source.slice(Math.max(0, index - 20), index))?.[0].length ?? 0);
  const span = { start, end: index + (/^\w*/.exec(source.slice(index, index + 40))?.[0].length ?? 0) };
  const before = source.slice(Math.max(0, start - 400), start);
  if (/\{%[-+]?\s*$/.test(before))
    return placeJinja(spot, span, keywords('if,for,set,else,elif,endif,endfor,include,import,from,macro,endmacro,raw,endraw'));
  const isInCode = around.cursor.site?.mode !== 'text' || /\{[{%](?:(?![%}]\})[^])*$/.test(before);
  return isInCode && /[\w'")\]]\s+$/.test(before)
    ? placeJinja(spot, span, keywords('and,or,in,not in,is,is not,is defined,==,!=,if,else'))
    : [];
}

/** What the typed character must have begun, for the list to open by itself. */
function isOpenedBy(trigger: string, { template: { source }, index }: JinjaSpot, node: AnyNode | undefined): boolean {
  if (trigger === "'" || trigger === '"') return node?.kind === 'literal' ? node.start === index - 1 : source === PLACEHOLDER;
  if (trigger === '.') return node?.kind === 'attribute';
  if (trigger === '|') return node?.kind === 'filter' && node.input.kind !== 'missing';
  return isExpression(node) && node.kind !== 'literal';
}

export function completeJinja(spot: JinjaSpot, trigger: string | undefined): Suggestion[] {
  const node = spot.nodes.at(-1);
  const holds = (span: Span): boolean => span.start <= spot.index && spot.index + PLACEHOLDER.length <= span.end;
  if (trigger !== undefined && !isOpenedBy(trigger, spot, node)) return [];
  const parent = node && parentOf(spot, node);
  // In `x is defined and`, a half-typed `and` reads as the argument of the test.
  const isOperator =
    parent?.kind === 'test' &&
    !/[(,]\s*$/.test(spot.template.source.slice(parent.nameSpan.end, node?.start)) &&
    !COMPARING_TESTS.test(parent.name);
  if (node?.kind === 'name' && holds(node) && !isOperator) return atName(spot, node);
  if (node?.kind === 'literal' && holds(node)) return typeof node.value === 'string' ? inString(spot, node) : [];
  if (node?.kind === 'attribute' && holds(node.nameSpan)) return afterDot(spot, node);
  if ((node?.kind === 'filter' || node?.kind === 'test') && holds(node.nameSpan)) return atPlugin(spot, node);
  return trigger === undefined ? atKeyword(spot) : [];
}
