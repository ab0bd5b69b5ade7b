import type { Scalar } from '../base/scalars';
import type { Location, SourceFile, Span } from '../base/source';

export type YamlNode = YamlScalar | YamlSeq | YamlMap;

/** A node's span is its own text (quotes and block header too), without anchor, tag, or trailing comment and line break. An alias is the node that it names. */
export interface YamlScalar extends Location {
  readonly kind: 'scalar';
  /** Dates and binary data are kept as their text. */
  readonly value: Scalar;
  readonly style: 'plain' | 'single' | 'double' | 'literal' | 'folded';
  /** `unsafe` is set on every scalar below an `!unsafe` tag. */
  readonly tag: 'vault' | 'unsafe' | 'date' | 'binary' | undefined;
  /** Where a span of the string value is written in the file, through quotes, escapes and folding. */
  locate(span: Span): Location;
  /** The index in the string value that a file offset stands for. */
  indexAt(offset: number): number;
}

export interface YamlSeq extends Location {
  readonly kind: 'seq';
  readonly flow: boolean;
  readonly items: readonly YamlNode[];
}

export interface YamlEntry {
  readonly key: YamlScalar;
  /** A missing value is an empty plain scalar that holds null, placed after the colon. */
  readonly value: YamlNode;
  /** From the key to the end of the value as written here, which for an alias is not where `value` is. */
  readonly span: Span;
}

export interface YamlMap extends Location {
  readonly kind: 'map';
  readonly flow: boolean;
  /** What Ansible sees: merge keys applied, and of equal keys the last. */
  readonly entries: readonly YamlEntry[];
  /** What the file says: duplicates and `<<` too. */
  readonly written: readonly YamlEntry[];
  entry(key: string): YamlEntry | undefined;
  get(key: string): YamlNode | undefined;
}

/** Why Ansible would refuse the file, or why Rolecast does (`limit`, `vault`). */
export interface YamlProblem extends Span {
  readonly kind: 'syntax' | 'unquoted-template' | 'limit' | 'vault';
  readonly message: string;
  /** Quotes around the value would cure it. */
  readonly lacksQuotes?: boolean;
}

export interface YamlDocument {
  readonly file: SourceFile;
  /** With problems, as much as could be read. Undefined for an empty file. */
  readonly root: YamlNode | undefined;
  readonly problems: readonly YamlProblem[];
}
