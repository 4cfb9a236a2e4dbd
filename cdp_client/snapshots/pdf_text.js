// Runs in the frame that draws a PDF, in its own world: no other can reach the plugin.
() => new Promise((resolve) => {
  const plugin = document.querySelector("embed");
  const messageId = `text ${Math.random()}`;
  const isPresenting = document.documentElement.className === "fullscreen";

  // The plugin has no message for this alone.
  function unselect() {
    for (const enablePresentationMode of [true, isPresenting]) {
      plugin.postMessage({ type: "setPresentationMode", enablePresentationMode });
    }
  }

  function onMessage(event) {
    if (event.data?.messageId !== messageId) return;
    event.stopImmediatePropagation(); // The viewer did not ask for it.
    plugin.removeEventListener("message", onMessage, true);
    resolve(event.data.selectedText);
  }

  plugin.addEventListener("message", onMessage, true);
  unselect(); // Or "all" would be the text of a focused field.
  plugin.postMessage({ type: "selectAll" });
  plugin.postMessage({ type: "getSelectedText", messageId });
  unselect();
})
