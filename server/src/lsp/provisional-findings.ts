import type { Project } from '../project/project';
import { filterFindings } from '../rules/engine/filter';
import type { Finding } from '../rules/engine/rule';

/** Equal for a finding that an edit elsewhere has only moved. */
const keyOf = ({ rule, severity, message, location }: Finding): string =>
  `${rule}\0${severity}\0${message}\0${location.file.slice(location)}`;

/** What the variants changed about the findings of the default plans, in one check of a file. */
export class VariantEffect {
  private readonly added: readonly Finding[];
  private readonly withdrawn: ReadonlySet<string>;

  constructor(ofDefaults: readonly Finding[], complete: readonly Finding[]) {
    const [before, after] = [new Set(ofDefaults.map(keyOf)), new Set(complete.map(keyOf))];
    this.added = complete.filter((finding) => !before.has(keyOf(finding)));
    this.withdrawn = new Set([...before].filter((key) => !after.has(key)));
  }

  /** The findings to show while the next check's variants are planned: they are taken to change the same, so that nothing flickers. */
  appliedTo(project: Project, ofDefaults: readonly Finding[]): Finding[] {
    return filterFindings(project, [...ofDefaults.filter((finding) => !this.withdrawn.has(keyOf(finding))), ...this.added]);
  }
}
