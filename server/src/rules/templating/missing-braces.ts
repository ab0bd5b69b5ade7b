import type { Task } from '../../model/tasks';
import { formatScalar } from '../../yaml/edit';
import type { Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { replaceWith } from '../fixes/fix';
import { wantedTasks } from '../modules/refusals';

/** Other options, such as `name` and `var`, may well take a variable's name. */
const VALUE_OPTIONS = ['path', 'dest', 'src', 'url', 'owner', 'group', 'chdir', 'creates', 'repo'];

/** Whether a text is the name of a variable that stands for something else, or of a key of the task's item. */
function isVariable({ flow }: ExpressionIndex, task: Task, text: string): boolean {
  const [name = '', key] = text.split('.');
  if (key !== undefined && name === task.loop?.variable)
    return flow.keysOfItems(task.loop.node).some((each) => `${name}.${each ?? ''}` === text);
  const definitions = /^[a-z]\w*_\w+$/i.test(text) ? flow.definitionsOf(text) : [];
  return (
    definitions.length > 0 &&
    definitions.every(({ node }) => node?.kind === 'scalar' && typeof node.value === 'string' && node.value !== text)
  );
}

export const missingBraces: Rule = {
  id: 'missing-braces',
  manual: {
    summary: 'A variable’s name without `{{ }}` as a path, a URL or an owner.',
    why: 'The module gets the name itself, and may succeed: `file` makes a folder of that name in the user’s home.',
    falseAlarms: 'A file or an account that is named as one of the variables.',
    bad: `
      - name: Make the data folder
        file: { path: app_data_dir, state: directory }
      #- defaults/main.yml
      app_data_dir: /srv/app`,
    good: `
      - name: Make the data folder
        file: { path: "{{ app_data_dir }}", state: directory }
      #- defaults/main.yml
      app_data_dir: /srv/app`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const task of wantedTasks(context)) {
      for (const option of /\b(set_fact|add_host|group_by)$/.test(task.module) ? [] : VALUE_OPTIONS) {
        const [text, node] = [task.args.get(option), task.arguments.get(option)?.node];
        if (
          typeof text !== 'string' ||
          node?.kind !== 'scalar' ||
          !/^[\w.]+$/.test(text) ||
          !isVariable(expressionsOf(context), task, text)
        )
          continue;
        context.report({
          location: node,
          severity: 'warning',
          message: `Without \`{{ }}\`, \`${option}\` is the text \`${text}\`, and not the variable’s value.`,
          fixes: () => replaceWith(node, formatScalar(`{{ ${text} }}`, 'double'), 'Put it in `{{ }}`'),
        });
      }
    }
  },
};
