// One comment form around any editor. Tests read `editorText()`, `editorMarks()` and `posts`,
// which come from the editor's own state and never from its DOM.
import pageStyles from "./page.css";

const EDITORS = {
  textarea: () => import("./native.js").then((native) => native.textarea),
  input: () => import("./native.js").then((native) => native.input),
  contenteditable: () => import("./native.js").then((native) => native.contenteditable),
  "react-textarea": () => import("./react-textarea.jsx"),
  draftjs: () => import("./draftjs.jsx"),
  lexical: () => import("./lexical.js"),
  prosemirror: () => import("./prosemirror.js"),
  quill: () => import("./quill.js"),
  slate: () => import("./slate.jsx"),
  ckeditor: () => import("./ckeditor.js"),
};

const { editor: name, within } = document.body.dataset;
const { mount, styles = "" } = await EDITORS[name]();
const sheet = new CSSStyleSheet();
sheet.replaceSync(styles + pageStyles);
document.adoptedStyleSheets = [sheet];

const form = document.querySelector("form");
if (within === "shadow") {
  const root = document.querySelector("#holder").attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.append(form);
} else if (within === "dialog") {
  const dialog = document.querySelector("dialog");
  dialog.append(form);
  dialog.showModal();
}

// Paragraphs of runs such as {text}, {text, bold}, {text, link} or {text, mention}.
const seed = JSON.parse(new URLSearchParams(location.search).get("seed") ?? "[[]]");
const editor = await mount(form.querySelector(".box"), seed);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  window.posts.push(editor.text());
  editor.clear();
});
form.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !event.ctrlKey) return;
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  },
  true,
);
Object.assign(window, {
  posts: [],
  editorText: editor.text,
  editorClear: editor.clear,
  editorMarks: editor.marks,
});
