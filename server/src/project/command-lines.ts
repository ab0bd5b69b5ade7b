import { baseName } from '../base/paths';
import type { SourceFile } from '../base/source';
import { wordPattern } from '../base/words';
import { varsOf } from '../model/variables';
import { ciFilesAround, filesAround } from './files-around';
import { isTestFile, type Project } from './project';

// How a project runs Ansible, as far as its scripts and READMEs show it.

const CI_FILE = /\/(workflows\/|\.)[^/]*\.ya?ml$/;
const SCRIPT = /\.(sh|bash|mk|tf|hcl)$|^([Mm]ake|[Jj]ust|Vagrant|Docker|Container|Jenkins)file$/;

/** The scripts among `paths` and around the project, and the files of CI, that speak of Ansible. */
export function runnersOf(project: Project, paths: readonly string[]): SourceFile[] {
  const scripts = [...paths, ...filesAround(project)].filter((path) => SCRIPT.test(baseName(path)));
  return project
    .consultAll([...scripts, ...ciFilesAround(project).filter((path) => CI_FILE.test(path))])
    .filter(({ text }) => /ansible/i.test(text));
}

/** As `name=value`, or as a key of JSON or YAML. */
export const assigns = (text: string, name: string): boolean => new RegExp(`${wordPattern(name).source}\\\\?["']? *[=:]`).test(text);

const EXTRA_VARS = /\s(?:-e|--extra-vars)[ =]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(\S+))/g;

/** What its commands give to `--extra-vars`. Those of tests and CI say little about how it is really run. */
function extraVarsArguments(project: Project): string[] {
  const readmes = project.consultAll([...project.files, ...filesAround(project)].filter((path) => /\/README[^/]*$/i.test(path)));
  return [...runnersOf(project, project.files), ...readmes]
    .filter(({ path }) => !isTestFile(project, path) && !CI_FILE.test(path))
    .flatMap(({ text }) => [...text.matchAll(EXTRA_VARS)].map(([, double, single, bare]) => double ?? single ?? bare ?? ''));
}

/** A file that the project lacks, or that is encrypted, may define anything. */
function mayDefine(project: Project, written: string, name: string): boolean {
  const fileName = baseName(written.replace(/[`"'),.]+$/, ''));
  const documents = project.files.flatMap((path) => (baseName(path) === fileName ? (project.load(path) ?? []) : []));
  return documents.length === 0 || documents.some(({ root, problems }) => problems.length > 0 || varsOf(root).has(name));
}

export function mayBeExtraVar(project: Project, name: string): boolean {
  return project
    .derive(extraVarsArguments)
    .some((given) => (given.startsWith('@') ? mayDefine(project, given.slice(1), name) : assigns(given, name)));
}
