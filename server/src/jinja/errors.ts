import type { Span } from '../base/source';
import type { Template } from './template';
import type { Undefined } from './values';

export type ErrorKind = 'undefined' | 'type' | 'syntax' | 'conditional' | 'other';

/** The errors that rules tell apart from others of their kind. */
export type ErrorCause = 'incomparable-versions' | 'self-reference' | 'mandatory' | 'unsafe-condition';

export interface ErrorDetails {
  readonly cause?: ErrorCause;
  readonly template?: Template;
  readonly span?: Span;
  readonly undefined?: Undefined;
}

/** What Ansible would fail with. It is no JS `Error`, because it is thrown often and a stack trace is costly. */
export class TemplateError {
  /** The innermost place: the failing node, inside the variable's own template. */
  template: Template | undefined;
  span: Span | undefined;
  readonly cause: ErrorCause | undefined;
  readonly undefined: Undefined | undefined;
  /** The Undefined that the failed template stands for, so that `default` can catch it. A `mandatory` one is past catching. */
  readonly marker: Undefined | undefined;

  constructor(
    readonly kind: ErrorKind,
    readonly message: string,
    details: ErrorDetails = {},
  ) {
    this.template = details.template;
    this.span = details.span;
    this.cause = details.cause;
    this.undefined = details.undefined;
    this.marker = details.cause === 'mandatory' ? undefined : details.undefined;
  }
}

export function undefinedError(value: Undefined): TemplateError {
  return new TemplateError('undefined', value.message, { template: value.template, span: value.span, undefined: value });
}

/** Python's TypeError and its like. */
export function typeError(message: string): TemplateError {
  return new TemplateError('type', message);
}

export function valueError(message: string): TemplateError {
  return new TemplateError('other', message);
}
