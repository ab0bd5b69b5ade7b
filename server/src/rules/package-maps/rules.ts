import type { Rule } from '../engine/rule';
import { packageConditionAlwaysTrue } from './package-condition-always-true';
import { packageConditionUnguarded } from './package-condition-unguarded';
import { packageConditionsNotAList } from './package-conditions-not-a-list';
import { packageInstalledAndRemoved } from './package-installed-and-removed';
import { packageMapSchema } from './package-map-schema';
import { packageNameNotTemplated } from './package-name-not-templated';
import { packageNeverChosen } from './package-never-chosen';
import { unsortedPackages } from './unsorted-packages';

export const PACKAGE_MAP_RULES: readonly Rule[] = [
  packageConditionAlwaysTrue,
  packageConditionsNotAList,
  packageConditionUnguarded,
  packageNeverChosen,
  packageInstalledAndRemoved,
  packageNameNotTemplated,
  packageMapSchema,
  unsortedPackages,
];
