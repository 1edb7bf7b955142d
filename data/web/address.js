// The address says what is on screen: #join=ID or #watch=ID, #replay, or else the lobby.

/** @typedef {{way: "join" | "watch", match: string, invite?: string}} Destination */

/** @param {Destination} destination */
export const linkTo = ({ way, match, invite }) =>
  `#${new URLSearchParams({ [way]: match, ...(invite && { invite }) })}`;

/** @returns {Destination | undefined} */
export function destinationInAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const way = address.has("join") ? "join" : "watch";
  const match = address.get(way);
  return match ? { way, match, invite: address.get("invite") ?? undefined } : undefined;
}

/** Goes on without adding to the history, so that Back does not return to a dead end.
 * @param {Destination} [destination] by default, the lobby */
export function redirect(destination) {
  location.replace(destination ? linkTo(destination) : "#");
}
