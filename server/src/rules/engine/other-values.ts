import { baseName } from '../../base/paths';
import { Dict } from '../../jinja/values';
import { dependsOnSystem, type Provenance } from '../../plan/query/provenance';
import { isUsersLevel, type Scope } from '../../plan/query/scope';
import type { Setup } from '../../plan/query/setup';
import type { Fault } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import { faultOf, provenanceOfFault } from '../visits/faults';
import type { Occurrence } from './host-report';

// Whether a real run may have other values than those over which a task fails in its plan.

/** Whether a task has a fault of some kind, and what went into it passes a test. Tracing that is dear, so it comes last. */
function restsOn(
  { step, run }: Occurrence,
  isOfKind: (fault: Fault) => boolean,
  test: (read: Provenance, scope: Scope) => boolean,
): boolean {
  const fault = step && run && faultOf({ step, run });
  return !!step && !!run && !!fault && isOfKind(fault) && test(provenanceOfFault(step, run, fault), run.scope);
}

const isLack = ({ kind, error }: Fault): boolean => kind === 'guard' || kind === 'missing-file' || error?.kind === 'undefined';

function hasUnreadVariables({ hostScope: { unreadVariables, playDefinition, play } }: Scope): boolean {
  return unreadVariables.length > 0 || (playDefinition?.varsFiles.length ?? 0) > play.filter(({ level }) => level === 'vars file').length;
}

/** Whether it fails over what a variable lacks, and variables that nobody can read may define it otherwise. */
export function mayBeReplaced({ inventory }: Setup, occurrence: Occurrence): boolean {
  if (!occurrence.run || !(inventory?.inventory.dynamic || hasUnreadVariables(occurrence.run.scope))) return false;
  return restsOn(
    occurrence,
    isLack,
    (read, scope) => !dependsOnSystem(read) && [...read.options].some((name) => isUsersLevel(scope.binding(name)?.level)),
  );
}

/** A project may install its `ansible.cfg`, or keep one for each environment. */
function mergesElsewhere(project: Project): boolean {
  const paths = [...project.files, ...project.roles.flatMap(({ templateFiles }) => templateFiles)];
  const settings = project.consultAll(paths.filter((path) => baseName(path).includes('ansible.cfg')));
  return !project.ansibleConfig?.file && settings.some(({ text }) => /^hash_behaviour *[=:] *merge/m.test(text));
}

/** Whether it fails over a key of a mapping that hides another. */
export function mayBeMerged({ project }: Setup, occurrence: Occurrence): boolean {
  const hidesMapping = (scope: Scope, name: string): boolean =>
    scope.bindings(name).filter(({ definition }) => definition.value instanceof Dict).length > 1;
  return restsOn(
    occurrence,
    ({ error }) => error?.undefined?.container instanceof Dict && project.derive(mergesElsewhere),
    ({ variables }, scope) => [...variables].some((name) => hidesMapping(scope, name)),
  );
}

/** Whether it fails over the host's groups, where nobody has chosen those and it stands for no particular machine. */
export function needsOtherGroups({ scenario }: Setup, occurrence: Occurrence): boolean {
  const scope = occurrence.run?.scope;
  if (!scope || scenario.groups !== undefined || scope.hostScope.machine !== undefined) return false;
  // No list has keys, whatever is in it.
  const isOfValue = ({ kind, error }: Fault): boolean =>
    kind !== 'module' && !(Array.isArray(error?.undefined?.container) && typeof error.undefined.key === 'string');
  return restsOn(occurrence, isOfValue, (read) => read.variables.has('group_names') && !dependsOnSystem(read));
}
