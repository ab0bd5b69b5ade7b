import { CLOSED_FACTS, CODE_NAMES, DISTRIBUTIONS, FACT_VALUES, findMisnomer, MISNOMERS } from '../../catalog/os-names';
import { meantBy } from '../../model/spelling';
import { converted, type Conversion } from '../expressions/operands';

/** Why a fact never has a value. */
export interface WrongName {
  /** `other-fact`: it is a value of `home`. `impossible`: nothing like it is known. */
  readonly kind: 'spelling' | 'mistake' | 'former' | 'elsewhere' | 'other-fact' | 'impossible';
  /** What this fact has instead, as Ansible spells it. */
  readonly right: string | undefined;
  /** The fact that does have it, and how it is spelt there. */
  readonly home?: { readonly fact: string; readonly value: string };
}

const ALIASES = new Map([
  ['machine', 'architecture'],
  ['lsb.codename', 'distribution_release'],
]);
const VERSION_FACTS = /^distribution_(major_)?version$/;

export function isNameFact(fact: string): boolean {
  return FACT_VALUES.has(ALIASES.get(fact) ?? fact) || /^(distribution_release|lsb\.codename)$/.test(fact) || VERSION_FACTS.test(fact);
}

export function valuesOfFact(fact: string): string[] {
  const own = ALIASES.get(fact) ?? fact;
  return own === 'distribution_release' ? CODE_NAMES.map(({ release }) => release) : (FACT_VALUES.get(own) ?? []).map(({ value }) => value);
}

const inAnyCase = (text: string, values: Iterable<string>): string | undefined =>
  [...values].find((value) => value.toLowerCase() === text.toLowerCase());

/** By fact, the values that are held against it though they are another fact's, and what it has itself there. */
const OF_OTHER_FACTS: readonly (readonly [fact: string, home: string, values: string, right?: string])[] = [
  ['os_family', 'system', 'Linux'],
  ['distribution', 'os_family', 'Suse Windows Darwin'],
  ['distribution', 'system', 'Linux'],
  ['system', 'os_family', 'Debian RedHat Suse'],
  ['system', 'distribution', 'Ubuntu CentOS Fedora'],
  ['selinux.status', 'selinux.mode', 'enforcing', 'enabled'],
  // `enabled` would take in the hosts that enforce.
  ['selinux.status', 'selinux.mode', 'permissive'],
];

function inOtherFact(fact: string, text: string): WrongName | undefined {
  const at = (home: string, value: string, right?: string): WrongName => ({ kind: 'other-fact', right, home: { fact: home, value } });
  const distribution = DISTRIBUTIONS.get(inAnyCase(text, DISTRIBUTIONS.keys()) ?? findMisnomer('distribution', text)?.right ?? '');
  if (fact === 'os_family' && distribution) return at('distribution', distribution.value, distribution.family);
  if (fact === 'distribution_release' && /^\d\d\.(04|10)$/.test(text))
    return at('distribution_version', text, CODE_NAMES.find(({ version }) => version === text)?.release);
  for (const [own, home, values, right] of OF_OTHER_FACTS) {
    const value = own === fact ? inAnyCase(text, values.split(' ')) : undefined;
    if (value !== undefined) return at(home, value, right);
  }
  return undefined;
}

/** Undefined for a value that some real system reports, or may: the list of distributions is open. */
export function wrongName(written: string, text: string, conversions: readonly Conversion[]): WrongName | undefined {
  const fact = ALIASES.get(written) ?? written;
  if (VERSION_FACTS.test(fact)) {
    const release = CODE_NAMES.find((each) => each.release === text);
    return release && { kind: 'other-fact', right: undefined, home: { fact: 'distribution_release', value: text } };
  }
  const values = valuesOfFact(fact);
  const found = findMisnomer(fact, text);
  if (written === 'machine' && found?.right === 'i386') return undefined;
  const isReported = (value: string): boolean =>
    converted(value, conversions) === text && !MISNOMERS.some((each) => each.fact === fact && each.wrong === value);
  if (text === '' || text === 'NA' || values.some(isReported)) return undefined;
  const otherFact = inOtherFact(fact, text);
  const sameName = inAnyCase(text, values);
  if (sameName !== undefined && !found && !(otherFact && fact === 'distribution')) return { kind: 'spelling', right: sameName };
  if (found && (found.kind === 'former' || !otherFact)) return { kind: found.kind, right: found.right };
  if (otherFact) return otherFact;
  // The names of tools differ by a letter all the time: apt and apk, dnf and tdnf.
  const mayBeSlip = text.length > 4 || /^(architecture|distribution|distribution_release|os_family)$/.test(fact);
  const near = meantBy(text, values, text.length > 8 ? 2 : Number(mayBeSlip));
  if (near !== undefined && !(fact === 'architecture' && /^(arm|ppc|mips|s390|sparc|sun|i\d86)/.test(text)))
    return { kind: 'spelling', right: findMisnomer(fact, near)?.right ?? near };
  const distribution = fact === 'os_family' ? meantBy(text, DISTRIBUTIONS.keys()) : undefined;
  const family = fact === 'distribution' ? meantBy(text, ['Suse']) : undefined;
  if (distribution ?? family) return inOtherFact(fact, distribution ?? family ?? '');
  return CLOSED_FACTS.has(fact) ? { kind: 'impossible', right: undefined } : undefined;
}
