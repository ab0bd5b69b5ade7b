import { textOf } from '../../model/values';
import type { Assumption } from '../variants/assumptions';
import type { HostPlan } from '../walk/steps';
import { entryApplies } from './applies';
import { isRemovalMap, packageMapsOf, type PackageKey } from './explain-package';

/** The groups and options with which a host would get a package of a map that it does not get by default. */
export function packageSwitches(plan: HostPlan, { name, absent }: PackageKey): readonly Assumption[] | undefined {
  for (const map of packageMapsOf(plan).filter((each) => isRemovalMap(each) === absent)) {
    for (const entry of map.node.entries.filter(({ key }) => textOf(key) === name)) {
      const { offBy } = entryApplies(plan, map, entry, true);
      if (offBy?.length) return offBy;
    }
  }
  return undefined;
}
