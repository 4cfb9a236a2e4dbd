import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const quarters = Array.from({ length: 8 }, (_, n) => `q${n + 1}`);
window.rows = Array.from({ length: 200 }, (_, n) => ({
  name: `Part ${n}`,
  cost: (n * 37) % 200,
  ...Object.fromEntries(quarters.map((quarter, q) => [quarter, n * 10 + q])),
  bin: `Bin ${n % 7}`,
}));
document.body.innerHTML = "<h1>Stock</h1><div id=grid style='height:500px;width:900px'></div>";
window.grid = createGrid(document.getElementById("grid"), {
  rowData: window.rows,
  columnDefs: [
    { field: "name", pinned: "left" },
    { field: "cost", editable: true },
    ...quarters.map((field) => ({ field })),
    { field: "bin", pinned: "right" },
  ],
});
