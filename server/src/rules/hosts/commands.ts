import { shellCommands } from '../../base/shell';
import { TextCache } from '../../jinja/cache';
import { Template } from '../../jinja/template';
import { FREE_FORM } from '../../model/task-action';
import { commandText, type Run, type Step } from '../../plan/query/steps';

const WRAPPER = /^(sudo|env|nice|time|-[EH]|\w+=.*)$/;

/** A command's text. Where a part of it is unknown, it is as written. */
export function scriptOf({ task }: Step, { args }: Run): string {
  const text = args && commandText(args);
  const written = task.args.get(FREE_FORM) ?? task.args.get('cmd');
  return typeof text === 'string' ? text : args && written instanceof Template ? written.source.replace(/\{\{.*?\}\}/gs, '$$unknown') : '';
}

const BRANCHES = /\|\||\{%|\b(if|case|test|which|exit)\s|command -v|\[ /;

function withoutWrappers(words: string[]): string[] {
  const start = words.findIndex((word) => !WRAPPER.test(word));
  return words.slice(Math.max(0, start));
}

const certainCommands = new TextCache((script) => (BRANCHES.test(script) ? [] : shellCommands(script).map(withoutWrappers)), 200_000);

/** The commands that a script certainly runs on the host, and whose failure it does not catch. Each starts with its program. */
export function plainCommands(step: Step, run: Run): string[][] {
  const script = scriptOf(step, run);
  return run.delegate !== undefined || run.args?.has('removes') ? [] : certainCommands.get(script);
}
