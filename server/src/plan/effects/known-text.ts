import { TextCache } from '../../jinja/cache';
import { parseTemplate } from '../../jinja/parser';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { FREE_FORM } from '../../model/task-action';
import { expandQuietly } from '../scope/evaluation';
import type { Scope } from '../scope/scope';
import type { Run, Step } from '../walk/steps';
import { UNKNOWN_PART } from './effect';

const MAX_DEPTH = 4;

/** A template's text, and each of its `{{ }}` as a template of its own. Undefined stands for a statement. */
const piecesOf = new TextCache(
  (source) =>
    parseTemplate(source).body.map((piece) =>
      piece.kind === 'text' ? piece.text : piece.kind === 'output' ? new Template(source.slice(piece.start, piece.end)) : undefined,
    ),
  100_000,
);

function knownText(scope: Scope, raw: Value | undefined, depth = 0): string {
  const value = expandQuietly(scope, raw);
  if (value !== undefined && !(value instanceof Unknown)) return Array.isArray(value) || value instanceof Dict ? UNKNOWN_PART : str(value);
  if (!(raw instanceof Template) || depth > MAX_DEPTH) return UNKNOWN_PART;
  const variable = /^\{\{\s*(\w+)\s*\}\}$/.exec(raw.source)?.[1];
  if (variable !== undefined) return knownText(scope, scope.find(variable), depth + 1);
  const pieces = piecesOf.get(raw.source);
  if (pieces.length === 1) return UNKNOWN_PART;
  return pieces.map((piece) => (typeof piece === 'string' ? piece : knownText(scope, piece, depth + 1))).join('');
}

/** The first of some arguments that is given, as texts with their unknown parts marked. A list gives one for each item. */
export function argumentTexts({ task }: Step, { args, scope }: Run, ...keys: readonly string[]): string[] {
  const key = keys.find((each) => ((args ?? task.args).get(each) ?? null) !== null && (args ?? task.args).has(each));
  if (key === undefined) return [];
  const [value, raw] = [args?.get(key), task.args.get(key)];
  if (value === undefined || value instanceof Unknown) return (Array.isArray(raw) ? raw : [raw]).map((each) => knownText(scope, each));
  const written = Array.isArray(raw) && Array.isArray(value) && raw.length === value.length ? raw : [];
  return (Array.isArray(value) ? value : [value]).map((each, at) => knownText(scope, each instanceof Unknown ? written[at] : each));
}

/** The script of a `command`, `shell` or `raw` task, with its unknown parts marked. */
export function scriptText(step: Step, run: Run): string {
  return argumentTexts(step, run, FREE_FORM, 'cmd', 'argv').join(' ');
}
