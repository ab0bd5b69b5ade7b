import { inputErrorAt, type InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { isRecord } from '../base/records';
import { SourceFile } from '../base/source';
import { jsonOf } from '../model/schema-check';
import { parseYaml } from '../yaml/parse';

type Json = Record<string, unknown>;

export interface RecordedHost {
  /** Undefined if only the file's name tells it. */
  name: string | undefined;
  /** Named as in `ansible_facts`: without the `ansible_` prefix, which only `ansible_local` keeps. */
  facts: Json;
  title?: string;
  /** Only some of the machine's facts were kept. */
  partial?: true;
  /** The text of files on the host, by path. */
  files?: Record<string, string>;
}

// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*[mK]/g;
/** How `ansible` and `ansible-playbook` begin a host's result. */
const RESULT = /^(?:(\S+) \| (SUCCESS|CHANGED|FAILED|UNREACHABLE)!?|(?:ok|fatal): \[([^\]\s]+)\](?:: (FAILED|UNREACHABLE)!)?)(?: =>|:)/gm;
const HOW = 'Save the output of `ansible HOST -m setup`, without a filter.';

/** Reads real machines' facts: what `ansible -m setup` prints in any of its forms, or a fact cache entry. Throws an `InputError`. */
export function readSetupOutput(original: SourceFile): RecordedHost[] {
  const file = new SourceFile(
    original.path,
    original.text
      .replace(/^\ufeff/, '')
      .replace(COLOUR, '')
      .replace(/\r+\n|\r/g, '\n'),
  );
  const results = [...file.text.matchAll(RESULT)];
  if (results.length === 0) return hostsOf(readData(file, 0, file.text.length), undefined, (cause) => errorAt(file, 0, cause));
  return results.flatMap((result, index) => {
    const [name, status] = [result[1] ?? result[3], result[2] ?? result[4]];
    const [start, end] = [result.index + result[0].length, results[index + 1]?.index ?? file.text.length];
    const refuse = (cause: string): InputError => errorAt(file, result.index, cause);
    if (status !== 'FAILED' && status !== 'UNREACHABLE') return hostsOf(readData(file, start, end), name, refuse);
    const body = file.text.slice(start, end);
    throw refuse(failure(name, status === 'UNREACHABLE', /"msg": "((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? body.trim().split('\n')[0]));
  });
}

function errorAt(file: SourceFile, start: number, cause: string): InputError {
  return inputErrorAt({ file, start, end: start }, cause);
}

function failure(name: string | undefined, unreachable: boolean, message: unknown): string {
  const reason = typeof message === 'string' && message !== '' ? ` (${message.slice(0, 200)})` : '';
  const outcome = unreachable ? 'was unreachable' : 'failed';
  return `${name ?? 'The host'} ${outcome}${reason}, so the file has no facts for it. Gather them again, or remove its entry.`;
}

/** The JSON or YAML between two offsets, whatever warnings stand around it. */
function readData(file: SourceFile, start: number, end: number): unknown {
  const text = file.text.slice(start, end);
  const opening = /^[ \t]*\{/m.exec(text);
  const isYaml = /^\s*(?:---\s+)?\w+:\s/.test(text) && /^\s*(?:ansible_\w+|__payload__|facts):\s/m.test(text);
  if (opening && !isYaml) {
    try {
      return JSON.parse(text.slice(opening.index, jsonEnd(text, opening.index)));
    } catch {
      // The YAML reader says where and why.
    }
  }
  const from = isYaml ? 0 : (opening?.index ?? 0);
  const withoutWarnings = text.slice(from).replace(/^\[[A-Z ]*WARNING\].*/gm, (line) => ' '.repeat(line.length));
  const {
    root,
    problems: [problem],
  } = parseYaml(new SourceFile(file.path, withoutWarnings));
  if (problem && (opening || isYaml)) {
    throw errorAt(file, start + from + problem.start, `The facts are cut off or damaged. ${problem.message}`);
  }
  return root && jsonOf(root);
}

function jsonEnd(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token === '{') depth++;
    else if (token === '}' && --depth === 0) return start + index + 1;
  }
  return text.length;
}

function objectsOf(list: unknown): Json[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function hostsOf(data: unknown, name: string | undefined, refuse: (cause: string) => InputError): RecordedHost[] {
  if (!isRecord(data)) throw refuse(`There are no facts here. ${HOW}`);
  if (typeof data.__payload__ === 'string') return [hostOf(readPayload(data.__payload__), name, refuse)];
  // The json callback, and `rolecast hosts --format json`.
  const tasks = objectsOf(data.plays).flatMap((play) => objectsOf(play.tasks));
  const results = tasks.flatMap(({ hosts }) => (isRecord(hosts) ? Object.entries(hosts) : []));
  const gathered = results.filter(([, result]) => {
    return isRecord(result) && (result.unreachable || result.failed || hasDistribution(result.ansible_facts));
  });
  const hosts = [
    ...[...new Map(gathered)].map(([host, result]) => hostOf(result, host, refuse)),
    ...objectsOf(data.hosts).map((host) => hostOf(host, name, refuse)),
  ];
  return hosts.length > 0 ? hosts : [hostOf(data, name, refuse)];
}

/** From 2.19 a cache entry holds its facts as JSON text, in which a value may be wrapped with its tags. */
function readPayload(text: string): unknown {
  try {
    return JSON.parse(text, (_, value: unknown) =>
      isRecord(value) && '__ansible_type' in value && 'value' in value ? value.value : value,
    );
  } catch {
    return undefined;
  }
}

function hasDistribution(facts: unknown): facts is Json {
  const distribution = isRecord(facts) && (facts.ansible_distribution ?? facts.distribution);
  return typeof distribution === 'string' && distribution !== '';
}

function hostOf(data: unknown, name: string | undefined, refuse: (cause: string) => InputError): RecordedHost {
  const record = isRecord(data) ? data : {};
  if (record.unreachable === true || record.failed === true) throw refuse(failure(name, record.unreachable === true, record.msg));
  const found = [record.ansible_facts, record.facts, record].find(hasDistribution);
  if (!found) throw refuse(`The facts${name === undefined ? '' : ` of ${name}`} lack \`ansible_distribution\`. ${HOW}`);
  if (isDeeperThan(found, LIMITS.yamlDepth)) throw refuse(`The facts are nested deeper than the limit of ${LIMITS.yamlDepth} levels.`);
  const facts = Object.fromEntries(Object.entries(found).map(([key, value]) => [key.replace(/^ansible_(?!local$)/, ''), value]));
  if (found !== record.facts) return { name, facts };
  const host: RecordedHost = { name: typeof record.id === 'string' ? record.id : name, facts };
  if (typeof record.title === 'string') host.title = record.title;
  if (record.partial === true) host.partial = true;
  if (isRecord(record.files)) {
    host.files = Object.fromEntries(Object.entries(record.files).filter((file): file is [string, string] => typeof file[1] === 'string'));
  }
  return host;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(member, levels - 1));
}
