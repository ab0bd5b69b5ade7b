import { QUOTED } from '../../base/shell';
import { lacksBuiltinPrograms } from '../../catalog/host-traits';
import { builtinName, FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { JINJA_TAGS, Template } from '../../jinja/template';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { respell } from '../fixes/fix';
import { scriptVisits } from '../visits/commands';
import { reportFailure } from '../visits/report';
import { wantedTasks } from './refusals';

/** Not `;` and `<`: `find`, `nft` and others take them as arguments. */
const OPERATOR = /(?<!\S)(\|\|?|&&|[12&]?>>?(?:&\d|\/\S+)?)(?!\S)/g;
/** These hand their arguments to a shell, or take such signs themselves. */
const TAKES_OPERATORS = /(?<![\w.-])(ssh|rsh|eval|watch|parallel|tmux|adb|expr|test)(?![\w./-])|\{\{[^}]*ssh[^}]*\}\}/;
/** Many programs pass over a further argument, and the task then does what was meant. */
const ONLY_QUIETS = /^[12&]?>>?(&\d|\/dev\/null)$/;

/** What only a shell knows at the start of a command, and the built-ins that some systems have programs for. */
const SHELL_WORD = /^\s*(\w+=|(?:source|\.|export|set|unset|eval|exec|exit|if|for|while)(?=\s))/;
const BUILTIN = /^\s*(command|type|hash|cd|ulimit|umask)(?=\s|$)/;

function commandOf({ args }: Task): string {
  const written = args.get(FREE_FORM) ?? args.get('cmd');
  return written instanceof Template ? written.source : typeof written === 'string' ? written : '';
}

/** With a plain word for each template and quoted text. */
const bareOf = (text: string): string => text.replace(JINJA_TAGS, 'x').replace(QUOTED, 'x');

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

function checkText(context: RuleContext, task: Task): void {
  const text = commandOf(task);
  const [operator, word] = [operatorIn(text), SHELL_WORD.exec(text)?.[1]];
  if ((operator ?? word) === undefined) return;
  const outcome = word === undefined ? `the program gets \`${operator}\` as an argument` : `\`${word}\` is taken for the name of a program`;
  context.report({
    location: task.moduleLocation,
    severity: word === undefined && ONLY_QUIETS.test(operator ?? '') ? 'hint' : 'warning',
    message: `\`command\` runs no shell, so ${outcome}. Use \`${word?.endsWith('=') && !operator ? 'environment' : 'shell'}\`.`,
    // `source` needs bash too.
    fixes: () => (word === 'source' ? [] : useShell(task)),
  });
}

/** A task that catches the failure is wrong too: `command -v NAME` then finds nothing, whatever the host has. */
function checkBuiltins(context: RuleContext): void {
  for (const visit of scriptVisits(context, BUILTIN)) {
    const { plan, step, run } = visit;
    const text = commandOf(step.task);
    const word = step.module === 'command' && run.delegate === undefined ? BUILTIN.exec(text)?.[1] : undefined;
    if (word === undefined || !lacksBuiltinPrograms(plan.host) || operatorIn(text) !== undefined) continue;
    reportFailure(context, visit, 'warning', `\`${word}\` is no program there, but a part of the shell. Use the module \`shell\``, {
      outcome: 'Does not work',
      evenIfHandled: true,
      fixes: () => useShell(step.task),
    });
  }
}

export const needsShell: Rule = {
  id: 'needs-shell',
  manual: {
    summary: 'A `command` with a pipe, `&&`, a redirection or a shell’s built-in, which only `shell` understands.',
    why:
      '`command` runs no shell, so the program gets the sign and all that follows as its own arguments. It then fails, or does half of the ' +
      'work. A redirection that only drops the output is a hint. `command -v`, `type` and `cd` are programs on Red Hat’s systems, but not on Debian.',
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
    for (const task of wantedTasks(context)) if (builtinName(task.module) === 'command') checkText(context, task);
    checkBuiltins(context);
  },
};
