import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";

const terminal = new Terminal({ rows: 10 });
terminal.open(document.body.appendChild(document.createElement("div")));
terminal.write("$ ");

// A shell that echoes a little late, and not at all after `login`.
window.commands = [];
let line = "";
const echo = (text) => setTimeout(() => terminal.write(text), 30);
terminal.onData((data) => {
  if (data !== "\r") {
    line += data;
    if (commands.at(-1) !== "login") echo(data);
    return;
  }
  commands.push(line);
  echo(line === "login" ? "\r\nPassword: " : "\r\ndone\r\n$ ");
  line = "";
});
