/**
 * Makes a double click on a button, or a held key, act once. The second click would otherwise land on whatever has
 * moved under the pointer, such as the next layer's bin, or run a tool again on its own result.
 */
export function ignoreRepeats(): void {
  let pressed: Element | null = null;
  const ignore = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event: MouseEvent): void => {
    const button = (event.target as Element).closest('button');
    if (event.detail <= 1) pressed = button;
    else if (button && !(button === pressed && canRepeat(button))) ignore(event);
  };
  window.addEventListener('click', onClick, true);
  window.addEventListener(
    'keydown',
    (event) => {
      const deletesText = event.key === 'Delete' && event.target instanceof HTMLInputElement;
      if (event.repeat && (event.key === 'Enter' || event.key === 'Delete') && !deletesText) ignore(event);
    },
    true,
  );
}

/** Switches, steppers and column headings are meant to be pressed in quick succession. */
function canRepeat(button: Element): boolean {
  return button.matches('[aria-pressed], [data-repeats], .icon, th button');
}
