import { SaxesParser } from 'saxes';
import { InputError } from '../base/errors';
import type { Client } from './http';
import { baseUrlsIn, DEBIAN_ARCHITECTURES, shownUrl, withRpmVariables, type Repository } from './repository';

// Which files make up a repository's index, and their checksums: from apt's `Release` or rpm-md's `repomd.xml`.

const SMALL = { maxBytes: 16 * 2 ** 20 };
const MAX_SECTIONS = 20;

export interface Variant {
  readonly url: string;
  readonly checksum?: { readonly algorithm: string; readonly hex: string };
  /** Stands for the content where there is no checksum; '' if nothing does. */
  readonly stamp?: string;
}

export interface IndexFile {
  readonly holds: 'packages' | 'apt-contents' | 'rpm-files';
  /** The same content, packed in several ways. A repository may list more of them than it has. */
  readonly variants: readonly Variant[];
}

type Listing = Promise<IndexFile[] | undefined>;

async function textAt(client: Client, url: string): Promise<string | undefined> {
  return (await client.get(url, SMALL))?.toString();
}

async function listSingle(client: Client, url: string, names: readonly string[]): Listing {
  for (const name of names) {
    const stamp = await client.stamp(`${url}/${name}`);
    if (stamp !== undefined) return [{ holds: 'packages', variants: [{ url: `${url}/${name}`, stamp }] }];
  }
  return undefined;
}

async function listApt(client: Client, { url, suite, components, architecture }: Extract<Repository, { kind: 'apt' }>): Listing {
  const isFlat = suite.endsWith('/');
  const folder = (isFlat ? `${url}/${suite.replace(/^\.?\//, '')}` : `${url}/dists/${suite}`).replace(/\/$/, '');
  const release = (await textAt(client, `${folder}/InRelease`)) ?? (await textAt(client, `${folder}/Release`));
  if (release === undefined) return isFlat ? listSingle(client, folder, ['Packages.xz', 'Packages.gz', 'Packages']) : undefined;
  const [, algorithm, lines = ''] = /^(SHA256|SHA512):\s*\n((?: .*\r?\n?)+)/im.exec(release) ?? [];
  if (algorithm === undefined) throw new InputError(`${shownUrl(folder)}: its Release file has no SHA256 checksums.`);
  const sums = new Map([...lines.matchAll(/^ +(\w+) +\d+ +(\S+)/gm)].map(([, hex = '', path = '']) => [path, hex]));
  const listed = (holds: IndexFile['holds'], path: string): IndexFile[] => {
    const variants = ['.xz', '.zst', '.gz', ''].flatMap((ending) => {
      const hex = sums.get(path + ending);
      return hex === undefined ? [] : [{ url: `${folder}/${path}${ending}`, checksum: { algorithm, hex } }];
    });
    return variants.length > 0 ? [{ holds, variants }] : [];
  };
  const machine = DEBIAN_ARCHITECTURES[architecture];
  const machines = /^No-Support-for-Architecture-all:/m.test(release) ? [machine] : [machine, 'all'];
  const paths = isFlat ? ['Packages'] : components.flatMap((each) => machines.map((name) => `${each}/binary-${name}/Packages`));
  const packages = paths.flatMap((path) => listed('packages', path));
  if (packages.length === 0)
    throw new InputError(`${shownUrl(folder)}: its Release file lists no packages of ${components.join(', ')} for ${machine}.`);
  // Debian keeps a list of files for each component, and Ubuntu one for all.
  const contents = ['', ...components.map((each) => `${each}/`)].flatMap((each) => [`${each}Contents-${machine}`, `${each}Contents-all`]);
  return [...packages, ...contents.flatMap((path) => listed('apt-contents', path))];
}

async function listRpm(client: Client, url: string): Listing {
  const repomd = await textAt(client, `${url}/repodata/repomd.xml`);
  if (repomd === undefined) return undefined;
  const found = new Map<string, { href?: string | undefined; algorithm?: string | undefined; hex?: string }>();
  let current: ReturnType<typeof found.get>;
  const refuse = (cause: string): InputError => new InputError(`${shownUrl(url)}/repodata/repomd.xml: ${cause}.`);
  const parser = new SaxesParser({ xmlns: false });
  parser.on('error', () => {
    throw refuse('this is not XML, or it is cut short');
  });
  parser.on('opentag', ({ name, attributes: { type, href } }) => {
    if (name === 'data') found.set(type ?? '', (current = {}));
    if (name === 'location' && current) current.href = href;
    if (name !== 'checksum' || !current) return;
    const data = Object.assign(current, { algorithm: type === 'sha' ? 'sha1' : type });
    parser.on('text', (text) => (data.hex = text.trim()));
  });
  parser.on('closetag', () => parser.off('text'));
  parser.write(repomd).close();
  const listed = (holds: IndexFile['holds'], type: string): IndexFile[] => {
    const { href, algorithm = '', hex } = found.get(type) ?? {};
    if (href === undefined || hex === undefined || !/^(md5|sha(1|224|256|384|512))$/.test(algorithm)) return [];
    return [{ holds, variants: [{ url: `${url}/${href}`, checksum: { algorithm, hex } }] }];
  };
  const primary = listed('packages', 'primary');
  if (primary.length === 0) throw refuse('it lists no primary.xml with a checksum');
  return [...primary, ...listed('rpm-files', 'filelists')];
}

const withoutSlash = (url: string): string => url.replace(/\/+$/, '');

/** dnf fails on any enabled section that is not there, so the file as a whole is not there then. */
async function listRepoFile(client: Client, { url, releasever, architecture }: Extract<Repository, { kind: 'repo-file' }>): Listing {
  const text = await textAt(client, url);
  if (text === undefined) return undefined;
  const urls = baseUrlsIn(text).map((each) => each && withRpmVariables(each, releasever, architecture));
  if (urls.length === 0 || urls.length > MAX_SECTIONS || urls.includes(undefined))
    throw new InputError(`${shownUrl(url)}: it does not give each of its repositories a plain baseurl.`);
  const files: IndexFile[] = [];
  for (const each of urls) {
    const more = await listRpm(client, withoutSlash(each ?? ''));
    if (!more) return undefined;
    files.push(...more);
  }
  return files;
}

/** Undefined if the server has no such repository. */
export async function listRepository(client: Client, repository: Repository): Listing {
  const url = withoutSlash(repository.url);
  switch (repository.kind) {
    case 'apt':
      return listApt(client, { ...repository, url });
    case 'rpm':
      return listRpm(client, url);
    case 'repo-file':
      return listRepoFile(client, repository);
    case 'file':
      return listSingle(client, url, repository.names);
    case 'mirror-list': {
      const [first] = /^https?:\S+/m.exec((await textAt(client, url)) ?? '') ?? [];
      return first === undefined ? undefined : listRpm(client, withoutSlash(first));
    }
  }
}
