import { untilSwept } from '../base/sweep';
import type { AnyNode, Expr, FilterExpr, ParsedCondition, ParsedTemplate, SyntaxProblem, TestExpr } from './ast';
import { pastLimit, withBudget } from './budget';
import { compile, type Style } from './compile';
import { problemUnder } from './dialect';
import { TemplateError } from './errors';
import { isGlobal } from './globals';
import { withHiddenFaults } from './hidden-faults';
import { overrideBlock } from './inheritance';
import { joinOutcomes } from './join';
import { isMutator } from './methods/methods';
import { isNumeric } from './numbers';
import { resultOf, toText, withFinalNewlines } from './output';
import { parseTemplate, parseTemplateFile } from './parser';
import { builtinPlugin, pluginFor } from './registry';
import type { Resolver } from './resolver';
import { Paths, Run, type Block, type Tracer } from './run';
import { Skipper, type Trials } from './skipper';
import { compileBody } from './statements';
import type { Template } from './template';
import { Unknown, unmodelled } from './unknown';
import { Failure, isMarker, type Undefined, type Value } from './values';
import { children, freeNames, rootsOf, walk } from './walk';

type Parsed = ParsedTemplate | ParsedCondition;

/** A compiled template or expression. */
interface Program {
  readonly body: Block;
  readonly problems: readonly SyntaxProblem[];
  readonly mutates: boolean;
  /** It has more than text and `{{ }}`. */
  readonly hasStatements: boolean;
  /** Filters and tests that are not there for every version. Jinja looks for them before it runs anything. */
  readonly doubtful: readonly { readonly node: FilterExpr | TestExpr; readonly inBranch: boolean }[];
  /** Variables that a short circuit might skip. Up to 2.18 they are expanded all the same, and their errors count. */
  readonly eager: readonly string[];
}

const MAX_PATHS = 32;

function changesValues(node: AnyNode): boolean {
  if (node.kind === 'attribute') return isMutator(node.name);
  if (node.kind === 'name') return node.name === 'cycler' || node.name === 'joiner';
  return (
    node.kind === 'include' ||
    node.kind === 'extends' ||
    node.kind === 'import' ||
    (node.kind === 'set' && node.target.kind === 'attribute')
  );
}

function compileFile({ body }: ParsedTemplate, style: Style): Block {
  const parent = body.find((node) => node.kind === 'extends');
  if (!parent) return compileBody(body, style);
  const blocks: [string, Block][] = [];
  walk(body, (node) => void (node.kind === 'block' && node.name !== undefined && blocks.push([node.name, compileBody(node.body, style)])));
  const kept = body.filter((node) => node.start < parent.start || node.kind === 'set' || node.kind === 'macro' || node.kind === 'import');
  const [definitions, inherit] = [compileBody(kept, style), compileBody([parent], style)];
  return (run, output) => {
    definitions(run, output);
    for (const [name, block] of blocks) overrideBlock(run, name, block);
    inherit(run, output);
  };
}

function compileProgram(parsed: Parsed, style: Style): Program {
  const doubtful: Program['doubtful'][number][] = [];
  const deferred = new Set<AnyNode>();
  let [mutates, branches] = [false, false];
  const visit = (node: AnyNode, inBranch: boolean, later: boolean): void => {
    mutates ||= changesValues(node);
    const isBranch = node.kind === 'if' || node.kind === 'conditional';
    branches ||= isBranch || node.kind === 'logical';
    if ((node.kind === 'filter' || node.kind === 'test') && !builtinPlugin(node.kind, node.name)) doubtful.push({ node, inBranch });
    if (later) deferred.add(node);
    for (const child of children(node)) {
      visit(child, inBranch || isBranch, later || node.kind === 'macro' || (node.kind === 'for' && child !== node.iterable));
    }
  };
  for (const root of rootsOf(parsed)) visit(root, false, false);
  const names = branches ? freeNames(parsed).flatMap((node) => (deferred.has(node) || isGlobal(node.name) ? [] : [node.name])) : [];
  const eager = [...new Set(names)].filter((name) => name !== 'omit' && name !== 'vars');
  const evaluate = 'expression' in parsed ? compile(parsed.expression, style) : undefined;
  const body: Block = evaluate ? (run, output) => void output.push(evaluate(run)) : compileFile(parsed as ParsedTemplate, style);
  const hasStatements = 'body' in parsed && parsed.body.some(({ kind }) => kind !== 'text' && kind !== 'output');
  return { body, problems: parsed.errors, mutates, hasStatements, doubtful, eager };
}

/** A syntax tree's program for each Style. */
const programsOf = untilSwept<object, Program[]>(() => []);

function programOf(key: object, parsed: Parsed, embedded = false): Program {
  return (programsOf(key)[Number(embedded)] ??= compileProgram(parsed, { embedded }));
}

function start(run: Run, program: Program, output: Value[]): void {
  const problem = problemUnder(run.dialect, program.problems);
  if (problem?.limit) throw new Unknown({ kind: 'limit', text: `an expression past a limit: ${problem.limit}` });
  if (problem) throw new TemplateError('syntax', problem.message, { template: run.template, span: problem });
  if (run.tracer?.endsAtFault !== false) {
    for (const { node, inBranch } of program.doubtful) {
      run.at = node.nameSpan;
      if (!inBranch || !run.dialect.native) pluginFor(run, node.kind, node.name);
    }
    for (const name of run.dialect.native ? [] : program.eager) {
      const value = run.scope?.get(name) === undefined && name !== run.resolver.keyed ? run.resolver.variable(name) : null;
      if (value instanceof Failure) throw value.error;
    }
  }
  program.body(run, output);
}

/** The body of a file that a running template includes. */
export function fileProgram(template: Template): Block {
  const parsed = parseTemplateFile(template.source);
  return (run, output) => start(run, programOf(parsed, parsed), output);
}

type Finish = (run: Run, output: Value[]) => Value;

const stoppedBy = ({ cause }: Unknown): Unknown => new Unknown(cause, { maybeUndefined: cause.kind !== 'include' });

function runOnce(run: Run, program: Program, finish: Finish): Value | TemplateError {
  try {
    const output: Value[] = [];
    start(run, program, output);
    // Printing may fail too, or give a marker of an error.
    const value = finish(run, output);
    return run.tracer?.stop && !isMarker(value) ? stoppedBy(run.tracer.stop) : value;
  } catch (error) {
    if (error instanceof Unknown) return stoppedBy(run.tracer?.stop ?? error);
    if (error instanceof RangeError) return pastLimit('nesting or size');
    if (!(error instanceof TemplateError)) throw error;
    if (!error.template) [error.template, error.span] = [run.template, run.at ?? { start: 0, end: run.template.source.length }];
    return error;
  }
}

/** Runs a program along each way that its unknown tests allow, and joins the results. Throws a TemplateError. */
function execute(resolver: Resolver, template: Template, program: Program, finish: Finish): Value {
  return withBudget(() => {
    const paths = new Paths();
    const outcomes: (Value | TemplateError)[] = [];
    do {
      const skipper = program.hasStatements ? new Skipper() : undefined;
      const outcome = runOnce(new Run(resolver, template, 'value', program.mutates, paths, skipper), program, finish);
      if (!paths.cause) {
        if (outcome instanceof TemplateError) throw outcome;
        return outcome;
      }
      if (outcomes.push(outcome) > MAX_PATHS) return new Unknown(paths.cause, { maybeUndefined: true });
    } while (paths.advance());
    return withHiddenFaults(joinOutcomes(outcomes, paths.cause), () => outcomes);
  });
}

const finishValue: Finish = (run, output) => withFinalNewlines(run.template.source, resultOf(run, output));

/** Up to 2.18, only a bare `{{ name }}` of a plain number or null keeps its type. */
function bareValue(resolver: Resolver, { source }: Template, { body }: ParsedTemplate): Value | undefined {
  const [only] = body;
  if (body.length !== 1 || only?.kind !== 'output' || only.expression.kind !== 'name' || !/^\{\{\s*\w+\s*\}\}\n?$/.test(source)) {
    return undefined;
  }
  const raw = resolver.find(only.expression.name);
  if (raw === undefined) return undefined;
  const mayBeNumber = (value: Value): boolean => value === null || isNumeric(value);
  if (!(raw instanceof Unknown)) return mayBeNumber(raw) ? raw : undefined;
  const { type, candidates } = raw.traits;
  if (type === 'int' || type === 'float' || candidates?.every(mayBeNumber)) return raw;
  return candidates?.some(mayBeNumber) ? new Unknown(raw.cause, { maybeUndefined: true }) : undefined;
}

/** A missing variable is left to fail, since that tells the planner of an input. */
function tolerated({ options }: Resolver, missing: Undefined | undefined): Unknown | undefined {
  return options.dialect.toleratesUndefined && missing?.container !== undefined
    ? unmodelled('a template that is left as it is written')
    : undefined;
}

/** The value of a templated YAML string. An error comes as an Undefined or a Failure. */
export function evaluateTemplate(resolver: Resolver, template: Template): Value {
  const parsed = parseTemplate(template.source);
  const bare = resolver.options.dialect.native ? undefined : bareValue(resolver, template, parsed);
  if (bare !== undefined) return bare;
  try {
    return execute(resolver, template, programOf(parsed, parsed), finishValue);
  } catch (error) {
    if (error instanceof TemplateError) return tolerated(resolver, error.undefined) ?? error.marker ?? new Failure(error);
    throw error;
  }
}

const finishExpression: Finish = (_, [value = null]) => value;

export function evaluateCondition(resolver: Resolver, template: Template, parsed: ParsedCondition, embedded: boolean): Value {
  return execute(resolver, template, programOf(parsed, parsed, embedded), finishExpression);
}

export function evaluateExpression(resolver: Resolver, template: Template, expression: Expr): Value {
  return execute(resolver, template, programOf(expression, { expression, errors: [] }), finishExpression);
}

function runFile(
  resolver: Resolver,
  template: Template,
  mode: Run['mode'],
  tracer: Tracer,
  finish: Finish,
  parsed = parseTemplateFile(template.source),
): Value | TemplateError {
  const program = programOf(parsed, parsed);
  return withBudget(() => runOnce(new Run(resolver, template, mode, program.mutates, undefined, tracer), program, finish));
}

const finishText: Finish = (run, output) => withFinalNewlines(run.template.source, toText(run, output));

/** The text of a file. Throws a TemplateError. */
export function renderFile(resolver: Resolver, template: Template, trials?: Trials): Value {
  return resultOfFile(resolver, runFile(resolver, template, 'text', new Skipper(trials), finishText));
}

/** A file that is templated as a variable is, and so may give data. Throws a TemplateError. */
export function evaluateFile(resolver: Resolver, template: Template): Value {
  return resultOfFile(resolver, runFile(resolver, template, 'value', new Skipper(), finishValue));
}

function resultOfFile(resolver: Resolver, outcome: Value | TemplateError): Value {
  if (!(outcome instanceof TemplateError)) return outcome;
  const text = tolerated(resolver, outcome.undefined);
  if (!text) throw outcome;
  return text;
}

/** Runs a template once, under a tracer. Gives what stopped it as a whole, if anything did. */
export function runTraced(
  resolver: Resolver,
  template: Template,
  parsed: ParsedTemplate,
  tracer: Tracer,
): TemplateError | Unknown | undefined {
  const outcome = runFile(resolver, template, 'text', tracer, () => null, parsed);
  return outcome instanceof TemplateError || outcome instanceof Unknown ? outcome : undefined;
}
