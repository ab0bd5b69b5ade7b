import { textFact, type Host } from '../catalog/hosts';

export type Architecture = 'x86_64' | 'aarch64';

/** A repository of the distribution that hosts do not have enabled from the start. */
export type Extra = 'epel' | 'crb';

/** Where a package manager finds a list of packages. */
export type Repository =
  | {
      readonly kind: 'apt';
      readonly url: string;
      readonly suite: string;
      readonly components: readonly string[];
      readonly architecture: Architecture;
    }
  /** `url` is the folder that holds `repodata/`; for `mirror-list`, a file whose first line is such a folder. */
  | { readonly kind: 'rpm' | 'mirror-list'; readonly url: string }
  /** A `.repo` file, whose URLs may hold variables. */
  | { readonly kind: 'repo-file'; readonly url: string; readonly releasever: string; readonly architecture: Architecture }
  /** One file: an APKINDEX, or a database of pacman or pkg. The first of the names that exists below `url`. */
  | { readonly kind: 'file'; readonly url: string; readonly names: readonly string[] };

export const DEBIAN_ARCHITECTURES = { x86_64: 'amd64', aarch64: 'arm64' } as const;

/** Undefined for one whose packages Rolecast does not follow. */
export function architectureOf({ facts }: Host): Architecture | undefined {
  const name = textFact(facts, 'architecture');
  return (['x86_64', 'aarch64'] as const).find((each) => name === each || name === DEBIAN_ARCHITECTURES[each]);
}

/** Undefined if the URL has a variable that only the host knows. */
export function withRpmVariables(url: string, releasever: string, architecture: Architecture): string | undefined {
  const filled = url
    .replace(/\$(releasever(_major)?\b|\{releasever(_major)?\})/g, releasever)
    .replace(/\$((base)?arch\b|\{(base)?arch\})/g, architecture);
  return filled.includes('$') ? undefined : filled;
}

/** The first `baseurl` of each enabled section of a `.repo` file; undefined for a section that has only a mirror list. */
export function baseUrlsIn(text: string): (string | undefined)[] {
  const sections = text.split(/^\s*\[.*\]\s*$/m).slice(1);
  return sections
    .filter((section) => !/^enabled\s*=\s*(0|false|no)\b/im.test(section))
    .map((section) => /^baseurl\s*=\s*([^\s,]+)/m.exec(section)?.[1]);
}

/** As a user would recognise it. */
export function describeRepository(repository: Repository): string {
  return repository.kind === 'apt' ? `${repository.url} ${repository.suite}` : repository.url;
}

/** For a message or a listing: without what may be a password or a token. */
export function shownUrl(url: string): string {
  return url.replace(/\/\/[^/\s]*@/, '//***@').replace(/\?\S*/, '?***');
}
