import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { $createLinkNode, $isLinkNode, LinkNode } from "@lexical/link";
import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
import { label, marksOf } from "./seed.js";

function $node({ text, bold, link, mention }) {
  const node = $createTextNode(text);
  if (bold) node.setFormat("bold");
  if (mention) node.setMode("token");
  return link ? $createLinkNode(link).append(node) : node;
}

const $run = (node) => ({
  text: node.getTextContent(),
  bold: node.hasFormat("bold"),
  link: $isLinkNode(node.getParent()),
  mention: node.isToken(),
});

export function mount(box, seed) {
  const field = label(box.appendChild(document.createElement("div")));
  field.contentEditable = "true";
  const editor = createEditor({ nodes: [LinkNode], onError: reportError });
  editor.setRootElement(field);
  registerRichText(editor);
  registerHistory(editor, createEmptyHistoryState(), 1000);
  const fill = (paragraphs) =>
    editor.update(
      () => {
        const nodes = paragraphs.map((runs) => $createParagraphNode().append(...runs.map($node)));
        $getRoot()
          .clear()
          .append(...nodes);
      },
      { discrete: true },
    );
  fill(seed);
  const $lines = () =>
    $getRoot()
      .getChildren()
      .map((paragraph) => paragraph.getTextContent());
  return {
    text: () => editor.read($lines).join("\n"),
    marks: () => editor.read(() => marksOf($getRoot().getAllTextNodes().map($run))),
    clear: () => fill([[]]),
  };
}
