import { cached } from '../../base/cache';
import { baseName } from '../../base/paths';
import type { Location } from '../../base/source';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import { textOf } from '../../model/values';
import { originsOfText } from '../../plan/query/scope';
import type { Project } from '../../project/project';
import { isEntry, nodePathAt, type PathStep } from '../../yaml/query';
import type { Visit } from '../engine/context';
import type { Need } from './uses';

// Where a name is written. A table by system may hold it several times, and only the keys above it tell which is the host's.

const NAMING_FACTS = ['os_family', 'distribution', 'distribution_release', 'pkg_mgr', 'distribution_major_version'];
const ORDINARY_WORDS = /^(n|na|core|stream|unknown|clear|red|blue|green|container|atomic)$/;

const wordsOfHost = ({ facts }: Host): string[] => NAMING_FACTS.flatMap((fact) => wordsOf(textFact(facts, fact)));
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+|(?<![\d.])\d+/g) ?? [];

let systemWords: ReadonlySet<string> | undefined;

/** The nodes and entries from the top of its file down to a place. */
export function pathTo(project: Project, { file, start }: Location): PathStep[] {
  return nodePathAt(project.load(file.path)?.root, start);
}

/** The words of a text that name a system or a release. */
export function labelsIn(text: string): string[] {
  const known = (systemWords ??= new Set(
    HOSTS.flatMap((host) => NAMING_FACTS.flatMap((fact) => wordsOf(textFact(host.facts, fact)).slice(0, 1))),
  ));
  return wordsOf(text).filter((word) => known.has(word) && !ORDINARY_WORDS.test(word));
}

/** Those in the keys above a place, and in its file's name. */
export function labelsOf(project: Project, place: Location): string[] {
  const keys = pathTo(project, place)
    .filter(isEntry)
    .filter(({ key }) => key.end <= place.start)
    .map(({ key }) => textOf(key) ?? '');
  return labelsIn([baseName(place.file.path), ...keys].join(' '));
}

export function isLabelOf(host: Host, label: string): boolean {
  return wordsOfHost(host).includes(label);
}

function findOrigin(project: Project, { plan, step, run, name, written = name, through }: Visit & Need): Location | undefined {
  const isWithin = ({ file, start, end }: Location): boolean => file === through.file && start >= through.start && end <= through.end;
  const { node } = step.task;
  const isElsewhereInTask = (place: Location): boolean =>
    place.file === node.file &&
    !isWithin(place) &&
    [...step.task.arguments.values()].some(({ key, location }) => place.start >= (key ?? location).start && place.end <= location.end);
  const places = originsOfText(step, run, written).filter((place) => !isElsewhereInTask(place));
  const fit = (place: Location): number =>
    labelsOf(project, place).reduce((sum, label) => sum + (isLabelOf(plan.host, label) ? 1 : -10), 0);
  return places.length > 1
    ? places.map((place) => ({ place, fit: fit(place) })).reduce((a, b) => (b.fit > a.fit ? b : a)).place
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

export function isSamePlace(a: Location | undefined, b: Location | undefined): boolean {
  return a !== undefined && a.file.path === b?.file.path && a.start === b.start;
}
