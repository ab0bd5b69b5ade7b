import { baseName } from '../base/paths';
import { homeOfModule } from '../catalog/module-specs';
import { fullModuleName } from '../catalog/modules';
import { str } from '../jinja/python';
import { literalArgument } from '../model/tasks';
import { mapOf, rawValue } from '../model/values';
import type { HostPlan, Step } from '../plan/query/steps';
import { isTestFile, type Project } from '../project/project';
import { requirementFiles, requirementsIn, type Requirement } from '../project/requirements';
import type { PossibleDelta } from './changes';
import { fixedFields } from './residuals/step-fields';

// What Galaxy installs is the same on both sides of a diff, or on neither. So no plan shows what another version of it does.

function pinOf({ node }: Requirement): string {
  const fields = mapOf(node);
  const parts = fields ? ['name', 'src', 'source', 'version'].map((key) => fields.get(key)) : [node];
  return parts.map((part) => part && str(rawValue(part))).join();
}

/** The roles and collections that both versions require, from another source or at another version. */
export function changedRequirements(old: Project, current: Project): Requirement[] {
  const [was = [], is = []] = [old, current].map((project) =>
    requirementFiles(project).flatMap((document) => (isTestFile(project, document.file.path) ? [] : requirementsIn(document))),
  );
  return is.filter((each) => {
    const earlier = was.filter(({ kind, name }) => kind === each.kind && name === each.name);
    const inSameFile = earlier.filter(({ node }) => node.file.path === each.node.file.path);
    return earlier.length > 0 && !(inSameFile.length > 0 ? inSameFile : earlier).map(pinOf).includes(pinOf(each));
  });
}

/** The names of the roles that a step is in or calls. */
function rolesAt({ task, frame }: Step): string[] {
  const called = task.inclusion?.of === 'role' ? literalArgument(task, task.inclusion.argument) : undefined;
  return [...frame.roles.map(({ path }) => baseName(path)), ...(called === undefined ? [] : [called])];
}

function usesCollection({ task, module, frame }: Step, name: string): boolean {
  const folder = `/${name.replace('.', '/')}/roles/`;
  return (
    task.node.file.slice(task.node).includes(`${name}.`) ||
    homeOfModule(task.module) === name ||
    fullModuleName(module)?.startsWith(`${name}.`) === true ||
    frame.roles.some(({ path }) => path.includes(folder))
  );
}

function isUsedBy({ steps, unfollowed }: HostPlan, { kind, name }: Requirement): boolean {
  const uses = (step: Step): boolean => (kind === 'role' ? rolesAt(step).includes(name) : usesCollection(step, name));
  return (
    unfollowed.some((call) => (kind === 'role' ? baseName(call.name) === name : call.name.startsWith(`${name}.`))) ||
    steps.some((step) => uses(step) && fixedFields(step) !== undefined)
  );
}

export function requirementDeltas(plan: HostPlan, changed: readonly Requirement[]): PossibleDelta[] {
  return changed
    .filter((each) => isUsedBy(plan, each))
    .map(({ name, node, version }) => ({
      kind: 'possible',
      of: 'requirement',
      name,
      location: version ?? node,
      isGone: false,
      variables: [],
    }));
}
