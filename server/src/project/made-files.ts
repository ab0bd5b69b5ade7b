import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import { itemsIn } from '../model/playbook';
import { builtinName } from '../model/task-action';
import { flattenTasks } from '../model/tasks';
import type { YamlDocument } from '../yaml/nodes';
import type { Project } from './project';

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

/** Whether any task of the project may write a file of this name on the controller. */
export function isGenerated(project: Project, path: string): boolean {
  const name = baseName(path);
  const naming = project.files.filter((each) => /\.ya?ml$/.test(each) && project.read(each)?.text.includes(name));
  return mayBeWritten(
    naming.flatMap((each) => project.load(each) ?? []),
    name,
  );
}
