import type { Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Definition } from '../../model/variables';
import type { Role } from '../../project/role';
import type { Assumption } from '../variants/assumptions';
import type { EffectLog } from '../effects/log';
import type { Gathered } from '../scope/fact-variables';
import type { Scope } from '../scope/scope';
import { History, type Stretch } from '../scope/history';
import type { RoleParts } from '../scope/role-run';
import { anything } from '../scope/shared-unknowns';
import type { Step } from './steps';

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/** What a run has done to a host so far. It holds no role's defaults or vars, so a copy stays good while those are edited. */
export class HostState {
  time = 0;
  facts = new History();
  includedVars = new History();
  /** The groups that it is in, each with the reason if it may not be. */
  groups: ReadonlyMap<string, Cause | undefined> = NONE;
  /** Set if it may have joined a group whose name is not known. */
  unknownGroup: Cause | undefined;
  /** Facts that modules added: `packages`, `services`. */
  addedFacts: ReadonlyMap<string, Value> = NONE;
  gathered: Gathered = true;
  /** Set while `gather_subset` or `filter` may have left some facts out. */
  someUngathered = false;
  /** Set once something that could not be followed may have defined any variable. */
  uncertain: Cause | undefined;
  /** Set once the host may have ended its play. */
  ended: Cause | undefined;
  /** The time at which that was. */
  endedAt = 0;
  /** The same for the role that it is in. */
  roleEnded: Cause | undefined;
  /** The same for the block that it is in: a task that lacks an input may have sent it to the `rescue`. */
  blockLeft: Cause | undefined;
  unsupported: Step | undefined;
  assumptions: readonly Assumption[] = [];
  log: EffectLog | undefined;
  /** The scope of the task that is being run, for the variables that it sets. */
  setter: Scope | undefined;
  /** The roles of this play that have run, by key, each with the reason if it may not have. */
  completed: ReadonlyMap<string, Cause | undefined> = NONE;
  /** Roles that were made public after the play began. */
  exposed: readonly { readonly role: Role; readonly parts: RoleParts }[] = [];

  /** Every name that it is given goes into `assigned`. */
  constructor(private readonly assigned: Set<string>) {}

  /** A state that goes on by itself from here, with what was set during `stretches` in doubt. */
  fork(stretches?: readonly Stretch[]): HostState {
    return Object.assign(new HostState(this.assigned), this, {
      facts: this.facts.fork(this.time, stretches),
      includedVars: this.includedVars.fork(this.time, stretches),
    });
  }

  assign(history: 'facts' | 'includedVars', definitions: Iterable<Definition>, doubt: Cause | undefined): void {
    this.time++;
    for (const definition of definitions) {
      this.assigned.add(definition.name);
      this[history].set(definition, this.time, doubt, this.setter);
    }
  }

  append(entry: EffectLog['entry']): void {
    this.log = { entry, previous: this.log };
  }

  /** Inside something that may not run, its own assignments are certain. Only afterwards are they in doubt. */
  branch(doubt: Cause | undefined, run: () => void): void {
    const since = this.time;
    run();
    if (doubt) this.doubtSince(since, doubt);
  }

  /** After one pass that stands for any number: nothing can be said of a value that each of them may build on. */
  forgetSince(since: number, cause: Cause): void {
    const value = anything(cause);
    for (const history of ['facts', 'includedVars'] as const)
      this.assign(
        history,
        this[history].namesSetAfter(since).map((name) => ({ name, value })),
        undefined,
      );
  }

  doubtSince(since: number, doubt: Cause): void {
    if (this.time === since) return;
    const stretch = { since, until: this.time++, doubt };
    this.facts.doubt(stretch, this.time);
    this.includedVars.doubt(stretch, this.time);
  }
}
