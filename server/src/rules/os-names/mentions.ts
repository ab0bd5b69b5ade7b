import { KeyedCache, perObject } from '../../base/cache';
import type { ExpressionSite } from '../../model/expressions';
import { itemsOf, mapOf } from '../../model/values';
import type { YamlNode } from '../../yaml/nodes';
import { constantsOf } from '../expressions/comparisons';
import type { ExpressionIndex, FactComparison } from '../expressions/expression-index';
import { literalsOf, type Literal } from '../expressions/literals';
import { converted, makesNumber, type Conversion } from '../expressions/operands';
import { isNameFact, valuesOfFact, wrongName, type WrongName } from './wrong-names';

/** A name of a system, architecture or the like, where it is held against a fact. */
export interface Mention {
  readonly literal: Literal;
  readonly fact: string;
  readonly conversions: readonly Conversion[];
  /** Absent in the `os` of a structured package map. */
  readonly comparison: FactComparison | undefined;
  /** What it shares with the names beside it: a task's conditions, a variable, or a package. */
  readonly group: object;
  readonly wrong: WrongName | undefined;
}

type Unjudged = Omit<Mention, 'wrong'>;

function groupOf(site: ExpressionSite): object {
  return site.isCondition && site.owner ? site.owner : site;
}

/** The names in a pattern such as `^(CentOS|RedHat)$`, each as if it were written alone. */
function alternativesOf(literal: Literal): Literal[] {
  const names = /^\^?\(?([\w |]+)\)?\$?$/.exec(literal.text)?.[1]?.split('|') ?? [];
  return names.map((text) => ({ ...literal, text }));
}

function inComparison(expressions: ExpressionIndex, comparison: FactComparison): Unjudged[] {
  const { relation, expr, byVersion } = comparison;
  const { fact, conversions } = comparison.use;
  if (!isNameFact(fact) || byVersion || /[<>]/.test(relation) || makesNumber(conversions)) return [];
  const constants = constantsOf(expressions.flow, comparison).filter(({ value }) => typeof value === 'string');
  const literals = relation === 'matches' ? constants.flatMap(alternativesOf) : constants;
  return literals.map((literal) => ({ literal, fact, conversions, comparison, group: groupOf(expr.site) }));
}

function inStructuredEntry(entry: YamlNode): Unjudged[] {
  const os = mapOf(mapOf(entry)?.get('os'));
  const distributions = mapOf(os?.get('distributions'))?.entries ?? [];
  const named = (fact: string, nodes: readonly YamlNode[]): Unjudged[] =>
    literalsOf(nodes).map((literal) => ({ literal, fact, conversions: [], comparison: undefined, group: entry }));
  const releases = distributions.flatMap(({ value }) => itemsOf(mapOf(value)?.get('releases')));
  const keys = distributions.map(({ key }) => key);
  return [...named('os_family', itemsOf(os?.get('families'))), ...named('distribution', keys), ...named('distribution_release', releases)];
}

export const mentionsOf = perObject((expressions: ExpressionIndex): readonly Mention[] => {
  const entries = expressions.context.role?.packageMaps.flatMap(({ form, node }) => (form === 'structured' ? node.entries : [])) ?? [];
  const compared = expressions.factComparisons.flatMap((comparison) => inComparison(expressions, comparison));
  return [...compared, ...entries.flatMap(({ value }) => inStructuredEntry(value))].map((mention) => ({
    ...mention,
    wrong: judge(mention),
  }));
});

const wrongNames = new KeyedCache<WrongName | undefined>(2000);

function judge({ literal: { text }, fact, conversions, comparison }: Unjudged): WrongName | undefined {
  const isPart = comparison?.relation === 'has' || comparison?.relation === 'matches';
  if (isPart && valuesOfFact(fact).some((value) => converted(value, conversions).includes(text))) return undefined;
  const wrong = wrongNames.get([fact, conversions.join(), text], () => wrongName(fact, text, conversions));
  // A map may have keys for other purposes, such as `default`, and Windows has its name inside a longer one.
  if (wrong?.kind === 'impossible') return isPart || comparison?.relation === 'key' ? undefined : wrong;
  return isPart && wrong?.home && (wrong.home.value === 'Windows' || fact.includes('version')) ? undefined : wrong;
}
