import { byId, create, onSubmit } from "../ui/dom";

/** The make-believe conversation. Replies stay in this page. */
export function runThread(onExample: () => void): void {
  const reply = byId<HTMLTextAreaElement>("reply");

  onSubmit(byId("reply-form"), () => {
    if (!reply.value.trim()) return;
    const post = create("li", {}, create("strong", {}, "You"), create("p", {}, reply.value));
    byId("replies").append(post);
    byId<HTMLFormElement>("reply-form").reset();
  });

  for (const example of byId("examples").querySelectorAll("button")) {
    example.onclick = () => {
      reply.focus();
      reply.select();
      // Unlike setting `value`, this lets Ctrl+Z bring the writer's own text back.
      document.execCommand("insertText", false, example.value);
      onExample();
    };
  }
}
