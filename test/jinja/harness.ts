import { TemplateError } from '../../server/src/jinja/errors';
import { fromJs, parseJson } from '../../server/src/jinja/json';
import { Templar, type TemplarOptions } from '../../server/src/jinja/templar';
import { asTemplates, Template } from '../../server/src/jinja/template';
import { Unknown, type UnknownTraits } from '../../server/src/jinja/unknown';
import { Dict, type Value } from '../../server/src/jinja/values';

export const OLD = { native: false, minor: 18 };
export const NEW = { native: true, minor: 20 };
export const DIALECTS = [OLD, NEW];

export function unknown(traits: UnknownTraits = {}) {
  return new Unknown({ kind: 'result', text: 'a task' }, traits);
}

/** JS data as a vars file would give it. Values of the Jinja layer stay as they are. */
export function raw(data: unknown): Value {
  if (Array.isArray(data)) return data.map(raw);
  if (typeof data !== 'object' || data === null) return asTemplates(fromJs(data));
  return data.constructor === Object ? new Dict(Object.entries(data).map(([key, value]) => [key, raw(value)])) : (data as Value);
}

export function templar(vars: object, options: Partial<TemplarOptions> = {}) {
  const dict = raw(vars) as Dict;
  return new Templar(
    { find: (name) => dict.get(name), names: () => dict.keys().map(String) },
    { dialect: NEW, parseYaml: parseJson, ...options },
  );
}

export function outcome<T>(compute: () => T): T | TemplateError {
  try {
    return compute();
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

export function expand(source: string, vars: object = {}, options: Partial<TemplarOptions> = {}) {
  return outcome(() => templar(vars, options).expand(new Template(source)));
}
