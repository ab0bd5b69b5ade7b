import type { SyntaxProblem } from './ast';

/** The templating differences between ansible-core versions. */
export interface Dialect {
  /** 2.19 and later: results keep their types, containers are lazy, and conditions must yield booleans. */
  readonly native: boolean;
  /** The minor version of ansible-core (2.N), for the few filters and options that came or went. */
  readonly minor: number;
  /** `jinja2_native` in ansible.cfg: before 2.19 too, results keep their types. */
  readonly nativeResults?: boolean;
  /** `allow_broken_conditionals` in ansible.cfg: from 2.19 too, a condition is taken for its truth. */
  readonly looseConditions?: boolean;
  /** `error_on_undefined_vars = false` in ansible.cfg: before 2.19, a template that meets an undefined value stays as it is written. */
  readonly toleratesUndefined?: boolean;
  /** `jinja2_extensions` in ansible.cfg, each by its last name: `do`, `loopcontrols`. */
  readonly extensions?: readonly string[];
}

/** The first problem of a template that the dialect's extensions do not cure. */
export function problemUnder({ extensions }: Dialect, problems: readonly SyntaxProblem[]): SyntaxProblem | undefined {
  return problems.find(({ cause }) => cause?.kind !== 'unknown-statement' || !extensions?.includes(cause.extension ?? ''));
}
