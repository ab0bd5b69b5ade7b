import type { Rule } from '../rule';
import { immutableOs } from './immutable-os';
import { emptyOnHost, nothingInstalled } from './left-out';
import { missingFile } from './missing-file';
import { missingRequirement } from './missing-requirement';
import { pipExternallyManaged, pipForDistroPackage } from './pip';
import { readOnlyPath } from './read-only-path';
import { rejectedOption } from './rejected-option';
import { selinuxDisabled } from './selinux-disabled';
import { taskFails } from './task-fails';
import { undefinedOnHost } from './undefined-on-host';
import { unusedOsFile } from './unused-os-file';
import { wrongArchitecture } from './wrong-architecture';
import { aptKeyRemoved, wrongModule } from './wrong-module';

export const HOST_RULES: readonly Rule[] = [
  missingFile, unusedOsFile, undefinedOnHost, emptyOnHost, nothingInstalled, wrongArchitecture,
  immutableOs, readOnlyPath,
  wrongModule, rejectedOption, aptKeyRemoved, missingRequirement, pipExternallyManaged, pipForDistroPackage,
  selinuxDisabled,
  taskFails,
];
