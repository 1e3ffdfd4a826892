// The what-if panel. It looks up the ladders that Python computed, multiplies and draws.
// `replay` is Ladder.replay in analysis/decision/what_if.py; a browser test holds them together.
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

  function replay(ladder, prices, capacity) {
    const profits = (value, margin) =>
      ladder.contacts.map(
        (contacts, rung) =>
          prices.save_rate * prices.value * value[rung] - prices.cost * contacts - prices.margin * margin[rung],
      );
    const expected = profits(ladder.expected_value, ladder.expected_margin);
    const room = Math.round(capacity / (1 - data.controlShare));
    const listed = Math.min(ladder.contacts[expected.indexOf(Math.max(...expected))], room);
    const calls = listed >= room ? capacity : Math.min(capacity, listed - Math.round(listed * data.controlShare));
    const curve = profits(ladder.value, ladder.margin);
    const share = listed ? calls / listed : 0;
    const [profit, leavers] = [curve, ladder.leavers].map((ys) => lookUp(listed, ladder.contacts, ys) * share);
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
    add("polyline", { class: "curve", points: contacts.map((each, rung) => `${x(each)},${y(curve[rung])}`).join(" ") });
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
    const ladder = data.ladders[form.elements.rate.selectedIndex];
    const result = replay(ladder, prices, capacity);
    const held = Math.round(result.controls) ? `, and hold ${whole(result.controls)} back` : "";
    answer.textContent = result.calls
      ? `What-if: ${call} ${counted(result.calls, customer)}${held}. ` +
        `That means about ${whole(result.leavers)} ${reached}, and a profit of about ${money(result.profit)}.`
      : `What-if: ${call} nobody. No ${call} is both possible and expected to pay.`;
    Object.assign(answer.dataset, { calls: result.calls, profit: result.profit });
    draw(ladder.contacts, result, capacity);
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
