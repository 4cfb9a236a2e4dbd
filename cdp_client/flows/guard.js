// Runs before the code of each frame and worker, and stops what no client can intercept.
(() => {
  const nothing = () => {};
  const refuse = () => Promise.reject(new TypeError("Failed to fetch"));
  const replace = (kind, name, value) => {
    if (globalThis[kind]) globalThis[kind].prototype[name] = value;
  };

  replace("WebSocket", "send", nothing);
  replace("RTCDataChannel", "send", nothing);
  replace("Navigator", "sendBeacon", () => true);
  // Pages are ready for a browser without these. The workers would outlive their tab's rules.
  for (const name of ["WebSocketStream", "WebTransport", "SharedWorker", "fetchLater"]) {
    delete globalThis[name];
  }
  replace("ServiceWorkerContainer", "register", refuse);
  if (!globalThis.document) return;

  replace("HTMLFormElement", "submit", nothing);
  replace("HTMLFormElement", "requestSubmit", nothing);
  globalThis.open = () => null;
  globalThis.print = nothing;
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("submit", swallow, true);
  // A request that is made while its page goes away can get past interception.
  for (const name of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
    addEventListener(name, (event) => event.stopImmediatePropagation(), true);
  }
  const realFetch = fetch;
  globalThis.fetch = async (input, options) => {
    const request = new Request(input, options);
    return request.keepalive && !/^(GET|HEAD)$/.test(request.method)
      ? refuse()
      : realFetch(request);
  };
})();
