import { groupBy } from '../../base/cache';
import { encloses } from '../../base/source';
import type { Setup } from '../../plan/query/setup';
import type { HostPlan } from '../../plan/query/steps';
import type { Role } from '../../project/role';
import { hasYamlExtension } from '../../project/yaml-files';
import { fittingTargets, referencesIn, targetsOf, type FileReference } from '../../semantic/file-references';

/** What the tasks that are skipped name, and what that names in turn. Another option may bring it in. */
export function behindSkippedTasks({ project }: Setup, plans: readonly HostPlan[]): { roles: string[]; files: string[] } {
  const skipped = new Set(plans.flatMap(({ steps }) => steps.flatMap(({ task, verdict }) => (verdict === 'skipped' ? task.node : []))));
  const [roles, files] = [new Set<Role>(), new Set<string>()];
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
