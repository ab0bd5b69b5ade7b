import { builtinName, FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { Template } from '../../jinja/template';
import type { Fix, Rule } from '../engine/rule';
import { respell } from '../fixes/fix';
import { wantedTasks } from './refusals';

const JINJA = /\{\{[^]*?\}\}|\{%[^]*?%\}|\{#[^]*?#\}/g;
const QUOTED = /\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*"/g;
/** Not `;` and `<`: `find`, `nft` and others take them as arguments. */
const OPERATOR = /(?<!\S)(\|\|?|&&|[12&]?>>?(?:&\d|\/\S+)?)(?!\S)/g;
/** These hand their arguments to a shell, or take such signs themselves. */
const TAKES_OPERATORS = /(?<![\w.-])(ssh|rsh|eval|watch|parallel|tmux|adb|expr|test)(?![\w./-])|\{\{[^}]*ssh[^}]*\}\}/;
/** Many programs pass over a further argument, and the task then does what was meant. */
const ONLY_QUIETS = /^[12&]?>>?(&\d|\/dev\/null)$/;

function commandOf({ args }: Task): string {
  const written = args.get(FREE_FORM) ?? args.get('cmd');
  return written instanceof Template ? written.source : typeof written === 'string' ? written : '';
}

/** With a plain word for each template and quoted text. */
const bareOf = (text: string): string => text.replace(JINJA, 'x').replace(QUOTED, 'x');

/** The first operator in a command that matters, or else the first at all. */
function operatorIn(text: string): string | undefined {
  if (!/[|&>]/.test(text)) return undefined;
  // A quote that only a branch of the template opens or closes leaves no telling what is quoted.
  const bare = bareOf(text);
  const operators = /['"]/.test(bare) ? [] : [...bare.replace(/>\s+\/dev\/null/g, '>/dev/null').matchAll(OPERATOR)];
  const first = operators[0];
  if (!first || TAKES_OPERATORS.test(text.slice(0, text.lastIndexOf(first[0].slice(0, 1))))) return undefined;
  return (operators.find(([each]) => !ONLY_QUIETS.test(each)) ?? first)[0];
}

/** To `command` a line break is a blank. A shell would start another command there. */
function useShell(task: Task): Fix[] {
  const { module, moduleLocation } = task;
  const lines = bareOf(commandOf(task))
    .trim()
    .split(/\s*\n\s*/);
  if (lines.slice(0, -1).some((line) => !/(\||&&|;)$/.test(line))) return [];
  return respell(moduleLocation, module, module.replace(/command$/, 'shell'));
}

export const needsShell: Rule = {
  id: 'needs-shell',
  manual: {
    summary: 'A `command` with a pipe, `&&` or a redirection, which only `shell` understands.',
    why:
      '`command` runs no shell, so the program gets the sign and all that follows as its own arguments. It then fails, or does half of the ' +
      'work. A redirection that only drops the output is a hint.',
    falseAlarms: 'A program that passes its arguments to a shell, and is not known to do so as `ssh` is.',
    bad: `
      - name: Count the users
        command: getent passwd | wc -l`,
    good: `
      - name: Count the users
        shell: getent passwd | wc -l`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const task of wantedTasks(context)) {
      const operator = builtinName(task.module) === 'command' ? operatorIn(commandOf(task)) : undefined;
      if (operator === undefined) continue;
      context.report({
        location: task.moduleLocation,
        severity: ONLY_QUIETS.test(operator) ? 'hint' : 'warning',
        message: `\`command\` runs no shell, so the program gets \`${operator}\` as an argument. Use \`shell\`.`,
        fixes: () => useShell(task),
      });
    }
  },
};
