import { perObject } from '../base/cache';
import { credentialsIn, isSecretName, mayBeSecret, NAMING_KEYS, SECRET_HINT } from '../base/secret-patterns';
import { Secrets, withMarks } from '../base/secrets';
import type { Watcher } from './options';
import { str } from './python';
import { Template } from './template';
import { PartialList, Unknown } from './unknown';
import { Callable, Dict, like, type Value } from './values';

function membersOf(value: Value): readonly Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof PartialList) return value.members.map((member) => member.value);
  return value instanceof Dict ? value.members : value instanceof Unknown ? (value.traits.candidates ?? []) : [];
}

/** The texts, whole numbers and templates in a value, at any depth. */
function leavesOf(value: Value, withKeys = false, leaves: Value[] = []): Value[] {
  if (typeof value === 'object' ? value instanceof Template : typeof value !== 'boolean') leaves.push(value);
  if (withKeys && value instanceof Dict) leavesOf(value.keys(), false, leaves);
  for (const member of membersOf(value)) leavesOf(member, withKeys, leaves);
  return leaves;
}

const namesSecret = (value: Value | undefined): boolean => typeof value === 'string' && isSecretName(value);

function secretParts(value: Value): readonly Value[] {
  if (typeof value === 'string') return credentialsIn(value).map(({ start, end }) => value.slice(start, end));
  return typeof value === 'object' && value !== null ? secretMembers(value) : [];
}

const secretMembers = perObject((value: Value & object): readonly Value[] => {
  if (!(value instanceof Dict)) return membersOf(value).flatMap(secretParts);
  const isSetting = value.has('value') && NAMING_KEYS.some((key) => value.has(key) && namesSecret(value.get(key)));
  return value.entries().flatMap(([key, member]) => (namesSecret(key) || (isSetting && key === 'value') ? [member] : secretParts(member)));
});

/** It may read what its own text does not show: another template, or a variable by a computed name. */
const REACHES_FURTHER = /\b(include|import|extends|hostvars|vars)\b|template['"]/;

const objectMayHoldSecret = perObject((raw: Value & object): boolean => {
  if (!(raw instanceof Template)) return secretParts(raw).length > 0 || membersOf(raw).some(mayHoldSecret);
  const { source } = raw;
  return (
    REACHES_FURTHER.test(source) ||
    (SECRET_HINT.test(source) && (secretParts(source).length > 0 || (source.match(/[\w-]+/g) ?? []).some(isSecretName)))
  );
});

/** A quick test of a value before templating. If it is false of all that an evaluation reads, there is nothing to watch for. */
export function mayHoldSecret(raw: Value): boolean {
  return typeof raw === 'object' && raw !== null ? objectMayHoldSecret(raw) : secretParts(raw).length > 0;
}

/** A value with each secret in it masked. */
export function maskedValue(value: Value, secrets: Secrets): Value {
  const masked = (member: Value): Value => maskedValue(member, secrets);
  if (typeof value === 'string') return secrets.mask(value);
  if (typeof value === 'number' || typeof value === 'bigint')
    return secrets.spansIn(String(value)).length > 0 ? secrets.mask(String(value)) : value;
  if (Array.isArray(value)) return like(value, value.map(masked));
  if (value instanceof Dict) {
    const dict = new Dict(value.entries().map(([key, member]) => [masked(key), masked(member)]));
    if (value.open) dict.open = value.open;
    return dict;
  }
  if (value instanceof PartialList) {
    const members = value.members.map((member) => ({ ...member, value: masked(member.value) }));
    return new PartialList(value.cause, members, value.open, value.excludes, value.traits.maybeUndefined);
  }
  if (value instanceof Unknown && value.traits.candidates)
    return new Unknown(value.cause, { ...value.traits, candidates: value.traits.candidates.map(masked) });
  return value instanceof Template && secrets.mask(value.source) !== value.source ? secrets.mask(value.source) : value;
}

/** Watches an evaluation, and notes each secret that it meets and each text that it makes from one. */
export class SecretTracker implements Watcher {
  private readonly receivers = new WeakMap<Callable, Value>();
  private readonly searched = new WeakSet<object>();

  /** `expand` gives undefined for a template that fails. */
  constructor(
    readonly secrets: Secrets,
    private readonly expand: (template: Template) => Value | undefined,
  ) {}

  /** Notes all of a value. */
  hide(value: Value): void {
    for (const leaf of leavesOf(value)) {
      if (!(leaf instanceof Template)) {
        if (mayBeSecret(str(leaf))) this.secrets.add(str(leaf));
      } else if (this.isNew(leaf)) this.hide(this.expand(leaf) ?? null);
    }
  }

  /** Notes what a value holds under a secret's name or as credentials, at any depth. */
  search(value: Value): void {
    if (value instanceof Template || (typeof value === 'object' && value !== null && !this.isNew(value))) return;
    for (const part of secretParts(value)) this.hide(part);
  }

  private isNew(object: object): boolean {
    return !this.searched.has(object) && Boolean(this.searched.add(object));
  }

  member(container: Value, key: Value, value: Value): void {
    if (value instanceof Callable) this.receivers.set(value, container);
    else if (typeof container === 'string') this.operation([container], value);
    else if (namesSecret(key)) this.hide(value);
  }

  call(callee: Value, args: readonly Value[], result: Value): void {
    // What a macro does with its arguments is seen step by step.
    const receiver = callee instanceof Callable ? this.receivers.get(callee) : undefined;
    if (receiver !== undefined) this.operation([receiver, ...args], result);
  }

  operation(operands: readonly Value[], result: Value): void {
    const { secrets } = this;
    for (const operand of operands) this.search(operand);
    if (!secrets.isEmpty) {
      const given = new Set(leavesOf([...operands], true).map(str));
      const made = leavesOf(result).filter((leaf): leaf is string => typeof leaf === 'string' && !given.has(leaf));
      // A length gives little away, but a number that is calculated from a secret one does.
      const isSecretNumber = (value: Value): boolean => typeof value === 'number' && secrets.spansIn(String(value), true).length > 0;
      if (typeof result === 'number' && operands.some(isSecretNumber)) secrets.add(String(result));
      if (made.length > 0) this.derive([...given].join('\0'), made);
    }
    this.search(result);
  }

  /** A new text is secret as a whole, unless each secret went into the result unchanged, or the text is an open part of what was given. */
  private derive(given: string, made: readonly string[]): void {
    const { secrets } = this;
    const spans = secrets.spansIn(given, true);
    if (spans.length === 0) return;
    const all = made.join('\0');
    if (secrets.within(given).every((secret) => Secrets.isSpeltIn(all, secret))) return;
    const open = withMarks(given, spans);
    for (const text of made) if (!open.includes(withMarks(text, secrets.spansIn(text, true))) || text.length === 1) secrets.add(text, true);
  }
}
