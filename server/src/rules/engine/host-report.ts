import type { Location } from '../../base/source';
import type { Cause } from '../../jinja/unknown';
import type { HostPlan, Run, Step } from '../../plan/query/steps';
import type { Fix, Related, Severity } from './findings';

/**
 * Where a fault shows. With `run`, the task must be reached and not skipped. Leave `run` out for a fault that is there although the task
 * is skipped, such as a condition that is wrongly false.
 */
export interface Occurrence {
  readonly plan: HostPlan;
  readonly step?: Step | undefined;
  readonly run?: Run | undefined;
}

/** What a rule says of a fault on one host. Reports with the same location and key become one finding, worded by the first. */
export interface HostReport<S extends Occurrence = Occurrence> {
  /** Whatever, besides the hosts, makes one message differ from another. */
  readonly key?: string;
  readonly location: Location;
  /** The most that it may be. */
  readonly severity: Severity;
  /** `hosts` reads after "on", options included: "Fedora CoreOS with `helm_enabled: true`". `all` has one occurrence for each host. */
  message(hosts: string, all: readonly S[]): string;
  readonly related?: readonly Related[] | ((all: readonly S[]) => readonly Related[]) | undefined;
  /** Called only when someone asks for the fixes. */
  readonly fixes?: ((all: readonly S[]) => readonly Fix[]) | undefined;
  /** It rests on model-labelled knowledge, and so is a warning at most. */
  readonly modelLabelled?: boolean | undefined;
  /** It rests on a variable that the role leaves blank for its user. */
  readonly awaitsUser?: boolean | undefined;
  /** The variables of which one, given as an extra var, would end it. Nothing else that the user sets would. */
  readonly endedBy?: readonly string[] | undefined;
  /** It is wrong as it is written, whatever the OS. The hosts only show what comes of it. */
  readonly onAnySystem?: boolean | undefined;
  /** The task fails wherever it runs, so neither a guard for some systems nor a `rescue` excuses it. */
  readonly wheneverRun?: boolean | undefined;
  /** A later release of the host's system would not have the fault. Images and READMEs lag behind machines, which get upgraded. */
  readonly needsNewerRelease?: boolean | undefined;
  /** A later ansible-core would not have the fault. */
  readonly needsNewerAnsible?: boolean | undefined;
  /** An earlier release of the host's system did not have the fault. Where nothing names the release, a machine may still run that one. */
  readonly workedOnOlderRelease?: boolean | undefined;
  /** A family that a guess leaves out, such as FreeBSD or Alpine, does not have the fault. */
  readonly worksBeyondGuess?: boolean | undefined;
  /** The role lacks a file or a variable for the host, which an older Ansible would miss as well. */
  readonly underAnyAnsible?: boolean;
  /** Accepts a doubt that cannot be about the OS. The finding is then a warning at most. */
  readonly despite?: ((doubt: Cause) => boolean) | undefined;
  /** For a fault that is no failure, which `ignore_errors`, `failed_when` and `rescue` therefore do not cure. */
  readonly evenIfHandled?: boolean | undefined;
}
