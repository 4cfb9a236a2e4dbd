import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/python/python.js";

const editor = CodeMirror(document.body, {
  value: "def old():\n    return 1\n\nprint(old())",
  mode: "python",
  lineNumbers: true,
  autoCloseBrackets: true,
});
window.text = () => editor.getValue();
