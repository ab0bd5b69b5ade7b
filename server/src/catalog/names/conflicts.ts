import { CONFLICTS } from './data/conflicts';
import { evidenceFor, type Evidence } from './evidence';
import { matches, type System } from './systems';

const REASONS = ['preinstalled', 'versioned', 'renamed', 'pair'] as const;

export interface Conflict extends Evidence {
  readonly with: string;
  readonly why: (typeof REASONS)[number];
}

export interface ConflictRow {
  readonly why: Conflict['why'];
  readonly selectors: readonly string[];
  readonly names: readonly string[];
  readonly sources: readonly string[];
}

let rows: readonly ConflictRow[] | undefined;

/** `a{1,2}` stands for `a1` and `a2`. */
function expand(word: string): string[] {
  const [, before, choices, after] = /^(.*)\{(.*)\}(.*)$/.exec(word) ?? [];
  return choices === undefined ? [word] : choices.split(',').map((choice) => `${before}${choice}${after}`);
}

function parseRow(line: string): ConflictRow {
  const [reason, selectors = '', names = '', sources = ''] = line.split(/ {2,}/);
  const why = REASONS.find((word) => word === reason);
  if (!why) throw new Error(`A row of conflicts starts with "${reason}", not with one of ${REASONS.join(', ')}.`);
  return { why, selectors: selectors.split(' '), names: names.split(' ').flatMap(expand), sources: sources.slice(1).split(' ') };
}

export function conflictRows(): readonly ConflictRow[] {
  return (rows ??= CONFLICTS.split('\n')
    .filter((line) => /^\w/.test(line))
    .map(parseRow));
}

function rivals({ why, names }: ConflictRow, name: string): readonly string[] {
  if (why === 'preinstalled') return names.indexOf(name) > 0 ? names.slice(0, 1) : [];
  // A version newer than the table still belongs to its family.
  const stem = (member: string): string => (why === 'versioned' ? member.replace(/\d+(\.\d+)*/, '#') : member);
  return names.some((member) => stem(member) === stem(name)) ? names.filter((member) => member !== name) : [];
}

export function conflictsOn(name: string, system: System): Conflict[] {
  const conflicts = new Map<string, Conflict>();
  for (const row of conflictRows().filter(({ selectors }) => matches(selectors, system))) {
    for (const rival of rivals(row, name))
      conflicts.set(rival, { with: rival, why: row.why, ...evidenceFor(row.sources, 'present', system) });
  }
  return [...conflicts.values()];
}
