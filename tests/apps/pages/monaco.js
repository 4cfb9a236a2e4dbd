import * as monaco from "monaco-editor";

// Colours and indents need no worker.
self.MonacoEnvironment = { getWorker: () => new Worker("data:text/javascript,") };
document.body.innerHTML = "<div id=box style='height:300px'></div>";
const editor = monaco.editor.create(box, {
  value: "def old():\n    return 1\n\nprint(old())",
  language: "python",
  editContext: location.hash !== "#textarea",
});
window.editor = editor;
window.text = () => editor.getValue();
