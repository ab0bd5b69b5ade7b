const content = (): HTMLElement | null => document.querySelector<HTMLElement>('.content [tabindex="0"]');

/** Gives the keyboard back to the matrix or list, when what has it is about to go. */
export function focusContent(): void {
  content()?.focus({ preventScroll: true });
}

/**
 * The keyboard never stays on the bare page: not when the element that had it is gone, and not when the panel gets it back from VS Code.
 * It goes where it was, or else to the matrix or list once there is one.
 */
export function keepFocus(): void {
  let last: HTMLElement | undefined;
  let isByPointer = false;
  const restore = (): void => {
    if (isByPointer || !document.hasFocus() || document.activeElement !== document.body) return;
    (last?.isConnected ? last : content())?.focus({ preventScroll: true });
  };
  addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLElement && target !== document.body) [last, isByPointer] = [target, false];
  });
  // A click on plain text leaves the focus on the page, so that the text can be selected.
  addEventListener('pointerdown', () => (isByPointer = true));
  addEventListener('blur', () => (isByPointer = false));
  addEventListener('focus', () => setTimeout(restore));
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
}
