import type { PreviewChoice } from '../ide/preview';

export type { Preview, PreviewChoice } from '../ide/preview';

/** A request with the `{ uri }` of a template, for `PreviewChoice[]`. */
export const PREVIEW_CHOICES = 'rolecast/previewChoices';
/** A request with `PreviewParams`, for a `Preview`. */
export const PREVIEW = 'rolecast/preview';
/** A notification to a client that has asked for a preview: it may be stale. */
export const PREVIEW_CHANGED = 'rolecast/previewChanged';

export interface PreviewParams extends Pick<PreviewChoice, 'host' | 'dest'> {
  readonly uri: string;
}
