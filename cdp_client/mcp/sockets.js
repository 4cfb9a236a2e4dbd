// Runs before the code of each frame and worker, for what the browser lets no client intercept.
(origins, nowhere, undoEvent) => {
  const USUAL_PORTS = { http: "80", https: "443" };

  function isAllowed(url) {
    const own = url.protocol.slice(0, -1);
    const scheme = own.replace(/^ws/, "http");
    const host = url.hostname.replace(/^\[|[\].]$/g, "");
    const usual = USUAL_PORTS[scheme];
    return origins.some(
      ([wanted, name, port]) =>
        (wanted ? wanted === scheme || wanted === own : usual) &&
        (name[0] === "*" ? host.endsWith(name.slice(1)) : host === name) &&
        (port === "*" || (url.port || usual) === (port ?? usual)),
    );
  }

  // A tab that is elsewhere is the person's: the agent can only leave it.
  function isThePersons() {
    const top = [...(location.ancestorOrigins ?? [])].at(-1) ?? location.origin;
    return /^https?:/.test(top) && !isAllowed(new URL(top));
  }
  // Reading `location` in a worker that has yet to start crashes its process.
  if (globalThis.document && isThePersons()) return;

  const undos = [];
  let isOn = true;

  function destination(address, scheme) {
    let url;
    try {
      url = new URL(address, globalThis.document?.baseURI ?? location.href);
    } catch {
      return address;
    }
    if (!isOn || isAllowed(url) || isThePersons()) return url.href;
    // It then fails as a connection does, which pages are ready for.
    return `${scheme}://${nowhere}${encodeURIComponent(url)}`;
  }

  const kinds = { WebSocket: "wss", WebSocketStream: "wss", WebTransport: "https" };
  for (const [name, scheme] of Object.entries(kinds)) {
    const real = globalThis[name];
    if (!real) continue;
    const checked = new Proxy(real, {
      construct: (_, given, kind) =>
        Reflect.construct(real, given.map((it, at) => (at ? it : destination(it, scheme))), kind),
    });
    globalThis[name] = real.prototype.constructor = checked;
    undos.push(() => {
      real.prototype.constructor = real;
      if (globalThis[name] === checked) globalThis[name] = real;
    });
  }

  if (globalThis.document) {
    // The browser prefetches for speculation rules unseen. They only save time, so they are dropped.
    const scripts = document.getElementsByTagName("script");
    const dropRules = () => {
      for (const script of [...scripts].filter((it) => /^\s*speculationrules\s*$/i.test(it.type))) {
        script.type = "text/plain";
        script.parentNode.insertBefore(script, script.nextSibling);
      }
    };
    const observer = new MutationObserver(dropRules);
    observer.observe(document, { childList: true, subtree: true });
    dropRules();
    undos.push(() => observer.disconnect());
  }

  const undo = () => {
    isOn = false;
    for (const step of undos) step();
  };
  addEventListener(undoEvent, undo, { once: true });
}
