import { cached } from '../base/cache';
import { InputError } from '../base/errors';
import type { Dialect } from '../jinja/dialect';

/** What differs between ansible-core versions, as of the last patch release of each. */
export interface Semantics {
  /** `2.18` */
  readonly version: string;
  readonly minor: number;
  readonly dialect: Dialect;
  /** `yum` is another name for `dnf`, and the yum backend is gone. */
  readonly yumIsDnf: boolean;
  readonly hasDnf5: boolean;
  /** `package` reads the variable `ansible_package_use`. */
  readonly hasPackageUse: boolean;
  /** `meta: end_role` */
  readonly hasEndRole: boolean;
  /** The action `include`, from before `include_tasks`. */
  readonly hasBareInclude: boolean;
  /** An import whose name cannot be templated ends the run, even in an included file that has a `rescue` around it. */
  readonly earlyImportAborts: boolean;
  /** `vars:` on an entry of `roles:` beats the role's `vars/` and is hidden from other roles. Otherwise it loses, and leaks. */
  readonly roleEntryVarsPrivate: boolean;
  /** `set_fact` stores the strings `yes`, `no`, `true` and `false`, in any case, as booleans. */
  readonly setFactConvertsBooleans: boolean;
  /** `lookup('first_found')` looks in `files/` first. */
  readonly firstFoundPrefersFiles: boolean;
  /** The `files:` form of `with_first_found` passes over a candidate that uses an undefined variable. */
  readonly firstFoundSkipsUndefinedFiles: boolean;
  /** An undefined `delegate_to` fails the task even under `when: false`. */
  readonly delegateBeforeWhen: boolean;
  /** `ansible_os_family` and the like give a deprecation warning. */
  readonly injectedFactsDeprecated: boolean;
  /** `vars:` may be a list of mappings. */
  readonly varsMayBeAList: boolean;
  /** `loop_var` must be a valid name of a variable. */
  readonly checksLoopName: boolean;
  /** `loop_control.break_when` */
  readonly hasBreakWhen: boolean;
  /** A variable cannot be named after a keyword of Python. Otherwise only Jinja's constants and `not` are refused. */
  readonly refusesPythonKeywords: boolean;
  /** `import_role` takes `public`. */
  readonly importsMayBePrivate: boolean;
  /** A `private_role_vars` that is set decides for includes too. */
  readonly includesFollowPrivacy: boolean;
  /** The tasks of a looped include see `ansible_loop_var` and `ansible_index_var`. */
  readonly includesSeeLoopNames: boolean;
  /** A topic under `listen` may be notified with its role's name before it. */
  readonly topicsTakeRoleName: boolean;
  /** Free-form text that a module does not take, and `import_playbook` among tasks, fail only the task that runs. */
  readonly refusesFreeFormLate: boolean;
  /** `private_role_vars` hides a role's defaults too, and not only its vars. */
  readonly hidesPrivateDefaults: boolean;
  /** A play's `validate_argspec` */
  readonly hasPlayArgumentSpec: boolean;
  /** `register` takes a mapping of expressions, and `_task` holds a task's own result. */
  readonly hasRegisterProjections: boolean;
  /** `include_role` takes `rescuable`. */
  readonly hasRescuableRoles: boolean;
  /** A `tasks_from` or the like that names no file is an error even where the role lacks that whole folder. */
  readonly requiresRoleFiles: boolean;
  /** A loop's `label` that cannot be templated fails the item. Otherwise it is a warning. */
  readonly labelMayFail: boolean;
  /** The result of a loop that ran has `skipped: false`. */
  readonly loopResultHasSkipped: boolean;
  /** `lookup('first_found')` picks `templates`, `vars` or `files` by the task's action, as the loop always did. */
  readonly firstFoundFollowsAction: boolean;
  /** `delegate_to: ''` fails the task. Otherwise only a template that gives nothing does. */
  readonly refusesEmptyDelegate: boolean;
  /** `include_vars` with `dir` enters linked folders. */
  readonly varsFolderFollowsLinks: boolean;
  /** The oldest Python in which modules run. */
  readonly minTargetPython: readonly [major: number, minor: number];
}

function semanticsOf(minor: number): Semantics {
  return {
    version: `2.${minor}`,
    minor,
    dialect: { native: minor >= 19, minor },
    yumIsDnf: minor >= 17,
    hasDnf5: minor >= 15,
    hasPackageUse: minor >= 17,
    hasEndRole: minor >= 18,
    hasBareInclude: minor <= 15,
    earlyImportAborts: minor >= 19,
    roleEntryVarsPrivate: minor >= 15,
    setFactConvertsBooleans: minor <= 18,
    firstFoundPrefersFiles: minor <= 18,
    firstFoundSkipsUndefinedFiles: minor >= 15,
    delegateBeforeWhen: minor >= 19,
    injectedFactsDeprecated: minor >= 20,
    varsMayBeAList: minor <= 17,
    checksLoopName: minor >= 19,
    hasBreakWhen: minor >= 18,
    refusesPythonKeywords: minor <= 18,
    importsMayBePrivate: minor >= 17,
    includesFollowPrivacy: minor >= 16,
    includesSeeLoopNames: minor >= 17,
    topicsTakeRoleName: minor >= 17,
    refusesFreeFormLate: minor >= 19,
    hidesPrivateDefaults: minor >= 15,
    hasPlayArgumentSpec: minor >= 20,
    hasRegisterProjections: minor >= 21,
    hasRescuableRoles: minor >= 21,
    requiresRoleFiles: minor >= 21,
    labelMayFail: minor <= 20,
    loopResultHasSkipped: minor <= 20,
    firstFoundFollowsAction: minor >= 21,
    refusesEmptyDelegate: minor >= 22,
    varsFolderFollowsLinks: minor >= 16,
    minTargetPython: minor >= 20 ? [3, 9] : minor >= 18 ? [3, 8] : minor === 17 ? [3, 7] : [2, 7],
  };
}

const BY_VERSION = new Map([14, 15, 16, 17, 18, 19, 20, 21, 22].map(semanticsOf).map((semantics) => [semantics.version, semantics]));

/** Oldest first. */
export const ANSIBLE_VERSIONS: readonly string[] = [...BY_VERSION.keys()];
export const NEWEST_ANSIBLE = '2.22';

/** The same object for every spelling of a version (`2.18`, `2.18.3`), so it can key a cache. */
export function semanticsFor(version: string): Semantics {
  const semantics = BY_VERSION.get(/^(\d+\.\d+)(?:\.\w+)*$/.exec(version.trim())?.[1] ?? '');
  if (!semantics) throw new InputError(`Unknown ansible-core version "${version}". Use one of ${ANSIBLE_VERSIONS.join(', ')}.`);
  return semantics;
}

const configured = new Map<string, Semantics>();

/** The settings of ansible.cfg that change templating. */
interface TemplatingSettings {
  readonly jinjaNative: boolean;
  readonly allowBrokenConditionals: boolean;
  readonly errorOnUndefinedVars: boolean;
  readonly jinjaExtensions: readonly string[];
}

/** The same object again for the same settings. */
export function withTemplating(semantics: Semantics, settings: TemplatingSettings | undefined): Semantics {
  const { jinjaNative: nativeResults, allowBrokenConditionals: looseConditions, jinjaExtensions: extensions = [] } = settings ?? {};
  const toleratesUndefined = settings?.errorOnUndefinedVars === false && !semantics.dialect.native;
  if (!nativeResults && !looseConditions && !toleratesUndefined && extensions.length === 0) return semantics;
  const dialect = { ...semantics.dialect, nativeResults, looseConditions, toleratesUndefined, extensions };
  return cached(configured, JSON.stringify(dialect), () => ({ ...semantics, dialect }));
}
