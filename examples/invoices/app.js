// The behaviour that both designs share.
const dialog = document.querySelector("dialog");
let customer;

addEventListener("click", ({ target }) => {
  const row = target.closest("button")?.closest("tr,li");
  if (!row) return;
  customer = row.firstElementChild.textContent;
  dialog.showModal();
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const note = dialog.querySelector("input:not([type])").value;
  const paid = dialog.querySelector("[type=checkbox]").checked ? "paid" : "unpaid";
  document.querySelector("[role=status]").textContent = `${customer} is ${paid}: ${note}`;
  dialog.close();
  location.hash = "/saved";
});
