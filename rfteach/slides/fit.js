// Fits slides to the screen. The browser does it, since only the browser knows its fonts.
const Fit = (() => {
  // A slide must fit both, so that its number is the same on every screen and in the notes window.
  const SCREENS = [
    { width: 1280, height: 720 },
    { width: 1024, height: 768 },
  ];
  const NARROWEST = 0.76; // how far a table or a line of code may be condensed before it wraps
  const NARROWEST_TO_GROW = 0.85;
  const SENTENCE = 45; // characters; a table of sentences wraps as prose does
  const PIECES = "p, li, tbody > tr, .line, details, figure, img, svg, div.math, h1, h2, h3, h4";

  // The window in a slide's own units: it holds one of the screens, and has the window's shape.
  function canvas() {
    const scales = SCREENS.map((s) => Math.min(innerWidth / s.width, innerHeight / s.height));
    const scale = Math.max(...scales);
    return scale ? { width: innerWidth / scale, height: innerHeight / scale } : SCREENS[0];
  }

  // `grow` enlarges the text, and `air` the space between its lines. Each runs from 0 to 1.
  function fits(sheet, { width, height }, grow = 0, air = 0) {
    sheet.style.cssText = `--width:${width}px; --height:${height}px; --grow:${grow}; --air:${air}`;
    let narrowed = false;
    for (const wide of sheet.querySelectorAll(".lines, table")) {
      const cells = [...wide.querySelectorAll("td")];
      const wordy = cells.some((cell) => cell.textContent.length > SENTENCE);
      if (wide.classList.toggle("wordy", wordy)) continue;
      wide.style.setProperty("--narrow", 1);
      wide.classList.add("unwrapped");
      const room = wide.parentElement.clientWidth / (wide.offsetWidth + 2);
      wide.classList.remove("unwrapped");
      wide.style.setProperty("--narrow", Math.max(NARROWEST, Math.min(1, room)));
      narrowed ||= room < NARROWEST_TO_GROW;
    }
    const overflows = () =>
      sheet.scrollHeight > sheet.clientHeight || sheet.scrollWidth > sheet.clientWidth;
    sheet.classList.add("measured");
    let over = overflows();
    const options = [...sheet.querySelectorAll(".prose > details")];
    const chosen = options.find((option) => option.open);
    for (const option of options) {
      option.open = true; // which closes the others
      over ||= overflows();
      option.open = false;
    }
    if (chosen) chosen.open = true;
    sheet.classList.remove("measured");
    return !over && !(narrowed && grow > 0);
  }

  function largest(allowed) {
    if (allowed(1)) return 1;
    let found = 0;
    for (let step = 1 / 2; step > 1 / 32; step /= 2) if (allowed(found + step)) found += step;
    return found;
  }

  // Make the slide's contents as large as they can be.
  function fill(section) {
    const [sheet, size] = [section.querySelector(".sheet"), canvas()];
    const grow = largest((grow) => fits(sheet, size, grow));
    const air = largest((air) => fits(sheet, size, grow, air));
    fits(sheet, size, grow, air);
  }

  // The smallest parts of a slide, between which it may break. The heading is on every page.
  function piecesOf(section) {
    const heading = section.querySelector(".sheet > .heading");
    return [...section.querySelector(".sheet").querySelectorAll(PIECES)].filter(
      (piece) => piece !== heading && !piece.parentElement.closest(PIECES),
    );
  }

  function pageOf(section, from, to) {
    const page = section.cloneNode(true);
    const pieces = piecesOf(page);
    const kept = pieces.slice(from, to);
    const first = kept[0];
    if (first?.matches("ol > li"))
      first.parentElement.start += [...first.parentElement.children].indexOf(first);
    for (let part of pieces.filter((piece) => !kept.includes(piece))) {
      if (!page.contains(part)) continue; // it went with an earlier one
      const keepsNothing = (parent) => !kept.some((piece) => parent.contains(piece));
      while (!part.matches(".block") && keepsNothing(part.parentElement)) part = part.parentElement;
      part.remove();
    }
    page.classList.toggle("continued", from > 0);
    return page;
  }

  // As few pages as will hold the slide. A cell's output stays whole if a page can hold it.
  function pagesOf(section) {
    const holds = (from, to) => {
      const page = pageOf(section, from, to);
      page.style.display = "block";
      section.after(page);
      const fitted = SCREENS.every((screen) => fits(page.querySelector(".sheet"), screen));
      page.remove();
      return fitted;
    };
    const blocks = piecesOf(section).map((piece) => piece.closest(".block"));
    const pages = [];
    let from = 0;
    do {
      let to = blocks.length;
      if (!holds(from, to)) {
        to = from + 1;
        while (to + 1 < blocks.length && holds(from, to + 1)) to++;
        const [start, end] = [blocks.indexOf(blocks[to]), blocks.lastIndexOf(blocks[to]) + 1];
        if (start > from && start < to && holds(start, end)) to = start;
      }
      pages.push(pageOf(section, from, to));
      from = to;
    } while (from < blocks.length);
    return pages;
  }

  return { canvas, fill, pagesOf };
})();
