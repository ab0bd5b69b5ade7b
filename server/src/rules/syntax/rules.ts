import type { Rule } from '../engine/rule';
import { duplicateKey } from './duplicate-key';
import { invalidArgument } from './invalid-argument';
import { invalidConfig } from './invalid-config';
import { invalidStructure } from './invalid-structure';
import { jinjaSyntax } from './jinja-syntax';
import { listBuiltAsText } from './list-built-as-text';
import { pastLimit } from './past-limit';
import { notFollowed, refusedToStart } from './plan-problems';
import { splitAtEquals } from './split-at-equals';
import { unmanageableHost } from './unmanageable-host';
import { yamlSyntax } from './yaml-syntax';

export const SYNTAX_RULES: readonly Rule[] = [
  yamlSyntax,
  jinjaSyntax,
  duplicateKey,
  invalidStructure,
  invalidArgument,
  splitAtEquals,
  listBuiltAsText,
  refusedToStart,
  notFollowed,
  pastLimit,
  unmanageableHost,
  invalidConfig,
];
