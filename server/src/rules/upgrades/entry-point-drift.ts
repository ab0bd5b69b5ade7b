import { baseName, dirName, joinPath, relativePath, resolvePath } from '../../base/paths';
import { flattenTasks, literalArgument, tasksOf, type Task } from '../../model/tasks';
import { filesIncludedBy } from '../../project/entry-points';
import type { Role } from '../../project/role';
import type { Fix, Rule } from '../engine/rule';
import { addTask, taskText } from '../fixes/task-edits';
import { UPGRADE_WORD } from './swapping';

const INSTALL_NAME = /^(main|install\w*|setup|deploy|provision)\.ya?ml$/;
/** Files for what is done only once. */
const ONCE = /install|bootstrap|init|first|create|join|register|seed|download|pre_?(check|flight|req)|user|account/i;
const MIN_SHARED = 2;

interface Import {
  readonly task: Task;
  readonly path: string;
}

function importsOf(role: Role, path: string): Import[] {
  return flattenTasks(tasksOf(role.project.load(path)?.root)).flatMap((task) => {
    const name = task.inclusion?.of === 'tasks' ? literalArgument(task, task.inclusion.argument)?.trim() : undefined;
    const folders = name === undefined ? [] : [dirName(path), joinPath(role.path, 'tasks')];
    const found = folders.map((folder) => resolvePath(folder, name ?? '')).find((each) => role.files('tasks').includes(each));
    return found === undefined ? [] : [{ task, path: found }];
  });
}

function reachedFrom(role: Role, path: string): Set<string> {
  const reached = new Set([path]);
  for (const file of reached) for (const included of filesIncludedBy(role, file)) reached.add(included);
  return reached;
}

/** Copies the import, beside the import that is its neighbour in the other file too. */
function importFix(missing: Import, theirs: readonly Import[], ours: readonly Import[], title: string): Fix[] {
  const at = theirs.indexOf(missing);
  const twin = ({ path }: Import): Import[] => ours.filter((each) => each.path === path);
  const [previous, next] = [theirs.slice(0, at).flatMap(twin).at(-1), theirs.slice(at + 1).flatMap(twin)[0]];
  const text = taskText(missing.task.node);
  const edit = previous ? addTask(previous.task.node, text, 'after') : next && addTask(next.task.node, text, 'before');
  return edit ? [{ title, safe: false, edits: [edit] }] : [];
}

export const entryPointDrift: Rule = {
  id: 'entry-point-drift',
  manual: {
    summary: 'A task file that installing imports and upgrading does not, though the two share their other files.',
    why:
      'Hosts that are upgraded never get what the file does, and so differ from new ones. The two are told by their names, such as `install.yml` and `upgrade.yml`, so this is a hint. Files named for what is done only once, such as ' +
      '`bootstrap.yml`, are left alone.\n\nThe fix copies the import into the upgrade.',
    falseAlarms: 'A file that only new hosts need.',
    bad: `
      - import_tasks: packages.yml
      - import_tasks: limits.yml
      - import_tasks: services.yml
      #- tasks/upgrade.yml
      - import_tasks: packages.yml
      - import_tasks: services.yml
      #- tasks/packages.yml
      - package: { name: chrony }
      #- tasks/limits.yml
      - sysctl: { name: fs.file-max, value: 100000 }
      #- tasks/services.yml
      - service: { name: chronyd, state: started }`,
    good: `
      - import_tasks: packages.yml
      - import_tasks: limits.yml
      - import_tasks: services.yml
      #- tasks/upgrade.yml
      - import_tasks: packages.yml
      - import_tasks: limits.yml
      - import_tasks: services.yml
      #- tasks/packages.yml
      - package: { name: chrony }
      #- tasks/limits.yml
      - sysctl: { name: fs.file-max, value: 100000 }
      #- tasks/services.yml
      - service: { name: chronyd, state: started }`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    const { role } = context;
    const files = role?.files('tasks') ?? [];
    for (const upgrade of files.filter((path) => UPGRADE_WORD.test(baseName(path)))) {
      const ours = role ? importsOf(role, upgrade) : [];
      if (!role || ours.length < MIN_SHARED) continue;
      const reached = reachedFrom(role, upgrade);
      // What the files that call the upgrade import runs along with it.
      const alongside = new Set(
        files
          .map((path) => filesIncludedBy(role, path))
          .filter((included) => included.includes(upgrade))
          .flat(),
      );
      for (const sibling of files.filter(
        (path) => dirName(path) === dirName(upgrade) && INSTALL_NAME.test(baseName(path)) && !reached.has(path),
      )) {
        const theirs = importsOf(role, sibling);
        const shared = theirs.filter(({ path }) => reached.has(path));
        const lacking = theirs.filter(({ path }) => !reached.has(path) && !alongside.has(path) && !ONCE.test(baseName(path)));
        if (shared.length < MIN_SHARED || lacking.length >= shared.length || reachedFrom(role, sibling).has(upgrade)) continue;
        const show = (path: string): string => `\`${relativePath(joinPath(role.path, 'tasks'), path)}\``;
        for (const missing of lacking) {
          const { task, path } = missing;
          context.report({
            location: task.arguments.get(task.inclusion?.argument ?? '')?.location ?? task.moduleLocation,
            severity: 'hint',
            message:
              `${show(upgrade)} shares ${shared.length} task files with this one, but not ${show(path)}, so upgraded hosts miss what it does. ` +
              'Import it there too, unless only new hosts need it.',
            related: ours.slice(0, 1).map((each) => ({ location: each.task.moduleLocation, message: 'The imports of the upgrade' })),
            fixes: () => importFix(missing, theirs, ours, `Import ${show(path)} in ${show(upgrade)}`),
          });
        }
      }
    }
  },
};
