import { fileAndLine } from '../../base/paths';
import type { Location } from '../../base/source';
import type { Analysis } from '../../plan/query/analysis';
import type { Project } from '../../project/project';
import type { Workspace } from '../../project/workspace';
import { analyseForReview, analyseLike, analyseVersion } from '../../review/counterpart';
import type { Diff } from '../../review/diff';
import { gapNotes } from '../../review/gaps';
import { targetMove } from '../../review/moves';
import { countBreaks, headline, sectionsOf, type Line } from '../../review/report';
import { diffTargets, diffVersions } from '../../review/versions';
import type { ChangeView, Comparison, ComparisonView, Place } from './messages';
import { placeOf } from './places';

const CHANGES = { '+': 'added', '−': 'removed', '~': 'changed', '✗': 'breaks', '?': 'possible' } as const;
const MAX_PATCH_LINES = 14;

/** Lines of another version of a file lead nowhere. */
function placeIn(workspace: Workspace, location: Location | undefined): Place | undefined {
  return location && workspace.source(location.file.path)?.text === location.file.text ? placeOf(location) : undefined;
}

function viewOf({ workspace, root }: Project, before: string, after: string, diff: Diff, isMove: boolean): ComparisonView {
  const files: ComparisonView['files'][number][] = [];
  const changeOf = ({ mark, subject, detail, patch, location, delta }: Line): ChangeView => {
    const lines = patch?.trimEnd().split('\n') ?? [];
    const hasTexts = delta.kind === 'file' && delta.before !== delta.after;
    return {
      change: CHANGES[mark],
      label: subject,
      // One rule often says the same of several tasks.
      detail: delta.kind === 'finding' && location ? [...detail, ` (${fileAndLine(root, location)})`] : detail,
      place: placeIn(workspace, delta.location),
      patch: patch && [...lines.slice(0, MAX_PATCH_LINES), ...(lines.length > MAX_PATCH_LINES ? ['…'] : [])].join('\n'),
      file: hasTexts ? files.push({ dest: subject, before: delta.before ?? '', after: delta.after ?? '' }) - 1 : undefined,
    };
  };
  const sections = sectionsOf(diff).map(({ kind, title, count, groups }) => ({
    title,
    count: kind === 'break' ? countBreaks(diff.hosts) : count,
    groups: groups.map(({ hosts, under, lines }) => ({
      where: diff.hosts.length > 1 || under.length > 0 ? [hosts, ...under] : [],
      changes: lines.map(changeOf),
    })),
  }));
  const notes = [...diff.notes, ...gapNotes({ problems: diff.problems, before, after }, root)];
  return { before, after, headline: headline(diff, isMove), notes, sections, files };
}

/** `atRef` is the project as it was at the ref of a comparison with git. It yields after each plan. */
export function* comparisonView(analysis: Analysis, comparison: Comparison, atRef: Workspace | undefined): Generator<void, ComparisonView> {
  const { setup } = analysis;
  const { project } = setup;
  if (comparison.of === 'git') {
    const isChosen = setup.hostSource === 'chosen';
    const scenario = isChosen ? setup.scenario : { ...setup.scenario, hosts: undefined };
    const current = isChosen ? analysis : analyseForReview(setup, scenario);
    const diff = yield* diffVersions(atRef && analyseVersion(atRef, current.setup), current, scenario);
    return viewOf(project, comparison.before, 'the working tree', diff, false);
  }
  const { of, before, after } = comparison;
  if (of === 'entryPoints')
    return viewOf(
      project,
      before,
      after,
      yield* diffTargets(analyseLike(setup, setup, before), analyseLike(setup, setup, after), setup.scenario),
      false,
    );
  const move = yield* of === 'hosts'
    ? targetMove(setup, { ...setup.scenario, ansible: setup.semantics.version, hosts: [before], limit: undefined }, { host: after })
    : targetMove(setup, { ...setup.scenario, ansible: before }, { ansible: after });
  return viewOf(project, move.before, move.after, move, true);
}
