const DOUBLE_CLICK_MILLISECONDS = 700;

let timer = 0;

/** For a control that gives its place to another: the second half of a double click or tap then lands nowhere. */
export const singleClick = (act: () => void) => () => {
  const { style } = document.body;
  style.pointerEvents = "none";
  clearTimeout(timer);
  timer = window.setTimeout(() => style.removeProperty("pointer-events"), DOUBLE_CLICK_MILLISECONDS);
  act();
};
