/**
 * What each release of ansible-core and of the main collections accepts. `scripts/module-specs/derive.py` makes the tables from the modules'
 * argument specs and each release's runtime.yml. A table is read on first use.
 */
import { perObject } from '../base/cache';
import { compareVersions } from '../base/versions';

export const CORE = 'ansible.builtin';

/** The versions in which something came, was deprecated and was gone. */
export interface Life {
  readonly since?: string;
  readonly deprecated?: string;
  readonly until?: string;
  /** What takes its place. */
  readonly instead?: string;
  /** The full name to which a plugin's name now leads. */
  readonly moved?: string;
}

type ByName<T> = Readonly<Record<string, T>>;

/** The options of all releases together, aliases included. Lists of names are parted by spaces. */
interface ModuleRow {
  readonly options?: string;
  /** The options that take a boolean. */
  readonly flags?: string;
  readonly choices?: ByName<readonly string[]>;
  /** By `OPTION` or `OPTION=CHOICE`, for those that are not in every release. */
  readonly lives?: ByName<Life>;
}

export interface CollectionTable {
  readonly oldest: string;
  readonly newest: string;
  /** By the minor version of ansible-core: the version in the `ansible` package that has that core. */
  readonly bundled: ByName<string>;
  /** By `KIND NAME`. */
  readonly plugins: ByName<Life>;
  readonly modules: ByName<ModuleRow>;
  /** Of core alone. By `KIND COLLECTION`: the short names that lead there. */
  readonly redirects?: ByName<string>;
  /** Of core alone. By `SECTION KEY`: the settings of ansible.cfg that are gone. */
  readonly settings?: ByName<Life>;
}

const TABLES = new Map<string, () => unknown>([
  [CORE, () => require('./module-specs/ansible.builtin.data.json')],
  ['ansible.posix', () => require('./module-specs/ansible.posix.data.json')],
  ['community.crypto', () => require('./module-specs/community.crypto.data.json')],
  ['community.docker', () => require('./module-specs/community.docker.data.json')],
  ['community.general', () => require('./module-specs/community.general.data.json')],
  ['community.libvirt', () => require('./module-specs/community.libvirt.data.json')],
  ['community.mysql', () => require('./module-specs/community.mysql.data.json')],
  ['community.postgresql', () => require('./module-specs/community.postgresql.data.json')],
  ['community.rabbitmq', () => require('./module-specs/community.rabbitmq.data.json')],
  ['containers.podman', () => require('./module-specs/containers.podman.data.json')],
  ['kubernetes.core', () => require('./module-specs/kubernetes.core.data.json')],
]);
const loaded = new Map<string, CollectionTable | undefined>();

export function collectionTable(collection: string): CollectionTable | undefined {
  if (TABLES.has(collection) && !loaded.has(collection)) loaded.set(collection, TABLES.get(collection)?.() as CollectionTable);
  return loaded.get(collection);
}

function own<T>(table: ByName<T> | undefined, name: string): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

export type Stage = 'not yet' | 'current' | 'deprecated' | 'removed';

export function stageAt({ since, deprecated, until }: Life, version: string): Stage {
  const hasCome = (moment: string | undefined): boolean => moment !== undefined && compareVersions(version, moment) >= 0;
  if (since !== undefined && !hasCome(since)) return 'not yet';
  return hasCome(until) ? 'removed' : hasCome(deprecated) ? 'deprecated' : 'current';
}

export function removedSetting(section: string, key: string): Life | undefined {
  return own(collectionTable(CORE)?.settings, `${section} ${key}`);
}

export interface OptionSpec {
  readonly life: Life;
  readonly isFlag: boolean;
  readonly choices: ReadonlyMap<string, Life> | undefined;
}

export type ModuleSpec = ReadonlyMap<string, OptionSpec>;

const ALWAYS: Life = {};

const specOf = perObject(({ options, flags, choices, lives }: ModuleRow): ModuleSpec => {
  const lifeOf = (key: string): Life => own(lives, key) ?? ALWAYS;
  const entries = (names: string | undefined, isFlag: boolean): [string, OptionSpec][] =>
    (names?.split(' ') ?? []).map((name) => {
      const values = own(choices, name)?.map((choice) => [choice, lifeOf(`${name}=${choice}`)] as const);
      return [name, { life: lifeOf(name), isFlag, choices: values && new Map(values) }];
    });
  return new Map([...entries(options, false), ...entries(flags, true)]);
});

const homesOf = perObject(({ redirects = {} }: CollectionTable) => {
  const homes = new Map<string, string>();
  for (const [key, names] of Object.entries(redirects)) {
    const [kind, collection = ''] = key.split(' ');
    for (const name of names.split(' ')) homes.set(`${kind} ${name}`, collection);
  }
  return homes;
});

/** The collection to which ansible-core leads a module's short name. */
export function homeOfModule(name: string): string | undefined {
  const table = collectionTable(CORE);
  return table && homesOf(table).get(`module ${name}`);
}

/** Whether any release of ansible-core has a module of this name, or leads it to a collection. */
export function isKnownToCore(name: string): boolean {
  const table = collectionTable(CORE);
  return !!table && (homeOfModule(name) !== undefined || !!own(table.plugins, `module ${name}`) || !!own(table.modules, name));
}

export interface Plugin {
  readonly collection: string;
  readonly name: string;
  readonly life: Life;
  readonly stage: Stage;
  /** Of a module whose options are checked. */
  readonly spec: ModuleSpec | undefined;
}

/**
 * Follows a name as written through the redirects. `kind` is `module`, `callback`, `lookup` and so on. `versionOf` gives the version of a
 * collection that has a table. Undefined where the name leads to a collection, or a version of it, that has none.
 */
export function findPlugin(kind: string, written: string, versionOf: (collection: string) => string): Plugin | undefined {
  const parts = written.replace(/^ansible\.legacy\./, '').split('.');
  const [collection, name] = parts.length === 1 ? [CORE, parts.join()] : [parts.slice(0, 2).join('.'), parts.slice(2).join('.')];
  const table = collectionTable(collection);
  if (!table || compareVersions(versionOf(collection), table.oldest) < 0) return undefined;
  const home = homesOf(table).get(`${kind} ${name}`);
  if (home !== undefined) return findPlugin(kind, `${home}.${name}`, versionOf);
  const life = own(table.plugins, `${kind} ${name}`) ?? ALWAYS;
  const row = kind === 'module' ? own(table.modules, name) : undefined;
  const stage = stageAt(life, versionOf(collection));
  if (life.moved === undefined || (row && stage !== 'removed')) return { collection, name, life, stage, spec: row && specOf(row) };
  return life.until === undefined || stage === 'removed' ? findPlugin(kind, life.moved, versionOf) : undefined;
}
