// What other layers may use to read the files that a plan writes.

export { branchesNotTaken } from '../files/branches';
export { Content, contentOfTrace, type Line } from '../files/content';
export { filesOf, writtenBy, type FileAction, type HostFile } from '../files/host-files';
export { templateCall, traceOf, type TemplateCall } from '../files/templates';
