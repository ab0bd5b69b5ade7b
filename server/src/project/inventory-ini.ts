import { inputErrorAt } from '../base/errors';
import { shellWords } from '../base/shell';
import type { Location, SourceFile } from '../base/source';
import { asTemplates } from '../jinja/template';
import type { InventoryVariable } from './inventory';
import type { InventoryBuilder } from './inventory-builder';
import { pythonLiteral } from './python-literal';

const SECTION = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/;
const CHILD = /^([^:\]\s]+)\s*(?:#.*)?$/;
/** A word of a host line, else the `#` that starts its comment or a quote that is never closed. */
const WORD = /(?:[^ \t"'\\#]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[#"'\\]/g;

export function readIniInventory(file: SourceFile, builder: InventoryBuilder): void {
  /** Groups that are used before a section declares them, with what to say if none does. */
  const undeclared = new Map<string, [Location, string]>();
  const children: [parent: string, child: string][] = [];
  let [group, kind] = ['ungrouped', 'hosts'];
  for (const { 0: written, index } of file.text.matchAll(/[^\r\n]+/g)) {
    const line = written.trim();
    if (line === '' || line.startsWith('#') || line.startsWith(';')) continue;
    const start = index + written.indexOf(line);
    const location = { file, start, end: start + line.length };
    const section = SECTION.exec(line);
    if (section) {
      [, group = '', kind = 'hosts'] = section;
      const name = { file, start: start + 1, end: start + 1 + group.length };
      if (!['hosts', 'children', 'vars'].includes(kind)) {
        throw inputErrorAt(location, `\`:${kind}\` is no kind of section. Use \`:children\` or \`:vars\`.`);
      }
      if (kind !== 'vars') undeclared.delete(group);
      else if (!builder.hasGroup(group)) {
        undeclared.set(group, [location, `\`[${group}:vars]\` needs a section \`[${group}]\` or \`[${group}:children]\`.`]);
      }
      builder.addGroup(group, name);
    } else if (line.startsWith('[') && line.endsWith(']')) {
      throw inputErrorAt(location, `\`${line}\` is not a valid section: a group's name has no spaces.`);
    } else if (kind === 'hosts') readHostLine(location, group, builder);
    else if (kind === 'vars') builder.addGroupVariable(group, variableOf(line, location, true));
    else {
      const child = CHILD.exec(line)?.[1];
      if (child === undefined) throw inputErrorAt(location, `Expected the name of one group, but found \`${line}\`.`);
      if (!builder.hasGroup(child) && !undeclared.has(child)) {
        undeclared.set(child, [location, `The child group \`${child}\` has no section.`]);
      }
      children.push([group, child]);
    }
  }
  for (const [location, cause] of undeclared.values()) throw inputErrorAt(location, cause);
  for (const [parent, child] of children) builder.addChild(parent, child);
}

function readHostLine(line: Location, group: string, builder: InventoryBuilder): void {
  const { file } = line;
  const words: [string, Location][] = [];
  for (const { 0: word, index } of file.slice(line).matchAll(WORD)) {
    if (word === '#') break;
    if (/^["'\\]$/.test(word)) {
      throw inputErrorAt(line, word === '\\' ? 'A host line cannot go on after a backslash.' : `A ${word} is never closed.`);
    }
    words.push([shellWords(word)[0] ?? '', { file, start: line.start + index, end: line.start + index + word.length }]);
  }
  const [[pattern, location] = ['', line], ...settings] = words;
  if (pattern === '' || pattern === '---' || (pattern.endsWith(':') && !pattern.endsWith('::'))) {
    throw inputErrorAt(line, `\`${pattern}\` is not a host name. If this is YAML, the file's name must end in .yml.`);
  }
  builder.addHosts(
    group,
    pattern,
    location,
    settings.map(([word, where]) => variableOf(word, where, false)),
  );
}

/** The location of the result is that of the name. */
function variableOf(text: string, location: Location, trim: boolean): InventoryVariable {
  const equals = text.indexOf('=');
  if (equals < 0) throw inputErrorAt(location, `Expected \`name=value\`, but found \`${text}\`.`);
  const name = text.slice(0, equals).trim();
  const written = trim ? text.slice(equals + 1).trim() : text.slice(equals + 1);
  const literal = pythonLiteral(written);
  return {
    name,
    value: asTemplates(literal === undefined ? written : literal),
    location: { ...location, end: location.start + name.length },
  };
}
