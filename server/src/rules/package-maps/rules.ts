import type { Rule } from '../rule';

export const PACKAGE_MAP_RULES: readonly Rule[] = [];
