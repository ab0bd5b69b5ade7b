import { retiredRepositoryAt } from '../../catalog/retired-repositories';
import { shownUrl } from '../../package-index/repository';
import type { Rule } from '../engine/rule';
import { reportFailure } from '../visits/report';
import { addedRepositories, placeOfRepository } from './repositories';

export const retiredRepository: Rule = {
  id: 'retired-repository',
  manual: {
    summary: 'A package repository that its maker has taken away, such as `apt.kubernetes.io` or Debian’s `bullseye-backports`.',
    why: 'A host that already has the packages may not show it. On a new one, the package manager fails from then on. Rolecast asks no server: it knows a short list.',
    falseAlarms: 'A proxy or a name server that leads the old address to a mirror of your own.',
    bad: `
      - name: Add the Kubernetes packages
        apt_repository:
          repo: deb https://apt.kubernetes.io/ kubernetes-xenial main`,
    good: `
      - name: Add the Kubernetes packages
        apt_repository:
          repo: deb https://pkgs.k8s.io/core:/stable:/v1.33/deb/ /`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const { visit, repository } of addedRepositories(context)) {
      const suite = repository.kind === 'apt' ? repository.suite : undefined;
      const retired = retiredRepositoryAt(repository.url, suite);
      if (!retired) continue;
      const url = `\`${shownUrl(repository.url)}\``;
      const why = `${retired.suite ? `${url} no longer has \`${suite ?? ''}\`` : `${url} is gone`}. ${retired.advice}`;
      reportFailure(context, visit, 'warning', why, { key: retired.advice, location: placeOfRepository(visit.step), modelLabelled: true });
    }
  },
};
