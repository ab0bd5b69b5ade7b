import type { Rule } from '../rule';
import { unmanageableHost } from './unmanageable-host';
import { yamlSyntax } from './yaml-syntax';

export const SYNTAX_RULES: readonly Rule[] = [yamlSyntax, unmanageableHost];
