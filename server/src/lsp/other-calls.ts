import { perObject } from '../base/cache';
import { Analysis } from '../plan/query/analysis';
import { projectFor } from '../project/project';
import { checking } from '../rules/engine/check';
import { filterFindings } from '../rules/engine/filter';
import { mergeChecks } from '../rules/engine/merging';
import type { Finding } from '../rules/engine/rule';
import { checkerOf } from './checker';
import type { Server } from './server';
import { inSlices } from './slices';

/** What a role's other calls, and the notifiers of its handlers, add to an open file's findings. Each takes a plan, so they come last. */
class OtherCalls {
  private readonly running = new Map<string, { readonly generation: number; readonly result: Promise<Finding[] | undefined> }>();
  private readonly last = new Map<string, readonly Finding[]>();

  constructor(private readonly server: Server) {
    server.on('closed', (path) => [this.running, this.last].forEach((each) => each.delete(path)));
  }

  hadFindings(path: string): boolean {
    return this.last.has(path);
  }

  /** What they found last stays on screen until they are checked again, so that nothing flickers. */
  addedTo(path: string, findings: readonly Finding[]): readonly Finding[] {
    const last = this.last.get(path);
    return last ? mergeChecks([findings, filterFindings(projectFor(this.server.workspace, path), last)]) : findings;
  }

  /** With those of the first call. Undefined if something changes before it is done. */
  check(path: string): Promise<Finding[] | undefined> {
    const { generation } = this.server;
    const known = this.running.get(path);
    const result = known?.generation === generation ? known.result : this.run(path, generation);
    this.running.set(path, { generation, result });
    return result;
  }

  private async run(path: string, generation: number): Promise<Finding[] | undefined> {
    const giveUp = (): boolean => generation !== this.server.generation;
    const first = await checkerOf(this.server).check(path);
    if (!first || giveUp()) return undefined;
    const checks = first.analysis instanceof Analysis ? (await inSlices(this.checkEach(path), giveUp))?.value : [];
    if (!checks) return undefined;
    const all = mergeChecks([first.findings, ...checks]);
    const added = all.filter((finding) => !first.findings.includes(finding));
    if (added.length > 0) this.last.set(path, added);
    else this.last.delete(path);
    return all;
  }

  private *checkEach(path: string): Generator<void, Finding[][]> {
    const checks: Finding[][] = [];
    for (const analysis of this.server.session.furtherAnalyses(path)) {
      checks.push(yield* checking(analysis, checkerOf(this.server).options(path)));
      if (!analysis.isCurrent) return yield* this.checkEach(path);
    }
    return checks;
  }
}

export const otherCallsOf = perObject((server: Server) => new OtherCalls(server));
