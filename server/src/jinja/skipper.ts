import { perObject } from '../base/cache';
import type { AnyNode, Expr, Statement } from './ast';
import { parseTemplateFile } from './parser';
import type { Block, Run, Tracer } from './run';
import type { Template } from './template';
import { isMutation, rootName, sideEffectsOf, targetNames, Undecided } from './undecided';
import { Unknown } from './unknown';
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

/** Passes over the statements that only a real run can finish. The text is then unknown, but a fault after them is still certain. */
export class Skipper implements Tracer {
  readonly endsAtFault = true;
  /** Why the first was passed over. A file that the project lacks says more, and takes its place. */
  stop: Unknown | undefined;
  private readonly undecided = new Undecided();
  private hasGivenUp = false;

  statement(run: Run, output: Value[], node: Statement, block: Block): void {
    if (node.kind === 'text') return block(run, output);
    const { template, blocks } = run;
    this.undecided.meet(run, node);
    try {
      block(run, output);
    } catch (thrown) {
      if (!(thrown instanceof Unknown) || thrown.cause.kind === 'limit' || sideEffectsOf(node).exits) throw thrown;
      if (!this.stop || (thrown.cause.absent && !this.stop.cause.absent)) this.stop = thrown;
      const code = [[node, template] as const, ...this.undecided.macrosFor(node)];
      this.hasGivenUp ||= code.some(([each, home]) => sideEffectsOf(each).changes.some(({ part }) => mayChangeOtherNames(part, home)));
      if (this.hasGivenUp || node.kind === 'extends') throw thrown;
      const unknown = new Unknown(thrown.cause, { maybeUndefined: true });
      [run.template, run.blocks] = [template, blocks];
      this.undecided.forget(
        run,
        code.map(([each]) => each),
        unknown,
      );
      output.push(unknown);
    }
  }
}
