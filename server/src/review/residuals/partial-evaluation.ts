import { cached, perObject } from '../../base/cache';
import type { AnyNode, Arguments, Expr, NameExpr, Statement } from '../../jinja/ast';
import { problemUnder } from '../../jinja/dialect';
import { TemplateError } from '../../jinja/errors';
import { isGlobal, isLookupFunction } from '../../jinja/globals';
import { parseCondition, parseTemplate, parseTemplateFile } from '../../jinja/parser';
import { findDeep, firstUnknown, holdsMarker, repr, str, truthy } from '../../jinja/python';
import type { Templar } from '../../jinja/templar';
import { Template } from '../../jinja/template';
import type { Code } from '../../jinja/recorder';
import { Dict, PyObject, type Value } from '../../jinja/values';
import { children, freeNames, operandsOf, stringIn } from '../../jinja/walk';
import { hasTemplates } from '../../model/values';
import { valuesTable } from '../../model/variables';
import { Evaluation, isOptionLevel, readIncluded, readTemplate, type Scope } from '../../plan/query/scope';
import { type Residual, type Part, joined, listed, vaultsIn } from './residual';
import { isFixed } from './fixed-variables';
import { recall } from '../recall';

/**
 * `known` replaces all that the plan knows. `fixed` replaces only what no user can set, such as facts, so that the residual also says
 * what happens under other options.
 */
export type Folding = 'known' | 'fixed';

const freeIn = perObject((node: AnyNode): readonly NameExpr[] => freeNames({ body: [node as Statement], errors: [] }));
const PLUGIN_ALIASES: Readonly<Record<string, string>> = { d: 'default', count: 'length', e: 'escape', version_compare: 'version' };
const pluginName = (name: string): string => ((short) => PLUGIN_ALIASES[short] ?? short)(name.replace(/^\w+\.\w+\./, ''));
const MAX_DEPTH = 40;

/** The constant keys after a name: `a.b['c']` gives `a` and `b`, `c`. */
function pathOf(node: Expr, keyOf: (index: Expr) => Value | undefined): { root: NameExpr; keys: Value[] } | undefined {
  if (node.kind === 'name') return { root: node, keys: [] };
  const key = node.kind === 'attribute' ? node.name : node.kind === 'item' ? keyOf(node.index) : undefined;
  const path = key !== undefined && (node.kind === 'attribute' || node.kind === 'item') ? pathOf(node.object, keyOf) : undefined;
  return path && key !== undefined ? { root: path.root, keys: [...path.keys, key] } : undefined;
}

const keyText = (key: Value): string => (typeof key === 'string' && /^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${repr(key)}]`);

/** The values that are being printed, so that one which needs itself ends. */
const underWay: Value[] = [];

/** Prints the Jinja of one template. */
class Printer {
  private readonly templar: Templar;
  private readonly free: ReadonlySet<NameExpr>;
  private readonly fixed = new Map<string, boolean>();

  constructor(
    private readonly scope: Scope,
    private readonly folding: Folding,
    private readonly template: Template,
    roots: readonly AnyNode[],
    /** Names that hide those of the scope, and whose values are not known. */
    private readonly locals: ReadonlySet<string>,
  ) {
    this.templar = scope.templar();
    this.free = new Set(freeNames({ body: roots as Statement[], errors: [] }));
  }

  private isLocal(node: NameExpr): boolean {
    return !this.free.has(node) || this.locals.has(node.name);
  }

  /** Undefined unless it is wholly known, and may be replaced. */
  valueOf(node: Expr): Value | undefined {
    if (node.kind === 'literal') return node.value;
    const mayFold = (each: NameExpr): boolean =>
      !this.isLocal(each) && (this.folding === 'known' || cached(this.fixed, each.name, () => isFixed(this.scope, each.name)));
    if (!freeIn(node).every(mayFold)) return undefined;
    try {
      const value = this.templar.evaluate(node, this.template);
      return firstUnknown(value) || holdsMarker(value) || findDeep(value, (part) => part instanceof PyObject || undefined)
        ? undefined
        : value;
    } catch (error) {
      if (error instanceof TemplateError) return undefined;
      throw error;
    }
  }

  truthOf(node: Expr): boolean | undefined {
    const value = this.valueOf(node);
    if (value !== undefined) return truthy(value) === true;
    if (node.kind === 'unary' && node.operator === 'not')
      return ((truth) => (truth === undefined ? truth : !truth))(this.truthOf(node.operand));
    if (node.kind !== 'logical') return undefined;
    const decisive = node.operator === 'or';
    return [node.left, node.right].some((side) => this.truthOf(side) === decisive) ? decisive : undefined;
  }

  private name(root: NameExpr, keys: readonly Value[]): Part {
    const { scope, folding } = this;
    const { name } = root;
    const rest = keys.map(keyText);
    if (this.locals.has(name) || (!this.free.has(root) && !scope.defines(name))) return [{ name, kind: 'local', body: undefined }, rest];
    // The same variable can be reached through `vars` and `hostvars`.
    const [indirect] = name === 'vars' ? keys : [];
    if (typeof indirect === 'string') return referenceTo(scope, folding, indirect, keys.slice(1));
    return referenceTo(scope, folding, name, keys);
  }

  private arguments({ args, keywords, spreadArgs, spreadKeywords }: Arguments): Part {
    const named = [...keywords].sort((a, b) => (a.name < b.name ? -1 : 1));
    return listed([
      ...args.map((each) => this.expression(each)),
      ...named.map(({ name, value }) => [`${name}=`, this.expression(value)]),
      ...(spreadArgs ? [['*', this.expression(spreadArgs)]] : []),
      ...(spreadKeywords ? [['**', this.expression(spreadKeywords)]] : []),
    ]);
  }

  private plugin(name: string, node: Arguments): Part {
    const given = joined(this.arguments(node));
    return given.length > 0 ? [pluginName(name), '(', given, ')'] : pluginName(name);
  }

  private file(name: Expr | undefined, read: (name: string) => Template | undefined): Part {
    const value = name && this.valueOf(name);
    const template = typeof value === 'string' ? read(value) : undefined;
    return template ? { name: '', kind: 'file', body: residualOfFile(this.scope, this.folding, template) } : '';
  }

  /** What a lookup reads, where that is a part of the project. */
  private lookedUp({ callee, args }: Arguments & { callee: Expr }): Part {
    if (callee.kind !== 'name' || !isLookupFunction(callee.name)) return '';
    const [plugin, term] = [pluginName(stringIn(args[0]) ?? ''), args[1] && this.valueOf(args[1])];
    if (plugin === 'template') return this.file(args[1], (name) => readTemplate(this.scope, name));
    if (plugin === 'vars' && typeof term === 'string') return [' = ', referenceTo(this.scope, this.folding, term, [])];
    const known = plugin === 'file' && args[1] ? new Printer(this.scope, 'known', this.template, args, this.locals) : undefined;
    const name = args[1] && known?.valueOf(args[1]);
    const text = typeof name === 'string' ? new Evaluation(this.scope).attempt((templar) => templar.query('file', [name])) : undefined;
    return text === undefined || text instanceof TemplateError ? '' : { name: '', kind: 'file', body: [repr(text)] };
  }

  private operand(node: Expr): Part {
    const isCompound = /^(binary|logical|compare|conditional|unary|test)$/.test(node.kind) && this.valueOf(node) === undefined;
    return isCompound ? ['(', this.expression(node), ')'] : this.expression(node);
  }

  expression(node: Expr): Part {
    const value = this.valueOf(node);
    if (value !== undefined) return repr(value);
    const path = pathOf(node, (index) => this.valueOf(index));
    if (path) return this.name(path.root, path.keys);
    switch (node.kind) {
      case 'list':
      case 'tuple':
        return [
          node.kind === 'list' ? '[' : '(',
          listed(node.items.map((item) => this.expression(item))),
          node.kind === 'list' ? ']' : ')',
        ];
      case 'dict':
        return ['{', listed(node.entries.map((entry) => [this.expression(entry.key), ': ', this.expression(entry.value)])), '}'];
      case 'attribute':
        return [this.operand(node.object), keyText(node.name), this.ofOtherHost(node.object, node.name)];
      case 'item': {
        const key = this.valueOf(node.index);
        const index = key === undefined ? ['[', this.expression(node.index), ']'] : keyText(key);
        return [this.operand(node.object), index, this.ofOtherHost(node.object, key)];
      }
      case 'slice':
        return [
          this.operand(node.object),
          '[',
          listed(
            [node.from, node.to, node.step].map((each) => (each ? this.expression(each) : '')),
            ':',
          ),
          ']',
        ];
      case 'call':
        return [this.callee(node.callee), '(', this.arguments(node), ')', this.lookedUp(node)];
      case 'filter':
        return [this.operand(node.input), ' | ', this.plugin(node.name, node)];
      case 'test':
        return [this.operand(node.input), node.negated ? ' is not ' : ' is ', this.plugin(node.name, node)];
      case 'unary':
        return [node.operator === 'not' ? 'not ' : node.operator, this.operand(node.operand)];
      case 'logical':
      case 'binary': {
        const left = node.kind === 'logical' && this.valueOf(node.left) !== undefined ? this.truthOf(node.left) : undefined;
        if (left !== undefined) return this.expression(left === (node.operator === 'and') ? node.right : node.left);
        return [this.operand(node.left), ` ${node.operator} `, this.operand(node.right)];
      }
      case 'compare':
        return [this.operand(node.left), [node, ...node.more].map(({ operator, right }) => [` ${operator} `, this.operand(right)])];
      case 'conditional': {
        const truth = this.truthOf(node.test);
        const taken = truth === undefined ? undefined : truth ? node.then : node.otherwise;
        if (truth !== undefined) return taken ? this.expression(taken) : "''";
        return [this.operand(node.then), ' if ', this.operand(node.test), node.otherwise ? [' else ', this.operand(node.otherwise)] : ''];
      }
      default:
        return '';
    }
  }

  private callee(node: Expr): Part {
    if (node.kind === 'name' && !this.isLocal(node) && isGlobal(node.name)) return node.name === 'q' ? 'query' : node.name;
    return node.kind === 'attribute' ? [this.operand(node.object), `.${node.name}`] : this.operand(node);
  }

  /** `hostvars[host].name` is likely to be defined as `name` is here. */
  private ofOtherHost(object: Expr, key: Value | undefined): Part {
    const isHost = object.kind === 'item' && object.object.kind === 'name' && object.object.name === 'hostvars';
    const isDefined = isHost && typeof key === 'string' && this.scope.binding(key)?.definition.node !== undefined;
    return isDefined ? { name: '', kind: 'file', body: joined(referenceTo(this.scope, this.folding, key, [])) } : '';
  }

  private branches(branches: Extract<Statement, { kind: 'if' }>['branches'], otherwise: readonly Statement[]): Part {
    const open: Part[] = [];
    let last = otherwise;
    for (const { test, body } of branches) {
      const truth = this.truthOf(test);
      if (truth === undefined) open.push([open.length === 0 ? '{% if ' : '{% elif ', this.expression(test), ' %}', this.nodes(body)]);
      if (truth !== true) continue;
      last = body;
      break;
    }
    return open.length === 0 ? this.nodes(last) : [open, '{% else %}', this.nodes(last), '{% endif %}'];
  }

  private node(node: AnyNode): Part {
    switch (node.kind) {
      case 'text':
        return node.text;
      case 'output': {
        const value = this.valueOf(node.expression);
        return value === undefined ? ['{{ ', this.expression(node.expression), ' }}'] : value === null ? '' : str(value);
      }
      case 'loopControl':
        return node.leavesLoop ? '{% break %}' : '{% continue %}';
      case 'if':
        return this.branches(node.branches, node.otherwise);
      case 'for':
        return [
          ['{% for ', this.expression(node.target), ' in ', this.expression(node.iterable)],
          [node.filter ? [' if ', this.expression(node.filter)] : '', node.recursive ? ' recursive' : '', ' %}'],
          [this.nodes(node.body), node.otherwise.length > 0 ? ['{% else %}', this.nodes(node.otherwise)] : '', '{% endfor %}'],
        ];
      case 'include':
      case 'extends':
      case 'import': {
        const names = node.kind === 'import' ? node.bindings.map(({ name = '', alias }) => ` ${name} as ${alias}`) : [];
        const file = this.file(node.template, (name) => readIncluded(this.scope, name, this.template, 'module'));
        return [`{% ${node.kind} `, this.expression(node.template), file, names, ' %}'];
      }
      case 'macro':
      case 'callBlock':
      case 'block': {
        const names =
          node.kind === 'block'
            ? []
            : node.parameters.map(({ name, fallback }) => [{ name, kind: 'local', body: undefined } as const, fallback ? '=' : '']);
        const name: Part =
          node.kind === 'macro' ? { name: node.name, kind: 'local', body: undefined } : node.kind === 'block' ? (node.name ?? '') : '';
        return [`{% ${node.kind} `, name, '(', listed(names), ') %}', this.parts(node), '{% end %}'];
      }
      default:
        return isStatement(node) ? [`{% ${node.kind} `, this.parts(node), ' %}'] : this.expression(node);
    }
  }

  private parts(node: AnyNode): Part {
    return children(node).map((child) => (isStatement(child) ? this.node(child) : [this.node(child), '; ']));
  }

  nodes(nodes: readonly AnyNode[]): Part {
    return nodes.map((node) => this.node(node));
  }
}

const EXPRESSION_KINDS =
  /^(literal|name|list|tuple|dict|attribute|item|slice|call|filter|test|unary|binary|logical|compare|conditional|missing|captured)$/;
const isStatement = (node: AnyNode): node is Statement => !EXPRESSION_KINDS.test(node.kind);

const NO_LOCALS: ReadonlySet<string> = new Set();

/** As deep into a written value as constant keys lead, so that a change to another member does not count. */
function memberAt(raw: Value, keys: readonly Value[]): { member: Value; used: number } {
  let [member, used] = [raw, 0];
  for (const key of keys) {
    const next = member instanceof Dict ? member.get(key) : Array.isArray(member) && typeof key === 'number' ? member[key] : undefined;
    if (next === undefined) break;
    [member, used] = [next, used + 1];
  }
  return { member, used };
}

function referenceTo(scope: Scope, folding: Folding, name: string, keys: readonly Value[]): Part {
  const [raw, rest] = [scope.find(name), keys.map(keyText)];
  const bindings = scope.bindings(name);
  const [first] = bindings;
  if (name === 'ansible_facts') return [name, rest];
  if (first?.level === 'fact' || (!first && name.startsWith('ansible_') && raw !== undefined))
    return [name.replace(/^ansible_/, 'ansible_facts.'), rest];
  if (!first) return [{ name, kind: 'input', body: undefined }, rest];
  // What a task sets is compared at that task, and a loop's items at the loop.
  const written = bindings.find(({ doubt }) => !doubt);
  const isOpaque = !written || /^(set_fact|loop|magic)$/.test(written.level);
  const loaded = bindings.filter((each) => each === written || (each.doubt && each.level === 'include_vars'));
  const bodies = (isOpaque ? loaded.filter((each) => each !== written) : loaded).map(({ definition }) => {
    const { member, used } = memberAt(definition.value, keys);
    return [residualOfValue(scope, folding, member), rest.slice(used), firstUnknown(member) ? vaultsIn(definition.node) : ''];
  });
  const kind = isOptionLevel(first.level) ? 'option' : 'variable';
  return [{ name, kind, body: bodies.length > 0 ? joined(listed(bodies, ' or ')) : undefined }, rest];
}

function guarded(scope: Scope, subject: Value & object, purpose: string, print: () => Part): Residual {
  if (underWay.includes(subject) || underWay.length > MAX_DEPTH) return ['…'];
  underWay.push(subject);
  try {
    return recall(scope, subject, purpose, () => joined(print()));
  } finally {
    underWay.pop();
  }
}

function printValue(scope: Scope, folding: Folding, raw: Value, locals: ReadonlySet<string>): Part {
  if (raw instanceof Template) {
    const { body, errors } = parseTemplate(raw.source);
    const [only] = body;
    if (errors.length > 0) return repr(raw);
    const printer = new Printer(scope, folding, raw, body, locals);
    const value = body.length === 1 && only?.kind === 'output' ? printer.valueOf(only.expression) : undefined;
    return value === undefined ? ["'", printer.nodes(body), raw.source.endsWith('\n') ? "\n'" : "'"] : repr(value);
  }
  if (!hasTemplates(raw)) return repr(raw);
  if (Array.isArray(raw)) return ['[', listed(raw.map((item) => printValue(scope, folding, item, locals))), ']'];
  if (!(raw instanceof Dict)) return repr(raw);
  return ['{', listed(raw.entries().map(([key, member]) => [repr(key), ': ', printValue(scope, folding, member, locals)])), '}'];
}

const plainResidual = perObject((raw: object): Residual => [repr(raw as Value)]);

/** Of a value as it is written, such as an argument. `locals` stand for any value, as a loop's variable does. */
export function residualOfValue(scope: Scope, folding: Folding, raw: Value, locals = NO_LOCALS): Residual {
  if (typeof raw !== 'object' || raw === null) return [repr(raw)];
  if (!hasTemplates(raw)) return plainResidual(raw);
  return guarded(scope, raw, `${folding} ${[...locals].join()}`, () => printValue(scope, folding, raw, locals));
}

/** Of a condition: the parts of it that must hold and are not known to. Undefined if it is false. */
export function residualsOfCondition(scope: Scope, folding: Folding, raw: Value, locals = NO_LOCALS): readonly Residual[] | undefined {
  if (!(raw instanceof Template)) return truthy(raw) === true ? [] : undefined;
  const { expression, errors } = parseCondition(raw.source);
  if (errors.length > 0 || raw.source.includes('{{')) return [residualOfValue(scope, folding, raw, locals)];
  return recall(scope, raw, `condition ${folding} ${[...locals].join()}`, () => {
    const printer = new Printer(scope, folding, raw, [expression], locals);
    const parts = operandsOf(expression, 'and').map((part) => ({ part, truth: printer.truthOf(part) }));
    if (parts.some(({ truth }) => truth === false)) return undefined;
    return parts.filter(({ truth }) => truth === undefined).map(({ part }) => joined(printer.expression(part)));
  });
}

export function residualOfFile(scope: Scope, folding: Folding, template: Template, locals = NO_LOCALS): Residual {
  const { body, errors } = parseTemplateFile(template.source);
  if (problemUnder(scope.templar().options.dialect, errors)) return [template.source];
  return guarded(scope, template, `file ${folding} ${[...locals].join()}`, () =>
    new Printer(scope, folding, template, body, locals).nodes(body),
  );
}

/** Of the code behind each marker in a rendered file. A macro may leave thousands, and most are alike. */
export function residualsOfCode(scope: Scope, all: readonly Code[]): Residual[] {
  const isKnown = (value: Value): boolean => !findDeep(value, (part) => part instanceof PyObject || undefined) && !firstUnknown(value);
  const made = new Map<AnyNode | undefined, Map<string, Residual>>();
  return all.map((code) => {
    const known = [...code.locals].filter(([, value]) => isKnown(value));
    const key = `${code.nodes.length} ${[...code.locals.keys()].join()} ${known.map(([name, value]) => `${name}=${repr(value)}`).join()}`;
    const alike = cached(made, code.nodes[0], () => new Map<string, Residual>());
    return cached(alike, key, () => residualOfCode(scope, code, known));
  });
}

function residualOfCode(scope: Scope, { template, nodes, locals }: Code, known: readonly [string, Value][]): Residual {
  const unknown = new Set([...locals.keys()].filter((name) => !known.some(([each]) => each === name)));
  const printer = new Printer(scope.with(valuesTable(known)), 'known', template, nodes, unknown);
  return joined(
    listed(
      nodes.map((node) => printer.nodes([node])),
      '; ',
    ),
  );
}
