// Whether the page has put work off. It numbers timers and animation frames from the same counters
// as we do, so a gap in our numbers is one of the page's, and nothing of the page's is touched.

const ourDeferrals = { timer: 0, frame: 0 };
let pageDeferrals = { timer: 0, frame: 0 };

// These stand in for the window's in all our scripts, so that our own are not taken for the page's.
const setTimeout = (callback, delay) => (ourDeferrals.timer++, window.setTimeout(callback, delay));
const requestAnimationFrame = (callback) => (ourDeferrals.frame++, window.requestAnimationFrame(callback));

// Since this was last asked or, the first time, since the page began.
function deferredWork() {
  const timer = setTimeout(() => {}, 1000);
  const frame = requestAnimationFrame(() => {});
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  const before = pageDeferrals;
  pageDeferrals = { timer: timer - ourDeferrals.timer, frame: frame - ourDeferrals.frame };
  return {
    timer: pageDeferrals.timer !== before.timer,
    frame: pageDeferrals.frame !== before.frame,
  };
}
