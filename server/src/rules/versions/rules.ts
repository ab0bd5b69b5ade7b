import type { Rule } from '../engine/rule';
import { versionAsNumber } from './version-as-number';
import { versionCutAsText } from './version-cut-as-text';
import { versionNotComparable } from './version-not-comparable';
import { versionOfOtherDistribution } from './version-of-other-distribution';
import { versionOrderedAsText } from './version-ordered-as-text';
import { versionPrecision } from './version-precision';
import { versionTypeMismatch } from './version-type-mismatch';

export const VERSION_RULES: readonly Rule[] = [
  versionTypeMismatch,
  versionOrderedAsText,
  versionCutAsText,
  versionAsNumber,
  versionPrecision,
  versionNotComparable,
  versionOfOtherDistribution,
];
