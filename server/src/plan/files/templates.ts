import { cached, perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { headerOf } from '../../jinja/lexer';
import { str, toBoolean } from '../../jinja/python';
import { Trials } from '../../jinja/skipper';
import { Templar } from '../../jinja/templar';
import { isTemplated, Template } from '../../jinja/template';
import type { Trace } from '../../jinja/trace';
import { Unknown } from '../../jinja/unknown';
import { Dict } from '../../jinja/values';
import { fileTemplate, originOf, type TemplateOrigin } from '../../model/values';
import { Evaluation } from '../scope/evaluation';
import { readIncluded } from '../scope/lookups';
import type { Scope } from '../scope/scope';
import { templateVariables } from '../scope/template-variables';

// What the `template` module adds to plain templating: its options and its search path.

export interface Rendered {
  readonly text: string | Unknown;
  readonly trials: Trials;
}

/** A template, ready to be rendered as one task does it. */
export interface TemplateCall {
  /** With the module's own variables. */
  readonly scope: Scope;
  readonly template: Template;
  /** A file that it includes. */
  included(name: string): Template | undefined;
  /** These two render it afresh, for a caller that watches what is read. */
  render(templar: Templar): Rendered;
  trace(templar: Templar): Trace;
}

type Settings = ReadonlyMap<string, string>;

const DELIMITERS = ['variable', 'block', 'comment'].flatMap((kind) => [`${kind}_start_string`, `${kind}_end_string`]);
const FLAGS = ['trim_blocks', 'lstrip_blocks'];

const SETTINGS = [...DELIMITERS, 'newline_sequence', ...FLAGS];

/** If not, the text of the template cannot be told from its tags. */
export const hasKnownDelimiters = (args: Dict): boolean => !DELIMITERS.some((name) => args.get(name) instanceof Unknown);

function settingsIn(args: Dict): Settings {
  const settings = new Map<string, string>();
  for (const name of SETTINGS) {
    const value = args.get(name) ?? null;
    if (value === null || value instanceof Unknown) continue;
    const flag = toBoolean(value) === true ? 'True' : 'False';
    settings.set(name, FLAGS.includes(name) ? flag : str(value).replace('\r', '\\r').replace('\n', '\\n'));
  }
  return settings;
}

const variantsOf = perObject<SourceFile, Map<string, Template>>(() => new Map());

/** The file from `start` on, under a `#jinja2:` line that holds the settings. Its places are still those of the file. */
function withSettings(file: SourceFile, start: number, settings: Settings): Template {
  const header = `#jinja2:${[...settings].map(([name, value]) => (value.includes("'") ? `${name}:"${value}"` : `${name}:'${value}'`)).join()}\n`;
  return cached(variantsOf(file), `${start}${header}`, () => {
    const shift = start - header.length;
    const origin: TemplateOrigin = {
      file,
      isWholeFile: true,
      locate: (span) => ({ file, start: Math.max(0, span.start + shift), end: Math.max(0, span.end + shift) }),
      indexAt: (offset) => offset - shift,
    };
    return new Template(header + file.text.slice(start), origin);
  });
}

/** `args` are those of the task, if one renders the file. */
export function templateCall(taskScope: Scope, file: SourceFile, args = new Dict()): TemplateCall {
  const scope = taskScope.with(templateVariables(taskScope, args.get('src') ?? '', args.get('dest') ?? ''));
  const [options, header] = [settingsIn(args), headerOf(file.text)];
  const settings = new Map([...options, ...(header?.settings ?? [])]);
  const isPlain = !header && !isTemplated(file.text) && !DELIMITERS.some((name) => options.has(name));
  const template = options.size === 0 || isPlain ? fileTemplate(file) : withSettings(file, header?.length ?? 0, settings);
  // An included file has the settings of the outermost one, and a header of its own is only text.
  const included = (name: string): Template | undefined => {
    const found = originOf(readIncluded(scope, name, template, 'module'))?.file;
    return found && (settings.size === 0 && !headerOf(found.text) ? fileTemplate(found) : withSettings(found, 0, settings));
  };
  const within = ({ variables, options: given }: Templar): Templar => new Templar(variables, { ...given, readTemplate: included });
  const render = (templar: Templar): Rendered => {
    const trials = new Trials();
    return { text: within(templar).render(template, trials), trials };
  };
  return { scope, template, included, render, trace: (templar) => within(templar).trace(template) };
}

const traceKey = perObject<Template, object>(() => ({}));

function recalled(scope: Scope, template: Template, trace: (templar: Templar) => Trace): Trace {
  const outcome = new Evaluation(scope).recall(traceKey(template), trace);
  // A trace holds its errors as gaps.
  if (outcome instanceof TemplateError) throw new Error(outcome.message);
  return outcome;
}

/** Rendered once for all the hosts on which it reads the same values. */
export function traceOf({ scope, template, trace }: TemplateCall): Trace {
  return recalled(scope, template, trace);
}

/** For a templated argument. */
export function traceOfScalar(scope: Scope, template: Template): Trace {
  return recalled(scope, template, (templar) => templar.trace(template, 'scalar'));
}
