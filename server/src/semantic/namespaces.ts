import type { Location } from '../base/source';
import type { AnyNode } from '../jinja/ast';
import { stringIn, walk } from '../jinja/walk';
import { builtinName } from '../model/task-action';
import { literalArgument, type Task } from '../model/tasks';
import { locate } from '../model/values';
import type { Project } from '../project/project';
import { isInside } from '../base/paths';
import { fittingTargets, literalTarget, targetsOf } from './file-references';
import { fileReferencesIn, filesMentioning } from './files';
import { keyPath, keySpan } from './jinja-uses';
import { occurrencesOf, sitesIn, tasksIn } from './occurrences';

/** What `include_vars` with a `name` makes: one variable whose keys are the variables of a file. */
export interface Namespace {
  readonly name: string;
  readonly task: Task;
}

function findNamespaces(project: Project): Namespace[] {
  return filesMentioning(project, 'include_vars')
    .flatMap((file) => tasksIn(project, file))
    .flatMap((task) => {
      const name = builtinName(task.module) === 'include_vars' ? literalArgument(task, 'name') : undefined;
      return name === undefined ? [] : [{ name, task }];
    });
}

export const namespacesOf = (project: Project): readonly Namespace[] => project.derive(findNamespaces);

export function mayLoad(project: Project, { task }: Namespace, path: string): boolean {
  const { file, start, end } = task.node;
  const references = fileReferencesIn(project, file).filter((each) => each.kind === 'vars' && start <= each.start && each.end <= end);
  const targets = references.flatMap((each) =>
    literalTarget(project, each) === undefined ? [...targetsOf(project, each), ...fittingTargets(project, each)] : targetsOf(project, each),
  );
  return targets.length > 0 ? targets.some((target) => isInside(target, path)) : project.roleOf(path) === project.roleOf(file.path);
}

export interface NamespaceUses {
  /** Each key that is read by name, where that name is written. */
  readonly keys: readonly (Location & { readonly name: string })[];
  /** The other uses and definitions: from there any key may be read, or given. */
  readonly others: readonly Location[];
}

export function usesOfNamespace(project: Project, name: string): NamespaceUses {
  const occurrences = occurrencesOf(project, name);
  const tasks = namespacesOf(project).map(({ task }) => task.arguments.get('name')?.location);
  const keys: (Location & { name: string })[] = [];
  const followed = new Set<string>();
  const idOf = ({ file, start }: Location): string => `${start} ${file.path}`;
  const isIt = (node: AnyNode): boolean => keyPath(node)?.at(-1) === name;
  for (const site of [...new Set(occurrences.map(({ file }) => file))].flatMap((file) => sitesIn(project, file))) {
    const follow = (holder: AnyNode, key: Location | undefined): void => {
      const location = locate(site.template, keySpan(holder) ?? holder);
      if (!location || !occurrences.some((each) => idOf(each) === idOf(location))) return;
      followed.add(idOf(location));
      if (key) keys.push({ file: key.file, start: key.start, end: key.end, name: key.file.slice(key) });
    };
    walk(site.nodes, (node) => {
      const [span, [first]] = [keySpan(node), node.kind === 'call' ? node.args : []];
      if (node.kind === 'test' && /^(un)?defined$/.test(node.name) && isIt(node.input)) follow(node.input, undefined);
      else if (node.kind === 'call' && node.callee.kind === 'attribute' && node.callee.name === 'get' && isIt(node.callee.object)) {
        if (first && stringIn(first)) follow(node.callee.object, locate(site.template, { start: first.start + 1, end: first.end - 1 }));
      } else if (span && 'object' in node && isIt(node.object) && !/^(get|keys|values|items)$/.test(keyPath(node)?.at(-1) ?? ''))
        follow(node.object, locate(site.template, span));
    });
  }
  const isNaming = ({ file, start }: Location): boolean =>
    tasks.some((each) => each?.file === file && each.start <= start && start < each.end);
  return { keys, others: occurrences.filter((each) => !followed.has(idOf(each)) && !isNaming(each)) };
}
