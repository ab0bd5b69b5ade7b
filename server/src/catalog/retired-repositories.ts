/** A package repository that its maker has taken away. */
export interface RetiredRepository {
  /** Of the address without its scheme. */
  readonly address: RegExp;
  /** Set where only some of apt's suites are gone. */
  readonly suite?: RegExp;
  /** A sentence, without its full stop. */
  readonly advice: string;
  /** A finding is a warning at most. */
  readonly source: string;
}

const DEBIAN_MIRROR = /^(deb|security|httpredir|ftp(\.[a-z]{2})?)\.debian\.org\b/;

const RETIRED_REPOSITORIES: readonly RetiredRepository[] = [
  {
    address: DEBIAN_MIRROR,
    suite: /^(wheezy|jessie|stretch|buster)\b|^bullseye-backports/,
    advice: 'Use `archive.debian.org`, or a newer release',
    source: 'apt’s answer from deb.debian.org for buster and bullseye-backports',
  },
  {
    address: DEBIAN_MIRROR,
    suite: /^(bullseye|bookworm|trixie|forky|stable|oldstable)\/updates$/,
    advice: 'Since Debian 11, that suite ends in `-security`',
    source: 'model-labelled',
  },
  {
    address: /^mirror(list)?\.centos\.org\b/,
    advice: 'Use `vault.centos.org`, or `mirror.stream.centos.org` from 9 on',
    source: 'model-labelled',
  },
  {
    address: /^(dl|download)\.fedoraproject\.org\/pub\/epel\/(epel-release-latest-)?[5-7]\b/,
    advice: 'Use `archives.fedoraproject.org/pub/archive/epel`',
    source: 'model-labelled',
  },
  {
    address: /^(apt|yum)\.kubernetes\.io\b|^packages\.cloud\.google\.com\/yum\/repos\/kubernetes-/,
    advice: 'Use `pkgs.k8s.io`',
    source: 'model-labelled',
  },
  { address: /^packages\.cloud\.google\.com\/apt\b/, suite: /^kubernetes-/, advice: 'Use `pkgs.k8s.io`', source: 'model-labelled' },
  { address: /^(apt|yum)\.dockerproject\.org\b/, advice: 'Use `download.docker.com`', source: 'model-labelled' },
  {
    address: /^baltocdn\.com\/helm\b/,
    advice: 'Use `packages.buildkite.com/helm-linux/helm-debian`',
    source: 'helm/helm#31082 and #31691',
  },
  { address: /^(\w+\.)?bintray\.com\b/, advice: 'Bintray has closed: use the maker’s present address', source: 'model-labelled' },
  {
    address: /^apt\.postgresql\.org\b/,
    suite: /^(jessie|stretch|buster|trusty|xenial|bionic|focal)-pgdg/,
    advice: 'Use `apt-archive.postgresql.org`',
    source: 'model-labelled',
  },
];

export function retiredRepositoryAt(url: string, suite = ''): RetiredRepository | undefined {
  const address = url.replace(/^[\w+]+:\/\//, '');
  return RETIRED_REPOSITORIES.find((each) => each.address.test(address) && (each.suite?.test(suite) ?? true));
}
