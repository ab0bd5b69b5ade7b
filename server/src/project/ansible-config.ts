import { cached, perObject } from '../base/cache';
import { dirName, joinPath, resolvePath } from '../base/paths';
import type { SourceFile } from '../base/source';
import type { Environment } from './file-system';
import { readIni, type IniEntry } from './ini';
import type { Project } from './project';

export interface PluginFolder {
  readonly path: string;
  /** `library` or a `*_plugins`: the setting that names it, and what such a folder is called beside a playbook. */
  readonly usualName: string;
}

/** The settings that change what runs, or a value. A path is absolute, unless it names a variable that the environment lacks. */
export interface AnsibleConfig {
  /** Undefined if only the environment has settings. */
  readonly file: SourceFile | undefined;
  /** All that the file says. */
  readonly entries: readonly IniEntry[];
  readonly rolesPath: readonly string[];
  readonly collectionsPath: readonly string[];
  readonly pluginFolders: readonly PluginFolder[];

  readonly inventory: readonly string[];
  /** `ANSIBLE_INVENTORY` or the file of `ANSIBLE_CONFIG` names the inventory, so it is the user's choice and not the repository's. */
  readonly inventoryIsChosen: boolean;
  /** Endings of the files that a folder of inventories may hold besides them. Undefined stands for Ansible's own list. */
  readonly inventoryIgnoreExtensions: readonly string[] | undefined;
  /** Python's regular expressions, for the same purpose. */
  readonly inventoryIgnorePatterns: readonly string[];
  /** Each character of a group's name that a variable's name cannot have becomes `_`. */
  readonly forceValidGroupNames: boolean;
  /** A pattern that matches no host stops the run. */
  readonly hostPatternMismatchFails: boolean;
  /** The sources of group variables, lowest first. */
  readonly groupPrecedence: readonly string[];
  /** Whether `group_vars` and `host_vars` folders are read at all. */
  readonly readsVarsFolders: boolean;
  /** `playbook_vars_root` is not `top`, so that those folders count in a role too. */
  readonly readsVarsOfRoles: boolean;
  readonly yamlExtensions: readonly string[];
  /** `folder` is set for the plugins that keep a file for each host. */
  readonly factCache: { readonly plugin: string; readonly folder: string | undefined; readonly prefix: string };

  readonly hashMerge: boolean;
  /** Undefined if it is not set: then imported roles are public and included ones private. */
  readonly privateRoleVars: boolean | undefined;
  readonly injectFacts: boolean | undefined;
  readonly gathering: string | undefined;
  readonly runTags: readonly string[];
  readonly skipTags: readonly string[];
  readonly errorOnMissingHandler: boolean;
  readonly invalidTaskAttributeFails: boolean;
  readonly duplicateKeyFails: boolean;
  readonly diff: boolean;
  readonly verbosity: number;
  readonly forks: number | undefined;
  readonly strategy: string | undefined;
  readonly ansibleManaged: string | undefined;
  /** The shell that runs commands on a host. */
  readonly executable: string | undefined;

  readonly jinjaNative: boolean;
  readonly errorOnUndefinedVars: boolean;
  /** By their last name: `do`, `loopcontrols`. */
  readonly jinjaExtensions: readonly string[];
  readonly allowBrokenConditionals: boolean;
}

const GROUP_PRECEDENCE = [
  'all_inventory',
  'groups_inventory',
  'all_plugins_inventory',
  'all_plugins_play',
  'groups_plugins_inventory',
  'groups_plugins_play',
];

const PLUGIN_KINDS = ['action', 'filter', 'test', 'lookup', 'vars', 'inventory', 'callback', 'connection', 'strategy', 'cache', 'become'];

const entriesOf = perObject(readIni);

const split = (text: string, separator: string | RegExp): string[] =>
  text
    .split(separator)
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter((item) => item !== '');

/** Replaces `$NAME`, `${NAME}` and a leading `~`, as Ansible does in a path. */
function expandPath(path: string, base: string, env: Environment): string {
  const home = env['HOME'] ?? env['USERPROFILE'];
  const expanded = path
    .replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare?: string, braced?: string) => env[bare ?? braced ?? ''] ?? whole)
    .replace(/^~(?=\/|$)/, () => home ?? '~');
  return /^~|\$|\{\{/.test(expanded) ? expanded : resolvePath(base, expanded);
}

/** One setting as text. The environment beats the file. */
class Setting {
  readonly isFromEnvironment: boolean;
  readonly text: string | undefined;

  constructor(
    private readonly sources: ConfigSources,
    variables: readonly string[],
    keys: readonly string[],
  ) {
    const variable = variables.map((name) => sources.env[name]).find((value) => value !== undefined);
    const entries = sources.file ? entriesOf(sources.file) : [];
    const isMeant = ({ section, key }: IniEntry): boolean => keys.includes(section === 'defaults' ? key : `${section}.${key}`);
    this.isFromEnvironment = variable !== undefined;
    this.text = variable ?? entries.findLast(isMeant)?.value;
  }

  get flag(): boolean | undefined {
    return this.text === undefined ? undefined : /^(?:y|yes|on|1|t|true)$/i.test(this.text.trim());
  }

  get number(): number | undefined {
    return /^\s*\d+\s*$/.test(this.text ?? '') ? Number(this.text) : undefined;
  }

  get list(): string[] | undefined {
    return this.text === undefined ? undefined : split(this.text, ',');
  }

  /** A relative path starts at the file's folder, or at the current one if the environment gives it. */
  paths(separator: string | RegExp = /(?<!(?:^|:)[a-zA-Z](?=:[\\/])):/): string[] {
    const { file, cwd, env } = this.sources;
    const base = file && !this.isFromEnvironment ? dirName(file.path) : cwd;
    return split(this.text ?? '', separator).map((path) => expandPath(path.replaceAll('{{CWD}}', cwd), base, env));
  }
}

interface ConfigSources {
  readonly file: SourceFile | undefined;
  readonly env: Environment;
  readonly cwd: string;
}

export function parseAnsibleConfig(file: SourceFile, env: Environment = {}, cwd = dirName(file.path)): AnsibleConfig {
  return configFrom({ file, env, cwd });
}

function configFrom(sources: ConfigSources): AnsibleConfig {
  const { file } = sources;
  const setting = (variable: string, ...keys: string[]): Setting => new Setting(sources, variable.split(' '), keys);
  const inventory = setting('ANSIBLE_INVENTORY', 'inventory');
  const cache = setting('ANSIBLE_CACHE_PLUGIN', 'fact_caching').text ?? 'memory';
  const cacheConnection = setting('ANSIBLE_CACHE_PLUGIN_CONNECTION', 'fact_caching_connection');
  return {
    file,
    entries: file ? entriesOf(file) : [],
    rolesPath: setting('ANSIBLE_ROLES_PATH', 'roles_path').paths(),
    collectionsPath: setting('ANSIBLE_COLLECTIONS_PATH ANSIBLE_COLLECTIONS_PATHS', 'collections_path', 'collections_paths').paths(),
    pluginFolders: ['library', ...PLUGIN_KINDS.map((kind) => `${kind}_plugins`)].flatMap((usualName) =>
      setting(`ANSIBLE_${usualName.toUpperCase()}`, usualName)
        .paths()
        .map((path) => ({ path, usualName })),
    ),

    inventory: inventory.paths(','),
    inventoryIsChosen:
      inventory.isFromEnvironment || (file !== undefined && [file.path, dirName(file.path)].includes(chosenPath(sources) ?? '')),
    inventoryIgnoreExtensions: setting('ANSIBLE_INVENTORY_IGNORE', 'inventory_ignore_extensions', 'inventory.ignore_extensions').list,
    inventoryIgnorePatterns: setting('ANSIBLE_INVENTORY_IGNORE_REGEX', 'inventory_ignore_patterns', 'inventory.ignore_patterns').list ?? [],
    forceValidGroupNames: /^(always|silently)$/.test(
      setting('ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS', 'force_valid_group_names').text ?? '',
    ),
    hostPatternMismatchFails: setting('ANSIBLE_HOST_PATTERN_MISMATCH', 'inventory.host_pattern_mismatch').text === 'error',
    groupPrecedence: setting('ANSIBLE_PRECEDENCE', 'precedence').list ?? GROUP_PRECEDENCE,
    readsVarsFolders:
      setting('ANSIBLE_VARS_ENABLED', 'vars_plugins_enabled').list?.some((name) => name.endsWith('host_group_vars')) ?? true,
    readsVarsOfRoles: (setting('ANSIBLE_PLAYBOOK_VARS_ROOT', 'playbook_vars_root').text ?? 'top') !== 'top',
    yamlExtensions: setting('ANSIBLE_YAML_FILENAME_EXT', 'yaml_valid_extensions').list ?? ['.yml', '.yaml', '.json'],
    factCache: {
      plugin: cache,
      folder: /(^|\.)(jsonfile|yaml)$/.test(cache) ? cacheConnection.paths('\0')[0] : undefined,
      prefix: setting('ANSIBLE_CACHE_PLUGIN_PREFIX', 'fact_caching_prefix').text ?? '',
    },

    hashMerge: setting('ANSIBLE_HASH_BEHAVIOUR', 'hash_behaviour').text === 'merge',
    privateRoleVars: setting('ANSIBLE_PRIVATE_ROLE_VARS', 'private_role_vars').flag,
    injectFacts: setting('ANSIBLE_INJECT_FACT_VARS', 'inject_facts_as_vars').flag,
    gathering: setting('ANSIBLE_GATHERING', 'gathering').text,
    runTags: setting('ANSIBLE_RUN_TAGS', 'tags.run').list ?? [],
    skipTags: setting('ANSIBLE_SKIP_TAGS', 'tags.skip').list ?? [],
    errorOnMissingHandler: setting('ANSIBLE_ERROR_ON_MISSING_HANDLER', 'error_on_missing_handler').flag ?? true,
    invalidTaskAttributeFails: setting('ANSIBLE_INVALID_TASK_ATTRIBUTE_FAILED', 'invalid_task_attribute_failed').flag ?? true,
    duplicateKeyFails: setting('ANSIBLE_DUPLICATE_YAML_DICT_KEY', 'duplicate_dict_key').text === 'error',
    diff: setting('ANSIBLE_DIFF_ALWAYS', 'diff.always').flag ?? false,
    verbosity: setting('ANSIBLE_VERBOSITY', 'verbosity').number ?? 0,
    forks: setting('ANSIBLE_FORKS', 'forks').number,
    strategy: setting('ANSIBLE_STRATEGY', 'strategy').text,
    executable: setting('ANSIBLE_EXECUTABLE', 'executable').text,
    ansibleManaged: new Setting(sources, [], ['ansible_managed']).text,

    errorOnUndefinedVars: setting('ANSIBLE_ERROR_ON_UNDEFINED_VARS', 'error_on_undefined_vars').flag ?? true,
    jinjaNative: setting('ANSIBLE_JINJA2_NATIVE', 'jinja2_native').flag ?? false,
    jinjaExtensions: (setting('ANSIBLE_JINJA2_EXTENSIONS', 'jinja2_extensions').list ?? []).map((name) => name.replace(/.*\./, '')),
    allowBrokenConditionals: setting('ANSIBLE_ALLOW_BROKEN_CONDITIONALS', 'allow_broken_conditionals').flag ?? false,
  };
}

function chosenPath({ env, cwd }: Omit<ConfigSources, 'file'>): string | undefined {
  return env['ANSIBLE_CONFIG'] ? expandPath(env['ANSIBLE_CONFIG'], cwd, env) : undefined;
}

const NO_FILE = {};
const configsOf = perObject<object, WeakMap<Project, AnsibleConfig>>(() => new WeakMap());

/**
 * The settings with which Ansible runs a project: the environment over the file that `ANSIBLE_CONFIG` names, or else over the project's
 * `ansible.cfg`. Undefined if there are none. It is the same object until the file changes.
 */
export function readAnsibleConfig(project: Project, cwd: string): AnsibleConfig | undefined {
  const { workspace, root } = project;
  const { env } = workspace;
  const chosen = chosenPath({ env, cwd });
  // The user named that file, so it may lie outside the project.
  const named =
    chosen === undefined ? undefined : workspace.source(workspace.isDirectory(chosen) ? joinPath(chosen, 'ansible.cfg') : chosen);
  const file = named ?? project.read(joinPath(root, 'ansible.cfg'));
  if (!file && !hasSettings(env)) return undefined;
  return cached(configsOf(file ?? NO_FILE), project, () => configFrom({ file, env, cwd }));
}

const hasSettings = perObject((env: Environment) => Object.keys(env).some((name) => name.startsWith('ANSIBLE_')));
