import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { relativePath } from '../../base/paths';
import type { Span } from '../../base/source';
import { isTemplateFile } from '../../project/template-files';
import { targetFor } from '../../semantic/targets';
import { cursorAt } from '../cursor';
import type { Session } from '../session';
import { addPackage } from './add-package';
import { extractTasks } from './extract-tasks';
import { factsInFile, oneFact } from './fact-syntax';
import { installTasksToMap } from './install-tasks-to-map';
import { notOn, onlyOn } from './limit-hosts';
import { onEveryHost, prove, type Evidence } from './proof';
import type { Answers, Offer, Place, Refactoring } from './refactoring';
import { splitAnd } from './split-and';
import { structuredToConditions } from './structured-to-conditions';
import { varsFilesToMap } from './vars-files-to-map';

const REFACTORINGS: readonly Refactoring[] = [
  extractTasks,
  splitAnd,
  oneFact,
  factsInFile,
  addPackage,
  varsFilesToMap,
  installTasksToMap,
  structuredToConditions,
  onlyOn,
  notOn,
];

export interface Outcome extends Evidence {
  readonly edits: readonly FileEdit[];
  readonly note: string | undefined;
}

/** Nothing can be proved of a file that is half typed, or that no role or playbook holds. */
function placeAt(session: Session, path: string, span: Span): Place | undefined {
  const { workspace } = session;
  const target = targetFor(workspace, path);
  const isSound =
    target &&
    (isTemplateFile(path) || (!/\/files\//.test(path.slice(target.path.length)) && workspace.document(path)?.problems.length === 0));
  const blanks = workspace.source(path)?.slice(span).search(/\S|$/) ?? 0;
  const cursor = isSound ? cursorAt(session, path, span.start + blanks) : undefined;
  return target && cursor && { project: target.project, role: target.role, cursor, span };
}

export function offersAt(session: Session, path: string, span: Span): { refactoring: Refactoring; offer: Offer }[] {
  const place = placeAt(session, path, span);
  return REFACTORINGS.flatMap((refactoring) => {
    const offer = place && refactoring.offer(place);
    return offer ? [{ refactoring, offer }] : [];
  });
}

export function findOffer(session: Session, id: string, path: string, span: Span): Offer {
  if (!REFACTORINGS.some((each) => each.id === id)) {
    throw new InputError(`There is no refactoring "${id}". There are: ${REFACTORINGS.map((each) => each.id).join(', ')}.`);
  }
  const offer = offersAt(session, path, span).find(({ refactoring }) => refactoring.id === id)?.offer;
  if (!offer) throw new InputError('The refactoring does not apply at this place.');
  return offer;
}

/** Works out a refactoring's edits and proves them, a plan at a time. Throws an `InputError` with the reason if it is refused. */
export function* refactor(session: Session, path: string, offer: Offer, answers: Answers): Generator<void, Outcome> {
  const own = session.tryAnalysis(path);
  if (!own || own instanceof InputError) throw own ?? new InputError('No role or playbook holds this file.');
  const { workspace } = session;
  const files = [path, ...(own.setup.role?.yamlFiles ?? [])].filter((each) => !isTemplateFile(each));
  const unfinished = files.find((each) => workspace.goodDocument(each) !== workspace.document(each));
  if (unfinished) throw new InputError(`${relativePath(own.setup.project.root, unfinished)} is half typed. Finish that first.`);
  const analysis = onEveryHost(own.setup);
  yield* analysis.work(false);
  const proposal = offer.propose({ answers, analysis, claimed: own.setup.hosts });
  return { ...(yield* prove(own, analysis, proposal)), edits: proposal.edits, note: proposal.note };
}
