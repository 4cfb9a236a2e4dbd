import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-python.js";

document.body.innerHTML = "<div id=box style='height:300px'></div>";
const editor = ace.edit("box", {
  value: "def old():\n    return 1\n\nprint(old())",
  mode: "ace/mode/python",
  placeholder: "Write here",
});
window.editor = editor;
window.text = () => editor.getValue();
