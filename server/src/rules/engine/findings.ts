import type { FileEdit } from '../../base/file-edits';
import type { Location, TextEdit } from '../../base/source';

/** `error`: breaks on a host. `warning`: very likely wrong. `hint`: a guess, or taste. */
export type Severity = 'error' | 'warning' | 'hint';

export interface Fix {
  readonly title: string;
  /**
   * Whether `check --fix` and fix-all may apply it. It must change no behaviour, on any host and whatever the variables hold, or replace a
   * form that Ansible refuses by its documented equivalent. Anything else is a guess about intent.
   */
  readonly safe: boolean;
  /** Someone must choose it, as where it ends a fault by giving up what the task is for. `--unsafe-fixes` leaves it out. */
  readonly editorOnly?: boolean;
  /** It adds a task for the hosts that need it, which other fixes of the file may change, or serve too. `--fix` applies it after them. */
  readonly comesLast?: boolean;
  readonly edits: readonly FileEdit[];
}

export interface Related {
  readonly location: Location;
  readonly message: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly location: Location;
  /** Empty where the fault is the same everywhere. */
  readonly hosts: readonly string[];
  /** Names the value, the hosts, the consequence and the way out. Code is in backticks. */
  readonly message: string;
  readonly related: readonly Related[];
  /** The preferred one first. */
  readonly fixes: readonly Fix[];
}

/** What a rule says of a fault that is the same on every host. */
export interface Report {
  readonly location: Location;
  readonly severity: Severity;
  readonly message: string;
  readonly related?: readonly Related[] | undefined;
  /** A function is called only when someone asks for the fixes. */
  readonly fixes?: readonly Fix[] | (() => readonly Fix[]) | undefined;
}

export const SEVERITIES: readonly Severity[] = ['hint', 'warning', 'error'];

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least);
}

export function atMost(severity: Severity, most: Severity): Severity {
  return isAtLeast(severity, most) ? most : severity;
}

export function makeFinding(
  rule: string,
  { location, severity, message, related = [], fixes = [] }: Report,
  hosts: readonly string[] = [],
): Finding {
  const { file, start, end } = location;
  let made: readonly Fix[] | undefined;
  return {
    rule,
    severity,
    hosts,
    message,
    related,
    location: { file, start, end },
    get fixes() {
      return (made ??= typeof fixes === 'function' ? fixes() : fixes);
    },
  };
}

/** A changed copy. Unlike a spread, it does not build the fixes. */
export function amended(finding: Finding, changes: Partial<Report>, hosts = finding.hosts): Finding {
  const { rule, location, severity, message, related } = finding;
  return makeFinding(rule, { location, severity, message, related, fixes: () => finding.fixes, ...changes }, hosts);
}

/** A fix that edits the file of `place`. */
export function fixIn(place: Pick<Location, 'file'>, title: string, safe: boolean, edits: readonly TextEdit[]): Fix {
  return { title, safe, edits: [{ path: place.file.path, edits }] };
}

/** The fixes of a fault that is only a hint because the user may not have it. Nobody but the user can tell whether a guess is wanted. */
export function inDoubt(fixes: readonly Fix[]): Fix[] {
  return fixes.map((fix) => (fix.safe ? fix : { ...fix, editorOnly: true }));
}

/** Equal for findings that say the same of the same place. */
export function identityOf({ rule, location, message }: Finding): string {
  return `${rule}\0${location.file.path}\0${location.start}\0${message}`;
}

export function inFileOrder<F extends Finding>(findings: Iterable<F>): F[] {
  const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
  return [...findings].sort(
    (a, b) => compare(a.location.file.path, b.location.file.path) || a.location.start - b.location.start || compare(a.rule, b.rule),
  );
}
