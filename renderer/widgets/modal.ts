/** A `ref` for a dialog that is open for as long as it is rendered. */
export function openModally(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}
