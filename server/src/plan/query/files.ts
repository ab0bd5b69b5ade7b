// What other layers may use to read the files that a plan writes.

export { branchesNotTaken } from '../files/branches';
export { Content, contentOfTrace, withGapsAs, type Line } from '../files/content';
export { filesOf, writtenBy } from '../files/file-log';
export type { FileAction, HostFile } from '../files/host-file';
export { templateCall, traceOf, type TemplateCall } from '../files/templates';
