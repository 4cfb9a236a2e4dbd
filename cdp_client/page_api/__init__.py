"""Methods of `Page`, one module a topic. Each is a function that takes the page first."""
