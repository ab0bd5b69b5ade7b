import { baseName } from '../../base/paths';
import type { Fault } from '../scope/fault';
import type { HostRun, Refusal } from './host-run';
import { strongest, type Run, type Step } from './steps';

// A dynamic include loads its file or role, with all that this imports, before any of it runs. What Ansible refuses there fails the include.

function faultOf({ location, reason, aborts }: Refusal): Fault {
  const message = `${baseName(location.file.path)} cannot be loaded: ${reason.replace(/\.$/, '')}`;
  return { kind: 'refused', phase: 'action', message, location, aborts };
}

/** Marks an include whose walk began at `time` as failing. True if the host then goes to a `rescue`; the walk is taken back for that. */
export function failInclude({ steps, state }: HostRun, step: Step, time: number, refusals: ReadonlyMap<Run, Refusal>): boolean {
  const runs = step.runs.map((run): Run => {
    const refusal = refusals.get(run);
    return refusal ? { ...run, fault: faultOf(refusal), verdict: (run.doubt ?? run.outcomeDoubt) ? 'depends' : 'fails' } : run;
  });
  const deciding = strongest(runs) ?? step.deciding;
  const onFailure = step.frame.rescued && !runs.some(({ fault }) => fault?.aborts) ? 'rescued' : 'stops';
  const at = steps.lastIndexOf(step);
  steps[at] = { ...step, runs, deciding, verdict: deciding.verdict, onFailure };
  if (deciding.verdict !== 'fails' || onFailure !== 'rescued') return false;
  steps.length = at + 1;
  for (const history of [state.facts, state.includedVars]) history.undo(time, () => false);
  state.log = step.before;
  return true;
}
