import { baseName } from '../../base/paths';
import type { Location, SourceFile } from '../../base/source';
import { walk } from '../../jinja/walk';
import { locate, mapOf } from '../../model/values';
import type { Project } from '../../project/project';
import type { YamlNode } from '../../yaml/nodes';
import { literalTarget, type FileReference } from '../../semantic/file-references';
import { fileReferencesIn, filesMentioning } from '../../semantic/files';
import { handlerMentionsOf, mentionsOfHandler, type HandlerMention } from '../../semantic/handlers';
import { distinct, filesWithWord, occurrencesIn, sitesIn } from '../../semantic/occurrences';
import { inCurrent, type Subject } from './subject';
import { keyPath, keySpan } from '../../semantic/jinja-uses';
import { innerOf } from '../../semantic/sites';

export interface Reference extends Location {
  readonly isDefinition: boolean;
}

const marked = ({ file, start, end }: Location, isDefinition: boolean): Reference => ({ file, start, end, isDefinition });
const ofMention = (mention: HandlerMention): Reference => marked(mention, mention.keyword !== 'notify');

function keyReferences(project: Project, file: SourceFile, path: readonly (string | undefined)[]): Reference[] {
  const [name, ...keys] = path;
  const keysBelow = (node: YamlNode | undefined, [key, ...rest]: typeof keys): Location[] =>
    (mapOf(node)?.entries ?? [])
      .filter((entry) => key === undefined || String(entry.key.value) === key)
      .flatMap((entry) => (rest.length === 0 ? [innerOf(entry.key)] : keysBelow(entry.value, rest)));
  const written = occurrencesIn(project, file).filter((each) => each.name === name && each.access === 'write');
  const found = written.flatMap(({ value }) => keysBelow(value, keys)).map((key) => marked(key, true));
  for (const site of sitesIn(project, file)) {
    walk(site.nodes, (node) => {
      const [own, span] = [keyPath(node), keySpan(node)];
      const isSame = own?.length === path.length && own.every((key, at) => key === path[at] || key === undefined || path[at] === undefined);
      const location = isSame && span && locate(site.template, span);
      if (location) found.push(marked(location, false));
    });
  }
  return found;
}

function search(subject: Subject, only: SourceFile | undefined): Reference[] {
  const { project } = subject;
  const filesWith = (word: string): SourceFile[] => (only ? [only] : filesWithWord(project, word));
  switch (subject.kind) {
    case 'local': {
      const { local, site } = subject;
      return [...local.writes, ...local.reads].flatMap((span) =>
        inCurrent(subject, site, span).map((each) => marked(each, local.writes.includes(span))),
      );
    }
    case 'variable': {
      const { name } = subject.occurrence;
      const { owner, file: here } = subject.cursor;
      // `item` is another variable in each loop.
      const within = name === 'item' && owner?.kind === 'task' && owner.loop ? owner.node : undefined;
      const all = (name === 'item' ? [here] : filesWith(name))
        .flatMap((file) => occurrencesIn(project, file))
        .filter((each) => each.name === name);
      return all
        .filter(({ start }) => !within || (within.start <= start && start <= within.end))
        .map((each) => marked(each, each.access !== 'read'));
    }
    case 'key': {
      const { path } = subject;
      const files = path[0] === 'item' ? [subject.cursor.file] : filesWith(path[0] ?? '');
      return files.filter(({ text }) => text.includes(path.at(-1) ?? '')).flatMap((file) => keyReferences(project, file, path));
    }
    case 'handler': {
      const { name } = subject.mention;
      return (only ? handlerMentionsOf(project, only).filter((each) => each.name === name) : mentionsOfHandler(project, name)).map(
        ofMention,
      );
    }
    case 'file': {
      const { reference } = subject;
      const target = literalTarget(project, reference);
      if (target === undefined) return [];
      const identity = (each: FileReference, path: string | undefined): unknown =>
        each.kind === 'role' && path ? project.roleOf(path) : path;
      const wanted = identity(reference, target);
      const files = only
        ? [only]
        : filesMentioning(
            project,
            baseName(reference.kind === 'role' ? (project.roleOf(target)?.path ?? '') : target).replace(/\.ya?ml$/, ''),
          );
      return files
        .flatMap((file) => fileReferencesIn(project, file))
        .filter((each) => identity(each, literalTarget(project, each)) === wanted)
        .map((each) => marked(each, false));
    }
  }
}

/** Across the project. */
export function referencesTo(subject: Subject): Reference[] {
  return distinct(search(subject, undefined));
}

/** In the cursor's own file. */
export function highlightsOf(subject: Subject): Reference[] {
  return distinct(search(subject, subject.cursor.file));
}

/** The names of files and roles in a file that are written out and exist. */
export function linksIn(project: Project, file: SourceFile): { location: Location; target: string }[] {
  return distinct(fileReferencesIn(project, file)).flatMap((location) => {
    const target = literalTarget(project, location);
    return target !== undefined && project.workspace.isFile(target) ? [{ location, target }] : [];
  });
}
