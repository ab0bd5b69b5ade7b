import { CLOSED_FACTS, CODE_NAMES, DISTRIBUTIONS, FACT_VALUES, findMisnomer, MISNOMERS } from '../../catalog/os-names';
import { converted, type Conversion } from '../expressions/operands';
import { meantBy } from '../expressions/spelling';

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

function inOtherFact(fact: string, text: string): WrongName | undefined {
  const elsewhere = (home: string, value: string | undefined, right: string | undefined): WrongName | undefined =>
    value === undefined ? undefined : { kind: 'other-fact', right, home: { fact: home, value } };
  if (fact === 'os_family') {
    const distribution = DISTRIBUTIONS.get(inAnyCase(text, DISTRIBUTIONS.keys()) ?? findMisnomer('distribution', text)?.right ?? '');
    return (
      elsewhere('distribution', distribution?.value, distribution?.family) ?? elsewhere('system', inAnyCase(text, ['Linux']), undefined)
    );
  }
  if (fact === 'distribution')
    return (
      elsewhere('os_family', inAnyCase(text, ['Suse', 'Windows', 'Darwin']), undefined) ??
      elsewhere('system', inAnyCase(text, ['Linux']), undefined)
    );
  if (fact === 'system')
    return (
      elsewhere('os_family', inAnyCase(text, ['Debian', 'RedHat', 'Suse']), undefined) ??
      elsewhere('distribution', inAnyCase(text, ['Ubuntu', 'CentOS', 'Fedora']), undefined)
    );
  if (fact === 'selinux.status') return elsewhere('selinux.mode', inAnyCase(text, ['enforcing', 'permissive']), 'enabled');
  if (fact === 'distribution_release')
    return elsewhere(
      'distribution_version',
      /^\d\d\.(04|10)$/.exec(text)?.[0],
      CODE_NAMES.find(({ version }) => version === text)?.release,
    );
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
