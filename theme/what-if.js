// The what-if panel. Python has worked out every length of list, control group and all. This puts
// prices on those tables, and reads off the best row within capacity, in the best of their orders.
// Its sentences are in sections/_what-if.qmd.
document.addEventListener("DOMContentLoaded", () => {
  const data = JSON.parse(document.getElementById("what-if-data").textContent);
  const form = document.getElementById("what-if");
  const answer = document.getElementById("what-if-answer");
  const chart = document.getElementById("what-if-chart");
  const boxes = [...form.querySelectorAll("input[type=text]")];
  const isPercent = (box) => "percent" in box.dataset;
  const slider = (box) => form.querySelector(`[data-for="${box.name}"]`);

  const sentence = (name, parts = {}) =>
    (document.getElementById(`what-if-${name}`)?.textContent ?? "").replace(/\s+/g, " ").replace(/{(\w+)}/g, (_, key) => parts[key]);
  const whole = (number) => Math.round(number).toLocaleString("en");
  const money = (amount) => {
    const gap = /\p{L}$/u.test(data.currency) ? "\u00a0" : "";
    // As finely as page one, and to two digits at least.
    const step = Math.max(Math.min(10 ** -data.digits, 10 ** Math.floor(Math.log10(Math.abs(amount)) - 1)), 1);
    const size = whole(Math.round(Math.abs(amount) / step) * step);
    return `${amount < 0 && size !== "0" ? "−" : ""}${data.currency}${gap}${size}`;
  };

  // 7,5 and 7.5 are the same. A mark before exactly three digits is one of thousands.
  function read(box) {
    const text = box.value.replace(/[\s%'’]/g, "").replace(data.currency, "");
    const grouped = Number(box.dataset.most) >= 1000 && text.match(/^([1-9]\d{0,2}(?:([.,])\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/);
    if (grouped) return Number(`${grouped[1].replace(/[.,]/g, "")}.${grouped[3] ?? ""}`);
    return /^(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  }

  function lookUp(at, xs, ys) {
    const high = xs.findIndex((x) => x >= at);
    if (high <= 0) return high ? ys.at(-1) : ys[0];
    const low = high - 1;
    return ys[low] + ((ys[high] - ys[low]) * (at - xs[low])) / (xs[high] - xs[low]);
  }

  function price(table, prices, capacity, isStated) {
    const profits = (prefix) =>
      table.listed.map((_, row) => {
        const rate = prices.save_rate * (prefix || isStated ? 1 : (table.correction?.[row] ?? 1));
        return (
          rate * prices.value * table[`${prefix}saved`][row] -
          rate * prices.offer * (table[`${prefix}kept`] ?? table[`${prefix}saved`])[row] -
          prices.cost * table[`${prefix}cost`][row] -
          (prices.margin + prices.take_up * prices.offer) * table[`${prefix}forgone`][row]
        );
      });
    const [expected, curve] = [profits("expected_"), profits("")];
    const byRule = Math.min(table.contacts[expected.indexOf(Math.max(...expected))], capacity);
    const calls = lookUp(byRule, table.contacts, curve) > 0 ? byRule : 0;
    const [profit, leavers, listed] = [curve, table.leavers, table.listed].map((ys) => lookUp(calls, table.contacts, ys));
    const hoped = byRule ? lookUp(lookUp(byRule, table.contacts, table.listed), table.listed, expected) : 0;
    return { calls, controls: listed - calls, profit, leavers, curve, hoped, contacts: table.contacts };
  }

  function add(tag, attributes, text = "") {
    const element = document.createElementNS(chart.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    chart.append(element);
  }

  function draw({ contacts, calls, profit, curve }, capacity) {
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
    const unit = 10 ** Math.floor(Math.log10(high));
    for (const tick of y(0) - top > 16 ? [0, Math.floor(high / unit) * unit] : [0]) {
      add("text", { x: left - 9, y: y(tick) + 4, "text-anchor": "end" }, money(tick));
    }
    for (const tick of [0, contacts.at(-1) / 2, contacts.at(-1)]) {
      add("text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, whole(tick));
    }
    add("text", { x: width / 2, y: height - 4, "text-anchor": "middle" }, sentence("caption"));
    if (shaded) add("text", { x: right - 4, y: bottom - 6, "text-anchor": "end", stroke: "white", "stroke-width": 3, "paint-order": "stroke" }, sentence("shading"));
  }

  function update() {
    const typed = {};
    const [errors, readings] = [[], []];
    for (const box of boxes) {
      const isUnlimited = box.name === "capacity" && !box.value.trim();
      const number = (typed[box.name] = isUnlimited ? Infinity : read(box));
      const isValid = isUnlimited || number <= Number(box.dataset.most);
      box.setAttribute("aria-invalid", !isValid);
      if (!isValid) errors.push(sentence("error", { field: box.labels[0].textContent, most: whole(box.dataset.most) }));
      else if (number >= 1000 && /^\d+[.,]\d{3}$/.test(box.value.trim())) readings.push(sentence("reading", { typed: box.value, number }));
      else if (isPercent(box) && box.value !== box.defaultValue && number > 0 && number < 1) {
        readings.push(sentence("percent", { typed: box.value, number, meant: Number((100 * number).toFixed(6)) }));
      }
      if (isValid && document.activeElement !== slider(box)) slider(box).value = Math.min(number, slider(box).max);
    }
    if (errors.length) {
      answer.textContent = errors.join(" ");
      for (const key of ["calls", "profit"]) delete answer.dataset[key];
      chart.replaceChildren();
      return;
    }
    const prices = { ...data.prices };
    const moved = boxes.filter((each) => each.name in prices && each.value !== each.defaultValue);
    for (const box of moved) prices[box.name] = typed[box.name] * box.dataset.unit;
    const [capacity, isStated] = [Math.floor(typed.capacity), moved.some((each) => each.name === "save_rate")];
    const result = data.tables[form.elements.rate.selectedIndex]
      .slice(0, moved.length ? undefined : 1)
      .map((table) => price(table, prices, capacity, isStated))
      .reduce((best, each) => (each.hoped > best.hoped ? each : best));
    const parts = {
      contacts: `${whole(result.calls)} ${Math.round(result.calls) === 1 ? data.customer : data.customers}`,
      controls: whole(result.controls),
      leavers: whole(result.leavers),
      profit: money(result.profit),
    };
    const said = result.calls ? [Math.round(result.controls) ? "call-and-hold" : "call", "result"] : ["nobody"];
    answer.textContent = [...said.map((name) => sentence(name, parts)), ...readings].join(" ");
    Object.assign(answer.dataset, { calls: result.calls, profit: result.profit });
    draw(result, capacity);
  }

  form.addEventListener("input", ({ target }) => {
    // Two decimals at most, since a third would read as thousands.
    if (target.dataset.for) form.elements[target.dataset.for].value = Number(target.valueAsNumber.toFixed(2));
    update();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(update));
  window.addEventListener("resize", update);
  // After Back, a browser may put old values in the boxes once the page has loaded.
  window.addEventListener("pageshow", () => setTimeout(update));
  update();
});
