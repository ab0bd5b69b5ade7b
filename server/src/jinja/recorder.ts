import { perObject } from '../base/cache';
import { collect } from '../base/lists';
import type { Span } from '../base/source';
import { clipped, oneLine } from '../base/words';
import { extentOf, type AnyNode, type Expr, type ForStatement, type IfStatement, type Statement } from './ast';
import { TextCache } from './cache';
import { TemplateError } from './errors';
import { Namespace } from './objects';
import { firstUnknown } from './python';
import { Scope, type Block, type Run, type Tracer } from './run';
import type { Template } from './template';
import { bodyOf, decideTest, reasonOf, rootName, sideEffectsOf, Undecided } from './undecided';
import { Unknown, type Cause } from './unknown';
import { Callable, type Value } from './values';
import { targetNames, walk } from './walk';

// Runs a template's statements one by one, and goes on past those that only a real run can finish.

/** A piece of a template, with the names that the template had set when it got there. */
export interface Code {
  readonly template: Template;
  readonly nodes: readonly AnyNode[];
  readonly locals: ReadonlyMap<string, Value>;
}

/** A part that only a real run can print, or that fails. */
export interface Gap extends Code {
  readonly marker: string;
  readonly reason: Cause | TemplateError;
  /** False inside a branch or loop that only a real run can decide. */
  readonly certain: boolean;
}

type Reason = Gap['reason'];

const MAX_MARKER_LENGTH = 160;

const markers = new TextCache((source) => `‹${clipped(oneLine(source), MAX_MARKER_LENGTH)}›`, 100_000);

/** Until the text is cut into lines, a gap is its number between two noncharacters, so that it can pass through macros. */
const placeholder = (index: number): string => `\ufdd0${index}\ufdd1`;
export const PLACEHOLDERS = /\ufdd0(\d+)\ufdd1/g;

/** Thrown where only a real run can tell whether a `break` or `continue` is met. That puts its whole loop in doubt. */
class UndecidedExit {
  constructor(readonly reason: Reason) {}
}

function unknownFor(reason: Reason): Unknown {
  const cause: Cause = reason instanceof TemplateError ? { kind: 'unmodelled', text: reason.message } : reason;
  return new Unknown(cause, { maybeUndefined: true });
}

/** Whether a statement prints what a macro gives and computes nothing from it, so that markers may pass through. */
function printsMacro(run: Run, node: Statement): boolean {
  let printed = node.kind === 'output' ? node.expression : node.kind === 'callBlock' ? node.call : undefined;
  while (printed?.kind === 'filter' && (printed.name === 'indent' || printed.name === 'trim')) printed = printed.input;
  if (printed?.kind !== 'call') return false;
  let macros = 0;
  walk(printed, (part) => {
    const callee = part.kind === 'call' ? run.scope?.get(rootName(part.callee) ?? '') : undefined;
    if (callee instanceof Callable || callee instanceof Namespace) macros++;
  });
  return macros === 1;
}

/** The expressions at the head of a statement, which feed its body or the statements after it. */
function inputsOf(node: Statement): readonly AnyNode[] {
  if (node.kind === 'for') return node.filter ? [node.iterable, node.filter] : [node.iterable];
  if (node.kind === 'with') return node.assignments.map(({ value }) => value);
  return node.kind === 'output' ? [node.expression] : node.kind === 'callBlock' ? [node.call] : [];
}

const namesIn = perObject((node: AnyNode): readonly string[] => {
  const names = new Set<string>();
  walk(node, (part) => void (part.kind === 'name' && names.add(part.name)));
  return [...names];
});

const NO_LOCALS: Code['locals'] = new Map();

function codeAt(run: Run, nodes: readonly AnyNode[]): Code {
  let locals: Map<string, Value> | undefined;
  for (const name of collect(nodes, namesIn)) {
    const value = run.scope?.get(name);
    if (value !== undefined) (locals ??= new Map()).set(name, value);
  }
  return { template: run.template, nodes, locals: locals ?? NO_LOCALS };
}

export class Recorder implements Tracer {
  readonly endsAtFault = false;
  /** `depth` is 1 where a branch in doubt opens, and -1 where it closes. */
  readonly gaps: { readonly gap: Omit<Gap, 'certain'>; readonly depth: number }[] = [];
  readonly behindGaps: Code[] = [];
  readonly entered = new Map<Template, Set<Statement>>();
  /** The template's own output, and the statement behind each of its parts. */
  readonly parts: Value[] = [];
  readonly origins: { readonly template: Template; readonly node: Span; readonly isText: boolean }[] = [];
  run: Run | undefined;
  private readonly undecided = new Undecided();
  /** Why the current statement may not be run, and whether the innermost loop is printed once for any item. */
  private doubt: Reason | undefined;
  private isInUndecidedLoop = false;
  private root: Value[] | undefined;
  private output: Value[] | undefined;
  /** Whether what goes to `output` reaches the file as it is, and whether that holds for a macro that the current statement calls. */
  private isPrinted = true;
  private printsCalls = false;

  statement(run: Run, output: Value[], node: Statement, block: Block): void {
    this.run = run;
    this.root ??= this.output = output;
    this.enter(run.template, node);
    this.undecided.meet(run, node);
    const { output: outer, isPrinted, printsCalls, doubt, isInUndecidedLoop } = this;
    if (node.kind === 'for') [this.doubt, this.isInUndecidedLoop] = [undefined, false];
    this.isPrinted &&= output === outer || printsCalls;
    this.output = output;
    this.printsCalls = printsMacro(run, node);
    try {
      if (this.isPrinted) this.print(run, output, node, block);
      else block(run, output);
      if (node.kind === 'set' && this.setsUnknown(run, node.target, node.value)) this.behindGaps.push(codeAt(run, [node]));
    } finally {
      [this.output, this.isPrinted, this.printsCalls] = [outer, isPrinted, printsCalls];
      [this.doubt, this.isInUndecidedLoop] = [doubt, isInUndecidedLoop];
    }
  }

  private enter(template: Template, node: Statement): void {
    const entered = this.entered.get(template);
    if (entered) entered.add(node);
    else this.entered.set(template, new Set([node]));
  }

  /** `set _ = list.append(unknown)` leaves the unknown in the list. */
  private setsUnknown(run: Run, target: Expr, value: Expr): boolean {
    const changed = value.kind === 'call' ? rootName(value.callee) : undefined;
    return [...targetNames(target), rootName(target), changed].some((name) => {
      const set = name === undefined ? undefined : run.scope?.get(name);
      return set !== undefined && firstUnknown(set instanceof Namespace ? set.members : set) !== undefined;
    });
  }

  private print(run: Run, output: Value[], node: Statement, block: Block): void {
    const [{ length }, { template }, gaps] = [output, run, this.gaps.length];
    try {
      if (node.kind === 'loopControl' && this.doubt) throw this.isInUndecidedLoop ? unknownFor(this.doubt) : new UndecidedExit(this.doubt);
      block(run, output);
      const unknown = node.kind === 'text' ? undefined : this.unknownIn(output, length);
      if (unknown) throw unknown;
      if (this.gaps.length > gaps && inputsOf(node).length > 0) this.behindGaps.push(codeAt(run, inputsOf(node)));
    } catch (thrown) {
      const reason = thrown instanceof UndecidedExit && node.kind === 'for' ? thrown.reason : reasonOf(thrown, run);
      [output.length, run.template] = [length, template];
      if (output === this.root) this.parts.length = this.origins.length = length;
      if (node.kind === 'if') this.printBranches(run, output, node);
      else if (node.kind === 'for') this.printLoop(run, output, node, reason);
      else this.printSource(run, output, node, reason);
    }
    this.note(run, output, node, node.kind === 'text');
  }

  private unknownIn(output: readonly Value[], from: number): Unknown | undefined {
    for (let at = output === this.root ? Math.max(from, this.parts.length) : from; at < output.length; at++) {
      const unknown = firstUnknown(output[at] ?? null);
      if (unknown) return unknown;
    }
    return undefined;
  }

  /** Credits `node` with the output that no statement inside it has printed. */
  private note({ template }: Run, output: readonly Value[], node: Span, isText = false): void {
    while (output === this.root && this.parts.length < output.length) {
      this.parts.push(output[this.parts.length] ?? null);
      this.origins.push({ template, node, isText });
    }
  }

  private mark(run: Run, source: string, nodes: readonly AnyNode[], reason: Reason, depth = 0): string {
    const marker = markers.get(source);
    const { template, locals } = codeAt(run, nodes);
    return placeholder(this.gaps.push({ gap: { template, nodes, locals, marker, reason }, depth }) - 1);
  }

  private printSource(run: Run, output: Value[], node: Statement, reason: Reason): void {
    const { template } = run;
    const macros = this.undecided.macrosFor(node);
    this.behindGaps.push(...macros.map(([macro, home]) => ({ template: home, nodes: [macro], locals: NO_LOCALS })));
    // A `set` prints nothing, so only its failure needs a marker.
    if (node.kind === 'set' && !(reason instanceof TemplateError)) this.behindGaps.push(codeAt(run, [node]));
    else output.push(this.mark(run, template.source.slice(node.start, node.end), [node], reason));
    for (const [each, home] of [[node, template] as const, ...macros]) walk(each, (part) => void this.enter(home, part as Statement));
    this.undecided.forget(run, [node, ...macros.map(([macro]) => macro)], unknownFor(reason));
  }

  /** A tag that stands on a line of its own in the template does so in the text. */
  private tagPrinter(
    run: Run,
    output: Value[],
    node: Statement,
  ): (source: string, nodes: readonly Expr[], reason: Reason, depth: number) => void {
    const isBlock = run.template.source.slice(node.start, node.end).includes('\n');
    return (source, nodes, reason, depth) => {
      const last = output.findLast((part) => part !== '');
      const startsLine = last === undefined || (typeof last === 'string' && /(^|\n)[ \t]*$/.test(last.slice(-200)) && last.includes('\n'));
      output.push(this.mark(run, `{% ${source} %}`, nodes, reason, depth) + (isBlock && startsLine ? '\n' : ''));
      this.note(run, output, nodes[0] ?? node);
    };
  }

  private sourceOf({ template }: Run, node: Expr): string {
    const { start, end } = extentOf(node);
    return template.source.slice(start, end);
  }

  /** Prints each branch that may be taken, between its tags. */
  private printBranches(run: Run, output: Value[], node: IfStatement): void {
    const printTag = this.tagPrinter(run, output, node);
    let doubt: Reason | undefined;
    let last = node.otherwise;
    for (const { test, body } of node.branches) {
      const outcome = decideTest(run, test);
      if (outcome === false) continue;
      if (outcome === true) {
        last = body;
        break;
      }
      printTag(`${doubt ? 'elif' : 'if'} ${this.sourceOf(run, test)}`, [test], outcome, doubt ? 0 : 1);
      doubt ??= outcome;
      this.printInDoubt(run, output, body, doubt);
    }
    if (!doubt) return bodyOf(last)(run, output);
    if (last.length > 0) printTag('else', [], doubt, 0);
    this.printInDoubt(run, output, last, doubt);
    printTag('endif', [], doubt, -1);
  }

  private printInDoubt(run: Run, output: Value[], body: readonly Statement[], doubt: Reason): void {
    const outer = this.doubt;
    this.doubt = doubt;
    try {
      bodyOf(body)(run, output);
    } finally {
      this.doubt = outer;
    }
    for (const { part } of collect(body, (each) => sideEffectsOf(each).changes))
      if (part.kind !== 'import') this.behindGaps.push(codeAt(run, [part]));
    this.undecided.forget(run, body, unknownFor(doubt));
  }

  /** Prints the body once, for any item. */
  private printLoop(run: Run, output: Value[], node: ForStatement, reason: Reason): void {
    const printTag = this.tagPrinter(run, output, node);
    const { target, iterable, filter, body, otherwise } = node;
    const head = `for ${this.sourceOf(run, target)} in ${this.sourceOf(run, iterable)}${filter ? ` if ${this.sourceOf(run, filter)}` : ''}`;
    const scope = new Scope(run.scope);
    for (const name of [...targetNames(target), 'loop']) scope.set(name, unknownFor(reason));
    this.isInUndecidedLoop = true;
    // A pass may see what an earlier one changed.
    this.undecided.forget(run, body, unknownFor(reason), true);
    run.within(scope, () => {
      printTag(head, filter ? [target, iterable, filter] : [target, iterable], reason, 1);
      this.printInDoubt(run, output, body, reason);
    });
    if (otherwise.length > 0) printTag('else', [], reason, 0);
    run.within(new Scope(run.scope), () => this.printInDoubt(run, output, otherwise, reason));
    printTag('endfor', [], reason, -1);
  }
}
