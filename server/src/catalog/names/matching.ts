import { releasesBeside, releaseTitle, type System } from './systems';
import type { Clause, Row, Table } from './table';

/** The clause that decides a name on a system. */
export interface Match {
  readonly row: Row;
  readonly clause: Clause;
}

function matchingPatterns(table: Table, name: string): Table['patterns'] {
  return table.patterns.filter(({ row, regExp }) => regExp.test(name) && !row.facts.exceptions.some((exception) => exception.test(name)));
}

/** The name's own row decides where it speaks of the system, else the first pattern that does. A pattern can only rule a name out. */
export function matchOn(table: Table, name: string, system: System): Match | undefined {
  const own = name.includes('*') ? undefined : table.rows.get(name);
  const ownClause = own?.clauseFor(system);
  if (own && ownClause) return { row: own, clause: ownClause };
  for (const { row } of matchingPatterns(table, name)) {
    const clause = row.clauseFor(system);
    if (clause) return clause.presence === 'no' ? { row, clause } : undefined;
  }
  return undefined;
}

/** `php7.4-curl` becomes `php8.2-curl` where the concept of `php7.4-*` has `php8.2-*` on the system. */
function patternAlternatives(table: Table, name: string, system: System): string[] {
  return matchingPatterns(table, name).flatMap(({ row, regExp }) => {
    const stem = regExp.exec(name)?.[1] ?? '';
    return (table.conceptOf(row.name)?.names ?? [])
      .filter((pattern) => table.rows.get(pattern)?.clauseFor(system)?.presence === 'in')
      .map((pattern) => pattern.replace('*', () => stem))
      .filter((other) => matchOn(table, other, system)?.clause.presence !== 'no');
  });
}

/** The names that the system really has, or else those that it has in an extra repository. */
export function usableNames(table: Table, names: readonly string[], system: System): string[] {
  const having = (...presences: string[]): string[] =>
    names.filter((name) => presences.includes(table.rows.get(name)?.clauseFor(system)?.presence ?? ''));
  const stock = having('in');
  return stock.length > 0 ? stock : having('epel', 'crb');
}

/** Other names for the same thing on the system. Those of the same version come first: Java 17 for Java 17. */
export function alternativesOn(table: Table, name: string, system: System): string[] {
  const concept = table.conceptOf(name);
  const names = concept ? usableNames(table, concept.names, system) : patternAlternatives(table, name, system);
  const version = (text: string): string => text.replace(/1[._]8[._]0/, '8').replace(/\D/g, '');
  const differs = (other: string): number => Number(version(name) !== '' && version(other) !== version(name));
  return [...new Set(names)].filter((other) => other !== name).sort((a, b) => differs(a) - differs(b));
}

/** "removed in Debian 13" or "new in EL 9", where the row has the name in another release of the same line. */
export function historyNote(table: Table, { row }: Match, name: string, system: System): string | undefined {
  const releases = releasesBeside(system);
  const has = releases.map((release) => {
    const presence = ((table.rows.get(name) ?? row).clauseFor(release) ?? row.clauseFor(release))?.presence;
    return presence && presence !== 'no';
  });
  const here = releases.findIndex((release) => release.version === system.version);
  const last = has.lastIndexOf(true, here);
  const next = has.indexOf(true, here);
  const [gone, arrived] = [releases[last + 1], releases[next]];
  if (last >= 0 && gone && has[last + 1] === false) return `removed in ${releaseTitle(gone)}`;
  return last < 0 && arrived && has[next - 1] === false ? `new in ${releaseTitle(arrived)}` : undefined;
}
