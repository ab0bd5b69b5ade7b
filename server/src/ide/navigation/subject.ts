import { touches, type Location, type Span } from '../../base/source';
import { templateFileSite, type ExpressionSite } from '../../model/expressions';
import { locate } from '../../model/values';
import type { Project } from '../../project/project';
import { ansibleProjectOf } from '../ansible-files';
import { cursorAt, type Cursor } from '../cursor';
import type { Session } from '../session';
import { referencesIn, referencesInSite, type FileReference } from '../../semantic/file-references';
import { kindOf } from '../../semantic/files';
import { handlerMentionsIn, type HandlerMention } from '../../semantic/handlers';
import { occurrencesIn, occurrencesInDocument, type Occurrence } from '../../semantic/occurrences';
import { localsOf, type Local } from '../../semantic/template-locals';
import { keyPath, keySpan } from '../../semantic/jinja-uses';

type Named =
  | { readonly kind: 'variable'; readonly occurrence: Occurrence }
  /** A key inside a variable. `path` starts with the variable's name; undefined stands for a computed key. */
  | { readonly kind: 'key'; readonly path: readonly (string | undefined)[] }
  | { readonly kind: 'local'; readonly local: Local; readonly site: ExpressionSite }
  | { readonly kind: 'handler'; readonly mention: HandlerMention }
  | { readonly kind: 'file'; readonly reference: FileReference };

/** The thing that is named at a cursor. `span` is its text in the current file. */
export type Subject = Named & { readonly project: Project; readonly cursor: Cursor; readonly span: Span };

function namedAt(project: Project, cursor: Cursor): [Named, Location | undefined] | undefined {
  const { file, offset, document, site, index, nodes, scalar } = cursor;
  const isHere = (span: Span): boolean => touches(span, offset);
  for (const local of site ? localsOf(site) : []) {
    const span = [...local.writes, ...local.reads].find((each) => touches(each, index));
    if (site && span) return [{ kind: 'local', local, site }, locate(site.template, span)];
  }
  const occurrences = document && kindOf(project, file.path) === 'yaml' ? occurrencesInDocument(document) : occurrencesIn(project, file);
  const occurrence = occurrences.find(isHere);
  const reference = (document ? referencesIn(document) : referencesInSite(templateFileSite(file))).find(isHere);
  // In the name of a file, `item` and facts have no definition to go to, and the files are what is wanted.
  const yields = (name: string | undefined): boolean =>
    reference !== undefined && /^(item$|ansible_|role_path$|playbook_dir$|lookup$)/.test(name ?? '');
  if (occurrence && !yields(occurrence.name)) return [{ kind: 'variable', occurrence }, occurrence];
  const access = nodes.findLast((node) => touches(keySpan(node) ?? { start: -1, end: -1 }, index));
  const path = access && keyPath(access);
  if (path && !yields(path[0])) return [{ kind: 'key', path }, locate(site?.template, keySpan(access))];
  if (reference) return [{ kind: 'file', reference }, reference];
  const mention = document && handlerMentionsIn(document).find((each) => isHere(each.scalar));
  if (mention) return [{ kind: 'handler', mention }, mention];
  const holder = cursor.onKey
    ? occurrences.findLast(({ value, access: how }) => how === 'write' && value?.kind === 'map' && isHere(value))
    : undefined;
  if (!holder || !scalar) return undefined;
  return [{ kind: 'key', path: [...cursor.keys.slice(cursor.keys.indexOf(holder.name)), String(scalar.value)] }, scalar];
}

export function subjectAt(session: Session, path: string, offset: number): Subject | undefined {
  const project = ansibleProjectOf(session, path);
  const cursor = project && cursorAt(session, path, offset);
  const [named, location] = (project && cursor && namedAt(project, cursor)) ?? [];
  return project && cursor && named && location && { ...named, project, cursor, span: cursor.toCurrent(location) };
}

/** A span of the cursor's site, in the current text. */
export function inCurrent({ cursor }: Subject, site: ExpressionSite, span: Span): Location[] {
  const location = locate(site.template, span);
  return location ? [{ file: cursor.file, ...cursor.toCurrent(location) }] : [];
}
