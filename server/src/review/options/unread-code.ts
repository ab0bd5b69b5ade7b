import { isPlaybook } from '../../model/playbook';
import { builtinName } from '../../model/task-action';
import { syntheticTask, tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { fileTemplate } from '../../model/values';
import type { Step } from '../../plan/query/steps';
import { isTemplateFile } from '../../project/template-files';
import type { ChangedFile } from './changed-files';
import { equivalenceAt, fieldChanges, type Plans } from '../compare';
import { residualOfFile, residualOfValue } from '../residuals/partial-evaluation';
import { type Residual } from '../residuals/residual';
import { fixedFields } from '../residuals/step-fields';

/** A block stands as a task of its own, which says how many items each of its parts has. */
function tasksIn(items: readonly TaskItem[]): Task[] {
  return items.flatMap((item) => {
    if (item.kind === 'task') return [item];
    const parts = [item.body, item.rescue, item.always];
    return [syntheticTask(item.node, '', parts.map(({ length }) => length).join()), ...parts.flatMap(tasksIn)];
  });
}

/** Whether a task file or template that no plan has read is the same code in both versions, as seen from the step that could bring it in. */
export function isSameCode(plans: Plans, before: Step, after: Step, { path, oldPath }: ChangedFile): boolean {
  const [oldProject, project] = [before, after].map(({ scope }) => scope.hostScope.context.setup.project);
  const [oldFile, file] = [oldProject?.read(oldPath), project?.read(path)];
  if (!oldFile || !file) return false;
  if (isTemplateFile(path)) {
    const [old, current] = [
      residualOfFile(before.scope, 'fixed', fileTemplate(oldFile)),
      residualOfFile(after.scope, 'fixed', fileTemplate(file)),
    ];
    return equivalenceAt(plans, before, after, [oldFile.text, file.text]).divergences(old, current).length === 0;
  }
  const documents = [oldProject?.load(oldPath), project?.load(path)];
  if (
    !/\/(tasks|handlers)\//.test(path) ||
    documents.some((each) => each?.root?.kind !== 'seq' || each.problems.length > 0 || isPlaybook(each.root))
  )
    return false;
  const [olds = [], tasks = []] = documents.map((each) => tasksIn(tasksOf(each?.root)));
  const isSame = (old: Task | undefined, task: Task): boolean => {
    if (old?.name !== task.name || builtinName(old.module) !== builtinName(task.module) || old.vars.size !== task.vars.size) return false;
    const [oldStep, step] = [
      { ...before, task: old, module: builtinName(old.module) },
      { ...after, task, module: builtinName(task.module) },
    ];
    const [was, is, equivalence] = [fixedFields(oldStep), fixedFields(step), equivalenceAt(plans, oldStep, step)];
    if (!was || !is) return !was && !is;
    const varsOf = ({ scope, task: { vars, inclusion } }: Step): Residual[] =>
      [...vars.values()]
        .map(({ name, value }) => [name, ...residualOfValue(scope, 'fixed', value)])
        .concat([[inclusion?.apply?.node.file.slice(inclusion.apply.node) ?? '']]);
    return (
      fieldChanges(oldStep, step, [was, is], equivalence).length + equivalence.divergencesOfAll(varsOf(oldStep), varsOf(step)).length === 0
    );
  };
  return olds.length === tasks.length && tasks.every((task, at) => isSame(olds[at], task));
}
