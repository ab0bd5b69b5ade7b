import { perObject } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import type { Value } from '../../jinja/values';
import { hasTemplates } from '../../model/values';
import { tableOf, type VarTable } from '../../model/variables';
import { Evaluation } from './evaluation';
import { NO_FACTS } from './fact-variables';
import { History } from './history';
import type { HostScope } from './host-scope';
import type { Layer, Level } from './layers';
import { Scope } from './scope';

// Ansible templates the names of imports, roles and handlers, tags, and a play's own keywords once for all hosts. No host's variables exist then.

/** How far Ansible has got: it has read only the command line; also the play's own variables; also those of its roles. */
export type LoadStage = 'playbook' | 'play' | 'roles';

const MAGIC_OF_HOST = /^(group_names|inventory_(hostname|hostname_short|dir|file))$/;
const NOTHING_SET = new History();

const withoutHostMagic = perObject((table: VarTable) => tableOf([...table.values()].filter(({ name }) => !MAGIC_OF_HOST.test(name))));

function withoutHost(hostScope: HostScope, stage: LoadStage): HostScope {
  const isLoaded = ({ level, needsHost }: Layer): boolean =>
    stage !== 'playbook' && !needsHost && (stage === 'roles' || level !== 'role var');
  return {
    ...hostScope,
    outcomes: undefined,
    setFacts: NOTHING_SET,
    includedVars: NOTHING_SET,
    top: hostScope.top.map(({ level, table }) => ({ level, table: level === 'magic' ? withoutHostMagic(table) : table })),
    play: hostScope.play.filter(isLoaded),
    facts: NO_FACTS,
    inventory: [],
    playDefaults: stage === 'roles' ? hostScope.playDefaults : [],
    uncertain: undefined,
  };
}

const SOURCES: Partial<Record<Level, string>> = {
  fact: 'a fact',
  'group var': 'a variable of a group',
  'host var': 'a variable of a host',
  magic: 'a variable of a host',
  'play var': 'a variable of a play',
  set_fact: 'set by a task',
  include_vars: 'set by a task',
  'vars file': 'in a vars file that depends on the host',
};

/** A template that would work on the host, but uses a variable that does not exist yet when Ansible needs its value. */
export class TooEarly {
  constructor(
    readonly variable: string,
    private readonly level: Level,
  ) {}

  /** Reads after "because". */
  get reason(): string {
    return `\`${this.variable}\` is ${SOURCES[this.level] ?? 'a variable of a role'}, which does not exist yet`;
  }
}

/** Templates a name as Ansible does on loading. A variable that nothing defines is an input, as anywhere. */
export function expandOnLoading(scope: Scope, raw: Value, stage: LoadStage = 'roles'): Value | TemplateError | TooEarly {
  if (!hasTemplates(raw)) return raw;
  const evaluation = new Evaluation(new Scope(withoutHost(scope.hostScope, stage), scope.frame, 0, scope.task, scope.locals));
  const value = evaluation.expand(raw);
  const failedOn = value instanceof TemplateError && value.undefined?.container === undefined ? value.undefined?.name : undefined;
  for (const name of failedOn === undefined ? evaluation.missing : [...evaluation.missing, failedOn]) {
    const binding = scope.binding(name);
    if (binding) return new TooEarly(name, binding.level);
  }
  return value;
}

/** The value on loading, or undefined where Ansible could not template it then. */
export function quietlyOnLoading(scope: Scope, raw: Value | undefined): Value | undefined {
  const value = raw === undefined ? undefined : expandOnLoading(scope, raw);
  return value instanceof TooEarly || value instanceof TemplateError ? undefined : value;
}
