import type { FileEdit } from '../../base/file-edits';
import type { Span } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import type { Analysis } from '../../plan/query/analysis';
import type { PackageChange, TaskChange } from '../../review/compare';
import type { HostPlan } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import type { Cursor } from '../cursor';

/** Where a refactoring is asked for. The file's YAML is sound. */
export interface Place {
  readonly project: Project;
  readonly role: Role | undefined;
  /** At the start of the selection. */
  readonly cursor: Cursor;
  readonly span: Span;
}

export interface Answers {
  /** Of a package or a file. */
  readonly name?: string | undefined;
  /** Host ids, globs, or `all`. */
  readonly hosts?: readonly string[] | undefined;
}

export interface HostChoice {
  readonly label: string;
  readonly kind: 'family' | 'distribution' | 'release';
  readonly hosts: readonly string[];
}

/** An editor that cannot ask goes on without an `optional` answer. */
export type Question =
  | { readonly key: 'name'; readonly prompt: string; readonly value: string; readonly optional: boolean }
  | { readonly key: 'hosts'; readonly prompt: string; readonly choices: readonly HostChoice[]; readonly optional: boolean };

/** An edit that is still to be proved. By default nothing may differ between the plans before and after it. */
export interface Proposal {
  readonly edits: readonly FileEdit[];
  /** The conditions that it writes or moves, as bare expressions. The proof also looks behind the options that they read. */
  readonly conditions?: readonly string[];
  /** It changes a package map, of which ansible-core before 2.19 evaluates every condition. */
  readonly changesMap?: boolean;
  allowsPackage?(change: PackageChange, host: Host): boolean;
  allowsTask?(change: TaskChange, host: Host): boolean;
  /** Whether the files that this host gets may differ. */
  allowsFiles?(host: Host): boolean;
  /** What else is wrong, on this host. It reads after the hosts' names. */
  objection?(before: HostPlan, after: HostPlan): string | undefined;
  /** Something for the user to know or do afterwards. */
  readonly note?: string | undefined;
}

export interface Offer {
  readonly title: string;
  questions?(): readonly Question[];
  /** Throws an `InputError` with the reason if it cannot be done. `analysis` has every host of the catalog; `claimed` are the project's own. */
  propose(context: { readonly answers: Answers; readonly analysis: Analysis; readonly claimed: readonly Host[] }): Proposal;
}

export interface Refactoring {
  readonly id: string;
  readonly kind: 'rewrite' | 'extract';
  /** It is asked on every move of the cursor, so it reads only the file at hand and makes no plan. */
  offer(place: Place): Offer | undefined;
}
