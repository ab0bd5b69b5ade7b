import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { baseName, fileAndLine, relativePath } from '../../base/paths';
import type { Location, TextEdit } from '../../base/source';
import { MAGIC_VARIABLES } from '../../catalog/magic-variables';
import { isTemplated } from '../../jinja/template';
import { walk } from '../../jinja/walk';
import { TASK_KEYWORDS } from '../../model/keywords';
import { fitsParts, literalParts } from '../../model/name-pattern';
import { rawValue } from '../../model/values';
import type { Project } from '../../project/project';
import { formatScalar, replaceInScalar } from '../../yaml/edit';
import { filesMentioning } from '../../semantic/files';
import { handlerMentionsOf, mentionsOfHandler } from '../../semantic/handlers';
import { usesIn } from '../../semantic/jinja-uses';
import { distinct, filesWithWord, occurrencesOf, sitesIn } from '../../semantic/occurrences';
import { settersAround } from './outside-uses';
import { highlightsOf } from './references';
import type { Subject } from './subject';
import { localsOf } from '../../semantic/template-locals';
import { strayFiles, unreadableMention, unseenUse } from './unseen-uses';
import { namespacesOf, usesOfNamespace } from '../../semantic/namespaces';

const MAX_FILES_NAMED = 3;
const ANSIBLES_OWN = /^(ansible_.*|item|omit|vars|lookup|query|q|range|dict|namespace|now|undef|loop)$/;
const KEYWORDS =
  /^(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|[Nn]one)$/;

const isAnsibles = (name: string): boolean => ANSIBLES_OWN.test(name) || MAGIC_VARIABLES.has(name);

function refuse(name: string, reason: string | undefined): void {
  if (reason !== undefined) throw new InputError(`\`${name}\` cannot be renamed: ${reason}.`);
}

function checkVariableName(name: string): void {
  if (!/^[A-Za-z_]\w*$/.test(name))
    throw new InputError(`"${name}" is no variable name: use letters, digits and underscores, and no digit first.`);
  if (isAnsibles(name) || KEYWORDS.test(name) || TASK_KEYWORDS.has(name) || formatScalar(name) !== name)
    throw new InputError(`\`${name}\` is a reserved name.`);
}

function byFile(edits: readonly (TextEdit & Pick<Location, 'file'>)[]): FileEdit[] {
  return [...groupBy(edits, ({ file }) => file.path)].map(([path, all]) => ({
    path,
    edits: all.map(({ start, end, text }) => ({ start, end, text })),
  }));
}

const replaced = (locations: readonly Location[], text: string): FileEdit[] =>
  byFile(locations.map(({ file, start, end }) => ({ file, start, end, text })));

function clash(project: Project, name: string, newName: string): string | undefined {
  const [taken] = occurrencesOf(project, newName);
  if (taken) return `\`${newName}\` is already ${taken.access === 'read' ? 'used' : 'defined'} in ${fileAndLine(project.root, taken)}`;
  const capturing = filesWithWord(project, newName)
    .flatMap((file) => sitesIn(project, file))
    .find((site) => localsOf(site).some((local) => local.name === newName) && usesIn(site).names.some((use) => use.name === name));
  return capturing && `the template in ${fileAndLine(project.root, capturing.location)} has a \`${newName}\` of its own`;
}

function renameVariable(project: Project, name: string, newName: string | undefined): FileEdit[] {
  if (isAnsibles(name)) {
    refuse(
      name,
      name === 'item'
        ? 'Ansible gives this name. Choose another with `loop_control.loop_var`'
        : 'it is a fact, or a name that Ansible gives a meaning',
    );
  }
  const occurrences = occurrencesOf(project, name);
  if (occurrences.every(({ access }) => access === 'read'))
    refuse(name, 'nothing in the project defines it, so its definition would keep the old name');
  if (newName !== undefined) checkVariableName(newName);
  refuse(name, (newName === undefined ? undefined : clash(project, name, newName)) ?? unseenUse(project, name, newName, occurrences));
  const asKeys = [...new Set(namespacesOf(project).map((each) => each.name))].flatMap((each) => usesOfNamespace(project, each).keys);
  return replaced(distinct([...occurrences, ...asKeys.filter((key) => key.name === name)]), newName ?? name);
}

function renameLocal(subject: Subject & { kind: 'local' }, newName: string | undefined): FileEdit[] {
  const {
    local: { name, shared, conditional },
    site,
    project,
    cursor,
  } = subject;
  if (site.errors.length > 0) refuse(name, 'the template has a syntax error');
  const others = site.scalar ? [] : filesWithWord(project, name).filter((file) => file !== cursor.file);
  const linked = others.find(
    ({ path, text }) =>
      (/\{%/.test(text) && text.includes(baseName(cursor.file.path))) ||
      (cursor.file.text.includes(baseName(path)) && !/\.ya?ml$/.test(path)),
  );
  if (linked) refuse(name, `${relativePath(project.root, linked.path)} mentions it, and one of the two templates brings in the other`);
  if (conditional && occurrencesOf(project, name).some(({ access }) => access !== 'read'))
    refuse(name, 'it is set only in some cases, and is a variable of the project in the others');
  if (newName === undefined) return [];
  checkVariableName(newName);
  if ([...localsOf(site), ...usesIn(site).names].some((each) => each.name === newName))
    refuse(name, `the template already has a \`${newName}\``);
  walk(site.nodes, (node) => {
    const isNamed =
      node.kind === 'call'
        ? node.keywords.some((each) => each.name === name)
        : node.kind === 'import' && node.bindings.some((each) => each.name === name);
    if (shared && isNamed) refuse(name, 'a call or an import refers to it by this name');
  });
  return replaced(highlightsOf(subject), newName);
}

function renameHandler(project: Project, name: string, newName: string | undefined): FileEdit[] {
  if (isTemplated(name)) refuse(name, 'the name is computed');
  const mentions = mentionsOfHandler(project, name);
  if (mentions.every(({ keyword }) => keyword === 'notify')) refuse(name, 'no handler in the project has this name');
  refuse(name, unreadableMention(project, name, false));
  const roles = new Set(mentions.map(({ file }) => project.roleOf(file.path)));
  for (const mention of filesMentioning(project, /notify|listen|handlers/).flatMap((file) => handlerMentionsOf(project, file))) {
    const parts = isTemplated(mention.name) && mention.keyword === 'notify' ? literalParts(rawValue(mention.scalar)) : undefined;
    const isNear = (): boolean => roles.has(project.roleOf(mention.file.path)) || mention.name.includes(name);
    if (parts && fitsParts(parts, name) && (parts.join('') !== '' || isNear()))
      refuse(name, `the \`notify\` in ${fileAndLine(project.root, mention)} is computed, and could be this name`);
  }
  if (newName === undefined) return [];
  if (newName.trim() === '' || isTemplated(newName) || /\n| : /.test(newName)) {
    throw new InputError("A handler's name is one line of text, without a template or ` : `.");
  }
  const [taken] = mentionsOfHandler(project, newName);
  if (taken) refuse(name, `\`${newName}\` is already used in ${fileAndLine(project.root, taken)}`);
  return byFile(
    mentions.flatMap(({ scalar, file }) => {
      const { length } = String(scalar.value);
      return replaceInScalar(scalar, { start: length - name.length, end: length }, newName).map((edit) => ({ ...edit, file }));
    }),
  );
}

/** The variable at the cursor. After `include_vars` with `name: os`, `os.user` is the variable `user` of a file. */
export function variableOf(subject: Subject): string | undefined {
  if (subject.kind === 'variable') return subject.occurrence.name;
  const isLoaded =
    subject.kind === 'key' && subject.path.length === 2 && namespacesOf(subject.project).some(({ name }) => name === subject.path[0]);
  return isLoaded ? subject.path[1] : undefined;
}

export function nameOf(subject: Subject): string | undefined {
  return subject.kind === 'local' ? subject.local.name : subject.kind === 'handler' ? subject.mention.name : variableOf(subject);
}

function editsFor(subject: Subject, newName: string | undefined): FileEdit[] {
  if (subject.kind === 'local') return renameLocal(subject, newName);
  const variable = variableOf(subject);
  if (variable !== undefined) return renameVariable(subject.project, variable, newName);
  if (subject.kind === 'handler') return renameHandler(subject.project, subject.mention.name, newName);
  throw new InputError(
    subject.kind === 'key'
      ? 'A key inside a variable cannot be renamed: filters and loops read keys in ways that cannot be followed.'
      : 'Only variables and handlers can be renamed.',
  );
}

/** The name to offer for editing. Throws an `InputError` with the reason if no new name would do. */
export function prepareRename(subject: Subject): string {
  editsFor(subject, undefined);
  return nameOf(subject) ?? '';
}

/** Throws an `InputError` with the reason where a use may be missed, or the new name is taken. */
export function rename(subject: Subject, newName: string): FileEdit[] {
  return newName === nameOf(subject) ? [] : editsFor(subject, newName);
}

/** Names the files that were left alone although they have a key or a use of the variable's name. */
export function renameNote(subject: Subject): string | undefined {
  const name = variableOf(subject);
  if (name === undefined) return undefined;
  const { project } = subject;
  const renamed = new Set(occurrencesOf(project, name).map(({ file }) => file.path));
  const left = new Set([...strayFiles(project, name).map(({ path }) => path), ...settersAround(project, name)]);
  const paths = [...left].filter((path) => !renamed.has(path)).map((path) => relativePath(project.root, path));
  const shown = paths.length > MAX_FILES_NAMED ? [...paths.slice(0, MAX_FILES_NAMED), `${paths.length - MAX_FILES_NAMED} more`] : paths;
  return paths.length > 0 ? `\`${name}\` stays as it is in ${shown.join(', ')}, which no playbook or role loads.` : undefined;
}
