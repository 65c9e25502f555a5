import { createEditor, Node, Transforms } from "slate";
import { withHistory } from "slate-history";
import { Editable, Slate, withReact } from "slate-react";
import { render } from "./react-root.js";
import { marksOf } from "./seed.js";

function nodeOf({ text, bold, link, mention }) {
  if (mention) return { mention: text, children: [{ text: "" }] };
  return link ? { link, children: [{ text }] } : { text, bold };
}

const run = (node) => ({ ...node, text: node.mention ?? Node.string(node) });

function Element({ attributes, children, element }) {
  if (element.link)
    return (
      <a {...attributes} href={element.link}>
        {children}
      </a>
    );
  if (!element.mention) return <div {...attributes}>{children}</div>;
  return (
    <span {...attributes} className="mention" contentEditable={false}>
      {element.mention}
      {children}
    </span>
  );
}

function Leaf({ attributes, children, leaf }) {
  return <span {...attributes}>{leaf.bold ? <strong>{children}</strong> : children}</span>;
}

export function mount(box, seed) {
  const editor = withHistory(withReact(createEditor()));
  editor.isInline = (element) => Boolean(element.link || element.mention);
  editor.isVoid = (element) => Boolean(element.mention);
  const value = seed.map((runs) => ({ children: runs.length ? runs.map(nodeOf) : [{ text: "" }] }));
  render(
    box,
    <Slate editor={editor} initialValue={value}>
      <Editable
        aria-label="Comment"
        placeholder="Say something"
        renderElement={Element}
        renderLeaf={Leaf}
      />
    </Slate>,
  );
  const lines = () => editor.children.map((line) => line.children.map(run));
  return {
    text: () =>
      lines()
        .map((runs) => runs.map(({ text }) => text).join(""))
        .join("\n"),
    marks: () => marksOf(lines().flat()),
    clear: () => Transforms.delete(editor, { at: editor.range([]) }),
  };
}
