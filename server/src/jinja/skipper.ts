import { perObject } from '../base/cache';
import type { AnyNode, Expr, Statement } from './ast';
import { TemplateError } from './errors';
import { parseTemplateFile } from './parser';
import { Scope, type Block, type Run, type Tracer } from './run';
import type { Template } from './template';
import { bodyOf, decideTest, isMutation, located, rootName, sideEffectsOf, Undecided } from './undecided';
import { Unknown, unmodelled, type Cause } from './unknown';
import type { Value } from './values';
import { targetNames, walk } from './walk';

const isNew = (value: Expr): boolean =>
  value.kind === 'list' || value.kind === 'dict' || (value.kind === 'call' && rootName(value.callee) === 'namespace');

/** The names that a template gives nothing but a new list, mapping or namespace, and that it makes a part of no other value. */
const unsharedIn = perObject((template: Template): ReadonlySet<string> => {
  const [made, shared] = [new Set<string>(), new Set<string>()];
  walk(parseTemplateFile(template.source).body, (node, parent) => {
    if (node.kind === 'set') for (const name of targetNames(node.target)) (isNew(node.value) ? made : shared).add(name);
    if (node.kind === 'for') for (const name of targetNames(node.target)) shared.add(name);
    const isHeld = parent?.kind === 'list' || parent?.kind === 'dict' || (parent?.kind === 'set' && parent.value === node);
    if (node.kind === 'name' && isHeld) shared.add(node.name);
  });
  return new Set([...made].filter((name) => !shared.has(name)));
});

/** A change in place shows under every name of the value, and only the one that it is made by can be forgotten. */
function mayChangeOtherNames(part: AnyNode, template: Template): boolean {
  return isMutation(part) && !unsharedIn(template).has(rootName(part.callee) ?? '');
}

/** A fault in a branch or loop that only a real run can decide. */
export interface DoubtedFault {
  readonly error: TemplateError;
  readonly doubt: Cause;
}

/** What a rendering has learnt of the parts that it passed over. */
export class Trials {
  readonly doubted: DoubtedFault[] = [];
  /** The statements with code in or after them that was not run at all. */
  readonly untried = new Map<Statement, Template>();
}

/** A task's result or a fact may keep just those hosts out that have the fault. */
const OF_ANY_SYSTEM: readonly Cause['kind'][] = ['inventory', 'input'];

function hasJunction(test: Expr): boolean {
  let found = false;
  walk(test, ({ kind }) => !(found ||= kind === 'logical' || kind === 'conditional'));
  return found;
}

/** `open`: it may hold on any system. `closed`: it may be a guard. An unknown has only one cause, so each operand is asked by itself. */
function judged(run: Run, test: Expr): boolean | 'open' | 'closed' {
  if (test.kind === 'unary' && test.operator === 'not') {
    const inner = judged(run, test.operand);
    return typeof inner === 'boolean' ? !inner : inner;
  }
  if (test.kind === 'logical') {
    const decisive = test.operator === 'or';
    const left = judged(run, test.left);
    const right = left === decisive ? left : judged(run, test.right);
    return right === decisive || typeof left === 'boolean' || right === 'closed' ? right : left;
  }
  const outcome = decideTest(run, test);
  if (typeof outcome === 'boolean') return outcome;
  return outcome instanceof TemplateError || !OF_ANY_SYSTEM.includes(outcome.kind) || hasJunction(test) ? 'closed' : 'open';
}

type Body = readonly Statement[];

/** `tried`: any system may get to them. `left`: some systems may. */
function bodiesOf(run: Run, node: Statement, cause: Cause): { tried: Body[]; left: Body[] } {
  const tried: Body[] = [];
  const isOpen = OF_ANY_SYSTEM.includes(cause.kind);
  if (node.kind === 'for') {
    const isTried = isOpen && !node.filter && !node.body.some((each) => sideEffectsOf(each).exits);
    return isTried ? { tried: [node.body], left: [node.otherwise] } : { tried, left: [node.body, node.otherwise] };
  }
  if (node.kind !== 'if') return { tried, left: [] };
  for (const [at, { test, body }] of node.branches.entries()) {
    const outcome = isOpen ? judged(run, test) : 'closed';
    if (outcome === 'closed') return { tried, left: [...node.branches.slice(at).map((each) => each.body), node.otherwise] };
    if (outcome !== false) tried.push(body);
    if (outcome === true) return { tried, left: [] };
  }
  return { tried: [...tried, node.otherwise], left: [] };
}

const hasCode = (body: Body): boolean => body.some(({ kind }) => kind !== 'text');

const READS_A_FILE: readonly Statement['kind'][] = ['include', 'import', 'extends'];

/** Passes over the statements that only a real run can finish. The text is then unknown, but a fault after them is still certain. */
export class Skipper implements Tracer {
  readonly endsAtFault = true;
  /** Why the first was passed over. A file that the project lacks says more, and takes its place. */
  stop: Unknown | undefined;
  private readonly undecided = new Undecided();
  private hasGivenUp = false;
  /** Set inside a branch or loop that is being tried. */
  private doubt: Cause | undefined;

  /** With `trials`, what it passes over is tried once: each branch, and a loop for any item. */
  constructor(private readonly trials?: Trials) {}

  statement(run: Run, output: Value[], node: Statement, block: Block): void {
    if (node.kind === 'text') return block(run, output);
    const { template, blocks } = run;
    this.undecided.meet(run, node);
    try {
      block(run, output);
    } catch (thrown) {
      const reason = thrown instanceof TemplateError && this.doubt ? this.noted(run, thrown, this.doubt) : thrown;
      if (!(reason instanceof Unknown) || reason.cause.kind === 'limit' || sideEffectsOf(node).exits) throw reason;
      [run.template, run.blocks] = [template, blocks];
      output.push(this.skip(run, node, reason));
    }
  }

  /** The trial goes on past a fault, which may be no more than a missing input. */
  private noted(run: Run, error: TemplateError, doubt: Cause): Unknown {
    this.trials?.doubted.push({ error: located(error, run), doubt });
    return unmodelled(error.message);
  }

  private skip(run: Run, node: Statement, reason: Unknown): Unknown {
    if (!this.stop || (reason.cause.absent && !this.stop.cause.absent && !this.doubt)) this.stop = reason;
    if (this.hasGivenUp) throw reason;
    const code = [[node, run.template] as const, ...this.undecided.macrosFor(node)];
    this.hasGivenUp = code.some(([each, home]) => sideEffectsOf(each).changes.some(({ part }) => mayChangeOtherNames(part, home)));
    if (this.hasGivenUp || READS_A_FILE.includes(node.kind)) this.trials?.untried.set(node, run.template);
    if (this.hasGivenUp || node.kind === 'extends') throw reason;
    const [unknown, nodes] = [new Unknown(reason.cause, { maybeUndefined: true }), code.map(([each]) => each)];
    this.undecided.forget(run, nodes, unknown);
    if (!this.trials) return unknown;
    const { tried, left } = bodiesOf(run, node, reason.cause);
    if (left.some(hasCode)) this.trials.untried.set(node, run.template);
    for (const body of tried) {
      this.tryBody(run, body, node.kind === 'for' ? [...targetNames(node.target), 'loop'] : [], unknown);
      this.undecided.forget(run, nodes, unknown);
    }
    return unknown;
  }

  private tryBody(run: Run, body: Body, unknownNames: readonly string[], unknown: Unknown): void {
    const [scope, outer] = [new Scope(run.scope), this.doubt];
    for (const name of unknownNames) scope.set(name, unknown);
    this.doubt = outer ?? unknown.cause;
    try {
      run.within(scope, () => bodyOf(body)(run, []));
    } finally {
      this.doubt = outer;
    }
  }
}
