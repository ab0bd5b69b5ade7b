/** The search is exact up to this many steps. Past it, the best cover so far stands, which is complete but may not be the smallest. */
const MAX_STEPS = 20_000;

/** The fewest items such that each need has one of its own among them; of as few, those with the least penalty. No need is empty. */
export function smallestCover<T>(needs: readonly (readonly T[])[], penalty: (item: T) => number): T[] {
  let best: { items: T[]; penalty: number } | undefined;
  let steps = 0;
  const search = (open: readonly (readonly T[])[], items: T[], sum: number): void => {
    const [hardest] = open;
    const size = items.length + (hardest ? 1 : 0);
    if (best && (++steps > MAX_STEPS || size > best.items.length || (size === best.items.length && sum >= best.penalty))) return;
    if (!hardest) {
      best = { items, penalty: sum };
      return;
    }
    const options = hardest.map((item) => ({ item, rest: open.filter((need) => !need.includes(item)) }));
    options.sort((a, b) => a.rest.length - b.rest.length || penalty(a.item) - penalty(b.item));
    const tried: typeof options = [];
    for (const option of options) {
      const rest = new Set(option.rest);
      if (tried.some((other) => penalty(other.item) <= penalty(option.item) && other.rest.every((need) => rest.has(need)))) continue;
      tried.push(option);
      search(option.rest, [...items, option.item], sum + penalty(option.item));
    }
  };
  search(
    needs.toSorted((a, b) => a.length - b.length),
    [],
    0,
  );
  return best?.items ?? [];
}
