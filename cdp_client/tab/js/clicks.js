// Waiting for somebody to click an element.

const clickWaits = new Map();

api.untilClicked = (element, ticket) =>
  new Promise((resolve) => {
    const listening = new AbortController();
    const end = (wasClicked) => {
      listening.abort();
      clickWaits.delete(ticket);
      resolve(wasClicked);
    };
    clickWaits.set(ticket, end);
    dom(element).addEventListener("click", () => end(true), {
      capture: true,
      signal: listening.signal,
    });
  });

api.stopAwaitingClick = (ticket) => clickWaits.get(ticket)?.(false);
