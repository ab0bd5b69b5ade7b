import { perObject } from '../../base/cache';
import type { AnyNode } from '../../jinja/ast';
import { parseCondition } from '../../jinja/parser';
import { isTemplated } from '../../jinja/template';
import type { ExpressionSite } from '../../model/expressions';
import { isEmpty } from '../../model/values';
import type { YamlNode, YamlScalar } from '../../yaml/nodes';
import type { Fix } from '../engine/rule';
import { siteOfValue, Subexpression, wholeOf } from '../expressions/subexpressions';
import { replaceWith } from '../fixes/fix';
import { asItem, isBoolean } from './conditions';

// Conditions that are true by the way they are written, whatever the host.

export const FALSE_TEXT = /^\s*((true)*false(true|false)*|no|off|none|n|0)\s*$/i;

export interface Mistake {
  /** Reads after "because ". */
  readonly why: string;
  readonly advice: string;
  readonly fixes: readonly Fix[];
}

function wrap(node: YamlNode, title: string, source: string): Fix[] {
  const text = source.replace(/\s*\n\s*/g, ' ').trim();
  return parseCondition(text).errors.length > 0 ? [] : replaceWith(node, asItem(text, node.kind === 'scalar' ? node : undefined), title);
}

function plainText(scalar: YamlScalar, text: string): Mistake | undefined {
  if (text === '' || /^(true|yes|on|y|1)$/i.test(text)) return undefined;
  if (FALSE_TEXT.test(text))
    return { why: `\`"${text}"\` is text, and no boolean`, advice: 'Write `false` without quotes.', fixes: replaceWith(scalar, 'false') };
  const inner = text.trim().replace(/^\$?(?:\{ ?)+(.*?)(?: ?\})*$|^(.*?)\}\}$/s, '$1$2');
  const fixes = wrap(scalar, 'Put the condition in `{{ }}`', inner);
  return { why: 'without `{{ }}` it is only text', advice: 'Put it in `{{ }}`.', fixes };
}

/** `{{ a }} == 'x'` and `'{{ a }}' == 'x'` as `a == 'x'`. */
function asOneExpression(site: ExpressionSite, nodes: readonly AnyNode[]): string {
  const parts = nodes.map((node) =>
    node.kind === 'output' ? `\0${new Subexpression(site, node.expression).operand}\0` : site.template.source.slice(node.start, node.end),
  );
  const unquoted = parts.join('').replace(/(['"])(\0[^\0]*\0)\1/g, '$2');
  return unquoted.replace(/\0\s*\0/g, ' and ').replaceAll('\0', '');
}

function mixedText(scalar: YamlScalar): Mistake | undefined {
  const site = siteOfValue(scalar);
  const { nodes: body, errors } = site;
  const nodes = body.filter((node) => node.kind !== 'text' || (node.text !== '' && (node.text !== '\n' || node !== body.at(-1))));
  const outputs = nodes.filter(({ kind }) => kind === 'output').length;
  if (errors.length > 0 || outputs === 0 || nodes.length < 2 || nodes.some(({ kind }) => kind !== 'text' && kind !== 'output'))
    return undefined;
  // With nothing between them, they may as well add up to empty text.
  if (outputs === nodes.length && nodes.filter((node) => node.kind === 'output' && isBoolean(node.expression)).length < 2) return undefined;
  const only = wholeOf(site);
  if (only) {
    const why = 'the white space outside `{{ }}` turns its result into text, and even the text `False` is true';
    return { why, advice: 'Remove the white space.', fixes: wrap(scalar, 'Remove the white space', only.source) };
  }
  const why =
    outputs > 1
      ? 'several `{{ }}` give text, and even the text `False and False` is true'
      : 'the text outside `{{ }}` turns the result into text, which is never evaluated';
  return {
    why,
    advice: 'Put the whole condition in one `{{ }}`.',
    fixes: wrap(scalar, 'Put the whole condition in one `{{ }}`', asOneExpression(site, nodes)),
  };
}

export const mistakeIn = perObject((item: YamlNode): Mistake | undefined => {
  if (item.kind === 'scalar') {
    if (typeof item.value !== 'string' || item.tag) return undefined;
    return isTemplated(item.value) ? mixedText(item) : plainText(item, item.value);
  }
  if ((item.kind === 'map' ? item.entries : item.items).length === 0) return undefined;
  if (item.kind === 'map' && item.flow && item.entries.every(({ value }) => isEmpty(value))) {
    const fixes = wrap(item, 'Put the condition in `"{{ }}"`', item.file.slice(item).slice(1, -1));
    return { why: 'YAML reads single braces as a mapping', advice: 'Put it in `"{{ }}"`.', fixes };
  }
  const advice = 'Write one `"{{ }}"`, with `or` for alternatives.';
  return { why: `it is a ${item.kind === 'map' ? 'mapping' : 'list'}, and what is in it is not tested`, advice, fixes: [] };
});
