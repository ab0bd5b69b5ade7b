import { FREE_FORM } from '../../model/task-action';
import { hasRepositories, repositoryIndex } from '../../package-index/host-index';
import { shownUrl, type Repository } from '../../package-index/repository';
import { reportAt } from '../hosts/reach';
import { repositoriesAddedBy, repositoriesOf } from './repositories';
import { actingVisits, placeOfArgument } from './uses';
import type { RuleContext } from '../engine/context';

function lackOf(repository: Repository): string {
  const url = `\`${shownUrl(repository.url)}\``;
  if (repository.kind === 'apt') return `${url} has no \`${repository.suite}\``;
  return repository.kind === 'repo-file'
    ? `${url} names no repository that exists for release ${repository.releasever}`
    : `there is no repository at ${url}`;
}

/** Reports the repositories that `index update --project-repositories` looked for and did not find. */
export function reportUnpublished(context: RuleContext): void {
  if (!hasRepositories(context.project)) return;
  for (const visit of actingVisits(context)) {
    for (const repository of repositoriesAddedBy(visit).flatMap((effect) => repositoriesOf(effect, visit.plan))) {
      const index = repository && repositoryIndex(context.project, repository);
      if (!repository || !index?.isEmpty) continue;
      const lack = `${lackOf(repository)} (as of ${index.edition.date})`;
      reportAt(context, visit, {
        key: lack,
        location: placeOfArgument(visit.step, 'suites', 'repo', 'baseurl', 'url', 'content', 'src', 'line', FREE_FORM, 'cmd'),
        severity: 'error',
        message: (hosts) => `Fails on ${hosts}: ${lack}. Name a release that its maker publishes, or use the distribution’s package.`,
      });
    }
  }
}
