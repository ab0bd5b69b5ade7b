import { groupBy } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import { factsFor, textFact, type Host } from '../../catalog/hosts';
import type { Semantics } from '../../catalog/semantics';
import { singleQuoted } from '../../jinja/literals';
import { playsOf, type Play } from '../../model/playbook';
import { textsOf } from '../../model/values';
import { isOnController } from '../../plan/query/setup';
import { mayGather, type Step } from '../../plan/query/steps';
import type { Project } from '../../project/project';

export interface ConditionStyle {
  /** The file that the condition goes into, whose way of writing facts is followed. */
  readonly file: SourceFile;
  readonly semantics: Semantics;
  /** The facts to try, the most fitting first. */
  readonly facts?: readonly string[];
  /** The hosts that it names, so that systems which were not checked go with the others. Without it, whichever is shorter. */
  readonly names?: 'wanted' | 'unwanted';
}

const USUAL_FACTS = ['os_family', 'distribution', 'pkg_mgr', 'architecture'];
const VERSION = 'distribution_major_version';
const NUMBERED_ALIKE = new Set(['RedHat', 'CentOS', 'Rocky', 'AlmaLinux', 'OracleLinux']);

export const readsFacts = ({ text }: SourceFile): boolean => /\bansible_(facts[.[]|os_family|distribution|pkg_mgr)/.test(text);

/** Whether the play gathers facts, or an earlier one of its file that is surely for the same hosts. */
function gathersFor(project: Project, play: Play): boolean {
  const hostsOf = ({ node }: Play): string => textsOf(node.get('hosts')).join();
  const earlier = playsOf(project.load(play.node.file.path)?.root).filter(({ node }) => node.start < play.node.start);
  const covers = (other: Play): boolean => hostsOf(other) === hostsOf(play) || (hostsOf(other) === 'all' && !isOnController(play));
  return [play, ...earlier].some((each) => each.kind === 'play' && covers(each) && mayGather(project, each.gatherFacts));
}

/** Whether a new condition at a step may read facts. Without them it would fail on every host, or skip them all. */
export function hasFacts({ scope, frame: { play } }: Step): boolean {
  const { facts, context } = scope.hostScope;
  const { role, project } = context.setup;
  // A role is planned with facts even where its play gathers none. They are sure to be there only if it relies on them already.
  const isAssumed = role && play && !gathersFor(project, play) && !project.readAll(role.yamlFiles).some(readsFacts);
  // `set_fact` of `ansible_facts` hides them all.
  return facts.gathered === true && !isAssumed && scope.binding('ansible_facts')?.level !== 'set_fact';
}

/** A fact as this file writes facts. `name` may go on with attributes: `selinux.status`. */
export function factReference(name: string, { text }: SourceFile): string {
  const [fact = name, ...attributes] = name.split('.');
  if (text.includes('ansible_facts.')) return `ansible_facts.${name}`;
  if (!text.includes('ansible_facts') && /\bansible_(os_family|distribution|pkg_mgr|selinux)/.test(text)) return `ansible_${name}`;
  return `ansible_facts${[fact, ...attributes].map((key) => `['${key}']`).join('')}`;
}

function shortestOf(conditions: readonly (string | undefined)[]): string | undefined {
  return conditions.filter((each) => each !== undefined).sort((a, b) => a.length - b.length)[0];
}

class ConditionWriter {
  constructor(private readonly style: ConditionStyle) {}

  private valueOf(host: Host, fact: string): string {
    return textFact(factsFor(host, this.style.semantics), fact);
  }

  private valuesOf(hosts: readonly Host[], fact: string): string[] {
    return [...new Set(hosts.map((host) => this.valueOf(host, fact)))];
  }

  private test(fact: string, values: readonly string[], holds: boolean): string {
    const [only] = values;
    const reference = factReference(fact, this.style.file);
    if (only !== undefined && values.length === 1) return `${reference} ${holds ? '==' : '!='} ${singleQuoted(only)}`;
    return `${reference} ${holds ? 'in' : 'not in'} [${values.map(singleQuoted).join(', ')}]`;
  }

  /** A test of one fact. */
  byFact(fact: string, wanted: readonly Host[], unwanted: readonly Host[], names?: ConditionStyle['names']): string | undefined {
    const [yes, no] = [this.valuesOf(wanted, fact), this.valuesOf(unwanted, fact)];
    if ([...yes, ...no].includes('') || yes.some((value) => no.includes(value))) return undefined;
    return (names ? names === 'wanted' : yes.length <= no.length) ? this.test(fact, yes, true) : this.test(fact, no, false);
  }

  /** A bound is better than a list, since it also holds for the next release. */
  private byVersion(wanted: readonly Host[], unwanted: readonly Host[]): string | undefined {
    const [yes = [], no = []] = [wanted, unwanted].map((hosts) => this.valuesOf(hosts, VERSION).map(Number));
    const version = `${factReference(VERSION, this.style.file)} | int`;
    if (Math.max(...yes) < Math.min(...no)) return `${version} < ${Math.min(...no)}`;
    if (Math.min(...yes) > Math.max(...no)) return `${version} >= ${Math.min(...yes)}`;
    return this.byFact(VERSION, wanted, unwanted) ?? this.byFact('distribution_version', wanted, unwanted);
  }

  /** Alternatives, one for each value of `fact` whose hosts are not all wanted. */
  byParts(fact: string, wanted: readonly Host[], unwanted: readonly Host[]): string | undefined {
    const others = groupBy(unwanted, (host) => this.valueOf(host, fact));
    const whole = this.valuesOf(wanted, fact).filter((value) => !others.has(value));
    const parts = whole.length > 0 ? [this.test(fact, whole, true)] : [];
    const byRest = new Map<string, string[]>();
    for (const [value, hosts] of groupBy(wanted, (host) => this.valueOf(host, fact))) {
      const rivals = others.get(value);
      if (!rivals) continue;
      // Debian 13 is no older than Ubuntu 22, even where only one of the two was checked.
      const hasOneScale =
        fact === 'distribution' || this.valuesOf([...hosts, ...rivals], 'distribution').every((name) => NUMBERED_ALIKE.has(name));
      const rest =
        this.byFact('distribution', hosts, rivals, this.style.names && 'wanted') ??
        (hasOneScale ? this.byVersion(hosts, rivals) : undefined) ??
        this.byFact('pkg_mgr', hosts, rivals);
      if (rest === undefined) return undefined;
      byRest.set(rest, [...(byRest.get(rest) ?? []), value]);
    }
    parts.push(...[...byRest].map(([rest, values]) => `${this.test(fact, values, true)} and ${rest}`));
    return parts.map((part) => (parts.length > 1 && part.includes(' and ') ? `(${part})` : part)).join(' or ');
  }
}

/** A short condition that holds on the `wanted` hosts and on none of the others. Undefined if their facts do not tell them apart. */
export function hostCondition(wanted: readonly Host[], unwanted: readonly Host[], style: ConditionStyle): string | undefined {
  if (wanted.length === 0 || unwanted.length === 0) return undefined;
  const writer = new ConditionWriter(style);
  for (const fact of [...(style.facts ?? []), ...USUAL_FACTS]) {
    const condition = writer.byFact(fact, wanted, unwanted, style.names);
    if (condition !== undefined) return condition;
  }
  return shortestOf(
    ['os_family', 'distribution'].flatMap((fact) => {
      const excluded = style.names === 'wanted' ? undefined : writer.byParts(fact, unwanted, wanted);
      return [style.names === 'unwanted' ? undefined : writer.byParts(fact, wanted, unwanted), excluded && `not (${excluded})`];
    }),
  );
}
