import type * as Toml from 'smol-toml';
import { extension } from '../../base/paths';
import { SourceFile } from '../../base/source';
import { TextCache } from '../../jinja/cache';
import { jsonProblem } from '../../jinja/json';
import { duplicatesIn } from '../../yaml/duplicates';
import { parseYaml } from '../../yaml/parse';
import { sameData } from '../../yaml/same-data';
import { unitFault } from './unit-format';

// Whether a text parses. Programs differ in what they accept, so a text in a known dialect passes.

export interface SyntaxFault {
  /** From 0. */
  readonly line: number;
  /** A sentence. */
  readonly message: string;
  /** It rests on the line's own words, so none of them may be unknown. */
  readonly isLiteral?: boolean;
}

export interface Format {
  readonly name: string;
  firstFault(text: string): SyntaxFault | undefined;
}

const lineAt = (text: string, offset: number): number => new SourceFile('', text).positionAt(offset).line;

/** Another program's template, which is not meant to parse yet. */
const hasPlaceholders = (text: string): boolean => /\{\{|\{%|<%/.test(text);

function jsonFault(text: string): SyntaxFault | undefined {
  const hasComments = /^\s*\/[/*]|\s\/\/ /m.test(text);
  const problem = text.trim() === '' || hasComments || hasPlaceholders(text) ? undefined : jsonProblem(text);
  if (!problem) return undefined;
  const { offset, expected } = problem;
  const [before, next] = [text.slice(0, offset).trimEnd(), text.charAt(offset)];
  // One value on each line is JSON Lines.
  if (expected === 'end' && /[[{]/.test(next)) return undefined;
  if (next === '#') return { line: lineAt(text, offset), message: 'JSON has no comments.' };
  const previous = lineAt(text, Math.max(0, before.length - 1));
  if (before.endsWith(',') && /[\]}]/.test(next)) return { line: previous, message: `A comma stands before the closing \`${next}\`.` };
  if (expected === 'comma') return { line: previous, message: 'A comma or a closing bracket is missing after this.' };
  if (next === "'") return { line: lineAt(text, offset), message: 'JSON needs double quotes. Print a list or a mapping with `| to_json`.' };
  const word = /^(True|False|None)\b/.exec(text.slice(offset, offset + 6))?.[0];
  if (word) return { line: lineAt(text, offset), message: `\`${word}\` is Python's spelling. Print the value with \`| to_json\`.` };
  return {
    line: lineAt(text, offset),
    message: expected === 'end' ? 'Text follows the end of the data.' : `A ${expected} is expected here.`,
  };
}

/** A section and a setting: whatever the file is called, its program reads INI. */
const STARTS_AS_INI = /^(\s*#.*\n)*\s*\[[\w .-]+\]\s*\n[\w.-]+ *=/;

/** With an offset in the place of a line. Options and hosts change few of a long manifest's documents, so each is parsed once. */
const documentFaults = new TextCache((document): { readonly fault?: Omit<SyntaxFault, 'line'> & { readonly offset: number } } => {
  const { root, problems } = parseYaml(new SourceFile('', document));
  const [problem] = problems;
  // Tags, anchors, complex keys and dates are refused by Ansible's reader, and not by every other.
  const isGeneral =
    problem?.kind === 'syntax' && !/^([!&?=<]|\d{4}-\d\d?-|[[{].*[\]}] *:(\s|$))/.test(document.slice(problem.start, problem.start + 1024));
  if (isGeneral) return { fault: { offset: problem.start, message: problem.message } };
  // uWSGI has a reader of its own, which takes a key many times.
  const twice =
    root && !problem && !/^uwsgi:/m.test(document)
      ? duplicatesIn(root).find(({ lost, kept }) => !sameData(lost.value, kept.value))
      : undefined;
  const message = 'The mapping has this key already, so its program refuses the file or drops a value.';
  return twice ? { fault: { offset: twice.kept.key.start, message, isLiteral: true } } : {};
}, 200_000);

function yamlFault(text: string): SyntaxFault | undefined {
  if (hasPlaceholders(text) || /^%/m.test(text) || STARTS_AS_INI.test(text)) return undefined;
  let start = 0;
  for (const document of text.split(/^(?=---(?:\s|$))/m)) {
    const { fault } = documentFaults.get(document);
    if (fault) return { ...fault, line: lineAt(text, start + fault.offset) };
    start += document.length;
  }
  return undefined;
}

function tomlFault(text: string): SyntaxFault | undefined {
  const { parse, TomlError } = require('smol-toml') as typeof Toml;
  try {
    // Some programs put in environment variables first.
    if (!hasPlaceholders(text) && !/=\s*\[?\s*\$/.test(text)) parse(text, { integersAsBigInt: true });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = /: (.*)/.exec(error.message)?.[1] ?? error.message;
    return { line: error.line - 1, message: `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.` };
  }
}

/** INI has no standard. These are the faults that no reader takes. */
function iniFault(text: string): SyntaxFault | undefined {
  const lines = text.split('\n');
  const unclosed = lines.findIndex((line, at) => /^\[[^\]]*$/.test(line) && !/[\\=,]\s*$/.test(lines[at - 1] ?? ''));
  const nameless = lines.findIndex((line) => /^=(?!=)/.test(line));
  if (unclosed >= 0) return { line: unclosed, message: "This section's name has no closing `]`." };
  return nameless < 0 ? undefined : { line: nameless, message: 'This setting has no name.' };
}

const [JSON_FORMAT, YAML, INI] = [
  { name: 'JSON', firstFault: jsonFault },
  { name: 'YAML', firstFault: yamlFault },
  { name: 'INI', firstFault: iniFault },
];

const UNIT = { name: 'as a systemd unit', firstFault: unitFault };

const BY_EXTENSION: ReadonlyMap<string, Format> = new Map([
  ['.json', JSON_FORMAT],
  ['.yml', YAML],
  ['.yaml', YAML],
  ['.toml', { name: 'TOML', firstFault: tomlFault }],
  ['.ini', INI],
  ['.repo', INI],
]);

/** By the path on the host. */
export function formatOf(path: string): Format | undefined {
  return /\/systemd\/.*\.service(\.d\/[^/]+\.conf)?$/.test(path) ? UNIT : BY_EXTENSION.get(extension(path));
}
