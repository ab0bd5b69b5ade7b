import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import { Unknown } from '../../jinja/unknown';
import { itemsIn } from '../../model/playbook';
import { builtinName } from '../../model/task-action';
import { flattenTasks, type Task } from '../../model/tasks';
import type { YamlDocument } from '../../yaml/nodes';
import type { Frame } from '../scope/frame';
import type { HostRun } from './host-run';

const WRITES_A_FILE = /^(template|copy|fetch|get_url|assemble)$/;
const SYSTEM_PATH = /^["']?\/(etc|opt|usr|var)\//;

/** The words of each `dest` that may lie on the controller. */
const namesWrittenIn = perObject((document: YamlDocument) => {
  const places = flattenTasks(itemsIn(document)).flatMap((task) =>
    WRITES_A_FILE.test(builtinName(task.module)) ? (task.arguments.get('dest')?.location ?? []) : [],
  );
  const texts = places.map((place) => place.file.slice(place)).filter((text) => !SYSTEM_PATH.test(text));
  return new Set(texts.flatMap((text) => text.split(/[^\w.-]+/)));
});

/** Stands for a file that the project lacks, if a task of the same role or file may write it before it is included. */
export function madeAtRunTime(host: HostRun, task: Task, frame: Frame, path: string): Unknown | undefined {
  const name = baseName(path);
  const documents = [task.node.file.path, ...(frame.roles[0]?.files('tasks') ?? [])].flatMap((each) => host.load(each) ?? []);
  const isWritten = documents.some((document) => namesWrittenIn(document).has(name));
  return isWritten ? new Unknown({ kind: 'include', text: `${name}, which a task writes` }) : undefined;
}
