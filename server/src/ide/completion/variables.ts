import { textOf } from '../../model/values';
import { variablePath, type Surroundings } from '../surroundings';
import { bindingsIn, docOf } from './operands';
import type { Proposal, Suggestion } from './suggestion';
import { knownValues } from './values';
import { placeKeys, placeValues, type YamlSpot } from './yaml-spot';

/** Where variables are set: the names of those that can be overridden, and their values. Undefined elsewhere. */
export function completeVariables(around: Surroundings, spot: YamlSpot): Suggestion[] | undefined {
  const { cursor, views } = around;
  const path = variablePath(cursor).slice(0, cursor.onKey ? -1 : undefined);
  const [variable, below] = path;
  if (variable)
    return !below && spot.mayBeValue && !spot.isItem ? placeValues(spot, knownValues(around, textOf(variable.key) ?? '', '')) : [];
  const inVarsFile = cursor.keys.length === 0 && !spot.isItem && /\/(group_vars|host_vars|vars)\//.test(cursor.file.path);
  if (!spot.mayBeKey || !(inVarsFile || cursor.keys.at(-1) === 'vars')) return undefined;
  const scopesOf = ({ plan }: (typeof views)[number]): [typeof plan.scope] => [plan.scope];
  const names = [...bindingsIn(views, scopesOf)]
    .filter(([, binding]) => binding.level === 'role default' || binding.level === 'include_vars')
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return placeKeys(
    spot,
    names.map(([label, binding]): Proposal => ({
      label,
      kind: 'variable',
      rank: 0,
      detail: binding.level,
      doc: docOf(around, label, scopesOf),
    })),
  );
}
