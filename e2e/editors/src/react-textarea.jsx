import { useState } from "react";
import { render } from "./react-root.js";
import { plainText } from "./seed.js";

export function mount(box, seed) {
  let text;
  let setText;
  function Composer() {
    [text, setText] = useState(plainText(seed));
    return <textarea aria-label="Comment" value={text} onChange={(e) => setText(e.target.value)} />;
  }
  render(box, <Composer />);
  return { text: () => text, marks: () => null, clear: () => setText("") };
}
