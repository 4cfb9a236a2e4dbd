import Autocomplete from "@mui/material/Autocomplete";
import Checkbox from "@mui/material/Checkbox";
import FormControlLabel from "@mui/material/FormControlLabel";
import MenuItem from "@mui/material/MenuItem";
import Slider from "@mui/material/Slider";
import Switch from "@mui/material/Switch";
import TextField from "@mui/material/TextField";
import * as Radix from "@radix-ui/react-select";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { IMaskInput } from "react-imask";
import ReactSelect from "react-select";

const FRUIT = ["Apple", "Apple pie", "Banana", "Cherry", "Pineapple"];
const NUMBERS = Array.from({ length: 60 }, (_, index) => `Number ${index + 1}`);
const pairs = FRUIT.map((label) => ({ label, value: label }));
const items = (labels) => labels.map((label) => <MenuItem key={label} value={label}>{label}</MenuItem>);

function Form() {
  const [state, setState] = useState({
    name: "", digits: "", day: "", plain: "Apple", phone: "", select: "", several: [], auto: null,
    tags: [], volume: 30, alerts: false, terms: false, single: null, multi: [], radix: "",
  });
  window.state = state;
  const set = (key, value) => setState((old) => ({ ...old, [key]: value }));
  const bind = (key, clean = (text) => text) => ({ value: state[key], onChange: (event) => set(key, clean(event.target.value)) });
  const second = (key) => ({ value: state[key], onChange: (_, value) => set(key, value) });
  const toggle = (key) => ({ checked: state[key], onChange: (_, value) => set(key, value) });
  return (
    <form style={{ display: "grid", gap: 16, width: 420 }}>
      <TextField label="Name" {...bind("name")} />
      <label>Digits <input {...bind("digits", (text) => text.replace(/\D/g, ""))} /></label>
      <label>Day <input type="date" {...bind("day")} /></label>
      <label>Plain <select {...bind("plain")}>{FRUIT.map((label) => <option key={label}>{label}</option>)}</select></label>
      <label>Phone <IMaskInput mask="(000) 000-0000" lazy={false} unmask onAccept={(value) => set("phone", value)} /></label>
      <TextField select label="Select" {...bind("select")}>{items(NUMBERS)}</TextField>
      <TextField select label="Several" slotProps={{ select: { multiple: true } }} {...bind("several")}>{items(FRUIT)}</TextField>
      <Autocomplete options={FRUIT} {...second("auto")} renderInput={(props) => <TextField {...props} label="Auto" />} />
      <Autocomplete multiple options={FRUIT} {...second("tags")} renderInput={(props) => <TextField {...props} label="Tags" />} />
      <Slider aria-label="Volume" step={5} {...second("volume")} />
      <FormControlLabel label="Alerts" control={<Switch {...toggle("alerts")} />} />
      <FormControlLabel label="Terms" control={<Checkbox {...toggle("terms")} />} />
      <ReactSelect aria-label="Single" options={pairs} onChange={(pair) => set("single", pair?.value ?? null)} />
      <ReactSelect aria-label="Multi" isMulti options={pairs} onChange={(chosen) => set("multi", chosen.map((pair) => pair.value))} />
      <Radix.Root value={state.radix} onValueChange={(value) => set("radix", value)}>
        <Radix.Trigger aria-label="Radix"><Radix.Value placeholder="Choose" /></Radix.Trigger>
        <Radix.Portal>
          <Radix.Content style={{ background: "white" }}>
            <Radix.Viewport>
              {NUMBERS.map((label) => <Radix.Item key={label} value={label}><Radix.ItemText>{label}</Radix.ItemText></Radix.Item>)}
            </Radix.Viewport>
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
    </form>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(<Form />);
