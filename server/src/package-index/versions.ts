import { fitsParts } from '../model/name-pattern';

// Packages' versions, `[EPOCH:]UPSTREAM[-REVISION]`, and the ways in which a task pins one.

export interface Pin {
  readonly name: string;
  readonly operator: '=' | '>=' | '~';
  /** May hold `*`. */
  readonly version: string;
}

const withoutEpoch = (version: string): string => version.replace(/^\d+:/, '');
const withoutRevision = (version: string): string => version.replace(/-[^-]*$/, '');
const numbersIn = (version: string): number[] => (version.match(/\d+/g) ?? []).map(Number);

/** The program's own version: `1:9.2p1-2+deb12u7` gives `9.2p1`. */
export function upstreamVersion(version: string): string {
  return withoutRevision(withoutEpoch(version))
    .replace(/.*really/, '')
    .replace(/[+~_,].*|\.dfsg.*/, '');
}

/** By their numbers alone, which is how the versions of one package within one release differ. */
function compareVersions(a: string, b: string): number {
  const [first, second] = [numbersIn(withoutEpoch(a)), numbersIn(withoutEpoch(b))];
  const at = first.findIndex((number, index) => number !== second[index]);
  return at < 0 ? first.length - second.length : (first[at] ?? 0) - (second[at] ?? -1);
}

export function newest(versions: readonly string[]): string | undefined {
  return versions.toSorted(compareVersions).at(-1);
}

/** `isPackage` tells where the name ends in dnf's `name-version`. */
export function pinIn(spec: string, manager: string, isPackage: (name: string) => boolean): Pin | undefined {
  const [, name, operator, version = ''] = /^([\w.+-]+?)(?::\w+)?\s*(>=|=~|~=?|==?)\s*(\d[\w.+~^:*-]*)$/.exec(spec) ?? [];
  if (name !== undefined) return { name, operator: operator === '>=' ? operator : operator?.includes('~') ? '~' : '=', version };
  if (!/^(dnf5?|yum|zypper|pkgng)$/.test(manager) || /[^\w.+~^:*,-]/.test(spec)) return undefined;
  const bare = spec.replace(/\.(x86_64|noarch|i686|aarch64)$/, '');
  const end = isPackage(bare) ? undefined : [...bare.matchAll(/-\d/g)].findLast(({ index }) => isPackage(bare.slice(0, index)))?.index;
  return end === undefined ? undefined : { name: bare.slice(0, end), operator: '=', version: bare.slice(end + 1) };
}

/** All of the upstream version but its last number: updates within a release stay in one series. */
function seriesOf(version: string): string {
  const numbers = numbersIn(/^[\d.]*/.exec(withoutEpoch(version))?.[0] ?? '');
  return (numbers.length > 1 ? numbers.slice(0, -1) : numbers).join('.');
}

/**
 * Whether the pin cannot be met. An index is a snapshot, so a later update of the same series is given the benefit of the doubt. So is
 * an earlier one, except with apt and apk, whose archives drop it.
 */
export function isUnmet({ operator, version: wanted }: Pin, versions: readonly string[], manager: string): boolean {
  const keepsOnlyNewest = /^(apt|apk)/.test(manager);
  return !versions.some((version) => {
    const isSameSeries = `${withoutEpoch(wanted)}.`.startsWith(`${seriesOf(version)}.`);
    if (operator === '>=') return isSameSeries || compareVersions(version, wanted) >= 0;
    // apt and apk compare the whole text. The others let the epoch and the revision be left out.
    const forms = keepsOnlyNewest ? [version] : [version, withoutEpoch(version)].flatMap((form) => [form, withoutRevision(form)]);
    if (forms.some((form) => fitsParts(`${wanted}${operator === '~' ? '*' : ''}`.split('*'), form))) return true;
    return (
      isSameSeries &&
      (compareVersions(wanted, newest(versions) ?? version) > 0 || (!keepsOnlyNewest && withoutEpoch(wanted) !== seriesOf(version)))
    );
  });
}
