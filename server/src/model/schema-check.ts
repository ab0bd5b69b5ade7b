import { runInNewContext } from 'node:vm';
import type Ajv from 'ajv';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { LIMITS } from '../base/limits';
import { Float } from '../base/scalars';
import type { Location } from '../base/source';
import type { YamlEntry, YamlNode } from '../yaml/nodes';
import { meantBy, schemaMessage, typesWanted } from './schema-messages';

export interface SchemaProblem extends Location {
  readonly message: string;
  /** The value at fault, or the key for a key that is not allowed. */
  readonly node: YamlNode;
  /** The JSON Schema keyword that failed, or `limit` if checking took too long to finish. */
  readonly keyword: string;
  /** The key whose value is at fault. */
  readonly owner?: string | undefined;
  /** The JSON types that would do. */
  readonly types?: readonly string[];
  /** The allowed key or value that is nearest to the one written. */
  readonly meant?: string | undefined;
}

interface Compiled {
  readonly ajv: Ajv;
  readonly validate: ValidateFunction;
  /** The JSON pointer of each part of the schema. */
  readonly pointers: ReadonlyMap<unknown, string>;
}

const ROOT = 'schema';
const deadlineContext: { run?: () => unknown } = {};
const compiledSchemas = new WeakMap<object, Compiled | undefined>();

/** Checks YAML against a JSON Schema, which is compiled once for each object. A schema that cannot be used finds nothing. */
export function checkSchema(node: YamlNode, schema: object): SchemaProblem[] {
  const compiled = compile(schema);
  if (!compiled) return [];
  const data = jsonOf(node);
  try {
    const errors = withDeadline(() => blame(compiled, errorsOf(compiled.validate, data)));
    return errors.map((error) => problemOf(node, error));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') return [];
    const message = `Rolecast stopped checking this against its schema at the limit of ${LIMITS.schemaMilliseconds} ms.`;
    return [{ ...headOf(node), message, node, keyword: 'limit' }];
  }
}

/** Only `vm` can interrupt a runaway `pattern` or `$ref`. */
function withDeadline<T>(run: () => T): T {
  deadlineContext.run = run;
  return runInNewContext('run()', deadlineContext, { timeout: LIMITS.schemaMilliseconds }) as T;
}

function compile(schema: object): Compiled | undefined {
  if (compiledSchemas.has(schema)) return compiledSchemas.get(schema);
  let compiled: Compiled | undefined;
  try {
    const modern = '$schema' in schema && /20\d\d-\d\d/.test(String(schema.$schema));
    // Loaded on first use, as it would slow every start.
    const { default: Validator } = (modern ? require('ajv/dist/2020') : require('ajv')) as { default: typeof Ajv };
    const ajv = new Validator({
      allErrors: true,
      verbose: true,
      ownProperties: true,
      strict: false,
      logger: false,
      meta: false,
      validateSchema: false,
      validateFormats: false,
      unicodeRegExp: false,
      inlineRefs: false,
      code: { optimize: false },
    });
    const validate = ajv.addSchema({ ...schema, $id: undefined, id: undefined, $async: false }, ROOT).getSchema(ROOT);
    compiled = validate && { ajv, validate, pointers: pointersOf(schema, '', new Map()) };
  } catch {
    // A broken schema, or one that refers to a URL, says nothing about the file.
  }
  compiledSchemas.set(schema, compiled);
  return compiled;
}

function pointersOf(part: unknown, pointer: string, pointers: Map<unknown, string>): Map<unknown, string> {
  if (typeof part !== 'object' || part === null || pointers.has(part)) return pointers;
  pointers.set(part, pointer);
  for (const [key, child] of Object.entries(part)) {
    pointersOf(child, `${pointer}/${encodeURIComponent(key.replaceAll('~', '~0').replaceAll('/', '~1'))}`, pointers);
  }
  return pointers;
}

/** YAML as JSON would have it: every key is text, and a float is a number. */
export function jsonOf(node: YamlNode): unknown {
  if (node.kind === 'seq') return node.items.map(jsonOf);
  if (node.kind === 'map') return Object.fromEntries(node.entries.map((entry) => [keyText(entry), jsonOf(entry.value)]));
  if (node.value instanceof Float) return node.value.value;
  return typeof node.value === 'bigint' ? Number(node.value) : node.value;
}

function keyText({ key }: YamlEntry): string {
  return typeof key.value === 'string' ? key.value : key.file.slice(key);
}

function errorsOf(validate: ValidateFunction | undefined, data: unknown): ErrorObject[] {
  return !validate || validate(data) ? [] : (validate.errors ?? []);
}

/** Ajv lists the errors of every alternative before that of their `anyOf` or `oneOf`. This keeps those of the nearest one. */
function blame(compiled: Compiled, errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[][] = [];
  for (let index = errors.length - 1; index >= 0; index--) {
    const error = errors[index];
    if (!error || error.keyword === 'if' || error.keyword === 'propertyNames') continue;
    if (error.keyword !== 'anyOf' && error.keyword !== 'oneOf') {
      kept.push([error]);
      continue;
    }
    const secondFit = (error.params.passingSchemas as number[] | null | undefined)?.[1];
    const branches = (error.schema as unknown[]).slice(0, secondFit).map((_, branch) => {
      return errorsOf(compiled.ajv.getSchema(`${ROOT}#${compiled.pointers.get(error.schema)}/${branch}`), error.data);
    });
    index -= branches.flat().length;
    kept.push(
      secondFit === undefined
        ? nearestBranch(
            error,
            branches.map((branch) => blame(compiled, branch)),
          )
        : [error],
    );
  }
  return kept.reverse().flat();
}

function nearestBranch(error: ErrorObject, branches: ErrorObject[][]): ErrorObject[] {
  const wrongType = ({ keyword, instancePath }: ErrorObject): boolean => keyword === 'type' && instancePath === '';
  const [best] = branches.filter((branch) => !branch.some(wrongType)).sort((a, b) => distance(a) - distance(b));
  const types = branches
    .flat()
    .filter(wrongType)
    .flatMap(({ params }) => params.type as string);
  if (!best) return [{ ...error, keyword: 'type', params: { type: types } }];
  return best.length === 0 ? [error] : best.map((inner) => ({ ...inner, instancePath: error.instancePath + inner.instancePath }));
}

/** A fault deep inside an alternative shows that its outer shape fitted. */
function distance(errors: readonly ErrorObject[]): number {
  return errors.reduce((sum, { instancePath }) => sum + (instancePath === '' ? 1 : 0.01), 0);
}

function problemOf(root: YamlNode, error: ErrorObject): SchemaProblem {
  let node = root;
  let owner: YamlEntry | undefined;
  const find = (name: string): YamlEntry | undefined => {
    return node.kind === 'map' ? (node.entry(name) ?? node.entries.find((entry) => keyText(entry) === name)) : undefined;
  };
  for (const step of error.instancePath.split('/').slice(1)) {
    owner = find(step.replaceAll('~1', '/').replaceAll('~0', '~'));
    node = (node.kind === 'seq' ? node.items[Number(step)] : owner?.value) ?? node;
  }
  const badKey: unknown = error.propertyName ?? error.params.additionalProperty ?? error.params.unevaluatedProperty;
  const key = typeof badKey === 'string' ? find(badKey)?.key : undefined;
  const hasOwnText = node.end > node.start && (node.kind === 'scalar' || node.flow);
  const { file, start, end } = key ?? (hasOwnText ? node : (owner?.key ?? headOf(node)));
  const subject = key ? `The key \`${String(badKey)}\`` : owner ? `\`${keyText(owner)}\`` : node === root ? 'This' : 'This item';
  return {
    file,
    start,
    end,
    node: key ?? node,
    keyword: error.keyword,
    owner: owner && keyText(owner),
    types: typesWanted(error),
    meant: meantBy(error),
    message: schemaMessage(error, subject),
  };
}

/** The first line of a node. */
function headOf({ file, start, end }: YamlNode): Location {
  return { file, start, end: Math.min(end, file.lineSpan(file.positionAt(start).line).end) };
}
