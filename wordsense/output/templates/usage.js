"use strict";
for (const word of document.querySelectorAll(".word")) {
  const selectAll = (selector) => [...word.querySelectorAll(selector)];
  const [search, showAll, toolbar, status] = ["input", ".show-all", ".toolbar", "output"].map((selector) => word.querySelector(selector));
  const lines = selectAll(".line");
  let selectedSense = null;

  function filterLines() {
    const query = search.value.trim().toLowerCase();
    for (const button of selectAll(".sense")) button.setAttribute("aria-pressed", button.dataset.sense === selectedSense);
    for (const line of lines) {
      const matchesSense = selectedSense === null || line.closest(".lines").dataset.sense === selectedSense;
      line.hidden = !(matchesSense && line.querySelector(".text").textContent.toLowerCase().includes(query));
    }
    for (const group of selectAll(".group")) group.hidden = !group.querySelector(".line:not([hidden])");
    showAll.hidden = selectedSense === null;
    status.value = `${lines.filter((line) => !line.hidden).length} of ${lines.length} lines`;
  }

  function toggleSense(sense) {
    selectedSense = sense === selectedSense ? null : sense;
    filterLines();
    if (selectedSense !== null) toolbar.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  for (const button of selectAll(".sense")) button.addEventListener("click", () => toggleSense(button.dataset.sense));
  showAll.addEventListener("click", () => toggleSense(null));
  search.addEventListener("input", filterLines);
  toolbar.hidden = !lines.length;
  filterLines();
}
