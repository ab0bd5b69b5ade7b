import type { Rule } from '../engine/rule';
import { misspeltFact } from './misspelt-fact';
import { misspeltVariable } from './misspelt-variable';
import { miswrittenComparison } from './miswritten-comparison';
import { packageManagerLeftOut } from './package-manager-left-out';
import { relativeLeftOut } from './relative-left-out';
import { unknownOsName } from './unknown-os-name';
import { unknownPlugin } from './unknown-plugin';

export const OS_NAME_RULES: readonly Rule[] = [
  unknownOsName,
  relativeLeftOut,
  packageManagerLeftOut,
  miswrittenComparison,
  misspeltFact,
  misspeltVariable,
  unknownPlugin,
];
