import { perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import type { Semantics } from '../../catalog/semantics';
import { bareArgumentSites } from '../../model/bare-arguments';
import { sitesOf, templateFileSite, type ExpressionSite } from '../../model/expressions';
import { itemsIn } from '../../model/playbook';
import { flattenTasks } from '../../model/tasks';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import type { YamlDocument } from '../../yaml/nodes';
import type { Report } from './findings';
import type { Sites } from './sites';

/** A YAML file, or a template, which has no `document`. */
export interface CheckedFile {
  readonly file: SourceFile;
  readonly document: YamlDocument | undefined;
}

export function checkedFiles(documents: readonly YamlDocument[], templates: readonly SourceFile[]): CheckedFile[] {
  return [...documents.map((document) => ({ file: document.file, document })), ...templates.map((file) => ({ file, document: undefined }))];
}

/** What a rule that reads one file at a time is given. */
export interface FileContext extends CheckedFile {
  readonly project: Project;
  readonly role: Role | undefined;
  readonly semantics: Semantics;
  readonly sites: Sites;
  readonly ruleIds: readonly string[];
  readonly report: (report: Report) => void;
}

const sitesInDocument = perObject((document: YamlDocument): readonly ExpressionSite[] => {
  const sites = document.root ? sitesOf(document.root) : [];
  return /\b(var|that)=/.test(document.file.text) ? [...sites, ...flattenTasks(itemsIn(document)).flatMap(bareArgumentSites)] : sites;
});

export function sitesIn({ file, document }: CheckedFile): readonly ExpressionSite[] {
  return document ? sitesInDocument(document) : [templateFileSite(file)];
}
