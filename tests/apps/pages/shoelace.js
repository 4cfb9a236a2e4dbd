import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";

const options = ["Apple", "Banana", "Cherry"].map((label) => `<sl-option value=${label.toLowerCase()}>${label}</sl-option>`).join("");
document.body.innerHTML = `
  <sl-input id=name label=Name maxlength=12 clearable></sl-input>
  <sl-textarea id=notes label=Notes></sl-textarea>
  <sl-select id=fruit label=Fruit>${options}<sl-option value=date disabled>Date</sl-option></sl-select>
  <sl-select id=basket label=Basket multiple>${options}</sl-select>
  <sl-checkbox id=terms>Terms</sl-checkbox>
  <sl-switch id=alerts>Alerts</sl-switch>
  <sl-radio-group id=size label=Size value=s><sl-radio value=s>Small</sl-radio><sl-radio value=l>Large</sl-radio></sl-radio-group>
  <sl-range id=volume label=Volume step=5></sl-range>
  <sl-rating id=stars label=Stars></sl-rating>
  <sl-dropdown>
    <sl-button slot=trigger caret>Edit</sl-button>
    <sl-menu><sl-menu-item value=cut>Cut</sl-menu-item><sl-menu-item value=copy>Copy</sl-menu-item></sl-menu>
  </sl-dropdown>
  <sl-button id=opener>Rename</sl-button>
  <sl-dialog label=Renaming>
    <sl-input id=title label=Title></sl-input>
    <sl-select id=folder label=Folder hoist>${options}</sl-select>
  </sl-dialog>`;
document.querySelector("#opener").onclick = () => document.querySelector("sl-dialog").show();
document.querySelector("sl-menu").addEventListener("sl-select", (event) => (window.picked = event.detail.item.value));
