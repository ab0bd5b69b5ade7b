import { dirName, isInside } from '../../base/paths';
import { type Analysis } from '../../plan/query/analysis';
import { type Setup } from '../../plan/query/setup';
import { projectFor, type Project } from '../../project/project';
import type { Workspace } from '../../project/workspace';
import { looksLikeRole } from '../../project/role';
import { isCopiedIn, isThirdParty } from '../../project/third-party';
import { isDocumentation, isRetired, whyUnused, type Unused } from '../../project/unused';
import { isUnusedTemplate } from '../../semantic/rendered-templates';
import { type Finding } from './findings';
import { SEVERITY_TABLE } from './severity';

// What is left of the findings in code that the project does not own, or never runs.

function isOfThirdParty({ project, path }: Setup): boolean {
  const folder = dirName(path);
  return looksLikeRole(project.workspace, folder) && [isThirdParty, isCopiedIn].some((is) => is(project.role(folder)));
}

/** Somebody else's role is reported only for how the project calls it: no hints, and nothing in tasks that no host gets to. */
export function asCalled({ setup, plans }: Analysis, findings: readonly Finding[]): readonly Finding[] {
  const { role, scenario, callSite } = setup;
  if (scenario.alone || findings.length === 0) return findings;
  // A playbook in such a role's folder is its author's test or example.
  if (!role) return isOfThirdParty(setup) ? [] : findings;
  if (!isThirdParty(role)) return findings;
  const steps = callSite ? plans.flatMap((plan) => plan.steps) : [];
  const isRun = ({ location }: Finding): boolean => {
    const { path } = location.file;
    if (!role.files('tasks').includes(path) && !role.files('handlers').includes(path)) return callSite !== undefined;
    const inFile = steps.filter(({ task }) => task.node.file.path === path);
    const around = inFile.filter(({ task: { node } }) => node.start <= location.start && location.start <= node.end);
    return (around.length > 0 ? around : inFile).some(({ verdict }) => verdict !== 'skipped');
  };
  return findings.filter(
    (finding) => !finding.location.file.path.startsWith(`${role.path}/`) || (finding.severity !== 'hint' && isRun(finding)),
  );
}

const NEVER_RUN: Record<Unused, string> = {
  role: 'Nothing calls this role.',
  'task file': 'Nothing includes this file.',
  template: 'No task names this template.',
  example: 'It is only an example or a test of the role.',
  retired: 'It lies in a folder of retired code.',
  documentation: 'It is only an example in the documentation.',
};

const whyNeverRun = (project: Project, path: string): Unused | undefined =>
  whyUnused(project, path) ?? (isUnusedTemplate(project, path) ? 'template' : undefined);

/** That a file cannot be read fails the check anyway, and that it is unused is the very fault of one for a system. */
const OF_UNUSED_CODE_TOO = new Set(['yaml-syntax', 'unused-os-file']);

/** What is never run breaks nothing: its faults are hints with no guess, and its hints are left out. Whoever names a role or a file in `paths` gets all. */
export function asRun<F extends Finding>(workspace: Workspace, paths: readonly string[], findings: readonly F[]): F[] {
  return findings.flatMap((finding) => {
    const { path } = finding.location.file;
    const project = projectFor(workspace, path);
    const isPart = (named: string): boolean => isDocumentation(project, named) || project.roles.some((role) => isInside(role.path, named));
    const around = paths.filter((named) => isInside(named, path));
    const isKept = around.some(isPart) || OF_UNUSED_CODE_TOO.has(finding.rule) || project.config.rules.has(finding.rule);
    const isPutAway = (): boolean => around.length > 0 && around.every((named) => isRetired(project, named, path));
    const why = isKept ? undefined : isPutAway() ? 'retired' : whyNeverRun(project, path);
    if (why === undefined) return [finding];
    if (finding.severity === 'hint') return [];
    const severity = SEVERITY_TABLE['in a check of the whole project, code that its playbooks never run'];
    return [{ ...finding, severity, message: `${finding.message} ${NEVER_RUN[why]}`, fixes: finding.fixes.filter(({ safe }) => safe) }];
  });
}
