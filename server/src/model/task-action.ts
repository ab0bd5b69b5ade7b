import type { Location } from '../base/source';
import { isTemplated } from '../jinja/template';
import { Dict, type Value } from '../jinja/values';
import type { YamlEntry, YamlMap, YamlNode, YamlScalar } from '../yaml/nodes';
import { parseKeyValues } from './key-values';
import { TASK_KEYWORDS } from './keywords';
import { rawValue, sliceTemplate, templateOf, textOf } from './values';

/** The key under which free-form text (a command, an included file) stands among a task's arguments. */
export const FREE_FORM = '_raw_params';

export interface Argument {
  readonly value: Value;
  /** Absent for free-form text. */
  readonly key: Location | undefined;
  readonly location: Location;
  /** Absent for a part of a `k=v` text. */
  readonly node: YamlNode | undefined;
}

export interface Action {
  /** As written; empty if the task names none. */
  readonly module: string;
  readonly moduleLocation: Location;
  readonly arguments: ReadonlyMap<string, Argument>;
  /** The same, as raw data. */
  readonly args: Dict;
  /** Templates that yield further arguments (`apt: "{{ options }}"`), which the written ones beat. */
  readonly computedArgs: readonly Value[];
}

const COMMAND_MODULES = /(^|\.)(win_)?(command|shell)$|(^|\.)(raw|script)$/;
const FREE_FORM_MODULES =
  /^(ansible\.(builtin|legacy)\.)?(include(_tasks|_role|_vars)?|import_(tasks|role|playbook)|meta|group_by|add_host)$/;

/** The name without the prefix that ansible-core's own modules and plugins may have. */
export function builtinName(name: string): string {
  return name.startsWith('ansible.') ? name.replace(/^ansible\.(builtin|legacy)\./, '') : name;
}

/** Whether a module accepts text that is no `k=v` pair. */
export function takesFreeForm(module: string): boolean {
  return COMMAND_MODULES.test(module) || FREE_FORM_MODULES.test(module) || builtinName(module) === 'set_fact';
}

/** Whether `k=v` text was split at an `=` inside Jinja, which leaves half an expression as a key. */
export function isSplitInJinja({ arguments: given }: Pick<Action, 'arguments'>): boolean {
  return [...given.keys()].some((key) => key.split(/\{[{%]/).length > key.split(/[}%]\}/).length);
}

class ActionReader {
  readonly arguments = new Map<string, Argument>();
  readonly computedArgs: Value[] = [];

  constructor(private readonly module: string) {}

  read(node: YamlNode | undefined, skip = 0): void {
    if (node?.kind === 'map') for (const entry of node.entries) this.readEntry(entry);
    else if (node?.kind === 'scalar' && node.value !== null) this.readText(node, skip);
  }

  private readEntry({ key, value }: YamlEntry): void {
    this.arguments.set(textOf(key) ?? '', { value: rawValue(value), key, location: value, node: value });
  }

  private readText(scalar: YamlScalar, skip: number): void {
    if (typeof scalar.value !== 'string' || scalar.tag === 'vault') {
      this.arguments.set(FREE_FORM, {
        value: scalar.tag ? rawValue(scalar) : (textOf(scalar) ?? ''),
        key: undefined,
        location: scalar,
        node: scalar,
      });
      return;
    }
    const whole = scalar.value;
    const part = (text: string, start: number): Value => {
      if (scalar.tag === 'unsafe' || !isTemplated(text)) return text;
      return text === whole ? templateOf(scalar) : sliceTemplate(scalar, text, start);
    };
    const text = whole.slice(skip);
    const isCommand = COMMAND_MODULES.test(this.module);
    const { pairs, rest } = text.includes('=') ? parseKeyValues(text, isCommand) : { pairs: [], rest: text };
    const at = (start: number, end: number): Location => scalar.locate({ start: skip + start, end: skip + end });
    for (const { key, value, keySpan, valueSpan } of pairs) {
      const location = at(valueSpan.start, valueSpan.end);
      this.arguments.set(key, {
        value: part(value, skip + valueSpan.start),
        key: at(keySpan.start, keySpan.end),
        location,
        node: undefined,
      });
    }
    const free = pairs.length === 0 ? text : rest;
    if (free.trim() === '') return;
    const value = part(free, Math.max(skip, whole.indexOf(free)));
    if (isCommand || FREE_FORM_MODULES.test(this.module) || typeof value === 'string') {
      this.arguments.set(FREE_FORM, { value, key: undefined, location: scalar, node: free === whole ? scalar : undefined });
    } else this.computedArgs.push(value);
  }
}

interface Call {
  readonly module: string;
  readonly moduleLocation: Location;
  readonly input: YamlNode | undefined;
  /** How much of a text input is the module's name. */
  readonly skip: number;
}

function callOf(task: YamlMap): Call {
  const action = task.get('action') ?? task.get('local_action');
  const text = action?.kind === 'map' ? action.get('module') : action;
  if (text?.kind === 'scalar' && typeof text.value === 'string') {
    const [head = '', module = ''] = /^\s*((?:\{\{.*?\}\}|\S)+)\s*/s.exec(text.value) ?? [];
    const start = head.indexOf(module);
    return { module, moduleLocation: text.locate({ start, end: start + module.length }), input: action, skip: head.length };
  }
  const entry = task.entries.find(
    ({ key }) => typeof key.value === 'string' && !TASK_KEYWORDS.has(key.value) && !key.value.startsWith('with_'),
  );
  return { module: textOf(entry?.key) ?? '', moduleLocation: entry?.key ?? task, input: entry?.value, skip: 0 };
}

export function actionOf(task: YamlMap): Action {
  const { module, moduleLocation, input, skip } = callOf(task);
  const reader = new ActionReader(module);
  const extra = task.get('args');
  if (extra?.kind === 'map') reader.read(extra);
  else if (extra?.kind === 'scalar' && extra.value !== null) reader.computedArgs.push(rawValue(extra));
  reader.read(input, skip);
  if (skip > 0 && input?.kind === 'map') {
    // Under `action`, `args` may stand beside `module`.
    reader.read(input.get('args'));
    for (const key of ['module', 'args']) reader.arguments.delete(key);
  }
  const args = new Dict([...reader.arguments].map(([name, { value }]) => [name, value]));
  return { module, moduleLocation, arguments: reader.arguments, args, computedArgs: reader.computedArgs };
}
