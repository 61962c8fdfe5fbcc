// The optimal plans for p = 1, as a row of selectable thumbnails.
import { createSurface, fillDots } from "../../../../../render/web/canvas.js";
import { createChoice, createElement, setPressed } from "../../../../../render/web/dom.js";
import { formatCssColor } from "../../../../../render/web/theme.js";
import { drawArrows } from "./block_canvas.js";

export function createPowerChoice(onChoose) {
  const options = [1, 2].map((value) => ({ value, label: `p = ${value}` }));
  return createChoice("A block costs its distance to the power p", options, onChoose);
}

export function createPlanList(onChoose) {
  const caption = createElement("p", { class: "muted" });
  const thumbnails = createElement("div", { class: "thumbnails", role: "group", "aria-label": "Tied plans" });
  let cards = [];

  function loadPlans(theme, { optimalPlans, origins, costs }) {
    const count = costs[1].length;
    cards = optimalPlans.map(({ moves }, index) => {
      const surface = createSurface(`Plan ${index + 1}`, () => {
        const { context, width, height } = surface.begin();
        const pileToX = (pile) => ((pile + 0.5) * width) / count;
        fillDots(
          context,
          costs[1].map((_, pile) => [pileToX(pile), 5, 2]),
          formatCssColor(theme.muted),
        );
        const routes = moves.map(([block, pile]) => [origins[block], pile]);
        drawArrows(context, theme, routes, pileToX, 11, height - 14, 1.2);
      });
      const handleClick = () => onChoose(index);
      return createElement(
        "button",
        { type: "button", onclick: handleClick },
        surface.canvas,
        createElement("span"),
      );
    });
    thumbnails.replaceChildren(...cards);
  }

  function showState({ optimalPlans, hasAllPlans }, { p, planIndex }) {
    const isOptimal = ({ work }) => work[p] === optimalPlans[0].work[p];
    cards.forEach((card, index) => {
      card.lastChild.textContent = `work ${optimalPlans[index].work[p]}`;
      card.classList.toggle("suboptimal", !isOptimal(optimalPlans[index]));
      setPressed(card, index === planIndex);
    });
    const count = hasAllPlans ? optimalPlans.length : `More than ${optimalPlans.length}`;
    if (optimalPlans.length === 1) caption.textContent = "Only one plan is best.";
    else if (p === 1)
      caption.textContent = `${count} plans tie for the least work. Pick one, then try p = 2.`;
    else caption.textContent = "Squaring punishes long moves, and leaves one: the plan that keeps the order.";
  }
  return {
    node: createElement("div", { class: "optimal-plans" }, caption, thumbnails),
    loadPlans,
    showState,
  };
}
