// Plays recorded explorers: when a control moves, show the frame that was drawn at that setting.
(() => {
  const recordings = new WeakMap();
  const fetched = new Set();

  function recordingOf(figure) {
    if (!recordings.has(figure))
      recordings.set(figure, JSON.parse(figure.querySelector("script").textContent));
    return recordings.get(figure);
  }

  const inputsOf = (figure) => [...figure.querySelectorAll("input, select")];
  const placeOf = (input) => Number(input.type === "checkbox" ? input.checked : input.value);
  const urlOf = (figure, frame) => `${figure.dataset.frames}/${frame.picture}`;
  const distance = (frame, setting) =>
    frame.setting.reduce((sum, place, i) => sum + Math.abs(place - setting[i]), 0);

  // A grid may have gaps. Then the control that moved keeps its place, and the others give way.
  function show(figure, moved) {
    const { controls, frames } = recordingOf(figure);
    const inputs = inputsOf(figure);
    const wanted = inputs.map(placeOf);
    const index = inputs.indexOf(moved);
    const frame = frames
      .filter((frame) => frame.setting[index] === wanted[index])
      .reduce((best, next) => (distance(next, wanted) < distance(best, wanted) ? next : best));
    inputs.forEach((input, i) => {
      const place = frame.setting[i];
      if (input.type === "checkbox") input.checked = place === 1;
      else input.value = place;
      if (input.type === "range") {
        input.nextElementSibling.textContent = controls[i].texts[place];
        input.setAttribute("aria-valuetext", controls[i].texts[place]);
      }
    });
    const others = controls.filter((_, i) => frame.setting[i] !== wanted[i]).map((c) => c.label);
    const aside = others.length ? ` (Moved to a recorded setting: ${others.join(", ")}.)` : "";
    Object.assign(figure.querySelector("img"), { src: urlOf(figure, frame), alt: frame.alt });
    figure.querySelector("[role=status]").textContent = frame.sentence + aside;
  }

  // Ask for the frames that are a step or two away, so that a network is not waited for.
  function fetchNeighbours(figure, input) {
    const inputs = inputsOf(figure);
    const setting = inputs.map(placeOf);
    const index = inputs.indexOf(input);
    for (const frame of recordingOf(figure).frames) {
      const steps = distance(frame, setting);
      const alongThisControl = steps === Math.abs(frame.setting[index] - setting[index]);
      const url = urlOf(figure, frame);
      if (steps <= (alongThisControl ? 8 : 1) && !fetched.has(url)) {
        fetched.add(url);
        new Image().src = url;
      }
    }
  }

  for (const type of ["input", "focusin", "pointerover"])
    document.addEventListener(type, ({ target }) => {
      if (!target.matches?.(".explorer :is(input, select)")) return;
      const figure = target.closest(".explorer");
      if (type === "input") show(figure, target);
      fetchNeighbours(figure, target);
    });

  document.addEventListener(
    "error",
    ({ target }) => {
      if (!target.matches?.(".explorer img")) return;
      target.alt = `This picture did not load from ${target.getAttribute("src")}. ${target.alt}`;
    },
    true,
  );
})();
