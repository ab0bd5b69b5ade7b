import { matches, type System } from './systems';

// The format of the tables in data/:
//
//   pyyaml: pip PyYAML                     a concept: one thing under its several names, and its names on PyPI
//     python3-yaml  in deb  no arch  @apt  its rows, usual names first; a bare name borrows the row from another concept
//   htop,iftop  in deb  epel el  @apt f40  a row that stands alone; a deeper indent continues a row
//   lib*-dev  no rpm  except a,b  @model   a pattern, which applies where a name's own row is silent and can only rule a name out
//
// A row is names, then clauses, then `@` and ids from data/sources.ts. A clause is a presence and selectors of hosts (systems.ts). A host
// may be in one clause only; a host in none is not known.
//
//   in         the host has the name; a service, account, program or path, once its software is installed
//   via        it works through Provides or an alias, but is never suggested
//   epel, crb  only that repository has it
//   no         the host lacks it
//
// A clause may end in `from A,B`, the packages that bring the name; `by DOMAIN`, the maker whose repository has it; `alias UNIT`,
// the unit that makes the name when it is enabled; `(a note)` for the message; and `{advice}` that replaces the rule's own.

const PRESENCES = ['in', 'via', 'epel', 'crb', 'no'] as const;
export type Presence = (typeof PRESENCES)[number];

export interface Clause {
  readonly presence: Presence;
  readonly selectors: readonly string[];
  /** The packages that bring a service, account, program or path. */
  readonly from?: readonly string[];
  readonly by?: string;
  readonly alias?: string;
  readonly note?: string;
  readonly advice?: string;
}

export interface Concept {
  readonly id: string;
  readonly pipNames: readonly string[];
  /** Usual names first. */
  readonly names: string[];
}

export interface Facts {
  readonly clauses: readonly Clause[];
  readonly exceptions: readonly RegExp[];
  readonly sources: readonly string[];
}

function globToRegExp(glob: string): RegExp {
  return new RegExp(`^${glob.replace(/[.+]/g, '\\$&').replaceAll('*', '(.*)')}$`);
}

function parseFacts(text: string): Facts {
  const clauses: ({ -readonly [Key in keyof Clause]: Clause[Key] } & { selectors: string[] })[] = [];
  let exceptions: RegExp[] = [];
  let sources: string[] = [];
  for (const [token, note, advice, cited, keyword, list = ''] of text.matchAll(
    /\((.*?)\)|\{(.*?)\}|@(.*)|(from|by|alias|except) (\S+)|\S+/g,
  )) {
    const presence = PRESENCES.find((word) => word === token);
    const clause = clauses.at(-1);
    if (presence) clauses.push({ presence, selectors: [] });
    else if (cited !== undefined) sources = cited.split(' ');
    else if (keyword === 'except') exceptions = [...exceptions, ...list.split(',').map(globToRegExp)];
    else if (!clause) throw new Error(`A row of names starts with "${token}", not with one of ${PRESENCES.join(', ')}.`);
    else if (keyword === 'from') clause.from = list.split(',');
    else if (keyword === 'by' || keyword === 'alias') clause[keyword] = list;
    else if (advice !== undefined) clause.advice = advice;
    else if (note !== undefined) clause.note = note;
    else clause.selectors.push(token);
  }
  return { clauses, exceptions, sources };
}

/** What is known of one name, or of a pattern of names. Most rows are never asked about, so each is parsed on first use. */
export class Row {
  private parsed: Facts | undefined;

  constructor(
    readonly name: string,
    private readonly text: string,
  ) {}

  get facts(): Facts {
    return (this.parsed ??= parseFacts(this.text));
  }

  clauseFor(system: System): Clause | undefined {
    return this.facts.clauses.find((clause) => matches(clause.selectors, system));
  }
}

export class Table {
  readonly rows = new Map<string, Row>();
  readonly patterns: { readonly row: Row; readonly regExp: RegExp }[] = [];
  readonly concepts: Concept[] = [];
  /** A name that serves several concepts belongs to the one that holds its facts. */
  private readonly conceptByName = new Map<string, Concept>();

  constructor(text: string) {
    let concept: Concept | undefined;
    for (const line of text.replace(/\n {4,}/g, ' ').split('\n')) {
      const [, indent, head, rest = ''] = /^( *)([^\s#]\S*) *(.*)/.exec(line) ?? [];
      if (head === undefined) continue;
      if (!indent) concept = head.endsWith(':') ? this.addConcept(head.slice(0, -1), rest) : undefined;
      if (head.endsWith(':')) continue;
      for (const name of head.split(',')) {
        concept?.names.push(name);
        if (rest) this.addRow(new Row(name, rest), concept);
      }
    }
  }

  conceptOf(name: string): Concept | undefined {
    return this.conceptByName.get(name);
  }

  private addConcept(id: string, rest: string): Concept {
    const concept = { id, pipNames: /^pip (\S+)/.exec(rest)?.[1]?.split(',') ?? [], names: [] };
    this.concepts.push(concept);
    return concept;
  }

  private addRow(row: Row, concept: Concept | undefined): void {
    if (this.rows.has(row.name)) throw new Error(`The name ${row.name} has two rows.`);
    this.rows.set(row.name, row);
    if (concept) this.conceptByName.set(row.name, concept);
    if (row.name.includes('*')) this.patterns.push({ row, regExp: globToRegExp(row.name) });
  }
}
