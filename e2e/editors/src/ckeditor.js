import { Bold, DecoupledEditor, Essentials, Link, Mention, Paragraph } from "ckeditor5";
import { html, marksOf } from "./seed.js";

export { default as styles } from "ckeditor5/ckeditor5-editor.css";

const run = (node) => ({
  text: node.data,
  bold: node.getAttribute("bold"),
  link: node.getAttribute("linkHref"),
  mention: node.getAttribute("mention"),
});

export async function mount(box, seed) {
  const field = box.appendChild(document.createElement("div"));
  const chip = (text) => `<span class="mention" data-mention="${text}">${text}</span>`;
  field.innerHTML = seed[0].length ? html(seed, "p", chip) : "";
  const editor = await DecoupledEditor.create(field, {
    licenseKey: "GPL",
    plugins: [Essentials, Paragraph, Bold, Link, Mention],
  });
  const lines = () =>
    Array.from(editor.model.document.getRoot().getChildren(), (line) =>
      Array.from(line.getChildren(), run),
    );
  return {
    text: () =>
      lines()
        .map((runs) => runs.map(({ text }) => text).join(""))
        .join("\n"),
    marks: () => marksOf(lines().flat()),
    clear: () => editor.setData(""),
  };
}
