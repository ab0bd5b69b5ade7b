import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import { wordPattern } from '../base/words';
import { homeOfModule } from '../catalog/module-specs';
import { fullModuleName } from '../catalog/modules';
import { str } from '../jinja/python';
import { literalRoleName } from '../model/tasks';
import { mapOf, rawValue } from '../model/values';
import type { HostPlan, Step } from '../plan/query/steps';
import { isTestFile, type Project } from '../project/project';
import { requirementFiles, requirementsIn, type Requirement } from '../project/requirements';
import type { PossibleDelta } from './changes';
import { filesReadBy } from './options/changed-files';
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

const isInOrCalls = ({ task, frame }: Step, role: string): boolean =>
  literalRoleName(task) === role || frame.roles.some(({ path }) => baseName(path) === role);

const runsModuleOf = ({ task, module }: Step, collection: string): boolean =>
  homeOfModule(task.module) === collection || fullModuleName(module)?.startsWith(`${collection}.`) === true;

const sourcesOf = perObject((plan: HostPlan) => plan.scope.hostScope.context.setup.project.readAll([...filesReadBy(plan)]));

function isUsedBy(plan: HostPlan, { kind, name }: Requirement): boolean {
  const hasStep = (test: (step: Step) => boolean): boolean => plan.steps.some((step) => test(step) && fixedFields(step) !== undefined);
  if (kind === 'role') return plan.unfollowed.some((call) => baseName(call.name) === name) || hasStep((step) => isInOrCalls(step, name));
  const word = wordPattern(name);
  return sourcesOf(plan).some(({ text }) => text.search(word) >= 0) || hasStep((step) => runsModuleOf(step, name));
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
