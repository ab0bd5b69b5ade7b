// What the status bar's pinned host needs beyond standard LSP. The extension imports this too, so it imports nothing.

/** A notification to the server, with `PinParams`. */
export const PIN_HOST = 'rolecast/pinHost';
/** A request to the server, with `{ uri }`, for `PinChoice[]`. */
export const PIN_CHOICES = 'rolecast/pinChoices';
/** A notification to the client, with `SkippedParams`, for each open Ansible document whenever it has been planned. */
export const SKIPPED = 'rolecast/skipped';

export interface PinParams {
  readonly host: string | null;
}

export interface PinChoice {
  readonly id: string;
  readonly title: string;
  /** It is among the hosts of the document's plan. */
  readonly planned: boolean;
}

interface Position {
  readonly line: number;
  readonly character: number;
}

export interface SkippedParams {
  readonly uri: string;
  readonly version: number | undefined;
  /** Null if no host is pinned, or the document's project has none of that name. */
  readonly host: string | null;
  readonly wholeFile: boolean;
  readonly ranges: readonly { readonly start: Position; readonly end: Position }[];
}
