import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

window.editor = new Editor({
  element: document.body.appendChild(document.createElement("div")),
  extensions: [StarterKit],
  content: "<h2>Plan</h2><p>First <b>draft</b></p><ol><li>Write</li><li>Send</li></ol><p>End</p>",
});
window.text = () => editor.getText({ blockSeparator: "\n" });
