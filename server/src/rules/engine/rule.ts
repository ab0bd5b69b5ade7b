import type { Scenario } from '../../plan/query/setup';
import type { RuleContext } from './context';
import type { FileContext } from './file-context';

export type { Finding, Fix, Related, Severity } from './findings';

export type { Visit } from '../../plan/query/steps';
export type { RuleContext } from './context';
export type { FileContext } from './file-context';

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
  /** What it finds is true of the whole project, so a check of several roles says it once. */
  readonly isOfProject?: boolean;
}
