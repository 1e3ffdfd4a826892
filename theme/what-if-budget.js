// The what-if panel of a study with a budget or several actions. Python has made the plan for each
// stop of the slider. Its sentences are in sections/_what-if.qmd.
document.addEventListener("DOMContentLoaded", () => {
  const plans = JSON.parse(document.getElementById("what-if-data").textContent);
  const form = document.getElementById("what-if");

  function update() {
    const plan = plans[form.elements.budget.valueAsNumber];
    const sentence = document.getElementById(plan.plan ? "what-if-plan" : "what-if-no-plan")?.textContent ?? "";
    document.getElementById("what-if-answer").textContent = sentence.replace(/{(\w+)}/g, (_, key) => plan[key]);
    form.elements.shown.value = plan.budget;
    form.elements.budget.setAttribute("aria-valuetext", plan.budget);
  }

  form.addEventListener("input", update);
  form.addEventListener("reset", () => setTimeout(update));
  window.addEventListener("pageshow", () => setTimeout(update));
  update();
});
