import type { TextEdit } from './source';

/** Edits to a file's current text, or the text of a file that is to be made. */
export type FileEdit = { readonly path: string; readonly edits: readonly TextEdit[] } | { readonly path: string; readonly create: string };
