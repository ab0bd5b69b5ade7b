import { baseName } from '../../base/paths';
import { Unknown } from '../../jinja/unknown';
import type { Task } from '../../model/tasks';
import { mayBeWritten } from '../../project/made-files';
import type { Frame } from '../scope/frame';
import type { HostRun } from './host-run';

/** Stands for a file that the project lacks, if a task of the same role or file may write it before it is included. */
export function madeAtRunTime(host: HostRun, task: Task, frame: Frame, path: string): Unknown | undefined {
  const name = baseName(path);
  const documents = [task.node.file.path, ...(frame.roles[0]?.files('tasks') ?? [])].flatMap((each) => host.load(each) ?? []);
  return mayBeWritten(documents, name) ? new Unknown({ kind: 'include', text: `${name}, which a task writes` }) : undefined;
}
