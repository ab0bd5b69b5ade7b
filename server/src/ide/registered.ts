import { moduleName } from '../catalog/module-names';
import { resultFields, type ResultField } from '../catalog/results';
import { accessPath } from '../jinja/access-paths';
import type { Expr } from '../jinja/ast';
import { Template } from '../jinja/template';
import { soleExpression } from '../model/expressions';
import { itemsIn } from '../model/playbook';
import { flattenTasks, tasksOf, type Task } from '../model/tasks';
import type { Surroundings } from './surroundings';

// What the text says of the results that tasks register.

/** The tasks that may have registered something by the cursor, the nearest first. They are read from the text, which is newer than the plans. */
export function registeringTasks({ cursor: { document, offset, file }, setup: { role, project }, views }: Surroundings): Task[] {
  const here = document
    ? flattenTasks(itemsIn(document))
        .filter(({ node }) => node.start <= offset)
        .reverse()
    : [];
  const planned = views[0]?.plan.steps.map(({ task }) => task) ?? [];
  const ofRole = (role?.files('tasks') ?? []).flatMap((path) =>
    path === file.path ? [] : flattenTasks(tasksOf(project.load(path)?.root)),
  );
  return [...here, ...[...ofRole, ...planned].filter(({ node }) => node.file.path !== file.path)].filter(
    ({ register }) => register !== undefined,
  );
}

export interface Registered {
  readonly task: Task;
  /** Absent for the whole result. */
  readonly field: ResultField | undefined;
  readonly fields: ReadonlyMap<string, ResultField> | undefined;
}

const LOOP_RESULTS: ResultField = { doc: 'The result for each item of the loop.', type: 'list', always: true };
const LOOP_ITEM: ResultField = { doc: 'The item of the loop that this is the result for.', type: 'str', always: true };

/** What is known of a registered result or a part of one, also through the variable of a loop over it. */
export function registeredAt(around: Surroundings, node: Expr): Registered | undefined {
  const loop = around.task?.loop;
  const looped = loop?.value instanceof Template ? soleExpression(loop.value, false) : undefined;
  const own = accessPath(node) ?? [];
  const [name, ...keys] = looped && own[0] === loop?.variable ? [...(accessPath(looped) ?? []), '*', ...own.slice(1)] : own;
  const task = registeringTasks(around).find(({ register }) => register === name);
  if (!task) return undefined;
  const ofModule = resultFields(moduleName(task.module, around.setup.semantics));
  const summary = [...ofModule].filter(([key]) => /^(changed|failed|skipped|msg)$/.test(key));
  let fields: Registered['fields'] = task.loop
    ? new Map([['results', { ...LOOP_RESULTS, fields: new Map([...ofModule, [task.loop.variable, LOOP_ITEM]]) }], ...summary])
    : ofModule;
  let field: ResultField | undefined;
  let inList = false;
  for (const key of keys) {
    if (inList !== (key === '*')) return undefined;
    if (key !== '*') field = fields?.get(key);
    if (!field) return undefined;
    [fields, inList] = [field.fields, key !== '*' && field.type === 'list'];
  }
  return { task, field, fields: inList ? undefined : fields };
}
