import { perObject } from '../base/cache';
import type { AnyNode, Expr, ForStatement, Statement } from './ast';
import { TemplateError } from './errors';
import { parseTemplateFile } from './parser';
import { Scope, type Block, type Run, type Tracer } from './run';
import type { Template } from './template';
import { bodyOf, isMutation, rootName, sideEffectsOf, targetNames, Undecided } from './undecided';
import { Unknown, type Cause } from './unknown';
import type { Value } from './values';
import { walk } from './walk';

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
  if (!isMutation(part) || part.callee.kind !== 'attribute') return false;
  return !unsharedIn(template).has(rootName(part.callee.object) ?? '');
}

/** A fault in the body of a loop whose items only a real run knows. It strikes unless there are none. */
export interface LoopFault {
  readonly error: TemplateError;
  readonly doubt: Cause;
}

/** A loop over a task's result may be empty on just the hosts that have the fault. */
const ITEMS_OF_ANY_SYSTEM: readonly Cause['kind'][] = ['inventory', 'input'];

/** Passes over the statements that only a real run can finish. The text is then unknown, but a fault after them is still certain. */
export class Skipper implements Tracer {
  readonly endsAtFault = true;
  /** Why the first was passed over. A file that the project lacks says more, and takes its place. */
  stop: Unknown | undefined;
  private readonly undecided = new Undecided();
  private hasGivenUp = false;
  /** Set inside a loop that is being tried. */
  private doubt: Cause | undefined;

  /** With `loopFaults`, the loops that it passes over are tried once, for any item. */
  constructor(private readonly loopFaults?: LoopFault[]) {}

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

  /** The loop goes on past a fault, which may be no more than a missing input. */
  private noted(run: Run, error: TemplateError, doubt: Cause): Unknown {
    if (!error.template) [error.template, error.span] = [run.template, run.at];
    this.loopFaults?.push({ error, doubt });
    return new Unknown({ kind: 'unmodelled', text: error.message });
  }

  private skip(run: Run, node: Statement, reason: Unknown): Unknown {
    if (!this.stop || (reason.cause.absent && !this.stop.cause.absent && !this.doubt)) this.stop = reason;
    const code = [[node, run.template] as const, ...this.undecided.macrosFor(node)];
    this.hasGivenUp ||= code.some(([each, home]) => sideEffectsOf(each).changes.some(({ part }) => mayChangeOtherNames(part, home)));
    if (this.hasGivenUp || node.kind === 'extends') throw reason;
    const [unknown, nodes] = [new Unknown(reason.cause, { maybeUndefined: true }), code.map(([each]) => each)];
    this.undecided.forget(run, nodes, unknown);
    if (this.loopFaults && node.kind === 'for' && ITEMS_OF_ANY_SYSTEM.includes(reason.cause.kind)) {
      this.tryLoop(run, node, unknown);
      this.undecided.forget(run, nodes, unknown);
    }
    return unknown;
  }

  private tryLoop(run: Run, { target, filter, body }: ForStatement, item: Unknown): void {
    // Either may keep the body from running on some systems.
    if (filter ?? body.some((each) => sideEffectsOf(each).exits)) return;
    const [scope, outer] = [new Scope(run.scope), this.doubt];
    for (const name of [...targetNames(target), 'loop']) scope.set(name, item);
    this.doubt = outer ?? item.cause;
    try {
      run.within(scope, () => bodyOf(body)(run, []));
    } finally {
      this.doubt = outer;
    }
  }
}
