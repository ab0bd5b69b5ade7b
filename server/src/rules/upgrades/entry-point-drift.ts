import { dirName, joinPath, relativePath } from '../../base/paths';
import { packageModule } from '../../catalog/modules';
import { builtinName } from '../../model/task-action';
import { flattenTasks, tasksOf, type Task } from '../../model/tasks';
import { filesIncludedBy, filesReachedFrom } from '../../project/entry-points';
import type { Role } from '../../project/role';
import { literalTarget, referencesIn } from '../../semantic/file-references';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { editorOnly, guess } from '../fixes/fix';
import { addTask, taskText } from '../fixes/task-edits';
import { systemInName } from '../hosts/file-names';

const MIN_SHARED = 2;
const INSTALLS = /^(unarchive|get_url|git)$/;
const ONLY_ONCE = /^(user|group|assert|fail|unarchive|get_url)$/;

/** A task file, with the files that it imports by name. */
interface Importer {
  readonly path: string;
  readonly imports: readonly Import[];
}

interface Import {
  readonly task: Task;
  readonly path: string;
}

const tasksAt = (role: Role, path: string): Task[] => flattenTasks(tasksOf(role.project.load(path)?.root));

function importerAt(role: Role, path: string): Importer {
  const document = role.project.load(path);
  const imports = (document ? referencesIn(document) : []).flatMap((reference) => {
    const target = reference.kind === 'tasks' ? literalTarget(role.project, reference) : undefined;
    return reference.task && target !== undefined ? [{ task: reference.task, path: target }] : [];
  });
  return { path, imports };
}

const reachedFrom = (role: Role, path: string): Set<string> =>
  new Set(filesReachedFrom(role, relativePath(joinPath(role.path, 'tasks'), path)));

const installs = ({ module }: Task): boolean => packageModule(builtinName(module)) !== undefined || INSTALLS.test(builtinName(module));

/** Whether a file does what only a new host needs: it installs, makes accounts, checks the host, or runs something unless its result exists. */
function isForNewHosts(role: Role, path: string): boolean {
  return tasksAt(role, path).some((task) => installs(task) || ONLY_ONCE.test(builtinName(task.module)) || task.args.has('creates'));
}

/** Copies the import, beside the import that is its neighbour in the other file too. */
function importFix(missing: Import, theirs: readonly Import[], ours: readonly Import[], title: string): Fix[] {
  const at = theirs.indexOf(missing);
  const twin = ({ path }: Import): Import[] => ours.filter((each) => each.path === path);
  const [previous, next] = [theirs.slice(0, at).flatMap(twin).at(-1), theirs.slice(at + 1).flatMap(twin)[0]];
  const text = taskText(missing.task.node);
  return editorOnly(guess(title, previous ? addTask(previous.task.node, text, 'after') : next && addTask(next.task.node, text, 'before')));
}

/** `ours` is taken for the upgrade if it installs too, imports nothing that `theirs` lacks, and neither leads to the other. */
function compare(context: RuleContext, role: Role, ours: Importer, theirs: Importer): void {
  const isShared = ({ path }: Import): boolean => theirs.imports.some((each) => each.path === path);
  if (ours.imports.length >= theirs.imports.length || !ours.imports.every(isShared) || dirName(ours.path) !== dirName(theirs.path)) return;
  const reached = reachedFrom(role, ours.path);
  if (reachedFrom(role, theirs.path).has(ours.path) || ![...reached].some((path) => tasksAt(role, path).some(installs))) return;
  // What the files that call the upgrade import runs along with it.
  const alongside = role
    .files('tasks')
    .flatMap((path) => (filesIncludedBy(role, path).includes(ours.path) ? filesIncludedBy(role, path) : []));
  const shared = theirs.imports.filter(({ path }) => reached.has(path));
  const lacking = theirs.imports.filter(({ path }) => !reached.has(path) && !alongside.includes(path) && !isForNewHosts(role, path));
  const show = (path: string): string => `\`${relativePath(joinPath(role.path, 'tasks'), path)}\``;
  for (const missing of lacking.length < shared.length ? lacking : []) {
    const { task, path } = missing;
    context.report({
      location: task.arguments.get(task.inclusion?.argument ?? '')?.location ?? task.moduleLocation,
      severity: 'hint',
      message:
        `${show(ours.path)} shares ${shared.length} task files with this one, but not ${show(path)}, so its hosts miss what that does. ` +
        'Import it there too, unless only new hosts need it.',
      related: ours.imports.slice(0, 1).map((each) => ({ location: each.task.moduleLocation, message: 'The imports of the upgrade' })),
      fixes: () => importFix(missing, theirs.imports, ours.imports, `Import ${show(path)} in ${show(ours.path)}`),
    });
  }
}

export const entryPointDrift: Rule = {
  id: 'entry-point-drift',
  manual: {
    summary: 'A task file that installing imports and upgrading does not, though the two share their other files.',
    why:
      'Hosts that are upgraded never get what the file does, and so differ from new ones. The upgrade is taken to be the one that installs the ' +
      'software with fewer of the same files, so this is a hint. A file for what is done only once, such as making accounts, is left alone.\n\nThe fix copies the import into the upgrade.',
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
    if (!role) return;
    // Files that are named after systems differ on purpose.
    const paths = role.files('tasks').filter((path) => !systemInName(path));
    const importersAt = (some: readonly string[]): Importer[] =>
      some.map((path) => importerAt(role, path)).filter(({ imports }) => imports.length >= MIN_SHARED);
    const wanted = importersAt(paths.filter((path) => context.wants(path)));
    if (wanted.length === 0) return;
    const all = paths.every((path) => context.wants(path)) ? wanted : importersAt(paths);
    for (const ours of all) for (const theirs of wanted) compare(context, role, ours, theirs);
  },
};
