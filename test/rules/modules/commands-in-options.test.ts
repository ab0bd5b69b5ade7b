import { describe, test } from 'vitest';
import { percentInCronJob } from '../../../server/src/rules/modules/percent-in-cron-job';
import { rejectedOption } from '../../../server/src/rules/modules/rejected-option';
import { checker } from '../harness';
import { on } from '../shapes';

describe('a `%` in a cron job', () => {
  const check = checker(percentInCronJob);
  const job = (text: string, more = '') => `- cron:\n    name: a\n    job: ${text}\n    ${more}`;
  const hosts = on('debian-12', 'alpine-3.22');

  test.each([
    ['date +%Y%m%d', 'date +\\%Y\\%m\\%d'],
    ['"date +%F > {{ log }}"', '"date +\\\\%F > {{ log }}"'],
    ["curl -w '%{http_code}' localhost", "'\\%{http_code}'"],
  ])('cuts %s, but not on Alpine', (text, fixed) => check(job(text), hosts, [{ hosts: ['debian-12'], fixed, changesOtherHosts: true }]));

  test('is said to work on no host, and not on only some', () =>
    check(job('date +%F'), on('debian-12', 'debian-13', 'rocky-9', 'fedora-43'), [{ message: 'Does not work on any host:' }]));

  test('gets no fix where Jinja has one too', () => check(job('"sleep {{ 70 % 60 }}; date +%F"'), hosts, [{ fixed: false }]));

  test.each([
    job('date +\\%F'),
    job('mail root%Hello'),
    job('"sleep {{ 70 % 60 }}"'),
    job('"%F"', 'env: true'),
    job('date +%F', 'state: absent'),
  ])('does no harm in %j', (task) => check(task, hosts, []));
});

describe('`sed -i`', () => {
  const check = checker(rejectedOption);
  const hosts = on('debian-12', 'freebsd-14');

  test('needs a suffix on FreeBSD', () => check("- command: sed -i 's/a/b/' /etc/motd", hosts, [{ hosts: ['freebsd-14'] }]));

  test('takes no empty one on Linux', () => check("- command: sed -i '' 's/a/b/' /etc/motd", hosts, [{ hosts: ['debian-12'] }]));

  test.each(["sed -i.bak 's/a/b/' /a", "sed -i -e 's/a/b/' /a", "gsed -i 's/a/b/' /a", "sed -i 's/a/b/' /a || sed -i '' 's/a/b/' /a"])(
    'works on both as %s',
    (script) => check(`- shell: ${script}`, hosts, []),
  );
});
