import type { FileEdit } from '../../base/file-edits';
import type { Location } from '../../base/source';
import type { Scenario } from '../../plan/query/setup';
import type { RuleContext } from './context';
import type { FileContext } from './file-context';

/** `error`: breaks on a host. `warning`: very likely wrong. `hint`: a guess, or taste. */
export type Severity = 'error' | 'warning' | 'hint';

export interface Fix {
  readonly title: string;
  /**
   * Whether `check --fix` and fix-all may apply it. It must change no behaviour, on any host and whatever the variables hold, or replace a
   * form that Ansible refuses by its documented equivalent. Anything else is a guess about intent.
   */
  readonly safe: boolean;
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

/** The source of a rule's page. Its examples are tested. */
export interface Manual {
  /** One sentence: what it finds. */
  readonly summary: string;
  /** Markdown: why that hurts, and what the fixes do. */
  readonly why: string;
  /** Markdown: where it is known to be wrong. */
  readonly falseAlarms?: string;
  /** A role in one string. A line `#- PATH` starts a file; the first is `tasks/main.yml`. The common indentation is removed. */
  readonly bad: string;
  /** The same role, mended. No rule finds an error or a warning in it. */
  readonly good: string;
  /** What the examples need. */
  readonly scenario?: Pick<Scenario, 'hosts' | 'groups' | 'ansible' | 'selinux' | 'arch' | 'tasksFrom'>;
}

export interface Rule {
  /** In kebab-case. Users write it in comments, settings and baselines, so it never changes. */
  readonly id: string;
  readonly manual: Manual;
  /** Called once for a role or playbook. */
  check?(context: RuleContext): void;
  /** Called for each YAML file and template, also where no role or playbook is around it, as for `group_vars`. */
  checkFile?(context: FileContext): void;
  /** `checkFile` gets a half-typed file as it is now, rather than its last good version. */
  readonly readsBrokenText?: boolean;
  /** It runs after the other rules, to report what they have not explained. */
  readonly isFallback?: boolean;
}
