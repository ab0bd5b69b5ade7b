import type { Span } from '../../base/source';
import type { AnyNode } from '../../jinja/ast';
import { singleQuoted } from '../../jinja/literals';
import { isTemplated } from '../../jinja/template';
import { parseSite, type ExpressionSite } from '../../model/expressions';
import { locate, templateOf, textOf } from '../../model/values';
import type { Scope } from '../../plan/query/scope';
import type { Viewpoint } from '../../plan/query/scopes-at';
import { isEntry } from '../../yaml/query';
import { jinjaPathAt, PLACEHOLDER } from '../cursor';
import { scopesIn, type JinjaPlace } from '../expression-values';
import { mapPlaceOf, type Surroundings } from '../surroundings';
import { escapeSnippet, type Proposal, type Suggestion } from './suggestion';

/** The Jinja that is being typed. Its source has the placeholder at `index`. */
export interface JinjaSpot extends JinjaPlace {
  readonly around: Surroundings;
  /** Whether the result is taken for its truth. */
  readonly isCondition: boolean;
  /** An item of a package map that has no `{{ }}` yet. */
  readonly needsBraces: boolean;
  readonly errors: ExpressionSite['errors'];
  readonly scopesOf: (view: Viewpoint) => Scope[];
}

function isMapCondition(around: Surroundings): boolean {
  const { form, entries = [] } = mapPlaceOf(around) ?? {};
  const holder = around.cursor.yamlPath.at(-2);
  if (around.cursor.onKey || !holder) return false;
  return form === 'conditions' ? entries.length === 1 && !isEntry(holder) : entries.length === 2 && textOf(entries[1]?.key) === 'enabled';
}

export function jinjaSpotOf(around: Surroundings): JinjaSpot | undefined {
  const { site, scalar, offset } = around.cursor;
  const inMap = isMapCondition(around);
  const bare = !site && inMap && scalar && !isTemplated(textOf(scalar) ?? '') ? templateOf(scalar) : undefined;
  const template = site?.template ?? bare;
  if (!template) return undefined;
  const { nodes: roots, errors } = site ?? parseSite(template, true);
  const index = site ? around.cursor.index : (scalar?.indexAt(offset) ?? 0);
  const nodes = jinjaPathAt(roots, index + 1);
  if (!template.source.startsWith(PLACEHOLDER, index) || nodes.at(-1)?.kind === 'text') return undefined;
  const place = { template, roots, nodes, index };
  return {
    ...place,
    around,
    errors,
    isCondition: inMap || site?.isCondition === true,
    needsBraces: bare !== undefined,
    scopesOf: scopesIn(around, place),
  };
}

export function parentOf({ nodes }: JinjaSpot, node: AnyNode): AnyNode | undefined {
  return nodes[nodes.indexOf(node) - 1];
}

/** A span of the source as the user typed it. */
export function typedIn({ template }: JinjaSpot, { start, end }: Span): string {
  return template.source.slice(start, end).replace(PLACEHOLDER, '');
}

export function jinjaString(text: string): string {
  return text.includes("'") && !text.includes('"') ? `"${text}"` : singleQuoted(text);
}

/** Jinja as it must be written inside the YAML scalar. Where the scalar has single quotes, strings get double ones. */
function escaped(text: string, style: string | undefined, isSnippet: boolean, inString: boolean): string {
  if (style === 'double') return isSnippet ? text.replaceAll('"', '\\\\"') : text.replace(/["\\]/g, '\\$&');
  if (style !== 'single') return text;
  return inString || text.includes('"') ? text.replaceAll("'", "''") : text.replaceAll("'", '"');
}

/** Fits proposals, whose text is Jinja, into a span of the source. With `inString` the span is the inside of a Jinja string. */
export function placeJinja(spot: JinjaSpot, within: Span, proposals: readonly Proposal[], inString = false): Suggestion[] {
  const {
    around: { cursor },
    template,
    needsBraces,
  } = spot;
  const located = locate(template, within);
  if (!located) return [];
  const span = cursor.toCurrent(located);
  const style = cursor.scalar?.style;
  const [isFirst, isWhole] = [within.start === 0, template.source.trim().length === within.end - within.start];
  const inFlow = cursor.yamlPath.some((step) => !isEntry(step) && step.kind !== 'scalar' && step.flow);
  const { scalar, file } = cursor;
  const end = scalar ? cursor.toCurrent(scalar).end : 0;
  const isOpen =
    scalar !== undefined &&
    (style === 'double' || style === 'single') &&
    cursor.toCurrent({ start: scalar.end - 1, end: scalar.end }).start === end;
  const quote = isOpen ? file.text.charAt(scalar.start) : '';
  const closing = quote && end > span.end && file.text.endsWith('}}', end) ? { start: end, end, text: quote } : undefined;
  const padding = file.text.startsWith('}}', span.end) ? ' ' : '';
  return proposals.map((proposal) => {
    let { text = proposal.label, isSnippet = false } = proposal;
    if (needsBraces && isWhole)
      [text, isSnippet] = [`{{ ${isSnippet ? text : escapeSnippet(text)}${isSnippet && /\$\{?\d/.test(text) ? '' : '$0'} }}`, true];
    const breaksPlain = style === 'plain' && ((isFirst && /^['"[{]/.test(text)) || (inFlow && /[[\],]/.test(text)));
    if (breaksPlain && isWhole) text = `"${escaped(text, 'double', isSnippet, false)}"`;
    else if (breaksPlain && isFirst) text = `(${text})`;
    else text = escaped(text, style, isSnippet, inString) + (needsBraces && isWhole ? quote : padding);
    return { ...proposal, span, text, isSnippet, closing };
  });
}

/** The inside of the string that is being typed, and the quote that it still lacks. */
export function stringAt({ template: { source }, index, errors }: JinjaSpot, literal: Span): { inside: Span; closer: string } {
  const quote = source.charAt(literal.start);
  const isOpen = errors.some(({ cause, start }) => start >= literal.start && cause?.kind === 'open-string');
  const typedEnd = index + PLACEHOLDER.length;
  const end = isOpen ? typedEnd + (/^[\w.-]*/.exec(source.slice(typedEnd))?.[0].length ?? 0) : literal.end - 1;
  return { inside: { start: literal.start + 1, end }, closer: isOpen ? quote : '' };
}
