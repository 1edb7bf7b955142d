/**
 * Applies an RFC 7396 merge patch. The target is left as it was, and shares its unchanged parts
 * with the result, so a whole match's states can be kept for scrubbing.
 * @param {any} target
 * @param {any} patch
 * @returns {any}
 */
export function mergePatch(target: any, patch: any): any;
