/** A request with `{ uri }`, for the titles of that file's hosts that have no package index, if its plans install anything. It uses no network. */
export const MISSING_INDEXES = 'rolecast/missingIndexes';

/** The command that downloads the package indexes for a file's hosts. Its arguments are the file's URI, and `true` for only those that have none. */
export const UPDATE_INDEXES = 'rolecast.downloadIndexes';
