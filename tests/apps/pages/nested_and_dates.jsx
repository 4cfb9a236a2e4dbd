import { Cascader, DatePicker, Input, TimePicker, TreeSelect } from "antd";
import { createRoot } from "react-dom/client";

const branch = (label, ...children) => ({ label, title: label, value: label, ...(children.length && { children }) });
const PLACES = [
  branch("Europe", branch("Norway", branch("Oslo"), branch("Bergen")), branch("France", branch("Paris"))),
  branch("Asia", branch("Japan", branch("Kyoto"))),
];
const TOWNS = ["Oslo", "Paris", "Rome"].map((town) => branch(town));

window.state = {};
const keep = (name) => ({ "aria-label": name, onChange: (value) => (window.state[name.toLowerCase()] = value) });
const keepText = (name) => ({ "aria-label": name, onChange: (_, text) => keep(name).onChange(text) });

createRoot(document.body.appendChild(document.createElement("main"))).render(
  <div style={{ display: "grid", gridTemplateColumns: "300px 300px", gap: 16 }}>
    <Cascader {...keep("Levels")} options={PLACES} />
    <Cascader {...keep("Searched")} options={PLACES} showSearch />
    <TreeSelect {...keep("Closed")} treeData={PLACES} />
    <TreeSelect {...keep("Found")} treeData={PLACES} showSearch />
    <TreeSelect {...keep("Towns")} treeData={TOWNS} treeCheckable />
    <DatePicker {...keepText("Day")} />
    <TimePicker {...keepText("Time")} />
    <Input.OTP {...keep("Code")} length={4} />
  </div>,
);
