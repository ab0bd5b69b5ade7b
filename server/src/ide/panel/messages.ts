// What the server, the extension and the webview say to each other. Types only, since all three import them.
// A row travels with one letter for each host. Reasons, arguments and options are asked for when they are opened.

export type Verdict = 'runs' | 'skipped' | 'fails' | 'depends';
export type Severity = 'error' | 'warning' | 'hint';
export type MatrixName = 'packages' | 'tasks';

/** Lines and columns count from 1. The extension opens only paths that it has seen in a `Place`. */
export interface Place {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
}

/** What the user chose under "What if". A field that is left out comes from the settings, `.rolecast.yml` or the project. */
export interface Choices {
  readonly name?: string;
  /** An empty list is the project's own hosts, whatever a scenario or the settings say. */
  readonly hosts?: readonly string[];
  /** A pattern of the inventory's machines, each kind of which is then a host. */
  readonly limit?: string;
  readonly groups?: readonly string[];
  /** Extra vars, each with its value as YAML. */
  readonly vars?: readonly (readonly [name: string, value: string])[];
  readonly assume?: readonly (readonly [condition: string, holds: boolean])[];
  readonly tasksFrom?: string;
  readonly callSite?: string;
  readonly alone?: boolean;
  readonly tags?: readonly string[];
  readonly skipTags?: readonly string[];
  readonly selinux?: 'enforcing' | 'permissive' | 'disabled';
  readonly arch?: string;
  readonly ansible?: string;
}

export interface HostView {
  readonly id: string;
  /** The id, or for a machine that of its system. */
  readonly system: string;
  readonly title: string;
  readonly family: string;
}

/** Hosts of one family whose cells are all equal, or a single host. */
export interface Column {
  /** Indexes into `PlanView.hosts`. */
  readonly hosts: readonly number[];
  readonly family: string;
  /** The head: `Debian` with `12, 13`. */
  readonly names: readonly { readonly product: string; readonly versions: string }[];
  /** The groups or machines that it stands for: `web (12)`. */
  readonly who?: string;
}

export interface Row {
  /** Stays the same across edits that do not rename or move it. */
  readonly key: string;
  readonly kind: 'package' | 'task' | 'include' | 'play' | 'role' | 'file' | 'block' | 'handlers';
  readonly label: string;
  /** A task's module, an import's file, or how a package is handled. */
  readonly detail?: string;
  /** Its children are the deeper rows that follow it. */
  readonly depth: number;
  readonly place?: Place;
  /** A letter for each host: `r`uns, `s`kipped, `f`ails, `d`epends, or `-` for not reached. A heading has the strongest of its tasks. */
  readonly cells: string;
  /** A letter for each host: `x` where a failure or refusal ends a real run before this, else `-`. Absent if there is no `x`. */
  readonly stopped?: string;
  /** Of a package that no host gets: the groups and options with which one would. */
  readonly needs?: string;
  /** A letter for each host's worst finding: `e`rror, `w`arning, `h`int or `-`. */
  readonly marks?: string;
  /** The worst of the findings that are the same on every host. */
  readonly mark?: Severity;
}

export interface Matrix {
  readonly rows: readonly Row[];
  readonly merged: readonly Column[];
}

/** One of the choices behind a plan, and where it comes from. */
export interface Circumstance {
  readonly topic: 'hosts' | 'groups' | 'ansible' | 'callSite';
  readonly text: string;
  readonly source?: string;
  readonly place?: Place;
}

export interface Notice {
  /** `stale`: a file is half typed, and the plan is that of its last good version. */
  readonly kind: 'stale' | 'error' | 'info';
  readonly message: string;
  readonly place?: Place;
}

export interface PlanView {
  readonly state: 'ready';
  /** The path of the role or playbook, under which choices are kept. */
  readonly target: string;
  readonly root: string;
  readonly title: string;
  readonly kind: 'role' | 'playbook';
  readonly entryPoint?: string;
  readonly ansible: string;
  /** Its inventory lists machines, which can be the columns. */
  readonly hasMachines: boolean;
  readonly groups: readonly string[];
  readonly circumstances: readonly Circumstance[];
  /** What else was chosen or configured, each in a few words. */
  readonly scenario: readonly string[];
  /** How many parts the check left out. It comes with the findings. */
  readonly unchecked?: number;
  readonly notices: readonly Notice[];
  /** In the order of their families. */
  readonly hosts: readonly HostView[];
  readonly columns: readonly Column[];
  readonly packages: Matrix;
  readonly tasks: Matrix;
}

export type View = PlanView | { readonly state: 'empty' } | { readonly state: 'error'; readonly message: string; readonly target?: string };

export interface ReadingView {
  readonly text: string;
  readonly value: string;
  /** `fact`, `role default`, ... */
  readonly origin: string;
  readonly place?: Place;
  readonly derivation?: ClauseView;
}

export interface ClauseView {
  readonly text: string;
  readonly outcome: 'true' | 'false' | 'unknown' | 'error' | 'unused';
  readonly deciding: boolean;
  readonly note?: string;
  readonly operator?: 'and' | 'or' | 'not';
  readonly place?: Place;
  readonly children: readonly ClauseView[];
  readonly readings: readonly ReadingView[];
}

export interface RunView {
  readonly verdict: Verdict;
  readonly item?: string;
  /** Why a loop item does not run. */
  readonly reason?: string;
  readonly args: readonly (readonly [name: string, value: string])[];
  readonly loaded: readonly Place[];
  /** What only a real run knows stands in ‹ ›. */
  readonly template?: { readonly place: Place; readonly text: string };
}

export interface ActionView {
  readonly title: string;
  readonly place: Place;
  /** `package → apt` */
  readonly module: string;
  readonly noLog: boolean;
  readonly runs: readonly RunView[];
  /** The loop items beyond `runs`. */
  readonly more: number;
}

/** What would settle a `depends`, or switch on what is skipped. */
export type Offer =
  | { readonly kind: 'condition'; readonly condition: string }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'switch'; readonly text: string; readonly groups: readonly string[]; readonly vars: NonNullable<Choices['vars']> };

export interface WhyView {
  readonly verdict: Verdict;
  /** Code is in backticks. */
  readonly summary: string;
  readonly place?: Place;
  /** The failure or refusal that ends a real run before this. */
  readonly stop?: { readonly event: string; readonly reason: string; readonly place: Place };
  readonly clauses: readonly ClauseView[];
  readonly findings: readonly { readonly rule: string; readonly severity: Severity; readonly message: string; readonly place: Place }[];
  readonly offers: readonly Offer[];
  readonly action?: ActionView;
  /** What a test of this cell would say: `installs curl`. Absent where none can be written. */
  readonly expectation?: string;
}

export interface StepView {
  readonly title: string;
  readonly verdict: Verdict;
  readonly module: string;
  /** Its arguments if it acts, else why it does not. */
  readonly summary: string;
  readonly place: Place;
  /** An earlier failure ends a real run before this. */
  readonly isStopped: boolean;
  /** The key of its row among the tasks. */
  readonly row: string;
}

export interface VariableOption {
  readonly name: string;
  /** As YAML, before any choice. Absent if nothing defines it. */
  readonly value?: string;
  /** `switch`: true or false. Otherwise any YAML. */
  readonly control: 'switch' | 'value';
  /** What the conditions compare it with, as YAML. */
  readonly suggestions: readonly string[];
  readonly place?: Place;
}

/** What can be chosen, and what is in force. */
export interface OptionsView {
  readonly hosts: readonly (HostView & { readonly shown: boolean })[];
  readonly groups: readonly { readonly name: string; readonly member: boolean }[];
  readonly variables: readonly VariableOption[];
  readonly tags: readonly string[];
  readonly entryPoints: readonly string[];
  /** Each with the key by which it is chosen and saved. */
  readonly callSites: readonly (readonly [key: string, label: string])[];
  readonly scenarios: readonly string[];
  readonly ansibleVersions: readonly string[];
  readonly architectures: readonly string[];
  /** The inventory's groups and its first machines. */
  readonly limits: readonly string[];
  /** What holds where nothing is chosen, from the settings and `.rolecast.yml`. `hosts` is there only if it is not the project's. */
  readonly inherited: Omit<Choices, 'vars' | 'assume' | 'groups'>;
}

export type Comparison =
  | { readonly of: 'hosts'; readonly before: string; readonly after: string }
  | { readonly of: 'ansible'; readonly before: string; readonly after: string }
  | { readonly of: 'entryPoints'; readonly before: string; readonly after: string }
  | { readonly of: 'git'; readonly before: string };

/** Our words, and a role's text that is shown as code. */
export type Phrase = readonly (string | { readonly code: string })[];

export interface ChangeView {
  readonly change: 'added' | 'removed' | 'changed' | 'breaks' | 'possible';
  readonly label: string;
  readonly detail: Phrase;
  readonly place?: Place;
  /** The hunks of a file's patch, or the first of them. */
  readonly patch?: string;
  /** An index into `ComparisonView.files`. */
  readonly file?: number;
}

export interface ComparisonView {
  readonly before: string;
  readonly after: string;
  /** Code is in backticks. */
  readonly headline: string;
  /** What the comparison left out. */
  readonly notes: readonly string[];
  readonly sections: readonly {
    readonly title: string;
    readonly count: number;
    /** Each change stands once, under the hosts and options that have it. */
    readonly groups: readonly { readonly where: Phrase; readonly changes: readonly ChangeView[] }[];
  }[];
  /** For the diff editor. The extension keeps them, and does not pass them on to the webview. */
  readonly files: readonly { readonly dest: string; readonly before: string; readonly after: string }[];
}

export type Basis = 'declared' | 'inferred' | 'guessed';

/** Machines that are known alike, or the systems that one piece of evidence names. */
export interface MemberView {
  /** `web (12 machines)`. Empty where the systems are claimed, and belong to no group. */
  readonly who: string;
  /** The groups or machines under which `fleet` would name them. */
  readonly names: readonly string[];
  /** The row stands for no group or for many, so setting its system first asks for one. */
  readonly asksWhich: boolean;
  /** `Debian 12+` */
  readonly systems: string;
  readonly hosts: readonly string[];
  readonly basis: Basis;
  readonly evidence: readonly { readonly text: string; readonly place: Place }[];
}

/** Which systems a file is checked on, and why. */
export interface SystemsView {
  readonly summary: string;
  /** The weakest of any member. */
  readonly basis: Basis;
  readonly source: string;
  /** The hosts come from a setting or from the panel, which `fleet` does not overrule. */
  readonly isChosen: boolean;
  readonly members: readonly MemberView[];
  /** The groups whose systems can be set. */
  readonly groups: readonly string[];
  readonly available: readonly HostView[];
}

export interface GapView {
  readonly cause: string;
  readonly place?: Place;
}

/** One system, for a role. */
export interface SupportRow {
  readonly title: string;
  /** Absent for a system that is not simulated. */
  readonly host?: string;
  readonly isPlanned: boolean;
  readonly claimed?: Place;
  readonly tested?: Place;
  /** `refused`: the role's own check turns the host away. */
  readonly outcome: 'works' | 'warning' | 'error' | 'fails' | 'refused' | 'unknown';
  readonly reason?: string;
  readonly place?: Place;
}

export type ExportFormat = 'markdown' | 'csv' | 'json';

/** A cell, or with `step` one visit of a host to a task. */
export interface Subject {
  readonly matrix: MatrixName;
  readonly row: string;
  readonly host: string;
  readonly step?: number;
}

/** What the webview may ask the server, through the extension. */
export interface Questions {
  view: {
    params: { readonly choices: readonly (readonly [target: string, choices: Choices])[]; readonly findings: boolean };
    answer: View;
  };
  why: { params: Subject; answer: WhyView };
  steps: { params: { readonly host: string }; answer: readonly StepView[] };
  options: { params: object; answer: OptionsView };
  compare: { params: { readonly comparison: Comparison }; answer: ComparisonView };
  refs: { params: object; answer: readonly { readonly ref: string; readonly description: string }[] };
  systems: { params: object; answer: SystemsView };
  unchecked: { params: object; answer: readonly GapView[] };
  support: { params: object; answer: readonly SupportRow[] };
  cover: { params: object; answer: readonly string[] };
}

/** What only the extension asks, after a dialog with the user. Those that edit `.rolecast.yml` answer with the place of the edit. */
export interface Errands {
  target: { params: object; answer: string | null };
  close: { params: object; answer: null };
  export: {
    params: { readonly format: ExportFormat; readonly matrix: MatrixName; readonly rows: readonly string[]; readonly merge: boolean };
    answer: string;
  };
  saveScenario: { params: { readonly name: string }; answer: Place };
  expect: { params: { readonly matrix: MatrixName; readonly row: string; readonly hosts: readonly string[] }; answer: Place };
  setSystem: { params: { readonly names: readonly string[]; readonly hosts: readonly string[] }; answer: Place };
  machines: {
    params: { readonly file: string };
    /** `taken` are the ids that `.rolecast.yml` has already. */
    answer: {
      readonly names: readonly string[];
      readonly taken: readonly string[];
      readonly hasPrivateFacts: boolean;
      readonly isInWorkspace: boolean;
    };
  };
  importHosts: {
    /** `copy`: name a copy with only the facts that planning uses, and not the file itself. */
    params: { readonly file: string; readonly copy?: boolean; readonly ifTaken?: 'replace' | 'keep both' };
    answer: { readonly ids: readonly string[]; readonly place: Place; readonly files: readonly string[] };
  };
}

export type Requests = Questions & Errands;

/** The parameters of the LSP request `rolecast/panel`. `uri` is the file that the panel follows. */
export type PanelRequest<K extends keyof Requests = keyof Requests> = {
  [Kind in K]: { readonly kind: Kind; readonly uri: string; readonly params: Requests[Kind]['params'] };
}[K];

/** `error` is for people. */
export type Reply<T> = { readonly answer: T } | { readonly error: string };

export type FromWebview =
  | {
      [Kind in keyof Questions]: {
        readonly type: 'ask';
        readonly id: number;
        readonly kind: Kind;
        readonly params: Questions[Kind]['params'];
      };
    }[keyof Questions]
  | { readonly type: 'cancel'; readonly id: number }
  | { readonly type: 'ready' }
  | { readonly type: 'pin'; readonly pinned: boolean }
  | { readonly type: 'open'; readonly place: Place; readonly focus: boolean }
  /** An index into the `files` of the last comparison. */
  | { readonly type: 'diffFile'; readonly file: number }
  | { readonly type: 'browse' }
  | { readonly type: 'export'; readonly matrix: MatrixName; readonly rows: readonly string[]; readonly merge: boolean }
  | { readonly type: 'copy'; readonly text: string }
  | { readonly type: 'saveScenario' }
  | ({ readonly type: 'expect' } & Errands['expect']['params'])
  | { readonly type: 'setSystem'; readonly names: readonly string[] }
  | { readonly type: 'importHost' };

export type ToWebview =
  | { readonly type: 'reply'; readonly id: number; readonly reply: Reply<unknown> }
  /** Sent whenever the plan may have changed. */
  | { readonly type: 'follow'; readonly uri: string | undefined; readonly pinned: boolean }
  | { readonly type: 'cursor'; readonly path: string; readonly line: number }
  | { readonly type: 'scenarioSaved'; readonly name: string }
  | { readonly type: 'hostsImported'; readonly ids: readonly string[] };
