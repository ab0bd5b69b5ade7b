import { cached, groupBy } from '../../base/cache';
import { joinPath } from '../../base/paths';
import { SourceFile, type Location } from '../../base/source';
import { counted } from '../../base/words';
import { isPlaybook, itemsIn } from '../../model/playbook';
import { flattenTasks, type Task } from '../../model/tasks';
import { varsOf } from '../../model/variables';
import { projectFor } from '../../project/project';
import { isThirdParty } from '../../project/third-party';
import type { Workspace } from '../../project/workspace';
import type { YamlDocument } from '../../yaml/nodes';
import type { CheckedFile } from './file-context';
import { isExcluded } from './filter';

// "No findings" is a claim, so a check keeps accounts. A file, role or task that it has met is a gap until it has been checked.

/** What each kind of gap is called, and what the user can do about it. The gravest come first. */
export const GAP_KINDS = {
  crash: { nouns: ['rule that failed', 'rules that failed'], remedy: 'Mend what the message names, or report it.' },
  unreadable: {
    nouns: ['unreadable path', 'unreadable paths'],
    remedy: 'Make it readable, or list it under `exclude` in `.rolecast.yml`.',
  },
  broken: { nouns: ['file that Ansible cannot load', 'files that Ansible cannot load'], remedy: 'Mend it.' },
  limit: { nouns: ['part past a limit', 'parts past a limit'], remedy: 'Split it, or list the file under `exclude` in `.rolecast.yml`.' },
  missing: {
    nouns: ['role or file that is not in the project', 'roles or files that are not in the project'],
    remedy: 'Install it, or add its folder to `roles_path` or `collections_path` in `.rolecast.yml`.',
  },
  dynamic: {
    nouns: ['include that only a real run can follow', 'includes that only a real run can follow'],
    remedy: 'Give what it depends on with `-e`, `--result` or a scenario.',
  },
  undecided: {
    nouns: ['part of a template that only a real run decides', 'parts of templates that only a real run decides'],
    remedy: 'See what it depends on with `rolecast render`, and give that with `-e`, `--result` or a scenario.',
  },
  guarded: {
    nouns: ['fault that a real run may avoid', 'faults that a real run may avoid'],
    remedy: 'If it can happen there, say so with `--assume`, `--result` or a scenario.',
  },
  encrypted: { nouns: ['encrypted file', 'encrypted files'], remedy: 'Give stand-ins for its variables with `-e` or a scenario.' },
  unsimulated: {
    nouns: ['system with no simulated host', 'systems with no simulated host'],
    remedy: 'For a Unix system, pass the output of `ansible HOST -m setup` to `--host`.',
  },
  unmanageable: {
    nouns: ['set of hosts that this Ansible cannot manage', 'sets of hosts that this Ansible cannot manage'],
    remedy: 'Check them with an older `--ansible`.',
  },
  options: {
    nouns: ['part behind an untried option', 'parts behind untried options'],
    remedy: 'Turn the option on with `-e`, `--tags` or a scenario.',
  },
  items: {
    nouns: ['loop whose items were not tried in its role', 'loops whose items were not tried in their roles'],
    remedy: 'Run `rolecast plan` on the playbook, which follows each item.',
  },
  routes: {
    nouns: ['playbook with too many routes to its roles', 'playbooks with too many routes to their roles'],
    remedy: 'Check the playbooks that it imports one by one, or a role with `--call-site`.',
  },
  inventory: {
    nouns: ['untried file of group or host variables', 'untried files of group or host variables'],
    remedy: 'Check the machines that get them, with `-i` and `--limit`.',
  },
  foreign: {
    nouns: ['template with its own delimiters', 'templates with their own delimiters'],
    remedy: 'Look at it with `rolecast render`.',
  },
  installed: { nouns: ['installed role', 'installed roles'], remedy: 'To check one in full, name its folder, with `--alone`.' },
  unnamed: { nouns: ['other role or file that is used', 'other roles or files that are used'], remedy: 'Name it to check it too.' },
  excluded: { nouns: ['excluded path', 'excluded paths'], remedy: 'Take it off `exclude` in `.rolecast.yml`.' },
  unreached: {
    nouns: ['file with tasks that no host reaches', 'files with tasks that no host reaches'],
    remedy: 'Add a `--host`, `--group` or `--tasks-from` that reaches them.',
  },
} as const;

export type GapKind = keyof typeof GAP_KINDS;

/** Something that a check did not read, follow or simulate. */
export interface Gap {
  readonly kind: GapKind;
  readonly location: Location;
  /** A sentence. Code is in backticks. */
  readonly cause: string;
}

/** Of gaps of one kind. A system counts once, however many places name it. */
export function countedGaps(gaps: readonly Gap[]): string {
  const [first] = gaps;
  if (!first) return '';
  const [one, many] = GAP_KINDS[first.kind].nouns;
  return counted(first.kind === 'unsimulated' ? new Set(gaps.map(({ cause }) => cause)).size : gaps.length, one, many);
}

export interface CoverageReport {
  /** The files that the rules have read whole. */
  readonly files: readonly string[];
  /** How many tasks those hold, and how many of them some host has reached. */
  readonly tasks: number;
  readonly reachedTasks: number;
  /** By kind, then in file order. */
  readonly unchecked: readonly Gap[];
}

/** Whether a gap fails the run. A file that does not parse or is past a limit does so by its finding. */
export const isFailure = ({ kind }: Gap): boolean => kind === 'crash' || kind === 'unreadable';

export const startOf = (path: string): Location => ({ file: new SourceFile(path, ''), start: 0, end: 0 });

/** Why the rules could make nothing of a file. */
function gapOfFile(workspace: Workspace, { file, document }: CheckedFile): Gap | undefined {
  const { path } = file;
  if (isExcluded(projectFor(workspace, path), path)) return { kind: 'excluded', location: startOf(path), cause: 'It is excluded.' };
  const problems = (workspace.isTooLarge(path) ? workspace.document(path) : document)?.problems ?? [];
  const problem = problems.find(({ kind }) => kind !== 'unquoted-template');
  if (!problem) return undefined;
  const kind = workspace.unreadable.has(path)
    ? 'unreadable'
    : problem.kind === 'vault'
      ? 'encrypted'
      : problem.kind === 'limit'
        ? 'limit'
        : 'broken';
  return {
    kind,
    location: { file, start: problem.start, end: problem.end },
    cause: kind === 'broken' ? 'It is not valid YAML.' : problem.message,
  };
}

/** An import is no step of a plan. A list of data may look like tasks. */
function tasksIn(document: YamlDocument, isReached: (task: Task) => boolean): Task[] {
  const tasks =
    document.root?.kind === 'seq' ? flattenTasks(itemsIn(document)).filter(({ inclusion }) => inclusion?.dynamic !== false) : [];
  const holdsTasks = /\/(tasks|handlers)\//.test(document.file.path) || isPlaybook(document.root) || tasks.some(isReached);
  return holdsTasks ? tasks : [];
}

/** The accounts of one check, or of several together. */
export class Coverage {
  readonly checkedFiles = new Map<string, CheckedFile>();
  readonly checkedRoles = new Set<string>();
  /** The files that a run would load, each with how it is read. */
  readonly metFiles = new Map<string, 'yaml' | 'template'>();
  /** The folders of the roles that are called, each with a place that calls it. */
  readonly metRoles = new Map<string, Location>();
  readonly reached = new Set<Task>();
  /** For each task, whether it was on in some plan; or false where only options kept it off. */
  readonly turnedOn = new Map<Task, boolean>();
  /** The files in `group_vars` and `host_vars` whose values some plan had. */
  readonly plannedVariables = new Set<string>();
  readonly gaps: Gap[] = [];

  /** With `isWanted`, only what `other` says of some files. */
  addAll(other: Coverage, isWanted?: (path: string) => boolean): void {
    for (const [path, file] of other.checkedFiles) if (isWanted?.(path) ?? true) this.checkedFiles.set(path, file);
    for (const gap of other.gaps) if (gap.kind === 'crash' || (isWanted?.(gap.location.file.path) ?? true)) this.gaps.push(gap);
    for (const task of other.reached) this.reached.add(task);
    for (const [task, isOn] of other.turnedOn) if (!this.turnedOn.get(task)) this.turnedOn.set(task, isOn);
    for (const [path, kind] of other.metFiles) if (isWanted?.(path) ?? true) this.metFiles.set(path, kind);
    for (const [path, call] of other.metRoles) if (isWanted?.(call.file.path) ?? true) this.metRoles.set(path, call);
    for (const path of other.plannedVariables) this.plannedVariables.add(path);
    for (const path of other.checkedRoles) this.checkedRoles.add(path);
  }

  get pendingFiles(): [string, 'yaml' | 'template'][] {
    return [...this.metFiles].filter(([path]) => !this.checkedFiles.has(path));
  }

  get pendingRoles(): [string, Location][] {
    return [...this.metRoles].filter(([path]) => !this.checkedRoles.has(path));
  }

  private pendingGaps(workspace: Workspace): Gap[] {
    const excludes = (path: string): boolean => isExcluded(projectFor(workspace, path), path);
    const files = this.pendingFiles.map(([path, kind]): Gap => {
      const location = startOf(path);
      if (excludes(path)) return { kind: 'excluded', location, cause: 'It is excluded.' };
      if (kind === 'template') return { kind: 'foreign', location, cause: 'It is not read as Jinja with the usual delimiters.' };
      return { kind: 'unnamed', location, cause: 'It is loaded, but was not checked.' };
    });
    const roles = this.pendingRoles.map(([path, location]): Gap => {
      const role = projectFor(workspace, location.file.path).role(path);
      const kind = excludes(joinPath(path, 'tasks')) ? 'excluded' : isThirdParty(role) ? 'installed' : 'unnamed';
      return { kind, location, cause: `The role \`${role.name}\` is ${kind === 'excluded' ? kind : 'followed, but not checked'}.` };
    });
    return [...files, ...roles];
  }

  /** A play is planned with what its machines have in common, so the values of single machines and smaller groups are not tried. */
  private inventoryGaps(): Gap[] {
    const files = groupBy(this.checkedFiles.values(), ({ file }) => /\/(group|host)_vars\//.test(file.path));
    const known = new Map<string, boolean>();
    const isRead = (name: string): boolean =>
      !name.startsWith('ansible_') && cached(known, name, () => !!files.get(false)?.some(({ file }) => file.text.includes(name)));
    return (files.get(true) ?? []).flatMap(({ file: { path }, document }) => {
      const name = this.plannedVariables.has(path) ? undefined : [...varsOf(document?.root).keys()].find(isRead);
      return name === undefined ? [] : { kind: 'inventory', location: startOf(path), cause: `No task was tried with its \`${name}\`.` };
    });
  }

  private optionGaps(): Gap[] {
    const off = [...this.turnedOn].filter(([{ node }, isOn]) => !isOn && this.checkedFiles.has(node.file.path));
    return off.map(([{ node }]) => ({
      kind: 'options',
      location: node,
      cause: 'An option or a flag keeps it off in every plan, so only its text is checked.',
    }));
  }

  report(workspace: Workspace): CoverageReport {
    const ofFiles = new Map<string, Gap>();
    const gaps = [...this.pendingGaps(workspace), ...this.inventoryGaps(), ...this.optionGaps()];
    // A task is the same by whichever link its file is included.
    const placeOf = ({ node }: Task): string => `${workspace.realPath(node.file.path)}\0${node.start}`;
    const reached = new Set([...this.reached].map(placeOf));
    const isReached = (task: Task): boolean => reached.has(placeOf(task));
    let [tasks, reachedTasks] = [0, 0];
    for (const [path, checked] of this.checkedFiles) {
      const gap = gapOfFile(workspace, checked);
      if (gap) ofFiles.set(path, gap);
      const all = gap || !checked.document ? [] : tasksIn(checked.document, isReached);
      const left = all.filter((task) => !isReached(task));
      [tasks, reachedTasks] = [tasks + all.length, reachedTasks + all.length - left.length];
      if (left[0])
        gaps.push({
          kind: 'unreached',
          location: left[0].node,
          cause: `No host reaches ${counted(left.length, 'task')}, so only the text is checked.`,
        });
    }
    // What is said of a whole file covers what plans say of places in it.
    const ofPlans = this.gaps.filter(({ kind, location }) => kind === 'crash' || !ofFiles.has(location.file.path));
    const keyOf = ({ kind, location, cause }: Gap): string =>
      kind === 'crash'
        ? cause
        : `${kind}\0${location.file.path}\0${location.start}\0${kind === 'unsimulated' || kind === 'unmanageable' ? cause : ''}`;
    const distinct = new Map([...ofPlans, ...ofFiles.values(), ...gaps].map((gap) => [keyOf(gap), gap]));
    const order = Object.keys(GAP_KINDS);
    const unchecked = [...distinct.values()].sort(
      ({ kind: a, location: x }, { kind: b, location: y }) =>
        order.indexOf(a) - order.indexOf(b) || (x.file.path < y.file.path ? -1 : x.file.path > y.file.path ? 1 : x.start - y.start),
    );
    return { files: [...this.checkedFiles.keys()].filter((path) => !ofFiles.has(path)).sort(), tasks, reachedTasks, unchecked };
  }
}
