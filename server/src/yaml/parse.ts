import { messageOf, withSpaceHint } from '../base/errors';
import { LIMITS } from '../base/limits';
import type { SourceFile } from '../base/source';
import { BlockParser } from './block-parser';
import { Builder, Refusal } from './builder';
import type { YamlDocument, YamlProblem } from './nodes';
import { Tokens } from './tokens';

const VAULT_HEADER = /^\$ANSIBLE_VAULT;.*/;
// eslint-disable-next-line no-control-regex
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/g;
const OTHER_LINE_BREAK = /\r(?!\n)|[\x85\u2028\u2029]/g;

/** Reads YAML or JSON as Ansible loads it. Never throws: what Ansible would refuse is in `problems`, beside as much as could be read. */
export function parseYaml(file: SourceFile): YamlDocument {
  const refusal = refuseUnread(file.text);
  if (refusal) return { file, root: undefined, problems: [refusal] };
  const origin = file.text.startsWith('\ufeff') ? 1 : 0;
  // Python's JSON reader refuses a byte order mark, so Ansible reads such a file as YAML.
  const builder = new Builder(file, origin === 0 && isJson(file.text));
  try {
    const root = new BlockParser(new Tokens(lexable(builder), origin), builder).document();
    const problems = builder.problems.sort((a, b) => a.start - b.start);
    return {
      file,
      root,
      problems: problems.map((problem) => ({ ...problem, message: withSpaceHint(file, problem.start, problem.message) })),
    };
  } catch (error) {
    if (error instanceof Refusal) return { file, root: undefined, problems: [error.problem] };
    const message = `Rolecast cannot read this file: ${messageOf(error)}`;
    return { file, root: undefined, problems: [{ kind: 'limit', start: 0, end: 1, message }] };
  }
}

function refuseUnread(text: string): YamlProblem | undefined {
  if (text.length > LIMITS.fileBytes / 3 && Buffer.byteLength(text) > LIMITS.fileBytes) {
    const message = `Rolecast does not read this file: it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`;
    return { kind: 'limit', start: 0, end: 1, message };
  }
  const vault = VAULT_HEADER.exec(text);
  if (!vault) return undefined;
  return {
    kind: 'vault',
    start: 0,
    end: vault[0].length,
    message: 'This file is encrypted with Ansible Vault, so what it holds is unknown.',
  };
}

/** Ansible tries JSON first, whatever the file's name. Python's JSON also has `NaN` and `Infinity`. */
function isJson(text: string): boolean {
  if (!/^\s*[[{"]/.test(text)) return false;
  try {
    JSON.parse(text.replace(/\b(?:NaN|Infinity)\b/g, '0'));
    return true;
  } catch {
    return false;
  }
}

/** The text with what the lexer would misread replaced, character for character, so that no offset moves. */
function lexable(builder: Builder): string {
  const { text } = builder.file;
  if (builder.json) return text.replace(/\r(?!\n)/g, '\n');
  const forbidden = text.search(FORBIDDEN);
  if (forbidden >= 0) {
    const code = text.charCodeAt(forbidden).toString(16).toUpperCase().padStart(4, '0');
    const message = `YAML does not allow the control character U+${code}. In double quotes, write it as \`\\u${code}\`.`;
    builder.report(forbidden, forbidden + 1, message);
  }
  return (forbidden < 0 ? text : text.replace(FORBIDDEN, '_')).replace(OTHER_LINE_BREAK, '\n');
}
