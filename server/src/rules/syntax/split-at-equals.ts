import type { TextEdit } from '../../base/source';
import { itemsIn } from '../../model/playbook';
import { builtinName, isSplitInJinja } from '../../model/task-action';
import { flattenTasks, type Task } from '../../model/tasks';
import { indentOf } from '../../yaml/edit';
import type { YamlNode } from '../../yaml/nodes';
import type { FileContext } from '../engine/file-context';
import { fixIn } from '../engine/findings';
import type { Rule } from '../engine/rule';

const TAKES_A_FILE = /^(include_(tasks|vars)|import_tasks)$/;

/** Undefined where the value is not alone on its line. */
function underFile({ node, moduleLocation }: Task, value: YamlNode): TextEdit[] | undefined {
  const { file } = node;
  const gap = file.text.slice(moduleLocation.end, value.start);
  if (!/^: +$/.test(gap) || file.slice(value).includes('\n') || file.text[node.start] === '{') return undefined;
  return [{ start: moduleLocation.end, end: value.start, text: `:${file.eol}${indentOf(node)}  file: ` }];
}

function checkTask({ report }: FileContext, task: Task): void {
  const value = task.node.get(task.module);
  if (value?.kind !== 'scalar' || !isSplitInJinja(task)) return;
  const takesAFile = TAKES_A_FILE.test(builtinName(task.module)) && task.arguments.size === 1;
  const edits = takesAFile ? underFile(task, value) : undefined;
  report({
    location: value,
    severity: 'error',
    message:
      'Ansible reads this text as `key=value` pairs, and splits it at the `=` even inside Jinja, so the task fails. ' +
      (takesAFile ? 'Write it under `file:`.' : 'Write the arguments as a mapping.'),
    fixes: () => (edits ? [fixIn(value, 'Write it under `file:`', true, edits)] : []),
  });
}

export const splitAtEquals: Rule = {
  id: 'split-at-equals',
  manual: {
    summary: 'Arguments that are written as one text, with an `=` inside Jinja where no `key=` comes before it.',
    why: 'Ansible splits such a text into `key=value` pairs before it templates anything. Only `command`, `shell`, `raw` and `script` keep their text.',
    bad: `
      - include_tasks: "{{ 'apt.yml' if ansible_facts.os_family == 'Debian' else 'other.yml' }}"
      #- tasks/apt.yml
      - ping:
      #- tasks/other.yml
      - ping:`,
    good: `
      - include_tasks:
          file: "{{ 'apt.yml' if ansible_facts.os_family == 'Debian' else 'other.yml' }}"
      #- tasks/apt.yml
      - ping:
      #- tasks/other.yml
      - ping:`,
  },
  checkFile(context) {
    if (context.document) for (const task of flattenTasks(itemsIn(context.document))) checkTask(context, task);
  },
};
