import { HOSTS, textFact } from '../../catalog/hosts';
import { itemsOf, mapOf, textOf } from '../../model/values';
import type { YamlEntry } from '../../yaml/nodes';
import { stringOf } from '../../yaml/query';
import type { Report } from '../engine/findings';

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
export function unmatchableReleases({ value }: YamlEntry): Report[] {
  const distributions = mapOf(mapOf(mapOf(value)?.get('os'))?.get('distributions'))?.entries ?? [];
  return distributions.flatMap(({ key, value: fields }) =>
    ['major_versions', 'versions', 'releases'].flatMap((field) =>
      itemsOf(mapOf(fields)?.get(field)).flatMap((location): Report[] => {
        const why = whyNot(textOf(key) ?? '', field, stringOf(location) ?? '');
        return why ? [{ location, severity: 'warning', message: `This matches no host of \`${textOf(key) ?? ''}\`: ${why}` }] : [];
      }),
    ),
  );
}
