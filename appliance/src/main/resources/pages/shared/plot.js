// What all charts have in common.

/** Okabe and Ito's colours, which people with colour blindness can tell apart; grey for yellow. */
export const PALETTE = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#8f8f8f",
];

export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** uPlot's options for an axis in the page's colours. */
export function axis(options) {
  const line = { stroke: () => themeColour("grid"), width: 1 };
  return {
    stroke: () => themeColour("muted"),
    font: "12px system-ui, sans-serif",
    grid: line,
    ticks: { ...line, size: 4 },
    ...options,
  };
}
