import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';

/** What a request throws when its answer is no longer wanted. */
export function cancelled(): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
}
