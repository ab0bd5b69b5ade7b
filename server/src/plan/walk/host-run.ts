import type { Location } from '../../base/source';
import { asSentence } from '../../base/words';
import type { Host } from '../../catalog/hosts';
import type { Cause } from '../../jinja/unknown';
import type { Play } from '../../model/playbook';
import type { Task } from '../../model/tasks';
import type { Project } from '../../project/project';
import type { YamlDocument } from '../../yaml/nodes';
import type { PlanContext } from './context';
import type { Frame } from '../scope/frame';
import { HostState } from './host-state';
import type { Layer } from '../scope/layers';
import { Scope } from '../scope/scope';
import { anything } from '../scope/shared-unknowns';
import { withAncestors } from '../scope/play-scope';
import { inventoryName, hostScopeOf, type Reads, type HostScope } from '../scope/host-scope';
import { groupsOn } from '../setup/setup';
import { refusedDeed, type Problem, type Step, type Unfollowed } from './steps';

/** Why the tasks that follow are not run: a failure on its way to a `rescue`, or a `meta` task. */
export type Halt = 'failure' | 'end_role' | 'end_host' | 'limit';

export interface Refusal extends Pick<Problem, 'location' | 'reason'> {
  readonly aborts: boolean;
}

type Details = Partial<Pick<Refusal, 'aborts'> & Pick<Problem, 'stepsBefore' | 'tooEarly' | 'unseen'>>;

export function initialState(context: PlanContext, host: Host): HostState {
  const { inventory } = context.setup;
  const groups = groupsOn(context.setup, host);
  const listed = inventory?.inventory.hosts.get(inventoryName(context, host) ?? '')?.groups ?? [];
  const state = new HostState(context.assigned);
  state.groups = new Map(withAncestors(context, [...groups, ...listed]).map((group) => [group, undefined]));
  return state;
}

/** One host on its way through a plan. */
export class HostRun {
  readonly steps: Step[] = [];
  readonly problems: Problem[] = [];
  readonly plays = new Set<Play>();
  readonly unfollowed: Unfollowed[] = [];
  halt: Halt | undefined;
  /** Set inside a dynamic include: what Ansible refuses on loading its file or role. */
  refusals: Refusal[] | undefined;
  playFrame: Frame;
  private playVars: readonly Layer[] = [];
  private hostScope: HostScope | undefined;

  constructor(
    readonly context: PlanContext,
    readonly host: Host,
    readonly state: HostState,
    /** Given on the way to a role, where only what tasks leave behind matters, and is cached. */
    readonly reads?: Reads,
  ) {
    this.playFrame = context.rootFrame;
  }

  get project(): Project {
    return this.context.setup.project;
  }

  scope(frame: Frame, task?: Task): Scope {
    const { context, host, state, playFrame, playVars, reads } = this;
    this.hostScope ??= hostScopeOf({ context, host, state, playFrame, playVars, reads });
    return new Scope(this.hostScope, frame, state.time, task);
  }

  /** For the parts of the state that scopes do not follow by themselves. */
  update(
    changes: Partial<
      Pick<HostState, 'groups' | 'unknownGroup' | 'addedFacts' | 'gathered' | 'someUngathered' | 'uncertain' | 'assumptions' | 'exposed'>
    >,
  ): void {
    Object.assign(this.state, changes);
    this.hostScope = undefined;
  }

  setPlay(frame: Frame, playVars: readonly Layer[]): void {
    this.playFrame = frame;
    this.playVars = playVars;
    this.hostScope = undefined;
  }

  load(path: string): YamlDocument | undefined {
    this.reads?.files.add(path);
    return this.project.load(path);
  }

  report(
    kind: Problem['kind'],
    location: Location,
    text: string,
    { aborts = true, stepsBefore = 0, tooEarly, unseen }: Details = {},
  ): void {
    const reason = asSentence(text);
    const isIncluded = this.refusals !== undefined;
    const message = kind === 'refused' ? `Ansible refuses to ${refusedDeed({ isIncluded, stepsBefore })}: ${reason}` : text;
    if (kind === 'refused') this.refusals?.push({ location, reason, aborts });
    if (!this.problems.some((each) => each.location.start === location.start && each.message === message))
      this.problems.push({ kind, location, reason, message, isIncluded, stepsBefore, tooEarly, unseen });
  }

  /** For what Ansible reads only as a play starts. The plays before it have run by then. */
  refusePlay(location: Location, text: string, tooEarly?: string): void {
    this.report('refused', location, text, { stepsBefore: this.steps.length, tooEarly });
  }

  /** After something that may have set `names` to anything. */
  forget(cause: Cause, names: Iterable<string>): void {
    const value = anything(cause);
    this.state.assign(
      'facts',
      [...names].map((name) => ({ name, value })),
      cause,
    );
  }

  /** After something that could not be followed: it may have set `names`, and may have defined any other. */
  loseTrack(cause: Cause, names: Iterable<string> = []): void {
    this.forget(cause, names);
    const { uncertain } = this.state;
    // A vault covers fewer names than anything else that was not followed.
    if (!uncertain || (uncertain.kind === 'vault' && cause.kind !== 'vault')) this.update({ uncertain: cause });
  }
}
