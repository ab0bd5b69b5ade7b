import type { ErrorObject } from 'ajv';
import { nearest } from '../base/nearest';

const TYPE_NAMES = new Map(
  Object.entries({
    string: 'text',
    array: 'a list',
    object: 'a mapping',
    boolean: 'true or false',
    number: 'a number',
    integer: 'a whole number',
    null: 'empty',
  }),
);
/** More choices than this are not listed. */
const MOST_CHOICES = 16;

/** One of Ajv's errors in a YAML writer's words. `subject` names the value at fault. */
export function schemaMessage(error: ErrorObject, subject: string): string {
  const { keyword, params, data, parentSchema, message } = error;
  switch (keyword) {
    case 'additionalProperties':
    case 'unevaluatedProperties': {
      const key = String(params.additionalProperty ?? params.unevaluatedProperty);
      return `Unknown key \`${key}\`.${advice(error)}`;
    }
    case 'required':
      return `${subject} needs the key \`${String(params.missingProperty)}\`.`;
    case 'type': {
      const types = typesWanted(error);
      const wanted = types.filter((type) => type !== 'null' || types.length === 1).map((type) => TYPE_NAMES.get(type) ?? type);
      const quote = types.includes('string') && (typeof data === 'number' || typeof data === 'boolean') ? ' Put it in quotes.' : '';
      return `${subject} must be ${wanted.join(' or ')}, but it is ${describe(data)}.${quote}`;
    }
    case 'enum':
      return `${subject} cannot be ${typeof data === 'string' ? `\`${data}\`` : describe(data)}.${advice(error)}`;
    case 'const':
      return `${subject} must be \`${JSON.stringify(params.allowedValue)}\`${data === JSON.stringify(params.allowedValue) ? ', without quotes' : ''}.`;
    case 'pattern':
      // The keyword that VS Code reads for the same purpose.
      if (typeof parentSchema?.patternErrorMessage === 'string') return parentSchema.patternErrorMessage;
      return `${subject} must match \`${String(params.pattern)}\`.`;
    case 'minItems':
    case 'minProperties':
    case 'minLength':
      return params.limit === 1 ? `${subject} must not be empty.` : `${subject} ${message?.replace('NOT', 'not')}.`;
    case 'uniqueItems':
      return `${subject} has the same item twice.`;
    case 'oneOf':
      return `${subject} must fit exactly one of the forms that the schema allows.`;
    case 'not':
    case 'false schema':
      return `${subject} is not allowed here.`;
    default:
      return `${subject} ${message?.replace('NOT', 'not') ?? 'does not fit the schema'}.`;
  }
}

function describe(data: unknown): string {
  if (typeof data === 'boolean') return 'a boolean';
  return TYPE_NAMES.get(data === null ? 'null' : Array.isArray(data) ? 'array' : typeof data) ?? 'something else';
}

export function typesWanted({ keyword, params }: ErrorObject): string[] {
  return keyword === 'type' ? [...new Set([params.type as string | string[]].flat())] : [];
}

function choicesOf({ keyword, params, parentSchema }: ErrorObject): string[] {
  if (keyword.endsWith('Properties')) return Object.keys((parentSchema?.properties as object | undefined) ?? {});
  const values = keyword === 'enum' ? (params.allowedValues as unknown[]) : [];
  return values.filter((choice) => typeof choice === 'string' || typeof choice === 'number').map(String);
}

export function meantBy(error: ErrorObject): string | undefined {
  const { keyword, params, data } = error;
  const written: unknown = keyword === 'enum' ? String(data) : (params.additionalProperty ?? params.unevaluatedProperty);
  if (typeof written !== 'string') return undefined;
  const choices = choicesOf(error);
  return nearest(written, choices, choices.length > MOST_CHOICES ? Infinity : Math.max(2, Math.floor(written.length / 2)));
}

function advice(error: ErrorObject): string {
  const [meant, choices] = [meantBy(error), choicesOf(error)];
  if (meant !== undefined) return ` Did you mean \`${meant}\`?`;
  return choices.length === 0 ? '' : ` Use one of ${choices.map((choice) => `\`${choice}\``).join(', ')}.`;
}
