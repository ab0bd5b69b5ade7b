import { cached, perObject } from '../base/cache';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { joinPath } from '../base/paths';
import { decodeText } from '../base/text';
import { INDEX_FOLDER, indexPath, parseIndex, type PackageIndex } from '../catalog/names/index-format';
import type { Project } from './project';

const indexesOf = perObject<Project, Map<string, PackageIndex | undefined>>(() => new Map());

/** The ids of the hosts that have a stored index. */
export function indexedHosts({ workspace, configFolder }: Project): string[] {
  return workspace
    .list(joinPath(configFolder, INDEX_FOLDER))
    .filter((name) => name.endsWith('.txt'))
    .map((name) => name.slice(0, -4));
}

/** What `rolecast index add` stored for a host. Throws an InputError if the file is damaged. */
export function packageIndexOf(project: Project, hostId: string): PackageIndex | undefined {
  return cached(indexesOf(project), hostId, () => {
    const { workspace } = project;
    const path = indexPath(project.configFolder, hostId);
    if (!workspace.isFile(path) || !project.mayRead(path)) return undefined;
    // Read past the workspace: Debian's index is larger than a source file may be.
    const bytes = (workspace.fileSystem.stat(path)?.size ?? 0) > LIMITS.indexBytes ? undefined : workspace.fileSystem.read(path);
    if (!bytes) throw new InputError(`${path}: the file cannot be read, or is too large.`);
    return parseIndex(decodeText(bytes).text, path);
  });
}
