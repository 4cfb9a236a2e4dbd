// What the focused field holds, if it is a secret one; true if the focus is inside a frame.
api.focusedSecret = () => {
  const field = focusedElement();
  if (field instanceof HTMLIFrameElement || field instanceof HTMLFrameElement) return true;
  return field && isSecret(field) ? String(field.value ?? "") : null;
};
