import { cached } from '../../base/cache';
import { GROUPS } from './data/groups';
import { KERNEL_MODULES, SYSCTLS } from './data/kernel';
import { PACKAGE_PATTERNS } from './data/package-patterns';
import { PACKAGES_COMMON } from './data/packages-common';
import { PACKAGES_DEVELOPMENT } from './data/packages-development';
import { PACKAGES_HEADERS } from './data/packages-headers';
import { PACKAGES_MAKERS } from './data/packages-makers';
import { PACKAGES_NETWORK } from './data/packages-network';
import { PACKAGES_PYPI } from './data/packages-pypi';
import { PACKAGES_PYTHON } from './data/packages-python';
import { PACKAGES_RUNTIMES } from './data/packages-runtimes';
import { PACKAGES_SERVERS } from './data/packages-servers';
import { PACKAGES_STORAGE } from './data/packages-storage';
import { PACKAGES_SYSTEM } from './data/packages-system';
import { PAM_MODULES } from './data/pam-modules';
import { PATHS } from './data/paths';
import { PROGRAMS } from './data/programs';
import { REPOSITORIES } from './data/repositories';
import { SERVICES } from './data/services';
import { USERS } from './data/users';
import { Table } from './table';

export type NameKind =
  'package' | 'service' | 'user' | 'group' | 'repository' | 'program' | 'path' | 'sysctl' | 'kernel-module' | 'pam-module';

const TEXTS: Record<NameKind, readonly string[]> = {
  package: [
    PACKAGES_SYSTEM,
    PACKAGES_STORAGE,
    PACKAGES_NETWORK,
    PACKAGES_SERVERS,
    PACKAGES_PYTHON,
    PACKAGES_PYPI,
    PACKAGES_DEVELOPMENT,
    PACKAGES_HEADERS,
    PACKAGES_RUNTIMES,
    PACKAGES_COMMON,
    PACKAGES_MAKERS,
    PACKAGE_PATTERNS,
  ],
  service: [SERVICES],
  user: [USERS],
  group: [GROUPS],
  repository: [REPOSITORIES],
  program: [PROGRAMS],
  path: [PATHS],
  sysctl: [SYSCTLS],
  'kernel-module': [KERNEL_MODULES],
  'pam-module': [PAM_MODULES],
};

const tables = new Map<NameKind, Table>();

export function tableOf(kind: NameKind): Table {
  return cached(tables, kind, () => new Table(TEXTS[kind].join('\n')));
}
