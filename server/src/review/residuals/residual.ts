import { createHash } from 'node:crypto';
import type { YamlNode } from '../../yaml/nodes';
import { scalarsOf } from '../../yaml/query';

// Partial evaluation. What is left of an expression once its known parts are replaced by their values is its residual. It is written
// in one canonical form, so two residuals are equal whatever the spacing, quoting or spelling of their source.

/** A name that is left in a residual. */
export interface Reference {
  readonly name: string;
  /** `input`: nothing defines it. `file`: a template that is included or looked up. */
  readonly kind: 'variable' | 'option' | 'input' | 'local' | 'file';
  /** What it is defined as, where that is written down. */
  readonly body: Residual | undefined;
}

/** No two texts follow each other. */
export type Residual = readonly (string | Reference)[];

export type Part = string | Reference | readonly Part[];

export function joined(...parts: readonly Part[]): Residual {
  const pieces: (string | Reference)[] = [];
  const add = (part: Part): void => {
    const last = pieces.at(-1);
    if (Array.isArray(part)) part.forEach(add);
    else if (typeof part === 'string' && typeof last === 'string') pieces[pieces.length - 1] = last + part;
    else if (part !== '') pieces.push(part as string | Reference);
  };
  parts.forEach(add);
  return pieces;
}

export const listed = (parts: readonly Part[], separator = ', '): Part[] => parts.map((part, at) => (at === 0 ? part : [separator, part]));

export function digest(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 12);
}

/** A vaulted value is never read, but its cipher text tells whether it has changed. */
export function vaultsIn(node: YamlNode | undefined): string {
  const texts = scalarsOf(node).flatMap((scalar) => (scalar.tag === 'vault' ? scalar.file.slice(scalar).replace(/\s/g, '') : []));
  return texts.length > 0 ? ` (vault ${digest(texts.join())})` : '';
}

/** As people read it. */
export function residualText(residual: Residual): string {
  return residual.map((piece) => (typeof piece === 'string' ? piece : piece.name)).join('');
}

/** The variables in a residual that a user can set, at any depth. */
export function optionsIn(residual: Residual, seen = new Set<Residual>()): string[] {
  if (seen.has(residual)) return [];
  seen.add(residual);
  return residual.flatMap((piece) =>
    typeof piece === 'string'
      ? []
      : [...(piece.kind === 'option' || piece.kind === 'input' ? [piece.name] : []), ...(piece.body ? optionsIn(piece.body, seen) : [])],
  );
}
