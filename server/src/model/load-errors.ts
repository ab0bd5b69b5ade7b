import { KeyedCache, perObject } from '../base/cache';
import { nearest } from '../base/nearest';
import type { Location } from '../base/source';
import { BUILTIN_MODULES, fullModuleName } from '../catalog/module-names';
import type { Semantics } from '../catalog/semantics';
import { isTemplated } from '../jinja/template';
import type { YamlEntry, YamlMap, YamlNode } from '../yaml/nodes';
import { COMMON_KEYWORDS, keywordTypeFault, TASK_KEYWORDS } from './keywords';
import { importTarget } from './playbook';
import { builtinName, FREE_FORM, isSplitInJinja, takesFreeForm } from './task-action';
import { lowerItem, type Inclusion, type Task } from './tasks';
import { itemsOf, mapOf, rawValue, textOf } from './values';
import { variableNameFault } from './variable-names';

/** Something that Ansible refuses as it is written, on any host and with any variables. */
export interface LoadError {
  readonly location: Location;
  /** Reads after "Ansible refuses to load this: ". */
  readonly message: string;
  /** The word that was probably meant at `location`. */
  readonly meant?: string;
  /** Ansible loads it, and refuses it only when it comes to run a task. */
  readonly isLate?: boolean;
}

/** What a file holds. Only the tasks of a role may end it. */
export type FileKind = 'playbook' | 'play-tasks' | 'role-tasks' | 'handlers' | 'meta';

const words = (text: string): string[] => text.trim().split(/\s+/);
const without = (all: Iterable<string>, ...names: string[]): string[] => [...all].filter((name) => !names.includes(name));

const BLOCK_PARTS = ['block', 'rescue', 'always'];
const BLOCK_KEYWORDS = new Set([...COMMON_KEYWORDS, ...BLOCK_PARTS, 'notify']);
const BASE_KEYWORDS = without(COMMON_KEYWORDS, 'when', 'tags', 'collections', 'delegate_to', 'delegate_facts');
const PLAY_KEYWORDS = new Set([
  ...BASE_KEYWORDS,
  ...words(`collections fact_path force_handlers gather_facts gather_subset gather_timeout handlers hosts max_fail_percentage order post_tasks
    pre_tasks roles serial strategy tags tasks user validate_argspec vars_files vars_prompt`),
]);
const PLAYBOOK_IMPORT_KEYWORDS = new Set([...BASE_KEYWORDS, 'when', 'tags']);
const META_KEYWORDS = new Set([...BASE_KEYWORDS, ...words('allow_duplicates argument_specs collections dependencies galaxy_info')]);
const HOST_ORDERS = words('inventory reverse_inventory sorted reverse_sorted shuffle');
const PROMPT_KEYS = new Set(words('name prompt default private confirm encrypt salt_size salt unsafe'));
const LOOP_CONTROL_KEYS = new Set(words('loop_var index_var label pause extended extended_allitems break_when'));
const INCLUDE_KEYWORDS = new Set(
  words('action args collections debugger ignore_errors listen loop loop_control name no_log register run_once tags timeout vars when'),
);
const TEXT_KEYWORDS = new Set(words('name become_method become_user connection delegate_to remote_user'));
const ROLE_FILE_OPTIONS = words('tasks_from vars_from defaults_from handlers_from');
const ROLE_OPTIONS = [...ROLE_FILE_OPTIONS, ...words('name role apply public allow_duplicates rolespec_validate rescuable')];
const META_ACTIONS = words(
  'clear_facts clear_host_errors end_batch end_host end_play end_role flush_handlers noop refresh_inventory reset_connection role_complete',
);
const LOOPS = words('items dict fileglob first_found indexed_items list nested sequence subelements together').map(
  (name) => `with_${name}`,
);
/** Each with what took its place. */
const REMOVED_KEYWORDS = new Map([
  ['sudo', '`become`'],
  ['su', '`become` with `become_method: su`'],
  ['sudo_user', '`become_user`'],
  ['su_user', '`become_user`'],
  ['always_run', '`check_mode: false`'],
  ['static', '`import_tasks` or `include_tasks`'],
]);

const isEmpty = (node: YamlNode): boolean => node.kind === 'scalar' && node.value === null;
const isText = (node: YamlNode): boolean => node.kind === 'scalar' && typeof node.value === 'string';
const nameOf = ({ key }: YamlEntry): string => textOf(key) ?? '';
const isLoop = (entry: YamlEntry): boolean => nameOf(entry) === 'loop' || nameOf(entry).startsWith('with_');

function firstLine({ file, start, end }: Location): Location {
  return { file, start, end: Math.min(end, file.lineSpan(file.positionAt(start).line).end) };
}

function nearMiss(word: string, known: Iterable<string>): string | undefined {
  return nearest(
    word,
    [...known].filter((each) => !REMOVED_KEYWORDS.has(each)),
    word.length > 3 ? 2 : 1,
  );
}

class Loader {
  readonly errors: LoadError[] = [];

  /** `isStrict`: a keyword that a task cannot have is an error, and not only a warning. */
  constructor(
    private readonly semantics: Semantics,
    private readonly isStrict: boolean,
  ) {}

  private refuse(location: Location, message: string, meant?: string): void {
    this.errors.push({ location, message: meant === undefined ? message : `${message} Did you mean \`${meant}\`?`, meant });
  }

  /** What `check` refuses fails only the task that runs, if `isLate`. */
  private whenRun(isLate: boolean, check: () => void): void {
    const first = this.errors.length;
    check();
    if (isLate) this.errors.push(...this.errors.splice(first).map((error) => ({ ...error, isLate })));
  }

  /** Returns whether `entry` is a near miss of a keyword that its mapping lacks. */
  private misspelling(map: YamlMap, entry: YamlEntry, keywords: Iterable<string>): boolean {
    const meant = nearMiss(nameOf(entry), keywords);
    if (meant === undefined || map.entry(meant)) return false;
    this.refuse(entry.key, `\`${nameOf(entry)}\` is no keyword.`, meant);
    return true;
  }

  /** Returns whether `entry` is a keyword that Ansible no longer has. */
  private removed(entry: YamlEntry): boolean {
    const successor = REMOVED_KEYWORDS.get(nameOf(entry));
    if (successor) this.refuse(entry.key, `\`${nameOf(entry)}\` is no longer a keyword. Use ${successor}.`);
    return successor !== undefined;
  }

  private onlyKeys(map: YamlMap, known: ReadonlySet<string>, owner: string, advice: (name: string) => string = () => ''): void {
    for (const entry of map.entries) {
      const name = nameOf(entry);
      if (known.has(name) || this.removed(entry) || builtinName(name) === 'import_playbook') continue;
      if (TASK_KEYWORDS.has(name) || !this.misspelling(map, entry, known))
        this.refuse(entry.key, `${owner} cannot have \`${name}\`. ${advice(name)}`.trim());
    }
  }

  private since(entry: YamlEntry | undefined, isSupported: boolean, version: string): void {
    if (entry && !isSupported)
      this.refuse(entry.key, `\`${nameOf(entry)}\` needs ansible-core ${version}, and this is ${this.semantics.version}.`);
  }

  private variableName(node: YamlNode): void {
    const fault = variableNameFault(textOf(node) ?? '', this.semantics);
    if (fault) this.refuse(node, `${fault}.`);
  }

  private vars(node: YamlNode): void {
    const maps = node.kind === 'seq' && this.semantics.varsMayBeAList ? node.items : [node];
    for (const map of maps) {
      if (map.kind === 'map') for (const { key } of map.entries) this.variableName(key);
      else if (node.kind === 'seq' && !this.semantics.varsMayBeAList)
        this.refuse(firstLine(node), '`vars` must be a mapping since ansible-core 2.18. Remove the `- ` before each name.');
      else if (!isEmpty(map)) this.refuse(firstLine(map), '`vars` must be a mapping of variables.');
    }
  }

  /** Other collections are not known, and ansible.builtin redirects many old names, so only a near miss of its own counts. */
  private moduleDefaults(node: YamlNode): void {
    for (const entry of itemsOf(node).flatMap((item) => (item.kind === 'map' ? item.entries : []))) {
      const [written, name] = [nameOf(entry), builtinName(nameOf(entry))];
      const meant = written.startsWith('ansible.builtin.') && !fullModuleName(name) ? nearest(name, BUILTIN_MODULES, 1) : undefined;
      if (meant && name.length > 4) this.refuse(entry.key, `there is no module \`${written}\`.`, `ansible.builtin.${meant}`);
    }
  }

  /** The values of the keywords that mean the same wherever they stand. */
  private values(entries: readonly YamlEntry[], isLate = true): void {
    for (const entry of entries) {
      const [name, node] = [nameOf(entry), entry.value];
      const typeFault = node.kind === 'scalar' ? keywordTypeFault(name, rawValue(node)) : undefined;
      if (name === 'vars') this.vars(node);
      else if (name === 'tags' && node.kind !== 'seq' && !isText(node)) this.refuse(entry.key, '`tags` must be a list, or text.');
      else if (name === 'module_defaults' && itemsOf(node).some(({ kind }) => kind !== 'map'))
        this.refuse(entry.key, '`module_defaults` must be a mapping of modules. Only the values in it may be templates.');
      else if (name === 'module_defaults') this.moduleDefaults(node);
      else if (TEXT_KEYWORDS.has(name) && node.kind !== 'scalar') this.refuse(entry.key, `\`${name}\` must be text.`);
      else if (typeFault) this.whenRun(isLate, () => this.refuse(node, `${typeFault}.`));
    }
  }

  /** Returns whether the task names exactly one module. */
  private oneAction({ node: task }: Task): boolean {
    const actions = task.entries.filter(
      (entry) => /^(local_)?action$/.test(nameOf(entry)) || !(TASK_KEYWORDS.has(nameOf(entry)) || isLoop(entry)),
    );
    const [first, second] = actions;
    if (!first) this.refuse(firstLine(task), 'the task names no module.');
    if (!first || !second) return first !== undefined;
    const isMisspelt = (entry: YamlEntry): boolean =>
      !(entry === first && entry.value.kind === 'map') && this.misspelling(task, entry, [...TASK_KEYWORDS, 'with_items']);
    if (actions.toReversed().some(isMisspelt)) return false;
    const mayBeAnOption = (isEmpty(first.value) || first.value.kind === 'map') && second.value.kind !== 'map';
    const advice = mayBeAnOption ? 'If it is an option, indent it under the module.' : 'Give each its own task.';
    this.refuse(second.key, `\`${nameOf(second)}\` is no keyword, so the task has two modules, with \`${nameOf(first)}\`. ${advice}`);
    return false;
  }

  private loop({ node, inclusion, module }: Task): void {
    const [first, second] = node.entries.filter((entry) => isLoop(entry) && !(nameOf(entry) === 'loop' && isEmpty(entry.value)));
    if (first && second && nameOf(second) !== 'loop')
      this.refuse(second.key, `a task has one loop, and this has \`${nameOf(first)}\` too.`);
    else if (first && isEmpty(first.value)) this.refuse(first.key, `\`${nameOf(first)}\` has no value.`);
    else if (first && inclusion?.dynamic === false)
      this.refuse(first.key, `an import cannot have a loop. Use \`${module.replace('import_', 'include_')}\`.`);
    else if (first && this.isStrict && LOOPS.includes(`${nameOf(first)}s`))
      this.refuse(first.key, `\`${nameOf(first)}\` is no keyword.`, `${nameOf(first)}s`);
    const control = node.entry('loop_control');
    if (!control) return;
    if (control.value.kind !== 'map') return this.refuse(control.key, '`loop_control` must be a mapping.');
    this.onlyKeys(control.value, LOOP_CONTROL_KEYS, '`loop_control`');
    this.since(control.value.entry('break_when'), this.semantics.hasBreakWhen, '2.18');
    if (!first) return;
    this.values(control.value.entries, false);
    const variable = control.value.get('loop_var');
    if (variable && typeof rawValue(variable) === 'string') this.variableName(variable);
  }

  private register({ node }: Task): void {
    const entry = node.entry('register');
    if (!entry || isEmpty(entry.value)) return;
    if (entry.value.kind === 'scalar') this.variableName(entry.value);
    else if (entry.value.kind === 'seq') this.refuse(entry.key, '`register` takes the name of a variable, not a list.');
    else if (this.semantics.hasRegisterProjections) for (const { key } of entry.value.entries) this.variableName(key);
    else this.refuse(entry.key, `\`register\` with a mapping needs ansible-core 2.21, and this is ${this.semantics.version}.`);
  }

  private inclusionOptions(task: Task, { of, dynamic, argument }: Inclusion): void {
    const module = builtinName(task.module);
    const all = of === 'role' ? ROLE_OPTIONS : ['file', FREE_FORM, 'apply'];
    const known = without(all, ...(dynamic ? [] : ['apply']), ...(this.semantics.hasRescuableRoles ? [] : ['rescuable']));
    const privacy = of === 'role' && !dynamic && !this.semantics.importsMayBePrivate ? task.arguments.get('public') : undefined;
    if (privacy) this.refuse(privacy.key ?? privacy.location, `\`${module}\` takes \`public\` only from ansible-core 2.17.`);
    for (const [name, { key, location, value }] of task.arguments) {
      const meant = key && !all.includes(name) ? nearMiss(name, known) : undefined;
      if (name === FREE_FORM && of === 'role') this.refuse(location, `\`${module}\` takes the role as its option \`name\`.`);
      else if (!known.includes(name)) {
        const advice = meant === undefined && !all.includes(name) ? ' Give a variable under `vars`, beside the module.' : '';
        this.refuse(key ?? location, `\`${module}\` has no option \`${name}\`.${advice}`, meant);
      } else if (ROLE_FILE_OPTIONS.includes(name) && (value === null || Array.isArray(value) || typeof value === 'number'))
        this.refuse(key ?? location, `\`${name}\` must be the name of a file.`);
    }
    if (
      (task.args.get(argument) ?? '') === '' &&
      task.computedArgs.length === 0 &&
      [...task.arguments.keys()].every((name) => all.includes(name))
    )
      this.refuse(task.moduleLocation, `\`${module}\` names no ${of === 'role' ? 'role' : 'file'}.`);
    const apply = dynamic ? task.arguments.get('apply') : undefined;
    const keywords = mapOf(apply?.node);
    if (keywords) this.whenRun(true, () => this.onlyKeys(keywords, BLOCK_KEYWORDS, '`apply`'));
    else if (apply) this.refuse(apply.key ?? apply.location, '`apply` must be a mapping of keywords.');
  }

  private inclusion(task: Task, inclusion: Inclusion, kind: FileKind): void {
    const module = builtinName(task.module);
    if (module === 'include' || isSplitInJinja(task)) return;
    if (kind === 'handlers' && inclusion.of === 'role')
      this.refuse(task.moduleLocation, `a handler cannot be an \`${module}\`. Register a result, and call the role from a task.`);
    this.inclusionOptions(task, inclusion);
    if (!inclusion.dynamic || !this.isStrict) return;
    for (const entry of task.node.entries) {
      const name = nameOf(entry);
      if (!TASK_KEYWORDS.has(name) || INCLUDE_KEYWORDS.has(name) || REMOVED_KEYWORDS.has(name)) continue;
      const advice = BLOCK_KEYWORDS.has(name) ? ` Move it under \`apply\`, or use \`${module.replace('include_', 'import_')}\`.` : '';
      this.refuse(entry.key, `\`${module}\` cannot have \`${name}\`.${advice}`);
    }
  }

  private meta(task: Task, kind: FileKind): void {
    const argument = task.arguments.get(FREE_FORM);
    const location = argument?.node ?? task.moduleLocation;
    const action = textOf(argument?.node)?.trim() ?? (typeof argument?.value === 'string' ? argument.value.trim() : '');
    if (!META_ACTIONS.includes(action))
      this.refuse(location, `\`meta\` has no action \`${action}\`.`, argument?.node && nearMiss(action, META_ACTIONS));
    else if (action === 'end_role' && kind !== 'role-tasks' && this.semantics.hasEndRole)
      this.refuse(location, '`end_role` can stand only among the tasks of a role.');
  }

  private moduleInput(task: Task): void {
    const module = builtinName(task.module);
    const [input, args, free] = [task.node.get(task.module), task.node.entry('args'), task.arguments.get(FREE_FORM)];
    if (input && input.kind !== 'map' && !isEmpty(input) && !isText(input))
      this.refuse(firstLine(input), `the arguments of \`${module}\` must be a mapping, or text.`);
    else if (typeof free?.value === 'string' && BUILTIN_MODULES.has(module) && !takesFreeForm(module) && !isSplitInJinja(task))
      this.whenRun(this.semantics.refusesFreeFormLate, () =>
        this.refuse(
          firstLine(free.location),
          `\`${module}\` takes only \`name=value\` pairs, and \`${String(free.value).trim().split(/\s/)[0]}\` is none. Quote a value that has spaces.`,
        ),
      );
    if (args && args.value.kind !== 'map' && !isEmpty(args.value) && !isTemplated(textOf(args.value) ?? ''))
      this.refuse(args.key, '`args` must be a mapping, or a template that gives one.');
  }

  task(task: Task, kind: FileKind): void {
    if (!this.oneAction(task)) return;
    if (this.isStrict) for (const entry of task.node.entries) this.removed(entry);
    this.loop(task);
    this.register(task);
    this.values(task.node.entries.filter((entry) => TASK_KEYWORDS.has(nameOf(entry))));
    this.moduleInput(task);
    const listen = task.node.entry('listen');
    if (listen && kind !== 'handlers' && this.isStrict) this.refuse(listen.key, 'only a handler can `listen`.');
    if (task.inclusion) this.inclusion(task, task.inclusion, kind);
    else if (builtinName(task.module) === 'meta') this.meta(task, kind);
    else if (builtinName(task.module) === 'import_playbook')
      this.whenRun(this.semantics.refusesFreeFormLate, () =>
        this.refuse(task.moduleLocation, '`import_playbook` stands beside plays, not among tasks. Use `import_tasks` for a list of tasks.'),
      );
  }

  private block(block: YamlMap, kind: FileKind, isNested: boolean): void {
    this.onlyKeys(block, BLOCK_KEYWORDS, 'a block', (name) =>
      /^(loop|with_|until|retries)/.test(name) ? 'Move its tasks to a file, and repeat an `include_tasks`.' : 'Put it on a task.',
    );
    this.values(block.entries.filter((entry) => BLOCK_KEYWORDS.has(nameOf(entry))));
    const [body, after] = [
      block.entry('block'),
      [block.entry('rescue'), block.entry('always')].find((each) => itemsOf(each?.value).length > 0),
    ];
    if (after && itemsOf(body?.value).length === 0) this.refuse(after.key, `\`${nameOf(after)}\` needs a \`block\` with tasks beside it.`);
    if (body && isNested && kind === 'handlers') this.refuse(body.key, 'a block of handlers cannot hold another block.');
    for (const part of BLOCK_PARTS) this.tasks(block.get(part), `\`${part}\``, kind, true);
  }

  tasks(list: YamlNode | undefined, what: string, kind: FileKind, isNested = false): void {
    if (!list || isEmpty(list)) return;
    if (list.kind !== 'seq') return this.refuse(firstLine(list), `${what} must be a list of tasks, each starting with \`- \`.`);
    for (const node of list.items) {
      const item = node.kind === 'map' ? lowerItem(node) : undefined;
      if (item?.kind === 'task') this.task(item, kind);
      else if (item) this.block(item.node, kind, isNested);
      else if (!isEmpty(node)) this.refuse(firstLine(node), 'a task must be a mapping, such as `- ping:`.');
    }
  }

  private roleEntries(entry: YamlEntry | undefined): void {
    if (!entry || isEmpty(entry.value)) return;
    if (entry.value.kind !== 'seq') {
      if (entry.value.kind === 'scalar' || entry.value.entries.length > 0)
        this.refuse(entry.key, `\`${nameOf(entry)}\` must be a list of roles.`);
      return;
    }
    for (const item of entry.value.items) {
      if (item.kind === 'map' && (item.get('role') ?? item.get('name') ?? item.get('src')))
        this.values(item.entries.filter((each) => COMMON_KEYWORDS.has(nameOf(each))));
      else if (item.kind !== 'scalar') this.refuse(firstLine(item), 'the entry names no role. Write the name after `role:`.');
    }
  }

  private play(play: YamlMap): void {
    const include = play.get('hosts')
      ? undefined
      : play.entries.find((entry) => /^include(_tasks)?$|^import_tasks$/.test(builtinName(nameOf(entry))));
    if (include) return this.refuse(include.key, `\`${nameOf(include)}\` cannot stand among plays.`, 'import_playbook');
    this.onlyKeys(play, PLAY_KEYWORDS, 'a play', (name) => (COMMON_KEYWORDS.has(name) ? 'Put it on a role, a block or a task.' : ''));
    this.since(play.entry('validate_argspec'), this.semantics.hasPlayArgumentSpec, '2.20');
    this.values(
      play.entries.filter((entry) => PLAY_KEYWORDS.has(nameOf(entry))),
      false,
    );
    const hosts = play.entry('hosts');
    if (!hosts && !this.errors.some(({ meant }) => meant === 'hosts')) this.refuse(firstLine(play), 'the play has no `hosts`.');
    else if (hosts && (itemsOf(hosts.value).length === 0 || textOf(hosts.value) === '' || !itemsOf(hosts.value).every(isText)))
      this.refuse(hosts.key, '`hosts` must be a pattern, or a list of patterns.');
    const order = play.get('order');
    if (order && typeof rawValue(order) === 'string' && !HOST_ORDERS.includes(textOf(order) ?? ''))
      this.refuse(order, `\`order\` must be one of ${HOST_ORDERS.join(', ')}.`);
    for (const prompt of itemsOf(play.get('vars_prompt'))) {
      if (prompt.kind === 'map' && prompt.get('name')) this.onlyKeys(prompt, PROMPT_KEYS, 'a prompt');
      else this.refuse(firstLine(prompt), 'a prompt must be a mapping with a `name`.');
    }
    this.roleEntries(play.entry('roles'));
    for (const part of ['pre_tasks', 'tasks', 'post_tasks']) this.tasks(play.get(part), `\`${part}\``, 'play-tasks');
    this.tasks(play.get('handlers'), '`handlers`', 'handlers');
  }

  playbook(root: YamlNode): void {
    if (root.kind === 'map') return this.refuse(firstLine(root), 'a playbook is a list of plays. Put `- ` before the first key.');
    for (const item of itemsOf(root)) {
      if (item.kind !== 'map') this.refuse(firstLine(item), 'a playbook is a list of plays and `import_playbook` lines.');
      else if (importTarget(item)) {
        this.onlyKeys(item, PLAYBOOK_IMPORT_KEYWORDS, 'an `import_playbook`');
        this.values(item.entries);
      } else this.play(item);
    }
  }

  roleMeta(root: YamlNode): void {
    if (root.kind !== 'map') return itemsOf(root).length === 0 ? undefined : this.refuse(firstLine(root), 'the file must be a mapping.');
    this.onlyKeys(root, META_KEYWORDS, 'a role’s `meta/main.yml`', () => 'What Galaxy shows belongs under `galaxy_info`.');
    this.roleEntries(root.entry('dependencies'));
  }
}

const knownErrors = perObject<YamlNode, KeyedCache<readonly LoadError[]>>(() => new KeyedCache());

/** `isStrict` is the setting `invalid_task_attribute_failed`. */
export function loadErrorsIn(root: YamlNode, kind: FileKind, semantics: Semantics, isStrict = true): readonly LoadError[] {
  return knownErrors(root).get([kind, semantics.minor, isStrict], () => {
    const loader = new Loader(semantics, isStrict);
    if (kind === 'playbook') loader.playbook(root);
    else if (kind === 'meta') loader.roleMeta(root);
    else loader.tasks(root, 'the file', kind);
    return loader.errors;
  });
}

const lateErrors = perObject((semantics: Semantics) =>
  perObject((task: Task) => {
    const loader = new Loader(semantics, true);
    loader.task(task, 'role-tasks');
    return loader.errors.filter(({ isLate }) => isLate);
  }),
);

/** What fails a task's action as it is written, once it runs. Keywords, which it may inherit, are among its `settings`. */
export function lateErrorOf(task: Task, semantics: Semantics): LoadError | undefined {
  return task.inclusion?.apply || task.arguments.has(FREE_FORM) ? lateErrors(semantics)(task)[0] : undefined;
}
