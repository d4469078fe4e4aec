/** For a list that is one stop of the Tab key: the arrows move among its `data-stop` controls. */
export function moveByArrows(event: KeyboardEvent) {
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[data-stop]")];
  const index = stops.findIndex((stop) => stop === event.target);
  const wanted = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: stops.length - 1 }[
    event.key
  ];
  if (index < 0 || wanted === undefined) return;
  event.preventDefault();
  stops[wanted]?.focus();
}

/** The attributes of one such control. Tab comes to the `current` one. */
export const stop = (current: boolean) => ({ "data-stop": "", tabIndex: current ? 0 : -1 });
