import { groupBy, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { Unknown, weightier, type Cause } from '../../jinja/unknown';
import { NO_VARS, tableOf, type VarTable } from '../../model/variables';
import { unknownItem } from '../scope/loops';
import type { Scope } from '../scope/scope';
import { type Included, type Run, type Step } from './steps';

/** One walk through what an include brings in. */
export interface Pass {
  readonly run: Run;
  readonly included: Included;
  readonly loopVariables: VarTable;
  /** Why it may not happen. */
  readonly doubt: Cause | undefined;
  /** It stands for any number of walks. */
  readonly isRepeated: boolean;
}

const MAX_VAGUE_PASSES = 3;
const ANY_ITEM: Cause = { kind: 'result', text: 'an earlier loop' };

const withoutLoopNames = perObject((locals: VarTable) =>
  tableOf([...locals.values()].filter(({ name }) => name !== 'ansible_loop_var' && name !== 'ansible_index_var')),
);

function handedDown({ locals, hostScope }: Scope): VarTable {
  return hostScope.context.setup.semantics.includesSeeLoopNames ? locals : withoutLoopNames(locals);
}

/** One for each item of the loop. But many that are in doubt, or that nobody will look at, become one for each file or role. */
export function passesOf({ task: { loop }, frame, runs }: Step, isLean: boolean): Pass[] {
  const passes = collect(runs, (run) =>
    (run.included ?? []).map((included): Pass => {
      const doubt = weightier(run.doubt, run.outcomeDoubt);
      return {
        run,
        included,
        doubt,
        loopVariables: loop ? handedDown(run.scope) : NO_VARS,
        isRepeated: run.item instanceof Unknown && doubt !== undefined,
      };
    }),
  );
  const vague = passes.filter(({ doubt }) => isLean || doubt !== frame.doubt);
  if (!loop || vague.length <= MAX_VAGUE_PASSES) return passes;
  const targetOf = ({ included }: Pass): unknown => (included.kind === 'role' ? included.role : included.path);
  const alike = groupBy(vague, targetOf);
  return passes.flatMap((pass) => {
    const group = alike.get(targetOf(pass)) ?? [];
    if (group.length === 1 || !group.includes(pass)) return pass;
    const doubt = pass.doubt ?? ANY_ITEM;
    return pass === group[0] ? { ...pass, doubt, loopVariables: unknownItem(loop, doubt).variables, isRepeated: true } : [];
  });
}
