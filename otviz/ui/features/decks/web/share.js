// The link to this view. It is shown for copying by hand too, since plain http has no clipboard.
import { createButton, createElement } from "../../../../render/web/dom.js";

const LONG_LINK_LENGTH = 4000;

export function createSharePopover() {
  const field = createElement("input", { readonly: "", "aria-label": "Link", onfocus: () => field.select() });
  const copyButton = createButton("Copy", copyLink);
  const description = createElement("p");
  const row = createElement("div", { class: "line" }, field, copyButton);
  const node = createElement(
    "section",
    { class: "share", "aria-label": "Share", hidden: "" },
    row,
    description,
  );
  copyButton.classList.add("primary");

  function copyLink() {
    field.select();
    // Unlike navigator.clipboard, this works on a local network.
    copyButton.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }

  function showLink(link) {
    field.value = location.origin + location.pathname + link;
    copyButton.textContent = "Copy";
    description.textContent = [
      link.includes("#")
        ? "The link carries this view: its drawings, and of an upload only the values or pixels that are shown."
        : "The link opens this view.",
      link.length > LONG_LINK_LENGTH ? "It is long: if a chat program cuts it, send it by e-mail." : "",
      ["localhost", "127.0.0.1"].includes(location.hostname)
        ? "It opens where otviz runs at this address."
        : "",
    ].join(" ");
    node.hidden = false;
    field.focus();
    field.scrollLeft = 0;
  }
  return { node, showLink };
}
