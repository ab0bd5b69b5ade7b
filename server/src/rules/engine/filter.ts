import picomatch from 'picomatch/posix';
import { perObject } from '../../base/cache';
import { isInside, relativePath } from '../../base/paths';
import type { Location } from '../../base/source';
import type { Config } from '../../project/config';
import type { Project } from '../../project/project';
import type { Workspace } from '../../project/workspace';
import { yamlDocumentAt } from '../../project/yaml-files';
import { amended, identityOf, inFileOrder, type Finding } from './findings';
import { isIgnored } from './ignores';
import { verifiedFixes } from './verify-fixes';

// What happens to findings after the rules: the user's levels, exclusions and comments, and text that has changed since it was planned.

const exclusionOf = perObject(({ exclude }: Config) =>
  picomatch(
    exclude
      .map((glob) => glob.replace(/^\.?\/|\/$/g, ''))
      .filter(Boolean)
      .flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  ),
);

export function isExcluded({ config, configFolder }: Project, path: string): boolean {
  return config.exclude.length > 0 && isInside(configFolder, path) && exclusionOf(config)(relativePath(configFolder, path));
}

/** A place in an older version of a file, in its text now. Undefined if it touches what has changed. */
function carriedOver(workspace: Workspace, location: Location): Location | undefined {
  const file = workspace.source(location.file.path);
  if (!file || file === location.file) return location;
  const [older, newer, shift] = [location.file.text, file.text, file.text.length - location.file.text.length];
  if (newer.startsWith(older.slice(0, location.end + 1))) return { file, start: location.start, end: location.end };
  return newer.endsWith(older.slice(Math.max(location.start - 1, 0)))
    ? { file, start: location.start + shift, end: location.end + shift }
    : undefined;
}

function inCurrentText(workspace: Workspace, finding: Finding): Finding | undefined {
  const location = carriedOver(workspace, finding.location);
  if (!location) return undefined;
  const related = finding.related.flatMap((each) => {
    const place = carriedOver(workspace, each.location);
    return place ? [{ location: place, message: each.message }] : [];
  });
  const isHalfTyped = (path: string): boolean => path !== location.file.path && workspace.document(path) !== workspace.goodDocument(path);
  const fixes =
    location === finding.location
      ? () =>
          verifiedFixes(
            workspace,
            finding.fixes.filter(({ edits }) => !edits.some(({ path }) => isHalfTyped(path))),
          )
      : [];
  return amended(finding, { location, related, fixes });
}

/** What a parser makes of broken YAML is a guess, so only the break itself is reported. */
function isEcho(workspace: Workspace, { rule, location: { file } }: Finding): boolean {
  const document = rule === 'yaml-syntax' ? undefined : yamlDocumentAt(workspace, file.path);
  return document?.file === file && document.problems.some(({ kind }) => kind === 'syntax');
}

/** In file order, each once. */
export function filterFindings(project: Project, findings: readonly Finding[]): Finding[] {
  const { workspace, config } = project;
  const settled = new Map<string, Finding>();
  for (const found of findings) {
    const level = config.rules.get(found.rule);
    if (level === 'off' || isExcluded(project, found.location.file.path) || isEcho(workspace, found)) continue;
    const finding = inCurrentText(workspace, found);
    if (!finding || settled.has(identityOf(finding)) || isIgnored(workspace, finding)) continue;
    settled.set(identityOf(finding), level ? amended(finding, { severity: level }) : finding);
  }
  return inFileOrder(settled.values());
}
