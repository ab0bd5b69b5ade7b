import { perObject } from '../../base/cache';
import { baseName, dirName, isInside } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { imageHosts } from '../../catalog/host-claims';
import { codeNamesIn, systemInName, systemsInProse, type Mention } from '../../catalog/host-mentions';
import type { Project } from '../project';
import { readmesIn } from '../readmes';
import { ciFilesAround, filesAround } from '../files-around';
import { clueFrom, distinct, type Clue } from './clue';

// What the files around the Ansible code say of its systems: images and the README.

function imageClue(file: SourceFile, image: string, start: number): Clue[] {
  const name = image.replace(/\$\{\w+:?-([^}]*)\}/g, '$1');
  const mention = systemInName(name);
  // `debian:latest` and `linode/arch` name no release, and yet mean one.
  const hosts = mention?.exact || mention?.missing || /[${*]/.test(name) ? [] : imageHosts(name);
  const system = hosts.length > 0 && (!mention || name.endsWith(':latest')) ? { hosts, exact: true } : mention;
  return system ? [clueFrom({ ...system, start: 0, end: image.length }, file, start, `the image \`${image}\``)] : [];
}

function imagesMatching(pattern: RegExp): (file: SourceFile) => Clue[] {
  return perObject((file: SourceFile) =>
    [...file.text.matchAll(pattern)].flatMap(({ 0: match, 1: image = '', index }) =>
      imageClue(file, image, index + match.lastIndexOf(image)),
    ),
  );
}

const moleculeImages = imagesMatching(/^[ \t-]*(?:image|box):[ \t]*["']?([^\s"']+)/gm);
const vagrantBoxes = imagesMatching(/^[^#\n]*?(?:box|image)\w*["']?\s*(?:=>?|:|\|\|=)[^"'\n]*["']([^"'\n]+)["']/gim);
/** The attributes by which providers choose a machine's image. */
const terraformImages = imagesMatching(
  /^[ \t]*(?:\w*(?:image|template|ami|iso)\w*|clone|os|offer|family|values)[ \t]*=[ \t]*\[?"([^"\n]+)"/gm,
);

/** The systems in a test matrix. The machine that runs the job, and the image that holds its tools, are not among them. */
const matrixImages = perObject((file: SourceFile): Clue[] => {
  if (!/molecule|ansible-playbook|kitchen|vagrant/i.test(file.text)) return [];
  const blocks = file.text.matchAll(/^([ \t]*)(?:matrix|env):.*\n(?:\1[ \t-].*\n?|[ \t]*\r?\n)*/gm);
  const runners = /runs-on:.*matrix\./.test(file.text) ? /^(ubuntu|macos)-(latest|[\d.]+)(-arm)?$/ : /-latest$/;
  return [...blocks].flatMap(({ 0: block, index }) =>
    [...block.replace(/#.*/g, (comment) => ' '.repeat(comment.length)).matchAll(/[\w./-]+(?::[\w.-]+)?/g)]
      .filter(([word]) => !runners.test(word) && systemInName(word))
      .flatMap((word) => imageClue(file, word[0], index + word.index)),
  );
});

export interface Readme {
  /** Under a heading, or on a line, that speaks of support or tests. */
  readonly supported: readonly Clue[];
  /** Releases that it names elsewhere. */
  readonly mentioned: readonly Clue[];
}

const OF_SUPPORT = /\b(support|compatib|tested|platforms?\b|operating systems?\b|distributions\b|distros\b)/i;
const DENIES =
  /\b(not|no longer|unsupported|dropped|deprecated|removed|untested|no more|best.effort|experimental|end.of.life|eol)\b|n't\b/i;

/** A heading that is a whole sentence is about something else, whatever words it has. */
const IS_HOW_TO = /^[#\s]*(\S+\s+){7}\S/;

/** What is only wished for, or left to the reader. */
const IS_TO_COME = /\b(to-?do|roadmap|planned|future|coming soon|add(ing)? (support|an?other|(a )?new))\b|\[ \]/i;
/** Code, comments, addresses, and the names of files such as `vars/RedHat.yml`. */
const NO_PROSE = /^```[^]*?^```|<!--[^]*?-->|\]\([^)\n]*\)|https?:\S+|(?<![\w.-])[\w.-]+\.(?:ya?ml|j2)\b/gm;

/** The systems that a line names, with those of one enumeration together: `RHEL 8/9, Debian and Ubuntu`. */
function seriesIn(line: string): Mention[][] {
  const all: Mention[][] = [];
  for (const mention of systemsInProse(line)) {
    const series = all.at(-1);
    if (series && /^([\s,/&*_]|and|or|LTS)*$/.test(line.slice(series.at(-1)?.end, mention.start))) series.push(mention);
    else all.push([mention]);
  }
  return all;
}

/** A system with one host is exact by its name alone. A code name counts only in a line that has numbers too. */
function namesRelease(line: string, { start, end, exact, hosts, missing }: Mention): boolean {
  const text = line.slice(start, end);
  return missing !== undefined || (exact && hosts.length > 0 && /\d/.test(codeNamesIn(text).length > 0 ? line : text));
}

const readmeOf = perObject((file: SourceFile): Readme => {
  const blank = (text: string): string => text.replace(/[^\n]/g, ' ');
  const text = file.text.replace(NO_PROSE, blank);
  const readme = { supported: [] as Clue[], mentioned: [] as Clue[] };
  /** The heading, and the sentence that leads into a list. */
  let [heading, lead] = ['', ''];
  for (const { 0: line, index } of text.matchAll(/^.*\S.*$/gm)) {
    const isItem = /^\s*([-*+|]|\d+\.)/.test(line);
    if (line.startsWith('#')) heading = line;
    else if (/^(=|-){3,}\s*$/.test(line)) heading = lead;
    if (!isItem) lead = line.replace(/.*\. /, '');
    const said = `${line} ${isItem ? lead : ''}`;
    if (DENIES.test(said) || IS_TO_COME.test(`${heading} ${said}`)) continue;
    const isList = isItem && OF_SUPPORT.test(`${IS_HOW_TO.test(heading) ? '' : heading} ${lead}`);
    const hasRelease = (mention: Mention): boolean => namesRelease(line, mention);
    for (const series of seriesIn(line)) {
      const isSupported = isList || (series.some(hasRelease) && /\b(support|tested)/i.test(line));
      for (const mention of isSupported ? series : series.filter(hasRelease))
        readme[isSupported ? 'supported' : 'mentioned'].push(clueFrom(mention, file, index, 'the README'));
    }
  }
  return readme;
});

export function readmeIn(project: Project, folders: readonly string[]): Readme {
  const readmes = folders.flatMap((folder) => readmesIn(project, folder)).map(readmeOf);
  return {
    supported: distinct(readmes.flatMap(({ supported }) => supported)),
    mentioned: distinct(readmes.flatMap(({ mentioned }) => mentioned)),
  };
}

function readerOf(path: string): ((file: SourceFile) => Clue[]) | undefined {
  if (/\/molecule\/(.*\/)?(molecule|config)\.yml$/.test(path)) return moleculeImages;
  if (baseName(path) === 'Vagrantfile') return vagrantBoxes;
  if (/\.(tf|tfvars)$/.test(path)) return terraformImages;
  return /\/(\.(github|gitea|forgejo)\/workflows\/[^/]*|\.gitlab-ci|\.travis)\.ya?ml$/.test(path) ? matrixImages : undefined;
}

const imageFiles = perObject((project: Project): string[] => {
  const beside = filesAround(project).filter((path) => /\.(tf|tfvars)$/.test(path));
  const paths = [...project.files, ...ciFilesAround(project), ...beside];
  return [...new Set(paths)].filter(readerOf);
});

/** The images that the files which `isWanted` takes build machines from. */
export function imagesIn(project: Project, isWanted: (path: string) => boolean): Clue[] {
  const files = project.consultAll(imageFiles(project).filter(isWanted));
  return distinct(files.flatMap((file) => readerOf(file.path)?.(file) ?? []));
}

/** The images that a role is tested on. CI counts only where the role is the whole project. */
export function imagesOfRole(project: Project, folder: string): Clue[] {
  return imagesIn(project, (path) => isInside(folder, dirName(path)) && !/\.(tf|tfvars)$/.test(path));
}
