import { groupBy } from '../../base/cache';
import { encloses } from '../../base/source';
import { firstUnknown } from '../../jinja/python';
import { fitsParts, literalParts } from '../../model/name-pattern';
import { argumentTexts, UNKNOWN_PART } from '../../plan/query/effects';
import type { Setup } from '../../plan/query/setup';
import { whyUnfollowed, type HostPlan, type Run, type Step } from '../../plan/query/steps';
import type { Role } from '../../project/role';
import { hasYamlExtension } from '../../project/yaml-files';
import { fittingTargets, referencesIn, targetsOf, type FileReference } from '../../semantic/file-references';
import { filesSpeltBy, nameArgumentOf } from './file-reach';

// Files that a real run may take in, though the plans have not.

const tookNothing = ({ task, verdict, runs }: Step): boolean =>
  verdict === 'skipped' || (task.inclusion !== undefined && runs.some(whyUnfollowed));

/** An include whose name is all template, and is not known. */
const mayCallAnyRole = ({ task: { inclusion, args }, runs }: Step): boolean =>
  inclusion?.of === 'role' && runs.some(whyUnfollowed) && literalParts(args.get(inclusion.argument)).join('') === '';

/** What skipped tasks and unfollowed includes name, and what that names in turn. Another option may bring it in. */
export function behindSkippedTasks({ project }: Setup, plans: readonly HostPlan[]): { roles: string[]; files: string[] } {
  const skipped = new Set(plans.flatMap(({ steps }) => steps.filter(tookNothing).map(({ task }) => task.node)));
  const [roles, files] = [new Set<Role>(plans.some(({ steps }) => steps.some(mayCallAnyRole)) ? project.roles : []), new Set<string>()];
  const referencesAt = (path: string): readonly FileReference[] => {
    const document = hasYamlExtension(path) ? project.load(path) : undefined;
    return document ? referencesIn(document) : [];
  };
  const waiting = new Set(
    [...groupBy(skipped, ({ file }) => file.path)].flatMap(([path, nodes]) =>
      referencesAt(path).filter((reference) => nodes.some((node) => encloses(node, reference))),
    ),
  );
  for (const reference of waiting) {
    for (const path of [...targetsOf(project, reference), ...(reference.kind === 'role' ? fittingTargets(project, reference) : [])]) {
      const role = reference.kind === 'role' ? project.roleOf(path) : undefined;
      if (role) roles.add(role);
      else if (project.workspace.isFile(path)) files.add(path);
      for (const next of role?.yamlFiles ?? (reference.kind === 'tasks' ? [path] : []))
        for (const each of referencesAt(next)) waiting.add(each);
    }
  }
  return { roles: [...roles].map(({ path }) => path), files: [...files] };
}

/** The project's files that fit a name which only a real run knows in full, such as `{{ checkout }}/conf/app.ini`. */
export function behindOpenNames({ project }: Setup, plans: readonly HostPlan[]): string[] {
  const names = new Set(
    plans.flatMap(({ steps }) =>
      steps.flatMap((step) => {
        const argument = step.task.inclusion?.of === 'role' ? undefined : nameArgumentOf(step.task);
        const isOpen = ({ args }: Run): boolean => firstUnknown(args?.get(argument ?? '') ?? null) !== undefined;
        return argument === undefined ? [] : step.runs.filter(isOpen).flatMap((run) => argumentTexts(step, run, argument));
      }),
    ),
  );
  const patterns = [...names].map((name) => name.replace(/\/+/g, '/').split(UNKNOWN_PART)).filter((parts) => /\w/.test(parts.at(-1) ?? ''));
  return patterns.length === 0 ? [] : project.files.filter((path) => patterns.some((parts) => fitsParts(parts, path)));
}

/** The files that a task's name leads to, wherever they lie in the project, and that no plan looks into. */
export const belowSpeltNames = (plans: readonly HostPlan[]): string[] => [
  ...new Set(plans.flatMap(({ steps }) => steps.flatMap(filesSpeltBy))),
];
