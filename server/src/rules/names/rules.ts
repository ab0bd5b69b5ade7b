import type { Rule } from '../engine/rule';
import { foreignPackageSpec } from './foreign-package-spec';
import { foreignRepository } from './foreign-repository';
import { noSuchAccount } from './no-such-account';
import { noSuchKernelModule } from './no-such-kernel-module';
import { noSuchPackage } from './no-such-package';
import { noSuchPamModule } from './no-such-pam-module';
import { noSuchPath } from './no-such-path';
import { noSuchProgram } from './no-such-program';
import { noSuchRepository } from './no-such-repository';
import { noSuchService } from './no-such-service';
import { noSuchSysctl } from './no-such-sysctl';
import { noSuchVersion } from './no-such-version';
import { retiredRepository } from './retired-repository';
import { socketActivated } from './socket-activated';
import { unreadFile } from './unread-file';

export const NAME_RULES: readonly Rule[] = [
  noSuchPackage,
  noSuchVersion,
  foreignPackageSpec,
  noSuchRepository,
  foreignRepository,
  retiredRepository,
  noSuchService,
  noSuchAccount,
  noSuchProgram,
  noSuchPath,
  noSuchSysctl,
  noSuchKernelModule,
  noSuchPamModule,
  unreadFile,
  socketActivated,
];
