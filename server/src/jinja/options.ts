import type { Dialect } from './dialect';
import type { Memo } from './memo';
import type { Regex } from './regex';
import type { Templar } from './templar';
import type { Template } from './template';
import type { Dict, Value } from './values';

/** They must not change while a Templar uses them. */
export interface Variables {
  /** The raw value, with Template leaves. An unchanged value must keep its identity, and a changed one must get a new one. */
  find(name: string): Value | undefined;
  /** Given a pattern, it may leave out those that do not match. */
  names(pattern?: Regex): Iterable<string>;
  /**
   * A dict of plain values whose keys `find` also answers, as `NAME.KEY`. A result that reads one key then rests on that key alone,
   * and serves for other dicts that agree in it.
   */
  readonly keyed?: string;
}

export type PluginKind = 'filter' | 'test' | 'lookup';

export type PathKind = 'file' | 'directory' | 'missing';

/** Sees each step by which an evaluation gets one value from others. */
export interface Watcher {
  /** An attribute or item. `container` and `value` may not be expanded yet. */
  member(container: Value, key: Value, value: Value): void;
  call(callee: Value, args: readonly Value[], result: Value): void;
  /** A filter, test, slice or operator. */
  operation(operands: readonly Value[], result: Value): void;
}

export interface TemplarOptions {
  readonly dialect: Dialect;
  /** For `from_yaml`. Whatever it throws becomes the filter's error. */
  parseYaml(text: string): Value;
  /**
   * Runs a lookup that reads the project, by its short name. Gives the list of results, an Unknown, or undefined for a
   * lookup it does not have.
   */
  lookup?(name: string, terms: Value[], options: Dict, templar: Templar): Value | undefined;
  /** For `is file` and its like. Undefined where only the controller can tell. */
  pathKind?(path: string): PathKind | undefined;
  /** For `include`, `import` and `extends`. */
  readTemplate?(name: string, outermost: Template): Template | undefined;
  /** Whether the project may bring a plugin of this name, so that its result is unknown and not an error. */
  mayHavePlugin?(kind: PluginKind, name: string): boolean;
  readonly memo?: Memo | undefined;
  /** It misses what the memo answers, so give it none. */
  readonly watcher?: Watcher;
  /** Whether a variable holds what a template gave earlier, as after `set_fact`. */
  readonly holdsResult?: (name: string) => boolean;
}
