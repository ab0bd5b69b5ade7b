import { perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { namesInFile } from '../../catalog/names/in-files';
import type { NameKind } from '../../catalog/names/lookup';
import { TextCache } from '../../jinja/cache';
import type { RuleContext, Visit } from '../engine/rule';
import { actingVisitsTo, PATH_KEYS, textArgument, WRITERS } from '../visits/arguments';
import { linesWrittenBy } from '../visits/lines';
import { reportMissing, type Wording } from './report';
import { mayBeProvidedElsewhere } from './supplied-elsewhere';
import { needInLine, statusOf, usesOf, type Need, type Use } from './uses';

// The names in the files that a task writes. The task succeeds, and the program that reads the file fails.

const patternsFor = new TextCache(namesInFile, 200_000);

interface Named extends Need {
  readonly kind: NameKind;
}

function namesWrittenBy(visit: Visit): readonly Named[] {
  const dest = textArgument(visit.run, ...PATH_KEYS) ?? '';
  const patterns = patternsFor.get(dest);
  // Nothing reads another family's file, which has a finding of its own.
  if (patterns.length === 0 || statusOf('path', dest, visit.plan.host).instead.length > 0) return [];
  return collect(linesWrittenBy(visit), (line) =>
    collect(patterns, ([kind, pattern]) => needInLine(line, pattern.exec(line.text)?.[1]).map((need) => ({ ...need, kind }))),
  );
}

const writersOf = perObject((context: RuleContext) => {
  const writers = new Map<Visit, readonly Named[]>();
  for (const visit of actingVisitsTo(context, ...WRITERS)) {
    const names = context.wantsLinesOf(visit.step) ? namesWrittenBy(visit) : [];
    if (names.length > 0) writers.set(visit, names);
  }
  return writers;
});

export function usesInFiles(context: RuleContext, kind: NameKind): Use[] {
  const writers = writersOf(context);
  return usesOf(context, kind, (visit) => writers.get(visit)?.filter((each) => each.kind === kind) ?? [], [...writers.keys()]);
}

/** For names that a program needs after the run, so that any task may still bring them. `judge` sees each use with all the plan behind it. */
export function reportMissingLater(context: RuleContext, uses: readonly Use[], judge: (use: Use) => Wording | undefined): void {
  reportMissing(context, uses, (use) => {
    const wording = mayBeProvidedElsewhere(context, use) ? undefined : judge({ ...use, step: { ...use.step, before: use.plan.log } });
    return wording && { outcome: 'Does not work', atMost: 'warning', ...wording, canDoWithout: false };
  });
}
