// Line icons on a 24-unit grid.

const SVG = "http://www.w3.org/2000/svg";
const CIRCLE = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";

const PATHS = {
  search: "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13zM15.5 15.5L21 21",
  list: "M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5",
  clock: `${CIRCLE}M12 7v5l3 2`,
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  chart: "M4 4v16h17M9 16v-4M13.5 16V7M18 16v-6",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  alert: "M12 4L2.5 20h19zM12 10v4.5M12 17.3v.2",
  info: `${CIRCLE}M12 11v5M12 7.8v.2`,
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  send: "M21 3L3 10.5l7 3.5 3.5 7zM21 3L10 14",
  upload: "M12 16V5M7.5 9L12 4.5 16.5 9M5 20h14",
  more: "M4 7h16M4 12h16M4 17h16",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M13 4.5h4v5h-4zM7 14.5h4v5H7z",
  store: "M4 10l1.5-6h13L20 10zM5.5 10v10h13V10M10 20v-5h4v5",
  truck: "M2 6h12v10H2zM14 9h4l3.5 4v3H14M5 16v2.5h3V16M16 16v2.5h3V16",
  card: "M3 6h18v12H3zM3 10h18M7 14.5h3",
  percent: "M18 6L6 18M6 6h3v3H6zM15 15h3v3h-3z",
  box: "M4 7.5L12 3l8 4.5v9L12 21l-8-4.5zM4 7.5l8 4.5 8-4.5M12 12v9",
  star: "M12 3.5l2.6 5.6 6 .7-4.5 4.1 1.2 6-5.3-3-5.3 3 1.2-6L3.4 9.8l6-.7z",
  ruler: "M3 16L16 3l5 5L8 21zM7.5 11.5l2 2M11.5 7.5l2 2",
  people: "M9 4a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7zM3 20a6 6 0 0 1 12 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5",
  phone: "M7 3h10v18H7zM11 17.5h2",
  sheet: "M4 4h16v16H4zM4 9.5h16M4 14.5h16M10 4v16",
  link: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  next: "M9 5l7 7-7 7",
  back: "M15 5l-7 7 7 7",
  exit: "M10 4H5v16h5M10 12h10M16.5 8.5L20 12l-3.5 3.5",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
