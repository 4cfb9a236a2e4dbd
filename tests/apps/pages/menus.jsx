import SvgIcon from "@mui/material/SvgIcon";
import Button from "@mui/material/Button";
import MuiMenu from "@mui/material/Menu";
import MenuItem from "@mui/material/MenuItem";
import * as Radix from "@radix-ui/react-dropdown-menu";
import { Dropdown, Menu, Radio, Segmented, Tree } from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

window.done = [];
const note = (what) => window.done.push(what);
const item = (label, ...children) => ({ key: label, label, title: label, children: children.length ? children : undefined });

function Ant() {
  const go = ({ key }) => note((location.hash = key));
  return (
    <>
      <Menu mode="horizontal" onClick={go} items={[item("Home"), item("Shop", item("Drinks", item("Tea")))]} />
      <Menu mode="inline" onClick={go} style={{ width: 240 }} items={[item("Admin", item("People", item("Roles"), item("Teams")))]} />
      <Dropdown trigger={["click"]} menu={{ onClick: go, items: [item("Export", item("CSV"))] }}>
        <button aria-label="Table actions">⋯</button>
      </Dropdown>
      <Tree onSelect={([key]) => note(key)} treeData={[item("src", item("lib", item("main.py"), item("util.py")))]} />
      <Radio.Group optionType="button" options={["Monthly", "Yearly"]} onChange={(event) => note(event.target.value)} />
      <Segmented options={["List", "Board"]} onChange={note} />
    </>
  );
}

function Mui() {
  const [anchor, setAnchor] = useState(null);
  const [order, setOrder] = useState("Newest");
  const choose = (label) => (note(label), setOrder(label), setAnchor(null));
  return (
    <>
      <Button onClick={(event) => setAnchor(event.currentTarget)}>Sort</Button>
      <MuiMenu anchorEl={anchor} open={!!anchor} onClose={() => setAnchor(null)}>
        {["Newest", "Oldest"].map((label) => (
          <MenuItem key={label} onClick={() => choose(label)}>
            {label === order && <SvgIcon><path d="M9 16.2 4.8 12l-1.4 1.4L9 19 21 7l-1.4-1.4z" /></SvgIcon>}
            {label}
          </MenuItem>
        ))}
      </MuiMenu>
    </>
  );
}

function RadixMenu() {
  const [grid, setGrid] = useState(false);
  const paper = { background: "white", padding: 8 };
  return (
    <Radix.Root>
      <Radix.Trigger aria-label="Options">☰</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content style={paper}>
          <Radix.CheckboxItem checked={grid} onCheckedChange={(on) => (setGrid(on), note(`grid ${on}`))}>Grid</Radix.CheckboxItem>
          <Radix.Sub>
            <Radix.SubTrigger>Share</Radix.SubTrigger>
            <Radix.Portal>
              <Radix.SubContent style={paper}>
                <Radix.Item onSelect={() => note("Email")}>Email</Radix.Item>
              </Radix.SubContent>
            </Radix.Portal>
          </Radix.Sub>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<><Mui /><RadixMenu /><Ant /></>);
