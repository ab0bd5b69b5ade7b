import type * as Crypto from 'node:crypto';
import { groupBy, perObject } from '../../base/cache';
import { InputError, messageOf } from '../../base/errors';
import { dirName, relativePath, resolvePath } from '../../base/paths';
import { isSecretName } from '../../base/secret-patterns';
import { Secrets } from '../../base/secrets';
import type { SourceFile } from '../../base/source';
import { oneLine } from '../../base/words';
import type { Project } from '../../project/project';
import type { Finding } from './findings';

// A baseline lists the findings that a project has accepted. It holds neither line numbers nor messages, so both may change.
// Version 1 held the text of each line in place of its hash, and no hosts.

const FORMAT_VERSION = 2;
const MAX_TEXT = 200;

export interface BaselineEntry {
  /** Relative to the baseline's folder. */
  readonly file: string;
  readonly rule: string;
  /** Of the line on which the finding starts. */
  readonly hash: string;
  /** Absent where it stands for any host. */
  readonly hosts?: readonly string[];
  readonly count: number;
}

/** Secrets are left out first, since a short one could be guessed from its hash. */
function hashOfLine(line: string): string {
  const text = oneLine(line).slice(0, MAX_TEXT);
  const name = /^[- ]*["']?([\w.-]+)["']? ?:/.exec(text)?.[1] ?? '';
  const { createHash } = require('node:crypto') as typeof Crypto;
  return createHash('sha256')
    .update(isSecretName(name) ? name : new Secrets().mask(text))
    .digest('hex')
    .slice(0, 12);
}

/** The same for a finding wherever its line moves. */
export function lineHashOf({ location: { file, start } }: Finding): string {
  return hashOfLine(file.slice(file.lineSpan(file.positionAt(start).line)));
}

const placeOf = ({ file, rule, hash }: BaselineEntry): string => `${file}\0${rule}\0${hash}`;

function entryOf(finding: Finding, baselinePath: string): BaselineEntry {
  const { rule, location, hosts } = finding;
  const file = relativePath(dirName(baselinePath), location.file.path);
  return { file, rule, hash: lineHashOf(finding), ...(hosts.length > 0 && { hosts: [...hosts].sort() }), count: 1 };
}

function storedEntry(stored: unknown, version: number): BaselineEntry | undefined {
  const { file, rule, text, hash: written, hosts, count } = (stored ?? {}) as Record<string, unknown>;
  const hash = version === 1 ? typeof text === 'string' && hashOfLine(text) : written;
  const isSound = typeof file === 'string' && typeof rule === 'string' && typeof hash === 'string' && typeof count === 'number';
  if (!isSound || !Number.isInteger(count) || count < 0) return undefined;
  if (hosts === undefined) return { file, rule, hash, count };
  return Array.isArray(hosts) && hosts.every((id) => typeof id === 'string') ? { file, rule, hash, hosts, count } : undefined;
}

/** V8 gives a position, or else quotes the text from ten characters before it. */
function offsetOfError(text: string, message: string): number {
  const [position, quoted] = [/ at position (\d+)/.exec(message)?.[1], /, \.\.\."([^]*)"/.exec(message)?.[1]];
  return position !== undefined ? Number(position) : quoted !== undefined ? text.indexOf(quoted) + 10 : 0;
}

function parse({ path, text }: SourceFile): { version?: unknown; findings?: unknown } | null {
  try {
    return JSON.parse(text) as ReturnType<typeof parse>;
  } catch (error) {
    const conflict = /^<{7} /m.exec(text)?.index;
    const line = text.slice(0, conflict ?? offsetOfError(text, messageOf(error))).split('\n').length;
    throw new InputError(`${path}:${line}: this baseline ${conflict === undefined ? 'is not valid JSON' : 'has a merge conflict'}.`);
  }
}

/** Throws an `InputError` for a file that is no baseline. */
export const readBaseline = perObject((file: SourceFile): readonly BaselineEntry[] => {
  const { version, findings } = parse(file) ?? {};
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new InputError(
      `${file.path}: this baseline has format version ${version}, and this Rolecast reads up to version ${FORMAT_VERSION}. Update Rolecast.`,
    );
  }
  if ((version !== 1 && version !== FORMAT_VERSION) || !Array.isArray(findings))
    throw new InputError(`${file.path}: this is no baseline. "rolecast check --write-baseline" makes one.`);
  return findings.map((stored, index) => {
    const entry = storedEntry(stored, version);
    if (entry) return entry;
    throw new InputError(
      `${file.path}: entry ${index + 1} of this baseline needs a file, a rule, a ${version === 1 ? 'text' : 'hash'} and a count.`,
    );
  });
});

function notAmong<F extends Finding>(findings: readonly F[], entries: readonly BaselineEntry[], baselinePath: string): F[] {
  // The narrowest entry is used up first, which leaves the wider ones for the findings that need them.
  const width = ({ hosts }: BaselineEntry): number => hosts?.length ?? Number.MAX_SAFE_INTEGER;
  const left = groupBy(
    entries.map((entry) => ({ ...entry })).sort((a, b) => width(a) - width(b)),
    placeOf,
  );
  return findings.filter((finding) => {
    const covers = ({ hosts, count }: BaselineEntry): boolean =>
      count > 0 && (!hosts || (finding.hosts.length > 0 && finding.hosts.every((id) => hosts.includes(id))));
    const entry = left.get(placeOf(entryOf(finding, baselinePath)))?.find(covers);
    if (entry) entry.count--;
    return !entry;
  });
}

/** A finding is accepted only if its entry names all its hosts. */
export function notInBaseline<F extends Finding>(findings: readonly F[], baseline: SourceFile): F[] {
  return notAmong(findings, readBaseline(baseline), baseline.path);
}

/** One entry a line, sorted, so that it merges well. `kept` are older entries, of files that were not checked now. */
export function baselineText(path: string, findings: readonly Finding[], kept: readonly BaselineEntry[]): string {
  const entries = [...kept, ...notAmong(findings, kept, path).map((finding) => entryOf(finding, path))];
  const lines = [...groupBy(entries, (entry) => `${placeOf(entry)}\0${entry.hosts?.join() ?? ''}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, equal]) => `\n    ${JSON.stringify({ ...equal[0], count: equal.reduce((sum, { count }) => sum + count, 0) })}`);
  return `{\n  "version": ${FORMAT_VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`;
}

export function configuredBaseline({ config, configFolder }: Project): string | undefined {
  return config.baseline === undefined ? undefined : resolvePath(configFolder, config.baseline);
}
