export function plainText(seed) {
  return seed.map((runs) => runs.map((run) => run.text).join("")).join("\n");
}

export function html(seed, block, mention) {
  const run = ({ text, bold, link, mention: isMention }) => {
    if (isMention) return mention(text);
    if (link) return `<a href="${link}">${text}</a>`;
    return bold ? `<strong>${text}</strong>` : text;
  };
  return seed.map((runs) => `<${block}>${runs.map(run).join("") || "<br>"}</${block}>`).join("");
}

/** Names what is special about each run, as "bold:text", "link:text" or "mention:text". */
export function marksOf(runs) {
  return runs.flatMap((run) =>
    ["bold", "link", "mention"].filter((mark) => run[mark]).map((mark) => `${mark}:${run.text}`),
  );
}

export const LABELLED = { role: "textbox", "aria-label": "Comment", "aria-multiline": "true" };

export function label(element) {
  for (const [name, value] of Object.entries(LABELLED)) element.setAttribute(name, value);
  return element;
}
