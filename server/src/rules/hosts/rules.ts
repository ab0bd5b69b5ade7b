import type { Rule } from '../engine/rule';
import { aptKeyRemoved } from './apt-key-removed';
import { dnfFeatureGone } from './dnf-feature-gone';
import { emptyOnHost } from './empty-on-host';
import { immutableOs } from './immutable-os';
import { missingFile } from './missing-file';
import { missingHandler } from './missing-handler';
import { missingRequirement } from './missing-requirement';
import { needsBash } from './needs-bash';
import { nothingInstalled } from './nothing-installed';
import { pipExternallyManaged, pipForDistroPackage } from './pip';
import { readOnlyPath } from './read-only-path';
import { refusedHost } from './refused-host';
import { selinuxDisabled } from './selinux-disabled';
import { taskFails } from './task-fails';
import { undefinedOnHost } from './undefined-on-host';
import { unusedOsFile } from './unused-os-file';
import { wrongArchitecture } from './wrong-architecture';
import { wrongModule } from './wrong-module';

export const HOST_RULES: readonly Rule[] = [
  missingFile,
  unusedOsFile,
  undefinedOnHost,
  emptyOnHost,
  nothingInstalled,
  refusedHost,
  missingHandler,
  wrongArchitecture,
  immutableOs,
  readOnlyPath,
  wrongModule,
  aptKeyRemoved,
  dnfFeatureGone,
  needsBash,
  missingRequirement,
  pipExternallyManaged,
  pipForDistroPackage,
  selinuxDisabled,
  taskFails,
];
