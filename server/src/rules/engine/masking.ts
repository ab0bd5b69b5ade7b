import { perObject } from '../../base/cache';
import { Secrets } from '../../base/secrets';
import { encloses, type Location, type SourceFile, type Span } from '../../base/source';
import { collectionTable, isKnownToCore } from '../../catalog/module-specs';
import { addWrittenSecrets } from '../../model/written-secrets';
import type { Scope } from '../../plan/query/scope';
import { secretsOfRun, secretsOfSite, secretsOfStep } from '../../plan/query/secrets';
import type { Workspace } from '../../project/workspace';
import { yamlDocumentAt } from '../../project/yaml-files';
import type { YamlDocument } from '../../yaml/nodes';
import { sitesIn } from './file-context';
import { amended, type Finding } from './findings';
import type { Occurrence } from './host-report';

// Rules word their findings with real values. Every finding passes here on its way out.

/** How many lines of a finding's place a report may quote. */
export const EXCERPT_LINES = 3;

/** Its texts are masked. Its place and the edits of its fixes are not: mask those with `secrets` to show them. */
export interface MaskedFinding extends Finding {
  readonly secrets: Secrets;
}

function excerptOf({ file, start }: Location): Span {
  const { line } = file.positionAt(start);
  return { start: file.lineSpan(line).start, end: file.lineSpan(line + EXCERPT_LINES - 1).end };
}

const writtenIn = perObject(({ file, root }: YamlDocument) => {
  const secrets = new Secrets();
  addWrittenSecrets(root, { start: 0, end: file.text.length }, secrets);
  return secrets;
});

/** All the secrets that are written in a file. */
export function fileSecrets(workspace: Workspace, { path }: SourceFile): Secrets {
  const document = yamlDocumentAt(workspace, path);
  return document ? writtenIn(document) : new Secrets();
}

function secretsMet(
  workspace: Workspace,
  location: Location,
  occurrences: readonly (Occurrence & { readonly scope?: Scope })[],
): Secrets[] {
  const { file } = location;
  const document = yamlDocumentAt(workspace, file.path) && workspace.goodDocument(file.path);
  const site = occurrences.length > 0 ? sitesIn({ file, document }).find((each) => encloses(each.location, location)) : undefined;
  return occurrences.flatMap(({ plan, step, run, scope }) => [
    ...(step ? [run ? secretsOfRun(step, run) : secretsOfStep(step)] : []),
    // What is written in the task itself is among the run's.
    ...(site && !(step && encloses(step.task.node, location)) ? [secretsOfSite(run?.scope ?? scope ?? plan.scope, site)] : []),
  ]);
}

/** `occurrences` are where the finding was met, if it came from a plan. */
export function masked(workspace: Workspace, finding: Finding, occurrences: readonly Occurrence[]): MaskedFinding {
  const secrets = Secrets.union(secretsMet(workspace, finding.location, occurrences));
  for (const { location } of [finding, ...finding.related]) {
    const document = yamlDocumentAt(workspace, location.file.path);
    if (document?.file === location.file) addWrittenSecrets(document.root, excerptOf(location), secrets);
  }
  const isName = (word: string): boolean =>
    isKnownToCore(word) ||
    collectionTable(`community.${word}`) !== undefined ||
    occurrences.some(({ plan, step }) => (step ?? plan).scope.defines(word));
  const changed = amended(finding, {
    message: secrets.mask(finding.message, isName),
    related: finding.related.map(({ location, message }) => ({ location, message: secrets.mask(message) })),
    fixes: () => finding.fixes.map((fix) => ({ ...fix, title: secrets.mask(fix.title) })),
  });
  return Object.assign(changed, { secrets });
}
