import type { Rule } from '../engine/rule';
import { foreignPackageSpec } from './foreign-package-spec';
import { foreignRepository } from './foreign-repository';
import { noSuchAccount } from './no-such-account';
import { noSuchPackage } from './no-such-package';
import { noSuchPath } from './no-such-path';
import { noSuchProgram } from './no-such-program';
import { noSuchRepository } from './no-such-repository';
import { noSuchService } from './no-such-service';
import { noSuchVersion } from './no-such-version';
import { socketActivated } from './socket-activated';
import { unreadFile } from './unread-file';

export const NAME_RULES: readonly Rule[] = [
  noSuchPackage,
  noSuchVersion,
  foreignPackageSpec,
  noSuchRepository,
  foreignRepository,
  noSuchService,
  noSuchAccount,
  noSuchProgram,
  noSuchPath,
  unreadFile,
  socketActivated,
];
