import { BUILTIN_MODULES } from '../catalog/module-names';
import { parseTemplate } from '../jinja/parser';
import { isTemplated } from '../jinja/template';
import type { YamlEntry, YamlNode } from '../yaml/nodes';
import { unclosedIn } from './key-values';
import { firstLine, isText, KeywordLoader, nameOf, nearMiss, REMOVED_KEYWORDS, words, type FileKind } from './keyword-loader';
import { COMMON_KEYWORDS, loopControlFault, TASK_KEYWORDS } from './keywords';
import { builtinName, FREE_FORM, isSplitInJinja, takesFreeForm } from './task-action';
import { type Inclusion, type Task } from './tasks';
import { isEmpty, mapOf, rawValue, textOf } from './values';

export const without = (all: Iterable<string>, ...names: string[]): string[] => [...all].filter((name) => !names.includes(name));
export const BLOCK_PARTS = ['block', 'rescue', 'always'];
export const BLOCK_KEYWORDS = new Set([...COMMON_KEYWORDS, ...BLOCK_PARTS, 'notify']);
const LOOP_CONTROL_KEYS = new Set(words('loop_var index_var label pause extended extended_allitems break_when'));
const INCLUDE_KEYWORDS = new Set(
  words('action args collections debugger ignore_errors listen loop loop_control name no_log register run_once tags timeout vars when'),
);
const NEVER_ASYNC = new Set(
  words('add_host assemble assert copy debug fail fetch group_by include_vars pause raw script set_fact set_stats template unarchive'),
);
const ROLE_FILE_OPTIONS = words('tasks_from vars_from defaults_from handlers_from');
const ROLE_OPTIONS = [...ROLE_FILE_OPTIONS, ...words('name role apply public allow_duplicates rolespec_validate rescuable')];
const META_ACTIONS = words(
  'clear_facts clear_host_errors end_batch end_host end_play end_role flush_handlers noop refresh_inventory reset_connection role_complete',
);
const LOOPS = words('items dict fileglob first_found indexed_items list nested sequence subelements together').map(
  (name) => `with_${name}`,
);
const isLoop = (entry: YamlEntry): boolean => nameOf(entry) === 'loop' || nameOf(entry).startsWith('with_');

/** Checks one task. */
export class TaskLoader extends KeywordLoader {
  /** Returns whether the task names exactly one module. */
  private oneAction({ node: task }: Task): boolean {
    const actions = task.entries.filter(
      (entry) => /^(local_)?action$/.test(nameOf(entry)) || !(TASK_KEYWORDS.has(nameOf(entry)) || isLoop(entry)),
    );
    const [first, second] = actions;
    if (!first) this.refuse(firstLine(task), 'the task names no module.');
    if (!first || !second) return first !== undefined;
    const ofPlay = actions.find((entry) => /^(pre_|post_)?tasks$/.test(nameOf(entry)) && entry.value.kind === 'seq');
    if (ofPlay) {
      this.refuse(
        ofPlay.key,
        `\`${nameOf(ofPlay)}\` belongs in a play, and this is a list of tasks. Keep only the tasks, or make it a playbook.`,
      );
      return false;
    }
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
    if (first && inclusion?.dynamic === false && !isEmpty(first.value))
      this.refuse(first.key, `an import cannot have a loop. Use \`${module.replace('import_', 'include_')}\`.`);
    else if (first && second && nameOf(second) === 'loop')
      this.errors.push({
        location: first.key,
        message: `\`loop\` replaces the items of \`${nameOf(first)}\`. Keep one.`,
        outcome: 'ignored',
      });
    else if (first && second) this.refuse(second.key, `a task has one loop, and this has \`${nameOf(first)}\` too.`);
    else if (first && isEmpty(first.value)) this.refuse(first.key, `\`${nameOf(first)}\` has no value.`);
    else if (first && this.isStrict && LOOPS.includes(`${nameOf(first)}s`))
      this.refuse(first.key, `\`${nameOf(first)}\` is no keyword.`, `${nameOf(first)}s`);
    const control = node.entry('loop_control');
    if (!control) return;
    if (control.value.kind !== 'map') return this.refuse(control.key, '`loop_control` must be a mapping.');
    this.onlyKeys(control.value, LOOP_CONTROL_KEYS, '`loop_control`');
    this.since(control.value.entry('break_when'), this.semantics.hasBreakWhen, '2.18');
    if (!first) return;
    for (const entry of control.value.entries) {
      const fault = loopControlFault(nameOf(entry), rawValue(entry.value), this.semantics);
      if (fault) this.whenRun(true, () => this.refuse(entry.value, `${fault}.`));
    }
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

  /** Ansible splits every text of arguments at its spaces, a script with its comments too. */
  private balance(input: YamlNode | undefined): void {
    if (input?.kind !== 'scalar' || typeof input.value !== 'string' || input.tag === 'vault') return;
    const open = unclosedIn(input.value);
    // Jinja that does not parse has a finding of its own.
    if (!open || (isTemplated(input.value) && parseTemplate(input.value).errors.length > 0)) return;
    this.refuse(
      input.locate(open),
      `this \`${input.value.slice(open.start, open.end)}\` is never closed, and Ansible splits the arguments before any shell sees them. Give them as a mapping, a script under \`cmd\`.`,
    );
  }

  private asynchronous({ node, module }: Task): void {
    const entry = node.entry('async');
    const name = builtinName(module);
    if (entry && NEVER_ASYNC.has(name) && Number(textOf(entry.value)) > 0)
      this.whenRun(true, () => this.refuse(entry.key, `\`${name}\` cannot run with \`async\`.`));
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
    this.balance(task.node.get('action') ?? task.node.get('local_action') ?? input);
    if (args && args.value.kind !== 'map' && !isEmpty(args.value) && !isTemplated(textOf(args.value) ?? ''))
      this.refuse(args.key, '`args` must be a mapping, or a template that gives one.');
  }

  task(task: Task, kind: FileKind): void {
    if (!this.oneAction(task)) return;
    if (this.isStrict) for (const entry of task.node.entries) this.removed(entry);
    this.moduleName(task.module, task.moduleLocation);
    this.loop(task);
    this.register(task);
    this.values(task.node.entries.filter((entry) => TASK_KEYWORDS.has(nameOf(entry))));
    this.moduleInput(task);
    this.asynchronous(task);
    const listen = task.node.entry('listen');
    if (listen && kind !== 'handlers' && this.isStrict) this.refuse(listen.key, 'only a handler can `listen`.');
    if (task.inclusion) this.inclusion(task, task.inclusion, kind);
    else if (builtinName(task.module) === 'meta') this.meta(task, kind);
    else if (builtinName(task.module) === 'import_playbook')
      this.whenRun(this.semantics.refusesFreeFormLate, () =>
        this.refuse(task.moduleLocation, '`import_playbook` stands beside plays, not among tasks. Use `import_tasks` for a list of tasks.'),
      );
  }
}
