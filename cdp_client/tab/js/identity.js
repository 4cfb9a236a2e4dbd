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
    (inner) =>
      dom(inner).matches("select,textarea") || (isSwitchedOff(inner) && !isSwitchedOff(label)),
  );

// Close to the name that the browser computes, for elements that it computes none for.
function roughName(element) {
  const isButtonInput = dom(element).matches("input:is([type=button],[type=submit],[type=reset])");
  return squash(
    referencedBy(element, "aria-labelledby").map(ownLabelText).join(" ") ||
      dom(element).getAttribute("aria-label") ||
      labelsOf(element).map(ownLabelText).join(" ") ||
      dom(element).getAttribute("alt") ||
      (isButtonInput
        ? dom(element).value
        : dom(element).matches(CONTAINER)
          ? ""
          : textOf(element, 300)) ||
      dom(element).getAttribute("title") ||
      dom(element).getAttribute("placeholder"),
  );
}

const signatureOf = (element) =>
  `${dom(element).getAttribute("role") ?? ""}|${roughName(element) || hintOf(element)}`;

// Everything needed to check a ref without taking a snapshot.
api.identify = (element) => {
  if (!dom(element).isConnected || dom(element).ownerDocument !== document) return null;
  const records = new Records();
  const fact = { ...factsOf(element, records), states: statesOf(element) };
  fact.wording = wordingOf(element);
  return { facts: [fact], records };
};
