import { sameItems } from '../base/lists';
import { escapeRegExp } from '../base/words';
import { parseTemplate } from '../jinja/parser';
import { Template } from '../jinja/template';
import type { Value } from '../jinja/values';

/** The literal parts of a name, between its templated ones: `setup-{{ os }}.yml` gives `setup-` and `.yml`. */
export function literalParts(name: Value | undefined): string[] {
  if (!(name instanceof Template)) return typeof name === 'string' ? [name] : ['', ''];
  const parts = [''];
  for (const statement of parseTemplate(name.source).body) {
    if (statement.kind === 'text') parts[parts.length - 1] += statement.text;
    else parts.push('');
  }
  return parts;
}

/** Whether a name with these literal parts could come out as `text`. */
export function fitsParts(parts: readonly string[], text: string): boolean {
  const [first = '', ...rest] = parts;
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** What the templated parts of a name must come out as, for it to be `text`. */
export function variablePart(parts: readonly string[], text: string): string {
  return text.slice(parts[0]?.length ?? 0, text.length - (parts.at(-1)?.length ?? 0));
}

/** The same of each templated part, where each is a plain word. Undefined unless there is just one way to cut `text` so. */
export function wordsBetween(parts: readonly string[], text: string): string[] | undefined {
  const cut = (word: string): string[] | undefined => new RegExp(`^${parts.map(escapeRegExp).join(word)}$`).exec(text)?.slice(1);
  const longest = fitsParts(parts, text) ? cut('([\\w.-]+)') : undefined;
  return longest && sameItems(longest, cut('([\\w.-]+?)') ?? []) ? longest : undefined;
}
