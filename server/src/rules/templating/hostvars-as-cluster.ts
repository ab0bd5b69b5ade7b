import { locationOf, methodOf, namesIn, parentOf } from '../expressions/subexpressions';
import type { Rule } from '../engine/rule';
import { listUsesIn } from './list-uses';

export const hostvarsAsCluster: Rule = {
  id: 'hostvars-as-cluster',
  manual: {
    summary: 'The keys of `hostvars` stand in for the hosts of a cluster.',
    why: '`hostvars` has every host of the inventory: `localhost`, a bastion, other clusters. A count or a check over them is right only until someone adds such a host.',
    falseAlarms: 'A task that really is about the whole inventory, such as writing `/etc/hosts`.',
    bad: `
      - name: Name the hosts that are left out
        debug:
          msg: "{{ hostvars.keys() | difference(ansible_play_hosts_all) }}"`,
    good: `
      - name: Name the hosts that are left out
        debug:
          msg: "{{ groups.get('cluster', []) | difference(ansible_play_hosts_all) }}"`,
  },
  checkFile({ sites, report }) {
    for (const expr of sites
      .filter(({ template }) => template.source.includes('hostvars'))
      .flatMap(namesIn)
      .filter(({ node }) => node.name === 'hostvars')) {
      const { site, node } = expr;
      const above = parentOf(site, parentOf(site, node) ?? node);
      const method = above?.kind === 'call' ? methodOf(above) : undefined;
      const isListed = method?.object === node && /^(keys|items|values)$/.test(method.name);
      if (!isListed && !listUsesIn(site).some((use) => use.expr.node === node && !use.attribute && use.by !== 'loop')) continue;
      report({
        location: locationOf(expr),
        severity: 'hint',
        message:
          '`hostvars` has every host of the inventory, `localhost` and unrelated ones too. If only some are meant, name their group, or use `ansible_play_hosts_all`.',
      });
    }
  },
};
