// Starts the deck: lays its slides out, and gives the keys their jobs.
(async () => {
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const optionsOf = (slide) => all(slide, ".sheet .prose > details");
  const isRight = (option) => option.querySelector("summary + p strong")?.textContent === "Right.";

  function prepare(slide, number) {
    const heading = slide.querySelector(".block:first-child > .prose > :is(h1, h2, h3):first-child");
    if (heading) {
      const block = heading.closest(".block");
      heading.classList.add("heading");
      block.before(heading);
      if (!block.querySelector(".prose > *")) block.remove();
    } else if (optionsOf(slide).length) {
      const earlier = slide.previousElementSibling?.querySelector(".heading:has(~ * details)");
      if (earlier) slide.querySelector(".sheet").prepend(earlier.cloneNode(true));
    }
    optionsOf(slide).forEach((option, i, options) => {
      option.setAttribute("name", `options-${number}`); // one is open at a time
      option.querySelector("summary").dataset.key = i + 1;
      if (options.some(isRight)) option.classList.add(isRight(option) ? "right" : "wrong");
    });
  }

  // What a page opens with is there at once. The rest, and a quiz's answer, come key by key.
  function addSteps(page) {
    const blocks = all(page, ".block");
    const steps = [...new Set(blocks.map((block) => block.dataset.step))];
    for (const block of blocks.filter((block) => block.dataset.step !== steps[0])) {
      block.classList.add("fragment");
      block.dataset.fragmentIndex = steps.indexOf(block.dataset.step);
    }
    if (page.querySelector("details.right"))
      page.insertAdjacentHTML("beforeend", `<span class="fragment answer"></span>`);
  }

  function choose(number) {
    optionsOf(Reveal.getCurrentSlide())[number - 1]?.querySelector("summary").click();
  }

  // Move the control that has the focus, or else the slide's first.
  function nudge(by) {
    const controls = all(Reveal.getCurrentSlide(), ".block:not(.fragment:not(.visible)) .settings")
      .flatMap((settings) => all(settings, "input, select"));
    const control = controls.find((c) => c === document.activeElement) ?? controls[0];
    if (!control) return;
    if (control.type === "checkbox") control.checked = by > 0;
    else if (control.type === "range") control.stepUp(by);
    else if (control.options[control.selectedIndex + by]) control.selectedIndex += by;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // reveal.js leaves the keys to a control that has the focus. Here they always page.
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest?.(".jump-to-slide")) return;
    const focused = document.activeElement.closest(".slides :is(input, select, summary, a)");
    const by = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (by) nudge(by);
    else if (/^[1-9]$/.test(event.key)) choose(Number(event.key));
    else if (event.key === "Enter" && !focused)
      Reveal.getCurrentSlide().closest(".ending")?.querySelector("a").click();
    else {
      if (!["Tab", "Shift", "Enter"].includes(event.key)) focused?.blur();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  await new Promise((loaded) => addEventListener("load", loaded));
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  document.querySelector("#no-assets").remove();
  all(document, ".slides > section").forEach((slide, number) => {
    prepare(slide, number);
    const pages = Fit.pagesOf(slide);
    pages.forEach(addSteps);
    slide.replaceWith(...pages);
  });
  for (const settings of all(document, ".settings")) settings.dataset.preventSwipe = "";

  const fill = () => Reveal.getCurrentSlide() && Fit.fill(Reveal.getCurrentSlide());
  await Reveal.initialize({
    ...Fit.canvas(),
    margin: 0,
    minScale: 0.05,
    maxScale: 10,
    center: false,
    controls: matchMedia("(pointer: coarse)").matches,
    hash: true,
    hashOneBasedIndex: true,
    slideNumber: "c/t",
    navigationMode: "linear",
    scrollActivationWidth: null,
    transition: "none",
    backgroundTransition: "none",
    plugins: [RevealNotes],
  });
  fill();
  Reveal.on("slidechanged", fill);
  Reveal.on("overviewshown", () => Reveal.getSlides().forEach(Fit.fill));
  for (const [type, open] of [["fragmentshown", true], ["fragmenthidden", false]])
    Reveal.on(type, ({ fragment }) => {
      if (fragment.matches(".answer")) fragment.parentElement.querySelector(".right").open = open;
    });
  addEventListener("resize", () => {
    Reveal.configure(Fit.canvas());
    fill();
  });
  addEventListener("keydown", onKey, true);
  Reveal.registerKeyboardShortcut("+ , -", "Move a control; Tab picks another");
  Reveal.registerKeyboardShortcut("1 to 9", "Choose an answer");
  document.body.classList.add("fitted");
})();
