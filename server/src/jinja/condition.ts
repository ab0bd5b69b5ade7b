import { textOf } from './coerce';
import { TemplateError } from './errors';
import { isBareTuple } from './expression-parser';
import { overCandidates } from './join';
import { parseCondition, parseTemplate } from './parser';
import { evaluateCondition } from './program';
import { brief, described, firstUnknown, touch, truthy, unknownTruth, type Truth } from './python';
import { builtinPlugin } from './registry';
import type { Resolver } from './resolver';
import { isTemplated, Template } from './template';
import { Unknown } from './unknown';
import { OMIT, type Value } from './values';
import { walk } from './walk';

function failure(kind: TemplateError['kind'], message: string, template: Template | undefined): TemplateError {
  return new TemplateError(kind, message, { template, span: template && { start: 0, end: template.source.length } });
}

/** Decides for each candidate of an unknown, if it has any. */
function undecided(value: Unknown, decide: (value: Value) => Truth, otherwise: Truth): Truth {
  const listed = overCandidates([value], ([one = null]) => decide(one));
  return listed === undefined ? otherwise : typeof listed === 'boolean' ? listed : unknownTruth(value);
}

/** From 2.19 on a condition must yield a boolean. */
function strictTruth(value: Value, template: Template | undefined): Truth {
  if (typeof value === 'boolean') return value;
  if (value instanceof Unknown) return (value.traits.type ?? 'bool') === 'bool' ? truthy(value) : unknownTruth(value);
  if (touch(value) === OMIT) throw failure('other', "a condition cannot be 'omit'", template);
  throw failure('conditional', `a condition must be true or false, not ${described(value)}`, template);
}

function bareCondition(resolver: Resolver, template: Template): Truth {
  const { native, looseConditions } = resolver.options.dialect;
  const parsed = parseCondition(template.source);
  const { expression } = parsed;
  if (native && isBareTuple(expression)) throw failure('syntax', "A condition is one expression: join its parts with 'and'.", template);
  if (!native && expression.kind === 'conditional' && !expression.outer && parsed.errors.length === 0) {
    throw failure('syntax', "Up to ansible-core 2.18, a condition with 'if' needs parentheses.", template);
  }
  const value = evaluateCondition(resolver, template, parsed, native);
  return native && !looseConditions ? strictTruth(value, template) : truthy(value);
}

/** Text that a template gave is evaluated again. Its errors are shown at the condition as written. */
function again(resolver: Resolver, text: string, written: Template): Truth {
  const inner = new Template(text);
  try {
    return bareCondition(resolver, inner);
  } catch (error) {
    if (!(error instanceof TemplateError) || error.template !== inner) throw error;
    const message = `${error.message.replace(/\.$/, '')}, in the condition's value ${brief(text)}`;
    const span = { start: 0, end: written.source.length };
    throw new TemplateError(error.kind, message, { template: written, span, undefined: error.undefined });
  }
}

function oldRendered(resolver: Resolver, value: Value, written: Template): Truth {
  if (typeof touch(value) === 'boolean' || value === '') return value === true;
  if (value instanceof Unknown) {
    const otherwise = value.traits.type === 'str' ? unknownTruth(value) : truthy(value);
    return undecided(value, (one) => oldRendered(resolver, one, written), otherwise);
  }
  return firstUnknown(value) ? truthy(value) : again(resolver, textOf(value), written);
}

/** From 2.19 on, only text that a variable holds as it was written is trusted as an expression. */
function isWritten(text: string, { source }: Template): boolean {
  const [only, more] = parseTemplate(source.trim()).body;
  if (only?.kind !== 'output' || more) return false;
  const { expression } = only;
  let made = expression.kind === 'binary' || (expression.kind === 'filter' && builtinPlugin('filter', expression.name)?.returns === 'str');
  walk(expression, (node) => void (made ||= node.kind === 'literal' && node.value === text));
  return !made;
}

function nativeRendered(resolver: Resolver, value: Value, written: Template): Truth {
  if (value instanceof Unknown) return undecided(value, (one) => nativeRendered(resolver, one, written), strictTruth(value, written));
  if (typeof value !== 'string') return strictTruth(value, written);
  if (value.trim() === '') throw failure('conditional', 'a condition cannot be empty', written);
  if (!isWritten(value, written)) {
    throw failure('conditional', `the text ${brief(value)} that a template made cannot be a condition`, written);
  }
  return again(resolver, value, written);
}

/** One item of a `when`. */
export function decideCondition(resolver: Resolver, raw: Value): Truth {
  const { dialect } = resolver.options;
  const native = dialect.native && !dialect.looseConditions;
  if (typeof raw === 'boolean') return raw;
  const template = typeof raw === 'string' ? new Template(raw) : raw;
  if (!(template instanceof Template)) {
    return native ? strictTruth(resolver.resolve(raw), undefined) : raw === null || truthy(resolver.resolve(raw));
  }
  const source = template.source.trim();
  if (source === '' && native) throw failure('conditional', 'a condition cannot be empty', template);
  if (template.source === '') return true;
  if (!isTemplated(source)) return bareCondition(resolver, template);
  if (!native) return oldRendered(resolver, resolver.resolve(template), template);
  if (!/^\{[{%#]/.test(source) || !/[}%#]\}$/.test(source)) return bareCondition(resolver, template);
  const padded = template.source !== source && template.source !== `${source}\n`;
  return nativeRendered(resolver, resolver.resolve(padded ? new Template(source) : template), template);
}
