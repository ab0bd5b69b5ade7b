import type { TypeName } from '../jinja/unknown';
import { APPLICATION_MODULES } from './module-docs/applications';
import { type ModuleEntry, readFields } from './module-docs/entry';
import { PACKAGE_MODULES } from './module-docs/packages';
import { REPOSITORY_MODULES } from './module-docs/repositories';
import { SYSTEM_MODULES } from './module-docs/system';
import { fullModuleName } from './module-names';

export { BUILTIN_MODULES, fullModuleName, moduleName } from './module-names';

export interface ModuleOption {
  readonly doc: string;
  readonly type: TypeName;
  readonly choices?: readonly string[];
  readonly aliases?: readonly string[];
}

export interface PythonLibrary {
  /** The name to import. */
  readonly module: string;
  /** The name on PyPI, or `''` for a binding that only the distribution ships. */
  readonly pip: string;
}

export interface ModuleInfo {
  readonly name: string;
  readonly fullName: string;
  readonly doc: string;
  /** One sentence. */
  readonly needs: string;
  /** Complete for the Linux package managers and pip. For other modules the common ones, or none. */
  readonly options: ReadonlyMap<string, ModuleOption>;
  /** What the host's Python must have, less what the module installs by itself. */
  readonly pythonLibraries: readonly PythonLibrary[];
  readonly programs: readonly string[];
  readonly source: string;
}

const ENTRIES = new Map(Object.entries({ ...PACKAGE_MODULES, ...REPOSITORY_MODULES, ...SYSTEM_MODULES, ...APPLICATION_MODULES }));

function buildInfo(name: string, { doc, needs, options = '', libraries = [], programs = [] }: ModuleEntry): ModuleInfo {
  const fullName = fullModuleName(name) ?? name;
  return {
    name,
    fullName,
    doc,
    needs,
    programs,
    options: new Map(
      readFields(options).map(({ name: option, doc, type, choices, aliases }) => [
        option,
        { doc, type, ...(choices ? { choices } : {}), ...(aliases.length > 0 ? { aliases } : {}) },
      ]),
    ),
    pythonLibraries: libraries.map((library) => {
      const [module = library, pip = module] = library.split(':');
      return { module, pip };
    }),
    source: `${fullName} in ${name === 'yum' ? 'ansible-core 2.16' : 'ansible 13.4.0'}`,
  };
}

const built = new Map<string, ModuleInfo>();

/** What a module needs of its host, by its canonical name. Undefined for one that works alike everywhere, or that we do not know. */
export function moduleInfo(name: string): ModuleInfo | undefined {
  const entry = ENTRIES.get(name);
  if (entry && !built.has(name)) built.set(name, buildInfo(name, entry));
  return built.get(name);
}

export interface PackageModule {
  /** The option that names the packages, with its aliases. */
  readonly nameKeys: readonly string[];
  /** Whether the text `a,b` is two packages. */
  readonly splitsCommas: boolean;
}

const INSTALLERS = new Map<string, PackageModule>(
  (
    [
      ['package apt pacman', 'name pkg package', true],
      ['yum dnf dnf5 zypper rpm_ostree_pkg rhel_rpm_ostree pkgng opkg pkgin', 'name pkg', true],
      ['apk snap flatpak openbsd_pkg', 'name', true],
      ['portage', 'package name', true],
      ['homebrew', 'name formula package pkg', true],
      ['xbps apt_rpm', 'name pkg package', true],
      ['macports', 'name port', true],
      ['swupd', 'name bundle', false],
      // A comma in a requirement belongs to its versions: `a>=1,<2`.
      ['pip', 'name', false],
    ] as const
  ).flatMap(([modules, keys, splitsCommas]) =>
    modules.split(' ').map((name) => [name, { nameKeys: keys.split(' '), splitsCommas }] as const),
  ),
);

/** How a module that installs packages takes their names. */
export function packageModule(name: string): PackageModule | undefined {
  return INSTALLERS.get(name);
}
