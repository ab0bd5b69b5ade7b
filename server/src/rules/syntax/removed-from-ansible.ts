import { itemsIn } from '../../model/playbook';
import { builtinName } from '../../model/task-action';
import { flattenTasks, type Task } from '../../model/tasks';
import type { FileContext } from '../engine/file-context';
import { fixIn } from '../engine/findings';
import type { Rule } from '../engine/rule';

function checkTask({ semantics, report }: FileContext, task: Task): void {
  const module = builtinName(task.module);
  const warn = /^(command|shell)$/.test(module) ? task.arguments.get('warn') : undefined;
  // A template may give `omit`.
  if (warn && typeof warn.value !== 'object') {
    const message = `\`${module}\` has had no option \`warn\` since ansible-core 2.14, and fails on it. Remove it.`;
    report({ location: warn.key ?? warn.location, severity: 'warning', message });
  }
  if (module !== 'include' || semantics.hasBareInclude) return;
  const { start, end } = task.moduleLocation;
  const text = `${task.module}_tasks`;
  report({
    location: task.moduleLocation,
    severity: 'warning',
    message: `ansible-core ${semantics.version} refuses to start on \`include\`, which was removed in 2.16. Use \`include_tasks\` or \`import_tasks\`.`,
    fixes: () => [fixIn(task.moduleLocation, `Use \`${text}\``, false, [{ start, end, text }])],
  });
}

export const removedFromAnsible: Rule = {
  id: 'removed-from-ansible',
  manual: {
    summary: '`include`, or `warn` on a command, which ansible-core no longer has.',
    why: '`warn` was removed in 2.14, and `include` in 2.16. The fix writes `include_tasks`, which does not hand its tags down as `import_tasks` does.',
    falseAlarms: 'A role that is only run with an older Ansible. Name that in `.rolecast.yml`.',
    bad: `
      - include: install.yml
      #- tasks/install.yml
      - ping:`,
    good: `
      - include_tasks: install.yml
      #- tasks/install.yml
      - ping:`,
  },
  checkFile(context) {
    const { document, file } = context;
    if (document && /\b(include|warn)[:=]/.test(file.text)) for (const task of flattenTasks(itemsIn(document))) checkTask(context, task);
  },
};
