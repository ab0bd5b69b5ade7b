import type { FileEdit } from '../../base/file-edits';
import type { Scalar } from '../../base/scalars';
import type { Location } from '../../base/source';
import { isTemplated } from '../../jinja/template';
import { textOf } from '../../model/values';
import { formatScalar, replaceInScalar } from '../../yaml/edit';
import { isSubexpression, type Written } from './flow';
import { locationOf, quoted, rewrite, sourceOf } from './subexpressions';

/** A constant, written in an expression or in YAML. */
export interface Literal {
  readonly written: Written;
  readonly value: Scalar;
  /** Without quotes. A number is as it is written, so `8.10` stays `8.10`. */
  readonly text: string;
}

export function literalOf(written: Written): Literal | undefined {
  if (isSubexpression(written)) {
    const { node } = written;
    return node.kind === 'literal'
      ? { written, value: node.value, text: typeof node.value === 'string' ? node.value : sourceOf(written) }
      : undefined;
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
  return isSubexpression(written) ? locationOf(written) : written;
}

/** The same wherever the literal is reached from. */
export function keyOf({ written }: Literal): string {
  const { file, start } = placeOf(written);
  return `${start} ${file.path}`;
}

/** Puts a string in its place. */
export function replaceLiteral({ written, value, text: old }: Literal, text: string): FileEdit[] {
  if (isSubexpression(written)) {
    const { site, node } = written;
    return typeof value === 'string'
      ? rewrite(site, { start: node.start + 1, end: node.end - 1 }, text)
      : rewrite(site, node, quoted(site, text));
  }
  const edits =
    written.kind === 'scalar' && typeof value === 'string'
      ? replaceInScalar(written, { start: 0, end: old.length }, text)
      : [{ start: written.start, end: written.end, text: formatScalar(text, 'double') }];
  return [{ path: written.file.path, edits }];
}
