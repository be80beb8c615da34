const POLL_MS = 1;

/** Waits, without holding up the interface, until the GPU has done all that it has been given. */
export async function untilFinished(context: WebGL2RenderingContext): Promise<void> {
  const fence = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
  context.flush();
  do await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  while (fence && !context.isContextLost() && context.clientWaitSync(fence, 0, 0) === context.TIMEOUT_EXPIRED);
  context.deleteSync(fence);
}
