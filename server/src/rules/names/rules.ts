import type { Rule } from '../engine/rule';
import { foreignPackageSpec } from './foreign-package-spec';
import { noSuchAccount } from './no-such-account';
import { noSuchPackage } from './no-such-package';
import { noSuchPath } from './no-such-path';
import { noSuchProgram } from './no-such-program';
import { foreignRepository, noSuchRepository } from './no-such-repository';
import { noSuchService } from './no-such-service';

export const NAME_RULES: readonly Rule[] = [
  noSuchPackage,
  foreignPackageSpec,
  noSuchRepository,
  foreignRepository,
  noSuchService,
  noSuchAccount,
  noSuchProgram,
  noSuchPath,
];
