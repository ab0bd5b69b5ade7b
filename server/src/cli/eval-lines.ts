import type { Dialect } from '../jinja/dialect';
import { TemplateError, valueError } from '../jinja/errors';
import { parseJson, writeJson } from '../jinja/json';
import { firstUnknown } from '../jinja/python';
import { Templar } from '../jinja/templar';
import { asTemplates, Template } from '../jinja/template';
import { Dict, type Value } from '../jinja/values';
import { parseYamlValue } from '../model/values';

function evaluate(request: Value, dialect: Dialect): Value {
  if (!(request instanceof Dict)) throw valueError('expected an object with "mode", "source" and "vars"');
  const [mode, source, vars] = [request.get('mode') ?? 'template', request.get('source'), asTemplates(request.get('vars') ?? new Dict())];
  if (mode !== 'template' && mode !== 'when') throw valueError('"mode" must be "template" or "when"');
  if (typeof source !== 'string') throw valueError('"source" must be a string');
  if (!(vars instanceof Dict)) throw valueError('"vars" must be an object');
  const templar = new Templar(
    { find: (name) => vars.get(name), names: () => vars.keys().map(String) },
    { dialect, parseYaml: parseYamlValue },
  );
  return mode === 'when' ? templar.condition(new Template(source)) : templar.expand(asTemplates(source));
}

/** Answers one line of `eval --jsonl`. */
export function evalLine(line: string, dialect: Dialect): string {
  try {
    const value = evaluate(parseJson(line.replace(/^\ufeff/, '')), dialect);
    const unknown = firstUnknown(value);
    return unknown ? JSON.stringify({ unknown: unknown.cause.text }) : `{"value":${writeJson(value)}}`;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return JSON.stringify({ error: error.kind, message: error.message });
  }
}
