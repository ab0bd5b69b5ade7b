import type { FileEdit } from '../../base/file-edits';
import type { Scalar } from '../../base/scalars';
import type { Location } from '../../base/source';
import { isTemplated } from '../../jinja/template';
import { textOf } from '../../model/values';
import { formatScalar, replaceInScalar } from '../../yaml/edit';
import { isSubexpression, type Written } from './flow';

/** A constant, written in an expression or in YAML. */
export interface Literal {
  readonly written: Written;
  readonly value: Scalar;
  /** Without quotes. A number is as it is written, so `8.10` stays `8.10`. */
  readonly text: string;
}

export function literalOf(written: Written): Literal | undefined {
  if (isSubexpression(written)) {
    const value = written.node.kind === 'literal' ? written.node.value : undefined;
    return value === undefined ? undefined : { written, value, text: typeof value === 'string' ? value : written.source };
  }
  const text = textOf(written);
  return written.kind !== 'scalar' || text === undefined || written.tag === 'vault' || isTemplated(text)
    ? undefined
    : { written, value: written.value, text };
}

export function literalsOf(all: readonly Written[]): Literal[] {
  return all.flatMap((written) => literalOf(written) ?? []);
}

export function placeOf(written: Written): Location {
  return isSubexpression(written) ? written.location : written;
}

/** Puts a string in its place. */
export function replaceLiteral({ written, value, text: old }: Literal, text: string): FileEdit {
  if (isSubexpression(written)) {
    const { start, end } = written.node;
    return typeof value === 'string' ? written.rewrite(text, { start: start + 1, end: end - 1 }) : written.rewrite(written.quoted(text));
  }
  const edits =
    written.kind === 'scalar' && typeof value === 'string'
      ? replaceInScalar(written, { start: 0, end: old.length }, text)
      : [{ start: written.start, end: written.end, text: formatScalar(text, 'double') }];
  return { path: written.file.path, edits };
}
