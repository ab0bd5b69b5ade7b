import type * as lsp from 'vscode-languageserver';
import type { Answers } from '../ide/refactorings/refactoring';

export type { Answers, Question } from '../ide/refactorings/refactoring';

/** The command that makes a refactoring. Its one argument is a `RefactorParams`. */
export const REFACTOR = 'rolecast.refactor';

/** A request with a `RefactorParams`. It returns the `Question`s that an editor should ask before it sends the command. */
export const REFACTORING_QUESTIONS = 'rolecast/refactoringQuestions';

export interface RefactorParams extends Answers {
  readonly id: string;
  readonly uri: string;
  readonly range: lsp.Range;
}
