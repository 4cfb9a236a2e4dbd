// The shop's rules, which both designs share.

const order = { colour: "Silver", storage: 256, inCart: null };
const STORAGE_PRICES = { 256: 0, 512: 200, 768: 400, 1024: 600 };

const dollars = (amount) => amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
const currentPrice = () =>
  1299 + STORAGE_PRICES[order.storage] + (order.colour === "Graphite" ? 50 : 0);

function choose(options) {
  Object.assign(order, options);
  document.getElementById("now").textContent = dollars(currentPrice());
  document.getElementById("was").textContent = dollars(currentPrice() + 200);
}

function addToCart() {
  order.inCart = { what: `Pro 14, ${order.colour}, ${order.storage} GB`, price: currentPrice() };
  document.getElementById("opener").textContent = "Cart (1)";
}

function openCart() {
  const { what = "Nothing yet", price = 0 } = order.inCart ?? {};
  document.getElementById("what").textContent = what;
  document.getElementById("total").textContent = dollars(price);
  document.getElementById("cart").hidden = false;
}

// The product is at #pro-14; any other address shows the front page.
function route() {
  const isProduct = location.hash === "#pro-14";
  document.getElementById("product").hidden = !isProduct;
  document.getElementById("front").hidden = isProduct;
  document.title = isProduct ? "Pro 14 - Laptop shop" : "Laptop shop";
}

addEventListener("hashchange", route);
route();
choose({});
