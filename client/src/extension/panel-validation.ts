import type { FromWebview, Place } from '../../../server/src/ide/panel/messages';

// A webview shows text from a repository that nobody has vetted, so nothing that it sends is taken on trust.

type Check = (value: unknown) => boolean;

const MAX_TEXT_LENGTH = 1_000_000;
const MAX_LIST_LENGTH = 200_000;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null && !Array.isArray(value);
const text: Check = (value) => typeof value === 'string' && value.length <= MAX_TEXT_LENGTH;
const flag: Check = (value) => typeof value === 'boolean';
const count: Check = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
const oneOf =
  (...values: string[]): Check =>
  (value) =>
    typeof value === 'string' && values.includes(value);
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.length <= MAX_LIST_LENGTH && value.every(check);
const pairOf =
  (second: Check): Check =>
  (value) =>
    Array.isArray(value) && value.length === 2 && text(value[0]) && second(value[1]);
const anyOf =
  (...checks: Check[]): Check =>
  (value) =>
    checks.some((check) => check(value));

/** No other fields are allowed. */
function shape(fields: Record<string, Check>): Check {
  return (value) =>
    isRecord(value) &&
    Object.keys(value).every((key) => Object.hasOwn(fields, key)) &&
    Object.entries(fields).every(([key, check]) => check(value[key]));
}

const texts = listOf(text);
const matrix = oneOf('packages', 'tasks');
const place = shape({ path: text, line: count, column: count, endLine: count });

const choices = shape({
  name: optional(text),
  hosts: optional(texts),
  limit: optional(text),
  groups: optional(texts),
  vars: optional(listOf(pairOf(text))),
  assume: optional(listOf(pairOf(flag))),
  tasksFrom: optional(text),
  callSite: optional(text),
  alone: optional(flag),
  tags: optional(texts),
  skipTags: optional(texts),
  selinux: optional(oneOf('enforcing', 'permissive', 'disabled')),
  arch: optional(text),
  ansible: optional(text),
});

const message = (type: FromWebview['type'], fields: Record<string, Check> = {}): Check => shape({ type: oneOf(type), ...fields });
const question = (kind: string, params: Record<string, Check> = {}): Check =>
  message('ask', { id: count, kind: oneOf(kind), params: shape(params) });

const fromWebview = anyOf(
  question('view', { choices: listOf(pairOf(choices)), findings: flag }),
  question('why', { matrix, row: text, host: text, step: optional(count) }),
  question('steps', { host: text }),
  question('options'),
  question('compare', {
    comparison: anyOf(
      shape({ of: oneOf('hosts', 'ansible', 'entryPoints'), before: text, after: text }),
      shape({ of: oneOf('git'), before: text }),
    ),
  }),
  question('refs'),
  question('cover'),
  question('systems'),
  question('unchecked'),
  question('support'),
  message('cancel', { id: count }),
  message('ready'),
  message('pin', { pinned: flag }),
  message('open', { place, focus: flag }),
  message('diffFile', { file: count }),
  message('browse'),
  message('export', { matrix, rows: texts, merge: flag }),
  message('copy', { text }),
  message('saveScenario'),
  message('expect', { matrix, row: text, hosts: texts }),
  message('setSystem', { names: texts }),
  message('importHost'),
);

export function isFromWebview(value: unknown): value is FromWebview {
  return fromWebview(value);
}

/** Adds the file of every `Place` in an answer of the server. Only those may be opened. */
export function collectPaths(answer: unknown, paths: Set<string>): void {
  if (typeof answer !== 'object' || answer === null) return;
  if (place(answer)) paths.add((answer as Place).path);
  else for (const member of Object.values(answer)) collectPaths(member, paths);
}

/** What the webview had stored before the window was reloaded. */
export function restoredState(state: unknown): { uri: string | undefined; pinned: boolean } {
  const uri = isRecord(state) && typeof state.uri === 'string' && /^(file|untitled):/.test(state.uri) ? state.uri : undefined;
  return { uri, pinned: uri !== undefined && isRecord(state) && state.pinned === true };
}
