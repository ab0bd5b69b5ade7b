import { nearest } from '../base/nearest';
import type { Host } from '../catalog/hosts';
import { knownNames, swapsOf, type NameStatus } from '../catalog/names/lookup';
import type { PackageIndex } from './host-index';

// An archive has so many packages that nearly any short word is a letter away from one: `code` is no slip for `cdde`.
// So a short name is only taken for one of the common packages, which the tables list.

/** From this length on, a name may be a slip for any package. */
const MIN_LENGTH = 6;

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

const withoutNumbers = (name: string): string => name.replace(/\d+([.-]\d+)*(t64)?/g, '#');

const undoubled = (name: string): string[] =>
  [...name.matchAll(/([a-z])(?=\1)/g)].map(({ index }) => name.slice(0, index) + name.slice(index + 1));

/** What a name may be a misspelling of, the likeliest first. */
function* correctionsOf(index: PackageIndex, host: Host, name: string): Generator<string | undefined> {
  const common = [...knownNames('package', host)];
  const slips = [...swapsOf(name), ...undoubled(name)];
  yield* slips.filter((each) => name.length >= MIN_LENGTH || common.includes(each));
  // Of four letters, only one that was left out is likely.
  yield nearest(name, name.length > 4 ? common : common.filter(({ length }) => name.length === 4 && length === 5), 1);
  if (name.length < MIN_LENGTH) return;
  // People shorten a long name: `postgres`.
  yield common.find((each) => name.length >= 8 && each.length === name.length + 2 && each.startsWith(name));
  const length = Math.min(name.length, ...CONVENTIONS.flatMap((forms) => stemsOf(name, forms)).map((stem) => stem.length));
  if (length < MIN_LENGTH) return;
  // Reading every name would take too long. Most slips keep the start; the others change, add or drop the first letter.
  yield nearest(name, index.namesFrom(name.toLowerCase().slice(0, name.startsWith('lib') ? 4 : 1)), length < 2 * MIN_LENGTH ? 1 : 2);
  if (name.length >= 8) yield* [name.slice(1), ...LETTERS.flatMap((letter) => [letter + name, letter + name.slice(1)])];
}

/** The forms that systems give the names of one kind of package. */
const CONVENTIONS = [
  ['python3-*', 'py3-*', 'python-*', 'python2-*', 'python36-*'],
  ['*-devel', 'lib*-devel', '*-dev', 'lib*-dev'],
  ['perl-*', 'lib*-perl'],
  ['rubygem-*', 'ruby-*'],
].map((forms) => forms.map((form) => form.split('*')));

/** What is a name's own in each of some forms that it has: `feed` of `python3-feed`. */
function stemsOf(name: string, forms: readonly (readonly string[])[]): string[] {
  return forms
    .filter(([start = '', end = '']) => name.startsWith(start) && name.endsWith(end))
    .map(([start = '', end = '']) => name.slice(start.length, name.length - end.length));
}

/** As `python3-smbus` for `python-smbus`, and `libjson-xs-perl` for `perl-JSON-XS`. */
export function byOtherConventions(name: string): string[] {
  const names = CONVENTIONS.flatMap((forms) => stemsOf(name, forms).flatMap((stem) => forms.map((form) => form.join(stem))));
  return names.flatMap((other) => [other, other.toLowerCase()]).filter((other) => other !== name);
}

/** For a missing name: the same one with another version number or in the host's form, or the one that it is a misspelling of. */
export function findNeighbour(index: PackageIndex, host: Host, name: string, { isUnheardOf, isByPattern }: NameStatus): string | undefined {
  const isReal = (other: string | undefined): boolean => other !== undefined && other !== name && index.hasPackage(other);
  const [stem = '', number] = name.split(/(\d)/);
  if (number !== undefined && stem.length > 2) {
    const sameButNumbers = [...index.namesFrom(stem)].filter((other) => withoutNumbers(other) === withoutNumbers(name));
    const otherVersion = sameButNumbers.findLast(isReal);
    if (otherVersion !== undefined) return otherVersion;
  }
  const lowered = name.toLowerCase().replaceAll('_', '-');
  const respelt = [lowered, ...(isByPattern ? byOtherConventions(name) : [])].find(isReal);
  if (respelt !== undefined) return respelt;
  if (isUnheardOf) for (const other of correctionsOf(index, host, name)) if (isReal(other)) return other;
  return undefined;
}
