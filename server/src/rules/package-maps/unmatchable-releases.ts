import { HOSTS, textFact } from '../../catalog/hosts';
import { itemsOf, mapOf, textOf } from '../../model/values';
import type { YamlEntry, YamlNode } from '../../yaml/nodes';

export interface Unmatchable {
  readonly node: YamlNode;
  readonly distribution: string;
  /** A sentence or two: why, and the way out. */
  readonly why: string;
}

function valuesOf(fact: string, distribution: string): string[] {
  return HOSTS.filter(({ facts }) => facts.distribution === distribution).map(({ facts }) => textFact(facts, fact));
}

function whyNot(distribution: string, field: string, text: string): string | undefined {
  const versions = valuesOf('distribution_version', distribution);
  if (versions.length === 0) return undefined;
  const isDotted = (version: string): boolean => /^\d+\.\d/.test(version);
  if (field === 'major_versions' && isDotted(text) && !valuesOf('distribution_major_version', distribution).some(isDotted)) {
    return `\`${text}\` is no major version. List it under \`versions\`.`;
  }
  // Debian reports its minor version on some installations only.
  if (field === 'versions' && /^\d+$/.test(text) && distribution !== 'Debian' && versions.every(isDotted)) {
    return `its versions look like \`${versions.at(-1) ?? ''}\`, not \`${text}\`. List it under \`major_versions\`.`;
  }
  const owner =
    field === 'releases' && /^[a-z]{3,}$/.test(text) ? HOSTS.find(({ facts }) => facts.distribution_release === text) : undefined;
  return owner && !valuesOf('distribution_release', distribution).includes(text)
    ? `\`${text}\` is a release of ${owner.product}.`
    : undefined;
}

/** In the structured form: versions and code names that cannot be those of the distribution that they are listed under. */
export function unmatchableReleases({ value }: YamlEntry): Unmatchable[] {
  const distributions = mapOf(mapOf(mapOf(value)?.get('os'))?.get('distributions'))?.entries ?? [];
  return distributions.flatMap(({ key, value: fields }) =>
    (mapOf(fields)?.entries ?? []).flatMap((field) =>
      itemsOf(field.value).flatMap((node) => {
        const distribution = textOf(key) ?? '';
        const why =
          node.kind === 'scalar' && typeof node.value === 'string' ? whyNot(distribution, textOf(field.key) ?? '', node.value) : undefined;
        return why === undefined ? [] : [{ node, distribution, why }];
      }),
    ),
  );
}
