// What other layers may use to read a plan.

export { shareWalks } from '../walk/approach';
export { mayGather } from '../walk/gathering';
export { isFactName } from '../walk/guards';
export { COMMAND_MODULES, commandText } from '../walk/packages';
export { planHost } from '../walk/plan-host';
export type { Fault } from '../scope/fault';
export {
  allConditions,
  bringsNothing,
  conditionsOf,
  isReached,
  mayAct,
  refusedDeed,
  strongest,
  VERDICTS,
  whyUnfollowed,
  type HostPlan,
  type PackageAction,
  type Problem,
  type Run,
  type Step,
  type Unfollowed,
  type Verdict,
  type Visit,
} from '../walk/steps';
export { isCheckedStep, isOwnStep } from '../walk/own-tasks';
