import { html, label, marksOf, plainText } from "./seed.js";

const control = (tag) => ({
  mount(box, seed) {
    const field = box.appendChild(document.createElement(tag));
    field.ariaLabel = "Comment";
    field.value = plainText(seed);
    return {
      text: () => field.value,
      marks: () => null,
      clear() {
        field.value = "";
      },
    };
  },
});

export const textarea = control("textarea");
export const input = control("input");

export const contenteditable = {
  mount(box, seed) {
    const field = label(box.appendChild(document.createElement("div")));
    field.contentEditable = "true";
    const chip = (text) => `<span class="mention" contenteditable="false">${text}</span>`;
    field.innerHTML = html(seed, "div", chip);
    const run = (element) => ({
      text: element.textContent.replaceAll("\u00a0", " "),
      bold: element.matches("strong, b"),
      link: element.href,
      mention: element.matches(".mention"),
    });
    return {
      text: () =>
        Array.from(field.childNodes, (line) => line.textContent)
          .join("\n")
          .replaceAll("\u00a0", " "),
      marks: () => marksOf(Array.from(field.querySelectorAll("*"), run)),
      clear: () => field.replaceChildren(),
    };
  },
};
