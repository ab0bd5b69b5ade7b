/** When each setting of a program came and went. `scripts/program-settings/derive.py` makes the table, which is read on first use. */
import { cached } from '../../base/cache';
import { compareVersions } from '../../base/versions';
import type { Host } from '../hosts';
import { NOTED_SETTINGS } from './noted-settings';
import type { SettingRow, Table } from './setting-row';
import { isOn, type Shipped } from './versions';

const tables = new Map<Table, ReadonlyMap<string, SettingRow>>();

export function settingRows(table: Table): ReadonlyMap<string, SettingRow> {
  return cached(tables, table, () => {
    const derived = require('./settings.data.json') as Partial<Record<Table, Record<string, SettingRow>>>;
    const rows = new Map(Object.entries(derived[table] ?? {}));
    for (const [name, row] of Object.entries(NOTED_SETTINGS[table] ?? {})) rows.set(name, { ...rows.get(name), ...row });
    return rows;
  });
}

export type Mismatch = 'too new' | 'removed' | 'ignored' | 'foreign' | 'not built';

/** Why this version of the program, as built for this host, does not act on a setting. */
export function mismatchOf(row: SettingRow, { version, orLater }: Shipped, host: Host): Mismatch | undefined {
  const isAtLeast = (other: string | undefined): boolean => other !== undefined && compareVersions(version, other) >= 0;
  const isAmong = (selectors: string | undefined): boolean => selectors?.split(' ').some((selector) => isOn(host, selector)) ?? false;
  if (isAmong(row.notOn)) return 'not built';
  if (isAtLeast(row.never)) return 'foreign';
  if (isAtLeast(row.until)) return 'removed';
  if (isAtLeast(row.ignored)) return 'ignored';
  const isEarly = row.since === undefined ? row.after !== undefined && compareVersions(version, row.after) <= 0 : !isAtLeast(row.since);
  return isEarly && !orLater && !isAmong(row.backports) ? 'too new' : undefined;
}
