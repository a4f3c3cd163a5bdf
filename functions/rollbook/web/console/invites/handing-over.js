// The dialogs that hand something over: an invite's link to people, or a bare token to a program.

import { copying } from "../shared/copying.js";
import { showDialog } from "../shared/dialogs.js";
import { h, IS_FRAMED } from "../shared/dom.js";
import { isolated } from "../shared/wording.js";
import { inviteLink } from "../shell/seats.js";
import { qrCode } from "./qr.js";
import { adviceOn, factsOf, titleOf } from "./wording.js";

const ONLY_HERE =
  "This address works only on this computer. For other devices, open the console at its " +
  "network address, and make the invite there.";

/** @param {import("../../rollbook.js").NewInvite} invite */
export function showInvite(invite) {
  const url = inviteLink(invite.code);
  const isOnlyHere = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  handOver({ title: titleOf(invite), label: "Invite link", value: url, verb: "Copy link", url }, [
    h("p", adviceOn(invite)),
    qrCode(url, "The link, as a QR code"),
    h("p.hint.centred", factsOf(invite)),
    isOnlyHere && h("p.notice", ONLY_HERE),
  ]);
}

/** @param {string} name @param {string} token */
export function showToken(name, token) {
  const title = `${isolated(name)}'s token`;
  handOver({ title, label: "Token", value: token, verb: "Copy token" }, [
    h(
      "p",
      "Paste it into the plugin or bot, and keep it as you would a password. It is shown only now.",
    ),
  ]);
}

/**
 * @param {{title: string, label: string, value: string, verb: string, url?: string}} what With a
 *   `url`, it can be shared too.
 * @param {unknown[]} content
 */
export function handOver({ title, label, value, verb, url }, content) {
  const { input, outcome, copy } = copying(label, value);
  // A frame may neither share nor take the focus.
  const canShare = "share" in navigator && !IS_FRAMED;
  const share = () =>
    navigator.share({ title, url }).catch(({ name }) => {
      if (name !== "AbortError") outcome.textContent = "It could not be shared. Copy it instead.";
    });
  const buttons = h(
    "div.buttons",
    h("button", { onclick: () => dialog.close() }, "Done"),
    url && canShare && h("button", { onclick: share }, "Share"),
    h("button.primary", { onclick: copy, autofocus: !IS_FRAMED }, verb),
  );
  const dialog = showDialog(
    title,
    h("div.stack", content, input, h("div.stack.foot.handing-over", outcome, buttons)),
  );
}
