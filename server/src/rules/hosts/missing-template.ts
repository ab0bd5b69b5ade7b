import { cached, perObject } from '../../base/cache';
import { isAbsolutePath, shownName } from '../../base/paths';
import { absentFileOf } from '../../plan/query/sources';
import { mayAct } from '../../plan/query/steps';
import { isGenerated } from '../../project/made-files';
import { isTestFile, type Project } from '../../project/project';
import { isYetToFetch } from '../../project/third-party';
import { referencesInSite } from '../../semantic/file-references';
import type { RuleContext, Visit } from '../engine/rule';
import { soundPeers } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';
import { isLeftToUsers } from './supplied-files';

// The files that a template includes, or a lookup reads.

interface Miss extends Visit {
  readonly names: readonly string[];
}

/** Ansible's search path may be longer than a plan knows, and tasks and users add files of their own. */
function mayBeSupplied(project: Project, name: string): boolean {
  const ending = `/${name.replace(/^(\.\.?\/)+/, '')}`;
  const hasNamesake = !isAbsolutePath(name) && project.files.some((path) => path.endsWith(ending));
  return hasNamesake || isYetToFetch(project, name) || isGenerated(project, name);
}

const templatesNamed = perObject(({ sites }: RuleContext) => sites.find(referencesInSite).filter(({ kind }) => kind === 'templates'));

const wordMisses = (all: readonly Miss[]): string =>
  `there is no file ${codeList(new Set(all.flatMap(({ names }) => names.map(shownName))), 'or')}. Add it, or correct the name`;

/** Reports a file of which other hosts have a counterpart, and a template whose name is written out. */
export function checkFilesRead(context: RuleContext): void {
  const supplied = new Map<string, boolean>();
  for (const visit of context.visits) {
    const names = mayAct(visit.run) ? absentFileOf(visit.step, visit.run) : undefined;
    if (!names) continue;
    const isByHost = soundPeers(context, visit).some(({ step, run }) => run.item === visit.run.item && !absentFileOf(step, run));
    // An example leaves its templates to whoever copies it.
    if (!isByHost && isTestFile(context.project, visit.step.task.node.file.path)) continue;
    const written = templatesNamed(context).find(({ name }) => name === names[0]);
    if ((!isByHost && !written) || names.some((name) => cached(supplied, name, () => mayBeSupplied(context.project, name)))) continue;
    if (!isByHost && names.some((name) => isLeftToUsers(context, name))) continue;
    const location = written ? { file: written.file, start: written.start, end: written.end } : visit.step.task.moduleLocation;
    reportFailure(context, { ...visit, names }, isByHost ? 'error' : 'warning', wordMisses, { location });
  }
}
