// The what-if panel. Python has worked out every length of list, control group and all. This puts
// prices on those tables, and reads off the best row within capacity.
(() => {
  const data = JSON.parse(document.getElementById("what-if-data").textContent);
  const form = document.getElementById("what-if");
  const answer = document.getElementById("what-if-answer");
  const chart = document.getElementById("what-if-chart");
  const { call, customer, reached } = data.words;

  const whole = (number) => Math.round(number).toLocaleString("en");
  const counted = (number, noun) => `${whole(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;
  const money = (amount) => {
    const gap = /\p{L}$/u.test(data.currency) ? "\u00a0" : "";
    const size = Math.abs(amount).toLocaleString("en", { maximumSignificantDigits: 2 });
    return `${amount < 0 ? "−" : ""}${data.currency}${gap}${size}`;
  };

  function lookUp(at, xs, ys) {
    const high = xs.findIndex((x) => x >= at);
    if (high <= 0) return high ? ys.at(-1) : ys[0];
    const low = high - 1;
    return ys[low] + ((ys[high] - ys[low]) * (at - xs[low])) / (xs[high] - xs[low]);
  }

  function price(table, prices, capacity) {
    const profits = (prefix) =>
      table.listed.map(
        (_, row) =>
          prices.save_rate * prices.value * table[`${prefix}saved`][row] -
          prices.cost * table[`${prefix}cost`][row] -
          prices.margin * table[`${prefix}forgone`][row],
      );
    const [expected, curve] = [profits("expected_"), profits("")];
    const calls = Math.min(table.contacts[expected.indexOf(Math.max(...expected))], capacity);
    const [profit, leavers, listed] = [curve, table.leavers, table.listed].map((ys) => lookUp(calls, table.contacts, ys));
    return { calls, controls: listed - calls, profit, leavers, curve };
  }

  function add(tag, attributes, text = "") {
    const element = document.createElementNS(chart.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    chart.append(element);
  }

  function draw(contacts, { calls, profit, curve }, capacity) {
    const { width, height } = chart.getBoundingClientRect();
    const [left, right, top, bottom] = [76, width - 24, 12, height - 40];
    const high = Math.max(...curve, profit, -0.1 * Math.min(...curve)) || 1;
    const low = Math.min(Math.max(Math.min(...curve), -0.5 * high), profit);
    const x = (value) => left + ((right - left) * value) / (contacts.at(-1) || 1);
    const y = (value) => bottom - ((bottom - top) * (value - low)) / (high - low);
    chart.replaceChildren();
    const shaded = capacity < contacts.at(-1);
    if (shaded) add("rect", { class: "beyond", x: x(capacity), y: top, width: right - x(capacity), height: bottom - top });
    add("line", { class: "axis", x1: left, x2: right, y1: y(0), y2: y(0) });
    add("polyline", { class: "curve", points: contacts.map((each, row) => `${x(each)},${y(curve[row])}`).join(" ") });
    add("rect", { fill: "white", x: 0, y: bottom + 1, width, height });
    add("circle", { class: "point", cx: x(calls), cy: y(profit), r: 6 });
    for (const tick of y(0) - top > 16 ? [0, Number(high.toPrecision(2))] : [0]) {
      add("text", { x: left - 9, y: y(tick) + 4, "text-anchor": "end" }, money(tick));
    }
    for (const tick of [0, contacts.at(-1) / 2, contacts.at(-1)]) {
      add("text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, whole(tick));
    }
    const caption = `Profit by number of ${call}s${shaded ? "; shaded is beyond capacity" : ""}`;
    add("text", { x: width / 2, y: height - 4, "text-anchor": "middle" }, caption);
  }

  function update() {
    if (!form.checkValidity()) {
      answer.textContent = "Give each assumption a number of 0 or more, and a rate at most 100.";
      chart.replaceChildren();
      return;
    }
    const prices = { ...data.prices };
    for (const name of Object.keys(prices).filter((each) => form.elements[each])) {
      prices[name] = form.elements[name].valueAsNumber / (name === "save_rate" ? 100 : 1);
    }
    const capacity = form.elements.capacity.value === "" ? Infinity : Math.floor(form.elements.capacity.value);
    const table = data.tables[form.elements.rate.selectedIndex];
    const result = price(table, prices, capacity);
    const held = Math.round(result.controls) ? `, and hold ${whole(result.controls)} back` : "";
    answer.textContent = result.calls
      ? `What-if: ${call} ${counted(result.calls, customer)}${held}. ` +
        `That means about ${whole(result.leavers)} ${reached}, and a profit of about ${money(result.profit)}.`
      : `What-if: ${call} nobody. No ${call} is both possible and expected to pay.`;
    Object.assign(answer.dataset, { calls: result.calls, profit: result.profit });
    draw(table.contacts, result, capacity);
  }

  form.addEventListener("input", ({ target }) => {
    const twin = form.elements[target.dataset.for] ?? form.querySelector(`[data-for="${target.name}"]`);
    if (twin && target.value !== "") twin.value = target.value;
    update();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(update));
  window.addEventListener("resize", update);
  update();
})();
