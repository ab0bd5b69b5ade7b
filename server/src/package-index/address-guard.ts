import ipaddr from 'ipaddr.js';

// A workspace is not trusted, so its URLs must not make Rolecast reach into the user's own network.

/** Decides what a download may reach. Each method gives the reason for a refusal, or undefined. */
export interface Guard {
  /** Asked for the first URL and for each redirect. */
  url(url: URL): string | undefined;
  /** Asked for each address that a host's name resolves to, before a connection is made to any. */
  address(address: string): string | undefined;
}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

function refusalOfAddress(address: string): string | undefined {
  const parsed = ipaddr.isValid(address) ? ipaddr.parse(address) : undefined;
  // Every special range has a name of its own, those that embed an IPv4 address too.
  const isPublic = parsed?.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6));
  return isPublic ? undefined : `${address} is not a public address`;
}

export const PUBLIC_HTTPS: Guard = {
  url({ protocol, username, password, hostname }) {
    if (protocol !== 'https:') return 'only HTTPS is allowed';
    if (username !== '' || password !== '') return 'the URL holds credentials';
    const host = hostname.replace(/^\[|\]$|\.$/g, '');
    if (ipaddr.isValid(host)) return refusalOfAddress(host);
    return /^[^.]*$|\.(localhost|local|internal|home\.arpa)$/.test(host) ? `${host} is not a public name` : undefined;
  },
  address: refusalOfAddress,
};

/** Why a repository that a workspace names is not fetched. A redirect may have a query, as a signed link does; this URL may not. */
export function refusalOf(url: string): string | undefined {
  if (!URL.canParse(url)) return 'this is not a URL';
  return PUBLIC_HTTPS.url(new URL(url)) ?? (url.includes('?') ? 'the URL’s query may hold a token' : undefined);
}
