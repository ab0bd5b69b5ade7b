import type { Rule } from '../rule';

export const UPGRADE_RULES: readonly Rule[] = [];
