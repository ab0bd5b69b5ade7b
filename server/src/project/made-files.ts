import { perObject } from '../base/cache';
import { itemsIn } from '../model/playbook';
import { builtinName } from '../model/task-action';
import { flattenTasks } from '../model/tasks';
import type { YamlDocument } from '../yaml/nodes';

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

/** Whether a task in these files may write a file of this base name on the controller. */
export function mayBeWritten(documents: readonly YamlDocument[], name: string): boolean {
  return documents.some((document) => namesWrittenIn(document).has(name));
}
