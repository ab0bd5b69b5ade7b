import type { Host } from '../../catalog/hosts';
import { NO_VARS } from '../../model/variables';
import type { CallSite } from '../../project/call-sites';
import type { Role } from '../../project/role';
import { stateAtCallSite } from './approach';
import type { Assumption } from '../variants/assumptions';
import { enterCallSite } from './call-entry';
import type { PlanContext } from './context';
import { enterRole, type Frame } from '../scope/frame';
import { assumedVariables } from '../scope/play-scope';
import { hostVariant } from '../setup/host-choice';
import { callSiteOn } from '../setup/setup';
import { HostRun, initialState } from './host-run';
import { walkPlaybook } from './plays';
import type { HostPlan } from './steps';
import { Walker } from './walker';

function walkRole(run: HostRun, role: Role, callSite: CallSite | undefined, ownOnly: boolean): Frame {
  const { context, playFrame } = run;
  const { tasksFrom } = context.setup;
  const frame = callSite
    ? enterCallSite(run, callSite)
    : enterRole(playFrame, context.roleRun(role, undefined, { tasks: tasksFrom }, playFrame), undefined, NO_VARS);
  if (!frame.role) return frame;
  if (callSite && run.state.assumptions.length > 0) run.state.append(assumedVariables(run.state.assumptions));
  const walker = new Walker(run, undefined, ownOnly);
  if (run.state.completed.has(frame.role.key))
    run.state.completed = new Map([...run.state.completed].filter(([key]) => key !== frame.role?.key));
  walker.role(frame.role, frame);
  walker.handlers.finish(frame.role);
  return frame;
}

/**
 * Plans the setup's role or playbook on one host. `assumptions` change options, groups or the host itself, to look behind the defaults.
 * With `arrivedAs`, the host starts from what that one has at the call site: the plan is then only an estimate, and much quicker.
 */
export function planHost(context: PlanContext, host: Host, assumptions: readonly Assumption[] = [], arrivedAs?: Host): HostPlan {
  const { role, path } = context.setup;
  const callSite = callSiteOn(context.setup, arrivedAs ?? host);
  const changed = assumptions.reduce(
    (each, { kind, name }) =>
      hostVariant(each, { selinux: kind === 'selinux' ? 'disabled' : undefined, arch: kind === 'arch' ? name : undefined }),
    host,
  );
  const state = callSite ? stateAtCallSite(context, arrivedAs ?? changed, callSite) : initialState(context, changed);
  state.assumptions = assumptions;
  state.gathered = role !== undefined || !context.setup.project.workspace.isFile(path);
  state.ended = state.roleEnded = state.blockLeft = undefined;
  const run = new HostRun(context, changed, state);
  const ownOnly = context.options.ownOnly ?? assumptions.length > 0;
  const frame = role && walkRole(run, role, callSite, ownOnly);
  if (!role) walkPlaybook(new Walker(run, undefined, ownOnly), path, () => false);
  return {
    host: changed,
    steps: run.steps,
    log: state.log,
    scope: run.scope(frame ?? run.playFrame),
    problems: run.problems,
    plays: run.plays,
    unfollowed: run.unfollowed,
    assumptions: state.assumptions,
  };
}
