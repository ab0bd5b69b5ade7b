import { cached } from '../../base/cache';
import { isInside } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { isLinux } from '../../catalog/hosts';
import { isInRole, yamlPaths, type Project } from '../project';
import type { Role } from '../role';
import { foldersAround } from '../files-around';
import { isCopiedIn, isPublished, isThirdParty } from '../third-party';
import { distinct, familiesOf, overlap, type Clue } from './clue';
import { branchesIn, modulesIn, releasesIn, repositoriesIn } from './code-clues';
import { NO_POOL, type Pool } from './infer';
import { imagesIn, imagesOfRole, readmeIn, type Readme } from './project-clues';

const ROLE_FOLDER = /^(.*)\/(?:tasks|defaults|meta|handlers|vars|molecule|tests?)\/|^(.*)\/Vagrantfile$/;

function poolOf(code: readonly SourceFile[]): Pool {
  const used = distinct([...code.flatMap(branchesIn), ...code.flatMap(modulesIn)]);
  return { ...NO_POOL, used, repositories: distinct(code.flatMap(repositoriesIn)) };
}

/** What a project's own files say of its systems, gathered when first asked for. Third-party roles lend nothing. */
export class ProjectEvidence {
  private readonly foreign = new Map<string, boolean>();
  private readonly made = new Map<string, unknown>();

  constructor(
    private readonly project: Project,
    private readonly hasMachines: boolean,
  ) {}

  /** A third-party role; or one that was copied in, as any with its own licence is in a deployment. */
  isBorrowed(role: Role): boolean {
    const { workspace, root } = this.project;
    const hasLicence = (): boolean => workspace.list(role.path).some((name) => /^(licen[sc]e|copying)\b/i.test(name));
    return isThirdParty(role) || isCopiedIn(role) || (this.hasMachines && role.path !== root && hasLicence());
  }

  private once<T>(key: string, make: () => T): T {
    return cached(this.made, key, make) as T;
  }

  private readonly isOwn = (path: string): boolean => {
    const [, folder, beside] = ROLE_FOLDER.exec(path) ?? [];
    const role = folder ?? beside;
    return (
      role === undefined || !cached(this.foreign, role, () => isInside(this.project.root, role) && this.isBorrowed(this.project.role(role)))
    );
  };

  private get code(): readonly SourceFile[] {
    return this.once('code', () => this.project.readAll(yamlPaths(this.project).filter(this.isOwn)));
  }

  get readme(): Readme {
    return this.once('readme', () => {
      const { supported, mentioned } = readmeIn(this.project, foldersAround(this.project));
      // A README names macOS for the user's own computer far more often than for a host.
      const isOfHosts = (clue: Clue): boolean =>
        clue.hosts.some(isLinux) || this.code.flatMap(modulesIn).some(({ hosts }) => overlap(hosts, clue.hosts).length > 0);
      return { supported: supported.filter(isOfHosts), mentioned: mentioned.filter(isOfHosts) };
    });
  }

  get images(): readonly Clue[] {
    return this.once('images', () => imagesIn(this.project, this.isOwn));
  }

  get pool(): Pool {
    return this.once('pool', () => ({
      ...poolOf(this.code),
      named: [...this.images, ...this.readme.supported, ...this.readme.mentioned],
      releases: this.hasMachines || !this.isForOthers ? distinct(this.code.flatMap(releasesIn)) : [],
    }));
  }

  /** The images that speak for a role which nothing calls. Unless they are published together, those of other roles do not. */
  get sharedImages(): readonly Clue[] {
    const { project } = this;
    return isPublished(project) ? this.images : this.once('shared images', () => imagesIn(project, (path) => !isInRole(project, path)));
  }

  /** The code that speaks for such a role. */
  poolFor(role: Role): Pool {
    return isPublished(this.project) ? { ...this.pool, named: [] } : poolOf(this.project.readAll(role.yamlFiles));
  }

  /** Whether anything shows that it is published for others: it is a role or a collection, or says what it supports or is tested on. */
  get isForOthers(): boolean {
    return this.once('for others', () => {
      const { project } = this;
      const paths = yamlPaths(project).filter(this.isOwn);
      const listsPlatforms = (path: string): boolean =>
        path.includes('/meta/main.') && /^\s+platforms:/m.test(project.read(path)?.text ?? '');
      if (isPublished(project) || !paths.some((path) => project.mayBePlaybook(path))) return true;
      return paths.some(listsPlatforms) || this.readme.supported.length > 0 || familiesOf(this.images).size > 1;
    });
  }

  /** Whether several files have branches for more than one family. */
  get isWrittenForMany(): boolean {
    return this.once('many', () => {
      const branching = this.code.map(branchesIn).filter((clues) => clues.length > 0);
      return branching.length > 2 && familiesOf(branching.flat()).size > 1;
    });
  }

  /** The systems that a role's own tests run on, else those that its own README lists. */
  testsOf({ path }: Role): readonly Clue[] {
    const images = imagesOfRole(this.project, path);
    return images.length > 0 ? images : readmeIn(this.project, [path]).supported;
  }
}
