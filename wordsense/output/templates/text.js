"use strict";
const { areProbabilities, senses } = JSON.parse(document.getElementById("senses").textContent);
const card = document.getElementById("card");
const GAP = 8; // pixels between the card and its word, or the window's edge
let activeWord = null;

// String children become text nodes, so they are never parsed as HTML.
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function formatPercent(score) {
  if (score < 0.005) return "<1%";
  return score >= 0.995 && score < 1 ? ">99%" : `${Math.round(100 * score)}%`;
}

function renderSense(pair, rank) {
  const [index, score] = pair.split(":").map(Number);
  const [heading, definition, label, hypernyms] = senses[index];
  const scoreText = areProbabilities ? formatPercent(score) : score.toFixed(3);
  const element = createElement("div", "choice", createElement("b", "", heading), createElement("strong", "", scoreText));
  if (areProbabilities) {
    element.appendChild(createElement("div", "meter")).style.setProperty("--share", `${100 * score}%`);
  }
  element.append(createElement("span", "", definition));
  if (rank === 0) element.append(createElement("code", "", hypernyms ? `${label}\nunder ${hypernyms}` : label));
  return element;
}

function showCard(word) {
  if (word === activeWord) return;
  activeWord?.removeAttribute("aria-describedby");
  activeWord = word;
  card.hidden = !word;
  if (!word) return;
  word.setAttribute("aria-describedby", "card");
  card.replaceChildren(...word.dataset.senses.split(" ").filter(Boolean).map(renderSense));
  if (word.dataset.note) card.append(createElement("p", "note", word.dataset.note));
  card.classList.toggle("low-confidence", word.classList.contains("uncertain"));
  positionCard();
}

// Place the card below the word, or above it if it does not fit below and there is more space above.
function positionCard() {
  if (!activeWord) return;
  const { top, bottom, left } = activeWord.getBoundingClientRect();
  card.style.maxHeight = "";
  const spaceBelow = innerHeight - bottom - 2 * GAP;
  const spaceAbove = top - 2 * GAP;
  const isAbove = card.offsetHeight > spaceBelow && spaceAbove > spaceBelow;
  card.classList.toggle("above", isAbove);
  card.style.maxHeight = `${Math.min(card.offsetHeight + 1, isAbove ? spaceAbove : spaceBelow)}px`;
  card.style.top = `${isAbove ? top - GAP - card.offsetHeight : bottom + GAP}px`;
  card.style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - card.offsetWidth - GAP))}px`;
  card.style.visibility = bottom < 0 || top > innerHeight ? "hidden" : "";
}

const findWord = (target) => target.closest?.("[data-senses]") ?? null;

// A word that was clicked or tabbed to keeps its card when the pointer leaves, so that its text can be selected.
document.addEventListener("pointermove", ({ pointerType, target }) => {
  const focusedWord = findWord(document.activeElement);
  if (pointerType !== "touch" && !(focusedWord && card.contains(target))) showCard(findWord(target) ?? focusedWord);
});
document.documentElement.addEventListener("mouseleave", () => showCard(findWord(document.activeElement)));
document.addEventListener("click", ({ target }) => card.contains(target) || showCard(findWord(target)));
document.addEventListener("focusin", ({ target }) => card.contains(target) || showCard(findWord(target)));
document.addEventListener("keydown", ({ key }) => key === "Escape" && showCard(null));
addEventListener("scroll", positionCard, { passive: true });
addEventListener("resize", positionCard);
