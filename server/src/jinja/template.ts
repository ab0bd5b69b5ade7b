import { Dict, type Value } from './values';

/** A string that is to be templated. A plain JS string is never templated. */
export class Template {
  /** For the `Memo` alone. */
  remembered: object | undefined;

  constructor(
    readonly source: string,
    /** Where the text was written. It means nothing to this layer. */
    readonly origin?: object,
  ) {}
}

/** Finds the tags in a text that need not parse. A closer inside a string ends one too early. */
export const JINJA_TAGS = /\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}/gs;

export function isTemplated(text: string): boolean {
  return /\{[{%#]/.test(text);
}

/** Marks each templated string in a value, as loading it from a vars file would. Keys are never templated. */
export function asTemplates(value: Value): Value {
  if (typeof value === 'string') return isTemplated(value) ? new Template(value) : value;
  if (Array.isArray(value)) return value.map(asTemplates);
  if (value instanceof Dict && !value.open) return new Dict(value.entries().map(([key, member]) => [key, asTemplates(member)]));
  return value;
}
