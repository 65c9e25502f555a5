/** Runs on this computer's own pages, and passes a playground's offer on to the writer. */

import { PAIRING_OFFER } from "../claim";
import { pairingCode } from "../link/address";
import { request } from "../messages";
import { orphaned } from "./orphaned";

addEventListener(PAIRING_OFFER, (offer) => {
  const code = pairingCode(location.href);
  // Without a real click, a page could open our tab whenever it liked.
  if (!code || orphaned() || offer.defaultPrevented || !navigator.userActivation.isActive) return;
  offer.preventDefault();
  void request("offerPairing", code);
});
