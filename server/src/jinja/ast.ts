import type { Scalar } from '../base/scalars';
import type { Span } from '../base/source';

/** Offsets are into the parsed source. They leave out parentheses around the node itself, and include those around its parts. */
interface Node extends Span {
  /** The extent with the parentheses around it, if it has any. */
  outer?: Span;
}

export interface LiteralExpr extends Node {
  readonly kind: 'literal';
  readonly value: Scalar;
}

export interface NameExpr extends Node {
  readonly kind: 'name';
  readonly name: string;
}

export interface ListExpr extends Node {
  readonly kind: 'list' | 'tuple';
  readonly items: readonly Expr[];
}

export interface DictExpr extends Node {
  readonly kind: 'dict';
  readonly entries: readonly { readonly key: Expr; readonly value: Expr }[];
}

/** `object.name`. The name is empty while it is not typed yet. `object.0` is an item. */
export interface AttributeExpr extends Node {
  readonly kind: 'attribute';
  readonly object: Expr;
  readonly name: string;
  readonly nameSpan: Span;
}

export interface ItemExpr extends Node {
  readonly kind: 'item';
  readonly object: Expr;
  readonly index: Expr;
}

export interface SliceExpr extends Node {
  readonly kind: 'slice';
  readonly object: Expr;
  readonly from: Expr | undefined;
  readonly to: Expr | undefined;
  readonly step: Expr | undefined;
}

export interface Keyword {
  readonly name: string;
  readonly nameSpan: Span;
  readonly value: Expr;
}

export interface Arguments {
  readonly args: readonly Expr[];
  readonly keywords: readonly Keyword[];
  /** `*list` */
  readonly spreadArgs?: Expr;
  /** `**dict` */
  readonly spreadKeywords?: Expr;
}

export interface CallExpr extends Node, Arguments {
  readonly kind: 'call';
  readonly callee: Expr;
}

/** The name is as written (`ansible.builtin.default`), and empty while it is not typed yet. */
export interface FilterExpr extends Node, Arguments {
  readonly kind: 'filter';
  readonly input: Expr;
  readonly name: string;
  readonly nameSpan: Span;
}

export interface TestExpr extends Node, Arguments {
  readonly kind: 'test';
  readonly input: Expr;
  readonly name: string;
  readonly nameSpan: Span;
  /** `is not` */
  readonly negated: boolean;
  /** `is` or `is not` */
  readonly operatorSpan: Span;
}

export interface UnaryExpr extends Node {
  readonly kind: 'unary';
  readonly operator: 'not' | '-' | '+';
  readonly operatorSpan: Span;
  readonly operand: Expr;
}

export type BinaryOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**' | '~';

export interface BinaryExpr extends Node {
  readonly kind: 'binary';
  readonly operator: BinaryOperator;
  readonly operatorSpan: Span;
  readonly left: Expr;
  readonly right: Expr;
}

export interface LogicalExpr extends Node {
  readonly kind: 'logical';
  readonly operator: 'and' | 'or';
  readonly operatorSpan: Span;
  readonly left: Expr;
  readonly right: Expr;
}

export type CompareOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export interface Comparison {
  readonly operator: CompareOperator;
  readonly operatorSpan: Span;
  readonly right: Expr;
}

/** `left operator right`; a chain such as `1 < x < 3` goes on in `more`. */
export interface CompareExpr extends Node, Comparison {
  readonly kind: 'compare';
  readonly left: Expr;
  readonly more: readonly Comparison[];
}

/** `then if test else otherwise` */
export interface ConditionalExpr extends Node {
  readonly kind: 'conditional';
  readonly test: Expr;
  readonly then: Expr;
  readonly otherwise: Expr | undefined;
}

/** Where an expression should be and is not. */
export interface MissingExpr extends Node {
  readonly kind: 'missing';
}

/** The rendered body of a `{% filter %}` or `{% set %}` block, as the input of its filters. */
export interface CapturedExpr extends Node {
  readonly kind: 'captured';
}

export type Expr =
  | LiteralExpr
  | NameExpr
  | ListExpr
  | DictExpr
  | AttributeExpr
  | ItemExpr
  | SliceExpr
  | CallExpr
  | FilterExpr
  | TestExpr
  | UnaryExpr
  | BinaryExpr
  | LogicalExpr
  | CompareExpr
  | ConditionalExpr
  | MissingExpr
  | CapturedExpr;

/** `text` is what is printed, after whitespace control. */
export interface TextStatement extends Span {
  readonly kind: 'text';
  readonly text: string;
}

/** `{{ expression }}`, braces included. */
export interface OutputStatement extends Span {
  readonly kind: 'output';
  readonly expression: Expr;
}

export interface IfStatement extends Span {
  readonly kind: 'if';
  /** The `if` and each `elif`. */
  readonly branches: readonly { readonly test: Expr; readonly body: readonly Statement[] }[];
  readonly otherwise: readonly Statement[];
}

/** A target is a name, a tuple of targets, or (in `set`) an attribute of a namespace. */
export interface ForStatement extends Span {
  readonly kind: 'for';
  readonly target: Expr;
  readonly iterable: Expr;
  readonly filter: Expr | undefined;
  readonly recursive: boolean;
  readonly body: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

/** With a `body`, `value` is a `captured` node or filters over one. `{% do %}` is one whose target is `missing`. */
export interface SetStatement extends Span {
  readonly kind: 'set';
  readonly target: Expr;
  readonly value: Expr;
  readonly body: readonly Statement[] | undefined;
}

export interface WithStatement extends Span {
  readonly kind: 'with';
  readonly assignments: readonly { readonly target: Expr; readonly value: Expr }[];
  readonly body: readonly Statement[];
}

export interface Parameter {
  readonly name: string;
  readonly nameSpan: Span;
  readonly fallback: Expr | undefined;
}

export interface MacroStatement extends Span {
  readonly kind: 'macro';
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
}

export interface CallBlockStatement extends Span {
  readonly kind: 'callBlock';
  readonly parameters: readonly Parameter[];
  readonly call: Expr;
  readonly body: readonly Statement[];
}

export interface FilterBlockStatement extends Span {
  readonly kind: 'filterBlock';
  readonly filter: Expr;
  readonly body: readonly Statement[];
}

/** `name` is undefined for `{% autoescape %}`, which only opens a scope here. */
export interface BlockStatement extends Span {
  readonly kind: 'block';
  readonly name: string | undefined;
  readonly body: readonly Statement[];
}

export interface IncludeStatement extends Span {
  readonly kind: 'include' | 'extends';
  readonly template: Expr;
  readonly ignoreMissing: boolean;
}

/** `import ... as alias` has one binding without a `name`; `from ... import` has one for each name. */
export interface ImportStatement extends Span {
  readonly kind: 'import';
  readonly template: Expr;
  readonly bindings: readonly { readonly name: string | undefined; readonly alias: string; readonly aliasSpan: Span }[];
  readonly withContext: boolean;
}

/** `{% break %}` or `{% continue %}` */
export interface LoopControlStatement extends Span {
  readonly kind: 'loopControl';
  readonly leavesLoop: boolean;
}

export type Statement =
  | LoopControlStatement
  | TextStatement
  | OutputStatement
  | IfStatement
  | ForStatement
  | SetStatement
  | WithStatement
  | MacroStatement
  | CallBlockStatement
  | FilterBlockStatement
  | BlockStatement
  | IncludeStatement
  | ImportStatement;

export type AnyNode = Expr | Statement;

/** What is wrong, where a repair may follow from it. */
export type SyntaxCause =
  /** `closer` is the missing quote or end tag. */
  | { readonly kind: 'open-string' | 'open-statement'; readonly closer: string }
  | { readonly kind: 'expected'; readonly isTagEnd: boolean; readonly isAtEnd: boolean }
  | { readonly kind: 'unknown-statement'; readonly name: string; readonly extension?: string };

export interface SyntaxProblem extends Span {
  readonly message: string;
  readonly cause?: SyntaxCause | undefined;
  /** Names the limit of ours that the source is past. It may well be valid. */
  readonly limit?: string;
}

export interface ParsedTemplate {
  readonly body: readonly Statement[];
  readonly errors: readonly SyntaxProblem[];
}

export interface ParsedCondition {
  readonly expression: Expr;
  readonly errors: readonly SyntaxProblem[];
}

/** A node's extent with its parentheses. */
export function extentOf(node: Expr): Span {
  return node.outer ?? node;
}
