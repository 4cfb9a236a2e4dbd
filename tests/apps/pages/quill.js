import Quill from "quill";
import "quill/dist/quill.snow.css";

document.body.innerHTML = "<div id=editor><p>First <b>draft</b></p><ul><li>An item</li></ul></div>";
window.quill = new Quill("#editor", { theme: "snow", placeholder: "Write here" });
