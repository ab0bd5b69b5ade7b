import { GROUPS, PACKAGES, SERVICES } from './data/first';
import { Table } from './table';

export type NameKind = 'package' | 'service' | 'user' | 'group' | 'repository' | 'program' | 'path';

const TEXTS: Record<NameKind, readonly string[]> = {
  package: [PACKAGES],
  service: [SERVICES],
  user: [],
  group: [GROUPS],
  repository: [],
  program: [],
  path: [],
};

const tables = new Map<NameKind, Table>();

export function tableOf(kind: NameKind): Table {
  let table = tables.get(kind);
  if (!table) tables.set(kind, (table = new Table(TEXTS[kind].join('\n'))));
  return table;
}
