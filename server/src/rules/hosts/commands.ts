import { Template } from '../../jinja/template';
import { FREE_FORM } from '../../model/task-action';
import { commandsIn } from '../../plan/query/effects';
import { commandText, type Run, type Step } from '../../plan/query/steps';

/** A command's text. Where a part of it is unknown, it is as written. */
export function scriptOf({ task }: Step, { args }: Run): string {
  const text = args && commandText(args);
  const written = task.args.get(FREE_FORM) ?? task.args.get('cmd');
  return typeof text === 'string' ? text : args && written instanceof Template ? written.source.replace(/\{\{.*?\}\}/gs, '$$unknown') : '';
}

const BRANCHES = /\|\||\{%|\b(if|case|test|which|exit)\s|command -v|\[ /;

/** The commands that a script certainly runs on the host, and whose failure it does not catch. Each starts with its program. */
export function plainCommands(step: Step, run: Run): string[][] {
  const script = scriptOf(step, run);
  return run.delegate !== undefined || run.args?.has('removes') || BRANCHES.test(script)
    ? []
    : commandsIn.get(script).map((words) => [...words]);
}
