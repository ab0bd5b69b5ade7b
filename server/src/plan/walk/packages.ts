import { cached, KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { baseName } from '../../base/paths';
import { packageModule } from '../../catalog/modules';
import { candidatesOf } from '../../jinja/join';
import { str } from '../../jinja/python';
import { PartialList, Unknown, type Cause, type Member } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { FREE_FORM } from '../../model/task-action';
import { commandsIn } from '../effects/command-changes';
import type { PackageAction, Run, Verdict } from './steps';

export const COMMAND_MODULES: ReadonlySet<string> = new Set(['command', 'shell', 'raw']);

const STATE_ALIASES = new Map([
  ['installed', 'present'],
  ['removed', 'absent'],
]);
const ON_DELEGATE: Cause = { kind: 'inventory', text: 'the host that it is delegated to' };

/** The names in an argument, and the cause if there may be others. */
function membersOf(value: Value, doubt: Cause | undefined, others: Cause[]): Member[] {
  if (Array.isArray(value) && value.every((each) => typeof each === 'string')) return value.map((each) => ({ value: each, doubt }));
  if (Array.isArray(value)) return collect(value, (each) => membersOf(each, doubt, others));
  if (!(value instanceof Unknown)) return value === null || value instanceof Dict ? [] : [{ value, doubt }];
  if (value instanceof PartialList) {
    if (value.open) others.push(value.cause);
    return collect(value.members, (member) => membersOf(member.value, doubt ?? member.doubt, others));
  }
  const candidates = candidatesOf(value)?.filter((each) => typeof each === 'string' || Array.isArray(each));
  if (!candidates) others.push(value.cause);
  return (candidates ?? []).flatMap((each) => membersOf(each, doubt ?? value.cause, others));
}

/** Hosts share their arguments, and so their lists of packages and what the rules make of those. */
const listedIn = perObject<Dict, KeyedCache<{ packages: readonly PackageAction[]; more: Cause | undefined }>>(() => new KeyedCache());

/** Notes the packages of a package module. `manager` is the module that acts, or the one written if none can. */
export function modulePackages(run: Run, args: Dict, manager: string, managerDoubt: Cause | undefined): void {
  const module = packageModule(manager) ?? (run.backend ? packageModule('package') : undefined);
  const names = module?.nameKeys.map((key) => args.get(key)).find((value) => value !== undefined && value !== null);
  if (!module || names === undefined) return;
  const given = args.get('state') ?? 'present';
  const state = given instanceof Unknown ? 'unknown' : (STATE_ALIASES.get(str(given)) ?? (str(given ?? '') || 'present'));
  const doubt = run.delegate === undefined ? (managerDoubt ?? (given instanceof Unknown ? given.cause : undefined)) : ON_DELEGATE;
  const { packages, more } = listedIn(args).get([module, manager, doubt], () => {
    const others: Cause[] = [];
    const splits = module.splitsCommas && !Array.isArray(names);
    const listed: PackageAction[] = [];
    for (const member of membersOf(names, doubt, others)) {
      const text = str(member.value);
      for (const part of splits && text.includes(',') ? text.split(',') : [text]) {
        const name = part.trim();
        if (name !== '') listed.push({ name, state, manager, verdict: 'runs', doubt: member.doubt, byCommand: false });
      }
    }
    return { packages: listed, more: others[0] };
  });
  run.packages = packages;
  run.unknownPackages = more;
}

const byVerdict = perObject<readonly PackageAction[], Map<Verdict, readonly PackageAction[]>>(() => new Map());

/** The packages of a run that has come to a verdict. */
export function withVerdict(packages: readonly PackageAction[], verdict: Verdict): readonly PackageAction[] {
  const verdictOf = ({ doubt }: PackageAction): Verdict => (doubt && verdict === 'runs' ? 'depends' : verdict);
  if (packages.every((each) => each.verdict === verdictOf(each))) return packages;
  return cached(byVerdict(packages), verdict, () =>
    packages.map((each) => {
      const { name, state, manager, doubt, byCommand } = each;
      return { name, state, manager, verdict: verdictOf(each), doubt, byCommand };
    }),
  );
}

/** By program, the verbs that install or remove. */
const VERBS = new Map<string, readonly [install: RegExp, remove: RegExp]>([
  ...['apt-get', 'apt', 'aptitude'].map((program) => [program, [/^install$/, /^(remove|purge)$/]] as const),
  ...['dnf', 'dnf5', 'yum', 'microdnf', 'tdnf'].map((program) => [program, [/^install$/, /^(remove|erase)$/]] as const),
  ['zypper', [/^(install|in)$/, /^(remove|rm)$/]],
  ['rpm-ostree', [/^install$/, /^uninstall$/]],
  ['apk', [/^add$/, /^del$/]],
  ['pacman', [/^-S(?!.*[silgc])/, /^-R/]],
]);
const TAKES_A_VALUE =
  /^(-[otcxd]|--(option|target-release|repo|enablerepo|disablerepo|exclude|setopt|releasever|installroot|from|type|virtual|repository))$/;

export function commandText(args: Dict): Value | undefined {
  const argv = args.get('argv');
  return Array.isArray(argv) && argv.every((word) => typeof word === 'string') ? argv.join(' ') : (args.get(FREE_FORM) ?? args.get('cmd'));
}

function packagesOfCommand([program = '', ...words]: readonly string[], doubt: Cause | undefined): PackageAction[] {
  const manager = baseName(program);
  const [install, remove] = VERBS.get(manager) ?? [];
  const rest = words.filter(
    (word, index, all) => !TAKES_A_VALUE.test(all[index - 1] ?? '') && (!word.startsWith('-') || /^-[SR]/.test(word)),
  );
  const [verb = '', ...names] = rest;
  const state = install?.test(verb) ? 'present' : remove?.test(verb) ? 'absent' : undefined;
  if (!state) return [];
  return names
    .filter((name) => !/^-|[$`(){}]/.test(name))
    .map((name) => ({ name, state, manager, verdict: 'runs', doubt, byCommand: true }));
}

const IN_A_SCRIPT: Cause = { kind: 'result', text: 'the rest of its script' };

/** Notes the packages of plain `apt-get install` commands and their like. */
export function commandPackages(run: Run, args: Dict): void {
  const text = commandText(args);
  if (typeof text !== 'string' || !/\b(apt|aptitude|t?dnf5?|microdnf|yum|zypper|rpm-ostree|apk|pacman)\b/.test(text)) return;
  const doubt = run.delegate === undefined ? (/\|\||\b(if|case)\s/.test(text) ? IN_A_SCRIPT : undefined) : ON_DELEGATE;
  const { packages } = listedIn(args).get([doubt], () => ({
    packages: commandsIn.get(text).flatMap((words) => packagesOfCommand(words, doubt)),
    more: undefined,
  }));
  if (packages.length > 0) run.packages = packages;
}
