import type { TypeName } from '../../jinja/unknown';

export interface ModuleEntry {
  readonly doc: string;
  readonly needs: string;
  /** Lines for `readFields`. */
  readonly options?: string;
  /** Each as `import name` or `import name:pip name`. */
  readonly libraries?: readonly string[];
  readonly programs?: readonly string[];
}

export type ModuleEntries = Readonly<Record<string, ModuleEntry>>;

export interface Field {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly type: TypeName;
  readonly choices: readonly string[] | undefined;
  readonly optional: boolean;
  readonly doc: string;
}

const FIELD = /^([^\s?]+)(\?)? (bool|int|float|str|list|dict)(?:=(\S+))?: (.+)$/;

/** Reads a table with one field a line: `name|alias type=choice|choice: Doc.` A `?` after the names marks a result as optional. */
export function readFields(table: string): Field[] {
  return table.split('\n').map((line) => line.trim()).filter(Boolean).map((line) => {
    const [, names, optional, type, choices, doc] = FIELD.exec(line) ?? [];
    const [name, ...aliases] = names?.split('|') ?? [];
    if (!name || !doc) throw new Error(`Malformed catalog line: ${line}`);
    return { name, aliases, type: type as TypeName, choices: choices?.split('|'), optional: optional !== undefined, doc };
  });
}
