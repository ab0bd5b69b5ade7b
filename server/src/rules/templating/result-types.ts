import { Float } from '../../base/scalars';
import { FACT_DOCS } from '../../catalog/facts';
import { moduleName } from '../../catalog/modules';
import { resultFields } from '../../catalog/results';
import { accessPath, methodOf } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { findPlugin } from '../../jinja/registry';
import { Unknown, type TypeName } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { stringIn } from '../../jinja/walk';
import { isDefaultFilter } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { rawValue } from '../../model/values';
import type { ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression, type Written } from '../expressions/flow';
import type { Subexpression } from '../expressions/subexpressions';

export type ResultType = TypeName | 'none';

/** Filters that give text, or nothing, but never a boolean. */
const NEVER_BOOLEAN = new Map<string, TypeName>([
  ['regex_search', 'str'],
  ['regex_findall', 'list'],
]);
const METHODS = new Map<string, TypeName>([
  ['startswith', 'bool'],
  ['endswith', 'bool'],
  ['find', 'int'],
  ['count', 'int'],
  ['strip', 'str'],
  ['lower', 'str'],
  ['split', 'list'],
  ['keys', 'list'],
]);
const MAX_DEPTH = 4;

export function typeOfValue(value: Value): ResultType | undefined {
  if (value instanceof Unknown) return value.traits.type;
  if (value === null) return 'none';
  if (value instanceof Dict) return 'dict';
  if (typeof value === 'object') return Array.isArray(value) ? 'list' : value instanceof Float ? 'float' : undefined;
  return typeof value === 'boolean' ? 'bool' : typeof value === 'string' ? 'str' : 'int';
}

/** The parts of an expression that can be its result. */
export function resultsOf(node: Expr): Expr[] {
  if (node.kind === 'logical') return [...resultsOf(node.left), ...resultsOf(node.right)];
  return node.kind === 'conditional' ? [...resultsOf(node.then), ...(node.otherwise ? resultsOf(node.otherwise) : [])] : [node];
}

function common(types: readonly (ResultType | undefined)[]): ResultType | undefined {
  return types.every((type) => type === types[0]) ? types[0] : undefined;
}

/** Of `name`, `name.key` or `name.key.key`, where tasks register the name and nothing else sets it. */
export function typeOfRegistered(
  { flow, context }: ExpressionIndex,
  [name = '', outer, inner, ...more]: readonly string[],
): ResultType | undefined {
  const typeFrom = (task: Task): ResultType | undefined => {
    if (outer === undefined) return 'dict';
    if (task.loop) return outer === 'changed' ? 'bool' : outer === 'results' && inner === undefined ? 'list' : undefined;
    const field = resultFields(moduleName(task.module, context.setup.semantics)).get(outer);
    return more.length > 0 ? undefined : (inner === undefined ? field : field?.fields?.get(inner))?.type;
  };
  return common(flow.registrarsOf(name).map(typeFrom));
}

function typeOfRead(expressions: ExpressionIndex, expr: Subexpression, depth: number): ResultType | undefined {
  const path = accessPath(expr.node);
  if (!path) return undefined;
  const fact = /^ansible_(?:facts\.)?(\w+)$/.exec(path.join('.'))?.[1];
  if (fact !== undefined && FACT_DOCS.has(fact)) return FACT_DOCS.get(fact)?.type;
  if (path[0] === 'groups' && path.length === 2) return 'list';
  const behind = expr.node.kind === 'name' ? expressions.flow.behind(expr.at(expr.node)) : [];
  return behind.length > 0 ? common(behind.map((each) => writtenType(expressions, each, depth + 1))) : typeOfRegistered(expressions, path);
}

/** The type that the syntax promises on every host, with the variables as the project defines them. */
export function writtenType(expressions: ExpressionIndex, written: Written, depth = 0): ResultType | undefined {
  if (!isSubexpression(written)) {
    if (written.kind !== 'scalar') return written.kind === 'seq' ? 'list' : 'dict';
    return typeOfValue(rawValue(written));
  }
  const { node } = written;
  if (depth > MAX_DEPTH) return undefined;
  switch (node.kind) {
    case 'compare':
    case 'test':
      return 'bool';
    case 'literal':
      return typeOfValue(node.value);
    case 'list':
    case 'dict':
      return node.kind;
    case 'unary':
      return node.operator === 'not' ? 'bool' : 'int';
    case 'binary':
      return node.operator === '~' ? 'str' : undefined;
    case 'logical':
    case 'conditional':
      return common(resultsOf(node).map((each) => writtenType(expressions, written.at(each), depth)));
    case 'filter': {
      const name = builtinName(node.name);
      if (isDefaultFilter(name)) {
        const [own, fallback] = [node.input, node.args[0]].map((each) => each && writtenType(expressions, written.at(each), depth));
        return own === fallback ? own : undefined;
      }
      const returns = NEVER_BOOLEAN.get(name) ?? findPlugin('filter', name)?.returns;
      return returns === 'any' || returns === 'member' ? undefined : returns;
    }
    case 'call': {
      const isText = /\b(env|file|pipe)$/.test(stringIn(node.args[0]) ?? '') && node.keywords.length === 0;
      if (node.callee.kind === 'name')
        return isText && node.callee.name === 'lookup' ? 'str' : /^(query|q)$/.test(node.callee.name) ? 'list' : undefined;
      return METHODS.get(methodOf(node)?.name ?? '') ?? typeOfRead(expressions, written, depth);
    }
    default:
      return typeOfRead(expressions, written, depth);
  }
}
