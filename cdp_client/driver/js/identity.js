// What an element is called, cheaply enough to check before each action.

const CONTAINER =
  `main,nav,aside,header,footer,form,section,dialog,table,fieldset,article,figure,tr,select,textarea,` +
  `${EDITABLE},` +
  withRoles(
    "banner contentinfo complementary search " +
      "main navigation region form dialog alertdialog table grid row listbox combobox textbox menu " +
      "menubar tablist tabpanel toolbar tree group radiogroup alert status log application",
  );

const ownLabelText = (label) =>
  textOf(
    label,
    300,
    (inner) => inner.matches("select,textarea") || (isSwitchedOff(inner) && !isSwitchedOff(label)),
  );

// Close to the name that the browser computes, for elements that it computes none for.
function roughName(element) {
  const isButtonInput = element.matches("input:is([type=button],[type=submit],[type=reset])");
  return squash(
    referencedBy(element, "aria-labelledby").map(ownLabelText).join(" ") ||
      element.getAttribute("aria-label") ||
      labelsOf(element).map(ownLabelText).join(" ") ||
      element.getAttribute("alt") ||
      (isButtonInput ? element.value : element.matches(CONTAINER) ? "" : textOf(element, 300)) ||
      element.getAttribute("title") ||
      element.getAttribute("placeholder"),
  );
}

const signatureOf = (element) =>
  `${element.getAttribute("role") ?? ""}|${roughName(element) || hintOf(element)}`;

// Everything needed to check a ref without taking a snapshot.
api.identify = (element) => {
  if (!element.isConnected || element.ownerDocument !== document) return null;
  const records = new Records();
  const fact = { ...factsOf(element, records), states: statesOf(element) };
  return { facts: [fact], records };
};
