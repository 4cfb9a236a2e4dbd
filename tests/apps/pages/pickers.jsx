import MuiAutocomplete from "@mui/material/Autocomplete";
import MenuItem from "@mui/material/MenuItem";
import MuiSlider from "@mui/material/Slider";
import TextField from "@mui/material/TextField";
import * as Radix from "@radix-ui/react-select";
import { AutoComplete, Select, Slider, TreeSelect } from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const FRUIT = ["Apple", "Apple pie", "Banana", "Cherry"];
const MONTHS = ["January", "February", "March", "April", "May", "June"];
const STAGES = ["open", "done"];
// Ant Design searches in the values, unless it is told otherwise.
const coded = (labels) => labels.map((label, index) => ({ label, value: `v${index}` }));
const same = (labels) => labels.map((label) => ({ label, value: label }));
const ROOMS = Array.from({ length: 200 }, (_, index) => `Room ${index}`);
const GROUPS = [
  { label: "Fruit", options: same(FRUIT) },
  { label: "Nuts", options: [{ value: "Pecan" }, { value: "Almond", disabled: true }] },
];
const TREE = [{ value: "Europe", title: "Europe", children: [{ value: "Oslo", title: "Oslo" }] }];

// As in a table: the picker is there only until a choice is made.
function Cell({ name, value, set, children }) {
  const [isEditing, setEditing] = useState(false);
  const choose = (chosen) => (set(chosen), setEditing(false));
  return <div>{isEditing ? children(choose) : <button aria-label={`Edit ${name}`} onClick={() => setEditing(true)}>{value}</button>}</div>;
}

function Form() {
  const [state, setState] = useState({
    plain: "v0", long: "v100", search: null, coded: null, several: ["Banana"], rooms: [], tags: [],
    grouped: null, free: "", tree: null, month: 0, muifree: "", muistrict: "Apple", muimonth: 0,
    price: 0, antcell: "open", muicell: "open", radixcell: "open",
  });
  window.state = state;
  const setter = (name) => (value) => setState((old) => ({ ...old, [name.toLowerCase()]: value }));
  const ant = (name) => ({ "aria-label": name, value: state[name.toLowerCase()], onChange: setter(name) });
  const mui = (name) => ({ value: state[name.toLowerCase()], onChange: (_, value) => setter(name)(value) });
  const labelled = (name) => (props) => <TextField {...props} label={name} />;
  const cell = (name) => ({ name, value: state[name.toLowerCase()], set: setter(name) });
  return (
    <div style={{ display: "grid", gridTemplateColumns: "300px 300px", gap: 16 }}>
      <Select {...ant("Plain")} options={coded(FRUIT)} />
      <Select {...ant("Long")} options={coded(ROOMS)} />
      <Select {...ant("Search")} showSearch options={same(ROOMS)} placeholder="Choose" />
      <Select {...ant("Coded")} showSearch options={coded(ROOMS)} />
      <Select {...ant("Several")} mode="multiple" options={same(FRUIT)} />
      <Select {...ant("Rooms")} mode="multiple" options={same(ROOMS)} />
      <Select {...ant("Tags")} mode="tags" options={same(FRUIT)} />
      <Select {...ant("Grouped")} options={GROUPS} getPopupContainer={(node) => node.parentNode} />
      <AutoComplete {...ant("Free")} options={same(FRUIT)} />
      <TreeSelect {...ant("Tree")} treeData={TREE} treeDefaultExpandAll />
      <Slider ariaLabelForHandle="Month" max={5} value={state.month} onChange={setter("Month")} ariaValueTextFormatterForHandle={(at) => MONTHS[at]} />
      <MuiSlider aria-label="MuiMonth" max={5} {...mui("MuiMonth")} getAriaValueText={(at) => MONTHS[at]} />
      <MuiSlider aria-label="Price" max={2000} step={10} {...mui("Price")} getAriaValueText={(price) => `$${price}`} />
      <MuiAutocomplete freeSolo options={FRUIT} inputValue={state.muifree} onInputChange={(_, text) => setter("MuiFree")(text)} renderInput={labelled("MuiFree")} />
      <MuiAutocomplete options={FRUIT} {...mui("MuiStrict")} renderInput={labelled("MuiStrict")} />
      <Cell {...cell("AntCell")}>{(choose) => <Select aria-label="AntCell" value={state.antcell} options={same(STAGES)} onChange={choose} />}</Cell>
      <Cell {...cell("MuiCell")}>{(choose) => (
        <TextField select label="MuiCell" value={state.muicell} onChange={(event) => choose(event.target.value)}>
          {STAGES.map((stage) => <MenuItem key={stage} value={stage}>{stage}</MenuItem>)}
        </TextField>
      )}</Cell>
      <Cell {...cell("RadixCell")}>{(choose) => (
        <Radix.Root value={state.radixcell} onValueChange={choose}>
          <Radix.Trigger aria-label="RadixCell"><Radix.Value /></Radix.Trigger>
          <Radix.Portal>
            <Radix.Content style={{ background: "white" }}>
              <Radix.Viewport>{STAGES.map((stage) => <Radix.Item key={stage} value={stage}><Radix.ItemText>{stage}</Radix.ItemText></Radix.Item>)}</Radix.Viewport>
            </Radix.Content>
          </Radix.Portal>
        </Radix.Root>
      )}</Cell>
    </div>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(<Form />);
