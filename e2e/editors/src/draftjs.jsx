import { CompositeDecorator, convertFromRaw, convertToRaw, Editor, EditorState } from "draft-js";
import { useState } from "react";
import { render } from "./react-root.js";
import { plainText } from "./seed.js";

export { default as styles } from "draft-js/dist/Draft.css";

const decorator = new CompositeDecorator([
  {
    strategy: (block, found) => block.findEntityRanges((character) => character.getEntity(), found),
    component: ({ children }) => <span className="mention">{children}</span>,
  },
]);

function stateOf(seed) {
  const entityMap = {};
  const blocks = seed.map((runs) => {
    const block = { text: plainText([runs]), inlineStyleRanges: [], entityRanges: [] };
    let offset = 0;
    for (const { text, bold, link, mention } of runs) {
      const range = { offset, length: [...text].length };
      if (bold) block.inlineStyleRanges.push({ ...range, style: "BOLD" });
      if (link || mention) {
        const [type, mutability] = link ? ["link", "MUTABLE"] : ["mention", "IMMUTABLE"];
        entityMap[text] = { type, mutability, data: {} };
        block.entityRanges.push({ ...range, key: text });
      }
      offset += range.length;
    }
    return block;
  });
  return EditorState.createWithContent(convertFromRaw({ blocks, entityMap }), decorator);
}

function marks(content) {
  const { blocks, entityMap } = convertToRaw(content);
  return blocks.flatMap(({ text, inlineStyleRanges, entityRanges }) =>
    [...inlineStyleRanges, ...entityRanges].map(({ offset, length, style, key }) => {
      const words = [...text].slice(offset, offset + length).join("");
      return `${style?.toLowerCase() ?? entityMap[key].type}:${words}`;
    }),
  );
}

export function mount(box, seed) {
  let state;
  let setState;
  function Composer() {
    [state, setState] = useState(() => stateOf(seed));
    return <Editor ariaLabel="Comment" editorState={state} onChange={setState} />;
  }
  render(box, <Composer />);
  return {
    text: () => state.getCurrentContent().getPlainText(),
    marks: () => marks(state.getCurrentContent()),
    clear: () => setState(stateOf([[]])),
  };
}
