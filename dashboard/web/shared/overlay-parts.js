// The overlay's parts, by their names in its address.

export const OVERLAY_PARTS = {
  title: { words: "The event's title", usually: true },
  round: { words: "Its round", usually: true },
  logo: { words: "The logo", usually: true },
  clocks: { words: "The clocks", usually: true },
  queen: { words: "A mark for a queen to be covered", usually: true },
  ruling: { words: "Each ruling", usually: true },
  board: { words: "The board's drawing", usually: false },
  replay: { words: "A replay after a queen or a win", usually: false },
};
