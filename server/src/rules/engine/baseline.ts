import { perObject } from '../../base/cache';
import { InputError, messageOf } from '../../base/errors';
import { dirName, relativePath, resolvePath } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import type { Project } from '../../project/project';
import type { Finding } from './rule';

// A baseline lists the findings that a project has accepted. It holds neither line numbers nor messages, so both may change.

const FORMAT_VERSION = 1;
const MAX_TEXT = 200;

export interface BaselineEntry {
  /** Relative to the baseline's folder. */
  readonly file: string;
  readonly rule: string;
  /** The line on which the finding starts, with its white space evened out. */
  readonly text: string;
  readonly count: number;
}

const keyOf = ({ file, rule, text }: BaselineEntry): string => `${file}\0${rule}\0${text}`;

function entryOf({ rule, location: { file, start } }: Finding, baselinePath: string): BaselineEntry {
  const text = file
    .slice(file.lineSpan(file.positionAt(start).line))
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, MAX_TEXT);
  return { file: relativePath(dirName(baselinePath), file.path), rule, text, count: 1 };
}

function isEntry(entry: Partial<BaselineEntry> | null): entry is BaselineEntry {
  return [entry?.file, entry?.rule, entry?.text].every((field) => typeof field === 'string') && Number.isInteger(entry?.count);
}

/** Throws an `InputError` for a file that is no baseline. */
export const readBaseline = perObject(({ path, text }: SourceFile): readonly BaselineEntry[] => {
  let data: { version?: unknown; findings?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch (error) {
    throw new InputError(`${path}: this baseline is not valid JSON (${messageOf(error)}).`);
  }
  if (typeof data?.version === 'number' && data.version > FORMAT_VERSION) {
    throw new InputError(
      `${path}: this baseline has format version ${data.version}, and this Rolecast reads only version ${FORMAT_VERSION}. Update Rolecast.`,
    );
  }
  if (data?.version === FORMAT_VERSION && Array.isArray(data.findings) && data.findings.every(isEntry)) return data.findings;
  throw new InputError(`${path}: this is no baseline. "rolecast check --write-baseline" makes one.`);
});

function counted(entries: readonly BaselineEntry[]): Map<string, BaselineEntry> {
  const byKey = new Map<string, BaselineEntry>();
  for (const entry of entries) byKey.set(keyOf(entry), { ...entry, count: entry.count + (byKey.get(keyOf(entry))?.count ?? 0) });
  return byKey;
}

/** One entry a line, sorted, so that it merges well. `kept` are older entries, of files that were not checked now. */
export function baselineText(path: string, findings: readonly Finding[], kept: readonly BaselineEntry[]): string {
  const entries = [...counted([...kept, ...findings.map((finding) => entryOf(finding, path))])].sort(([a], [b]) => (a < b ? -1 : 1));
  const lines = entries.map(([, entry]) => `\n    ${JSON.stringify(entry)}`);
  return `{\n  "version": ${FORMAT_VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`;
}

export function notInBaseline(findings: readonly Finding[], baseline: SourceFile): Finding[] {
  const left = new Map([...counted(readBaseline(baseline))].map(([key, { count }]) => [key, count]));
  return findings.filter((finding) => {
    const key = keyOf(entryOf(finding, baseline.path));
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

export function configuredBaseline({ config, configFolder }: Project): string | undefined {
  return config.baseline === undefined ? undefined : resolvePath(configFolder, config.baseline);
}
