import { meantBy } from '../../model/spelling';
import { isIgnoredByGit, rolesToFetch } from '../../project/third-party';
import { literalTarget, referencesIn } from '../../semantic/file-references';
import type { RuleContext } from '../engine/rule';
import { respell } from '../fixes/fix';

/** Reports the absent roles that are one letter away from one of the project's. Any other may be installed on the controller. */
export function checkRoleNames(context: RuleContext): void {
  const { project } = context;
  for (const reference of context.files.flatMap(({ document }) => (document ? referencesIn(document) : []))) {
    const { kind, name, file, start, end } = reference;
    if (kind !== 'role' || typeof name !== 'string' || literalTarget(project, reference) !== undefined) continue;
    // Whoever clones a role's own repository chooses its folder's name.
    const names = project.roles.flatMap((role) => (role.path === project.root ? [] : role.name));
    const meant = names.includes(name) ? undefined : meantBy(name, names);
    if (meant === undefined || literalTarget(project, { ...reference, name: meant }) === undefined) continue;
    if (project.derive(rolesToFetch).includes(name) || isIgnoredByGit(project, name)) continue;
    const location = { file, start, end };
    context.report({
      location,
      severity: 'warning',
      message: `The project has no role \`${name}\`. Did you mean \`${meant}\`?`,
      fixes: () => respell(location, name, meant),
    });
  }
}
