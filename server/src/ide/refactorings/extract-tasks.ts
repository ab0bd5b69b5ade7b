// The selected tasks move to a new file, and an `import_tasks` takes their place. An import keeps tags, conditions and order as they are.
import { InputError } from '../../base/errors';
import { dirName, isInside, joinPath, relativePath } from '../../base/paths';
import { isPlaybook } from '../../model/playbook';
import { tasksOf } from '../../model/tasks';
import type { HostPlan } from '../../plan/query/steps';
import { blockSpan, formatScalar, indentOf } from '../../yaml/edit';
import type { YamlSeq } from '../../yaml/nodes';
import { itemSpan } from '../../yaml/query';
import type { Place, Refactoring } from './refactoring';
import { taskListsAt } from './task-text';

const MAX_WORDS = 4;

/** The innermost list in which the selection holds whole tasks, from their first lines on. */
function selectionAt({ cursor, span }: Place): { list: YamlSeq; first: number; last: number } | undefined {
  const { file } = cursor;
  const lineOf = (offset: number): number => file.positionAt(offset).line;
  const end = span.start + file.slice(span).trimEnd().length;
  const root = cursor.document?.root;
  // A selection may start in the comments above the first task.
  const lists = taskListsAt(cursor.yamlPath.length === 0 && root ? { ...cursor, yamlPath: [root] } : cursor);
  for (const list of lists) {
    const touched = list.items
      .map((_, index) => ({ index, ...itemSpan(list, index) }))
      .filter((item) => item.start < end && span.start < item.end);
    const [first, last] = [touched[0], touched.at(-1)];
    const isWhole = first && last && (touched.length > 1 || (lineOf(span.start) <= lineOf(first.start) && end >= last.end));
    if (isWhole && lineOf(end) <= lineOf(Math.max(list.end, last.end)) + Number(list === root) * file.lineCount)
      return { list, first: first.index, last: last.index };
  }
  return undefined;
}

export const extractTasks: Refactoring = {
  id: 'extract-tasks',
  kind: 'extract',
  offer(place) {
    const {
      project,
      role,
      cursor: { file, document },
      span,
    } = place;
    const selection = span.end > span.start ? selectionAt(place) : undefined;
    if (!selection) return undefined;
    const { list, first, last } = selection;
    const inPlaybook = isPlaybook(document?.root);
    const folder = inPlaybook ? joinPath(dirName(file.path), 'tasks') : dirName(file.path);
    const suggestion = (): string => {
      const title = tasksOf(list)[first]?.name.replace(/\{\{.*?\}\}|^.*\| /g, '');
      const words = title?.toLowerCase().match(/[a-z0-9]+/g) ?? ['extracted'];
      const stem = words.slice(0, MAX_WORDS).join(role?.files('tasks').some((each) => /_[^/]*$/.test(each)) ? '_' : '-');
      for (let number = 1; ; number++) {
        const name = `${stem}${number > 1 ? `-${number}` : ''}${/\.yaml$/.test(file.path) ? '.yaml' : '.yml'}`;
        if (!project.workspace.kind(joinPath(folder, name))) return name;
      }
    };
    return {
      title: `Extract ${first === last ? 'task' : `${last - first + 1} tasks`} to a file`,
      questions: () => [{ key: 'name', prompt: 'Name of the new task file', value: suggestion(), optional: true }],
      propose({ answers }) {
        const given = answers.name?.trim() || suggestion();
        const path = joinPath(folder, /\.ya?ml$/.test(given) ? given : `${given}.yml`);
        if (!/^\w[\w./-]*$/.test(given) || !isInside(folder, path)) {
          throw new InputError(`"${given}" is no name for a task file: use letters, digits, \`-\`, \`_\` and \`/\`.`);
        }
        if (project.workspace.kind(path)) throw new InputError(`${relativePath(project.root, path)} exists already.`);
        const firstItem = itemSpan(list, first);
        const lines = blockSpan(file, { start: firstItem.start, end: itemSpan(list, last).end });
        // Comments at the head of a file are about the file.
        const isHead = /^\ufeff?(---\s*)?$/.test(file.text.slice(0, lines.start)) && span.start > lines.start;
        const start = isHead ? file.lineSpan(file.positionAt(Math.min(span.start, firstItem.start)).line).start : lines.start;
        const indent = indentOf({ file, ...firstItem });
        const moved = file.text
          .slice(start, lines.end)
          .replace(new RegExp(`^ {0,${indent.length}}`, 'gm'), '')
          .replace(/(?<!\n)$/, file.eol);
        const name = relativePath(dirName(file.path), path);
        const title = relativePath(folder, path)
          .replace(/\.ya?ml$/, '')
          .replace(/[-_/]+/g, ' ')
          .replace(/^./, (letter) => letter.toUpperCase());
        const module = file.text.includes('ansible.builtin.') ? 'ansible.builtin.import_tasks' : 'import_tasks';
        const text = `${indent}- name: ${formatScalar(title)}${file.eol}${indent}  ${module}: ${name}${file.eol}`;
        const order = ({ steps }: HostPlan): string =>
          steps.map(({ task, verdict }) => `${task.name} ${task.module} ${verdict}`).join('\n');
        return {
          edits: [
            { path, create: `---${file.eol}${moved}` },
            { path: file.path, edits: [{ start, end: lines.end, text }] },
          ],
          objection: (before, after) => (order(before) === order(after) ? undefined : 'other tasks would run'),
        };
      },
    };
  },
};
