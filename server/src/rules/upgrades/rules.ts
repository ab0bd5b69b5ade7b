import type { Rule } from '../engine/rule';
import { entryPointDrift } from './entry-point-drift';
import { packageConflict } from './package-conflict';
import { removeThenInstall } from './remove-then-install';
import { retryBudget } from './retry-budget';
import { staleListing } from './stale-listing';

export const UPGRADE_RULES: readonly Rule[] = [packageConflict, removeThenInstall, entryPointDrift, staleListing, retryBudget];
