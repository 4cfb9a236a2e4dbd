import { python } from "@codemirror/lang-python";
import { EditorView, basicSetup } from "codemirror";

const view = new EditorView({
  doc: "def old():\n    return 1\n\nprint(old())",
  extensions: [basicSetup, python(), EditorView.theme({ "&": { height: "300px" } })],
  parent: document.body,
});
window.text = () => view.state.doc.toString();
