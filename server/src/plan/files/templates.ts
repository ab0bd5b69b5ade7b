import { cached, perObject } from '../../base/cache';
import { dirName } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { headerOf } from '../../jinja/lexer';
import { str, toBoolean } from '../../jinja/python';
import { Templar } from '../../jinja/templar';
import { isTemplated, Template } from '../../jinja/template';
import type { Trace } from '../../jinja/trace';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { fileTemplate, originOf, type TemplateOrigin } from '../../model/values';
import { valuesTable } from '../../model/variables';
import type { AnsibleConfig } from '../../project/ansible-config';
import { Evaluation } from '../scope/evaluation';
import { readTemplate } from '../scope/lookups';
import type { Scope } from '../scope/scope';

// What the `template` module adds to plain templating: its options, its variables and its search path.

/** A template, ready to be rendered as one task does it. */
export interface TemplateCall {
  /** With the module's own variables. */
  readonly scope: Scope;
  readonly template: Template;
  /** Renders it afresh, for a caller that watches what is read. */
  trace(templar: Templar): Trace;
}

type Settings = ReadonlyMap<string, string>;

const DELIMITERS = ['variable', 'block', 'comment'].flatMap((kind) => [`${kind}_start_string`, `${kind}_end_string`]);
const FLAGS = ['trim_blocks', 'lstrip_blocks'];

function settingsIn(args: Dict): Settings {
  const given = (names: readonly string[]): [string, Value][] =>
    names.flatMap((name) => ((value) => (value === null ? [] : [[name, value]]))(args.get(name) ?? null));
  return new Map([
    ...given([...DELIMITERS, 'newline_sequence']).map(
      ([name, value]) => [name, str(value).replace('\r', '\\r').replace('\n', '\\n')] as const,
    ),
    ...given(FLAGS).map(([name, value]) => [name, toBoolean(value) === true ? 'True' : 'False'] as const),
  ]);
}

const variantsOf = perObject<SourceFile, Map<string, Template>>(() => new Map());

/** The file from `start` on, under a `#jinja2:` line that holds the settings. Its places are still those of the file. */
function withSettings(file: SourceFile, start: number, settings: Settings): Template {
  const header = `#jinja2:${[...settings].map(([name, value]) => (value.includes("'") ? `${name}:"${value}"` : `${name}:'${value}'`)).join()}\n`;
  return cached(variantsOf(file), `${start}${header}`, () => {
    const shift = start - header.length;
    const origin: TemplateOrigin = {
      file,
      locate: (span) => ({ file, start: Math.max(0, span.start + shift), end: Math.max(0, span.end + shift) }),
      indexAt: (offset) => offset - shift,
    };
    return new Template(header + file.text.slice(start), origin);
  });
}

const ofController = (name: string): [string, Value] => [name, new Unknown({ kind: 'inventory', text: `how Ansible is run (${name})` })];
const OF_CONTROLLER = ['template_host', 'template_uid', 'template_mtime', 'template_run_date', 'template_fullpath'].map(ofController);
const DATED = new Unknown({ kind: 'inventory', text: "the template's date (ansible_managed)" }, { type: 'str' });
const PLACEHOLDERS: Record<string, string> = {
  '{file}': '{{ template_path }}',
  '{host}': '{{ template_host }}',
  '{uid}': '{{ template_uid }}',
  '{{': '{',
  '}}': '}',
};

/** The setting is a Python format, then a date format, then a template. */
const configuredManaged = perObject(({ ansibleManaged: format }: AnsibleConfig): Value | undefined => {
  if (format === undefined) return undefined;
  if (/%[a-zA-Z]/.test(format)) return DATED;
  const text = format.replace(/\{(file|host|uid)\}|\{\{|\}\}/g, (part) => PLACEHOLDERS[part] ?? part);
  return isTemplated(text) ? new Template(text) : text;
});

function withModuleVariables(scope: Scope, args: Dict): Scope {
  const { project, semantics } = scope.hostScope.context.setup;
  // From 2.19 a variable of the user's wins over the setting.
  const keepsOwn = semantics.dialect.native && scope.bindings('ansible_managed').length > 0;
  const managed = (project.ansibleConfig && configuredManaged(project.ansibleConfig)) ?? 'Ansible managed';
  return scope.with(
    valuesTable([
      ...OF_CONTROLLER,
      ['template_path', args.get('src') ?? ''],
      ['template_destpath', args.get('dest') ?? ''],
      ...(keepsOwn ? [] : [['ansible_managed', managed] as const]),
    ]),
  );
}

/** `args` are those of the task, if one renders the file. */
export function templateCall(taskScope: Scope, file: SourceFile, args = new Dict()): TemplateCall {
  const scope = withModuleVariables(taskScope, args);
  const [options, header] = [settingsIn(args), headerOf(file.text)];
  const settings = new Map([...options, ...(header?.settings ?? [])]);
  const isPlain = !header && !isTemplated(file.text) && !DELIMITERS.some((name) => options.has(name));
  const template = options.size === 0 || isPlain ? fileTemplate(file) : withSettings(file, header?.length ?? 0, settings);
  // An included file has the settings of the outermost one, and a header of its own is only text.
  const readIncluded = (name: string): Template | undefined => {
    const included = originOf(readTemplate(scope, name) ?? readTemplate(scope, `${dirName(file.path)}/${name}`))?.file;
    return included && (settings.size === 0 && !headerOf(included.text) ? fileTemplate(included) : withSettings(included, 0, settings));
  };
  return {
    scope,
    template,
    trace: ({ variables, options: given }) => new Templar(variables, { ...given, readTemplate: readIncluded }).trace(template),
  };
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
