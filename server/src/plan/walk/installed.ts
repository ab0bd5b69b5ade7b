import type { PackageAction } from './steps';

/** The packages that tasks have installed so far. They are seldom asked for, so adding to them does no work. */
export class Installed {
  constructor(
    private readonly latest: readonly PackageAction[] = [],
    private readonly earlier?: Installed,
  ) {}

  with(packages: readonly PackageAction[]): Installed {
    return packages.length === 0 ? this : new Installed(packages, this);
  }

  some(isMeant: (name: string) => boolean): boolean {
    const installs = ({ state, name }: PackageAction): boolean => state !== 'absent' && isMeant(name);
    if (this.latest.some(installs)) return true;
    for (let each = this.earlier; each; each = each.earlier) if (each.latest.some(installs)) return true;
    return false;
  }
}
