import { baseKeymap } from "prosemirror-commands";
import { history, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { Schema } from "prosemirror-model";
import { marks, nodes } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { LABELLED, marksOf } from "./seed.js";

export { default as styles } from "prosemirror-view/style/prosemirror.css";

const mention = {
  group: "inline",
  inline: true,
  atom: true,
  attrs: { name: {} },
  leafText: (node) => node.attrs.name,
  toDOM: (node) => ["span", { class: "mention" }, node.attrs.name],
};
const schema = new Schema({ nodes: { ...nodes, mention }, marks });

function inline({ text, bold, link, mention }) {
  if (mention) return schema.node("mention", { name: text });
  if (link) return schema.text(text, [schema.mark("link", { href: link })]);
  return schema.text(text, bold ? [schema.mark("strong")] : []);
}

const run = (node) => ({
  text: node.text ?? node.attrs.name,
  bold: schema.marks.strong.isInSet(node.marks),
  link: schema.marks.link.isInSet(node.marks),
  mention: node.type.name === "mention",
});

function stateOf(seed) {
  const paragraphs = seed.map((runs) => schema.node("paragraph", null, runs.map(inline)));
  const plugins = [history(), keymap({ "Mod-z": undo }), keymap(baseKeymap)];
  return EditorState.create({ doc: schema.node("doc", null, paragraphs), plugins });
}

export function mount(box, seed) {
  const view = new EditorView(box, { state: stateOf(seed), attributes: LABELLED });
  return {
    text: () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n"),
    marks: () => marksOf(view.state.doc.children.flatMap((line) => line.children.map(run))),
    clear: () => view.updateState(stateOf([[]])),
  };
}
