// Makes elements. Text is only ever appended as text, so a player's name cannot become markup.

const filled = (element, attributes, children) => {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== null && value !== undefined) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child !== null && child !== false && child !== undefined));
  return element;
};

export const byId = (id) => document.getElementById(id);

export const make = (name, attributes = {}, ...children) => filled(document.createElement(name), attributes, children);

export const figure = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const LETTERS = { queen: "Q", striker: "S" };

export const coin = (kind) => make("i", { class: `coin ${kind}`, role: "img", "aria-label": kind }, LETTERS[kind] ?? "");

export function clockTime(seconds, decimals = 0) {
  const shown = Math.floor((Math.max(seconds, 0) + 0.0005) * 10 ** decimals) / 10 ** decimals;
  const [hours, minutes] = [Math.floor(shown / 3600), Math.floor(shown / 60) % 60];
  const rest = (shown % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}
