import { touches, type Span } from '../base/source';
import { varsOf } from '../model/variables';
import type { Analysis } from '../plan/query/analysis';
import { packageMapsOf } from '../plan/query/explain-package';
import type { Setup } from '../plan/query/setup';
import type { HostPlan } from '../plan/query/steps';
import { isTemplateFile } from '../project/template-files';
import type { YamlDocument, YamlNode } from '../yaml/nodes';
import type { Cursor } from './cursor';
import type { Session } from './session';

/** The plans that an answer is made from. */
export interface ReadyPlans {
  readonly setup: Setup;
  readonly plans: readonly HostPlan[];
  /** The version of the file that was planned. Undefined for a template. */
  readonly planned: YamlDocument | undefined;
  /** `outdated`: an edit since may have changed them. `partial`: some hosts are not planned yet. */
  readonly state: 'valid' | 'outdated' | 'partial';
}

function readyOf({ setup, ready }: Analysis, path: string): ReadyPlans {
  const planned = isTemplateFile(path) ? undefined : setup.project.load(path);
  return { setup, plans: [...ready], planned, state: ready.length < setup.hosts.length ? 'partial' : 'valid' };
}

/** Waits for every host. */
export function currentPlans(session: Session, path: string): ReadyPlans | undefined {
  const analysis = session.analysisFor(path);
  return analysis?.plans && readyOf(analysis, path);
}

/** The part of `now` that differs from `before`, without the blanks around it. */
function changedSpan(before: string, now: string): Span {
  let [start, fromEnd] = [0, 0];
  const shorter = Math.min(before.length, now.length);
  while (start < shorter && before[start] === now[start]) start++;
  while (fromEnd < shorter - start && before[before.length - 1 - fromEnd] === now[now.length - 1 - fromEnd]) fromEnd++;
  const text = now.slice(start, now.length - fromEnd);
  return { start: start + text.length - text.trimStart().length, end: start + text.trimEnd().length };
}

const written = (node: YamlNode | undefined): string | undefined => node?.file.slice(node);

/** Whether the edits to the cursor's file leave the variables at the cursor as they were planned. */
function survivesEdits({ plans, planned }: ReadyPlans, cursor: Cursor, purpose: Purpose): boolean {
  if (!planned || planned.file.text === cursor.file.text) return true;
  const root = cursor.document?.root;
  if (root?.kind === 'map') {
    const [before, now] = [varsOf(planned.root), varsOf(root)];
    const maps = new Set(
      plans
        .slice(0, 1)
        .flatMap(packageMapsOf)
        .map(({ definition }) => definition.name),
    );
    const isHarmless = (name: string): boolean => maps.has(name) || (purpose === 'completion' && name === cursor.keys[0]);
    return [...before.keys(), ...now.keys()].every(
      (name) => isHarmless(name) || written(before.get(name)?.node) === written(now.get(name)?.node),
    );
  }
  const around = purpose === 'completion' && cursor.owner?.kind === 'task' ? cursor.owner.node : cursor.site?.location;
  const { start, end } = changedSpan(planned.file.text, cursor.file.text);
  return around !== undefined && touches(cursor.toCurrent(around), start) && touches(cursor.toCurrent(around), end);
}

export type Purpose = 'completion' | 'hover';

/** The last whole plans of each open file. Planning takes longer than a keystroke, so answers come from these where that is sound. */
export class PlanMemory {
  private readonly byPath = new Map<string, { ready: ReadyPlans; revision: number; trusted: boolean }>();

  constructor(private readonly session: Session) {}

  /** Keeps an analysis, if it is current and whole. */
  remember(path: string, analysis: Analysis): void {
    if (!analysis.isCurrent || analysis.ready.length < analysis.setup.hosts.length) return;
    const ready = readyOf(analysis, path);
    // A role answers with its maps as they are now, so they are asked for before the next edit.
    ready.plans.forEach(packageMapsOf);
    this.byPath.set(path, { ready, revision: analysis.revision, trusted: true });
  }

  forget(path: string): void {
    this.byPath.delete(path);
  }

  /** After a change of settings or of files on disk. */
  distrust(): void {
    for (const kept of this.byPath.values()) kept.trusted = false;
  }

  /** The best that there is without waiting. Undefined for a file that is not Ansible's. */
  at(cursor: Cursor, purpose: Purpose): ReadyPlans | undefined {
    const { path } = cursor.file;
    const analysis = this.session.analysisFor(path);
    if (analysis) this.remember(path, analysis);
    const kept = this.byPath.get(path);
    if (!analysis || !kept) return analysis && readyOf(analysis, path);
    if (kept.ready.setup === analysis.setup) return kept.ready;
    const editedHereOnly = kept.trusted && this.session.workspace.changedSince(kept.revision).every((each) => each === path);
    return editedHereOnly && survivesEdits(kept.ready, cursor, purpose) ? kept.ready : { ...kept.ready, state: 'outdated' };
  }
}
