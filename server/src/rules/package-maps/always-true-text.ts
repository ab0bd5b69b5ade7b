import { perObject } from '../../base/cache';
import type { AnyNode } from '../../jinja/ast';
import { parseCondition, parseTemplate } from '../../jinja/parser';
import { isTemplated } from '../../jinja/template';
import type { YamlNode, YamlScalar } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix } from '../engine/rule';
import { asItem, isBoolean } from './conditions';

// Conditions that are true by the way they are written, whatever the host.

export const FALSE_TEXT = /^\s*((true)*false(true|false)*|no|off|none|n|0)\s*$/i;

export interface Mistake {
  /** Reads after "because ". */
  readonly why: string;
  readonly advice: string;
  readonly fixes: readonly Fix[];
}

function rewrite(node: YamlNode, title: string, text: string): Fix[] {
  return [fixIn(node, title, false, [{ start: node.start, end: node.end, text }])];
}

function wrap(node: YamlNode, title: string, source: string): Fix[] {
  const text = source.replace(/\s*\n\s*/g, ' ').trim();
  return parseCondition(text).errors.length > 0 ? [] : rewrite(node, title, asItem(text, node.kind === 'scalar' ? node : undefined));
}

function plainText(scalar: YamlScalar, text: string): Mistake | undefined {
  if (text === '' || /^(true|yes|on|y|1)$/i.test(text)) return undefined;
  if (FALSE_TEXT.test(text)) {
    return {
      why: `\`"${text}"\` is text, and no boolean`,
      advice: 'Write `false` without quotes.',
      fixes: rewrite(scalar, 'Write `false`', 'false'),
    };
  }
  const inner = text.trim().replace(/^\$?(?:\{ ?)+(.*?)(?: ?\})*$|^(.*?)\}\}$/s, '$1$2');
  return {
    why: 'without `{{ }}` it is only text',
    advice: 'Put it in `{{ }}`.',
    fixes: wrap(scalar, 'Put the condition in `{{ }}`', inner),
  };
}

/** `{{ a }} == 'x'` and `'{{ a }}' == 'x'` as `a == 'x'`. */
function asOneExpression(source: string, nodes: readonly AnyNode[]): string {
  const parts = nodes.map((node) => {
    if (node.kind !== 'output') return source.slice(node.start, node.end);
    const { kind, start, end } = node.expression;
    const isTight =
      ['name', 'attribute', 'item', 'call', 'filter', 'literal'].includes(kind) ||
      nodes.filter((each) => each.kind === 'output' || /\S/.test(source.slice(each.start, each.end))).length === 1;
    return `\0${isTight ? source.slice(start, end) : `(${source.slice(start, end)})`}\0`;
  });
  return parts
    .join('')
    .replace(/(['"])(\0[^\0]*\0)\1/g, '$2')
    .replace(/\0\s*\0/g, ' and ')
    .replaceAll('\0', '');
}

function mixedText(scalar: YamlScalar, source: string): Mistake | undefined {
  const { body, errors } = parseTemplate(source);
  const nodes = body.filter((node) => node.kind !== 'text' || (node.text !== '' && (node.text !== '\n' || node !== body.at(-1))));
  const outputs = nodes.filter(({ kind }) => kind === 'output').length;
  if (errors.length > 0 || outputs === 0 || nodes.length < 2 || nodes.some(({ kind }) => kind !== 'text' && kind !== 'output'))
    return undefined;
  // With nothing between them, they may as well add up to empty text.
  if (outputs === nodes.length && nodes.filter((node) => node.kind === 'output' && isBoolean(node.expression)).length < 2) return undefined;
  const isOnlySpace = nodes.every((node) => node.kind !== 'text' || node.text.trim() === '');
  const joined = asOneExpression(source, nodes);
  if (isOnlySpace && outputs === 1) {
    const why = 'the white space outside `{{ }}` turns its result into text, and even the text `False` is true';
    return { why, advice: 'Remove the white space.', fixes: wrap(scalar, 'Remove the white space', joined) };
  }
  const why =
    outputs > 1
      ? 'several `{{ }}` give text, and even the text `False and False` is true'
      : 'the text outside `{{ }}` turns the result into text, which is never evaluated';
  return { why, advice: 'Put the whole condition in one `{{ }}`.', fixes: wrap(scalar, 'Put the whole condition in one `{{ }}`', joined) };
}

export const mistakeIn = perObject((item: YamlNode): Mistake | undefined => {
  if (item.kind === 'scalar') {
    if (typeof item.value !== 'string' || item.tag) return undefined;
    return isTemplated(item.value) ? mixedText(item, item.value) : plainText(item, item.value);
  }
  if ((item.kind === 'map' ? item.entries : item.items).length === 0) return undefined;
  const isSingleBraces =
    item.kind === 'map' && item.flow && item.entries.every(({ value }) => value.kind === 'scalar' && value.value === null);
  if (isSingleBraces) {
    const fixes = wrap(item, 'Put the condition in `"{{ }}"`', item.file.slice(item).slice(1, -1));
    return { why: 'YAML reads single braces as a mapping', advice: 'Put it in `"{{ }}"`.', fixes };
  }
  const advice = 'Write one `"{{ }}"`, with `or` for alternatives.';
  return { why: `it is a ${item.kind === 'map' ? 'mapping' : 'list'}, and what is in it is not tested`, advice, fixes: [] };
});
