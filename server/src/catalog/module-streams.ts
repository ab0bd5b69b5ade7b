import { compareVersions } from '../base/versions';

/**
 * The oldest and the newest stream of some dnf modules, by the major version of EL. EL 9 may still get newer ones, and its first version
 * of each is a plain package and no stream. Model-labelled.
 */
const STREAMS: Readonly<Record<number, Readonly<Partial<Record<string, readonly [oldest: string, newest?: string]>>>>> = {
  8: {
    nginx: ['1.14', '1.24'],
    php: ['7.2', '8.2'],
    postgresql: ['9.6', '16'],
    redis: ['5', '6'],
    ruby: ['2.5', '3.3'],
    mariadb: ['10.3', '10.11'],
  },
  9: { nginx: ['1.22'], nodejs: ['18'], php: ['8.1'], postgresql: ['15'], redis: ['7'], ruby: ['3.1'], mariadb: ['10.11'], maven: ['3.8'] },
};

/** For a stream that a release of EL lacks, in words: where its own begin or end. `spec` is as in `php:7.4/common`. */
export function streamsInstead(spec: string, major: number): string | undefined {
  const [, module = '', stream] = /^@?([a-z]+):(\d[\d.]*)(?:\/|$)/.exec(spec) ?? [];
  const [oldest, newest] = STREAMS[major]?.[module] ?? [];
  if (stream === undefined || oldest === undefined) return undefined;
  if (compareVersions(stream, oldest) < 0) return `begin with ${oldest}`;
  return newest !== undefined && compareVersions(stream, newest) > 0 ? `end with ${newest}` : undefined;
}
