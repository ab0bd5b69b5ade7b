import type { NameKind } from './tables';

// Debian and Ubuntu put a program's version into its paths, units and commands, so those exist only where that version's package does.

/** Each pattern ends with the version, which takes the place of `#` in the package's name. */
const VERSIONED: Partial<Record<NameKind, readonly (readonly [name: RegExp, owner: string])[]>> = {
  service: [
    [/^php(\d\.\d)(?=-fpm(\.service)?$)/, 'php#-fpm'],
    [/^postgresql@(\d+)(?=-)/, 'postgresql-#'],
  ],
  program: [
    [/^(?:\/usr\/bin\/)?python(3\.\d+)$/, 'python#'],
    [/^(?:\/usr\/bin\/)?php(\d\.\d)$/, 'php#-cli'],
    [/^\/usr\/lib\/postgresql\/(\d+)(?=\/)/, 'postgresql-client-#'],
  ],
  path: [
    [/^\/etc\/php\/(\d\.\d)(?=\/|$)/, 'php#-common'],
    [/^(?:\/var)?\/run\/php\/php(\d\.\d)(?=-fpm\.sock$)/, 'php#-fpm'],
    [/^\/(?:etc|usr\/lib|var\/lib)\/postgresql\/(\d+)(?=\/|$)/, 'postgresql-#'],
    [/^\/usr\/lib\/jvm\/java-(\d+)(?=-openjdk-)/, 'openjdk-#-jre-headless'],
    [/^\/(?:etc|var\/lib)\/tomcat(\d+)(?=\/|$)/, 'tomcat#'],
  ],
};

export interface Owner {
  /** The package that brings the name. */
  readonly name: string;
  /** The name as it would be with another version of that package. */
  renamedFor(other: string): string | undefined;
}

export function versionedOwner(kind: NameKind, name: string): Owner | undefined {
  for (const [pattern, owner] of VERSIONED[kind] ?? []) {
    const [start, version] = pattern.exec(name) ?? [];
    if (start === undefined || version === undefined) continue;
    const renamedFor = (other: string): string | undefined => {
      const [otherVersion = ''] = /\d+(\.\d+)?/.exec(other) ?? [];
      return other === owner.replace('#', otherVersion)
        ? start.slice(0, -version.length) + otherVersion + name.slice(start.length)
        : undefined;
    };
    return { name: owner.replace('#', version), renamedFor };
  }
  return undefined;
}
