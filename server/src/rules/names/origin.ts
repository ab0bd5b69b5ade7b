import { cached, perObject } from '../../base/cache';
import { encloses, type Location } from '../../base/source';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import { textOf } from '../../model/values';
import { provenanceOfArguments } from '../../plan/query/provenance';
import { originsOfText } from '../../plan/query/scope';
import type { Project } from '../../project/project';
import { isEntry, nodePathAt, type PathStep } from '../../yaml/query';
import type { RuleContext, Visit } from '../engine/rule';
import { placeOfPackages } from '../visits/arguments';
import type { Need } from './uses';

// Where a name is written. A table by system may hold it several times, and only the keys above it tell which is the host's.

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+|(?<![\d.])\d+/g) ?? [];

/** The nodes and entries from the top of its file down to a place. */
export function pathTo(project: Project, { file, start }: Location): PathStep[] {
  return nodePathAt(project.load(file.path)?.root, start);
}

const factsByWord = perObject(({ facts }: Host) => {
  const byWord = new Map<string, string[]>();
  for (const fact of Object.keys(facts)) for (const word of wordsOf(textFact(facts, fact))) cached(byWord, word, () => []).push(fact);
  return byWord;
});

/** How well the keys above a place agree with the facts by which the task picked its value. */
function fitOf(project: Project, { plan, step, run }: Visit, place: Location): number {
  const keys = pathTo(project, place).flatMap((part) =>
    isEntry(part) && part.key.end <= place.start ? wordsOf(textOf(part.key) ?? '') : [],
  );
  // Most keys are no fact of any host, which spares tracing the task.
  const isOf = (word: string, host: Host): boolean =>
    (factsByWord(host).get(word) ?? []).some((fact) => provenanceOfArguments(step, run).facts.has(fact));
  return keys.reduce((sum, word) => sum + (isOf(word, plan.host) ? 1 : HOSTS.some((host) => isOf(word, host)) ? -10 : 0), 0);
}

function findOrigin(project: Project, use: Visit & Need): Location | undefined {
  const { step, run, name, written = name, through } = use;
  const { node } = step.task;
  const isElsewhereInTask = (place: Location): boolean =>
    place.file === node.file &&
    !encloses(through, place) &&
    [...step.task.arguments.values()].some(({ key, location }) => place.start >= (key ?? location).start && place.end <= location.end);
  const places = originsOfText(step, run, written).filter((place) => !isElsewhereInTask(place));
  return places.length > 1
    ? places.map((place) => ({ place, fit: fitOf(project, use, place) })).reduce((a, b) => (b.fit > a.fit ? b : a)).place
    : places[0];
}

const origins = new WeakMap<object, Location | undefined>();

/** Undefined for a name that is put together from parts. */
export function originOf(project: Project, use: Visit & Need): Location | undefined {
  return cached(origins, use, () => {
    const { through, name, written = name } = use;
    return through.file.slice(through).replace(/^["']|["']$/g, '') === written ? through : findOrigin(project, use);
  });
}

/** Where the first of some texts in a task's packages is written, or else its argument. */
export function placeOfPackage({ project }: RuleContext, visit: Visit, ...names: readonly string[]): Location {
  const through = placeOfPackages(visit.step);
  return names.map((name) => originOf(project, { ...visit, name, through })).find(Boolean) ?? through;
}

export function isSamePlace(a: Location | undefined, b: Location | undefined): boolean {
  return a !== undefined && a.file.path === b?.file.path && a.start === b.start;
}
