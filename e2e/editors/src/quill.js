import Quill from "quill";
import { label, marksOf } from "./seed.js";

export { default as styles } from "quill/dist/quill.core.css";

class Mention extends Quill.import("blots/embed") {
  static blotName = "mention";
  static tagName = "span";
  static className = "mention";

  static create(name) {
    // biome-ignore lint/complexity/noThisInStatic: Quill reads the tag name from the subclass.
    const node = super.create();
    node.textContent = node.dataset.name = name;
    return node;
  }

  static value(node) {
    return node.dataset.name;
  }
}
Quill.register(Mention);

const operation = ({ text, mention, ...attributes }) =>
  mention ? { insert: { mention: text } } : { insert: text, attributes };
const run = ({ insert, attributes }) => ({
  text: insert.mention ?? insert,
  mention: insert.mention,
  ...attributes,
});

export function mount(box, seed) {
  const quill = new Quill(box);
  label(quill.root);
  quill.setContents(seed.flatMap((runs) => [...runs.map(operation), { insert: "\n" }]));
  quill.history.clear();
  const runs = () => quill.getContents().ops.map(run);
  return {
    text: () =>
      runs()
        .map(({ text }) => text)
        .join("")
        .slice(0, -1),
    marks: () => marksOf(runs()),
    clear: () => quill.setText(""),
  };
}
